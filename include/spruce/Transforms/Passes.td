//===- Passes.td - The array passes ---------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

include "mlir/Pass/PassBase.td"

def ReleaseStack : Pass<"spruce-release-stack"> {
  let summary = "Give back the stack that one trip of a loop takes";
  let description = [{
    A temporary whose size is known only at run time moves the stack pointer.
    This pass restores the pointer on every back edge of a loop that holds one.
    It runs on the control-flow graph, so loops with EXIT or GOTO count too.
  }];
  let dependentDialects = ["mlir::LLVM::LLVMDialect",
                           "mlir::cf::ControlFlowDialect"];
}
