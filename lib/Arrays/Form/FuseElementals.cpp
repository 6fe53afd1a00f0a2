//===- FuseElementals.cpp - Compute elements where they are used ----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#define GEN_PASS_DEF_FUSEELEMENTALS
#include "mlir/Dialect/Complex/IR/Complex.h"
#include "spruce/Analysis/MemoryAnalysis.h"
#include "spruce/Analysis/OwnedParts.h"
#include "spruce/Arrays/Passes.h"
#include "spruce/Support/Elementals.h"

using namespace mlir;
using namespace spruce;

/// Whether computing an element again costs less than storing it.
static bool isCheap(hlfir::ElementalOp elemental) {
  unsigned arithmetic = 0;
  WalkResult walk = elemental.getBody()->walk([&](Operation *op) {
    if (isa<CallOpInterface, LoopLikeOpInterface, ReduceOp, IntrinsicOp,
            arith::DivFOp, fir::DivcOp, complex::DivOp, hlfir::ConcatOp>(op) ||
        (isa<math::MathDialect>(op->getDialect()) && !isa<math::AbsFOp>(op)))
      return WalkResult::interrupt();
    arithmetic += isa<arith::ArithFastMathInterface>(op);
    return WalkResult::advance();
  });
  return !walk.wasInterrupted() && arithmetic <= tuning::maxRepeatedArithmetic;
}

/// The operation of `block` that holds `apply`, if only plain control flow and
/// array operations lie between.
static Operation *findHolder(Block *block, Operation *apply) {
  Operation *op = apply;
  while (op->getBlock() != block) {
    op = op->getParentOp();
    if (!runsInPlace(op))
      return nullptr;
  }
  return op;
}

/// Whether `apply` asks for each element once, in order, if its holder runs in
/// array element order.
static bool visitsInOrder(hlfir::ApplyOp apply, Operation *holder) {
  auto sweep = dyn_cast<SweepOp>(holder);
  return apply->getParentOp() == holder &&
         (sweep ? !sweep.isMasked() && !sweep.getForall()
                : isa<hlfir::ElementalOp>(holder) &&
                      !apply->hasAttr(marks::view)) &&
         llvm::equal(apply.getIndices(), apply->getBlock()->getArguments());
}

/// Why the elements must be stored, or nothing if they need not be.
static StringRef findObstacle(hlfir::ElementalOp elemental,
                              const ModuleFacts &facts) {
  Entity result(elemental.getResult());
  // A value is copied without its type's defined assignment.
  Type type = result.getFortranElementType();
  if (result.isPolymorphic() || ownsStorage(type) ||
      !facts.needsNoFinalization(type))
    return "its type is not plain data";

  MemoryAnalysis analysis(facts);
  size_t uses = 0;
  for (Operation *user : elemental->getUsers()) {
    if (ignoresElements(user))
      continue;
    if (isa<hlfir::AssociateOp>(user))
      return "an argument, selector or output item needs its value in memory";
    auto apply = dyn_cast<hlfir::ApplyOp>(user);
    Operation *holder = findHolder(elemental->getBlock(), user);
    if (!apply || !holder || !canInlineAt(apply))
      return "it is the operand of an operation that needs a whole array";
    if (elemental.isOrdered() && (uses || !visitsInOrder(apply, holder)))
      return "an impure procedure must be called once for each element, in "
             "order";
    if (apply->hasAttr(marks::repeats) && !isCheap(elemental))
      return "its elements are costly, and each is used many times";
    if (!analysis.canSinkInto(elemental, holder))
      return "its operands may change before its elements are used";
    uses += apply->getParentOfType<ReduceOp>() ? tuning::copiesInReduction : 1;
  }
  if (uses == 0 && elemental.isOrdered())
    return "an impure procedure must be called for each element";
  if (uses > 1 &&
      countOperations(elemental) * (uses - 1) > tuning::maxCopiedOperations)
    return "it is long, and used in several places";
  return {};
}

static void passOnOrder(hlfir::ElementalOp elemental) {
  for (Operation *user : elemental->getUsers()) {
    if (!isa<hlfir::ApplyOp>(user))
      continue;
    if (auto sweep = dyn_cast<SweepOp>(user->getParentOp()))
      sweep.setOrdered(true);
    else
      cast<hlfir::ElementalOp>(user->getParentOp()).setUnordered(false);
  }
}

/// Takes an expression's shape from its producer, so that equal extents have
/// equal forms.
static void resolveShape(hlfir::ShapeOfOp inquiry) {
  Operation *producer = inquiry.getExpr().getDefiningOp();
  if (!isa_and_nonnull<hlfir::ElementalOp, hlfir::EvaluateInMemoryOp,
                       hlfir::AsExprOp>(producer))
    return;
  CodeBuilder builder(producer);
  inquiry.replaceAllUsesWith(
      builder.shapeOf(builder.extentsOf(inquiry.getExpr())));
  inquiry.erase();
}

static void resolveExtent(hlfir::GetExtentOp inquiry) {
  SmallVector<Value> extents = getShapeExtents(inquiry.getShape());
  if (extents.empty())
    return;
  inquiry.replaceAllUsesWith(
      CodeBuilder(inquiry).toIndex(extents[inquiry.getDim().getZExtValue()]));
  inquiry.erase();
}

namespace {
struct FuseElementals : spruce::impl::FuseElementalsBase<FuseElementals> {
  void runOnOperation() override {
    llvm::for_each(collect<hlfir::ShapeOfOp>(getOperation()), resolveShape);
    llvm::for_each(collect<hlfir::GetExtentOp>(getOperation()), resolveExtent);
    const auto &facts = getAnalysis<ModuleFacts>();
    // Operands come first, so an expression is judged with all that it has
    // taken in.
    for (auto elemental : collect<hlfir::ElementalOp>(getOperation())) {
      elemental->removeAttr(marks::reason);
      if (StringRef obstacle = findObstacle(elemental, facts);
          !obstacle.empty()) {
        setReason(elemental, obstacle);
        continue;
      }
      if (elemental.isOrdered())
        passOnOrder(elemental);
      inlineElemental(elemental);
    }
  }
};
} // namespace
