! A caller in C may pass null for a scalar that is not used. A load of it that is taken out of a
! loop, from under its condition, must allow for that.
!
! RUN: spruce -O3 -c %s -o callee.o -cpp -DCALLEE
! RUN: spruce -O0 %s callee.o -cpp && ./a.out | FileCheck %s
! CHECK: {{^}}100 300{{$}}
#ifdef CALLEE
subroutine scale_positive(x, n, factor) bind(c)
  integer :: n, x(n), factor, i
  do i = 1, n
    if (x(i) > 0) x(i) = factor*x(i)
  end do
end subroutine scale_positive
#else
program unused_null_scalar
  interface
    subroutine scale_positive(x, n, factor) bind(c)
      integer :: n, x(n)
      integer, optional :: factor
    end subroutine scale_positive
  end interface
  integer :: negative(100) = -1, positive(100) = 1
  call scale_positive(negative, 100)
  call scale_positive(positive, 100, 3)
  print '(i0, 1x, i0)', -sum(negative), sum(positive)
end program unused_null_scalar
#endif
