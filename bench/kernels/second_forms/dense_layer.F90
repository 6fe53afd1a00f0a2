! Matrix-vector MATMUL with a bias and a ramp, and its transpose, on allocatable components.
include '../harness.inc'

module dense_layer_m
  use harness
  implicit none
  type :: layer
    real(dp), allocatable :: w(:, :), bias(:), output(:), error(:)
  end type layer
contains
  subroutine there_and_back(l, x)
    type(layer), intent(inout) :: l
    real(dp), intent(in) :: x(:)
#ifdef HAND
    call layer_loops(size(l%w, 1), size(x)/4, l%w, l%bias, x, l%output, l%error)
#else
    l%output = max(matmul(l%w, x) - 120*l%bias, 0.0_dp)
    l%error = matmul(transpose(l%w), l%output)
#endif
  end subroutine there_and_back
#ifdef HAND

  subroutine layer_loops(n, quads, w, bias, x, y, error)
    integer, intent(in) :: n, quads
    real(dp), intent(in) :: w(n, 4, quads), bias(n), x(4, quads)
    real(dp), intent(out) :: y(n), error(4, quads)
    real(dp) :: s1, s2, s3, s4
    integer :: i, j
    do i = 1, n
      y(i) = 0
    end do
    do j = 1, quads
      do i = 1, n
        y(i) = y(i) + w(i, 1, j)*x(1, j) + w(i, 2, j)*x(2, j) + w(i, 3, j)*x(3, j) &
               + w(i, 4, j)*x(4, j)
      end do
    end do
    do i = 1, n
      y(i) = max(y(i) - 120*bias(i), 0.0_dp)
    end do
    do j = 1, quads
      s1 = 0
      s2 = 0
      s3 = 0
      s4 = 0
      do i = 1, n
        s1 = s1 + w(i, 1, j)*y(i)
        s2 = s2 + w(i, 2, j)*y(i)
        s3 = s3 + w(i, 3, j)*y(i)
        s4 = s4 + w(i, 4, j)*y(i)
      end do
      error(1, j) = s1
      error(2, j) = s2
      error(3, j) = s3
      error(4, j) = s4
    end do
  end subroutine layer_loops
#endif
end module dense_layer_m

program dense_layer
  use dense_layer_m
  implicit none
  type(layer) :: l
  real(dp), allocatable :: x(:)
  integer :: n, m
  integer :: rep

  n = hidden(200)
  m = 4*hidden(30)
  allocate (l%w(n, m), l%bias(n), l%output(n), l%error(m), x(m))
  call fill(l%w)
  call fill(l%bias)
  call fill(x)

  call start_clock()
  do rep = 1, hidden(6000)
    call there_and_back(l, x)
    x(1 + mod(rep, m)) = 2 - x(1 + mod(rep, m))
    call absorb(l%error(1 + mod(rep, m)))
  end do
  call stop_clock()

  call absorb(l%output)
  call absorb(l%error)
  call report()
end program dense_layer
