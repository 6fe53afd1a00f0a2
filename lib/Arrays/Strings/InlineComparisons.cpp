//===- InlineComparisons.cpp - Compare strings inline ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#define GEN_PASS_DEF_INLINECOMPARISONS
#include "spruce/Arrays/Passes.h"
#include "spruce/Support/Strings.h"

using namespace mlir;
using namespace spruce;

/// Negative, zero or positive, as the first string is below, at or above the
/// second.
static Value emitOrder(CodeBuilder &builder, ValueRange variables) {
  if (llvm::any_of(variables, [](Value each) {
        return hlfir::getCharLengthIfConst(Entity(each)) != 1;
      }))
    return askAboutStrings(builder, "__spruce_compare", variables);
  auto getCode = [&](Value variable) {
    Value byte = builder.load(builder.convert(
        builder.getRefType(builder.getI8Type()), builder.addressOf(variable)));
    return builder.toIndex(
        builder.make<arith::ExtUIOp>(builder.getI64Type(), byte));
  };
  Value first = getCode(variables[0]);
  return builder.subtract(first, getCode(variables[1]));
}

namespace {
struct InlineComparisons
    : spruce::impl::InlineComparisonsBase<InlineComparisons> {
  void runOnOperation() override {
    for (auto comparison : collect<hlfir::CmpCharOp>(getOperation())) {
      if (!llvm::all_of(comparison->getOperands(), isPlainString))
        continue;
      CodeBuilder builder(comparison);
      builder.withVariables(comparison->getOperands(), [&](ValueRange strings) {
        Value order = emitOrder(builder, strings);
        comparison.replaceAllUsesWith(builder.compare(comparison.getPredicate(),
                                                      order, builder.index(0)));
      });
      comparison.erase();
    }
  }
};
} // namespace
