! Debian's BLAS is built with gfortran.
! RUN: spruce -O2 %s -lblas -o blas && ./blas
program blas
  implicit none
  complex, external :: cdotu
  complex(8), external :: zdotc
  logical, external :: lsame
  complex :: c(2) = [(1, 2), (3, 4)]
  complex(8) :: z(2) = [(1, 2), (3, 4)], w(2) = [(0, 1), (2, 0)]
  real(8) :: a(2, 2) = reshape([1, 2, 3, 4], [2, 2]), b(2, 2) = 0

  if (cdotu(2, c, 1, c, 1) /= (-10, 28)) error stop 1
  if (zdotc(2, z, 1, w, 1) /= (8, -7)) error stop 2
  if (.not. lsame('t', 'T') .or. lsame('n', 'T')) error stop 3
  call dgemm('Transpose', 'No transpose', 2, 2, 2, 1d0, a, 2, a, 2, 0d0, b, 2)
  if (any(b /= reshape([5, 11, 11, 25], [2, 2]))) error stop 4

  ! BLAS reports the bad option to the XERBLA below, with a hidden length.
  call dgemm('?', 'N', 2, 2, 2, 1d0, a, 2, a, 2, 0d0, b, 2)
  error stop 5
end

subroutine xerbla(name, position)
  character(*) :: name
  integer :: position
  if (len(name) /= 6 .or. name /= 'DGEMM' .or. position /= 1) error stop 6
  stop
end
