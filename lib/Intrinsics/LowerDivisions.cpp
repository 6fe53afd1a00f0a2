//===- LowerDivisions.cpp - Complex division without a branch -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#define GEN_PASS_DEF_LOWERDIVISIONS
#include "flang/Optimizer/Builder/Complex.h"
#include "mlir/Dialect/Complex/IR/Complex.h"
#include "spruce/Intrinsics/Passes.h"
#include "spruce/Intrinsics/Reducer.h"

using namespace mlir;
using namespace spruce;

/// (a + bi)/(c + di), with the divisor scaled by its larger part. The two cases
/// of Smith's method differ only in their operands, which are selected.
static void lowerDivision(complex::DivOp division) {
  CodeBuilder builder(division);
  fir::factory::Complex parts(builder, builder.loc);
  auto [a, b] = parts.extractParts(division.getLhs());
  auto [c, d] = parts.extractParts(division.getRhs());
  Value sizeOfC = builder.make<math::AbsFOp>(c);
  Value sizeOfD = builder.make<math::AbsFOp>(d);
  Value isSteep =
      builder.make<arith::CmpFOp>(arith::CmpFPredicate::OLT, sizeOfC, sizeOfD);
  auto ordered = [&](Value first, Value second) {
    Value leading = builder.select(isSteep, second, first);
    return std::pair(leading, builder.select(isSteep, first, second));
  };

  auto [larger, smaller] = ordered(c, d);
  Value ratio = builder.make<arith::DivFOp>(smaller, larger);
  auto combine = [&](std::pair<Value, Value> terms) {
    return emitSum(builder, emitProduct(builder, terms.second, ratio),
                   terms.first);
  };
  Value divisor = combine({larger, smaller});
  Value real = builder.make<arith::DivFOp>(combine(ordered(a, b)), divisor);
  Value imaginary = builder.make<arith::DivFOp>(
      combine(ordered(b, builder.make<arith::NegFOp>(a))), divisor);
  division.replaceAllUsesWith(
      parts.createComplex(division.getType(), real, imaginary));
  division.erase();
}

namespace {
struct LowerDivisions : spruce::impl::LowerDivisionsBase<LowerDivisions> {
  void runOnOperation() override {
    llvm::for_each(collect<complex::DivOp>(getOperation()), lowerDivision);
  }
};
} // namespace
