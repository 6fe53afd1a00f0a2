! A kernel knows the lower bounds of a component that it is given.
! RUN: %device %everything %s && ./a.out
program main
  implicit none
  type :: holder
    integer :: line(0:3), grid(-2:-1, 5:6)
  end type
  type(holder) :: h
  integer :: picked(4), copy(2, 2)

  h = holder([4, 1, 2, 3], reshape([1, 2, 3, 4], [2, 2]))
  call turn(h)
  if (any(h%line /= [3, 2, 1, 4]) .or. any(picked /= [6, 4, 2, 8])) error stop 1
  if (any(copy /= reshape([0, 0, 3, 4], [2, 2]))) error stop 2
contains
  subroutine turn(own)
    type(holder), intent(inout) :: own
    integer :: doubles(4) = [2, 4, 6, 8]
    own%line(3:0:-1) = own%line
    picked = doubles(own%line)
    copy = 0
    where (own%grid > 2) copy = own%grid
  end subroutine
end program
