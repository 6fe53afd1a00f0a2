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

/// Zero if two strings of short, constant `lengths` are equal. It takes no
/// branch, so a loop around it can vectorize.
static Value emitDifference(CodeBuilder &builder, ValueRange variables,
                            std::array<int64_t, 2> lengths) {
  Value difference = builder.word(0);
  auto [common, longer] = std::minmax(lengths[0], lengths[1]);
  for (int64_t at = 0; at < longer;) {
    int64_t bytes = llvm::bit_floor(
        uint64_t(std::min<int64_t>((at < common ? common : longer) - at, 8)));
    Type type = builder.getIntegerType(8 * bytes);
    auto getWord = [&](unsigned side) -> Value {
      if (at >= lengths[side])
        return builder.make<arith::ConstantOp>(builder.getIntegerAttr(
            type, APInt::getSplat(8 * bytes, APInt(8, ' '))));
      Value address = builder.addressAt(builder.addressOf(variables[side]),
                                        builder.getI8Type(), at);
      return builder.make<LLVM::LoadOp>(
          type,
          builder.convert(LLVM::LLVMPointerType::get(type.getContext()),
                          address),
          /*alignment=*/1);
    };
    Value first = getWord(0);
    Value bits = builder.make<arith::XOrIOp>(first, getWord(1));
    difference = builder.either(difference, builder.toWord(bits));
    at += bytes;
  }
  return builder.toIndex(difference);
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
        auto getLength = [&](unsigned side) {
          return hlfir::getCharLengthIfConst(Entity(strings[side]))
              .value_or(INT64_MAX);
        };
        using Predicate = CodeBuilder::Predicate;
        bool byWords = llvm::is_contained({Predicate::eq, Predicate::ne},
                                          comparison.getPredicate()) &&
                       std::max(getLength(0), getLength(1)) <=
                           tuning::longestComparedByWords;
        Value order = byWords ? emitDifference(builder, strings,
                                               {getLength(0), getLength(1)})
                              : emitOrder(builder, strings);
        comparison.replaceAllUsesWith(builder.compare(comparison.getPredicate(),
                                                      order, builder.index(0)));
      });
      comparison.erase();
    }
  }
};
} // namespace
