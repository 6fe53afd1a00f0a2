//===- LowerReductions.cpp - From spruce.reduce to nests ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#define GEN_PASS_DEF_LOWERREDUCTIONS
#include "spruce/Intrinsics/Passes.h"
#include "spruce/Intrinsics/Reductions.h"
#include "spruce/Tuning/CostModel.h"

using namespace mlir;
using namespace spruce;

static LogicalResult lower(ReduceOp op, LanePolicy lanes,
                           const CostModel &costs) {
  const Intrinsic *intrinsic = findIntrinsic(op.getCombiner());
  if (!intrinsic || !intrinsic->combine)
    return op.emitOpError("names no reduction");

  CodeBuilder builder(op);
  IRMapping mapping;
  Elements elements = {op.getExtents(), [&](ValueRange at) {
                         return builder.evaluate(op.getValue(), at, mapping);
                       }};
  if (!op.getMask().empty())
    elements.mask = [&](ValueRange at) {
      return builder.toBoolean(builder.evaluate(op.getMask(), at, mapping));
    };
  std::unique_ptr<Reducer> reducer = intrinsic->combine(
      {builder, getYielded(op.getValue()).getType(), elements,
       op.getParameters(), op.getOrdered() ? LanePolicy() : lanes});

  if (Value result = op.getResult())
    result.replaceAllUsesWith(
        builder.convert(result.getType(), reducer->reduce()));
  else
    reducer->reduceAlong(*op.getDimension(), Entity(op.getInto()),
                         costs.getStripLength());
  op.erase();
  return success();
}

namespace {
struct LowerReductions : spruce::impl::LowerReductionsBase<LowerReductions> {
  using Base::Base;

  void runOnOperation() override {
    for (auto op : collect<ReduceOp>(getOperation()))
      if (failed(lower(op, {lanes, lanes && reassociate},
                       getAnalysis<CostModel>())))
        return signalPassFailure();
  }
};
} // namespace
