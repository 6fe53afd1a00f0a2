! Shared loops over tiles, and conditional extrema, at their edges.
! RUN: %threads %everything -fsanitize=thread %s && ./a.out
! RUN: %device %everything %s && ./a.out
module edges
  implicit none
contains
  subroutine add_in_tiles(a, n, width)
    integer :: a(:), n, width, left, i
    do left = 1, n, width
      do i = left, min(left + width - 1, n)
        a(i) = a(i) + i
      end do
    end do
  end subroutine

  subroutine add_in_overlapping_tiles(a, n, width)
    integer :: a(:), n, width, left, i
    do left = 1, n, width
      do i = left, min(left + width, n)
        a(i) = a(i) + 1
      end do
    end do
  end subroutine

  subroutine copy_in_tiles(p, q, width)
    integer, pointer :: p(:), q(:)
    integer :: width, left, i
    do left = 1, size(p), width
      do i = left, min(left + width - 1, size(p))
        p(i) = q(i) + 1
      end do
    end do
  end subroutine

  real function greatest(x, start)
    real :: x(:), start, most
    integer :: i
    most = start
    do i = 1, size(x)
      if (x(i) > most) most = x(i)
    end do
    greatest = most
  end function
end module

program main
  use edges
  implicit none
  integer, target :: a(23)
  integer, pointer :: p(:), q(:)
  integer :: i
  real :: x(23), nan

  a = 0
  call add_in_tiles(a, 0, 5)
  call add_in_tiles(a, 23, -5)
  if (any(a /= 0)) error stop 'no tiles'
  call add_in_tiles(a, 23, 5)
  if (any(a /= [(i, i=1, 23)])) error stop 'a short last tile'
  call add_in_tiles(a(23:1:-1), 23, 4)
  if (any(a /= 24)) error stop 'a reversed section'
  a = 0
  call add_in_overlapping_tiles(a, 23, 5)
  if (any(a /= [1, (merge(2, 1, mod(i, 5) == 1), i=2, 23)])) error stop 'overlapping tiles'
  a = 0
  p => a(2:)
  q => a(:22)
  call copy_in_tiles(p, q, 5)
  if (any(a /= [(i, i=0, 22)])) error stop 'overlapping pointers'

  nan = real(z'7FC00000')
  x = [(i, i=1, 23)]
  x([1, 12, 23]) = nan
  if (greatest(x, 0.0) /= 22 .or. greatest(x(:0), 7.0) /= 7) error stop 'NaN elements, or none'
  x(1) = greatest(x, nan)
  if (x(1) == x(1)) error stop 'a NaN to start from'
end program
