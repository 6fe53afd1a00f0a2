//===- ShapeChecks.cpp - Check that operands conform ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Checks.h"
#include "spruce/Intrinsics/Intrinsic.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace spruce;

/// An element of an operand of an array operation, or of WHERE.
static void checkOperand(Checker &builder, Value array, ValueRange indices) {
  Values expected(llvm::map_range(indices, getSweptExtent));
  if (expected.empty() || llvm::is_contained(expected, Value()))
    return;
  Values used = expected;
  used.push_back(array);
  builder.outsideLoop(indices, used, [&] {
    requireExtents(builder, getExtents(builder, array),
                   describeOperand(array, "an operand"), expected,
                   "the array that it goes with");
  });
}

static void checkAssignment(Checker &builder, hlfir::AssignOp assign) {
  Value lhs = assign.getLhs(), rhs = assign.getRhs();
  if (assign.isAllocatableAssignment() || assign.isTemporaryLHS() ||
      !hasShape(lhs) || !hasShape(rhs))
    return;
  Values left = getExtents(builder, lhs);
  requireExtents(builder, left, describeOperand(lhs, "the left side"),
                 getExtents(builder, rhs),
                 describeOperand(rhs, "the right side"));
}

void spruce::checkShapes(Operation *op, MemoryAnalysis &analysis) {
  if (!isa<hlfir::DesignateOp, hlfir::ApplyOp, hlfir::AssignOp, IntrinsicOp>(
          op))
    return;
  Checker builder(op, analysis);
  llvm::TypeSwitch<Operation *>(op)
      .Case([&](hlfir::DesignateOp element) {
        if (!element.getComponent())
          checkOperand(builder, element.getMemref(), element.getIndices());
      })
      .Case([&](hlfir::ApplyOp element) {
        // A piece of a constructor is shorter than the whole.
        if (!op->hasAttr(marks::view))
          checkOperand(builder, element.getExpr(), element.getIndices());
      })
      .Case([&](hlfir::AssignOp assign) { checkAssignment(builder, assign); })
      .Case([&](IntrinsicOp reference) {
        if (auto check = getIntrinsic(reference).check)
          check(builder, reference);
      });
}
