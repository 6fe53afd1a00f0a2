//===- TripPreview.cpp - Compute a loop's values ahead of it --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "spruce/Support/TripPreview.h"

using namespace mlir;
using namespace spruce;

Value TripPreview::get(Value value) {
  if (copies.contains(value) || !variation.isInside(value))
    return copies.lookupOrDefault(value);
  if (Value origin = variation.getOrigin(value)) {
    copies.map(value, builder.convert(value.getType(), get(origin)));
    return copies.lookup(value);
  }
  Operation *op = value.getDefiningOp();
  for (Value operand : op->getOperands())
    get(operand);
  Operation *copy = builder.clone(*op, copies);
  copy->removeAttr(marks::split);
  // A trip that never runs may overflow here, and the copy must stay defined.
  if (isa<arith::ArithIntegerOverflowFlagsInterface>(copy))
    copy->setAttr("overflowFlags",
                  arith::IntegerOverflowFlagsAttr::get(
                      op->getContext(), arith::IntegerOverflowFlags::none));
  if (!variation.get(value).isInvariant())
    moving.push_back(copy);
  return copies.lookup(value);
}

Value TripPreview::emitIsExact() {
  auto getWidth = [](Value value) {
    return value.getType().isIndex() ? 64
                                     : value.getType().getIntOrFloatBitWidth();
  };
  Value isExact = builder.boolean(true);
  for (Operation *op : moving) {
    Value result = op->getResult(0);
    bool isProduct = isa<arith::MulIOp>(op);
    // Only a product can take 64 bits all the way around.
    if (op->getNumOperands() == 1
            ? getWidth(op->getOperand(0)) <= getWidth(result)
            : getWidth(result) >= 64 && !isProduct)
      continue;
    Type wide = builder.getIntegerType(
        std::max(2 * getWidth(result), getWidth(op->getOperand(0))));
    auto widen = [&](unsigned number) {
      return builder.convert(wide, op->getOperand(number));
    };
    Value exact = widen(0);
    if (isProduct)
      exact = builder.make<arith::MulIOp>(exact, widen(1));
    else if (isa<arith::AddIOp>(op))
      exact = builder.make<arith::AddIOp>(exact, widen(1));
    else if (isa<arith::SubIOp>(op))
      exact = builder.make<arith::SubIOp>(exact, widen(1));
    isExact = builder.both(
        isExact, builder.make<arith::CmpIOp>(arith::CmpIPredicate::eq, exact,
                                             builder.convert(wide, result)));
  }
  return isExact;
}
