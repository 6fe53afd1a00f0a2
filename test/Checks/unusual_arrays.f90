! A Cray pointee of assumed size has no upper bound, and RANK needs no storage.
!
! RUN: spruce -O0 -fcheck=all %s && ./a.out | FileCheck %s
! RUN: spruce -O2 -fcheck=all %s && ./a.out | FileCheck %s
! CHECK: 6 2
program unusual_arrays
  integer, target :: storage(6) = [1, 2, 3, 4, 5, 6]
  integer, allocatable :: unallocated(:, :)
  integer :: view(2, *)
  pointer(address, view)
  address = loc(storage)
  print '(i0, 1x, i0)', view(2, 3 + command_argument_count()), rank_of(unallocated)
contains
  integer function rank_of(x)
    integer :: x(..)
    rank_of = rank(x)
  end function rank_of
end program unusual_arrays
