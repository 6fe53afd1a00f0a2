! DO loops over assumed-shape arrays, pointers and allocatable components: a leapfrog wave.
include 'harness.inc'

module do_descriptors_m
  use harness
  implicit none
  type wave
    real(dp), allocatable :: speed(:, :)
    real(dp), pointer :: now(:, :), before(:, :)
  end type wave
contains
#ifdef HAND
  subroutine leap(m, n, before, now, speed, source)
    integer, intent(in) :: m, n
    real(dp), intent(inout) :: before(0:m + 1, 0:n + 1)
    real(dp), intent(in) :: now(0:m + 1, 0:n + 1), speed(m, n), source(m, n)
    integer :: i, j
    !$omp parallel do
    do j = 1, n
      do i = 1, m
        before(i, j) = now(i, j) - 0.5_dp*before(i, j) + source(i, j) + speed(i, j) &
                       *(now(i - 1, j) + now(i + 1, j) + now(i, j - 1) + now(i, j + 1))
      end do
    end do
  end subroutine leap
#endif

  subroutine advance(w, source)
    type(wave), intent(inout) :: w
    real(dp), intent(in) :: source(:, :)
    real(dp), pointer :: newest(:, :)
#ifdef HAND
    call leap(size(source, 1), size(source, 2), w%before, w%now, w%speed, source)
#else
    integer :: i, j
    do j = 1, size(source, 2)
      do i = 1, size(source, 1)
        w%before(i, j) = w%now(i, j) - 0.5_dp*w%before(i, j) + source(i, j) + w%speed(i, j) &
                         *(w%now(i - 1, j) + w%now(i + 1, j) + w%now(i, j - 1) + w%now(i, j + 1))
      end do
    end do
#endif
    newest => w%before
    w%before => w%now
    w%now => newest
  end subroutine advance
end module do_descriptors_m

program do_descriptors
  use do_descriptors_m
  implicit none
  type(wave) :: w
  real(dp), allocatable :: source(:, :)
  integer :: m, n, rep

  m = hidden(200)
  n = hidden(60)
  allocate (w%speed(m, n), source(m, n), w%now(0:m + 1, 0:n + 1), w%before(0:m + 1, 0:n + 1))
  call fill(w%speed)
  call fill(source)
  call fill(w%now)
  call fill(w%before)
  w%speed = w%speed/16

  call start_clock()
  do rep = 1, hidden(12000)
    call advance(w, source)
    call absorb(w%now(1 + mod(rep, m), 7))
  end do
  call stop_clock()

  call absorb(w%now)
  call report()
end program do_descriptors
