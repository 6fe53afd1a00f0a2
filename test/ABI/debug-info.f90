! Rewritten procedures keep their dummies' debug information, and their
! processor.
! RUN: spruce -g -march=haswell -mtune=znver3 -S -emit-llvm %s -o - | FileCheck %s

! CHECK: define <2 x float> @shifted_(double %0, double %1, ptr %2, i64 %3) #[[ATTRIBUTES:[0-9]+]] !dbg
! CHECK-DAG: call {{.*}}@inner_({{.*}}), !dbg ![[CALL:[0-9]+]]
! CHECK-DAG: attributes #[[ATTRIBUTES]] = {{.*}}"target-cpu"="haswell"{{.*}}"tune-cpu"="znver3"
complex function shifted(z, text)
  ! CHECK-DAG: !DILocalVariable(name: "z", arg: 1,{{.*}} line: [[#@LINE+1]],
  complex(8), value :: z
  ! CHECK-DAG: !DILocalVariable(name: "text", arg: 2,{{.*}} line: [[#@LINE+1]],
  character(*) :: text
  complex, external :: inner
  ! CHECK-DAG: ![[CALL]] = !DILocation(line: [[#@LINE+1]],
  shifted = inner(z, text)
end
