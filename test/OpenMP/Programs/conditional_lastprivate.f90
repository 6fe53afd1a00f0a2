! LASTPRIVATE(CONDITIONAL:) keeps the value of the last iteration or section that assigns.
!
! RUN: spruce -fopenmp -O0 -I %inputs %s && env OMP_NUM_THREADS=3 ./a.out | FileCheck %s
! RUN: %offload -O3 -I %inputs %s && env OMP_NUM_THREADS=3 ./a.out | FileCheck %s
! RUN: spruce -fopenmp-simd -O2 -I %inputs %s && ./a.out | FileCheck %s
! CHECK: {{^}}ok{{$}}
include 'checks.inc'

module searches
  implicit none
  real(8) :: level
contains
  subroutine orphaned(a, where)
    integer :: a(:), where, i
    !$omp do simd lastprivate(conditional: where, level) schedule(nonmonotonic: dynamic, 2)
    do i = size(a), 1, -1
      if (a(i) == 3) where = i
      if (a(i) > 9) level = a(i)
    end do
  end subroutine
end module

program main
  use checks
  use searches
  implicit none
  integer :: a(100), found, never, plain, common_member, i, j
  integer, allocatable :: held
  integer, pointer :: p
  integer, target :: t(100)
  complex :: z
  logical :: flag
  common /block/ common_member
  a = [(mod(i, 7), i = 1, 100)]

  found = -1; never = -2
  !$omp target parallel do lastprivate(conditional: found, never) lastprivate(plain) map(found, never, plain)
  do i = 1, 100
    plain = i
    if (a(i) == 0 .and. i < 40) found = i
    if (a(i) > 9) never = i
  end do
  call same('do', [found, never, plain], [35, -2, 100])

  level = 5
  !$omp parallel
  call orphaned(a, found)
  !$omp end parallel
  call holds('orphaned', found == 3 .and. level == 5)

  held = 0; p => null(); z = (7, 7)
  !$omp parallel do collapse(2) firstprivate(z) lastprivate(conditional: held, p, z, /block/)
  do j = 1, 10
    do i = 1, 10, 3
      if (i + j > 8) cycle
      held = 10*j + i
      z%re = j
      if (j == 2) p => t(i)
      if (j == 3) common_member = i
    end do
  end do
  call holds('collapsed', held == 71 .and. z == (7, 7) .and. associated(p, t(4)) .and. common_member == 4)

  !$omp simd lastprivate(conditional: found)
  do i = 1, 100
    if (a(i) == 5) found = i
  end do
  call holds('simd', found == 96)

  !$omp parallel do lastprivate(conditional: found)
  do j = 1, 9
    if (j < 6) then
      !$omp simd lastprivate(conditional: found)
      do i = 1, 50
        if (i == j*j*j) found = i
      end do
    end if
  end do
  call holds('nested', found == 27)

  ! A plain LASTPRIVATE may be a bound of its own loop.
  plain = 20
  !$omp parallel do lastprivate(plain, i)
  do i = 1, plain, 3
    plain = 100 + i
  end do
  call same('bound', [plain, i], [119, 22])

  flag = .false.
  !$omp parallel sections lastprivate(conditional: found, flag)
  found = 1
  flag = .true.
  !$omp section
  found = 2
  !$omp section
  if (a(1) == 0) found = 3
  !$omp end parallel sections
  call holds('sections', found == 2 .and. flag)
  call finish()
end program
