! gfortran's own intrinsics are known under IMPLICIT NONE.
! RUN: spruce %s && ./a.out word | FileCheck %s
! RUN: rm -f data.txt hard soft && spruce -O2 -fdefault-integer-8 %s && ./a.out word | FileCheck %s
! CHECK: rang
program gnu_intrinsics
  implicit none
  intrinsic :: dacosh, zsqrt
  real(8), parameter :: angles(3) = [cosd(90d0), sind(-210d0), atan2d(1d0, -1d0)]
  real(8) :: x
  complex(8) :: z
  integer :: values(13), parts(9), status, at, i
  character(20) :: word
  character :: byte
  real :: times(2)
  external :: ring

  if (any(angles /= [0d0, 0.5d0, 135d0])) error stop 1
  x = iargc()
  z = complex(x, 2)
  if (kind(complex(1, 2)) /= kind(1.0) .or. realpart(z) /= 1 .or. imagpart(z) /= 2) error stop 2
  if (any(abs([dbesj0(x), besyn(2, x), dlgama(3*x), dgamma(4*x), dasinh(x), dsind(30*x), cotand(45*x), dcotan(x)] - &
              [bessel_j0(x), bessel_yn(2, x), log(2d0), 6d0, asinh(x), 0.5d0, 1d0, cos(x)/sin(x)]) > 1d-14)) error stop 3
  if (abs(zlog(zexp(z)) - z) + abs(zcos(z) - cos(z)) + abs(zsqrt(z)**2 - z) > 1d-14) error stop 4
  if (abs(apply(dacosh, 2*x) - acosh(2d0)) > 1d-14) error stop 5
  call getarg(1, word)
  if (word /= 'word') error stop 6

  open (10, file='data.txt', access='stream')
  call fputc(10, 'a')
  call fputc(10, 'b', status)
  rewind (10)
  status = fgetc(10, byte)
  if (byte /= 'a' .or. isatty(10) .or. ttynam(10) /= '' .or. fnum(10) < 3) error stop 7
  call fstat(10, values)
  close (10)
  call link('data.txt', 'hard')
  status = symlnk(path2='soft', path1='data.txt')
  call chmod('data.txt', 'a=r')
  if (stat('soft', values) /= 0 .or. access('hard', 'r') /= 0) error stop 8
  if (values(8) /= 2 .or. values(4) /= 2 .or. iand(values(3), 511) /= 292) error stop 9
  call try_lstat('soft')
  call try_lstat('missing', status)
  if (status == 0 .or. ierrno() /= status) error stop 10

  call gmtime(86400, parts)
  if (any(parts(4:6) /= [2, 0, 70]) .or. len(ctime(time8())) /= 24 .or. len(fdate()) /= 24) error stop 11
  if (dtime(times) < 0 .or. mclock8() < 0 .or. ran(0) >= 1) error stop 12
  at = 0
  do i = 1, 2
    call split('ab,c;d', ',;', at)
  end do
  if (at /= 5) error stop 13
  call alarm(100, ring)
  call kill(getpid(), 14)
contains
  real(8) function apply(f, x)
    real(8), external :: f
    real(8) :: x
    apply = f(x)
  end function
  subroutine try_lstat(name, status)
    character(*) :: name
    integer, optional :: status
    call lstat(name, values, status)
  end subroutine
end program

subroutine ring
  print *, 'rang'
end subroutine
