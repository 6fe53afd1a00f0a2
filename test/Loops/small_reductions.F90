! A reduction whose columns run as one names elements past its first extent. The DO loop around it
! must still see that those are the elements that it stores.
! RUN: spruce -O1 %s && ./a.out | FileCheck %s
! RUN: spruce -O3 -march=native %s && ./a.out | FileCheck %s
! CHECK: {{^}}ok

#define SHAPE(name, rows, columns) \
  subroutine name(n); \
    integer :: n, a(rows, columns, 0:n), b(n), i; \
    a = 1; \
    do i = 1, n; \
      a(1, columns, i) = 5; \
      b(i) = sum(a(:, :, i)) + maxval(a(:, :, i)) + count(a(:, :, i) > 1); \
      a(1, columns, i) = 0; \
    end do; \
    if (any(b /= rows*columns + 10)) error stop 1; \
    do i = 1, n; \
      a(1, columns, i) = sum(a(:, :, i - 1)); \
    end do; \
    if (a(1, columns, n) /= 1 + n*(rows*columns - 1)) error stop 2; \
  end

SHAPE(four, 2, 2)
SHAPE(eight, 2, 4)
SHAPE(nine, 3, 3)
SHAPE(sixteen, 4, 4)
SHAPE(eighteen, 2, 9)
SHAPE(thirty_five, 5, 7)

n = 100 + command_argument_count()
call four(n)
call eight(n)
call nine(n)
call sixteen(n)
call eighteen(n)
call thirty_five(n)
print '(a)', 'ok'
end
