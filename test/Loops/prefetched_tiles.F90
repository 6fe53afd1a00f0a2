! Tiled nests fetch their next tile, however the tiles are written. Other nests do not.
!
! REQUIRES: x86_64
! RUN: spruce -O2 -c -Rpass=spruce-array %s 2>&1 | FileCheck %s --implicit-check-not=prefetches
! RUN: spruce -O2 -DMAIN %s && ./a.out | FileCheck %s --check-prefix=RESULT
! RUN: spruce -O3 -march=native -DMAIN %s && ./a.out | FileCheck %s --check-prefix=RESULT
! RESULT: T T T T T

subroutine smooth(m, n, width, a, b)
  integer :: m, n, width
  real(8) :: a(m, n), b(m, n)
  do jj = 2, n - 1, width
    do ii = 1, m, width
      do j = jj, min(jj + width - 1, n - 1)
        ! CHECK-DAG: .F90:[[@LINE-1]]:{{.*}} nest prefetches its next tile
        do i = ii, min(ii + width - 1, m)
          b(i, j) = a(i, j - 1) + a(i, j + 1)
        end do
      end do
    end do
  end do
end subroutine

subroutine whole_tiles(m, n, a)
  integer(8) :: m, n, i, j, ii, jj
  integer :: a(m, n)
  ! CHECK-DAG: .F90:[[@LINE+1]]:{{.*}} nest prefetches its next tile
  do jj = 0, n/50 - 1
    do ii = 0, m/128 - 1
      do j = 1, 50
        do i = 1, 128
          a(128*ii + i, 50*jj + j) = a(128*ii + i, 50*jj + j) + 1
        end do
      end do
    end do
  end do
end subroutine

subroutine sections(m, n, width, a)
  integer :: m, n, width
  real :: a(m, n)
  do jj = 1, n, width
    do ii = 1, m, width
      last = min(ii + width - 1, m)
      do j = jj, min(jj + width - 1, n)
        ! CHECK-DAG: .F90:[[@LINE+1]]:{{.*}} nest prefetches its next tile
        a(ii:last, j) = a(ii:last, j) + j
      end do
    end do
  end do
end subroutine

! Spruce makes these tiles.
subroutine flip(m, n, a, b)
  real(8) :: a(m, n), b(n, m)
  ! CHECK-DAG: .F90:[[@LINE+1]]:{{.*}} nest prefetches its next tile
  do j = 1, n
    do i = 1, m
      b(j, i) = a(i, j)
    end do
  end do
end subroutine

subroutine planes(m, n, a)
  integer :: m, n
  real :: a(m, n, n)
  do k = 1, n
    do j = 2, n
      do i = 2, m
        a(i, j, k) = a(i, j, k) + j
      end do
    end do
  end do
end subroutine

#ifdef MAIN
program prefetched_tiles
  integer, parameter :: m = 1152, n = 100
  real(8) :: a(m, n), b(m, n), flipped(n, m)
  real :: c(m, n), d(m, 3, 3)
  integer :: counts(m, n)

  a = reshape([(i, i = 1, m*n)], [m, n])
  b = 0
  c = 0
  d = 0
  counts = 0
  call smooth(m, n, 28, a, b)
  call whole_tiles(int(m, 8), int(n, 8), counts)
  call sections(m, n, 70, c)
  call flip(m, n, a, flipped)
  call planes(m, 3, d)
  print *, all(b(:, 2:n - 1) == 2*a(:, 2:n - 1)), all(counts == 1), &
    all(c == spread([(j, j = 1, n)], 1, m)), sum(d) == 15*(m - 1), all(flipped == transpose(a))
end program
#endif
