! Types with every kind of owned part. `made(n)` fills each part of a `whole`,
! and `is(x, n)` says whether x has that value.
#ifdef STATIC
#define PURITY pure
#else
#define PURITY impure
#endif
module owners
  implicit none
  type :: leaf
    integer, allocatable :: v(:)
  end type
  type :: pair
    type(leaf) :: side(2)
  end type
  type :: base
    integer :: id = -1
  end type
  type, extends(base) :: derived
    type(pair) :: inner(0:1, 1)
  end type
  type :: node
    integer :: key = 0
    type(node), allocatable :: next
  end type
  type :: whole
    integer :: key = 0
    type(pair) :: fixed
#ifndef STATIC
    class(base), allocatable :: dynamic
    class(*), allocatable :: anything(:)
    type(node) :: list
#endif
    character(:), allocatable :: name
  end type
contains
  PURITY subroutine fill(x, n)
    type(whole), intent(inout) :: x
    integer, intent(in) :: n
#ifndef STATIC
    type(derived) :: d
    d%id = n
    d%inner(1, 1)%side(2)%v = [n]
    x%dynamic = d
    x%anything = [leaf([n]), leaf([n, n])]
    x%list%next = node(n)
#endif
    x%key = n
    x%fixed%side(2)%v = [n, -n]
    x%name = repeat('x', n)
  end subroutine

  PURITY elemental function made(n) result(x)
    integer, intent(in) :: n
    type(whole) :: x
    call fill(x, n)
  end function

  elemental logical function is(x, n)
    type(whole), intent(in) :: x
    integer, intent(in) :: n
    is = x%key == n .and. .not. allocated(x%fixed%side(1)%v) .and. &
      all(x%fixed%side(2)%v == [n, -n]) .and. len(x%name) == n
#ifndef STATIC
    is = is .and. x%list%next%key == n .and. same_type_as(x%dynamic, derived(0, pair(leaf())))
    select type (d => x%dynamic)
    type is (derived)
      is = is .and. d%inner(1, 1)%side(2)%v(1) == n
    end select
    select type (a => x%anything)
    type is (leaf)
      is = is .and. all(a(2)%v == [n, n])
    class default
      is = .false.
    end select
#endif
  end function
end module
