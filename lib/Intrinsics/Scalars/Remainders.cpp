//===- Remainders.cpp - MOD and MODULO of real numbers --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "spruce/Intrinsics/Intrinsic.h"
#include "spruce/Support/Environment.h"

using namespace mlir;
using namespace spruce;

/// The rounded quotient is the right one, or one too large. Either way the
/// remainder can be represented, so one fused operation gives it exactly.
static Value expandRemainder(CodeBuilder &builder, IntrinsicOp op,
                             const Expansion &) {
  using Real = arith::CmpFPredicate;
  // The quotient may raise flags that the result does not.
  if (isInStrictProcedure(op))
    return nullptr;
  builder.setFastMathFlags(arith::FastMathFlags::none);
  Type type = op.getType(), wide = builder.getF64Type();
  Value a = builder.convert(wide, op.get("a"));
  Value p = builder.convert(wide, op.get("p"));
  Value zero = builder.real(wide, 0);
  auto test = [&](Real predicate, Value left, Value right) -> Value {
    return builder.make<arith::CmpFOp>(predicate, left, right);
  };
  Value dividend = builder.make<math::AbsFOp>(a);
  Value divisor = builder.make<math::AbsFOp>(p);
  Value quotient = builder.make<arith::DivFOp>(dividend, divisor);

  // Double precision holds the product of two singles, and needs no fusing.
  Value isOrdinary =
      builder.both(test(Real::OLT, quotient,
                        builder.real(wide, type.isF32() ? 0x1p24 : 0x1p52)),
                   test(Real::OLT, divisor, builder.real(wide, HUGE_VAL)));
  auto compute = [&] {
    Value whole = builder.make<arith::SIToFPOp>(
        wide, builder.make<arith::FPToSIOp>(builder.getI64Type(), quotient));
    Value down = builder.make<arith::NegFOp>(whole), rest;
    if (type.isF32())
      rest = builder.make<arith::AddFOp>(
          builder.make<arith::MulFOp>(down, divisor), dividend);
    else
      rest = builder.make<math::FmaOp>(down, divisor, dividend);
    rest = builder.select(test(Real::OLT, rest, zero),
                          builder.make<arith::AddFOp>(rest, divisor), rest);
    if (op.getFunction() == "mod")
      return builder.convert(type, builder.make<math::CopySignOp>(rest, a));

    // Only this subtraction rounds, and it must do so once.
    Value isNegative = test(Real::OLT, a, zero);
    Value wraps =
        builder.make<arith::XOrIOp>(isNegative, test(Real::OLT, p, zero));
    wraps = builder.both(wraps, test(Real::ONE, rest, zero));
    rest = builder.convert(type, rest);
    Value other =
        builder.make<arith::SubFOp>(builder.convert(type, divisor), rest);
    return Value(builder.make<math::CopySignOp>(
        builder.select(wraps, other, rest), op.get("p")));
  };
  return builder.chooseOne(isOrdinary, type, compute,
                           [&] { return builder.clone(*op)->getResult(0); });
}

void intrinsics::addRemainders(Registry &registry) {
  for (StringRef name : {"mod", "modulo"})
    registry.push_back({name, {"a", "p"}, expandRemainder});
}
