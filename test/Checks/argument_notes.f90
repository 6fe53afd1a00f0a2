! A copied argument is noted once for each place, and the program goes on.
!
! RUN: spruce -fcheck=array-temps %s && ./a.out 2>&1 | FileCheck %s --implicit-check-not=warning
! RUN: spruce -O2 -fcheck=all %s && ./a.out 2>&1 | FileCheck %s --implicit-check-not=warning
! RUN: spruce -O2 -fcheck=all,no-array-temps %s && ./a.out 2>&1 | not grep warning
program argument_notes
  real :: m(3, 3) = 0
  integer :: i
  do i = 1, 3
    call whole(m(:, i))
    call strided(m(i, :))
  end do
  print *, nint(sum(m))
contains
  subroutine whole(column)
    real :: column(:)
    call add_one(column)
  end subroutine whole

  subroutine strided(row)
    real :: row(:)
    call add_one(row)
    ! CHECK: argument_notes.f90:[[@LINE-1]]: Fortran runtime warning: an array temporary was created for the argument 'row'
    ! CHECK: 18
  end subroutine strided
end program argument_notes

subroutine add_one(x)
  real :: x(3)
  x = x + 1
end subroutine add_one
