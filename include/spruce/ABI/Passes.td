//===- Passes.td - The calling-convention passes --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

include "mlir/Pass/PassBase.td"

def ApplyTarget : Pass<"spruce-apply-target", "mlir::ModuleOp"> {
  let summary = "Give each procedure the module's processor and features";
  let description = [{
    LLVM reads the processor, its tuning and its features from each function.
    A target that Spruce cannot generate code for is refused here, before any
    other pass asks about it.
  }];
}

def ResultBuffers : Pass<"spruce-result-buffers", "mlir::ModuleOp"> {
  let summary = "Have functions build large results in the caller's storage";
  let description = [{
    A function that returns an array, a descriptor or a derived type takes the
    address of its result as a first argument, and returns nothing. C_PTR,
    C_FUNPTR and the results of BIND(C) functions stay values, because C's
    rules decide how they return. No `fir.save_result` is left.
  }];
  let dependentDialects = ["fir::FIROpsDialect"];
}

def CallingConvention : Pass<"spruce-calling-convention", "mlir::ModuleOp"> {
  let summary = "Pass arguments and results as the target's C compiler does";
  let description = [{
    Makes one plan for each signature, and applies it to definitions,
    declarations, returns, calls, type-bound calls and procedure addresses.
    A CHARACTER dummy becomes an address and, without BIND(C), a length after
    all other arguments. Clang classifies everything that is passed by value.
    It runs after `spruce-result-buffers`.
  }];
  let dependentDialects = ["fir::FIROpsDialect", "mlir::DLTIDialect",
                           "mlir::arith::ArithDialect",
                           "mlir::LLVM::LLVMDialect"];
  let options = [
    Option<"triple", "target", "std::string", /*default=*/"",
           "Make this triple the module's target">,
    Option<"abiName", "abi", "std::string", /*default=*/"",
           "The ABI variant, as for -mabi (default: the target's usual one)">,
    Option<"keepCharacter", "no-character-conversion", "bool",
           /*default=*/"false",
           "Leave the address and length of CHARACTER dummies together">
  ];
}
