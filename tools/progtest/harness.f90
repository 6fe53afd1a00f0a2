! What generated programs call. SEE compares values with the tape of the expected ones.
module harness
  use iso_c_binding, only: c_int, c_size_t
  implicit none
  private
  public :: start, fill, see, see_finalizations, count_finalization, slowly, omp_get_thread_num

  ! Each holds the digit in its name, which the optimizer cannot know.
  integer, public, protected :: i0, i1, i2, i3, i4, i5, j0, j1, j2, j3, j4, j5
  character(*), public, parameter :: letters = 'abcde'

  integer, allocatable :: tape(:)
  integer :: position, finalizations

  interface fill
    module procedure fill_i0, fill_i1, fill_i2, fill_r0, fill_r1, fill_r2
  end interface fill
  interface see
    module procedure see_i0, see_i1, see_i2, see_r0, see_r1, see_r2, see_logical, see_text
  end interface see

  type, bind(c) :: heap_figures
    integer(c_size_t) :: before(7), bytes_in_use, after(2)
  end type heap_figures
  interface
    type(heap_figures) function mallinfo2() bind(c)
      import :: heap_figures
    end function mallinfo2
    pure integer(c_int) function usleep(microseconds) bind(c)
      import :: c_int
      integer(c_int), value :: microseconds
    end function usleep
    integer(c_int) function omp_get_thread_num() bind(c)
      import :: c_int
    end function omp_get_thread_num
  end interface

contains

  ! The first item says whether RUN frees all that it allocates. Runtime libraries keep some blocks
  ! for reuse, so only a heap that goes on growing has a leak.
  subroutine start(run, items)
    interface
      subroutine run()
      end subroutine run
    end interface
    integer, intent(in) :: items(:)
    type(heap_figures) :: heap(4)
    integer :: round, repeat
    i0 = command_argument_count()
    j0 = 2*command_argument_count()
    i1 = i0 + 1; i2 = i0 + 2; i3 = i0 + 3; i4 = i0 + 4; i5 = i0 + 5
    j1 = j0 + 1; j2 = j0 + 2; j3 = j0 + 3; j4 = j0 + 4; j5 = j0 + 5
    tape = items(2:)
    do round = 1, size(heap)
      do repeat = 1, 3
        position = 0
        finalizations = 0
        call run()
        if (position /= size(tape)) call fail('wrong: the number of values', position, size(tape))
      end do
      heap(round) = mallinfo2()
    end do
    associate (bytes => int(heap%bytes_in_use))
      if (items(1) == 1 .and. all(bytes(2:) > bytes(:3))) &
        call fail('leak: the growth in bytes over three runs', bytes(4) - bytes(3), 0)
    end associate
    print '(a)', 'ok'
  end subroutine start

  subroutine fail(what, found, expected)
    character(*), intent(in) :: what
    class(*), intent(in) :: found
    integer, intent(in) :: expected
    select type (found)
    type is (integer)
      print '(*(g0))', what, ' is ', found, ', not ', expected
    type is (real(8))
      print '(*(g0))', what, ' is ', found, ', not ', expected
    end select
    stop 1
  end subroutine fail

  integer function expected()
    position = position + 1
    if (position > size(tape)) call fail('wrong: the number of values', position, size(tape))
    expected = tape(position)
  end function expected

  subroutine see_r0(x)
    real(8), value :: x
    character(32) :: what
    if (x == expected()) return
    write (what, '(a, i0)') 'wrong: value ', position
    call fail(trim(what), x, tape(position))
  end subroutine see_r0

  subroutine see_r1(x)
    real(8), intent(in) :: x(:)
    integer :: i
    call see_i0(size(x))
    do i = 1, size(x)
      call see_r0(x(i))
    end do
  end subroutine see_r1

  subroutine see_r2(x)
    real(8), intent(in) :: x(:, :)
    integer :: i, j
    call see_i0(size(x, 1))
    call see_i0(size(x, 2))
    do j = 1, size(x, 2)
      do i = 1, size(x, 1)
        call see_r0(x(i, j))
      end do
    end do
  end subroutine see_r2

  subroutine see_i0(x)
    integer, value :: x
    call see_r0(dble(x))
  end subroutine see_i0

  subroutine see_i1(x)
    integer, intent(in) :: x(:)
    call see_r1(dble(x))
  end subroutine see_i1

  subroutine see_i2(x)
    integer, intent(in) :: x(:, :)
    call see_r2(dble(x))
  end subroutine see_i2

  subroutine see_logical(x)
    logical, value :: x
    call see_i0(merge(1, 0, x))
  end subroutine see_logical

  subroutine see_text(x)
    character(*), intent(in) :: x
    integer :: i
    call see_i0(len(x))
    do i = 1, len(x)
      call see_i0(ichar(x(i:i)))
    end do
  end subroutine see_text

  subroutine count_finalization()
    finalizations = finalizations + 1
  end subroutine count_finalization

  ! A negative count on the tape stands for any.
  subroutine see_finalizations()
    integer :: count
    count = expected()
    if (count >= 0 .and. count /= finalizations) &
      call fail('finalized: the number of calls', finalizations, count)
    finalizations = 0
  end subroutine see_finalizations

  ! Lets other threads run, so that a race has time to show.
  pure integer function slowly(n)
    integer, value :: n
    slowly = n + max(usleep(20), 0)
  end function slowly

  pure subroutine fill_i0(x, n)
    integer, intent(out) :: x
    integer, value :: n
    x = n
  end subroutine fill_i0

  pure subroutine fill_i1(x, n)
    integer, intent(out) :: x(:)
    integer, value :: n
    integer :: i
    x = [(n + i, i = 0, size(x) - 1)]
  end subroutine fill_i1

  pure subroutine fill_i2(x, n)
    integer, intent(out) :: x(:, :)
    integer, value :: n
    integer :: j
    do j = 1, size(x, 2)
      call fill_i1(x(:, j), n + (j - 1)*size(x, 1))
    end do
  end subroutine fill_i2

  pure subroutine fill_r0(x, n)
    real(8), intent(out) :: x
    integer, value :: n
    x = n
  end subroutine fill_r0

  pure subroutine fill_r1(x, n)
    real(8), intent(out) :: x(:)
    integer, value :: n
    integer :: i
    x = [(n + i, i = 0, size(x) - 1)]
  end subroutine fill_r1

  pure subroutine fill_r2(x, n)
    real(8), intent(out) :: x(:, :)
    integer, value :: n
    integer :: j
    do j = 1, size(x, 2)
      call fill_r1(x(:, j), n + (j - 1)*size(x, 1))
    end do
  end subroutine fill_r2
end module harness
