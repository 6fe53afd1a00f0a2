! Nests that are restructured round as their source does. The data make every other order show, and
! the sizes leave trips over.
! RUN: spruce -O0 -ffp-contract=off %s && ./a.out > expected
! RUN: FileCheck %s --check-prefix=OUTPUT < expected
! RUN: spruce -O3 -march=native -ffp-contract=off %s && ./a.out | diff expected -
! RUN: spruce -O2 -ffp-contract=off -fspruce-array-plan=jammed %s && ./a.out | diff expected -
! RUN: spruce -O2 -ffp-contract=off -fspruce-array-plan=fused -g %s && ./a.out | diff expected -
!
! The kernel for products may fuse operations, but the first x86-64 has no instruction for that.
! RUN: spruce -O2 -march=x86-64 -fspruce-verify-phases -Rpass=spruce-array %s 2>&1 | FileCheck %s
! RUN: ./a.out | diff expected -
! OUTPUT-COUNT-54: {{[0-9A-F]{16}$}}
module nests
  implicit none
contains
  subroutine wavefront(a)
    real(8) :: a(:, :)
    integer :: i, j
    ! CHECK-DAG: :[[@LINE+1]]:{{.*}} 4 trips of the loop are jammed, to overlap
    do j = 2, size(a, 2) - 1
      do i = 2, size(a, 1) - 1
        a(i, j) = (a(i - 1, j) + a(i + 1, j - 1) + a(i - 1, j + 1) + a(i, j))/3.9d0
      end do
    end do
  end

  subroutine reflect(a, v, last)
    complex(4), pointer :: a(:, :), v(:)
    complex(4) :: last
    integer :: i, j
    ! CHECK-DAG: :[[@LINE+1]]:{{.*}} 4 trips of the loop are jammed, to overlap
    do j = 1, size(a, 2)
      last = 0
      do i = 1, size(v)
        last = last + v(i)*a(i, j)
      end do
      do i = 1, size(v)
        a(i, j) = a(i, j) - last*v(i)/64
      end do
    end do
  end

  subroutine add_columns(a, y)
    real(8) :: a(:, :), y(:)
    integer :: j
    ! CHECK-DAG: :[[@LINE+1]]:{{.*}} 4 trips of the loop are jammed, to share
    do j = 1, size(a, 2)
      y(2:) = y(2:) + a(2:, j)*a(1, j)
    end do
  end

  subroutine products(a, b, c, scale, total)
    real(8) :: a(:, :), b(:, :), c(:, :), scale, total, held
    integer :: i, j, k
    ! CHECK-DAG: :[[@LINE+1]]:{{.*}} is a matrix product
    do i = 1, size(c, 1)
      do j = 1, size(c, 2)
        total = c(i, j)/3
        do k = 1, size(a, 2)
          total = total - scale*a(i, k)*b(j, k)
        end do
        c(i, j) = total
      end do
    end do
    ! CHECK-DAG: :[[@LINE+1]]:{{.*}} is a matrix product
    do j = 1, size(c, 2)
      do k = size(a, 2), 1, -1
        held = scale*b(j, k)
        do i = 1, size(c, 1)
          c(i, j) = c(i, j) + held*a(i, k)
        end do
      end do
    end do
  end

  subroutine two_sweeps(m, n, u, next)
    integer :: m, n, i, j
    real(8) :: u(m, n), next(m, n), work(m)
    do j = 2, n - 1
      do i = 1, m
        next(i, j) = u(i, j - 1)*0.3d0 + u(i, j + 1)
      end do
    end do
    ! CHECK-DAG: :[[@LINE+1]]:{{.*}} shares its outer loop
    do j = 1, n
      do i = 2, m
        u(i, j) = u(i, j) - next(i - 1, j)/7
      end do
    end do
    do i = 1, m
      ! CHECK-DAG: :[[@LINE+1]]:{{.*}} 'work' is kept in registers alone
      work(i) = u(i, 1)/3
    end do
    next(:, 1) = work + u(:, 1)
  end

  real(8) function total_distance(x, y)
    real(8) :: x(:), y(:)
    integer :: i
    total_distance = 0
    ! CHECK-DAG: :[[@LINE+1]]:{{.*}} costly values computed ahead
    do i = 1, size(x)
      if (x(i) > 0.2d0) total_distance = total_distance + sqrt(x(i))/y(i)
    end do
  end

  subroutine rows(m, n, pitch, a)
    integer :: m, n, pitch, i, j
    real(8) :: a(*)
    ! CHECK-DAG: :[[@LINE+1]]:{{.*}} runs in memory order
    do i = 1, m
      do j = 0, n - 1
        a(i + pitch*j) = a(i + pitch*j)/3 + i
      end do
    end do
  end

  subroutine transposed(a, b)
    real(8) :: a(:, :), b(:, :)
    integer :: i, j
    ! CHECK-DAG: :[[@LINE+1]]:{{.*}} runs in tiles
    do j = 1, size(a, 2)
      do i = 1, size(a, 1)
        a(i, j) = a(i, j)/3 + b(j, i)
      end do
    end do
  end

  ! Trips of the outer loop meet inside the array statement, two nests down.
  subroutine overlapping(a)
    real(8) :: a(:, :)
    integer :: i, j
    do i = 1, size(a, 1) - 2
      do j = 2, size(a, 2)
        a(i:i + 2, j) = a(i:i + 2, j)/3 + a(1:3, 1)
      end do
    end do
  end

  subroutine show(values)
    real(8) :: values(:)
    integer(8) :: hash
    integer :: i
    hash = 0
    do i = 1, size(values)
      hash = ieor(ishftc(hash, 7), transfer(values(i), hash))
    end do
    print '(z16.16)', hash
  end
end

program main
  use nests
  implicit none
  integer, parameter :: sizes(3, 6) = reshape([0, 3, 2, 3, 9, 1, 5, 6, 7, 16, 16, 16, 41, 23, 131, &
                                               301, 35, 18], [3, 6])
  real(8), allocatable :: a(:, :), b(:, :), c(:, :), d(:, :)
  complex(4), pointer :: z(:, :), v(:)
  complex(4) :: last
  real(8) :: total
  integer :: case, m, n, terms, i
  do case = 1, 6
    m = sizes(1, case)
    n = sizes(2, case)
    terms = sizes(3, case)
    a = noise(m, terms)
    b = noise(n, terms)
    c = noise(m, n)
    call wavefront(c)
    call show([c])

    allocate (z(m, n), v(m))
    z = cmplx(c, 1 - c)
    v = cmplx(a(:, 1), -0.3)
    call reflect(z, v, last)
    call show([dble(z), dble(aimag(z)), dble(last)])
    deallocate (z, v)

    if (m > 0) call add_columns(a, c(:, 1))
    call show([c])
    total = 5
    call products(a, b, c, 0.7d0, total)
    call show([c, total])
    d = noise(m, n)
    call two_sweeps(m, n, c, d)
    call show([c, d])
    call show([total_distance(a(:, 1), c(:, 2))])
    ! With the shorter pitch, columns overlap.
    do i = 0, min(m, 1)
      call rows(m, n, m - i, c)
    end do
    call show([c])
    call overlapping(c)
    call show([c])
    call transposed(c, noise(n, m))
    call show([c])
  end do
contains
  function noise(rows, columns)
    integer :: rows, columns, i, j
    integer(8), save :: state = 1
    real(8) :: noise(rows, columns)
    do j = 1, columns
      do i = 1, rows
        state = mod(48271*state, 2147483647_8)
        noise(i, j) = state/2147483647d0
      end do
    end do
  end
end
