! Array statements and intrinsics in device code. On a GPU they need no Fortran runtime.
!
! RUN: %offload -O0 -I %inputs %s && ./a.out | FileCheck %s
! RUN: %offload -O3 -I %inputs %s && ./a.out | FileCheck %s
! RUN: %if gpu-runtime %{ %nvidia -O3 -I %inputs %s %}
! CHECK: {{^}}ok{{$}}
include 'checks.inc'

program main
  use checks
  implicit none
  integer :: a(6), b(6), m(2, 3), t(3, 2), p(2, 2), r(12), i
  integer, allocatable :: d(:)
  real(8) :: x(4)
  character(5) :: word
  call ramp(a)
  call ramp(m)
  d = a
  word = 'ab'

  !$omp target
  b = cshift(a, 2) + eoshift(a, -1)
  d(2:) = d(:5)
  where (a > 3) a = -a
  t = transpose(m)
  p = matmul(m, t)
  r = [sum(d), product(d), maxval(a), minval(a), maxloc(a, 1), minloc(a, 1), count(a < 0), &
       dot_product(a, d), size(d), merge(1, 0, any(a == 2) .and. all(d > 0)), findloc(a, -5, 1), len_trim(word)]
  m(:, 1) = sum(m, 2)
  if (word == 'ab') word = word(1:1)//'cd'
  !$omp end target
  call same('shifts', b, [3, 5, 7, 9, 5, 7])
  call same('overlap', d, [1, 1, 2, 3, 4, 5])
  call same('where', a, [1, 2, 3, -4, -5, -6])
  call same('matmul', p, reshape([434, 794, 794, 1454], [2, 2]))
  call same('reductions', r, [16, 120, 3, -6, 3, 6, 3, -53, 6, 1, 5, 2])
  call same('along a dimension', m(:, 1), [36, 66])
  call holds('strings', word == 'acd')

  !$omp target teams distribute parallel do private(x)
  do i = 1, 6
    x = i*[1, 2, 3, 4]
    x = x(4:1:-1)
    b(i) = int(x(1) + sum(x(2:)*x(:3))) + maxval(d(:i))
  end do
  call same('in a loop', b, [(4*i + 20*i*i + d(i), i = 1, 6)])
  call finish()
end program
