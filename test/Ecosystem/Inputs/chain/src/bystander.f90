module bystander
  use quiet
  implicit none
  private
  public :: watch
contains
  subroutine watch()
    call show(1)
  end subroutine
end module
