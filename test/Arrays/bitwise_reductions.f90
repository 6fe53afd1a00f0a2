! IALL, IANY and IPARITY are loops, fused with their operands, and agree with the runtime's.
! RUN: spruce -O0 %s -o runtime && ./runtime
! RUN: spruce -O3 %s -o loops && ./loops
! RUN: spruce -O2 -S -emit-llvm %s -o - \
! RUN:   | FileCheck %s --implicit-check-not='_FortranAI{{All|Any|Parity}}'
! CHECK: call i32 @llvm.vector.reduce.xor
module bits
contains
  integer function checksum(a, b)
    integer :: a(:), b(:)
    checksum = iparity(a + b)
  end function

  subroutine compare(a, keep)
    integer(2) :: a(:, :), every(size(a, 1)), some(size(a, 2)), odd
    logical :: keep(:, :)
    every = -1
    some = 0
    odd = 0
    do j = 1, size(a, 2)
      do i = 1, size(a, 1)
        every(i) = iand(every(i), a(i, j))
        if (keep(i, j)) some(j) = ior(some(j), a(i, j))
        if (keep(i, j)) odd = ieor(odd, a(i, j))
      end do
    end do
    if (any(iall(a, dim=2) /= every)) error stop "IALL along rows"
    if (any(iany(a, 1, keep) /= some)) error stop "IANY along columns"
    if (iparity(a, mask=keep) /= odd) error stop "IPARITY"
    if (iall(a, .false.) /= -1 .or. iany(a, .false.) /= 0) error stop "scalar mask"
  end subroutine
end module

use bits
integer(2) :: a(37, 5)
a = reshape([(int(ior(i*73, 264), 2), i=1, size(a))], shape(a))
call compare(a, mod(a, 3_2) == 0)
call compare(a(37:1:-2, 2:), a(37:1:-2, 2:) > 4000)
call compare(a(:, 2:1), a(:, 2:1) > 0)
if (checksum([1, 2, 4], [0, 4, 8]) /= 11) error stop "checksum"
if (iall(ishft(-1_8, [3, 40])) /= ishft(-1_8, 40)) error stop "wide"
end
