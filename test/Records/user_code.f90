! Finalization and defined assignment of components, in the standard's order.

! RUN: spruce -w -O0 -I %inputs %s && %valgrind ./a.out
! RUN: spruce -w -O2 -I %inputs %s && %valgrind ./a.out

include 'checks.inc'

module traced
  use checks
  implicit none
  integer :: events(100), count = 0
  type :: part
    integer :: id = 0
    integer, allocatable :: v(:)
  contains
    final :: drop_part
  end type
  type :: parent
    integer :: id = 0
  contains
    final :: drop_parent, drop_parents
  end type
  type, extends(parent) :: child
    type(part) :: parts(2)
    class(*), allocatable :: extra
  contains
    final :: drop_child
  end type
  type :: handle
    integer :: id = 0
  contains
    procedure :: copy
    generic :: assignment(=) => copy
  end type
  type, extends(handle) :: special
    integer, allocatable :: v(:)
  contains
    procedure :: copy => copy_special
  end type
  type :: holder
    integer :: before = 0
    type(handle) :: one, two(2)
    class(handle), allocatable :: dynamic
    character(:), allocatable :: after
  end type
contains
  subroutine note(event)
    integer, intent(in) :: event
    count = count + 1
    events(count) = event
  end subroutine

  subroutine expect(label, wanted)
    character(*), intent(in) :: label
    integer, intent(in) :: wanted(:)
    call same(label, events(:count), wanted)
    count = 0
  end subroutine

  impure elemental subroutine drop_part(x)
    type(part), intent(inout) :: x
    if (x%id /= 0) call note(x%id)
    x%id = 0
  end subroutine

  subroutine drop_parent(x)
    type(parent), intent(inout) :: x
    call note(100 + x%id)
  end subroutine

  subroutine drop_parents(x)
    type(parent), intent(inout), contiguous :: x(:)
    call note(1000 + sum(x%id))
  end subroutine

  subroutine drop_child(x)
    type(child), intent(inout) :: x
    call note(200 + x%id)
  end subroutine

  impure elemental subroutine copy(to, from)
    class(handle), intent(inout) :: to
    class(handle), intent(in) :: from
    call note(10*to%id + from%id)
    to%id = from%id
  end subroutine

  impure elemental subroutine copy_special(to, from)
    class(special), intent(inout) :: to
    class(handle), intent(in) :: from
    call note(-from%id)
    to%v = [from%id]
  end subroutine

  subroutine fill(x, id)
    type(child), intent(inout) :: x
    integer, intent(in) :: id
    x%id = id
    x%parts%id = [10*id + 1, 10*id + 2]
    x%parts(2)%v = [id]
    allocate (part :: x%extra)
    select type (extra => x%extra)
    type is (part)
      extra%id = 10*id + 3
      extra%v = [id]
    end select
  end subroutine
end module

program user_code
  use traced
  implicit none
  call finalization()
  call assignment()
  call finish()
contains
  subroutine finalization()
    class(parent), allocatable :: c, d
    type(child), allocatable :: a(:), s
    type :: group
      type(child) :: members(2)
    end type
    allocate (s, a(3))
    call fill(s, 1)
    allocate (c, source=s)
    call expect('SOURCE=', [integer ::])
    s = s
    call expect('self', [201, 11, 12, 13, 101])
    call same('evaluated first', s%parts%id, [11, 12])
    d = c
    call expect('unallocated left side', [integer ::])
    call move_alloc(c, d)
    call expect('MOVE_ALLOC', [201, 11, 12, 13, 101])
    a%id = [1, 2, 4]
    a(1:3:2) = s
    call expect('parents of a section', [1005])
    a = a(2:2)
    call expect('reallocation', [11, 12, 11, 12, 13, 13, 1004])
    block
      type(group) :: g
      g%members%id = [3, 4]
    end block
    call expect('parents of a component', [1007])
    deallocate (a, s, d)
    call expect('DEALLOCATE', [1002, 201, 11, 12, 13, 101, 201, 11, 12, 13, 101])
  end subroutine

  subroutine assignment()
    type(holder) :: x, y(2)
    type(holder), allocatable :: z
    x%before = 7
    x%one%id = 1
    x%two%id = [2, 3]
    x%after = 'text'
    allocate (special :: x%dynamic)
    x%dynamic%id = 4
    y(1)%one%id = 5
    y(1) = x
    call expect('components', [51, 2, 3, -4])
    call holds('the rest', y(1)%before == 7 .and. y(1)%after == 'text' .and. y(1)%dynamic%id == 0)
    y = y(2:1:-1)
    call expect('overlap', [10, 20, 30, 1, 2, 3, 0])
    z = x
    call expect('new variable', [1, 2, 3, -4])
    deallocate (z)
    allocate (z, source=x)
    call expect('no defined assignment for SOURCE=', [integer ::])
  end subroutine
end program
