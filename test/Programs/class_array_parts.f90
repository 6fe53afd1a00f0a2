! The declared-type parts of a polymorphic array have gaps between them, wherever they go.
!
! RUN: spruce -O0 -I %inputs %s && ./a.out | FileCheck %s
! RUN: spruce -O3 -I %inputs %s && ./a.out | FileCheck %s
! CHECK: {{^}}ok{{$}}
include 'checks.inc'

module parts
  use checks
  implicit none
  type point
    integer :: id
  end type
  type, extends(point) :: weighted
    integer :: weight = -1
  end type
  type bag
    type(point), allocatable :: items(:)
  end type
  type crowd
    class(point), allocatable :: members(:)
  end type
contains
  subroutine explicit(points, n, label)
    integer :: n, i
    type(point) :: points(n)
    character(*) :: label
    call same(label, points%id, [(i, i = 1, n)])
  end subroutine

  subroutine assumed_size(points, n)
    integer :: n
    type(point) :: points(*)
    points(:n)%id = -points(:n)%id
  end subroutine

  subroutine contiguous_dummy(points, label)
    type(point), contiguous :: points(:)
    character(*) :: label
    call explicit(points, size(points), label)
  end subroutine

  subroutine assumed_shape(points)
    type(point) :: points(:)
    type(point) :: copy(size(points))
    call holds('IS_CONTIGUOUS', .not. is_contiguous(points))
    call explicit(points, size(points), 'passed on')
    copy = points
    call explicit(copy, size(copy), 'assigned')
    call same('TRANSFER', transfer(points(1:3), [0]), [1, 2, 3])
  end subroutine

  subroutine class_dummies(whole, sized, n)
    integer :: n
    class(point), contiguous :: whole(:)
    class(point) :: sized(n)
    call explicit(whole, n, 'contiguous CLASS dummy')
    call explicit(sized, n, 'explicit-shape CLASS dummy')
    call contiguous_dummy(sized, 'explicit-shape CLASS dummy, to CONTIGUOUS')
  end subroutine

  function bag_of(items) result(made)
    type(point), intent(in) :: items(:)
    type(bag) :: made
    made%items = items
  end function

  function bag_of_section(items) result(made)
    type(point), intent(in) :: items(:)
    type(bag) :: made
    made%items = items(1:size(items))
  end function

  function ids_of(items) result(ids)
    type(point), intent(in) :: items(:, :)
    integer :: ids(size(items))
    ids = reshape(items%id, [size(items)])
  end function

  function made(n) result(cloud)
    integer :: n, i
    class(point), allocatable :: cloud(:)
    allocate (weighted :: cloud(n))
    cloud%id = [(i, i = 1, n)]
  end function
end module

program main
  use parts
  implicit none
  class(point), allocatable, target :: cloud(:), grid(:, :)
  class(point), pointer, contiguous :: packed(:)
  type(point), pointer :: view(:)
  type(point), allocatable :: plain(:)
  type(crowd) :: c
  type(bag) :: b
  integer :: n, i
  n = 64 + command_argument_count()
  allocate (cloud, source=made(n))
  call explicit(cloud, n, 'allocatable')
  call explicit(cloud(1:n/2), n/2, 'section')
  call explicit(made(n), n, 'function result')
  call explicit((cloud), n, 'expression')
  call contiguous_dummy(cloud, 'CONTIGUOUS')
  call assumed_shape(cloud)
  call class_dummies(cloud, cloud, n)
  packed => cloud
  call explicit(packed, n, 'contiguous pointer')
  view => cloud
  call explicit(view, n, 'TYPE pointer')
  allocate (c%members, source=cloud)
  call explicit(c%members, n, 'component')
  associate (named => cloud)
    call explicit(named, n, 'associate name')
  end associate
  select type (cloud)
  type is (weighted)
    call explicit(cloud%point, n, 'parent component')
    call contiguous_dummy(cloud%point, 'parent component, to CONTIGUOUS')
  end select

  call assumed_size(cloud, n)
  call same('copied back', cloud%id, [(-i, i = 1, n)])
  call assumed_size(cloud, n)
  select type (cloud)
  type is (weighted)
    call holds('extension untouched', all(cloud%weight == -1))
  end select

  plain = cloud
  call explicit(plain, n, 'assigned to TYPE')
  b = bag_of(cloud)
  call explicit(b%items, n, 'inlined function')
  b = bag_of_section(cloud)
  call explicit(b%items, n, 'section in an inlined function')
  allocate (weighted :: grid(8, n/8))
  grid%id = reshape(cloud%id, shape(grid))
  call same('rank two', ids_of(grid), [(i, i = 1, n)])
  call explicit(grid, n, 'sequence association')
  call explicit(grid(:, 1), 8, 'column')
  call finish()
end program
