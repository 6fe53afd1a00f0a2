// RUN: spruce-opt --spruce-emit-nests %s | FileCheck %s --implicit-check-not=spruce.statement

// CHECK: #[[GROUP:.*]] = #llvm.access_group
// CHECK: #[[HINTS:.*]] = #llvm.loop_annotation<parallelAccesses = #[[GROUP]]>
// CHECK-LABEL: func @promised(
// CHECK: fir.do_loop {{.*}} iter_args(%[[I:.*]] = %{{.*}}) -> (i32) attributes {loopAnnotation = #[[HINTS]]}
// CHECK-NEXT: fir.load {{.*}}accessGroups = [#[[GROUP]]]
// CHECK-NEXT: fir.store %{{[^ ]*}} to %{{[^ ]*}} :
// CHECK-NEXT: fir.coordinate_of %{{.*}}, %[[I]]
// CHECK-NEXT: fir.store {{.*}}accessGroups = [#[[GROUP]]]
// CHECK: arith.addi %[[I]], %{{.*}} overflow<nsw>
func.func @promised(%n: index, %x: !fir.ref<f32>, %scratch: !fir.ref<f32>, %a: !fir.ref<!fir.array<9xf32>>) {
  %one = arith.constant 1 : index
  spruce.nest(%one) to(%n) step(%one) attributes {vector} {
  ^bb0(%i: i32):
    %value = fir.load %x : !fir.ref<f32>
    fir.store %value to %scratch : !fir.ref<f32>
    %element = fir.coordinate_of %a, %i : (!fir.ref<!fir.array<9xf32>>, i32) -> !fir.ref<f32>
    fir.store %value to %element {spruce.statement} : !fir.ref<f32>
    spruce.yield
  }
  return
}

// A short nest is one tile.
// CHECK-LABEL: func @tiled(
// CHECK: %[[SIDE:.*]] = arith.select %{{.*}}, %c192{{.*}}, %c32
// CHECK: fir.do_loop {{.*}} step %[[SIDE]]
// CHECK: fir.do_loop {{.*}} step
// CHECK-COUNT-2: fir.do_loop {{.*}} unordered
func.func @tiled(%n: index) {
  %one = arith.constant 1 : index
  spruce.nest(%one, %one) to(%n, %n) step(%one, %one) attributes {tiles = array<i64: 32, 32>, unordered} {
  ^bb0(%j: index, %i: index):
    spruce.yield
  }
  return
}
