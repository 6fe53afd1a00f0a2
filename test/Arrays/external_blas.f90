! Large products go to xGEMM, if it can be told how their operands lie in memory.
!
! RUN: spruce -O2 -fexternal-blas -I %inputs %s && ./a.out | FileCheck %s
! RUN: spruce -O1 -fexternal-blas -fno-external-blas -I %inputs %s && ./a.out \
! RUN:   | FileCheck %s --check-prefix=OWN
! CHECK: {{^}}dgemm NN 40 50 60 80 80 40
! CHECK-NEXT: dgemm TN 40 50 60 80 80 40
! CHECK-NEXT: dgemm NT 40 50 60 80 80 40
! CHECK-NEXT: cgemm NN 80 80 80 80 80 80
! CHECK-NEXT: ok
! OWN-NOT: gemm
! OWN: {{^}}ok
include 'checks.inc'

subroutine dgemm(form_a, form_b, m, n, k, alpha, a, lda, b, ldb, beta, c, ldc)
  character :: form_a, form_b
  real(8) :: alpha, beta, a(lda, *), b(ldb, *), c(ldc, *)
  print '(3a, *(1x, i0))', 'dgemm ', form_a, form_b, m, n, k, lda, ldb, ldc
  if (beta /= 0) error stop 'the result starts undefined'
  do j = 1, n
    do i = 1, m
      c(i, j) = 0
      do l = 1, k
        c(i, j) = c(i, j) + alpha*merge(a(i, l), a(l, i), form_a == 'N') &
                  *merge(b(l, j), b(j, l), form_b == 'N')
      end do
    end do
  end do
end subroutine dgemm

subroutine cgemm(form_a, form_b, m, n, k, alpha, a, lda, b, ldb, beta, c, ldc)
  character :: form_a, form_b
  complex :: alpha, beta, a(lda, *), b(ldb, *), c(ldc, *)
  print '(3a, *(1x, i0))', 'cgemm ', form_a, form_b, m, n, k, lda, ldb, ldc
  if (beta /= 0) error stop 'the result starts undefined'
  do j = 1, n
    do i = 1, m
      c(i, j) = alpha*sum(a(i, :k)*b(:k, j))
    end do
  end do
end subroutine cgemm

program external_blas
  use checks
  implicit none
  real(8) :: a(80, 80), b(80, 80)
  complex :: u(80, 80), w(80, 80)
  integer :: i, j, three

  three = 3 + command_argument_count()
  forall (i = 1:80, j = 1:80)
    a(i, j) = mod(i + 3*j, 7)
    b(i, j) = mod(5*i + j, 9)
  end forall
  call check('sections', matmul(a(:40, :60), b(:60, :50)), a(:40, :60), b(:60, :50))
  call check('left', matmul(transpose(a(:60, :40)), b(:60, :50)), transpose(a(:60, :40)), b(:60, :50))
  call check('right', matmul(a(:40, :60), transpose(b(:50, :60))), a(:40, :60), transpose(b(:50, :60)))
  call check('small', matmul(a(:three, :), b(:, :three)), a(:three, :), b(:, :three))
  call check('strided', matmul(a(::2, :), b), a(::2, :), b)
  call check('backward', matmul(a(:, 80:1:-1), b), a(:, 80:1:-1), b)
  u = cmplx(a, b)
  w = matmul(u, u)
  call holds('complex', w(2, 3) == sum(u(2, :)*u(:, 3)))
  call finish()
contains
  subroutine check(label, found, left, right)
    character(*), intent(in) :: label
    real(8), intent(in) :: found(:, :), left(:, :), right(:, :)
    call holds(label, all([((found(i, j) == sum(left(i, :)*right(:, j)), i = 1, size(left, 1)), &
                            j = 1, size(right, 2))]))
  end subroutine check
end program external_blas
