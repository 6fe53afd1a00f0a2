! What is done to a nest after it is shared keeps its scratch space apart for each thread, and is what one thread would get.
! RUN: %threads -O3 -fsanitize=thread -Rpass=spruce-array %s 2>&1 | FileCheck %s
! RUN: env OMP_NUM_THREADS=3 ./a.out
module work
  implicit none
contains
  subroutine project(a, v)
    real(8), intent(inout) :: a(:, :)
    real(8), intent(in) :: v(:)
    real(8) :: along
    integer :: i, j
    ! CHECK-DAG: :[[@LINE+1]]:{{.*}} are jammed
    do j = 1, size(a, 2)
      along = 0
      do i = 1, size(v)
        along = along + v(i)*a(i, j)
      end do
      a(:, j) = along
    end do
  end subroutine

  subroutine multiply(a, b, c)
    real(8), intent(in) :: a(:, :), b(:, :)
    real(8), intent(out) :: c(:, :)
    real(8) :: total
    integer :: i, j, k
    ! CHECK-DAG: :[[@LINE+1]]:{{.*}} is a matrix product
    do i = 1, size(c, 1)
      do j = 1, size(c, 2)
        total = 0
        do k = 1, size(a, 2)
          total = total - a(i, k)*b(k, j)
        end do
        c(i, j) = total
      end do
    end do
  end subroutine

  subroutine hand_on(n, a)
    integer, intent(in) :: n
    real(8), intent(inout) :: a(n)
    real(8) :: doubled(n)
    integer :: i
    do i = 1, n
      ! CHECK-DAG: :[[@LINE+1]]:{{.*}} 'doubled' is kept in registers alone
      doubled(i) = 2*a(i)
    end do
    do i = 1, n
      a(i) = a(i) + doubled(i)
    end do
  end subroutine
end module

program main
  use work
  implicit none
  real(8), allocatable :: a(:, :), v(:), c(:, :)
  integer :: j

  v = [(1, j=1, 900)]
  a = spread(v*[(j, j=1, 900)], 1, 900)
  call project(a, v)
  if (any(a /= 900*spread([(j, j=1, 900)], 1, 900))) error stop 1
  allocate (c(60, 70))
  a = 2
  call multiply(a(:60, :), a(:, :70), c)
  if (any(c /= -3600)) error stop 2
  call hand_on(size(a), a)
  if (any(a /= 6)) error stop 3
end program
