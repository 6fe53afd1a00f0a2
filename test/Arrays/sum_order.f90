! The order of a sum is fixed. At -O3 each of 16 lanes takes every sixteenth element of the whole
! blocks, the lanes are added in halves, and the last few elements follow in order.
!
! RUN: spruce -O3 %s && ./a.out | FileCheck %s -DORDER=lanes
! RUN: spruce -O3 -march=native %s && ./a.out | FileCheck %s -DORDER=lanes
! RUN: spruce -O3 -fordered-reductions %s && ./a.out | FileCheck %s -DORDER=source
! RUN: spruce -O2 %s && ./a.out | FileCheck %s -DORDER=source
! CHECK-COUNT-6: {{^}}[[ORDER]]{{$}}
! CHECK-NEXT: {{^}}source{{$}}
program sum_order
  implicit none
  integer, parameter :: n = 1003
  real :: x(n + 1), ones(n), table(n, 2), columns(2), looped
  integer :: i

  do i = 1, n + 1
    x(i) = real(mod(i*7919, 1009) - 500)/3*2.0**mod(i, 11)
  end do
  ones = 1 + command_argument_count()
  table = spread(x(:n), 2, 2)
  call tell(sum(x(:n)), x(:n))
  ! Neither alignment nor stride matters.
  call tell(sum(x(2:)), x(2:))
  call tell(total(x(n:1:-1)), x(n:1:-1))
  call tell(dot_product(x(:n), ones), x(:n))
  columns = sum(table, dim=1)
  call tell(columns(2), x(:n))
  columns = matmul(ones, table)
  call tell(columns(2), x(:n))
  looped = 0
  do i = 1, n
    looped = looped + x(i)
  end do
  call tell(looped, x(:n))
contains
  real function total(terms)
    real, intent(in) :: terms(:)
    total = sum(terms)
  end function total

  subroutine tell(found, terms)
    real, intent(in) :: found, terms(:)
    real :: in_order, lanes(16)
    integer :: i, half, in_blocks
    in_order = 0
    do i = 1, size(terms)
      in_order = in_order + terms(i)
    end do
    lanes = 0
    in_blocks = size(terms)/16*16
    do i = 1, in_blocks, 16
      lanes = lanes + terms(i:i + 15)
    end do
    do i = 3, 0, -1
      half = 2**i
      lanes(:half) = lanes(:half) + lanes(half + 1:2*half)
    end do
    do i = in_blocks + 1, size(terms)
      lanes(1) = lanes(1) + terms(i)
    end do
    if (lanes(1) == in_order) error stop 'these terms cannot tell the orders apart'
    if (found == lanes(1)) print '(a)', 'lanes'
    if (found == in_order) print '(a)', 'source'
  end subroutine tell
end program sum_order
