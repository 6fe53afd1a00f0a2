! The pivot of a rank-2 single-precision matrix, found by MAXLOC with a MASK that is an expression.
include '../harness.inc'

module minloc_masked_m
  use harness
  implicit none
contains
  subroutine find_pivot(n, m, a, age, now, at)
    integer, intent(in) :: n, m, age(n, m), now
    real(sp), intent(in) :: a(n, m)
    integer, intent(out) :: at(2)
#ifdef HAND
    real(sp) :: best
    integer :: i, j
    at(1) = 0
    at(2) = 0
    best = -1
    do j = 1, m
      do i = 1, n
        if (abs(a(i, j) - 1) > best) then
          if (age(i, j) < now) then
            best = abs(a(i, j) - 1)
            at(1) = i
            at(2) = j
          end if
        end if
      end do
    end do
#else
    at = maxloc(abs(a - 1), mask=age < now)
#endif
  end subroutine find_pivot
end module minloc_masked_m

program minloc_masked
  use minloc_masked_m
  implicit none
  real(sp), allocatable :: a(:, :)
  integer, allocatable :: age(:, :)
  integer :: n, m, at(2)
  integer :: rep

  n = hidden(150)
  m = hidden(40)
  allocate (a(n, m))
  allocate (age(n, m), source=0)
  call fill(a)

  call start_clock()
  do rep = 1, hidden(12000)
    call find_pivot(n, m, a, age, rep, at)
    age(at(1), at(2)) = rep + 500
    call absorb(at)
  end do
  call stop_clock()

  call absorb(age)
  call report()
end program minloc_masked
