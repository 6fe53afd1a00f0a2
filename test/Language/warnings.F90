! gfortran's warnings. Each is given once, and correct code gets none.
! RUN: spruce -c -fopenmp -Wall -Wextra -Wimplicit-procedure -Wuse-without-only -Wdate-time %s 2>&1 | grep ': warning: ' | FileCheck %s
! RUN: spruce -c %s 2>&1 | count 0
! RUN: not spruce -c -Werror=implicit-interface %s 2>&1 | grep 'error: .*-Werror=implicit-interface'
! RUN: spruce -c -Wno-unused -Wall %s 2>&1 | not grep unused
! RUN: spruce -c -Wconversion -Werror -Wno-error=conversion %s
! RUN: spruce -c -Werror=padded %s 2>&1 | grep "'-Werror=padded' checks nothing"
module warned
  ! CHECK: :[[@LINE+1]]:{{.*}}[-Wuse-without-only]
  use iso_fortran_env
  implicit none
  private :: idle
contains
  ! CHECK-NEXT: :[[@LINE+1]]:{{.*}}'idle' is never called
  subroutine idle
  end subroutine

  subroutine values(x, i, word, spare)
    ! CHECK-NEXT: :[[@LINE+1]]:{{.*}}'spare' is never used [-Wunused-dummy-argument]
    real, intent(inout) :: x, spare
    ! CHECK-NEXT: :[[@LINE+1]]:{{.*}}[-Wunused-variable]
    real :: forgotten
    integer, intent(inout) :: i
    character(2), intent(out) :: word
    ! CHECK-NEXT: :[[@LINE+1]]:{{.*}}[-Wunused-parameter]
    integer, parameter :: unused = 1
    x = 0.5d0 + 2
    x = i
    ! CHECK-NEXT: :[[@LINE+1]]:{{.*}}REAL(4) to INTEGER(4) [-Wconversion]
    i = x
    ! CHECK-NEXT: :[[@LINE+1]]:{{.*}}REAL(8) to REAL(4) [-Wconversion]
    x = 0.1d0
    ! CHECK-NEXT: :[[@LINE+1]]:{{.*}}[-Wcompare-reals]
    if (x == 1) i = 4/2
    ! CHECK-NEXT: :[[@LINE+1]]:{{.*}}cut to 0 [-Winteger-division]
    x = x**(1/2)
    ! CHECK-NEXT: :[[@LINE+1]]:{{.*}}[-Wcharacter-truncation]
    word = 'long'
    ! CHECK-NEXT: :[[@LINE+1]]:{{.*}}[-Wunused-label]
10  call copy(x, spare=i)
    ! CHECK-NEXT: :[[@LINE+1]]:{{.*}}[-Wimplicit-procedure]
    call outside(x)
    ! CHECK-NEXT: :[[@LINE+1]]:{{.*}}[-Wdate-time]
    print *, __DATE__
    ! CHECK-NEXT: :[[@LINE+2]]:{{.*}}[-Wampersand]
    print *, 'one &
      two'
  end subroutine

  subroutine copy(x, spare)
    real, intent(in) :: x
    integer, intent(out) :: spare
    spare = int(x)
  end subroutine

  subroutine loops(a, p)
    real :: a(5)
    real, pointer :: p
    real, target :: local
    integer :: i
    integer(1) :: small
    do i = 1, 5
      ! CHECK-NEXT: :[[@LINE+1]]:{{.*}}subscript 6 is outside the bounds 1:5 of 'a' [-Wdo-subscript]
      a(i) = a(i + 1)
      if (i > 1) a(i - 1) = 0
    end do
    ! CHECK-NEXT: :[[@LINE+1]]:{{.*}}[-Wzerotrip]
    do i = 5, 1
    end do
    ! CHECK-NEXT: :[[@LINE+1]]:{{.*}}[-Wundefined-do-loop]
    do small = 1, 127
    end do
    i = 0
    ! CHECK-NEXT: :[[@LINE+1]]:{{.*}}[-Warray-bounds]
    local = a(i)
    ! CHECK-NEXT: :[[@LINE+1]]:{{.*}}[-Wtarget-lifetime]
    p => local
    ! CHECK-NEXT: :[[@LINE+1]]:{{.*}}[-Wopenmp]
    !$omp parallel num_threads(0)
    !$omp end parallel
  end subroutine

  real function norm(a, n)
    integer, intent(in) :: n
    real, intent(in) :: a(n)
    real :: total, shift
    real, allocatable :: work(:)
    integer :: i
    !$omp parallel do reduction(+: total)
    do i = 1, n
      ! CHECK-NEXT: :[[@LINE+1]]:{{.*}}'total' is used before it has a value [-Wuninitialized]
      total = total + a(i)**2
    end do
    if (n > 1) shift = a(2)
    ! CHECK-NEXT: :[[@LINE+1]]:{{.*}}'shift' may be used before it has a value [-Wmaybe-uninitialized]
    norm = sqrt(total) + shift
    allocate (work(n))
    ! CHECK-NEXT: :[[@LINE+1]]:{{.*}}'work' is used before
    work = work + a
    norm = norm + work(1)
  end function

  subroutine correct(a, n, result)
    integer, intent(in) :: n
    real, intent(in) :: a(n)
    real, intent(out) :: result
    real :: last, guarded, chosen, shaped(3), jumped, found, hosted
    integer :: i, got, read_in(2)
    result = size(shaped)*epsilon(last)
    do i = 1, n
      if (i > 1) result = result + last
      last = a(i)
    end do
    if (n > 2) guarded = 1
    if (n > 3) result = guarded
    if (n > 4) then
      chosen = 1
    else
      return
    end if
    do i = 1, n
      if (a(i) > 0) then
        found = a(i)
        exit
      end if
    end do
    goto 20
10  result = jumped + chosen + last + found
    call copy(result, got)
    call set
    read *, (read_in(i), i=1, got)
    print *, [(read_in(i), i=1, 2)], hosted
    return
20  jumped = 1
    goto 10
  contains
    subroutine set
      hosted = 1
    end subroutine
  end subroutine
end module

! CHECK-NEXT: :[[@LINE+1]]:{{.*}}[-Wintrinsic-shadow]
subroutine hypot(x)
  interface
    subroutine move(from, to)
      real, intent(in) :: from
      real, intent(out) :: to
    end subroutine
  end interface
  ! CHECK-NEXT: :[[@LINE+1]]:{{.*}}[-Waliasing]
  call move(x, x)
end subroutine
! CHECK-EMPTY:
