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
#include "spruce/Support/Environment.h"

using namespace mlir;
using namespace spruce;

namespace {
/// The state is the best element so far and, where that cannot tell whether an
/// element has been taken, its position. That is zero until one has.
class Extremum : public Reducer {
public:
  Extremum(const Reduction &reduction, bool isMaximum, bool givesPosition)
      : Reducer(reduction, givesPosition), isMaximum(isMaximum),
        back(parameters.empty() ? builder.boolean(false) : parameters.back()) {}
  Method getMethod() const override;
  Blocking getBlocking() const override;

private:
  Values start() override;
  Values step(ValueRange state, Value element, Value position) override;
  Value finish(ValueRange state) override;
  bool hasShortStep() const override { return !needsPosition(); }

  Values startLane() override;
  Values updateLane(ValueRange best, ValueRange at) override;
  Values combineLanes(ValueRange a, ValueRange b) override;
  bool mayRepeat() const override { return true; }
  Value finishLanes(ValueRange best) override;

  /// A real state can start as a NaN, which any element replaces. That needs
  /// every element to count, and comparisons that signal nothing.
  bool needsPosition() const {
    return givesPosition ||
           (isa<FloatType>(type) &&
            (elements.mask || has(arith::FastMathFlags::nnan) ||
             isInStrictProcedure(builder.getBlock()->getParentOp())));
  }
  bool has(arith::FastMathFlags flag) const {
    return bitEnumContainsAll(builder.getFastMathFlags(), flag);
  }
  Values keep(Value takes, ValueRange challenger, ValueRange holder);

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
  if (needsPosition())
    return {getWorst(/*isFinite=*/true), builder.index(0)};
  return {isa<FloatType>(type) ? builder.real(type, NAN)
                               : getWorst(/*isFinite=*/true)};
}

Value Extremum::finish(ValueRange state) {
  if (needsPosition() || !isa<FloatType>(type))
    return Reducer::finish(state);
  Value isEmpty =
      builder.atMost(builder.product(elements.extents), builder.index(0));
  return builder.select(isEmpty, getWorst(/*isFinite=*/true), state[0]);
}

Values Extremum::step(ValueRange state, Value element, Value position) {
  Value best = state[0], takes = beats(element, best);
  if (state.size() == 1)
    return {builder.select(builder.either(takes, isNaN(best)), element, best)};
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

Reducer::Method Extremum::getMethod() const {
  // LLVM vectorizes the extremum of integers by itself, but not its location.
  bool needsLanes =
      type.isF32() || type.isF64() || (givesPosition && isa<IntegerType>(type));
  return lanes.exact && needsLanes && !isShort() &&
                 matchPattern(back, m_Constant())
             ? Method::InLanes
             : Method::InOrder;
}

Reducer::Blocking Extremum::getBlocking() const {
  Blocking blocking = Reducer::getBlocking();
  // The first of two zeros stands.
  blocking.isOrderFree &= !isa<FloatType>(type);
  // The value for a block with no elements would beat an infinity or a NaN.
  if (isa<FloatType>(type) && elements.mask && !givesPosition) {
    blocking.inBlocks = isMaximum ? "maxloc" : "minloc";
    blocking.givesPosition = true;
  }
  return blocking;
}

Values Extremum::startLane() {
  Values initial = {getWorst(has(arith::FastMathFlags::ninf))};
  if (givesPosition)
    initial.push_back(builder.index(0));
  return initial;
}

Values Extremum::keep(Value takes, ValueRange challenger, ValueRange holder) {
  Values kept;
  for (auto [a, b] : llvm::zip(challenger, holder))
    kept.push_back(builder.select(takes, a, b));
  return kept;
}

Values Extremum::updateLane(ValueRange best, ValueRange at) {
  Value element = elements.value(at), takes = beats(element, best[0]);
  if (matchPattern(back, m_One()))
    takes = builder.either(takes, emitEqual(builder, element, best[0]));
  return keep(takes, Values{element, getPosition(at)}, best);
}

Values Extremum::combineLanes(ValueRange a, ValueRange b) {
  Value takes = beats(b[0], a[0]);
  if (givesPosition) {
    Value comesFirst = matchPattern(back, m_One()) ? builder.less(a[1], b[1])
                                                   : builder.less(b[1], a[1]);
    takes = builder.either(
        takes, builder.both(emitEqual(builder, a[0], b[0]), comesFirst));
  }
  return keep(takes, b, a);
}

/// The lanes ignore NaNs, and cannot tell which zero came first. If that could
/// matter, the elements are gone through again.
Value Extremum::finishLanes(ValueRange best) {
  Value isConclusive = beats(best[0], startLane()[0]);
  if (!givesPosition)
    isConclusive = builder.both(
        isConclusive,
        builder.negate(emitEqual(builder, best[0], builder.zero(type))));
  return orElseInOrder(isConclusive, best.back());
}

void intrinsics::addExtrema(Registry &registry) {
  registry.push_back(describeReduction<Extremum, true, false>("maxval"));
  registry.push_back(describeReduction<Extremum, false, false>("minval"));
  registry.push_back(describeReduction<Extremum, true, true>("maxloc"));
  registry.push_back(describeReduction<Extremum, false, true>("minloc"));
}
