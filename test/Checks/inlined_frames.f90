! Code that is inlined before fusion keeps its place in messages and in backtraces.

! RUN: spruce -O2 -g -fcheck=bounds -Rpass=spruce-array %s 2>&1 | FileCheck %s --check-prefix=REMARK
! RUN: not ./a.out 2>&1 | FileCheck %s --check-prefix=BOUNDS
! RUN: spruce -O2 -g -S -emit-llvm -o - %s | FileCheck %s --check-prefix=FRAME
module frames
contains
  function following(x) result(z)
    real :: x(:), z(size(x))
    ! BOUNDS: inlined_frames.f90:[[#@LINE+4]]:
    ! FRAME-DAG: ![[CALLEE:[0-9]+]] = distinct !DISubprogram(name: "following"
    ! FRAME-DAG: !DILocation(line: [[#@LINE+2]], {{.*}}scope: ![[CALLEE]], inlinedAt:
    do i = 1, size(x)
      z(i) = x(i + 1)
    end do
  end function

  subroutine caller(a, b)
    real :: a(:), b(:)
    ! REMARK: :[[#@LINE+1]]:5: remark: function inlined before fusion
    a = following(2*b)
  end subroutine
end module

program main
  use frames
  real :: a(5), b(5) = 1
  call caller(a, b)
  print *, a
end program
