! For tests that %spruce_counting_allocations builds. LLVM deletes an allocation that nothing
! uses, so give the code to measure run-time sizes, and check its results.
module allocations
  use, intrinsic :: iso_c_binding, only: c_int
  implicit none
  private
  public :: start_counting, expect_allocations

  interface
    integer(c_int) function take_count() bind(c, name='takeAllocationCount')
      import :: c_int
    end function take_count
  end interface

contains

  subroutine start_counting()
    integer :: earlier
    earlier = take_count()
  end subroutine start_counting

  ! Stops unless there were just so many since the last call of either procedure.
  subroutine expect_allocations(label, expected)
    character(*), intent(in) :: label
    integer, intent(in) :: expected
    integer :: found
    found = take_count()
    if (found == expected) return
    print '(a, ": ", i0, " allocations, not ", i0)', label, found, expected
    error stop 1
  end subroutine expect_allocations
end module allocations
