! Each data construct moves just what it names. The host's copy is changed to show it.
!
! RUN: %offload -O0 -I %inputs %s && ./a.out | FileCheck %s
! RUN: %offload -O3 -I %inputs %s && ./a.out | FileCheck %s
! RUN: %if gpu-runtime %{ %nvidia -O3 -I %inputs %s %}
! CHECK: {{^}}ok{{$}}
include 'checks.inc'

module resident
  implicit none
  integer :: table(3) = [1, 2, 3], scale = 2
  integer, allocatable :: pool(:)
  integer :: linked(2) = [5, 6], plain(2) = [7, 8]
  !$omp declare target(table, scale, pool)
  !$omp declare target link(linked)
contains
  integer function weigh(i)
    integer, intent(in) :: i
    !$omp declare target
    weigh = scale*table(i) + pool(i)
  end function
  integer function peek()
    peek = linked(2) + plain(1)
  end function
end module

program main
  use checks
  use resident
  use omp_lib
  use iso_c_binding
  implicit none
  type :: cell
    integer :: before
    integer, allocatable :: v(:)
    integer, pointer :: p(:) => null()
    integer :: after
  end type
  type(cell) :: c, cells(3)
  integer, target :: a(10), g(4, 5)
  integer, allocatable, target :: d(:)
  integer, pointer :: p(:)
  integer :: i, r, device

  device = omp_get_default_device()
  call ramp(a)
  !$omp target data map(to: a(3:8))
  a = -a
  !$omp target update to(a(4:5))
  !$omp target map(from: r)
  r = sum(a(3:8))
  a(7) = 70
  !$omp end target
  !$omp target update from(a(7:7))
  !$omp end target data
  call holds('section to', r == 3 - 4 - 5 + 6 + 7 + 8)
  call same('section from', a, [-1, -2, -3, -4, -5, -6, 70, -8, -9, -10])

  allocate (d(-2:2), source=1)
  !$omp target enter data map(to: d)
  !$omp target enter data map(to: d)
  d = 2
  !$omp target
  d(-2) = d(-2) + 10
  !$omp end target
  !$omp target exit data map(from: d)
  call same('count of two', d, [2, 2, 2, 2, 2])
  !$omp target map(always, to: d(2:2))
  d(1) = d(2) + 20
  !$omp end target
  !$omp target exit data map(from: d)
  call same('count of one', d, [11, 1, 1, 22, 2])
  !$omp target enter data map(alloc: d)
  !$omp target enter data map(alloc: d)
  !$omp target exit data map(delete: d)
  call holds('delete', omp_target_is_present(c_loc(d), device) == 0)

  call ramp(g)
  p => g(2, 5:1:-2)
  !$omp target
  p = p + [100, 200, 300]
  !$omp end target
  call same('strided pointer', g(2, :), [321, 22, 223, 24, 125])
  call same('its gaps', g(3, :), [31, 32, 33, 34, 35])

  c%before = 1; c%after = 2; c%v = [3, 4]; c%p => a(1:2)
  !$omp target enter data map(to: c)
  !$omp target enter data map(to: c%p)
  c%after = 20; c%v(:) = 0; a(1) = 0
  !$omp target update to(c%after)
  !$omp target map(from: r)
  r = c%before + c%after + sum(c%v) + sum(c%p)
  c%v(2) = 40
  !$omp end target
  !$omp target update from(c%v(2:2))
  !$omp target exit data map(release: c%p)
  !$omp target exit data map(release: c)
  call holds('components', r == 1 + 20 + 7 - 3)
  call same('component section', c%v, [0, 40])

  do i = 1, 3
    cells(i)%v = [i, i]
  end do
  i = 2
  !$omp target map(tofrom: cells(i)%v)
  cells(i)%v(1) = 9
  !$omp end target
  call same('component of an element', [cells(1)%v, cells(2)%v], [1, 1, 9, 2])

  pool = [10, 20, 30]
  !$omp target enter data map(to: pool)
  table = 0; pool(:) = 0; scale = 3
  !$omp target update to(scale)
  !$omp target map(from: r)
  r = weigh(2)
  !$omp end target
  !$omp target exit data map(delete: pool)
  call holds('declare target', r == 26)
  linked(2) = 60; plain(1) = 70
  !$omp target map(from: r) map(to: linked)
  r = peek()
  !$omp end target
  call holds('module variables', r == 130)

  d(:) = 1
  !$omp target data map(tofrom: d)
  !$omp target data use_device_addr(d)
  call add_on_device(d)
  !$omp end target data
  call same('device address', d, [1, 1, 1, 1, 1])
  !$omp end target data
  call same('has_device_addr', d, [2, 2, 2, 2, 2])

  call ramp(a)
  !$omp target nowait depend(out: a)
  a = 2*a
  !$omp end target
  !$omp target nowait depend(inout: a)
  a = a + 1
  !$omp end target
  !$omp taskwait
  call same('nowait', a, [(2*i + 1, i = 1, 10)])
  call finish()
contains
  subroutine add_on_device(x)
    integer :: x(:)
    !$omp target has_device_addr(x)
    x = x + 1
    !$omp end target
  end subroutine
end program
