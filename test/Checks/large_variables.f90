! Variables and results far larger than the stack, in each kind of scope. They are given back: the
! loops would otherwise pass the limit on memory.
!
! RUN: spruce -O0 -fopenmp %s && sh -c 'ulimit -s 8192 && ulimit -v 2000000 && ./a.out' | FileCheck %s
! RUN: spruce -O2 -fopenmp %s && sh -c 'ulimit -s 8192 && ulimit -v 2000000 && ./a.out' | FileCheck %s
module work
  implicit none
  integer, parameter :: large = 3000000
  type :: record
    integer :: values(large)
  end type record
contains
  ! Writes both ends, in a way that the optimizer cannot drop.
  subroutine touch(x, n, total)
    integer, intent(in) :: n
    integer, volatile :: x(n)
    integer, intent(inout) :: total
    x(1) = 1
    x(n) = 1
    total = total + x(1)*x(n)
  end subroutine touch

  subroutine automatic(n, total)
    integer :: n, total
    integer :: a(n), b(n, 2)
    call touch(a, n, total)
    if (mod(total, 3) == 0) return
    call touch(b, 2*n, total)
    total = total - 1
  end subroutine automatic

  subroutine fixed(total)
    integer :: total
    integer :: a(large)
    call touch(a, large, total)
  end subroutine fixed

  subroutine blocks(n, total)
    integer :: n, total, i
    do i = 1, 400
      block
        integer :: a(n)
        call touch(a, n, total)
        if (mod(i, 2) == 0) cycle
        total = total - 1
      end block
    end do
  end subroutine blocks

  function text(n)
    integer, intent(in) :: n
    character(n) :: text
    text(n:) = 'z'
  end function text

  integer function is_z(string)
    character(*), intent(in) :: string
    is_z = merge(1, 0, string(len(string):) == 'z')
  end function is_z

  function fixed_result() result(r)
    integer :: r(large)
    r(large) = 1
  end function fixed_result

  type(record) function record_result() result(r)
    r%values(large) = 1
  end function record_result

  integer function last(x)
    integer, intent(in) :: x(:)
    last = x(size(x))
  end function last

  integer function last_value(r)
    type(record), intent(in) :: r
    last_value = r%values(large)
  end function last_value

  ! Each array is small, but together they are not.
  recursive subroutine descend(depth, n, total)
    integer :: depth, n, total
    integer :: a(n)
    if (depth > 1) call descend(depth - 1, n, total)
    call touch(a, n, total)
  end subroutine descend

  subroutine threads(n, total)
    integer :: n, total, i
    integer :: own(n), own_fixed(large)
    !$omp parallel do reduction(+:total) private(own, own_fixed)
    do i = 1, 400
      call automatic(n, total)
      call touch(own, n, total)
      call touch(own_fixed, large, total)
      block
        integer :: a(n)
        call touch(a, n, total)
      end block
      total = total + is_z(text(4*n))
    end do
  end subroutine threads
end module work

program large_variables
  use work
  implicit none
  integer :: n, i, totals(8) = 0
  n = large + command_argument_count()
  do i = 1, 400
    call automatic(n, totals(1))
    call automatic(i, totals(1))
    call fixed(totals(2))
    totals(3) = totals(3) + is_z(text(4*n))
    totals(4) = totals(4) + last(fixed_result())
  end do
  totals(5) = last_value(record_result())
  call blocks(n, totals(6))
  call descend(2000, n/1000, totals(7))
  call threads(n, totals(8))
  print '(*(i0, 1x))', totals
  ! CHECK: 800 400 400 400 1 200 2000 2000
end program large_variables
