//===- ProtectParentheses.cpp - Keep parentheses under fast math ----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#define GEN_PASS_DEF_PROTECTPARENTHESES
#include "flang/Optimizer/Builder/Complex.h"
#include "spruce/Loops/Passes.h"
#include "spruce/Support/CodeBuilder.h"
#include "spruce/Support/Environment.h"

using namespace mlir;
using namespace spruce;

static Value fence(CodeBuilder &builder, Value number) {
  if (isa<ComplexType>(number.getType())) {
    fir::factory::Complex complex(builder, builder.loc);
    auto [real, imaginary] = complex.extractParts(number);
    real = fence(builder, real);
    return complex.createComplex(number.getType(), real,
                                 fence(builder, imaginary));
  }
  if (!isa<FloatType>(number.getType()))
    return number;
  return builder
      .make<LLVM::CallIntrinsicOp>(
          number.getType(), builder.getStringAttr("llvm.arithmetic.fence"),
          ValueRange(number))
      .getResult(0);
}

namespace {
struct ProtectParentheses
    : spruce::impl::ProtectParenthesesBase<ProtectParentheses> {
  void runOnOperation() override {
    // Without reassociation, a fence would only hinder LLVM.
    if (!allowsFastMath(getOperation(), arith::FastMathFlags::reassoc))
      return markAllAnalysesPreserved();
    for (auto parentheses : collect<fir::NoReassocOp>(getOperation())) {
      CodeBuilder builder(parentheses);
      parentheses.replaceAllUsesWith(fence(builder, parentheses.getVal()));
      parentheses.erase();
    }
  }
};
} // namespace
