! Spellings that gfortran and flang run slowly get the plan that an expert's loops would have. Where
! one does not, -Rpass-missed says why.
!
! RUN: spruce -O3 -S -emit-llvm -Rpass=spruce-array %s 2>&1 | FileCheck %s
! RUN: FileCheck %s --check-prefix=CODE --implicit-check-not=call{{.*}}@_FortranAT \
! RUN:   --implicit-check-not=__divdc3 --implicit-check-not=@cabs --input-file=spellings.ll
! RUN: spruce -O3 -S -emit-llvm -Rpass-missed=spruce-array %s 2>&1 \
! RUN:   | FileCheck %s --check-prefix=MISSED --implicit-check-not=remark
subroutine reversal(a)
  real :: a(:, :)
  ! CHECK-DAG: :[[#@LINE+1]]:3: remark: assigned in place, each element with its mirror image
  a = a(:, size(a, 2):1:-1)
end subroutine reversal

subroutine swap(a, j, k)
  complex :: a(:, :)
  ! CHECK-DAG: :[[#@LINE+1]]:3: remark: assigned in place, a few elements at a time
  a(:, [j, k]) = a(:, [k, j])
end subroutine swap

subroutine own_column(a, k)
  real :: a(:, :)
  ! CHECK-DAG: :[[#@LINE+1]]:3: remark: assigned in place, after copying a slice
  a = a - spread(a(:, k), 2, size(a, 2))
end subroutine own_column

subroutine own_row(blocks, m, k, n)
  type holder
    sequence
    real, allocatable :: a(:, :)
  end type holder
  type(holder) :: blocks(:)
  ! CHECK-DAG: :[[#@LINE+1]]:{{.*}} remark: assigned in place, after copying a slice
  forall (i = 1:n, j = 1:n) blocks(m)%a(i, j) = blocks(m)%a(i, j)/blocks(m)%a(k, j)
end subroutine own_row

subroutine unknown_bounds(a, m, n)
  real, allocatable :: a(:, :)
  ! CHECK-DAG: :[[#@LINE+1]]:3: remark: assigned in place, backward along dimension 2, if a run-time
  a(:m - 1, 2:) = a(2:, 2:) - a(:m - 1, :n - 1)
end subroutine unknown_bounds

subroutine rotation(a)
  real :: a(:)
  ! CHECK-DAG: :[[#@LINE+1]]:3: remark: assigned through a rolling window
  a = cshift(a, 1) + cshift(a, -1)
end subroutine rotation

subroutine mask_with_reduction(a)
  real :: a(:)
  ! CHECK-DAG: :[[#@LINE+1]]:{{.*}} remark: kept in a scalar
  where (abs(a) < maxval(abs(a))/8) a = 0
end subroutine mask_with_reduction

subroutine statistics(a, low, high, total)
  real :: a(:, :)
  ! CHECK-DAG: :[[#@LINE+1]]:3: remark: reduction shares its pass with 2 more
  low = minval(a)
  high = maxval(a)
  total = sum(a)
end subroutine statistics

subroutine deviation(a, mean, variance)
  real :: a(:), mean
  mean = sum(a)/size(a)
  variance = sum((a - mean)**2)
end subroutine deviation

subroutine rows(p, q)
  real, pointer :: p(:, :), q(:, :)
  ! CHECK-DAG: :[[#@LINE+1]]:3: remark: loop runs inside the loops that it holds
  do i = 1, size(p, 1)
    p(i, :) = 2*q(i, :)
  end do
end subroutine rows

subroutine row_products(a, x, y, n)
  real :: a(n, n), x(n), y(n)
  ! CHECK-DAG: :[[#@LINE+1]]:3: remark: loop runs inside the loops that it holds
  do i = 1, n
    total = 0
    do j = 1, n
      total = total + a(i, j)*x(j)
    end do
    y(i) = total
  end do
end subroutine row_products

subroutine columns(a, b, m, n)
  real :: a(:, :), b(:, :)
  ! CHECK-DAG: :[[#@LINE+1]]:3: remark: DO nest runs as one loop
  do j = 1, n
    do i = 1, m
      a(i, j) = a(i, j) + b(i, j)
    end do
  end do
end subroutine columns

subroutine halves(a, n)
  real :: a(n)
  ! CHECK-DAG: :[[#@LINE+1]]:3: remark: loop has a version for sections that do not meet
  do i = 1, n/2
    a(i) = a(n + 1 - i)
  end do
end subroutine halves

subroutine work_column(p, q, n)
  real, pointer :: p(:, :), q(:, :)
  real :: column(n)
  ! CHECK-DAG: :[[#@LINE+1]]:3: remark: loop runs inside the loops that it holds
  do i = 1, size(p, 1)
    column = q(i, :)**2
    p(i, :) = column + 1/column
  end do
end subroutine work_column

! CODE-LABEL: define void @quotients_
! CODE: fdiv {{.*}}x double>
! CODE: @llvm.sqrt.v
subroutine quotients(z, w, x, n)
  complex(8) :: z(n), w(n)
  real(8) :: x(n)
  z = z/w
  x = abs(z)
end subroutine quotients

subroutine words(x, pair)
  real(8) :: x
  integer :: pair(2)
  ! CHECK-DAG: :[[#@LINE+1]]:3: remark: TRANSFER is a copy of bytes
  pair = transfer(x, 0, 2)
end subroutine words

subroutine slow_paths(a, b, p, n)
  real :: a(n), b(n, n)
  integer :: p(n)
  ! MISSED-DAG: :[[#@LINE+1]]:3: remark: assigned through a temporary: other elements of 'a' are used [-Rpass-missed=spruce-array]
  a = a(p)
  ! MISSED-DAG: :[[#@LINE+1]]:3: remark: RESHAPE is left to the runtime, for its PAD
  b = reshape(a, shape(b), pad=a)
  ! MISSED-DAG: :[[#@LINE+1]]:3: remark: loop stays outside the loops that it holds, across memory order: its dependences forbid that
  do i = 1, n
    a(i) = a(p(i)) + sum(b(i, :))
  end do
end subroutine slow_paths

! CODE-LABEL: define void @short_strings_
! CODE: shufflevector <{{[0-9]+}} x i32>
subroutine short_strings(names, n)
  character(4) :: names(n)
  names = names(n:1:-1)
end subroutine short_strings
