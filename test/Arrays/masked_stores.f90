! Before Zen 4, a masked store is slower than a plain store for each lane.
!
! DEFINE: %{ir} = spruce -O3 --target=x86_64-linux-gnu -S -emit-llvm %s -o -
! RUN: %{ir} -march=znver3 | FileCheck %s --check-prefix=LANES --implicit-check-not='call void @llvm.masked.store'
! RUN: %{ir} -march=haswell -mtune=znver2 | FileCheck %s --check-prefix=LANES
! RUN: %{ir} -march=znver3 -flto | FileCheck %s --check-prefix=MERGED --implicit-check-not=%sink
! RUN: %{ir} -march=znver4 | FileCheck %s --check-prefix=KEPT --implicit-check-not=%sink
! RUN: %{ir} -march=haswell | FileCheck %s --check-prefix=KEPT --implicit-check-not=%sink

! LANES: vector.body:
! LANES-COUNT-8: select i1 %{{.*}}, ptr %{{.*}}, ptr %sink, !unpredictable
! LANES-NOT: ptr %sink
! LANES: br i1

! MERGED: vector.body:
! MERGED-COUNT-2: call void @llvm.masked.store
! MERGED-NOT: @llvm.masked.store
! MERGED: br i1

! KEPT: call void @llvm.masked.store
subroutine settle(n, level, flow, depth)
  real(8) :: level(n), flow(n), depth(n)
  where (level > depth)
    flow = flow + level
    level = level - depth
  elsewhere (level < depth / 2)
    level = level + depth
  elsewhere
    flow = flow / 2
  end where
end subroutine
