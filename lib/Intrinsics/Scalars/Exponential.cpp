//===- Exponential.cpp - EXP of a complex number --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "flang/Optimizer/Builder/Complex.h"
#include "spruce/Intrinsics/Intrinsic.h"

using namespace mlir;
using namespace spruce;

/// exp(x) (cos y + i sin y), by real functions, which have vector forms.
static Value expandExponential(CodeBuilder &builder, IntrinsicOp op,
                               const Expansion &) {
  using Real = arith::CmpFPredicate;
  // A fused product would differ from the library's in its last bit.
  builder.setFastMathFlags(arith::FastMathFlags::none);
  fir::factory::Complex parts(builder, builder.loc);
  auto [x, y] = parts.extractParts(op.get("x"));
  Type type = x.getType();
  auto test = [&](Real predicate, Value a, double b) -> Value {
    return builder.make<arith::CmpFOp>(predicate, a, builder.real(type, b));
  };
  // Where exp(x) alone would overflow, its square root is applied twice.
  Value isLarge = test(Real::OGT, x, type.isF32() ? 88 : 709);
  Value half = builder.make<arith::MulFOp>(x, builder.real(type, 0.5));
  Value size = builder.make<math::ExpOp>(builder.select(isLarge, half, x));
  Value again = builder.select(isLarge, size, builder.real(type, 1));
  // The angle of a zero does not matter, even if it is no number.
  Value isLost = test(Real::UEQ, builder.make<math::AbsFOp>(y), HUGE_VAL);
  Value angle =
      builder.select(builder.both(test(Real::OEQ, x, -HUGE_VAL), isLost),
                     builder.zero(type), y);
  auto scale = [&](Value factor) -> Value {
    return builder.make<arith::MulFOp>(
        builder.make<arith::MulFOp>(factor, size), again);
  };
  Value real = scale(builder.make<math::CosOp>(angle));
  Value imaginary = scale(builder.make<math::SinOp>(angle));
  return parts.createComplex(
      op.getType(), real, builder.select(test(Real::OEQ, y, 0), y, imaginary));
}

void intrinsics::addExponential(Registry &registry) {
  registry.push_back({"exp", {"x"}, expandExponential});
}
