! Deferred-length strings with INDEX, SCAN and VERIFY: splitting lines of settings.
include 'harness.inc'

module string_search_m
  use harness
  implicit none
contains
  ! Of a line like `a = 1, b = 22; c = 3 ! note`, the total length of the values of `wanted`.
  integer function measure(line, wanted) result(total)
    character(*), intent(in) :: line, wanted
#ifdef HAND
    integer :: i, first, last, key_length
    logical :: matches
    total = 0
    first = 0
    matches = .false.
    do i = 1, len(line)
      select case (line(i:i))
      case (' ')
      case ('=')
        key_length = last - first + 1
        matches = key_length == len(wanted)
        if (matches) matches = line(first:last) == wanted
        first = 0
      case (',', ';', '!')
        if (matches) total = total + last - first + 1
        if (line(i:i) == '!') return
        first = 0
      case default
        if (first == 0) first = i
        last = i
      end select
    end do
#else
    character(:), allocatable :: rest, setting, key
    integer :: at
    total = 0
    rest = line(:index(line, '!') - 1)//';'
    do while (len(rest) > 0)
      at = scan(rest, ',;')
      setting = rest(:at - 1)
      rest = rest(at + 1:)
      at = index(setting, '=')
      key = trim(adjustl(setting(:at - 1)))
      if (key == wanted) total = total + len_trim(setting) - at - verify(setting(at + 1:), ' ') + 1
    end do
#endif
  end function measure
end module string_search_m

program string_search
  use string_search_m
  implicit none
  character(*), parameter :: keys(*) = [character(12) :: 'dt', 'viscosity', 'steps', 'output_every']
  character(200), allocatable :: lines(:)
  real(dp) :: dice(2)
  integer :: i, j, rep, total

  allocate (lines(hidden(200)))
  lines = ''
  do i = 1, size(lines)
    do j = 1, 6
      call fill(dice)
      lines(i) = trim(lines(i))//' '//trim(keys(int(4*dice(1)) - 1))//' = ' &
                 //repeat('7', int(8*dice(2)))//merge(' !', merge(', ', '; ', j < 3), j == 6)
    end do
  end do

  call start_clock()
  do rep = 1, hidden(2000)
    total = 0
    do i = 1, size(lines)
      total = total + measure(lines(i), trim(keys(1 + mod(rep + i, size(keys)))))
    end do
    call absorb(total)
  end do
  call stop_clock()

  call report()
end program string_search
