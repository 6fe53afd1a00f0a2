! A loop runs without checks only if no subscript wraps around between its ends, and nothing that
! a check guards is read ahead of it.
!
! RUN: spruce -O2 -fwrapv -fcheck=bounds %s
! RUN: ./a.out 0 | FileCheck %s --check-prefix=FINE
! RUN: not ./a.out 1 2>&1 | FileCheck %s -DVALUE=-128 -DNAME=counts
! RUN: not ./a.out 2 2>&1 | FileCheck %s -DVALUE=-128 -DNAME=counts
! RUN: not ./a.out 3 2>&1 | FileCheck %s -DVALUE=1073741824 -DNAME=counts
! RUN: not ./a.out 4 2>&1 | FileCheck %s -DVALUE=4611686018427387904 -DNAME=counts
! RUN: not ./a.out 5 2>&1 | FileCheck %s -DVALUE=900000000 -DNAME=blocks
! FINE: 8128
! CHECK: runtime error: subscript [[VALUE]] is outside {{.*}} '[[NAME]]'
program main
  implicit none
  type block_type
    integer, pointer :: cells(:)
  end type
  type(block_type) :: blocks(2)
  integer :: counts(0:127), i, n, which
  integer(1) :: narrow
  character :: choice
  call get_command_argument(1, choice)
  counts = 0
  n = command_argument_count()
  select case (choice)
  case ('0')
    do i = 0, 127*n
      counts(int(i, 1)) = i
    end do
  case ('1')
    do i = 0, 300*n
      counts(int(i, 1)) = i
    end do
  case ('2')
    do i = 0, 300*n
      narrow = i
      counts(narrow) = i
    end do
  case ('3')
    do i = 0, 4*n
      counts(i*2**30) = i
    end do
  case ('4')
    do i = 0, 4*n
      counts(i*2_8**62) = i
    end do
  case ('5')
    which = 900000000*n
    do i = 1, 8*n
      counts(i) = blocks(which)%cells(i)
    end do
  end select
  print *, sum(counts)
end program
