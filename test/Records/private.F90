! A private copy has parts of its own, and loses them when its region ends.

! RUN: spruce -O0 -fopenmp -I %inputs -I %S/Inputs %s
! RUN: %valgrind --show-leak-kinds=definite --errors-for-leak-kinds=definite ./a.out
! RUN: spruce -O2 -fopenmp -DSTATIC -I %inputs -I %S/Inputs %s
! RUN: %valgrind --show-leak-kinds=definite --errors-for-leak-kinds=definite ./a.out

#include "checks.inc"
#include "owners.inc"

module tallies
  implicit none
  integer :: finalized = 0
  type :: tally
    integer :: n = 0
  contains
    final :: drop
  end type
contains
  subroutine drop(x)
    type(tally), intent(inout) :: x
    !$omp atomic
    finalized = finalized + 1
  end subroutine
end module

program private
  use checks
  use owners
  use tallies
  use omp_lib
  implicit none
  type(derived), save :: given(2)
  call omp_set_num_threads(2)
  call regions(2)
  call loops()
  call tasks()
  call other_constructs()
  given%id = [3, 4]
  given(2)%inner(0, 1)%side(1)%v = [5]
  call polymorphic(given(2), given)
  call finalization()
  call finish()
contains
  subroutine regions(n)
    integer, intent(in) :: n
    type(whole) :: s, a(2), automatic(0:n)
    type(whole), allocatable :: h(:), hs, none
    s = made(1)
    a = s
    automatic = s
    h = a
    hs = s
    !$omp parallel firstprivate(s, a, automatic, h, hs, none)
    call holds('FIRSTPRIVATE', all(is([s, a, automatic(0), h, hs], 1)) .and. .not. allocated(none))
    call fill(s, 2)
    a = s
    automatic = s
    h = [s]
    hs = s
    none = s
    !$omp end parallel
    !$omp parallel private(s, a, automatic, h, hs, none)
    call holds('PRIVATE', size(a(2)%fixed%side(2)%v) == 2 .and. allocated(hs%name))
    s = made(3)
    a = s
    automatic = s
    h = [s]
    hs = s
    none = s
    !$omp end parallel
    call holds('originals', all(is([s, a, automatic, h, hs], 1)))
  end subroutine

  subroutine loops()
    type(whole) :: s, a(2), t
    type(whole), allocatable :: h(:)
    class(whole), allocatable :: c
    integer :: i
    s = made(9)
    a = s
    h = a
    c = s
    !$omp parallel do lastprivate(s, a, h, c) firstprivate(a, c) private(t)
    do i = 1, 4
      t = made(i)
      s = t
      a(1) = t
      h = t
      c = t
    end do
    call holds('LASTPRIVATE', all(is([s, a, h], [4, 4, 9, 4, 4])) .and. is(c, 4))
    !$omp simd private(t)
    do i = 1, 4
      t = made(i)
    end do
    !$omp parallel do simd firstprivate(s) private(t)
    do i = 1, 4
      t = made(i)
    end do
  end subroutine

  subroutine tasks()
    type(whole) :: s, a(2), results(3)
    class(whole), allocatable :: c
    integer :: i
    !$omp parallel
    !$omp single
    do i = 1, 3
      s = made(i)
      a = s
      c = s
      !$omp task firstprivate(s, a, c, i)
      if (is(a(2), i) .and. is(c, i)) results(i) = s
      !$omp end task
    end do
    !$omp taskwait
    !$omp taskloop firstprivate(s)
    do i = 1, 3
      call holds('TASKLOOP', is(s, 3))
    end do
    !$omp taskloop firstprivate(s) num_tasks(200)
    do i = 3, 900, 3
      call holds('many tasks', is(s, 3))
    end do
    !$omp end single
    !$omp end parallel
    call holds('TASK', all(is(results, [1, 2, 3])))
  end subroutine

  subroutine other_constructs()
    type(whole) :: s, t, a(2)
    class(whole), allocatable :: c
    s = made(1)
    a = s
    c = s
    !$omp parallel
    !$omp single firstprivate(s, a, c) private(t)
    t = s
    call holds('SINGLE', is(t, 1) .and. is(a(2), 1) .and. is(c, 1))
    call fill(s, 2)
    !$omp end single
    !$omp sections firstprivate(s, a, c) lastprivate(t)
    call fill(a(1), 5)
    !$omp section
    t = s
    !$omp end sections
    !$omp end parallel
    call holds('SECTIONS', is(t, 1) .and. is(a(1), 1))
    !$omp parallel private(t, a)
    t = made(7)
    a = t
    !$omp single
    t = made(3)
    a = t
    !$omp end single copyprivate(t, a)
    call holds('COPYPRIVATE', is(t, 3) .and. is(a(2), 3))
    !$omp end parallel
    !$omp teams num_teams(2) firstprivate(s, a) private(t)
    t = s
    call fill(a(1), 5)
    !$omp end teams
    call holds('TEAMS', is(a(1), 1))
  end subroutine

  subroutine polymorphic(scalar, array)
    class(base) :: scalar, array(0:)
    class(base), allocatable :: h(:), none
    class(*), allocatable :: u, text
    allocate (h(5:6), source=given)
    u = made(2)
    text = 'text'
    !$omp single private(h, none)
    call holds('SINGLE keeps the type', same_type_as(h, given) .and. lbound(h, 1) == 5 .and. .not. allocated(none))
    !$omp end single
    !$omp parallel firstprivate(scalar, array, h, none, u, text)
    call holds('dynamic value', scalar%id == 4 .and. array(0)%id == 3 .and. h(6)%id == 4)
    call holds('dynamic type', same_type_as(array, given) .and. same_type_as(u, made(1)) .and. &
               storage_size(text) == 32 .and. .not. allocated(none))
    call change(scalar)
    call change(array(1))
    call change(h(6))
    none = scalar
    !$omp end parallel
    !$omp parallel private(scalar, array, h, none, u, text)
    call holds('default value', scalar%id == -1 .and. lbound(h, 1) == 5 .and. same_type_as(h, given))
    call change(scalar)
    call change(array(1))
    call change(h(6))
    !$omp end parallel
    call same('polymorphic original', given(2)%inner(0, 1)%side(1)%v, [5])
  end subroutine

  pure subroutine change(x)
    class(base), intent(inout) :: x
    select type (x)
    type is (derived)
      x%inner(0, 1)%side(1)%v(1) = 0
    class default
      error stop 'lost its dynamic type'
    end select
  end subroutine

  subroutine finalization()
    type(tally), save :: t
    !$omp parallel private(t)
    t%n = 1
    !$omp end parallel
    call holds('finalized', finalized == 2)
  end subroutine
end program
