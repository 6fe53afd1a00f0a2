! The error conditions of ALLOCATE and DEALLOCATE stop the program or set STAT=, without any option.
!
! RUN: spruce -O0 -fno-backtrace -fopenmp -I %S/Inputs %s && %S/Inputs/each-case | FileCheck %s
! RUN: spruce -O2 -fno-backtrace -fopenmp -I %S/Inputs %s && %S/Inputs/each-case | FileCheck %s
include 'cases.inc'

program allocation_errors
  use cases
  implicit none
  type :: holder
    real, allocatable :: part(:)
  end type holder
  real, allocatable :: a(:), cube(:, :, :), x
  character(:), allocatable :: text
  character(:, 4), allocatable :: wide
  type(holder) :: h
  type(holder), allocatable :: holders(:, :)
  class(*), allocatable :: anything(:, :)
  real, pointer :: p(:, :) => null()
  character(80) :: message
  integer(8) :: n, most
  integer :: status(9)

  n = 2_8**hidden(32)
  most = huge(n) - hidden(0)

  select case (case_number())
  case (1)
    a = [1.0]; allocate (a(2))
    ! CHECK: status 2 {{.*}}errors.f90:[[@LINE-1]]: {{.*}}'a' is already allocated
  case (2)
    allocate (x, h%part(0)); allocate (h%part(1))
    ! CHECK-NEXT: status 2 {{.*}}errors.f90:[[@LINE-1]]: {{.*}}'h%part' is already allocated
  case (3)
    text = 'a'; allocate (character(3) :: text)
    ! CHECK-NEXT: status 2 {{.*}}errors.f90:[[@LINE-1]]: {{.*}}'text' is already allocated
  case (4)
    allocate (x); allocate (x, source=1.0)
    ! CHECK-NEXT: status 2 {{.*}}errors.f90:[[@LINE-1]]: {{.*}}'x' is already allocated
  case (5)
    allocate (holders(1, 1)); allocate (holders(1, 1))
    ! CHECK-NEXT: status 2 {{.*}}errors.f90:[[@LINE-1]]: {{.*}}'holders' is already allocated
  case (6)
    allocate (x); if (allocated(x)) then; deallocate (x); deallocate (x); end if
    ! CHECK-NEXT: status 2 {{.*}}errors.f90:[[@LINE-1]]: {{.*}}'x' is not allocated
  case (7)
    deallocate (h%part)
    ! CHECK-NEXT: status 2 {{.*}}errors.f90:[[@LINE-1]]: {{.*}}'h%part' is not allocated
  case (8)
    deallocate (holders)
    ! CHECK-NEXT: status 2 {{.*}}errors.f90:[[@LINE-1]]: {{.*}}'holders' is not allocated
  case (9)
    deallocate (anything)
    ! CHECK-NEXT: status 2 {{.*}}errors.f90:[[@LINE-1]]: {{.*}}'anything' is not allocated
  case (10)
    deallocate (p)
    ! CHECK-NEXT: status 2 {{.*}}errors.f90:[[@LINE-1]]: {{.*}}'p' is not allocated
  case (11)
    allocate (p(n, n), source=1.0)
    ! CHECK-NEXT: status 2 {{.*}}errors.f90:[[@LINE-1]]: {{.*}}cannot allocate more than {{.*}} for 'p'
  case (12)
    allocate (a(-most:most))
    ! CHECK-NEXT: status 2 {{.*}}errors.f90:[[@LINE-1]]: {{.*}}cannot allocate more than {{.*}} for 'a'
  case (13)
    text = repeat('abcd', most/2 + 1)
    ! CHECK-NEXT: status 2 {{.*}}errors.f90:[[@LINE-1]]: {{.*}}cannot allocate memory for 4611686018427387904 copies
  case (14)
    a = [1.0, 2.0, 3.0, 4.0]; print *, spread(a, 2, most/2 + 1)
    ! CHECK-NEXT: status 2 {{.*}}errors.f90:[[@LINE-1]]: {{.*}}cannot allocate more than
  case (15)
    call automatic(n)
    ! CHECK-NEXT: status 2 {{.*}}cannot allocate more than {{.*}} for 'work'
  end select

  message = ''
  allocate (cube(n, n, 4), stat=status(1), errmsg=message)
  allocate (cube(n, n, 1), source=1.0, stat=status(2))
  allocate (p(n, n), stat=status(3))
  allocate (holders(n, n), stat=status(4))
  allocate (anything(n, n), mold=h, stat=status(5))
  allocate (a(-most:most), stat=status(6))
  allocate (character(most/2 + 1, 4) :: wide, stat=status(7))
  deallocate (x, stat=status(8))
  if (allocated(cube) .or. associated(p) .or. allocated(holders) .or. allocated(anything)) stop 1
  if (allocated(a) .or. allocated(wide) .or. message == '') stop 2
  ! An array with no elements has no size, whatever its other extents.
  allocate (cube(n, n, 0), a(-1:1), stat=status(9))
  !$omp parallel private(a, x)
  allocate (x)
  deallocate (a, x)
  !$omp end parallel
  !$omp parallel workshare firstprivate(a)
  status(9:) = status(9:)*size(a)
  !$omp end parallel workshare
  print '(a, 9l1)', 'fine ', status > 0
  ! CHECK-NEXT: status 0 fine TTTTTTTTF

contains

  subroutine automatic(k)
    integer(8) :: k
    real, volatile :: work(k, k)
    work(1, 1) = 0
  end subroutine automatic
end program allocation_errors
