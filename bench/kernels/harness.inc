! The data, the clock and the checksum of a kernel.
module harness
  use, intrinsic :: iso_fortran_env, only: sp => real32, dp => real64, int64
  implicit none
  private
  public :: sp, dp, int64, hidden, fill, absorb, start_clock, stop_clock, report

  ! Reproducible values between 0.5 and 1.5, which both kinds hold exactly.
  interface fill
    module procedure fill_dp, fill_sp, fill_complex
  end interface fill

  ! Adds to a checksum that is sensitive to position and sign, and free of cancellation.
  interface absorb
    module procedure absorb_dp, absorb_sp, absorb_complex, absorb_integer
  end interface absorb

  integer(int64) :: state = 117074, absorbed = 0, started, stopped, ticks_a_second
  real(dp) :: checksum = 0

contains

  ! Its argument, as a value that no compiler knows.
  integer function hidden(n)
    integer, intent(in) :: n
    hidden = n + command_argument_count()
  end function hidden

  impure elemental subroutine fill_dp(x)
    real(dp), intent(out) :: x
    state = mod(48271_int64*state, 2147483647_int64)
    x = 0.5_dp + real(state/2048, dp)/1048576
  end subroutine fill_dp

  impure elemental subroutine fill_sp(x)
    real(sp), intent(out) :: x
    real(dp) :: wide
    call fill_dp(wide)
    x = real(wide, sp)
  end subroutine fill_sp

  impure elemental subroutine fill_complex(z)
    complex(dp), intent(out) :: z
    call fill_dp(z%re)
    call fill_dp(z%im)
  end subroutine fill_complex

  impure elemental subroutine absorb_dp(x)
    real(dp), intent(in) :: x
    absorbed = absorbed + 1
    checksum = checksum + (1 + mod(absorbed, 29_int64))*(abs(x) + 0.5_dp*x)
  end subroutine absorb_dp

  impure elemental subroutine absorb_sp(x)
    real(sp), intent(in) :: x
    call absorb_dp(real(x, dp))
  end subroutine absorb_sp

  impure elemental subroutine absorb_complex(z)
    complex(dp), intent(in) :: z
    call absorb_dp(z%re)
    call absorb_dp(z%im)
  end subroutine absorb_complex

  impure elemental subroutine absorb_integer(i)
    integer, intent(in) :: i
    call absorb_dp(real(i, dp))
  end subroutine absorb_integer

  subroutine start_clock()
    call system_clock(started, ticks_a_second)
  end subroutine start_clock

  subroutine stop_clock()
    call system_clock(stopped)
  end subroutine stop_clock

  subroutine report()
    print '(a,es24.16)', 'checksum ', checksum/absorbed
    print '(a,f10.6)', 'seconds ', real(stopped - started, dp)/real(ticks_a_second, dp)
  end subroutine report
end module harness
