! RUN: %hlfir %s | spruce-opt --spruce-raise-loops --canonicalize --spruce-schedule-nests \
! RUN:   | FileCheck %s

! The last index is the innermost.
! CHECK-LABEL: func @_QPreordered(
! CHECK: spruce.nest{{.*}} to(%c30, %c20, %c10)
subroutine reordered(a)
  real :: a(11, 21, 30)
  do concurrent(i=1:10, k=1:30, j=1:20)
    a(i, j, k) = 0
  end do
end

! Between a load and a store, the store decides.
! CHECK-LABEL: func @_QPtransposed(
! CHECK: spruce.nest{{.*}} to(%c20, %c10)
subroutine transposed(a, b)
  real :: a(10, 20), b(20, 10)
  do concurrent(i=1:10, j=1:20)
    a(i, j) = b(j, i)
  end do
end

! CHECK-LABEL: func @_QPcomponents(
! CHECK: spruce.nest{{.*}} to(%c20, %c10)
subroutine components(a)
  type column
    real :: v(10)
  end type
  type(column) :: a(20)
  do concurrent(i=1:10, j=1:20)
    a(j)%v(i) = 0
  end do
end

! CHECK-LABEL: func @_QPlinearized(
! CHECK: spruce.nest{{.*}} to(%c20, %c10)
subroutine linearized(a, n)
  real :: a(*)
  do concurrent(i=1:10, j=1:20)
    a(i + n*(j - 1)) = 0
  end do
end

! CHECK-LABEL: func @_QProws(
! CHECK: spruce.nest{{.*}} to(%c40, %c30){{.*}} vector}
subroutine rows(a)
  real :: a(50, 50)
  do i = 2, 30
    do j = 2, 40
      a(i, j) = a(i, j) + 1
    end do
  end do
end

! CHECK-LABEL: func @_QPprivate_scalar(
! CHECK: spruce.nest{{.*}} to(%c40, %c30)
subroutine private_scalar(a, t)
  real :: a(50, 50)
  do i = 2, 30
    do j = 2, 40
      t = a(i, j)
      a(i, j) = t*t
    end do
  end do
end

! CHECK-LABEL: func @_QPdiagonal(
! CHECK: spruce.nest{{.*}} to(%c40, %c30)
subroutine diagonal(a)
  real :: a(50, 50)
  do i = 2, 30
    do j = 2, 40
      a(i, j) = a(i - 1, j - 1)
    end do
  end do
end

! The distance (1, -1) would become (-1, 1).
! CHECK-LABEL: func @_QPantidiagonal(
! CHECK: spruce.nest{{.*}} to(%c30, %c40)
subroutine antidiagonal(a)
  real :: a(50, 50)
  do i = 2, 30
    do j = 2, 40
      a(i, j) = a(i - 1, j + 1)
    end do
  end do
end

! Memory order is legal, but would cost the vector loop.
! CHECK-LABEL: func @_QPrecurrence(
! CHECK: spruce.nest{{.*}} to(%c30, %c40){{.*}} vector}
subroutine recurrence(a)
  real :: a(50, 50)
  do i = 2, 30
    do j = 2, 40
      a(i, j) = a(i - 1, j)
    end do
  end do
end

! CHECK-LABEL: func @_QPrunning_sum(
! CHECK: spruce.nest{{.*}} to(%c30, %c40)
subroutine running_sum(a, s)
  real :: a(50, 50)
  do i = 2, 30
    do j = 2, 40
      s = s + a(i, j)
    end do
  end do
end

! CHECK-LABEL: func @_QPlast_found(
! CHECK: spruce.nest{{.*}} to(%c30, %c40)
subroutine last_found(a, k)
  real :: a(50, 50)
  do i = 2, 30
    do j = 2, 40
      if (a(i, j) > 0) k = i + j
    end do
  end do
end

! CHECK-LABEL: func @_QPimpure(
! CHECK: spruce.nest{{.*}} to(%c30, %c40)
subroutine impure(a)
  real :: a(50, 50)
  do i = 2, 30
    do j = 2, 40
      call random_number(a(i, j))
    end do
  end do
end

! CHECK-LABEL: func @_QPhalves(
! CHECK: spruce.nest{{.*}} vector}
! CHECK: fir.store {{.*}}spruce.statement
subroutine halves(a)
  real :: a(*)
  do i = 1, 500
    a(i + 500) = a(i)
  end do
end

! CHECK-LABEL: func @_QPcolumns(
! CHECK: spruce.nest{{.*}} vector}
! CHECK: fir.store {{.*}}spruce.statement
subroutine columns(a, n, j, k)
  real :: a(:, :)
  do i = 1, n
    a(i, j) = a(i, k) + 1
  end do
end

! CHECK-LABEL: func @_QPthrough_scalar(
! CHECK: spruce.nest{{.*}} vector}
! CHECK: fir.store {{.*}}spruce.statement
subroutine through_scalar(a, n)
  real :: a(*)
  do i = 1, n
    k = 2*i
    a(k) = a(k + 1)
  end do
end

! CHECK-LABEL: func @_QPshifted(
! CHECK: spruce.nest{{.*}}{scheduled}
! CHECK-NOT: spruce.statement
subroutine shifted(a, n, k)
  real :: a(*)
  do i = 1, n
    a(i + k) = a(i)
  end do
end

! CHECK-LABEL: func @_QPscattered(
! CHECK: spruce.nest{{.*}}{scheduled}
! CHECK-NOT: spruce.statement
subroutine scattered(a, at, n)
  real :: a(*)
  integer :: at(*)
  do i = 1, n
    a(at(i)) = a(at(i)) + 1
  end do
end

! CHECK-LABEL: func @_QPpointers(
! CHECK: spruce.nest{{.*}}{scheduled}
! CHECK-NOT: spruce.statement
subroutine pointers(p, q, n)
  real, pointer :: p(:), q(:)
  do i = 1, n
    p(i) = q(i)
  end do
end

! CHECK-LABEL: func @_QPmoving_pointer(
! CHECK: spruce.nest{{.*}}{scheduled}
! CHECK-NOT: spruce.statement
subroutine moving_pointer(p, n)
  real, pointer :: p(:)
  do i = 1, n
    p(i) = p(i) + 1
    p(0:) => p
  end do
end
