//===- Shifts.cpp - CSHIFT and EOSHIFT ------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "spruce/Analysis/MemoryAnalysis.h"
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
  if (!isViewable(op, expansion))
    return {};
  if (!op.get("dim") || array.getRank() == 1)
    return {{0, builder.boolean(true)}};
  Value dim = builder.toIndex(op.get("dim"));
  std::optional<int64_t> constant = fir::getIntIfConstant(dim);
  if (!constant &&
      (hasShape(op.get("shift")) || hasShape(op.get("boundary")))) {
    decline(op, "since DIM is no constant");
    return {};
  }
  SmallVector<Direction> directions;
  for (int d = 0; d < array.getRank(); ++d)
    if (constant.value_or(d + 1) == d + 1)
      directions.push_back(
          {unsigned(d), builder.equal(dim, builder.index(d + 1))});
  return directions;
}

/// Whether `index` is from one to `extent`. The loop is cut where that changes.
static Value isWithin(CodeBuilder &builder, Value index, Value extent) {
  // Folding a negation into a comparison would drop its mark.
  Value isPast = builder.atMostSplitting(
      builder.subtract(builder.index(1), index), builder.index(0));
  return builder.both(isPast, builder.atMostSplitting(index, extent));
}

/// The variable to which the elementwise expression around `value` is assigned.
static Value findLeftSide(Value value) {
  for (Operation *user : value.getUsers()) {
    if (auto assign = dyn_cast<hlfir::AssignOp>(user))
      return assign.getLhs();
    if (!isa<hlfir::ApplyOp>(user))
      continue;
    if (auto elemental = user->getParentOfType<hlfir::ElementalOp>())
      return findLeftSide(elemental);
    if (auto sweep = user->getParentOfType<SweepOp>())
      return getYielded(sweep.getAddress());
  }
  return nullptr;
}

/// Whether the statement assigns to the array that `op` shifts.
static bool shiftsLeftSide(IntrinsicOp op, const ModuleFacts &facts) {
  Entity array(op.get("array"));
  Value left = findLeftSide(op);
  if (!left || !array.isVariable() || !canHoldSweep(op))
    return false;
  auto type = cast<fir::SequenceType>(array.getElementOrSequenceType());
  if (!type.hasDynamicExtents() &&
      int64_t(type.getConstantArraySize()) <= tuning::registerBufferSize)
    return false;
  MemoryAnalysis analysis(facts);
  Access read = analysis.getAccess(array), write = analysis.getAccess(left);
  return read.root.view == write.root.view && mayOverlap(read, write);
}

/// Saves the slices that wrap around, and takes the rest at one distance, as
/// EOSHIFT does. The statement can then run in place.
static Value expandWithSavedEnd(CodeBuilder &builder, IntrinsicOp op,
                                unsigned d) {
  Entity array(op.get("array"));
  Values extents = builder.extentsOf(array);
  Value zero = builder.index(0),
        extent = builder.max(extents[d], builder.index(1));
  auto wrap = [&](Value offset) {
    Value rest = builder.remainder(offset, extent);
    return builder.select(builder.less(rest, zero), builder.add(rest, extent),
                          rest);
  };
  // Any but a small constant becomes the shorter way round.
  Value amount = builder.toIndex(op.get("shift"));
  if (int64_t known = fir::getIntIfConstant(amount).value_or(INT64_MAX);
      known < -tuning::longestUnrolled || known > tuning::longestUnrolled) {
    amount = wrap(amount);
    Value back = builder.subtract(amount, extent);
    amount = builder.select(builder.less(builder.add(amount, back), zero),
                            amount, back);
  }
  Value leftward = builder.min(amount, zero);
  Values endExtents = extents;
  endExtents[d] = builder.max(amount, builder.subtract(zero, amount));

  Type element = array.getFortranElementType();
  Value length = builder.lengthOf(array);
  Value end = builder.makeInMemory(
      hlfir::ExprType::get(
          builder.getContext(),
          SmallVector<int64_t>(extents.size(),
                               hlfir::ExprType::getUnknownExtent()),
          element, /*polymorphic=*/false),
      endExtents, "it holds the elements that CSHIFT wraps around",
      [&](Entity saved) {
        builder.forEachElement(endExtents, [&](ValueRange at) {
          Values from = at;
          from[d] = builder.add(at[d], leftward);
          if (fir::getIntIfConstant(amount))
            from[d] = builder.add(wrap(builder.add(from[d], -1)), 1);
          else
            from[d] =
                builder.add(from[d], builder.select(builder.less(amount, zero),
                                                    extent, zero));
          Value value = builder.valueOf(array, from);
          builder.assign(value, builder.elementOf(saved, at));
        });
      },
      length);
  builder.destroyWith(end, op);

  return makeView(builder, op, extents, [&](ValueRange at) {
    Values from = at, inEnd = at;
    from[d] = builder.add(at[d], amount);
    Value isRightward = builder.less(zero, amount);
    inEnd[d] = builder.add(
        at[d], builder.select(isRightward, builder.subtract(amount, extents[d]),
                              zero));
    Value isInside = isWithin(builder, from[d], extents[d]);
    return builder.chooseElement(
        isInside, element, length, [&] { return builder.viewOf(array, from); },
        [&] { return builder.viewOf(end, inEnd); });
  });
}

