! Large variables and results take memory only while they exist, and the pool keeps a bounded share.
!
! RUN: clang -c %S/Inputs/heap.c
! RUN: spruce -O0 -I %inputs %s heap.o && ./a.out
! RUN: spruce -O2 -I %inputs %s heap.o && ./a.out
!
! A library gives its pool back as it is closed.
! RUN: spruce -O2 -fPIC -c -DLIBRARY %s -o library.o && spruce -shared library.o -o library.so
! RUN: clang %S/Inputs/load_and_close.c heap.o && ./a.out
!
! Objects share the pool's table but not its code, which may be for another processor.
! RUN: llvm-nm library.o | FileCheck %s --implicit-check-not='{{ [TW] __spruce}}'
! CHECK: V __spruce_pool_2
subroutine scratch(megabytes) bind(c)
  integer, value :: megabytes
  integer(1), volatile :: work(megabytes*2**20)
  work(1) = 1
end subroutine scratch

#ifndef LIBRARY
include 'checks.inc'

module measured
  implicit none
  ! Too large for the pool to keep.
  integer, parameter :: large = 60*2**20
  integer :: peak = 0
  interface
    integer function in_use() bind(c, name='megabytesInUse')
    end function in_use
    subroutine scratch(megabytes) bind(c)
      integer, value :: megabytes
    end subroutine scratch
  end interface
contains
  subroutine touch(x)
    integer(1), volatile :: x(*)
    x(1) = 1
    peak = max(peak, in_use())
  end subroutine touch

  function fixed_result() result(r)
    integer(1) :: r(large)
    call touch(r)
  end function fixed_result

  function ones(n)
    integer, intent(in) :: n
    integer(1), allocatable :: ones(:)
    allocate (ones(n), source=1_1)
    call touch(ones)
  end function ones

  subroutine branches(trips)
    integer, intent(in) :: trips
    integer :: i
    peak = in_use()
    do i = 1, trips
      block
        integer(1) :: first(large)
        call touch(first)
        if (i == 2) cycle
      end block
      block
        integer(1) :: second(large)
        call touch(second)
      end block
    end do
  end subroutine branches

  subroutine results(trips)
    integer, intent(in) :: trips
    integer :: i
    peak = in_use()
    do i = 1, trips
      call touch(fixed_result())
    end do
  end subroutine results
end module measured

program lifetimes
  use checks
  use measured
  implicit none
  integer(1), allocatable :: a(:)
  integer :: none, i
  none = command_argument_count()

  call branches(none)
  call holds('a BLOCK that is not entered', peak == 0)
  call branches(none + 3)
  call holds('one BLOCK at a time', peak == 60 .and. in_use() == 0)
  call results(none)
  call holds('a function that is not called', peak == 0)
  call results(none + 3)
  call holds('a function in a loop', peak >= 60 .and. peak <= 120 .and. in_use() == 0)

  allocate (a(4*2**20), source=1_1)
  peak = 0
  where (ones(size(a)) > 0)
    a = a + ones(size(a))
    a = a + ones(size(a))
    where (ones(size(a)) > 0) a = a + ones(size(a))
  end where
  call holds('results in WHERE', all(a == 4) .and. peak <= 12)
  deallocate (a)

  do i = 1, 70
    call scratch(i)
    call scratch(71 - i)
    call holds('the bound of the pool', in_use() <= 64)
  end do
  call scratch(50)
  call holds('the latest block is kept', in_use() >= 50)
  call finish()
end program lifetimes
#endif
