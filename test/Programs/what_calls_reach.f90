! A call reaches targets whether or not they are initialized, and whatever the procedures that it
! is given reach.
!
! RUN: spruce -O0 -I %inputs %s && ./a.out | FileCheck %s
! RUN: spruce -O3 -I %inputs %s && ./a.out | FileCheck %s
! CHECK: {{^}}ok{{$}}
include 'checks.inc'

module reach
  use checks
  implicit none
  type box
    integer :: v(4) = [1, 2, 3, 4]
  end type
  integer, target :: table(4) = [1, 2, 3, 4], by_data(4), count = 1
  integer, target, allocatable :: grown(:)
  type(box), target :: boxed
  integer :: bias(4)
  data by_data /1, 2, 3, 4/
contains
  elemental integer function mirrored(which, i)
    integer, intent(in) :: which, i
    mirrored = 0
    if (which == 1) mirrored = table(5 - i)
    if (which == 2) mirrored = by_data(5 - i)
    if (which == 3) mirrored = grown(5 - i)
    if (which == 4) mirrored = boxed%v(5 - i)
  end function

  elemental integer function mirrored_box(i)
    integer, intent(in) :: i
    mirrored_box = boxed%v(5 - i)
  end function

  elemental integer function mirrored_grown(i)
    integer, intent(in) :: i
    mirrored_grown = grown(5 - i)
  end function

  subroutine tick()
    count = count + 1
  end subroutine

  integer function change_in(watched)
    integer, target :: watched
    integer :: before
    before = watched
    call tick()
    change_in = watched - before
  end function

  ! The internal procedure changes the module's variable through the host's dummy.
  integer function change_by_inner(watched)
    integer, target :: watched
    integer :: before
    before = count
    call bump()
    change_by_inner = count - before
  contains
    subroutine bump()
      watched = watched + 1
    end subroutine
  end function

  pure integer function biased_sum(a, b)
    integer, intent(in) :: a, b
    biased_sum = a + b + bias(1)
  end function

  pure integer function reduced(values)
    integer, intent(in) :: values(:)
    reduced = reduce(values, biased_sum)
  end function
end module

program main
  use reach
  implicit none
  integer, pointer :: p(:)
  integer :: places(4), pairs(2, 4), i
  places = [1, 2, 3, 4]
  grown = places
  p => table
  p = mirrored(1, places)
  call same('initializer', table, [4, 3, 2, 1])
  p => by_data
  p = mirrored(2, places)
  call same('DATA', by_data, [4, 3, 2, 1])
  p => grown
  p = mirrored_grown(places)
  call same('allocatable', grown, [4, 3, 2, 1])
  p => boxed%v
  p = mirrored_box(places)
  call same('default initialization', boxed%v, [4, 3, 2, 1])
  call holds('target dummy', change_in(count) == 1)
  call holds('target dummy of the host', change_by_inner(count) == 1)

  pairs = 1
  bias = 10
  forall (i=1:4) bias(i) = reduce(pairs(:, i), biased_sum)
  call same('REDUCE', bias, [12, 12, 12, 12])
  bias = 10
  forall (i=1:4) bias(i) = reduced(pairs(:, i))
  call same('REDUCE in a function', bias, [12, 12, 12, 12])
  places = 10
  forall (i=1:4) places(i) = reduce(pairs(:, i), hosted_sum)
  call same('REDUCE with an internal function', places, [12, 12, 12, 12])
  call finish()
contains
  pure integer function hosted_sum(a, b)
    integer, intent(in) :: a, b
    hosted_sum = a + b + places(1)
  end function
end program
