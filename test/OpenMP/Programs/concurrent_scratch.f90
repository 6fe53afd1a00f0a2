! Each iteration of a DO CONCURRENT may define a variable and then use it, under any of its names.
! The loops marked SERIAL would race on threads. No other loop may stay serial.
!
! RUN: spruce -fopenmp -fdo-concurrent-to-openmp=host -O0 -I %inputs %s && ./a.out | FileCheck %s
! RUN: spruce -fopenmp -fdo-concurrent-to-openmp=host -O3 -I %inputs %s 2>&1 \
! RUN:   | FileCheck %s --check-prefix=SERIAL --implicit-check-not='stays serial'
! RUN: ./a.out | FileCheck %s
! CHECK: {{^}}ok{{$}}
include 'checks.inc'

module helpers
  implicit none
  integer :: factor
  type scaler
    integer :: by = 2
  contains
    procedure :: apply
  end type
contains
  pure integer function scaled(x)
    integer, intent(in) :: x
    scaled = factor*x
  end function

  pure integer function apply(self, x)
    class(scaler), intent(in) :: self
    integer, intent(in) :: x
    apply = self%by*x
  end function

  pure subroutine through(work, value, copy)
    integer, intent(out) :: work(:), copy
    integer, intent(in) :: value
    work = value
    copy = work(size(work))
  end subroutine

  pure subroutine look_up(table, i, found)
    integer, intent(in) :: table(:), i
    integer, intent(out) :: found
    found = table(i)
  end subroutine
end module

program main
  use checks
  use helpers
  implicit none
  integer, parameter :: n = 400
  integer :: got(n), wanted(n), work(2*n + 1), lengths(n), grid(3, n), alias, named, i, j, k
  integer, target :: aimed
  integer, pointer :: p
  integer, allocatable :: grown(:), kept(:)
  class(scaler), allocatable :: twice
  equivalence (alias, named)
  call ramp(wanted)
  lengths = 1 + mod(wanted, 7)
  p => aimed
  allocate (twice, kept(0:n))

  do concurrent (i=1:n)
    factor = i ! SERIAL: [[@LINE]]:{{.*}} stays serial: {{.*}} 'factor'
    got(i) = scaled(1)
  end do
  call same('read by a function', got, wanted)
  do concurrent (i=1:n)
    alias = i ! SERIAL: [[@LINE]]:{{.*}} stays serial: {{.*}} 'alias'
    got(i) = named
  end do
  call same('equivalence', got, wanted)
  do concurrent (i=1:n)
    p = i ! SERIAL: [[@LINE]]:{{.*}} stays serial: {{.*}} 'p'
    got(i) = aimed
  end do
  call same('pointer', got, wanted)
  do concurrent (i=1:n)
    call through(work, i, got(i)) ! SERIAL: [[@LINE]]:{{.*}} stays serial: {{.*}} 'work'
  end do
  call same('argument', got, wanted)
  do concurrent (i=1:n)
    work(:lengths(i)) = i ! SERIAL: [[@LINE]]:{{.*}} stays serial: {{.*}} 'work'
    got(i) = sum(work(:lengths(i)))/lengths(i)
  end do
  call same('section', got, wanted)
  do concurrent (i=1:n)
    work(i) = i ! SERIAL: [[@LINE]]:{{.*}} stays serial: {{.*}} 'work'
    work(i + 1) = 0
    got(i) = work(i) + work(i + 1)
  end do
  call same('neighbours', got, wanted)
  do concurrent (i=1:n)
    where (lengths > 0) work(:n) = i ! SERIAL: [[@LINE]]:{{.*}} stays serial: {{.*}} 'work'
    got(i) = work(n)
  end do
  call same('WHERE', got, wanted)
  do concurrent (i=1:n)
    grown = [(i, k = 1, lengths(i))] ! SERIAL: [[@LINE]]:{{.*}} stays serial: {{.*}} 'grown'
    got(i) = grown(1)
  end do
  call same('reallocation', got, wanted)
  do concurrent (i=1:n, j=1:3)
    work(j) = i ! SERIAL: [[@LINE]]:{{.*}} stays serial: {{.*}} 'work'
    grid(j, i) = work(j)
  end do
  call same('one of two indices', grid(2, :), wanted)

  do concurrent (i=1:n)
    j = 0
    do k = 1, 3
      grid(k, i) = i
      j = j + grid(k, i)
    end do
    kept(i - 1) = j
    got(i) = kept(i - 1)/3
  end do
  call same('own column and element', got, wanted)
  do concurrent (i=1:n)
    work(2*i) = i
    work(2*i + 1) = 0
    got(i) = work(2*i) + work(2*i + 1)
  end do
  call same('interleaved', got, wanted)
  do concurrent (i=1:n)
    call look_up(wanted, i, got(i))
    got(i) = twice%apply(got(i)) + nint(norm2(real(lengths(:0)))) + findloc(wanted, 1, dim=1)
  end do
  call same('calls that only read', got, 2*wanted + 1)
  do concurrent (i=1:n)
    got(n + 1 - wanted(i)) = got(n + 1 - wanted(i)) - 1
  end do
  call same('scatter', got, 2*wanted)
  call finish()
end program
