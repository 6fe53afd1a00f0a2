! What generated programs call. Their data comes from a tape, which the optimizer cannot see:
! items that each end in `|`. FILL takes values from it, and CHECK compares with it.
module support
  implicit none
  private
  public :: item, l, n, s, tape, start, fill, check, check_bounds

  type item
    integer :: i
    real(8) :: x
    complex :: z
    character(3) :: s
    real :: v(0:3)
  end type item

  ! `call fill(x)` and `call check(x, 'x')`.
  interface fill
    module procedure visit_0, visit_1, visit_2, visit_3
  end interface fill
  interface check
    module procedure visit_0, visit_1, visit_2, visit_3
  end interface check

  ! Run-time bounds and strides are written in terms of these.
  integer, protected :: l, n, s

  character(:), allocatable :: tape
  integer :: position = 1, element
  character(32) :: checked = ''

contains

  subroutine start(run)
    interface
      subroutine run()
      end subroutine run
    end interface
    character(40) :: text
    text = next()
    read (text, *) l, n, s
    call run()
    if (position <= len(tape)) call fail('ended early')
    print '(a)', 'ok'
  end subroutine start

  function next() result(text)
    character(:), allocatable :: text
    integer :: length
    length = index(tape(position:), '|') - 1
    if (length < 0) call fail('has too many elements')
    text = tape(position:position + length - 1)
    position = position + length + 1
  end function next

  subroutine fail(what)
    character(*), intent(in) :: what
    print '(4a)', 'wrong: ', trim(checked), ' ', what
    stop 1
  end subroutine fail

  subroutine check_bounds(name, lower, upper)
    character(*), intent(in) :: name
    integer, value :: lower, upper
    character(:), allocatable :: expected
    character(40) :: found
    checked = name
    expected = next()
    write (found, '(i0, ":", i0)') lower, upper
    if (found /= expected) call fail('has bounds '//trim(found)//', not '//expected)
  end subroutine check_bounds

  subroutine visit_0(x, name)
    class(*) :: x
    character(*), optional :: name
    call visit_element(x, begin(name))
  end subroutine visit_0

  subroutine visit_1(x, name)
    class(*) :: x(:)
    character(*), optional :: name
    call visit_element(x, begin(name))
  end subroutine visit_1

  subroutine visit_2(x, name)
    class(*) :: x(:, :)
    character(*), optional :: name
    call visit_element(x, begin(name))
  end subroutine visit_2

  subroutine visit_3(x, name)
    class(*) :: x(:, :, :)
    character(*), optional :: name
    call visit_element(x, begin(name))
  end subroutine visit_3

  logical function begin(name) result(filling)
    character(*), optional :: name
    filling = .not. present(name)
    if (present(name)) checked = name
    element = 0
  end function begin

  impure elemental subroutine visit_element(x, filling)
    class(*), intent(inout) :: x
    logical, intent(in) :: filling
    character(:), allocatable :: text
    character(400) :: found
    character(12) :: place
    text = next()
    element = element + 1
    if (filling) then
      call parse(text, x)
    else if (.not. matches(text, x, found)) then
      write (place, '(i0)') element
      call fail('element '//trim(place)//' is '//trim(adjustl(found))//', not '//text)
    end if
  end subroutine visit_element

  subroutine parse(text, x)
    character(*), intent(in) :: text
    class(*), intent(inout) :: x
    select type (x)
    type is (integer)
      read (text, *) x
    type is (integer(8))
      read (text, *) x
    type is (real)
      read (text, *) x
    type is (real(8))
      read (text, *) x
    type is (complex)
      read (text, *) x
    type is (complex(8))
      read (text, *) x
    type is (logical)
      read (text, *) x
    type is (character(*))
      x = text(2:len(text) - 1)
    type is (item)
      read (text, *) x
    end select
  end subroutine parse

  ! Zeros of both signs match, and so do any two NaNs.
  logical function matches(text, x, found)
    character(*), intent(in) :: text
    class(*), intent(in) :: x
    character(*), intent(out) :: found
    integer(8) :: whole
    real(8) :: number
    complex(8) :: pair
    type(item) :: record
    matches = .false.
    select type (x)
    type is (integer)
      read (text, *) whole
      matches = x == whole
      if (.not. matches) write (found, *) x
    type is (integer(8))
      read (text, *) whole
      matches = x == whole
      if (.not. matches) write (found, *) x
    type is (real)
      read (text, *) number
      matches = same(real(x, 8), number)
      if (.not. matches) write (found, *) x
    type is (real(8))
      read (text, *) number
      matches = same(x, number)
      if (.not. matches) write (found, *) x
    type is (complex)
      read (text, *) pair
      matches = same_pair(cmplx(x, kind=8), pair)
      if (.not. matches) write (found, *) x
    type is (complex(8))
      read (text, *) pair
      matches = same_pair(x, pair)
      if (.not. matches) write (found, *) x
    type is (logical)
      found = merge('T', 'F', x)
      matches = found == text
    type is (character(*))
      found = '"'//x//'"'
      matches = '"'//x//'"' == text
    type is (item)
      read (text, *) record
      matches = x%i == record%i .and. same(x%x, record%x) .and. x%s == record%s .and. &
                same_pair(cmplx(x%z, kind=8), cmplx(record%z, kind=8)) .and. &
                all(same(real(x%v, 8), real(record%v, 8)))
      if (.not. matches) write (found, '(*(g0, 1x))') x
    end select
  end function matches

  elemental logical function same(a, b)
    real(8), intent(in) :: a, b
    same = a == b .or. (a /= a .and. b /= b)
  end function same

  logical function same_pair(a, b)
    complex(8), intent(in) :: a, b
    same_pair = same(a%re, b%re) .and. same(a%im, b%im)
  end function same_pair
end module support
