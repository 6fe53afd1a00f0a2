! NaNs, infinities and negative zeros stay in their own elements when nests are restructured.
! The other values are small integers, so that fused operations round nothing.
!
! RUN: spruce -O0 %s && ./a.out > expected
! RUN: spruce -O2 -Rpass=spruce-array %s 2>&1 | FileCheck %s && ./a.out | diff expected -
! RUN: spruce -O3 -march=native %s && ./a.out | diff expected -
! CHECK-DAG: DO nest is a matrix product
! CHECK-DAG: trips of the loop are jammed
! CHECK-DAG: costly values computed ahead
! CHECK-DAG: loop is fused
! CHECK-DAG: DO nest runs in tiles

subroutine restructured(n, a, b, c, flipped, dots, running, z)
  real(8) :: a(n, n), b(n, n), c(n, n), flipped(n, n), dots(n), running(0:n), work(n), s
  complex(8) :: z(n)
  do j = 1, n
    do k = 1, n
      do i = 1, n
        c(i, j) = c(i, j) - a(i, k)*b(k, j)
      end do
    end do
  end do
  call keep_apart()
  do j = 1, n
    do i = 1, n
      flipped(j, i) = a(i, j)
    end do
  end do
  call keep_apart()
  do j = 1, n
    s = 0
    do i = 1, n
      s = s + a(i, j)*b(i, j)
    end do
    dots(j) = s
  end do
  call keep_apart()
  ! The condition keeps a division by zero out of the sum.
  do i = 1, n
    running(i) = running(i - 1)
    if (b(i, 1) /= 0) running(i) = running(i) + a(i, 2)/b(i, 1)
  end do
  call keep_apart()
  do i = 1, n
    work(i) = 0*a(i, 3)
  end do
  do i = 1, n
    dots(i) = dots(i) + work(i)
  end do
  call keep_apart()
  z = z*cmplx(a(:, 3), b(:, 1), 8)
end subroutine

subroutine keep_apart()
  flush (6)
end subroutine

program special_values
  integer, parameter :: m = 203
  integer, volatile :: n = m
  real(8), volatile :: zero = 0
  real(8), save :: a(m, m), b(m, m), c(m, m), flipped(m, m), dots(m), running(0:m)
  complex(8) :: z(m)

  a = reshape([(mod(7*i, 11) - 5, i = 1, m*m)], [m, m])
  b = reshape([(mod(i, 5) - 2, i = 1, m*m)], [m, m])
  a(6, 3) = zero/zero
  a(m, 2) = 1/zero
  a(9, :) = 0
  b(m, m) = -1/zero
  b(:, 4) = 1
  c = -zero
  running = 0
  z = [(cmplx(i, 1, 8), i = 1, m)]
  call restructured((n), a, b, c, flipped, dots, running, z)
  print '(10f9.1)', c, flipped, dots, running, z
end program
