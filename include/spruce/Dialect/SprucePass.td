//===- SprucePass.td - A pass that works beside the dialect ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

include "mlir/Pass/PassBase.td"

class SprucePass<string name> : Pass<name, "mlir::ModuleOp"> {
  let dependentDialects = ["spruce::SpruceDialect", "mlir::LLVM::LLVMDialect",
                           "mlir::math::MathDialect", "mlir::scf::SCFDialect"];
}
