! ALLOCATE, MOVE_ALLOC and copies of a derived type: a list of polygons that doubles as it grows.
include 'harness.inc'

module growing_records_m
  use harness
  implicit none
  type polygon
    integer :: number = 0
    real(dp) :: weight = 1
    real(dp), allocatable :: x(:), y(:)
  end type polygon
contains
  subroutine copy(to, from)
    type(polygon), intent(inout) :: to
    type(polygon), intent(in) :: from
#ifdef HAND
    to%number = from%number
    to%weight = from%weight
    allocate (to%x(size(from%x)), to%y(size(from%y)))
    to%x(:) = from%x
    to%y(:) = from%y
#else
    to = from
#endif
  end subroutine copy

  subroutine append(list, length, new)
    type(polygon), allocatable, intent(inout) :: list(:)
    integer, intent(inout) :: length
    type(polygon), intent(in) :: new
    type(polygon), allocatable :: longer(:)
    integer :: i
    if (length == size(list)) then
      allocate (longer(2*length))
      do i = 1, length
        call copy(longer(i), list(i))
      end do
      call move_alloc(longer, list)
    end if
    length = length + 1
    call copy(list(length), new)
    list(length)%number = length
  end subroutine append
end module growing_records_m

program growing_records
  use growing_records_m
  implicit none
  type(polygon) :: models(5)
  type(polygon), allocatable :: list(:)
  integer :: i, length, rep

  do i = 1, size(models)
    allocate (models(i)%x(hidden(i + 2)), models(i)%y(hidden(i + 2)))
    call fill(models(i)%x)
    call fill(models(i)%y)
  end do

  call start_clock()
  do rep = 1, hidden(20000)
    allocate (list(1))
    length = 0
    do i = 1, 20 + mod(rep, 30)
      call append(list, length, models(1 + mod(rep + i, size(models))))
    end do
    associate (middle => list(length/2))
      call absorb(middle%weight*middle%x(2) + middle%y(size(middle%y))/middle%number)
    end associate
    deallocate (list)
  end do
  call stop_clock()

  call report()
end program growing_records
