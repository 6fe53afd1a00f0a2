! Whole columns gathered through a vector subscript, and elements of a row scattered through
! another.
include '../harness.inc'

module vector_subscripts_m
  use harness
  implicit none
contains
  subroutine exchange(n, m, k, field, halo, source, slot)
    integer, intent(in) :: n, m, k
    real(sp), intent(inout) :: field(0:n, m), halo(0:n, k)
    integer(int64), intent(in) :: source(k), slot(k)
#ifdef HAND
    integer :: i, j
    do j = 1, k
      do i = 0, n
        halo(i, j) = 0.5_sp*(halo(i, j) + field(i, source(j)))
      end do
    end do
    do j = 1, k
      field(0, slot(j)) = halo(n, j)
    end do
#else
    halo = 0.5_sp*(halo + field(:, source))
    field(0, slot) = halo(n, :)
#endif
  end subroutine exchange
end module vector_subscripts_m

program vector_subscripts
  use vector_subscripts_m
  implicit none
  real(sp), allocatable :: field(:, :), halo(:, :)
  integer(int64), allocatable :: source(:), slot(:)
  integer :: n, m, k, j
  integer :: rep

  n = hidden(31)
  m = 4096*hidden(1)
  k = hidden(900)
  allocate (field(0:n, m), halo(0:n, k), source(k), slot(k))
  call fill(field)
  call fill(halo)
  do j = 1, k
    source(j) = 1 + mod(j*j, m)
    slot(j) = 1 + mod(7919*j, m)
  end do

  call start_clock()
  do rep = 1, hidden(12000)
    call exchange(n, m, k, field, halo, source, slot)
    call fill(field(n, source(1 + mod(rep, k))))
    call absorb(halo(0, 1 + mod(rep, k)))
  end do
  call stop_clock()

  call absorb(field)
  call absorb(halo)
  call report()
end program vector_subscripts
