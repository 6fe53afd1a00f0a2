//===- Shifts.cpp - CSHIFT and EOSHIFT ------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "spruce/Intrinsics/Intrinsic.h"

using namespace mlir;
using namespace spruce;

namespace {
/// A dimension that a shift may act along, and whether it does.
struct Direction {
  unsigned dimension;
  Value applies;
};
} // namespace

/// There is one if DIM is a constant, and none if the shift cannot be a view.
static SmallVector<Direction> getDirections(CodeBuilder &builder,
                                            IntrinsicOp op,
                                            const Expansion &expansion) {
  Entity array(op.get("array"));
  if (!isViewable(array, expansion))
    return {};
  if (!op.get("dim") || array.getRank() == 1)
    return {{0, builder.boolean(true)}};
  Value dim = builder.toIndex(op.get("dim"));
  std::optional<int64_t> constant = fir::getIntIfConstant(dim);
  if (!constant && (hasShape(op.get("shift")) || hasShape(op.get("boundary"))))
    return {};
  SmallVector<Direction> directions;
  for (int d = 0; d < array.getRank(); ++d)
    if (constant.value_or(d + 1) == d + 1)
      directions.push_back(
          {unsigned(d), builder.equal(dim, builder.index(d + 1))});
  return directions;
}

static Value expandCircular(CodeBuilder &builder, IntrinsicOp op,
                            const Expansion &expansion) {
  SmallVector<Direction> directions = getDirections(builder, op, expansion);
  if (directions.empty())
    return nullptr;
  Entity array(op.get("array")), shift(op.get("shift"));
  Values extents = builder.extentsOf(array);

  // The shift as a number of places to the left, below the extent.
  auto normalize = [&](Direction along, ValueRange at) {
    Value extent = builder.max(extents[along.dimension], builder.index(1));
    Value amount = builder.toIndex(builder.viewOf(shift, at, /*repeats=*/true));
    amount = builder.select(along.applies, amount, builder.index(0));
    Value rest =
        builder.createOrFold<arith::RemSIOp>(builder.loc, amount, extent);
    Value isNegative = builder.less(rest, builder.index(0));
    return builder.select(isNegative, builder.add(rest, extent), rest);
  };
  Values amounts;
  if (shift.isScalar())
    for (Direction along : directions)
      amounts.push_back(normalize(along, {}));

  return makeView(builder, op, extents, [&](ValueRange at) -> Value {
    Values from = at;
    for (auto [i, along] : llvm::enumerate(directions)) {
      unsigned d = along.dimension;
      Value amount =
          shift.isScalar() ? amounts[i] : normalize(along, withoutIndex(at, d));
      Value isBeforeWrap =
          builder.atMostSplitting(at[d], builder.subtract(extents[d], amount));
      Value wrapped = builder.subtract(amount, extents[d]);
      from[d] =
          builder.add(at[d], builder.select(isBeforeWrap, amount, wrapped));
    }
    return builder.viewOf(array, from);
  });
}

static Value expandEndOff(CodeBuilder &builder, IntrinsicOp op,
                          const Expansion &expansion) {
  Entity array(op.get("array")), shift(op.get("shift"));
  Value boundary = op.get("boundary");
  Type element = array.getFortranElementType();
  SmallVector<Direction> directions = getDirections(builder, op, expansion);
  if (!fir::isa_trivial(element) || directions.empty())
    return nullptr;

  auto getFill = [&](ValueRange at) {
    return builder.choose(
        boundary ? builder.isPresent(boundary) : builder.boolean(false),
        element,
        [&] {
          return Values{builder.convert(
              element, builder.viewOf(boundary, at, /*repeats=*/true))};
        },
        [&] { return Values{builder.zero(element)}; });
  };
  Values fill = hasShape(boundary) ? Values() : getFill({});
  Value amounts = shift.isScalar() ? builder.toIndex(shift) : shift;
  Values extents = builder.extentsOf(array);

  return makeView(builder, op, extents, [&](ValueRange at) {
    Values from = at, across = withoutIndex(at, directions.front().dimension);
    Value isInside = builder.boolean(true);
    for (auto [d, applies] : directions) {
      Value amount =
          builder.toIndex(builder.viewOf(amounts, across, /*repeats=*/true));
      amount = builder.select(applies, amount, builder.index(0));
      // A shift of any size is valid, and must not overflow.
      amount = builder.min(amount, extents[d]);
      amount =
          builder.max(amount, builder.subtract(builder.index(0), extents[d]));
      from[d] = builder.add(at[d], amount);
      Value isBefore = builder.atMostSplitting(from[d], builder.index(0));
      isInside = builder.both(isInside, builder.negate(isBefore));
      isInside =
          builder.both(isInside, builder.atMostSplitting(from[d], extents[d]));
    }
    return builder.choose(
        isInside, element,
        [&] {
          return Values{builder.convert(element, builder.viewOf(array, from))};
        },
        [&] { return fill.empty() ? getFill(across) : fill; })[0];
  });
}

static Values getShiftedShape(CodeBuilder &builder, IntrinsicOp op) {
  return getExtents(builder, op.get("array"));
}

static void checkShift(Checker &builder, IntrinsicOp op) {
  checkDim(builder, op);
  Value dim = op.get("dim") ? op.get("dim") : builder.index(1);
  for (StringRef keyword : {"shift", "boundary"})
    checkConforms(builder, op, keyword, op.get("array"), dim);
}

void intrinsics::addShifts(Registry &registry) {
  registry.push_back(
      {"cshift", {"array"}, expandCircular, getShiftedShape, checkShift});
  registry.push_back(
      {"eoshift", {"array"}, expandEndOff, getShiftedShape, checkShift});
}
