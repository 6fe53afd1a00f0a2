// RUN: spruce-opt %s --spruce-result-buffers | FileCheck %s --implicit-check-not=save_result

!t = !fir.type<t{a:i32}>

// CHECK-LABEL: func.func @array(%arg0: !fir.ref<!fir.array<?xf32>>, %arg1: index {fir.bindc_name = "n"}) {
// CHECK-NEXT: fir.call @fill(%arg0)
// CHECK-NEXT: return{{$}}
func.func @array(%n: index {fir.bindc_name = "n"}) -> !fir.array<?xf32> {
  %0 = fir.alloca !fir.array<?xf32>, %n
  fir.call @fill(%0) : (!fir.ref<!fir.array<?xf32>>) -> ()
  %1 = fir.load %0 : !fir.ref<!fir.array<?xf32>>
  return %1 : !fir.array<?xf32>
}

// Only a local variable can give way to the buffer.
// CHECK-LABEL: func.func @copy(
// CHECK-NEXT: %[[VALUE:.*]] = fir.load %arg1
// CHECK-NEXT: fir.store %[[VALUE]] to %arg0
func.func @copy(%from: !fir.ref<!t>) -> !t {
  %0 = fir.load %from : !fir.ref<!t>
  return %0 : !t
}

// CHECK-LABEL: func.func @calls
// CHECK-NEXT: fir.call @copy(%arg0, %arg1) proc_attrs<pure> fastmath<contract>
// CHECK-SAME: : (!fir.ref<!fir.type<t{a:i32}>>, !fir.ref<!fir.type<t{a:i32}>> {llvm.nonnull}) -> ()
// CHECK-NEXT: %[[VALUE:.*]] = fir.call %arg2() proc_attrs<bind_c>
// CHECK-NEXT: fir.store %[[VALUE]] to %arg0
// CHECK-NEXT: fir.address_of(@array) : (!fir.ref<!fir.array<?xf32>>, index) -> ()
func.func @calls(%to: !fir.ref<!t>, %from: !fir.ref<!t>, %c: () -> !t) {
  %0 = fir.call @copy(%from) proc_attrs<pure> fastmath<contract> : (!fir.ref<!t> {llvm.nonnull}) -> !t
  fir.save_result %0 to %to : !t, !fir.ref<!t>
  %1 = fir.call %c() proc_attrs<bind_c> : () -> !t
  fir.save_result %1 to %to : !t, !fir.ref<!t>
  %2 = fir.address_of(@array) : (index) -> !fir.array<?xf32>
  return
}
