! Each thread and task has its own buffers for arguments and results.
! RUN: spruce -fopenmp -O0 %s -o threads && ./threads
! RUN: spruce -fopenmp -O2 %s -o threads && ./threads
program threads
  implicit none
  type, bind(c) :: row
    integer :: n(40)
  end type
  integer :: i, wrong
  type(row) :: r
  wrong = 0
  !$omp parallel do private(r) reduction(+:wrong)
  do i = 1, 200000
    r%n = i
    r = shifted(r, cmplx(i, 1))
    if (any(r%n /= 1)) wrong = wrong + 1
  end do

  !$omp parallel
  !$omp single
  do i = 1, 2000
    !$omp task firstprivate(i) private(r) shared(wrong)
    r%n = i
    r = shifted(r, cmplx(i, 2))
    if (any(r%n /= 2)) wrong = 1
    !$omp end task
  end do
  !$omp end single
  !$omp end parallel
  if (wrong /= 0) error stop
contains
  type(row) function shifted(r, z) bind(c)
    type(row), value :: r
    complex, value :: z
    shifted%n = r%n - int(z%re) + int(z%im)
  end
end
