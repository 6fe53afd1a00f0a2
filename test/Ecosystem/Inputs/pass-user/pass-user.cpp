//===- pass-user.cpp - A tool that links the installed passes -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "mlir/Pass/PassManager.h"
#include "spruce/Transforms/Passes.h"

int main() {
  mlir::MLIRContext context;
  mlir::PassManager passes(&context);
  passes.addPass(spruce::createScalarizeAssignments());
  passes.addPass(spruce::createLowerSweeps());
  passes.printAsTextualPipeline(llvm::outs());
  mlir::OwningOpRef<mlir::ModuleOp> module =
      mlir::ModuleOp::create(mlir::UnknownLoc::get(&context));
  return mlir::failed(passes.run(*module));
}
