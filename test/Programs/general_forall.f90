! The forms of FORALL, WHERE and defined assignment that Flang lowers see every overlap: through
! pointers to initialized targets, equivalences, associate names and called procedures.
!
! RUN: spruce -O0 -I %inputs %s && ./a.out | FileCheck %s
! RUN: spruce -O3 -I %inputs %s && ./a.out | FileCheck %s
! CHECK: {{^}}ok{{$}}
include 'checks.inc'

module general
  use checks
  implicit none
  type number
    integer :: v
  end type
  type reference
    integer, pointer :: p
  end type
  interface assignment(=)
    module procedure set
  end interface
  integer, target :: table(4, 4) = 0
  type(number), target :: row(4) = [number(1), number(2), number(3), number(4)]
contains
  elemental subroutine set(to, from)
    type(number), intent(inout) :: to
    type(number), intent(in) :: from
    to%v = from%v
  end subroutine

  pure integer function peek(i, j)
    integer, intent(in) :: i, j
    peek = table(i, j)
  end function

  elemental type(number) function mirrored(i)
    integer, intent(in) :: i
    mirrored%v = row(5 - i)%v
  end function

  ! Each case moves the rows of the lower triangle down by one.
  subroutine triangles(n, dummy)
    integer :: n
    integer, target :: dummy(:, :)
    integer, pointer :: p(:, :)
    integer :: wanted(4, 4), local(4, 4), twin(4, 4), i, j
    integer, target :: member(4, 4)
    common /block/ member
    equivalence (local, twin)
    call ramp(wanted)
    do i = n, 2, -1
      wanted(i, :i) = wanted(i - 1, :i)
    end do
    p => table

    call ramp(table)
    forall (i=2:n)
      forall (j=1:i) p(i, j) = table(i - 1, j)
    end forall
    call same('pointer on the left', table, wanted)
    call ramp(table)
    forall (i=2:n) table(i, :i) = p(i - 1, :i)
    call same('pointer on the right', table, wanted)
    call ramp(table)
    forall (i=2:n) dummy(i, :i) = table(i - 1, :i)
    call same('target dummy', table, wanted)
    call ramp(table)
    forall (i=2:n)
      forall (j=1:i) p(i, j) = peek(i - 1, j)
    end forall
    call same('function', table, wanted)
    call ramp(member)
    p => member
    forall (i=2:n) member(i, :i) = p(i - 1, :i)
    call same('COMMON', member, wanted)
    call ramp(local)
    forall (i=2:n) local(i, :i) = twin(i - 1, :i)
    call same('equivalence', local, wanted)
    call ramp(local)
    associate (named => local(:, :))
      forall (i=2:n) local(i, :i) = named(i - 1, :i)
    end associate
    call same('associate name', local, wanted)
  end subroutine

  ! Each case reverses the row.
  subroutine reversals(n)
    integer :: n, order(4), i
    type(number), pointer :: p(:)
    type(reference) :: references(4)
    character(4) :: text
    text = 'abcd'
    forall (i=1:n) text(i:i) = text(n + 1 - i:n + 1 - i)
    call holds('substrings', text == 'dcba')
    order = [4, 3, 2, 1]
    p => row
    where (order > 0) p = row(order)
    call same('WHERE', row%v, order)
    p = row(4:1:-1)
    call same('section', row%v, 5 - order)
    p(order) = row
    call same('vector subscript', row%v, order)
    forall (i=1:n) p(i) = mirrored(i)
    call same('FORALL', row%v, 5 - order)
    do i = 1, n
      references(i)%p => row(5 - i)%v
    end do
    forall (i=1:n) references(i)%p = row(i)%v
    call same('pointer components', row%v, order)
    ! The body of a DO CONCURRENT may end with the construct.
    do concurrent (i=1:1)
      where (order(:) < sum(order(:n - 1))) order = 5 - order
    end do
    do concurrent (i=1:1)
      p(order + 0) = row(4:1:-1)
    end do
    call same('last in DO CONCURRENT', row%v, [1, 2, 3, 4])
  end subroutine
end module

program main
  use general
  implicit none
  call triangles(4 + command_argument_count(), table)
  call reversals(4 + command_argument_count())
  call finish()
end program
