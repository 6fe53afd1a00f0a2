! RUN: spruce -finit-integer=-7 -finit-real=-inf -finit-logical=true -finit-character=65 -finit-derived %s
! RUN: ./a.out | FileCheck %s --check-prefixes=CHECK,GIVEN
! RUN: spruce -O2 -finit-integer=-7 -finit-real=-inf -finit-logical=true -finit-character=65 -finit-derived %s
! RUN: ./a.out | FileCheck %s --check-prefixes=CHECK,GIVEN
! RUN: spruce -O2 -finit-local-zero -finit-real=nan -finit-derived %s
! RUN: ./a.out | tr '\0' 0 | FileCheck %s --check-prefixes=CHECK,ZERO
! RUN: spruce -finit-integer=-7 -finit-local-zero -finit-real=nan -finit-derived %s
! RUN: ./a.out | tr '\0' 0 | FileCheck %s --check-prefixes=CHECK,ZERO
!
! Components that no option covers start as zero.
! RUN: spruce -O1 -finit-real=inf -finit-derived %s && ./a.out | tr '\0' 0 | grep -c 'records 0 *00 5 Inf 0' | grep 2
module shared
  integer :: of_module
  type :: plain
    integer :: counts(2)
    character(2) :: tag
  end type plain
  type :: mixed
    integer :: given = 5
    real :: unset
    type(plain) :: inner
  end type mixed
end module shared

program initial_values
  use shared
  integer :: of_main(100), with_value = 3
  integer(8) :: scalar
  print *, 'main', of_main(100), scalar
  ! GIVEN: main -7 -7
  ! ZERO: main 0 0
  call locals(2 + command_argument_count(), with_value)
  call locals(2, with_value)
  ! GIVEN: first -7 -Inf (-Inf,-Inf) T AAA AA
  ! ZERO: first 0 NaN (NaN,NaN) F 000 00
  ! GIVEN-NEXT: saved -6 AAAA result -7
  ! ZERO-NEXT: saved 1 0000 result 0
  ! GIVEN-NEXT: records -7 AA 5 -Inf -7
  ! ZERO-NEXT: records 0 00 5 NaN 0
  ! GIVEN-NEXT: wide 65 65 65
  ! ZERO-NEXT: wide 0 0 0
  ! GIVEN: saved -5
  ! ZERO: saved 2
  print *, 'untouched', with_value, of_module
  ! CHECK: untouched 3 0

contains

  subroutine locals(n, argument)
    integer :: n, argument
    integer(2) :: i
    real :: automatic(n, 0:n)
    complex(8) :: z
    logical :: flags(3)
    character(3) :: word
    character(n) :: words(n)
    integer, save :: calls
    character(4), save :: kept(2)
    character(2, 4), volatile :: wide(n)
    character(2, 4), save :: wide_kept, wide_list(2)
    type(plain), volatile :: records(n)
    type(mixed) :: record
    print *, 'first', i, automatic(n, n), z, flags(3), ' ', word, ' ', words(n)
    calls = calls + 1
    print *, 'saved', calls, ' ', kept(2), ' result', unset_result()
    print *, 'records', records(n)%counts(2), ' ', records(n)%tag, record%given, record%unset, &
      record%inner%counts(1)
    print *, 'wide', ichar(wide(n)(2:2)), ichar(wide_kept(2:2)), ichar(wide_list(2)(2:2))
    records = plain(9, 'zz')
  end subroutine locals

  integer function unset_result() result(r)
    if (command_argument_count() > 5) r = 1
  end function unset_result
end program initial_values
