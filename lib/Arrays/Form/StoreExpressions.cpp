//===- StoreExpressions.cpp - Give storage to unfused expressions ---------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#define GEN_PASS_DEF_STOREEXPRESSIONS
#include "spruce/Analysis/MemoryAnalysis.h"
#include "spruce/Arrays/Passes.h"
#include "spruce/Flang/Conventions/Names.h"
#include "spruce/Support/CodeBuilder.h"

using namespace mlir;
using namespace spruce;

/// A function's result is often as large as an argument of constant shape. Its
/// temporary can then be on the stack.
static Values foldConstants(CodeBuilder &builder, Values extents,
                            const ModuleFacts &facts) {
  MemoryAnalysis analysis(facts);
  for (Value &extent : extents)
    if (std::optional<int64_t> known = analysis.getForm(extent).getIfConstant();
        known && *known >= 0)
      extent = builder.index(*known);
  return extents;
}

/// Replaces the expression that `op` gives with a temporary that `fill`
/// defines.
static void store(Operation *op, ValueRange lengths, StringRef defaultReason,
                  const ModuleFacts &facts,
                  function_ref<void(CodeBuilder &, Entity)> fill) {
  CodeBuilder builder(op);
  Value expression = op->getResult(0);
  auto reason = op->getAttrOfType<StringAttr>(marks::reason);
  Values extents = builder.extentsOf(expression);
  Entity temporary = builder.makeTemporary(
      hlfir::getFortranElementType(expression.getType()),
      foldConstants(builder, extents, facts),
      lengths.empty() ? nullptr : builder.toIndex(lengths.front()),
      reason ? reason.strref() : defaultReason);
  fill(builder, temporary);

  // Bufferization needs the variable to know no more of its shape than the
  // expression does.
  Type array = hlfir::getFortranElementOrSequenceType(expression.getType());
  Value address =
      builder.convert(fir::HeapType::get(array), builder.addressOf(temporary));
  auto variable = builder.make<hlfir::DeclareOp>(
      address, flang::getTemporaryName(), builder.shapeOf(extents), lengths);
  expression.replaceAllUsesWith(
      builder.make<hlfir::AsExprOp>(expression.getType(), variable.getBase(),
                                    /*must_free=*/builder.boolean(true)));
  op->erase();
}

static void store(hlfir::ElementalOp elemental, const ModuleFacts &facts) {
  store(elemental, elemental.getTypeparams(), "its value is needed in memory",
        facts, [&](CodeBuilder &builder, Entity temporary) {
          SweepOp sweep = builder.makeSweep(
              builder.extentsOf(temporary), builder.lengthOf(temporary),
              [&](ValueRange) { return elemental.getResult(); },
              [&](ValueRange at) -> Value {
                return builder.elementOf(temporary, at);
              });
          sweep.setFresh(true);
          sweep.setOrdered(elemental.isOrdered());
          sweep.getValue().takeBody(elemental.getRegion());
          Operation *yield = sweep.getValue().front().getTerminator();
          CodeBuilder(yield).make<YieldOp>(yield->getOperand(0));
          yield->erase();
        });
}

static void store(hlfir::EvaluateInMemoryOp result, const ModuleFacts &facts) {
  store(result, result.getTypeparams(),
        "it holds a function's result, which an expression uses", facts,
        [&](CodeBuilder &builder, Entity temporary) {
          hlfir::computeEvaluateOpIn(builder.loc, builder, result,
                                     builder.addressOf(temporary));
        });
}

/// Flang's bufferization would pass over the expressions in an inlined body.
static void spliceBody(hlfir::EvaluateInMemoryOp result) {
  CodeBuilder builder(result);
  auto [variable, isOnHeap] = hlfir::computeEvaluateOpInNewTemp(
      builder.loc, builder, result, result.getShape(), result.getTypeparams());
  result.replaceAllUsesWith(
      builder
          .make<hlfir::AsExprOp>(result.getType(), variable,
                                 builder.boolean(isOnHeap))
          .getResult());
  result.erase();
}

namespace {
struct StoreExpressions : spruce::impl::StoreExpressionsBase<StoreExpressions> {
  void runOnOperation() override {
    const auto &facts = getAnalysis<ModuleFacts>();
    for (auto elemental : collect<hlfir::ElementalOp>(getOperation()))
      if (canHoldSweep(elemental) &&
          facts.isPlainAssignment(elemental.getType(),
                                  elemental.getElementEntity().getType()))
        store(elemental, facts);
    for (auto result : collect<hlfir::EvaluateInMemoryOp>(getOperation()))
      if (result.getShape() &&
          facts.isPlainAssignment(result.getType(), result.getType()))
        store(result, facts);
      else if (holds(result, [](Operation *op) {
                 return llvm::any_of(op->getResultTypes(),
                                     llvm::IsaPred<hlfir::ExprType>);
               }))
        spliceBody(result);
  }
};
} // namespace
