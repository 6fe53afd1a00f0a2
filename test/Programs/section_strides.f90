! Overlapping sections with negative, run-time and unequal strides, and sections of size zero.
!
! RUN: spruce -O0 -I %inputs %s && %with_small_stack ./a.out | FileCheck %s
! RUN: spruce -O2 -I %inputs %s && %with_small_stack ./a.out | FileCheck %s
! RUN: spruce -O3 -march=native -I %inputs %s && %with_small_stack ./a.out | FileCheck %s
! CHECK: {{^}}ok{{$}}
include 'checks.inc'

program section_strides
  use checks
  implicit none
  integer :: a(40), e(40), b(6, 6), f(6, 6), c(-7:-2, -3:-1)
  integer :: one, n, i, j, s, t, p, q, m, bad

  one = 1 + command_argument_count()
  n = 40*one

  ! Every pairing of start and stride that stays inside the array.
  bad = 0
  do s = -3, 3
    do t = -3, 3
      if (s == 0 .or. t == 0) cycle
      do p = 17, 23
        do q = 17, 23
          do m = 0, 6, 3
            call ramp(a)
            call ramp(e)
            do i = 0, m - 1
              e(p + i*s) = 100*(q + i*t) + p + i*s
            end do
            a(p:p+(m-1)*s:s) = 100*a(q:q+(m-1)*t:t) + a(p:p+(m-1)*s:s)
            do i = 1, 40
              if (a(i) /= e(i)) bad = bad + 1
            end do
          end do
        end do
      end do
    end do
  end do
  call holds('run-time starts and strides', bad == 0)

  call ramp(a)
  a(1:n) = a(n:1:-1)
  do i = 1, 40
    e(i) = 41 - i
  end do
  call same('reversal', a, e)

  call ramp(a)
  a(2:n-1) = a(1:n-2)*a(3:n)
  call ramp(e)
  do i = 2, 39
    e(i) = i*i - 1
  end do
  call same('dependences in both directions', a, e)

  call ramp(a)
  a(n:2:-1) = a(n-1:1:-1) + 100
  e(1) = 1
  do i = 2, 40
    e(i) = i + 99
  end do
  call same('shift with stride -1', a, e)

  call ramp(a)
  a(2:n:2) = a(1:n/2)
  call ramp(e)
  do i = 1, 20
    e(2*i) = i
  end do
  call same('stride 2 from stride 1', a, e)

  call ramp(a)
  a(1:9:2) = a(5:13:2) + a(7:3:-1)
  call same('bounds that cross', a(1:9), [12, 2, 13, 4, 14, 6, 15, 8, 16])

  call ramp(a)
  call ramp(e)
  a(n+5:n) = a(one:0) + 1
  a(3:9:-one) = -1
  a(9:3) = a(-20:-30)
  call same('sections of size zero', a, e)

  call ramp(b)
  call ramp(f)
  b(2:6, 1:5) = b(1:5, 2:6) + 100*b(1:5, 1:5)
  do j = 1, 5
    do i = 2, 6
      f(i, j) = 10*(i - 1) + j + 1 + 100*(10*(i - 1) + j)
    end do
  end do
  call same('opposite directions in two dimensions', b, f)

  call ramp(b)
  b(:, 4*one) = b(2, :)
  call same('column from a crossing row', b(:, 4), [21, 22, 23, 24, 25, 26])
  call ramp(b)
  b(5*one, :) = b(:, 2) + 1
  call same('row from a crossing column', b(5, :), [13, 23, 33, 43, 53, 63])

  call paint(one, c)
  call same('reversed section of a reversed selector', c(:, -2), [7, 7, 7, 7, 7, 7])
  call holds('whole selector painted', count(c == 7) == 18)
  call finish()
contains
  subroutine paint(k, x)
    integer, intent(in) :: k
    integer, intent(out) :: x(-7:-2, -3:-1)
    x = 0
    associate (view => x(-2:-7:-k, -1:-3:-1))
      view(6:k:-1, 3:1:-1) = 7
    end associate
  end subroutine paint
end program section_strides
