! No copy back changes the host's allocatables or pointers, and ALWAYS gives the device their state.
!
! RUN: %offload -O0 -I %inputs %s && ./a.out | FileCheck %s
! RUN: %offload -O3 -I %inputs %s && ./a.out | FileCheck %s
! RUN: %if gpu-runtime %{ %nvidia -O3 -I %inputs %s %}
! CHECK: {{^}}ok{{$}}
include 'checks.inc'

module types
  implicit none
  type :: view
    integer :: before
    integer, pointer :: p(:) => null()
    procedure(one), pointer, nopass :: f => null()
    class(*), pointer :: any => null()
    integer :: after
  end type
  type, extends(view) :: owner
    integer, allocatable :: v(:)
    type(view) :: inner(0:1, 2)
  end type
  integer, allocatable :: extra(:)
  integer, pointer :: aim(:) => null()
  !$omp declare target(extra, aim)
contains
  integer function one()
    one = 1
  end function
  ! -1 if `extra` is not allocated, and else its bounds as two digits.
  integer function describe()
    !$omp declare target
    describe = -1
    if (allocated(extra)) describe = 10*lbound(extra, 1) + size(extra)
  end function
  logical function is_aimed()
    !$omp declare target
    is_aimed = associated(aim)
  end function
  integer function sum_on_device(o) result(s)
    type(owner) :: o
    !$omp target map(tofrom: o) map(from: s)
    s = o%v(1) + o%v(size(o%v)) + o%after
    !$omp end target
  end function
end module

program main
  use checks
  use types
  implicit none
  integer, target :: a(3), b(5)
  type(view) :: x, many(6)
  type(owner) :: o
  class(view), allocatable :: c
  integer :: i, r, wrong
  logical :: seen

  a = 1; b = 2
  call point(x)
  !$omp target map(from: x)
  x%before = 1; x%after = 2
  !$omp end target
  call holds('FROM', points(x) .and. x%before == 1 .and. x%after == 2)
  do i = 1, 6
    call point(many(i))
  end do
  !$omp target map(from: many(2:5))
  many(2:5)%after = 3
  !$omp end target
  call holds('array', all([(points(many(i)), i = 1, 6)]) .and. all(many(2:5)%after == 3))
  call set_after(many(1:6:2))
  call holds('strided array', all([(points(many(i)), i = 1, 6)]) .and. all(many(1:6:2)%after == 4))
  call point(o%view); call point(o%inner(1, 2)); o%v = [1, 2]
  !$omp target map(from: o)
  o%v(:) = 5; o%inner(1, 2)%after = 6
  !$omp end target
  call holds('nested', points(o%view) .and. points(o%inner(1, 2)) .and. &
             o%inner(1, 2)%after == 6 .and. all(o%v == 5))
  allocate (c, source=o)
  !$omp target map(from: c)
  c%after = 7
  !$omp end target
  select type (c)
  type is (owner)
    call holds('dynamic type', c%after == 7 .and. all(c%v == 5) .and. points(c%inner(1, 2)))
  end select

  nullify (x%p)
  !$omp target enter data map(to: x)
  x%p => a
  !$omp target update from(x)
  call holds('associated since, UPDATE', points(x))
  !$omp target enter data map(to: x%p)
  !$omp target exit data map(release: x%p)
  x%p => b
  !$omp target map(always, tofrom: x%after)
  x%after = 8
  !$omp end target
  !$omp target exit data map(from: x)
  call holds('attached, then moved', associated(x%p, b) .and. x%after == 8)
  call point(x)
  !$omp target
  nullify (x%p)
  !$omp end target
  call holds('changed on the device', points(x))

  extra = [1, 2, 3]
  call holds('allocated', state() == 13)
  deallocate (extra); allocate (extra(2:4))
  call holds('other bounds', state() == 23)
  deallocate (extra)
  call holds('deallocated', state() == -1)
  allocate (extra(0))
  call holds('empty', state() == 10)
  aim => a
  call holds('associated', aimed())
  nullify (aim)
  call holds('nullified', .not. aimed())
  !$omp target enter data map(to: o)
  !$omp target exit data map(delete: o%v)
  deallocate (o%v)
  !$omp target map(always, to: o) map(from: seen)
  seen = allocated(o%v)
  !$omp end target
  call holds('component deallocated', .not. seen)
  o%v = [1, 2, 3]
  !$omp target map(always, to: o) map(from: r)
  r = size(o%v)
  !$omp end target
  !$omp target exit data map(from: o)
  call holds('component allocated', r == 3 .and. all(o%v == [1, 2, 3]))

  o%after = 6; wrong = 0
  !$omp parallel do num_threads(4) reduction(+: wrong)
  do i = 1, 2000
    if (sum_on_device(o) /= 10 .or. o%v(2) /= 2) wrong = wrong + 1
  end do
  call holds('threads map one object', wrong == 0)
  call finish()
contains
  subroutine point(y)
    type(view) :: y
    y%p => a; y%f => one; y%any => b(1)
  end subroutine
  logical function points(y)
    type(view) :: y
    points = associated(y%p, a) .and. associated(y%f, one) .and. associated(y%any, b(1))
  end function
  subroutine set_after(y)
    type(view) :: y(:)
    !$omp target map(from: y)
    y%after = 4
    !$omp end target
  end subroutine
  integer function state() result(s)
    !$omp target map(always, to: extra) map(from: s)
    s = describe()
    !$omp end target
  end function
  logical function aimed() result(s)
    !$omp target map(always, to: aim) map(from: s)
    s = is_aimed()
    !$omp end target
  end function
end program
