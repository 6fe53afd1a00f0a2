! Private arrays, regions in called procedures, and reductions on more than a word.
! The simulated GPU also fails a kernel that leaves memory on the heap.
!
! RUN: %offload -O2 -I %inputs %s && ./a.out | FileCheck %s
! CHECK: {{^}}ok{{$}}
include 'checks.inc'

module kernels
  use checks
  use omp_lib
  implicit none
  integer, parameter :: n = 300
contains
  integer function triangle(m)
    !$omp declare target
    integer :: m, k, parts(2)
    parts = 0
    !$omp parallel do reduction(+: parts)
    do k = 1, m
      parts(mod(k, 2) + 1) = parts(mod(k, 2) + 1) + k
    end do
    triangle = sum(parts)
  end function

  integer function depth()
    !$omp declare target
    !$omp parallel num_threads(1)
    depth = omp_get_level() + omp_get_thread_num()
    !$omp end parallel
  end function

  subroutine private_arrays(m)
    integer :: m, fixed(0:2), sized(m), y(n), i
    fixed = 5
    !$omp target teams distribute parallel do num_teams(2) firstprivate(fixed) private(sized)
    do i = 1, n
      sized = i
      fixed(0) = sum(sized)
      y(i) = fixed(0) + fixed(2)
    end do
    call same('private', y, [(m*i + 5, i = 1, n)])
  end subroutine

  subroutine reductions(most)
    integer :: most(0:), i
    real(8) :: grid(40, 3)
    complex :: turn, sums(2)
    integer(1) :: flags(3)
    logical, allocatable :: seen(:)
    grid = 1; turn = 2; sums = 0; flags = 0
    !$omp target teams distribute parallel do num_teams(3) thread_limit(70) &
    !$omp reduction(+: grid, sums) reduction(*: turn) reduction(ior: flags)
    do i = 1, n - 1
      grid(mod(i, 40) + 1, 2) = grid(mod(i, 40) + 1, 2) + i
      sums(2) = sums(2) + (1, 2)
      turn = turn*(0, 1)
      flags(3) = ior(flags(3), int(2**mod(i, 5), 1))
    end do
    call holds('matrix', sum(grid) == 120 + n*(n - 1)/2 .and. grid(1, 2) == 1121)
    call holds('complex', turn == (0, -2) .and. all(sums == [0, n - 1]*(1, 2)))
    call holds('bytes', all(flags == [0, 0, 31]))

    allocate (seen(-1:4), source=.false.)
    !$omp target teams distribute parallel do num_teams(3) reduction(max: most) reduction(.or.: seen)
    do i = 1, n
      most(mod(i, 3)) = max(most(mod(i, 3)), i)
      seen(mod(i, 3)) = .true.
    end do
    call holds('allocatable', count(seen) == 3 .and. all(seen(0:2)))
  end subroutine
end module

program main
  use kernels
  implicit none
  integer :: y(n), most(6), i
  call private_arrays(3)
  call private_arrays(100)
  most = -1
  call reductions(most(::2))
  call same('strided', most, [n, -1, n - 2, -1, n - 1, -1])

  !$omp target teams distribute parallel do num_teams(2)
  do i = 1, n
    y(i) = triangle(mod(i, 9)) + 100*depth()
  end do
  call same('nested', y, [(mod(i, 9)*(mod(i, 9) + 1)/2 + 200, i = 1, n)])
  !$omp target teams distribute num_teams(2)
  do i = 1, 4
    y(i) = triangle(i) + 100*depth()
  end do
  call same('called', y(:4), [101, 103, 106, 110])
  call finish()
end program
