// One plan serves every place where a signature occurs.
// RUN: spruce-opt %s --spruce-calling-convention=target=x86_64-linux-gnu | FileCheck %s

// CHECK: module attributes {{.*}}llvm.data_layout = "e-m:e{{.*}}llvm.target_triple = "x86_64-unknown-linux-gnu"
!big = !fir.type<big{a:!fir.array<100xi64>}>

// CHECK: func.func private @f(f64 {fir.bindc_name = "z"}, f64, !fir.ref<i32> {fir.target}) -> vector<2xf32>
func.func private @f(complex<f64> {fir.bindc_name = "z"}, !fir.ref<i32> {fir.target}) -> complex<f32>

// CHECK-LABEL: fir.global @pointer
// CHECK: fir.address_of(@f) : (f64, f64, !fir.ref<i32>) -> vector<2xf32>
fir.global @pointer : () -> () {
  %0 = fir.address_of(@f) : (complex<f64>, !fir.ref<i32>) -> complex<f32>
  %1 = fir.convert %0 : ((complex<f64>, !fir.ref<i32>) -> complex<f32>) -> (() -> ())
  fir.has_value %1 : () -> ()
}

// CHECK-LABEL: func.func @attributes
// CHECK: fir.call @f({{.*}}) proc_attrs<pure> fastmath<contract> {inline_attr = #fir.inline_attrs<no_inline>}
// CHECK-SAME: : (f64, f64, !fir.ref<i32> {llvm.nonnull}) -> vector<2xf32>
func.func @attributes(%z: complex<f64>, %i: !fir.ref<i32>) {
  %0 = fir.call @f(%z, %i) proc_attrs<pure> fastmath<contract> {inline_attr = #fir.inline_attrs<no_inline>}
      : (complex<f64>, !fir.ref<i32> {llvm.nonnull}) -> complex<f32>
  return
}

// CHECK-LABEL: func.func @dispatch
// CHECK: fir.dispatch "m"({{.*}} : f64, f64, !fir.ref<!fir.char<1,?>>, !fir.class<!fir.type<t>>, i64)
// CHECK-SAME: -> vector<2xf32> {pass_arg_pos = 3 : i32}
func.func @dispatch(%z: complex<f64>, %s: !fir.boxchar<1>, %o: !fir.class<!fir.type<t>>) {
  %0 = fir.dispatch "m"(%o : !fir.class<!fir.type<t>>)
      (%z, %s, %o : complex<f64>, !fir.boxchar<1>, !fir.class<!fir.type<t>>) -> complex<f32> {pass_arg_pos = 2 : i32}
  return
}

func.func private @add(complex<f32>, complex<f32>) -> complex<f32>

// CHECK-LABEL: omp.declare_reduction
// CHECK: fir.call @add({{.*}}) : (vector<2xf32>, vector<2xf32>) -> vector<2xf32>
omp.declare_reduction @sum : complex<f32> init {
^bb0(%mold: complex<f32>):
  omp.yield(%mold : complex<f32>)
} combiner {
^bb0(%a: complex<f32>, %b: complex<f32>):
  %0 = fir.call @add(%a, %b) : (complex<f32>, complex<f32>) -> complex<f32>
  omp.yield(%0 : complex<f32>)
}

// A large value is copied as memory, before its variable changes.
// CHECK-LABEL: func.func @copies
// CHECK-NOT: fir.load
// CHECK: llvm.intr.memcpy
// CHECK-NEXT: fir.call @change
// CHECK-NEXT: fir.call @takes_big({{.*}}llvm.byval = !fir.type<big
func.func @copies(%v: !fir.ref<!big>) {
  %0 = fir.load %v : !fir.ref<!big>
  fir.call @change(%v) : (!fir.ref<!big>) -> ()
  fir.call @takes_big(%0) : (!big) -> ()
  return
}
func.func private @change(!fir.ref<!big>)
func.func private @takes_big(!big)

// CHECK: func.func private @vectors(vector<8xf64>, vector<4xi1>) -> vector<8xf64>
func.func private @vectors(vector<8xf64>, vector<4xi1>) -> vector<8xf64>
// CHECK: func.func private @llvm.abs.i8(i8, i1) -> i8
func.func private @llvm.abs.i8(i8, i1) -> i8
