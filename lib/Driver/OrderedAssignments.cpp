//===- OrderedAssignments.cpp - WHERE and FORALL left to Flang ------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "spruce/Driver/OrderedAssignments.h"
#include "flang/Optimizer/HLFIR/HLFIROps.h"
#include "flang/Optimizer/HLFIR/Passes.h"
#include "mlir/Pass/PassManager.h"
#include "spruce/Analysis/MemoryAnalysis.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace mlir;
using namespace spruce;

/// Flang's pass asks its questions through a function that takes no context.
static const ModuleFacts *currentFacts = nullptr;

bool spruce::mayOverlapInOrderedAssignment(Value a, Value b) {
  // The pass erases IR between its questions.
  MemoryAnalysis analysis(*currentFacts);
  auto describe = [&](Value address) {
    // The pass asks about storage, whose attributes are on its declaration.
    for (Operation *user : address.getUsers())
      if (auto declare = dyn_cast<hlfir::DeclareOp>(user);
          declare && declare.getMemref() == address &&
          cast<fir::FortranVariableOpInterface>(user).isTarget()) {
        address = declare.getBase();
        break;
      }
    Access access = analysis.getAccess(address);
    access.isDescriptor = fir::isBoxAddress(address.getType());
    for (PathStep &step : access.path)
      llvm::fill(step.subscripts, Subscript());
    return access;
  };
  return mayOverlap(describe(a), describe(b));
}

namespace {
struct LowerOrderedAssignments
    : PassWrapper<LowerOrderedAssignments, OperationPass<ModuleOp>> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(LowerOrderedAssignments)

  void runOnOperation() override {
    llvm::SaveAndRestore<const ModuleFacts *> facts(
        currentFacts, &getAnalysis<ModuleFacts>());
    OpPassManager flangs(ModuleOp::getOperationName());
    flangs.addPass(hlfir::createLowerHLFIROrderedAssignments());
    if (failed(runPipeline(flangs, getOperation())))
      signalPassFailure();
  }
};
} // namespace

std::unique_ptr<Pass> spruce::createLowerOrderedAssignments() {
  return std::make_unique<LowerOrderedAssignments>();
}
