! LLVM learns which variables are apart from scopes that each call declares anew. TBAA only tells
! descriptors from data.
!
! RUN: spruce -O1 -S -emit-llvm %s -o - | FileCheck %s --implicit-check-not='Flang function root'
! RUN: spruce -O2 -S -emit-llvm %s -o - | FileCheck %s --check-prefix=VECTOR

! CHECK-LABEL: define {{.*}} @components_
! CHECK: call void @llvm.experimental.noalias.scope.decl
! CHECK: load float, {{.*}} !alias.scope ![[FROM:[0-9]+]], !noalias ![[TO:[0-9]+]]
! CHECK: store float {{.*}} !alias.scope ![[TO]], !noalias ![[FROM]]
! VECTOR-LABEL: define {{.*}} @components_
! VECTOR-NOT: vector.memcheck
! VECTOR: store <{{[0-9]+}} x float>
subroutine components(s, n)
  type state
    real, allocatable :: old(:), new(:)
  end type
  type(state) :: s
  integer, value :: n
  do i = 1, n
    s%new(i) = 2*s%old(i)
  end do
end subroutine

! CHECK-LABEL: define {{.*}} @targets_
! CHECK-NOT: !alias.scope
! CHECK: ret void
! VECTOR-LABEL: define {{.*}} @targets_
subroutine targets(x, p)
  real, target :: x(:)
  real, pointer :: p(:)
  x(1) = 2*p(2)
  p(3) = x(4)
end subroutine

! CHECK: !{!"descriptor", ![[ROOT:[0-9]+]], i64 0}
! CHECK: ![[ROOT]] = !{!"Spruce"}
! CHECK: !{!"data", ![[ROOT]], i64 0}
