! A long run of allocatable components is copied and freed in a loop.
!
! RUN: spruce -O2 %s && valgrind -q --error-exitcode=1 --leak-check=full ./a.out | FileCheck %s
! CHECK: 1 2 9 10 11 F 12
program wide_record
  type :: wide
    integer(1) :: tag = 12
    integer, allocatable :: a(:), b(:), c(:), d(:), e(:), f(:), g(:)
    real(8), allocatable :: h(:), i(:), matrix(:, :)
    integer, allocatable :: last(:)
  end type wide
  call copy()
contains
  subroutine copy()
    type(wide) :: old, new
    old%a = [1]
    old%b = [0, 2]
    old%i = [9]
    old%matrix = reshape([10], [1, 1])
    old%last = [11]
    new%c = [3]
    new = old
    old%a = 0
    old%b = 0
    old%i = 0
    old%matrix = 0
    old%last = 0
    print '(5(i0, 1x), l1, 1x, i0)', new%a, new%b(2), nint(new%i), nint(new%matrix), new%last, &
      allocated(new%c), new%tag
  end subroutine copy
end program wide_record
