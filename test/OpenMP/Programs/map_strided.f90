! A strided section is mapped without its gaps, so sections that interleave come and go apart.
!
! RUN: %offload -O0 -I %inputs %s && ./a.out | FileCheck %s
! RUN: %offload -O3 -I %inputs %s && ./a.out | FileCheck %s
! RUN: %if gpu-runtime %{ %nvidia -O3 -I %inputs %s %}
! CHECK: {{^}}ok{{$}}
include 'checks.inc'

program main
  use checks
  use iso_c_binding
  use omp_lib
  implicit none
  type :: particle
    integer :: x, y
    integer, allocatable :: v(:)
  end type
  type :: view
    integer, pointer :: p(:)
  end type
  integer, target :: g(4, 5), want(4, 5), wide(16, 40)
  type(particle), target :: swarm(4)
  type(particle), pointer :: odd(:), even(:)
  type(view) :: x
  integer, pointer :: top(:), low(:), part(:), gap
  integer :: i, r, device

  device = omp_get_default_device()
  call ramp(g); want = g
  top => g(1, :); low => g(3, 5:1:-1); part => g(1, 3:5:2); gap => g(2, 2)
  !$omp target enter data map(to: low)
  !$omp target enter data map(to: top)
  !$omp target enter data map(to: top)
  call holds('present', is_present(g(1, 1)) .and. is_present(g(3, 4)) .and. .not. is_present(gap))
  g(1, :) = 0; g(3, :) = 0
  !$omp target map(tofrom: gap)
  gap = -gap
  top = top + 100*low
  low = 7
  !$omp end target
  call holds('gap', gap == -22)
  part = 1
  !$omp target update to(part)
  !$omp target exit data map(from: top)
  call same('count of two', g(1, :), [0, 0, 1, 0, 1])
  !$omp target exit data map(from: top)
  call same('count of one', g(1, :), [3511, 3412, 1, 3214, 1])
  call holds('the other stays', all(low == 0) .and. is_present(g(3, 1)) .and. .not. is_present(g(1, 1)))
  !$omp target update from(low)
  call holds('UPDATE FROM', all(low == 7))
  low = 8
  !$omp target map(always, tofrom: low)
  low = low + 1
  !$omp end target
  !$omp target exit data map(delete: low)
  call holds('ALWAYS and DELETE', all(low == 9) .and. .not. is_present(g(3, 1)))
  call same('untouched', g(4, :), want(4, :))

  call ramp(g)
  !$omp target data map(tofrom: top) map(from: low)
  !$omp target
  g(3, :) = 2*g(1, :)
  !$omp end target
  g(2, :) = 0
  !$omp end target data
  call same('through the whole array', [g(2, :), g(3, :)], [0, 0, 0, 0, 0, 22, 24, 26, 28, 30])
  call ramp(g)
  !$omp target data map(to: g)
  g = 0
  !$omp target map(from: r)
  r = sum(top)
  low = 1
  !$omp end target
  !$omp target update from(low)
  !$omp end target data
  call holds('inside the whole array', r == 65 .and. sum(g) == 5)

  call ramp(g); part => g(:, 1)
  !$omp target map(from: r)
  top(1) = 0
  r = sum(part)
  !$omp end target
  call holds('a row and a column cross', r == 93 .and. g(1, 1) == 0)
  call ramp(g)
  !$omp target data map(to: g(:, 1))
  call holds('only the column is present', dot(g(1, :4), g(:, 1)) == dot_product(want(1, :4), want(:, 1)))
  !$omp end target data
  !$omp target enter data map(to: g(1:2, :))
  !$omp target enter data map(to: g(3:4, 2:4))
  call add(g(1:2, :), 100); call add(g(3:4, 2:4), 200)
  !$omp target exit data map(from: g(3:4, 2:4))
  !$omp target exit data map(release: g(1:2, :))
  want(3:4, 2:4) = want(3:4, 2:4) + 200
  call same('blocks', g, want)

  do i = 1, 4
    swarm(i) = particle(i, -i, [i])
  end do
  top => swarm%x; low => swarm%y; x%p => low
  !$omp target enter data map(to: top)
  !$omp target enter data map(to: x, x%p)
  !$omp target
  x%p = x%p*top
  !$omp end target
  !$omp target exit data map(from: x%p) map(release: x)
  !$omp target exit data map(release: top)
  call same('components', swarm%y, [-1, -4, -9, -16])
  odd => swarm(1::2); even => swarm(2::2)
  !$omp target enter data map(to: odd)
  !$omp target enter data map(to: even)
  !$omp target
  do i = 1, 2
    odd(i)%v(1) = even(i)%v(1) + even(i)%y
    odd(i)%x = 0; even(i)%x = 0
  end do
  !$omp end target
  !$omp target exit data map(release: even)
  !$omp target exit data map(from: odd)
  call same('records', [swarm%x, (swarm(i)%v, i = 1, 4)], [0, 2, 0, 4, -2, 2, -12, 4])

  wide = 0
  !$omp parallel do num_threads(4) schedule(static, 1)
  do i = 1, 16
    do r = 1, 20
      call add(wide(i:i, :), i)
    end do
  end do
  call same('a row for each thread', wide, spread([(20*i, i = 1, 16)], 2, 40))

  call ramp(g)
  !$omp target enter data map(to: g)
  g = 0
  !$omp target exit data map(from: g(:, 1), g(:, 3))
  call holds('two parts count once', sum(g) == 104 + 112 .and. .not. is_present(g(1, 1)))
  call finish()
contains
  logical function is_present(element)
    integer, target :: element
    is_present = omp_target_is_present(c_loc(element), device) /= 0
  end function
  integer function dot(u, v) result(s)
    integer, intent(in) :: u(:), v(:)
    !$omp target map(from: s)
    s = sum(u*v)
    !$omp end target
  end function
  subroutine add(u, k)
    integer :: u(:, :), k
    !$omp target
    u = u + k
    !$omp end target
  end subroutine
end program
