// RUN: spruce-opt %s --spruce-calling-convention=target=powerpc64le-linux-gnu | FileCheck %s

// CHECK: @runtime(i32 {llvm.signext}, i1 {llvm.zeroext}, ui16 {llvm.zeroext}) -> (i32 {llvm.signext})
func.func private @runtime(i32, i1, ui16) -> i32 attributes {fir.runtime}

// CHECK-LABEL: @bind_c(%arg0: i1 {llvm.zeroext}, %arg1: i8 {llvm.zeroext},
// CHECK: fir.call %{{.*}} : (i1 {llvm.zeroext}, i8 {llvm.zeroext}) -> (i16 {llvm.signext})
func.func @bind_c(%l: !fir.logical<1>, %c: !fir.char<1>, %f: (!fir.logical<1>, !fir.char<1>) -> i16)
    attributes {fir.proc_attrs = #fir.proc_attrs<bind_c>} {
  %0 = fir.call %f(%l, %c) proc_attrs<bind_c> : (!fir.logical<1>, !fir.char<1>) -> i16
  return
}

// Without BIND(C) the other side may be flang-22's, which extends nothing.
// CHECK-LABEL: @fortran(%arg0: i8, %arg1: !fir.logical<1>) -> (i32 {llvm.signext})
// CHECK: fir.call @external(%arg0, %arg1) : (i8 {llvm.signext}, !fir.logical<1> {llvm.zeroext}) -> i32{{$}}
func.func @fortran(%i: i8, %l: !fir.logical<1>) -> i32 {
  %0 = fir.call @external(%i, %l) : (i8, !fir.logical<1>) -> i32
  return %0 : i32
}
// CHECK: @external(i8 {llvm.signext}, !fir.logical<1> {llvm.zeroext}) -> i32{{$}}
func.func private @external(i8, !fir.logical<1>) -> i32
