//===- ImpliedDo.cpp - Repair the lowering of an implied DO in I/O --------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// In a statement that handles errors, each item of an implied DO is lowered
// inside a `fir.if` that yields whether its transfer succeeded. Flang takes
// that from the first result of the region's last operation. If the item needs
// cleaning up, as a function's allocatable result does, the last operation has
// no result, and using one corrupts memory. So no later pass can repair it; the
// linker sends the calls that create a `fir.result` here.
//
//===----------------------------------------------------------------------===//

#include "Wrap.h"
#include "flang/Optimizer/Dialect/FIROps.h"
#include "spruce/Flang/Conventions/RuntimeCall.h"

using namespace mlir;

using CreateResult = fir::ResultOp(OpBuilder &, Location, ValueRange);
SPRUCE_WRAP(CreateResult, flangsCreateResult, checkedCreateResult,
            "_ZN3fir8ResultOp6createERN4mlir9OpBuilderENS1_8LocationENS1_"
            "10ValueRangeE");

/// `value` may not exist, so its type is asked for last.
static bool isMistakenForStatus(Value value, Block &block) {
  auto parent = dyn_cast_or_null<fir::IfOp>(block.getParentOp());
  if (!parent || block.empty() || parent.getNumResults() != 1 ||
      !parent.getResult(0).getType().isInteger(1))
    return false;
  Operation &last = block.back();
  // An operation's first result lies just before it.
  auto *firstResult = reinterpret_cast<detail::InlineOpResult *>(&last) - 1;
  return isa<fir::CallOp, fir::IfOp>(last) && value.getImpl() == firstResult &&
         (last.getNumResults() == 0 || !value.getType().isInteger(1));
}

static Value findStatus(Block &block) {
  for (Operation &op : llvm::reverse(block)) {
    // An input item with a vector subscript is a loop.
    if (auto loop = dyn_cast<fir::IterWhileOp>(op))
      return loop.getResult(loop.getFinalValue() ? 1 : 0);
    if (spruce::flang::RuntimeCall(&op).has(spruce::flang::DoesIO))
      return op.getResult(0);
  }
  llvm_unreachable("an item of an I/O list was not transferred");
}

fir::ResultOp checkedCreateResult(OpBuilder &builder, Location loc,
                                  ValueRange values) {
  Block *block = builder.getInsertionBlock();
  if (block && values.size() == 1 && isMistakenForStatus(values[0], *block))
    return flangsCreateResult(builder, loc, findStatus(*block));
  return flangsCreateResult(builder, loc, values);
}
