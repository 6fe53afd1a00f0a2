module base
  implicit none
contains
  ! A comment.
  elemental integer function scaled(x)
    integer, intent(in) :: x
    scaled = 2*x
  end function

  function shifted(x) result(y)
    integer, intent(in) :: x(:)
    integer, allocatable :: y(:)
    allocate (y, mold=x)
    y = x + [10, 10]
  end function

  integer function large(x)
    integer, intent(in) :: x
    large = x + sum([100, 0, 0])
    ! The rest of a large procedure.
  end function
end module
