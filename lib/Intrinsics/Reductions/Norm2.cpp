//===- Norm2.cpp - NORM2 --------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "mlir/Dialect/Math/IR/Math.h"
#include "spruce/Intrinsics/Reductions.h"
#include "spruce/Support/Environment.h"

using namespace mlir;
using namespace spruce;

namespace {
/// The state is the sums of the squares of the small, the ordinary and the
/// large elements, each scaled.
class Norm2 : public Reducer {
public:
  using Reducer::Reducer;
  Method getMethod() const override { return Method::OfItsOwn; }
  bool roundsByColumn() const override { return true; }
  Blocking getBlocking() const override {
    Blocking blocking = Reducer::getBlocking();
    blocking.rounds = true;
    return blocking;
  }
  Value reduce() override;

private:
  using Real = arith::CmpFPredicate;

  Values start() override { return Values(3, zero()); }
  Values step(ValueRange sums, Value element, Value) override;
  Value finish(ValueRange sums) override;
  Value reduceShort();

  Value zero() { return builder.createRealZeroConstant(builder.loc, type); }
  Value times(Value a, Value b) { return emitProduct(builder, a, b); }
  Value test(Real predicate, Value a, Value b) {
    return builder.make<arith::CmpFOp>(predicate, a, b);
  }
  /// Two to the power of `thirds` thirds of the type's largest exponent. The
  /// squares of numbers between the powers for -1 and 1 can be summed safely.
  Value power(int thirds) {
    const auto &format = cast<FloatType>(type).getFloatSemantics();
    int third = APFloat::semanticsMaxExponent(format) / 3 + 1;
    return builder.createRealConstant(builder.loc, type,
                                      scalbn(APFloat::getOne(format),
                                             third * thirds,
                                             APFloat::rmNearestTiesToEven));
  }
};
} // namespace

Values Norm2::step(ValueRange sums, Value element, Value) {
  Value size = builder.make<math::AbsFOp>(element);
  Value isSmall = test(Real::OLT, size, power(-1));
  Value isLarge = test(Real::OGT, size, power(1));
  Values belongs = {isSmall, builder.negate(builder.either(isSmall, isLarge)),
                    isLarge};
  constexpr int scales[] = {2, 0, -2};
  Values next;
  for (auto [sum, isHere, thirds] : llvm::zip(sums, belongs, scales)) {
    Value part = builder.select(isHere, size, zero());
    part = times(part, power(thirds));
    next.push_back(emitSum(builder, sum, times(part, part)));
  }
  return next;
}

Value Norm2::finish(ValueRange sums) {
  Value none = zero(), down = power(-2), large = power(1);
  // A lesser sum below this would underflow as it is scaled down, and is less
  // than a rounding error of any sum of the next kind.
  Value least = times(large, builder.createRealConstant(builder.loc, type, 16));
  // Only the largest kind of element that occurs, and the next, can matter.
  Value sum = sums[0], scale = down;
  for (int kind : {1, 2}) {
    Value occurs = test(Real::UNE, sums[kind], none);
    Value lesser = builder.select(test(Real::UGT, sums[kind - 1], least),
                                  sums[kind - 1], none);
    lesser = times(times(lesser, down), down);
    sum = builder.select(occurs, emitSum(builder, sums[kind], lesser), sum);
    scale = builder.select(occurs, power(2 * kind - 2), scale);
  }
  return times(builder.make<math::SqrtOp>(sum), scale);
}

/// Scales by the largest element. Having no branch, this lets a loop around it
/// vectorize.
Value Norm2::reduceShort() {
  Value one = builder.index(1), length = elements.extents[0], none = zero();
  Value sizes = builder.makeScratch(type, tuning::laneCount);
  Value largest =
      builder.fold(one, length, 1, none, [&](Value i, ValueRange best) {
        Value size = builder.make<math::AbsFOp>(elements.value(i));
        builder.assign(size, builder.elementOf(sizes, i));
        return Values{
            builder.select(test(Real::OGT, size, best[0]), size, best[0])};
      })[0];
  Value isLarge = test(Real::OGT, largest, power(1));
  Value isSmall = test(Real::OLT, largest, power(-1));
  auto scaleBy = [&](int thirds) {
    Value forSmall = power(thirds), forLarge = power(-thirds);
    return builder.select(isLarge, forLarge,
                          builder.select(isSmall, forSmall, power(0)));
  };
  Value scale = scaleBy(2);
  Value sum =
      builder.fold(one, length, 1, none, [&](Value i, ValueRange before) {
        Value scaled = times(builder.valueOf(sizes, i), scale);
        return Values{emitSum(builder, before[0], times(scaled, scaled))};
      })[0];
  Value root = builder.make<math::SqrtOp>(sum);
  return times(root, scaleBy(-2));
}

/// Sums plain squares, capped so that they cannot overflow. Only if the cap or
/// underflow may have mattered are the elements gone through again, with
/// scaling.
Value Norm2::reduce() {
  // The quicker forms let the squares of negligible elements underflow.
  if (isInStrictProcedure(builder.getBlock()->getParentOp()))
    return reduceInOrder();
  if (isShort() && elements.extents.size() == 1)
    return reduceShort();

  Reduction squares = *this;
  squares.elements.value = [&](ValueRange at) {
    Value size = builder.make<math::AbsFOp>(elements.value(at)), cap = power(1);
    size = builder.select(test(Real::OGT, size, cap), cap, size);
    return times(size, size);
  };
  Value sum = Accumulator(squares, zero(), emitSum).reduce();
  Value isNotTiny = test(Real::OGT, sum, power(-2));
  Value isNotCapped = test(Real::OLT, sum, power(2));
  return orElseInOrder(builder.both(isNotTiny, isNotCapped),
                       builder.make<math::SqrtOp>(sum));
}

void intrinsics::addNorm2(Registry &registry) {
  registry.push_back(describeReduction<Norm2>("norm2"));
}
