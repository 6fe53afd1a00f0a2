submodule(solver) shifting
  implicit none
contains
  module subroutine shift(x)
    real(dp), intent(inout) :: x(:)
    x(2:) = x(:size(x) - 1)
  end subroutine shift
end submodule shifting
