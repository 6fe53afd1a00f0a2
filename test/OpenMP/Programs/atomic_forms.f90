! Every form of ATOMIC, on every kind of number, among threads that contend.
!
! RUN: spruce -fopenmp -O0 -I %inputs %s && ./a.out | FileCheck %s
! RUN: %offload -O2 -I %inputs %s && ./a.out | FileCheck %s
! CHECK: {{^}}ok{{$}}
include 'checks.inc'

module forms
  use checks
  implicit none
  integer, parameter :: n = 60
  integer :: calls = 0
contains
  integer function counted(value)
    integer :: value
    calls = calls + 1
    counted = value
  end function

  subroutine comparisons()
    integer :: owner, winners, most, tickets(0:n), next, seen, i
    real(8) :: least
    logical :: taken, won
    owner = 0; winners = 0; most = 0; least = 100; tickets = 0; next = 0; taken = .false.
    !$omp target parallel do num_threads(3) private(seen, won) defaultmap(tofrom: scalar)
    do i = 1, n
      !$omp atomic compare capture acq_rel
      won = owner == 0
      if (won) owner = i
      !$omp end atomic
      !$omp atomic
      winners = winners + merge(1, 0, won)
      !$omp atomic compare capture release fail(acquire)
      won = taken
      if (taken .eqv. .false.) taken = .true.
      !$omp end atomic
      !$omp atomic acquire
      winners = winners + merge(0, 10, won)
      !$omp atomic compare
      if (most < mod(7*i, n)) most = mod(7*i, n)
      !$omp atomic compare seq_cst
      if (abs(i - 9.5) < least) then
        least = abs(i - 9.5)
      end if
      seen = 0
      do
        tickets(i) = seen + 1
        !$omp atomic compare, weak, capture
        if (next == tickets(i) - 1) then
          next = tickets(i)
        else
          seen = next
        end if
        !$omp end atomic
        if (seen == tickets(i) - 1) exit
      end do
    end do
    call holds('one winner', owner > 0 .and. winners == 11 .and. taken)
    call holds('extremes', most == n - 1 .and. least == 0.5)
    call holds('tickets', next == n .and. all([(count(tickets == i), i = 1, n)] == 1))
  end subroutine

  subroutine types()
    integer(1) :: small
    integer(16) :: wide
    real :: single
    complex :: pair
    complex(8) :: z, zs(n)
    logical(1) :: odd
    integer :: j, i
    small = 0; wide = 2_16**64 - 9; single = 0; pair = 0; z = 0; odd = .true.; j = 0
    !$omp target parallel do num_threads(3) defaultmap(tofrom: scalar)
    do i = 1, n
      !$omp atomic
      j = j + i - 5
      !$omp atomic
      small = 3 - 2 + small
      !$omp atomic release
      wide = wide + 1
      !$omp atomic
      single = single + i - 0.5
      !$omp atomic
      pair = pair - (1, 2) + i
      !$omp atomic capture acq_rel
      z = z + (1, -1)
      zs(i) = z
      !$omp end atomic
      !$omp atomic
      odd = odd .neqv. i > 1 .neqv. .false.
    end do
    call holds('integers', j == n*(n - 9)/2 .and. small == n .and. wide == 2_16**64 + n - 9)
    call holds('reals', single == n*n/2 .and. pair == cmplx(n*(n - 1)/2, -2*n))
    call holds('complex', z == cmplx(n, -n) .and. sum(zs) == (1, -1)*(n*(n + 1)/2) .and. .not. odd)
  end subroutine

  subroutine in_turn(a, limit)
    integer :: a(:), v
    integer, optional :: limit
    real, pointer :: p
    ! Flang gives GPU code no REAL(10).
    real(max(8, selected_real_kind(18))) :: long
    complex(kind(long)) :: z, w
    real :: r
    logical :: hit
    allocate (p, source=-0.0)
    !$omp atomic compare capture
    if (p == 0) p = counted(3)
    v = p
    !$omp end atomic
    call holds('zeros are equal', v == 3 .and. calls == 1)
    !$omp atomic compare capture
    hit = a(2) == a(1)
    if (hit) then
      a(2) = 9
    else
      r = a(2)
    end if
    !$omp end atomic
    call holds('failure', .not. hit .and. r == 2 .and. a(2) == 2)
    !$omp atomic capture
    r = a(3)
    a(3) = a(3)*2.5/counted(2)
    !$omp end atomic
    !$omp atomic
    a(1) = 10 - a(1)
    !$omp atomic fail(acquire)
    a(2) = max(a(2), 1, 0, limit)
    call holds('conversions', r == 3 .and. all(a == [9, 7, 3]) .and. calls == 2)
    !$omp atomic
    a(1) = a(1)*(-1)
    !$omp atomic capture
    v = a(1)
    a(1) = 0*a(1)
    !$omp atomic weak compare
    if (a(1) == 0) a(1) = 4
    call holds('folded products', v == -9 .and. a(1) == 4)
    !$omp atomic write
    long = 1
    !$omp atomic capture
    v = long
    long = 0.25
    !$omp end atomic
    !$omp atomic write seq_cst
    z = (1, 2)
    !$omp atomic compare
    if (z == (1, 2)) z = long
    !$omp atomic read acquire
    w = z
    call holds('wide numbers', v == 1 .and. w == 0.25)
    deallocate (p)
  end subroutine
end module

program main
  use forms
  integer :: a(5) = [1, 0, 2, 0, 3]
  call comparisons()
  call types()
  call in_turn(a(::2), 7)
  call finish()
end program
