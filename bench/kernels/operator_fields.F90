! Operators that allocate their results and fill them in DO loops, on fields of 1.3 MB.
include 'harness.inc'
! A pure procedure may have no parallel region.
#ifdef _OPENMP
#define PURITY
#else
#define PURITY pure
#endif

module operator_fields_m
  use harness
  implicit none
  type field
    real(dp) :: spacing = 2
    real(dp), allocatable :: at(:, :)
  end type field
  interface operator(.laplacian.)
    module procedure laplacian
  end interface operator(.laplacian.)
  interface operator(+)
    module procedure add
  end interface operator(+)
contains
  PURITY subroutine find_laplacian(r, f)
    type(field), intent(inout) :: r
    type(field), intent(in) :: f
    integer :: i, j, m, n
    m = size(f%at, 1)
    n = size(f%at, 2)
    r%at(:, [1, n]) = 0
    !$omp parallel do
    do j = 2, n - 1
      r%at([1, m], j) = 0
      do i = 2, m - 1
        r%at(i, j) = (f%at(i - 1, j) + f%at(i + 1, j) + f%at(i, j - 1) + f%at(i, j + 1) &
                      - 4*f%at(i, j))*(0.5_dp/f%spacing**2)
      end do
    end do
  end subroutine find_laplacian

  PURITY subroutine find_sum(r, f, g)
    type(field), intent(inout) :: r
    type(field), intent(in) :: f, g
    integer :: i, j
    !$omp parallel do
    do j = 1, size(f%at, 2)
      do i = 1, size(f%at, 1)
        r%at(i, j) = f%at(i, j) + g%at(i, j)
      end do
    end do
  end subroutine find_sum

  PURITY type(field) function laplacian(f) result(r)
    type(field), intent(in) :: f
    allocate (r%at, mold=f%at)
    call find_laplacian(r, f)
  end function laplacian

  PURITY type(field) function add(f, g) result(r)
    type(field), intent(in) :: f, g
    allocate (r%at, mold=f%at)
    call find_sum(r, f, g)
  end function add
end module operator_fields_m

program operator_fields
  use operator_fields_m
  implicit none
  type(field) :: u, half
  integer :: rep
#ifdef HAND
  type(field) :: slope
  real(dp), allocatable :: spare(:, :)
#endif

  allocate (u%at(hidden(400), hidden(400)))
  call fill(u%at)

  call start_clock()
#ifdef HAND
  allocate (half%at, slope%at, mold=u%at)
#endif
  do rep = 1, hidden(250)
#ifdef HAND
    call find_laplacian(slope, u)
    call find_sum(half, u, slope)
    call find_laplacian(slope, half)
    call find_sum(half, u, slope)
    call move_alloc(u%at, spare)
    call move_alloc(half%at, u%at)
    call move_alloc(spare, half%at)
#else
    half = u + .laplacian. u
    u = u + .laplacian. half
#endif
    call absorb(u%at(1 + rep, 9))
  end do
  call stop_clock()

  call absorb(u%at)
  call report()
end program operator_fields
