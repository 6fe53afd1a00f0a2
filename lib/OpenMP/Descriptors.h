//===- Descriptors.h - Descriptors that cross into a region ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPRUCE_LIB_OPENMP_DESCRIPTORS_H
#define SPRUCE_LIB_OPENMP_DESCRIPTORS_H

#include "Support.h"
#include "flang/Optimizer/Dialect/FIRCG/CGOps.h"

namespace spruce::openmp {

/// Whether `value` is a descriptor that code generation builds in a stack slot.
inline bool isBuiltDescriptor(mlir::Value value) {
  mlir::Operation *op = value.getDefiningOp();
  if (!op || !llvm::isa<fir::BaseBoxType>(value.getType()))
    return false;
  if (llvm::isa<fir::ConvertOp, fir::VolatileCastOp, mlir::arith::SelectOp>(op))
    return llvm::any_of(op->getOperands(), isBuiltDescriptor);
  return llvm::isa<fir::EmboxOp, fir::ReboxOp, fir::cg::XEmboxOp,
                   fir::cg::XReboxOp>(op);
}

/// Visits each region that will be outlined, outer ones first, with its uses of
/// descriptors that were built outside it.
inline void forEachOutlinedRegion(
    mlir::Operation *root,
    llvm::function_ref<void(mlir::Region &, llvm::ArrayRef<mlir::OpOperand *>)>
        visit) {
  namespace omp = mlir::omp;
  root->walk<mlir::WalkOrder::PreOrder>([&](mlir::Operation *op) {
    if (auto loop = llvm::dyn_cast<omp::TaskloopOp>(op))
      op = loop.getWrappedLoop();
    else if (!llvm::isa<omp::ParallelOp, omp::TaskOp, omp::TeamsOp,
                        omp::TargetOp>(op))
      return;
    llvm::SmallVector<mlir::OpOperand *> uses;
    op->getRegion(0).walk([&](mlir::Operation *user) {
      for (mlir::OpOperand &use : user->getOpOperands())
        if (isBuiltDescriptor(use.get()) &&
            !op->isAncestor(use.get().getDefiningOp()))
          uses.push_back(&use);
    });
    visit(op->getRegion(0), uses);
  });
}

} // namespace spruce::openmp

#endif // SPRUCE_LIB_OPENMP_DESCRIPTORS_H
