! It passes one procedure on, and wraps two.
module middle
  use base
  implicit none
  private
  public :: scaled, wrapped
contains
  integer function wrapped(x)
    integer, intent(in) :: x
    wrapped = maxval(shifted([x, x])) + large(x)
  end function
end module
