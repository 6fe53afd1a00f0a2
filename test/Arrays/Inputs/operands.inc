include 'checks.inc'
include 'allocations.inc'

! Arrays too large for the stack, for statements whose allocations are counted. The count runs
! on through the checks: a block that they left in the pool would hide a statement's temporary.
module operands
  use checks
  use allocations
  implicit none
  integer :: n, m
  integer, allocatable, target :: a(:), b(:), want(:), x(:, :), y(:, :), want2(:, :)
contains
  subroutine set_up()
    n = 100000 + command_argument_count()
    m = 200 + command_argument_count()
    allocate (a(n), b(n), want(n), x(m, m), y(m, m), want2(m, m))
    call reset()
    call start_counting()
  end subroutine set_up

  ! a(i) = b(i) = want(i) = i, and x(i, j) = y(i, j) = want2(i, j) = 10*i + j
  subroutine reset()
    call ramp(a)
    call ramp(b)
    call ramp(want)
    call ramp(x)
    call ramp(y)
    call ramp(want2)
  end subroutine reset

  ! Compares a with want, and x with want2.
  subroutine expect(label, allocated)
    character(*), intent(in) :: label
    integer, intent(in) :: allocated
    call expect_allocations(label, allocated)
    call same(label, a, want)
    call same(label, x, want2)
    call reset()
  end subroutine expect
end module operands