static Value expandCircular(CodeBuilder &builder, IntrinsicOp op,
                            const Expansion &expansion) {
  SmallVector<Direction> directions = getDirections(builder, op, expansion);
  if (directions.empty())
    return nullptr;
  Entity array(op.get("array")), shift(op.get("shift"));
  if (shift.isScalar() && directions.size() == 1 &&
      shiftsLeftSide(op, expansion.facts))
    return expandWithSavedEnd(builder, op, directions.front().dimension);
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
  if (directions.empty())
    return nullptr;

  Value length = builder.lengthOf(array);
  auto getDefault = [&]() -> Value {
    auto text = dyn_cast<fir::CharacterType>(element);
    if (!text)
      return builder.zero(element);
    // Assignment pads an empty string with blanks.
    Type empty = fir::CharacterType::get(text.getContext(), text.getFKind(), 0);
    return builder.declareArray(builder.make<fir::AllocaOp>(empty), empty, {},
                                builder.index(0));
  };
  auto getFill = [&](ValueRange at) -> Value {
    auto getGiven = [&] {
      return builder.viewOf(boundary, at, /*repeats=*/true);
    };
    if (!boundary)
      return getDefault();
    // A derived type has no default, so its BOUNDARY must be present.
    if (!Entity(boundary).mayBeOptional() || isa<fir::RecordType>(element))
      return getGiven();
    return builder.chooseElement(builder.isPresent(boundary), element, length,
                                 getGiven, getDefault);
  };
  Value fill =
      hasShape(boundary) || !fir::isa_trivial(element) ? nullptr : getFill({});
  Values extents = builder.extentsOf(array);
  auto getAmount = [&](Direction along, ValueRange across) {
    Value amount =
        builder.toIndex(builder.viewOf(shift, across, /*repeats=*/true));
    amount = builder.select(along.applies, amount, builder.index(0));
    // A shift of any size is valid, and must not overflow.
    if (llvm::isInt<32>(fir::getIntIfConstant(amount).value_or(INT64_MAX)))
      return amount;
    Value extent = extents[along.dimension];
    amount = builder.min(amount, extent);
    return builder.max(amount, builder.subtract(builder.index(0), extent));
  };
  Values amounts;
  if (shift.isScalar())
    for (Direction along : directions)
      amounts.push_back(getAmount(along, {}));
  return makeView(builder, op, extents, [&](ValueRange at) {
    Values from = at, across = withoutIndex(at, directions.front().dimension);
    Value isInside = builder.boolean(true);
    for (auto [i, along] : llvm::enumerate(directions)) {
      unsigned d = along.dimension;
      Value amount = shift.isScalar() ? amounts[i] : getAmount(along, across);
      from[d] = builder.add(at[d], amount);
      isInside = builder.both(isInside, isWithin(builder, from[d], extents[d]));
    }
    return builder.chooseElement(
        isInside, element, length, [&] { return builder.viewOf(array, from); },
        [&] { return fill ? fill : getFill(across); });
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
