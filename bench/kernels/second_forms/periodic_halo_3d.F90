! Mirrored and periodic halos of a rank-4 single-precision module array with a leading species
! index.
include '../harness.inc'

module periodic_halo_3d_m
  use harness
  implicit none
  real(sp), allocatable :: q(:, :, :, :)
contains
  subroutine fill_halos(nx, ny, h)
    integer, intent(in) :: nx, ny, h
#ifdef HAND
    integer :: i, j, k, species
    species = size(q, 1)
    do k = 1, size(q, 4)
      do j = 1, ny
        call copy_line(species*h, q(1, nx-h+1, j, k), q(1, 1-h, j, k))
        call copy_line(species*h, q(1, 1, j, k), q(1, nx+1, j, k))
      end do
      do i = 1, h
        call copy_line(species*(nx + 2*h), q(1, 1-h, i, k), q(1, 1-h, 1-i, k))
        call copy_line(species*(nx + 2*h), q(1, 1-h, ny+1-i, k), q(1, 1-h, ny+i, k))
      end do
    end do
#else
    q(:, :0, 1:ny, :) = q(:, nx-h+1:nx, 1:ny, :)
    q(:, nx+1:, 1:ny, :) = q(:, 1:h, 1:ny, :)
    q(:, :, 0:1-h:-1, :) = q(:, :, 1:h, :)
    q(:, :, ny+1:ny+h, :) = q(:, :, ny:ny-h+1:-1, :)
#endif
  end subroutine fill_halos
#ifdef HAND

  subroutine copy_line(n, from, to)
    integer, intent(in) :: n
    real(sp), intent(in) :: from(n)
    real(sp), intent(out) :: to(n)
    integer :: i
    do i = 1, n
      to(i) = from(i)
    end do
  end subroutine copy_line
#endif
end module periodic_halo_3d_m

program periodic_halo_3d
  use periodic_halo_3d_m
  implicit none
  integer :: nx, ny, h, j, k
  integer :: rep

  nx = hidden(30)
  ny = hidden(24)
  h = hidden(2)
  allocate (q(hidden(5), 1-h:nx+h, 1-h:ny+h, hidden(12)))
  call fill(q)

  call start_clock()
  do rep = 1, hidden(14000)
    call fill_halos(nx, ny, h)
    j = 1 + mod(rep, ny)
    k = 1 + mod(rep, 11)
    q(2, 1, j, k) = 0.5_sp*(q(2, 0, j, k) + q(2, 2, j - 1, k))
    call absorb(q(2, nx + 1, j + 1, k))
  end do
  call stop_clock()

  call absorb(q)
  call report()
end program periodic_halo_3d
