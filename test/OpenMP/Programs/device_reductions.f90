! Reductions, atomics and critical sections among the teams and threads of the device.
!
! RUN: %offload -O0 -I %inputs %s && ./a.out | FileCheck %s
! RUN: %offload -O3 -I %inputs %s && ./a.out | FileCheck %s
! RUN: %if gpu-runtime %{ %nvidia -O3 -I %inputs %s %}
! CHECK: {{^}}ok{{$}}
include 'checks.inc'

program main
  use checks
  implicit none
  integer, parameter :: n = 1000
  integer :: a(n), i, j, total, most, bits, bins(4), rows(10)
  integer(2) :: small
  real(8) :: half, least
  complex(8) :: z
  logical :: every, some
  a = [(mod(37*i, 101), i = 1, n)]

  total = 5; most = -1; half = 0; least = 1000; every = .true.; some = .false.; bits = 0
  !$omp target teams distribute parallel do num_teams(5) reduction(+: total, half) reduction(max: most) &
  !$omp reduction(min: least) reduction(.and.: every) reduction(.or.: some) reduction(ieor: bits)
  do i = 1, n
    total = total + a(i)
    half = half + 0.5d0*a(i)
    most = max(most, a(i))
    least = min(least, a(i) + 1d0)
    every = every .and. a(i) < 100
    some = some .or. a(i) == 50
    bits = ieor(bits, a(i))
  end do
  call holds('sums', total == 5 + sum(a) .and. half == 0.5d0*sum(a))
  call holds('extremes', most == 100 .and. least == 1)
  call holds('logicals', some .and. .not. every .and. bits == iparity(a))

  z = 1; small = 0
  !$omp target teams distribute parallel do num_teams(3) reduction(+: z, small)
  do i = 1, n
    z = z + cmplx(a(i), 1, 8)
    small = small + 1_2
  end do
  call holds('other sizes', z == cmplx(1 + sum(a), n, 8) .and. small == n)

  bins = 1
  !$omp target teams distribute parallel do num_teams(3) reduction(+: bins)
  do i = 1, n
    bins(mod(a(i), 4) + 1) = bins(mod(a(i), 4) + 1) + 1
  end do
  call same('array', bins, [(1 + count(mod(a, 4) == i), i = 0, 3)])

  total = 0
  !$omp target teams distribute num_teams(3) reduction(+: total)
  do i = 1, n
    total = total + a(i)
  end do
  call holds('teams alone', total == sum(a))

  total = 0
  !$omp target parallel do simd reduction(+: total)
  do i = 1, n
    total = total + a(i)
  end do
  call holds('threads alone', total == sum(a))

  !$omp target teams distribute num_teams(3) private(total)
  do j = 1, 10
    total = 0
    !$omp parallel do reduction(+: total)
    do i = 1, 100
      total = total + a(100*(j - 1) + i)
    end do
    rows(j) = total
  end do
  call same('in each team', rows, sum(reshape(a, [100, 10]), 1))

  bins = 0
  !$omp target teams distribute parallel do num_teams(3)
  do i = 1, n
    !$omp atomic update
    bins(mod(a(i), 4) + 1) = bins(mod(a(i), 4) + 1) + 1
  end do
  call same('atomic', bins, [(count(mod(a, 4) == i), i = 0, 3)])

  total = 0
  !$omp target parallel do map(tofrom: total) num_threads(3)
  do i = 1, n
    !$omp critical
    total = total + a(i)
    !$omp end critical
  end do
  call holds('critical', total == sum(a))
  call finish()
end program
