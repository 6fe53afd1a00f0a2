! It inlines a procedure of base's, but saves nothing of that.
module quiet
  use base
  implicit none
  private
  public :: show
contains
  subroutine show(x)
    integer, intent(in) :: x
    print '(i0)', scaled(x)
  end subroutine
end module
