! An absent dummy, a disassociated pointer or an unallocated variable may be passed to
! any optional argument of an intrinsic, but for a DIM that decides the result's rank.
!
! RUN: spruce -O0 -DMAYBE=optional -DOWNER=allocatable -I %inputs %s && ./a.out | FileCheck %s
! RUN: spruce -O2 -DMAYBE=optional -DOWNER=allocatable -I %inputs %s && ./a.out | FileCheck %s
! RUN: spruce -O1 -DMAYBE=pointer -DOWNER=pointer,save -I %inputs %s && ./a.out | FileCheck %s
! CHECK: {{^}}ok{{$}}
include 'checks.inc'

module cases
  use checks
  use ieee_arithmetic
  use iso_c_binding
  implicit none
  integer :: m(2, 3) = reshape([1, 5, 3, 1, 5, 2], [2, 3]), v(3) = [1, 2, 3], calls = 0
  integer, target :: store(64) = 77
  real :: r(3) = [1.25, 2.25, 3.25]
  character(2) :: names(3) = ['ab', 'ca', 'aa']
contains
  pure integer function add(a, b)
    integer, intent(in) :: a, b
    add = a + b
  end function add

  function no_count()
    integer, pointer :: no_count
    calls = calls + 1
    no_count => null()
  end function no_count

  subroutine absent_in_functions(n, list, x, flag, mask, word, words, round)
    integer, MAYBE :: n, list(:)
    real, MAYBE :: x
    logical, MAYBE :: flag, mask(:, :)
    character(5), MAYBE :: word, words(:)
    type(ieee_round_type), MAYBE :: round
    call same('cshift', cshift(m, 1, n), cshift(m, 1))
    call same('eoshift', eoshift(m, 1, list, n), eoshift(m, 1))
    call same('pack', [size(pack(v, v > 1, list)), shape(pack(v, .true., list)), pack(v, v > 1, list)], [2, 3, 2, 3])
    call same('reshape', reshape(m, [3, 2], list, list), reshape(m, [3, 2]))
    call same('max', [max(v, 2, list), min(v(3), 2, n)], [2, 2, 3, 2])
    call same('ishftc', ishftc(v, 31, n), ishftc(v, 31))
    call same('size', [size(m, n)], [6])
    call same('sum', [sum(m, mask), product(m, mask), sum(m, 2, mask)], [17, 150, 9, 8])
    call same('extrema', [maxval(m, mask), minval(m, 1, mask)], [5, 1, 1, 2])
    call same('bits', [iall(m, mask), iany(m, mask), iparity(m, mask)], [0, 7, 1])
    call same('places', [maxloc(m, mask, back=flag), minloc(m, mask, back=flag), &
                         findloc(m, 5, mask, back=flag)], [2, 1, 1, 1, 2, 1])
    call same('reduce', [reduce(m, add, mask=mask, identity=n, ordered=flag)], [17])
    call same('search', [index(names, 'a', flag), scan(names, 'a', flag), verify(names, 'b', flag)], &
              [1, 2, 1, 1, 2, 1, 1, 1, 1])
    call same('kinds', [selected_real_kind(4*v(3), n, n), ieee_selected_real_kind(4*v(3), n, n)], [8, 8])
    call same('ieee_rint', int([ieee_rint(r(1), round), ieee_rint(r, round)]), [1, 1, 2, 3])
    call holds('cmplx', all(cmplx(r, x) == r))
    call holds('out_of_range', .not. any(out_of_range(r + 124.5, 1_1, flag)))
    call holds('max of a string', max(names(1), 'b', word)//'.' == 'b .')
    call holds('min of strings', all(min(names, 'b', words, word)//'.' == ['ab.', 'b .', 'aa.']))
    call same('their lengths', [len(max(names, 'b', words)), len(max(names(1), 'b', word))], [2, 2])
  end subroutine absent_in_functions

  subroutine absent_in_subroutines(n, list, x, flag, word)
    integer, MAYBE :: n, list(:)
    real, MAYBE :: x
    logical, MAYBE :: flag
    character(5), MAYBE :: word
    integer :: got
    integer, pointer :: view(:)
    integer, allocatable :: from(:), to(:)
    type(ieee_round_type) :: mode
    got = -1
    call system_clock(n, x, got)
    call holds('system_clock', got > 0)
    call system_clock(got, count_max=n)
    call system_clock(no_count())
    call holds('one call', calls == 1)
    got = -1
    call random_seed(got, list, list)
    call holds('random_seed', got > 0)
    call random_seed(n, put=list)
    call date_and_time(word, word, word, list)
    call execute_command_line('true', flag, n, n, word)
    call get_command(word, n, got, word)
    call get_command_argument(0, word, n, got, word)
    call get_environment_variable('PATH ', word, n, got, flag, word)
    call holds('get_environment_variable', got == 0)
    from = v
    call move_alloc(from, to, n, word)
    call same('move_alloc', to, v)
    call c_f_pointer(c_loc(store), view, [3], list)
    call same('c_f_pointer', lbound(view), [1])
    call ieee_set_rounding_mode(ieee_nearest, n)
    call ieee_get_rounding_mode(mode, n)
    call holds('rounding mode', mode == ieee_nearest)
  end subroutine absent_in_subroutines

  subroutine all_present(n, list, flag, word, round)
    integer, MAYBE :: n, list(:)
    logical, MAYBE :: flag
    character(5), MAYBE :: word
    type(ieee_round_type), MAYBE :: round
    integer, pointer :: view(:)
    call same('with VECTOR', [size(pack(v, v > 2, list)), pack(v, v > 2, list)], [2, 3, 8])
    call same('with ROUND', int([ieee_rint(r(1), round), ieee_rint(r, round)]), [2, 2, 3, 4])
    call holds('rounded', all(out_of_range(r + 124.5, 1_1, flag) .eqv. [.false., .false., .true.]))
    call holds('with a string', all(max(names, 'a', word)//'.' == ['bcdef.', 'ca   .', 'bcdef.']))
    call c_f_pointer(c_loc(store), view, [3], list(:1))
    call same('with LOWER', lbound(view), [7])
    call system_clock(count_rate=n)
    call holds('with COUNT_RATE', n > 0)
  end subroutine all_present
end module cases

program main
  use cases
  implicit none
  integer, OWNER :: n, list(:)
  real, OWNER :: x
  logical, OWNER :: flag, mask(:, :)
  character(5), OWNER :: word, words(:)
  type(ieee_round_type), OWNER :: round
  allocate (n, list(1), x, flag, mask(1, 1), word, words(1), round)
  deallocate (n, list, x, flag, mask, word, words, round)
  call absent_in_functions(n, list, x, flag, mask, word, words, round)
  call absent_in_subroutines(n, list, x, flag, word)
  allocate (n, source=0)
  allocate (list, source=[7, 8])
  allocate (flag, source=.true.)
  allocate (word, source='bcdef')
  allocate (round, source=ieee_up)
  call all_present(n, list, flag, word, round)
  call finish()
end program main
