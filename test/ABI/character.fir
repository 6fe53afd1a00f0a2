// RUN: spruce-opt %s --spruce-calling-convention=target=x86_64-linux-gnu | FileCheck %s
// RUN: spruce-opt %s --spruce-calling-convention='target=x86_64-linux-gnu no-character-conversion' \
// RUN:   | FileCheck %s --check-prefix=KEPT

// A result's address and length stay in front; the other lengths go last.
// CHECK-LABEL: func.func @lengths(
// CHECK-SAME: %arg0: !fir.ref<!fir.char<1,?>>, %arg1: index,
// CHECK-SAME: %arg2: !fir.ref<!fir.char<4,?>> {fir.optional}, %arg3: () -> () {fir.char_proc},
// CHECK-SAME: %arg4: !fir.ref<i32> {fir.target}, %arg5: i64, %arg6: i64) -> !fir.boxchar<1>
// CHECK: %[[TEXT:.*]] = fir.emboxchar %arg2, %arg5
// CHECK: fir.insert_value %{{.*}}, %arg3, [0 : index]
// CHECK: %[[F:.*]] = fir.insert_value %{{.*}}, %arg6, [1 : index]
// CHECK: %[[PARTS:.*]]:2 = fir.unboxchar %[[TEXT]]
// CHECK: %[[ADDRESS:.*]] = fir.extract_value %[[F]], [0 : index]
// CHECK: %[[LENGTH:.*]] = fir.extract_value %[[F]], [1 : index]
// CHECK: fir.call @lengths(%arg0, %arg1, %[[PARTS]]#0, %[[ADDRESS]], %arg4, %[[PARTS]]#1, %[[LENGTH]])
// KEPT: func.func @lengths({{.*}}%arg2: !fir.boxchar<4> {fir.optional}, %arg3: tuple<() -> (), i64>
func.func @lengths(%r: !fir.ref<!fir.char<1,?>>, %n: index, %s: !fir.boxchar<4> {fir.optional},
                   %f: tuple<() -> (), i64> {fir.char_proc}, %i: !fir.ref<i32> {fir.target}) -> !fir.boxchar<1> {
  %0 = fir.call @lengths(%r, %n, %s, %f, %i) : (!fir.ref<!fir.char<1,?>>, index, !fir.boxchar<4>, tuple<() -> (), i64>, !fir.ref<i32>) -> !fir.boxchar<1>
  return %0 : !fir.boxchar<1>
}

// CHECK-LABEL: func.func @bind_c(%arg0: !fir.ref<!fir.char<1,?>>, %arg1: (!fir.boxchar<1>) -> ())
// CHECK: fir.emboxchar %arg0, %c1_i64
// CHECK: fir.call %{{.*}} proc_attrs<bind_c> : (!fir.ref<!fir.char<1,?>>) -> ()
func.func @bind_c(%s: !fir.boxchar<1>, %f: (!fir.boxchar<1>) -> ()) attributes {fir.proc_attrs = #fir.proc_attrs<bind_c>} {
  fir.call %f(%s) proc_attrs<bind_c> : (!fir.boxchar<1>) -> ()
  return
}

// CHECK: func.func private @internal(!fir.ref<!fir.char<1,?>>, !fir.ref<tuple<i32>> {fir.host_assoc, llvm.nest}, i64)
func.func private @internal(!fir.boxchar<1>, !fir.ref<tuple<i32>> {fir.host_assoc})

// The rest of the signature is converted all the same.
// KEPT: func.func private @mixed(!fir.boxchar<1>, f64, f64)
func.func private @mixed(!fir.boxchar<1>, complex<f64>)
