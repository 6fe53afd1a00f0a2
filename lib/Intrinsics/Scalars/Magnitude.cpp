//===- Magnitude.cpp - ABS of a complex number, and HYPOT -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "flang/Optimizer/Builder/Complex.h"
#include "spruce/Intrinsics/Intrinsic.h"

using namespace mlir;
using namespace spruce;

namespace {
/// A real number, whose operators build code.
struct Number {
  CodeBuilder &builder;
  Value value;

  template <typename Op>
  Number apply(Number other) const {
    return {builder, builder.make<Op>(value, other.value)};
  }
  Number operator+(Number other) const { return apply<arith::AddFOp>(other); }
  Number operator-(Number other) const { return apply<arith::SubFOp>(other); }
  Number operator*(Number other) const { return apply<arith::MulFOp>(other); }
  Number operator/(Number other) const { return apply<arith::DivFOp>(other); }
  Value test(arith::CmpFPredicate predicate, Number other) const {
    return builder.make<arith::CmpFOp>(predicate, value, other.value);
  }
  Value operator<(Number other) const {
    return test(arith::CmpFPredicate::OLT, other);
  }
  Value operator==(Number other) const {
    return test(arith::CmpFPredicate::OEQ, other);
  }
  Number root() const { return {builder, builder.make<math::SqrtOp>(value)}; }
};
} // namespace

/// No branch is taken, so a loop around this vectorizes.
static Value emitMagnitude(CodeBuilder &builder, Value first, Value second) {
  // The correction counts on each operation's being rounded by itself.
  builder.setFastMathFlags(arith::FastMathFlags::none);
  Type type = first.getType(), wide = builder.getF64Type();
  auto constant = [&](double value) {
    return Number{builder, builder.real(wide, value)};
  };
  auto sizeOf = [&](Value part) {
    return Number{builder,
                  builder.make<math::AbsFOp>(builder.convert(wide, part))};
  };
  auto pick = [&](Value condition, Number a, Number b) {
    return Number{builder, builder.select(condition, a.value, b.value)};
  };
  Number x = sizeOf(first), y = sizeOf(second), infinity = constant(HUGE_VAL);
  Value isInfinite = x == infinity;
  isInfinite = builder.either(isInfinite, y == infinity);
  auto finish = [&](Number size) {
    return builder.convert(type, pick(isInfinite, infinity, size).value);
  };
  // The squares of singles are exact in double precision.
  if (type.isF32())
    return finish((x * x + y * y).root());

  Value isSteep = x < y;
  Number larger = pick(isSteep, y, x), smaller = pick(isSteep, x, y);
  Value isHuge = constant(0x1p300) < larger,
        isTiny = larger < constant(0x1p-300);
  auto scale = [&](double ifHuge) {
    Number one = constant(1);
    return pick(isHuge, constant(ifHuge),
                pick(isTiny, constant(1 / ifHuge), one));
  };
  // A part too small to matter must not underflow on its way.
  Value isAlone = (larger - smaller) == larger;
  Number down = scale(0x1p-700);
  Number a = pick(isAlone, constant(1), larger * down);
  Number b = pick(isAlone, constant(0), smaller) * down;

  // One Newton step on the error h*h - a*a - b*b, written in terms of h's exact
  // distance from the nearer side, so that little cancels (Borges, 2019).
  Number h = (a * a + b * b).root(), two = constant(2);
  Number fromB = h - b, fromA = h - a;
  Number nearB = a * (two * fromB - a) + (fromB - two * (a - b)) * fromB;
  Number nearA = two * fromA * (a - two * b) +
                 ((constant(4) * fromA - b) * b + fromA * fromA);
  Number error = pick(two * b < h, nearA, nearB);
  Number size =
      (h - error / (two * h)) * pick(isAlone, constant(1), scale(0x1p700));
  return finish(pick(isAlone, larger, size));
}

void intrinsics::addMagnitude(Registry &registry) {
  registry.push_back(
      {"abs",
       {"a"},
       [](CodeBuilder &builder, IntrinsicOp op, const Expansion &) {
         auto [real, imaginary] = fir::factory::Complex(builder, builder.loc)
                                      .extractParts(op.get("a"));
         return emitMagnitude(builder, real, imaginary);
       }});
  registry.push_back(
      {"hypot",
       {"x", "y"},
       [](CodeBuilder &builder, IntrinsicOp op, const Expansion &) {
         return emitMagnitude(builder, op.get("x"), op.get("y"));
       }});
}
