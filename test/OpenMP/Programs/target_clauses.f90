! DEFAULTMAP, strides and iterators in data constructs, IS_DEVICE_PTR, and variables that are private elsewhere.
!
! RUN: %offload -O0 -I %inputs %s && ./a.out | FileCheck %s
! RUN: %offload -O3 -I %inputs %s && ./a.out | FileCheck %s
! RUN: %if gpu-runtime %{ %nvidia -O3 -I %inputs %s %}
! CHECK: {{^}}ok{{$}}
include 'checks.inc'

module settings
  !$omp requires dynamic_allocators
  integer :: gains(2) = 3
  !$omp declare target(gains)
end module

program main
  use checks
  use settings
  use iso_c_binding
  implicit none
  !$omp requires dynamic_allocators
  type :: particle
    integer :: mass, charge
  end type
  type(particle) :: one, many(3)
  integer, allocatable :: heap(:)
  integer, target :: x(8), m(4, 4), aim
  integer :: seen(8), total, t, step, i

  x = 1
  total = 0
  !$omp target defaultmap(tofrom: scalar) defaultmap(to: aggregate)
  total = sum(x)
  x = 2
  !$omp end target
  call holds('two clauses', total == 8 .and. all(x == 1))

  heap = [1, 2]
  one = particle(1, 2)
  aim = 1
  !$omp target data map(to: x, heap)
  x = 5
  !$omp target defaultmap(firstprivate) map(from: total)
  x = 2*x
  heap = heap + 1
  one%mass = 7
  aim = 100
  gains = 4
  total = sum(x) + sum(heap) + one%mass + one%charge + aim
  !$omp end target
  !$omp end target data
  !$omp target update from(gains)
  call holds('firstprivate', total == 194 .and. all(x == 5) .and. sum(heap) + one%mass + aim == 5 .and. gains(1) == 4)

  !$omp target parallel num_threads(2) defaultmap(firstprivate: aggregate) map(from: total)
  !$omp do
  do i = 1, 8
    x(i) = i
  end do
  !$omp single
  total = sum(x)
  !$omp end single
  !$omp end target parallel
  call holds('threads share the copy', total == 36 .and. all(x == 5))

  x = 0
  m = 0
  many = particle(0, 0)
  step = -3
  !$omp target data map(to: x, m, many)
  x = 1
  m = 1
  many = particle(1, 1)
  !$omp target update to(x(8:1:step), m(::2, 2:4:2)) to(present: many(:)%charge)
  !$omp target update to(iterator(k=1:4:2): x(k))
  !$omp target map(from: seen, total)
  seen = x
  total = sum(m) + 10*sum(many%charge) + 100*sum(many%mass)
  x = 9
  !$omp end target
  !$omp target update from(x(::4))
  !$omp end target data
  call same('strides to', [seen, total], [1, 1, 1, 0, 1, 0, 0, 1, 34])
  call same('strides from', x, [9, 1, 1, 1, 9, 1, 1, 1])

  !$omp target private(t) map(from: total)
  t = 3
  total = t
  !$omp end target
  !$omp target map(from: t) map(to: total) defaultmap(none: aggregate) defaultmap(none: scalar)
  do i = 1, 1
    t = abs(total) + i
  end do
  !$omp end target nowait
  !$omp taskwait
  call holds('private, then mapped', t == 4)

  !$omp target data map(from: x, m)
  !$omp target data use_device_addr(x, m)
  call fill(c_loc(x), m)
  !$omp end target data
  !$omp end target data
  call holds('is_device_ptr', all(x == 6) .and. all(m == 7))
  call finish()
contains
  subroutine fill(address, array)
    type(c_ptr), intent(in) :: address
    integer :: array(16)
    !$omp target is_device_ptr(address, array)
    block
      integer, pointer :: view(:)
      call c_f_pointer(address, view, [8])
      view = 6
      array = 7
    end block
  end subroutine
end program
