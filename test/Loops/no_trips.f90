! A loop that is known to have no trips has no dependences, even between stores to one element.
!
! RUN: spruce -O2 -fspruce-verify-phases %s && ./a.out | FileCheck %s
! CHECK: 12 0

subroutine overwrite(a, n, k, j)
  integer :: a(n, 0:n)
  do j = 0, -1
    a(k:k + 1, j) = 2
    a(k, j) = 3
    a(k, j) = 4
  end do
end subroutine

program no_trips
  integer :: a(3, 0:3) = 1, j
  call overwrite(a, 3, 1, j)
  print '(i0, 1x, i0)', sum(a), j
end program
