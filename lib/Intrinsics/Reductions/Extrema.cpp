//===- Extrema.cpp - MAXVAL, MINVAL, MAXLOC and MINLOC --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Where the standard leaves a result open, these agree with Flang's runtime: a
// number beats a NaN, and the first of equal elements stands.
//
//===----------------------------------------------------------------------===//

#include "spruce/Intrinsics/Reductions.h"

using namespace mlir;
using namespace spruce;

namespace {
/// The state is the best element so far and, for a location or a real type, its
/// position. That is zero until an element has been taken.
class Extremum : public Reducer {
public:
  Extremum(const Reduction &reduction, bool isMaximum, bool givesPosition)
      : Reducer(reduction, givesPosition), isMaximum(isMaximum),
        back(parameters.empty() ? builder.boolean(false) : parameters.back()) {}
  Value reduce() override;

private:
  Values start() override;
  Values step(ValueRange state, Value element, Value position) override;

  /// Whether `a` is strictly better than `b`.
  Value beats(Value a, Value b) {
    if (!isMaximum)
      std::swap(a, b);
    if (isa<FloatType>(type))
      return builder.make<arith::CmpFOp>(arith::CmpFPredicate::OGT, a, b);
    return builder.less(b, a);
  }
  Value isNaN(Value x) {
    if (!isa<FloatType>(type))
      return builder.boolean(false);
    return builder.make<arith::CmpFOp>(arith::CmpFPredicate::UNO, x, x);
  }
  /// The value that beats no other, or with `isFinite` no other finite one.
  Value getWorst(bool isFinite);

  bool isMaximum;
  Value back;
};
} // namespace

Value Extremum::getWorst(bool isFinite) {
  if (auto real = dyn_cast<FloatType>(type)) {
    const llvm::fltSemantics &format = real.getFloatSemantics();
    return builder.createRealConstant(
        builder.loc, type,
        isFinite ? APFloat::getLargest(format, isMaximum)
                 : APFloat::getInf(format, isMaximum));
  }
  unsigned width = type.getIntOrFloatBitWidth();
  return builder.make<arith::ConstantOp>(builder.getIntegerAttr(
      type, isMaximum ? APInt::getSignedMinValue(width)
                      : APInt::getSignedMaxValue(width)));
}

Values Extremum::start() {
  Values state = {getWorst(/*isFinite=*/true)};
  if (givesPosition || isa<FloatType>(type))
    state.push_back(builder.index(0));
  return state;
}

Values Extremum::step(ValueRange state, Value element, Value position) {
  Value best = state[0], takes = beats(element, best);
  if (state.size() == 1)
    return {builder.select(takes, element, best)};
  takes = builder.either(takes, builder.equal(state[1], builder.index(0)));
  Value replacesNaN = isNaN(best);
  if (givesPosition) {
    takes = builder.either(
        takes, builder.both(back, emitEqual(builder, element, best)));
    Value isNumber = builder.negate(isNaN(element));
    replacesNaN = builder.both(replacesNaN, builder.either(back, isNumber));
  }
  takes = builder.either(takes, replacesNaN);
  Value value = builder.select(takes, element, best);
  return {value, givesPosition ? builder.select(takes, position, state[1])
                               : builder.index(1)};
}

/// The lanes ignore NaNs, and cannot tell which zero came first. If that could
/// matter, the elements are gone through again.
Value Extremum::reduce() {
  // LLVM vectorizes the extremum of integers by itself, but not its location.
  bool needsLanes =
      type.isF32() || type.isF64() || (givesPosition && isa<IntegerType>(type));
  if (!lanes.exact || !needsLanes || isShort() ||
      !matchPattern(back, m_Constant()))
    return reduceInOrder();

  Values initial = {getWorst(bitEnumContainsAll(builder.getFastMathFlags(),
                                                arith::FastMathFlags::ninf))};
  if (givesPosition)
    initial.push_back(builder.index(0));
  bool isBack = matchPattern(back, m_One());
  auto keep = [&](Value takes, ValueRange challenger, ValueRange holder) {
    Values kept;
    for (auto [a, b] : llvm::zip(challenger, holder))
      kept.push_back(builder.select(takes, a, b));
    return kept;
  };
  auto update = [&](ValueRange best, ValueRange at) {
    Value element = elements.value(at), takes = beats(element, best[0]);
    if (isBack)
      takes = builder.either(takes, emitEqual(builder, element, best[0]));
    return keep(takes, Values{element, getPosition(at)}, best);
  };
  auto combine = [&](ValueRange a, ValueRange b) {
    Value takes = beats(b[0], a[0]);
    if (givesPosition) {
      Value comesFirst =
          isBack ? builder.less(a[1], b[1]) : builder.less(b[1], a[1]);
      takes = builder.either(
          takes, builder.both(emitEqual(builder, a[0], b[0]), comesFirst));
    }
    return keep(takes, b, a);
  };
  Values best = foldLanes(elements.extents[0], initial, update, combine);

  Value isConclusive = beats(best[0], initial[0]);
  if (!givesPosition) {
    Value zero = builder.createRealZeroConstant(builder.loc, type);
    isConclusive = builder.both(
        isConclusive, builder.negate(emitEqual(builder, best[0], zero)));
  }
  return orElseInOrder(isConclusive, best.back());
}

void intrinsics::addExtrema(Registry &registry) {
  registry.push_back(describeReduction<Extremum, true, false>("maxval"));
  registry.push_back(describeReduction<Extremum, false, false>("minval"));
  registry.push_back(describeReduction<Extremum, true, true>("maxloc"));
  registry.push_back(describeReduction<Extremum, false, true>("minloc"));
}
