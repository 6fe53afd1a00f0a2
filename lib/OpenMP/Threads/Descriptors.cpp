//===- Descriptors.cpp - Give each region descriptors of its own ----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#define GEN_PASS_DEF_PRIVATIZEDESCRIPTORS
#define GEN_PASS_DEF_VERIFYDESCRIPTORS
#include "flang/Optimizer/Dialect/FIRCG/CGOps.h"
#include "spruce/OpenMP/Passes.h"

using namespace mlir;

/// Whether `value` is a descriptor that code generation builds in a stack slot.
static bool isBuiltDescriptor(Value value) {
  Operation *op = value.getDefiningOp();
  if (!op || !isa<fir::BaseBoxType>(value.getType()))
    return false;
  if (isa<fir::ConvertOp, fir::VolatileCastOp, arith::SelectOp>(op))
    return llvm::any_of(op->getOperands(), isBuiltDescriptor);
  return isa<fir::EmboxOp, fir::ReboxOp, fir::cg::XEmboxOp, fir::cg::XReboxOp>(
      op);
}

/// Visits each region that will be outlined, outer ones first, with its uses of
/// descriptors that were built outside it.
static void forEachOutlinedRegion(
    Operation *root,
    function_ref<void(Region &, ArrayRef<OpOperand *>)> visit) {
  root->walk<WalkOrder::PreOrder>([&](Operation *op) {
    if (auto loop = dyn_cast<omp::TaskloopOp>(op))
      op = loop.getWrappedLoop();
    else if (!isa<omp::ParallelOp, omp::TaskOp, omp::TeamsOp, omp::TargetOp>(
                 op))
      return;
    SmallVector<OpOperand *> uses;
    op->getRegion(0).walk([&](Operation *user) {
      for (OpOperand &use : user->getOpOperands())
        if (isBuiltDescriptor(use.get()) &&
            !op->isAncestor(use.get().getDefiningOp()))
          uses.push_back(&use);
    });
    visit(op->getRegion(0), uses);
  });
}

namespace {
struct PrivatizeDescriptors
    : spruce::impl::PrivatizeDescriptorsBase<PrivatizeDescriptors> {
  void runOnOperation() override {
    // A descriptor comes after those from which it is built.
    llvm::SetVector<Operation *> originals;
    forEachOutlinedRegion(
        getOperation(), [&](Region &region, ArrayRef<OpOperand *> uses) {
          OpBuilder builder(region);
          IRMapping rebuilt;
          for (OpOperand *use : uses)
            use->set(rebuild(builder, use->get(), rebuilt, originals));
        });
    for (Operation *original : llvm::reverse(originals))
      if (original->use_empty())
        original->erase();
  }

  static Value rebuild(OpBuilder &builder, Value value, IRMapping &rebuilt,
                       llvm::SetVector<Operation *> &originals) {
    if (!rebuilt.contains(value) && isBuiltDescriptor(value)) {
      Operation *original = value.getDefiningOp();
      for (Value operand : original->getOperands())
        rebuild(builder, operand, rebuilt, originals);
      builder.clone(*original, rebuilt);
      originals.insert(original);
    }
    return rebuilt.lookupOrDefault(value);
  }
};

struct VerifyDescriptors
    : spruce::impl::VerifyDescriptorsBase<VerifyDescriptors> {
  void runOnOperation() override {
    forEachOutlinedRegion(
        getOperation(), [&](Region &region, ArrayRef<OpOperand *> uses) {
          for (OpOperand *use : uses) {
            emitError(use->getOwner()->getLoc())
                << "internal error: '" << region.getParentOp()->getName()
                << "' uses a descriptor that is made outside it";
            signalPassFailure();
          }
        });
    markAllAnalysesPreserved();
  }
};
} // namespace
