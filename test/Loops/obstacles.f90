! What must not be restructured, and what -Rpass-missed says of it.
! RUN: spruce -O2 -c -Rpass=spruce-array %s 2>&1 \
! RUN:   | FileCheck %s --implicit-check-not='are jammed' --implicit-check-not=fused \
! RUN:     --implicit-check-not='shares its' --implicit-check-not='matrix product' \
! RUN:     --implicit-check-not='registers alone' --implicit-check-not='in tiles'

subroutine far_ahead(m, n, k, a)
  real :: a(m, n)
  ! CHECK-DAG: :[[@LINE+1]]:{{.*}} not jammed: its dependences forbid that [-Rpass-missed
  do j = 2, n
    do i = 2, m - k
      a(i, j) = a(i - 1, j) + a(i + k, j - 1)
    end do
  end do
end

subroutine symmetric_in_place(n, a)
  real :: a(n, n)
  ! CHECK-DAG: :[[@LINE+1]]:{{.*}} not tiled: its iterations may depend on each other
  do j = 1, n
    do i = 1, n
      a(i, j) = a(j, i)
    end do
  end do
end

! The second loop needs the value that the first leaves in the scalar.
subroutine last_value(n, a, b)
  real :: a(n), b(n)
  do i = 1, n
    t = a(i)
    b(i) = t
  end do
  do i = 1, n
    a(i) = b(i) - t
  end do
end

subroutine timed(n, a, b, seconds)
  real :: a(n), b(n), work(n)
  do i = 1, n
    work(i) = a(i)
  end do
  call cpu_time(seconds)
  do i = 1, n
    b(i) = work(i)
  end do
end

subroutine running_product(n, a, b, c)
  real :: a(n, n), b(n, n), c(n, n)
  do j = 1, n
    do i = 1, n
      do k = 1, n
        c(i, j) = c(i, j) + a(k, i)*b(k, j)
        call note(c(i, j))
      end do
    end do
  end do
end
