! Overlap that arises through ASSOCIATE, pointer remapping, pointer components and TARGET dummies.
!
! RUN: spruce -O0 -I %inputs %s && %with_small_stack ./a.out | FileCheck %s
! RUN: spruce -O2 -I %inputs %s && %with_small_stack ./a.out | FileCheck %s
! RUN: spruce -O3 -march=native -I %inputs %s && %with_small_stack ./a.out | FileCheck %s
! CHECK: {{^}}ok{{$}}
include 'checks.inc'

module views
  implicit none
  type :: holder
    integer, pointer :: p(:) => null()
  end type holder
  type :: pair
    integer :: a, b
  end type pair
  integer, target :: global(8)
contains
  subroutine add_into(to, from)
    integer, target :: to(:), from(:)
    to = from + 10
  end subroutine add_into

  subroutine from_global(to)
    integer, target :: to(:)
    to = global(1:size(to))*2
  end subroutine from_global

  subroutine scale_by(x, s)
    integer, pointer, intent(in) :: x(:), s
    x = x*s
  end subroutine scale_by

  subroutine combine(x, y)
    integer, pointer, intent(in) :: x(:, :), y(:, :)
    x = x + 100*y
  end subroutine combine

  function window(first) result(p)
    integer, intent(in) :: first
    integer, pointer :: p(:)
    p => global(first:first+4)
  end function window

  subroutine copy(to, from)
    integer, intent(out) :: to(:)
    integer, intent(in) :: from(:)
    to = from + 1
  end subroutine copy
end module views

program pointer_aliases
  use checks
  use views
  implicit none
  integer :: plain(8), k, i
  integer, target :: a(8), b(8)
  integer, pointer :: p(:), q(:), m(:, :), w(:, :), s
  type(holder) :: g, h
  type(pair), target :: r(4)

  k = 1 + command_argument_count()
  call ramp(plain)
  associate (upper => plain(2:8), lower => plain(1:7))
    upper = lower + 10
  end associate
  call same('two associate names', plain, [1, 11, 12, 13, 14, 15, 16, 17])
  call ramp(plain)
  associate (back => plain(8:1:-k), second => plain(2))
    plain = back*second
  end associate
  call same('reversed and scalar selectors', plain, [16, 14, 12, 10, 8, 6, 4, 2])
  call ramp(plain)
  associate (frozen => (plain(1:4)))
    plain = 0
    plain(5:8) = frozen
  end associate
  call same('expression selector', plain, [0, 0, 0, 0, 1, 2, 3, 4])

  call ramp(a)
  m(1:2, 1:4) => a
  m(2, :) = a(1:4) + 10
  call same('rank remapping', a, [1, 11, 3, 12, 5, 13, 7, 14])
  call ramp(a)
  p(0:) => a(k:7)
  q(0:) => a(k+1:8)
  q(0:6) = p(0:6)*3
  call same('same subscripts, shifted targets', a, [1, 3, 6, 9, 12, 15, 18, 21])
  call ramp(a)
  p => a(1:7:2*k)
  q => a(1:4:k)
  p = q + 10
  call same('same base, different stride', a, [11, 2, 12, 4, 13, 6, 14, 8])
  call ramp(a)
  p => a(6:3:-k)
  q => a(1:4)
  q = p + 10
  call same('negative stride reaches back', a, [16, 15, 14, 13, 5, 6, 7, 8])
  call ramp(a)
  m(1:4, 1:2) => a
  w(1:2, 1:4) => a
  m => m(1:2, :)
  w => w(:, 2:3)
  call combine(w, m)
  call same('different leading dimensions', a, [1, 2, 103, 204, 505, 606, 7, 8])
  call ramp(a)
  p => a
  s => a(3)
  call scale_by(p, s)
  call same('scalar pointer into the array', a, [3, 6, 9, 12, 15, 18, 21, 24])
  call ramp(a)
  g%p => a(3:8)
  h%p => a(1:6)
  g%p = -h%p
  call same('pointer components', a, [1, 2, -1, -2, -3, -4, -5, -6])
  call ramp(a)
  call add_into(a(2:8), a(1:7))
  call same('target dummies', a, [1, 11, 12, 13, 14, 15, 16, 17])
  call ramp(global)
  call from_global(global(3:8))
  call same('target dummy and module array', global, [1, 2, 2, 4, 6, 8, 10, 12])
  call ramp(global)
  global(2:6) = window(k) + 10
  call same('pointer function result', global, [1, 11, 12, 13, 14, 15, 7, 8])
  do i = 1, 4
    r(i) = pair(i, 10*i)
  end do
  p => r(1:3)%b
  r(2:4)%b = p + r(1:3)%a
  call same('pointer to a component', [r(1)%b, r(2)%b, r(3)%b, r(4)%b], [10, 11, 22, 33])
  call ramp(a)
  call copy(b, a)
  call copy(a, b(8:1:-k))
  call same('dummies swap roles between calls', a, [10, 9, 8, 7, 6, 5, 4, 3])
  call finish()
end program pointer_aliases
