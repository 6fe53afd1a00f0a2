! The data, the clock and the checksum of a case of the cliff finder. It is compiled apart from the
! cases, so that no compiler knows their extents or their values.
include 'harness.inc'

module support
  use harness, only: sp, dp, int64, hidden, fill
  implicit none

  type :: particle
    integer :: species
    real(dp) :: mass, speed(2)
  end type particle

  ! Reproducible values. Integers lie between -3 and 4.
  interface fill
    module procedure fill_int32, fill_int64, fill_complex_sp, fill_particle, fill_name
  end interface fill

  real(dp), private :: checksum = 0
  integer, private :: position = 0

contains

  impure elemental subroutine fill_int32(k)
    integer, intent(out) :: k
    real(dp) :: x
    call fill(x)
    k = floor(8*x) - 7
  end subroutine fill_int32

  impure elemental subroutine fill_int64(k)
    integer(int64), intent(out) :: k
    integer :: short
    call fill(short)
    k = short
  end subroutine fill_int64

  impure elemental subroutine fill_complex_sp(z)
    complex(sp), intent(out) :: z
    complex(dp) :: wide
    call fill(wide)
    z = cmplx(wide, kind=sp)
  end subroutine fill_complex_sp

  impure elemental subroutine fill_particle(p)
    type(particle), intent(out) :: p
    call fill(p%species)
    call fill(p%mass)
    call fill(p%speed)
  end subroutine fill_particle

  impure elemental subroutine fill_name(name)
    character(*), intent(out) :: name
    integer :: letters(len(name)), length, i
    call fill(letters)
    call fill(length)
    name = ''
    do i = 1, min(length + 6, len(name))
      name(i:i) = achar(iachar('e') + letters(i))
    end do
  end subroutine fill_name

  ! A number that depends on every part of `x`.
  impure elemental real(dp) function digest(x)
    class(*), intent(in) :: x
    integer :: i
    select type (x)
    type is (real(sp)); digest = x
    type is (real(dp)); digest = x
    type is (integer); digest = x
    type is (integer(int64)); digest = real(x, dp)
    type is (complex(sp)); digest = real(x) + 3*aimag(x)
    type is (complex(dp)); digest = real(x) + 3*aimag(x)
    type is (particle); digest = x%species + 2*x%mass + 3*x%speed(1) + 5*x%speed(2)
    type is (character(*)); digest = sum([(i*iachar(x(i:i)), i = 1, len(x))])
    end select
  end function digest

  ! Only changes count, so that the elements that a statement leaves alone hide no fault.
  impure elemental subroutine note_change(before, after)
    real(dp), intent(in) :: before, after
    position = position + 1
    checksum = checksum + (1 + mod(position, 31))*(abs(after - before) + (after - before)/2)
  end subroutine note_change

  ! Prints the checksum, and the least time that a call of `step` takes.
  subroutine report(step)
    interface
      subroutine step()
      end subroutine step
    end interface
    real(dp), parameter :: round_seconds = 5d-4
    integer, parameter :: rounds = 10
    integer(int64) :: started, now, rate
    integer :: round, calls
    real(dp) :: least
    least = huge(least)
    do round = 1, rounds
      calls = 0
      call system_clock(started, rate)
      do
        call step()
        call step()
        calls = calls + 2
        call system_clock(now)
        if (now - started > round_seconds*rate) exit
      end do
      least = min(least, real(now - started, dp)/rate/calls)
    end do
    print '(a,es24.16)', 'checksum ', checksum, 'seconds ', least
  end subroutine report
end module support
