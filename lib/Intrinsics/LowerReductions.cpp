//===- LowerReductions.cpp - From spruce.reduce to nests ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#define GEN_PASS_DEF_LOWERREDUCTIONS
#include "ReductionBlocks.h"
#include "spruce/Intrinsics/Passes.h"
#include "spruce/Intrinsics/Reductions.h"
#include "spruce/Support/Layout.h"
#include "spruce/Support/Parallelism.h"
#include "spruce/Tuning/CostModel.h"

using namespace mlir;
using namespace spruce;

static LogicalResult lower(ReductionGroup &group, LanePolicy lanes,
                           const ModuleFacts &facts, const CostModel &costs) {
  CodeBuilder builder(group.back());
  IRMapping mapping;
  SmallVector<std::unique_ptr<Reducer>> reducers;
  for (ReduceOp &op : group) {
    const Intrinsic *intrinsic = findIntrinsic(op.getCombiner());
    if (!intrinsic || !intrinsic->combine)
      return op.emitOpError("names no reduction");
    Elements elements = {op.getExtents(), [&](ValueRange at) {
                           return builder.evaluate(op.getValue(), at, mapping);
                         }};
    if (!op.getMask().empty())
      elements.mask = [&](ValueRange at) {
        return builder.toBoolean(builder.evaluate(op.getMask(), at, mapping));
      };
    reducers.push_back(intrinsic->combine(
        {builder, getYielded(op.getValue()).getType(), elements,
         op.getParameters(), op.getOrdered() ? LanePolicy() : lanes}));
  }

  // Columns that follow one another in memory run as one.
  MemoryAnalysis analysis(facts);
  llvm::SetVector<Value> variables;
  bool isJoined = false;
  if (group.front().getExtents().size() > 1 && !group.front().getInto() &&
      llvm::none_of(reducers, std::mem_fn(&Reducer::roundsByColumn)) &&
      llvm::all_of(group, [&](ReduceOp op) {
        return findElementwiseOperands(op, analysis, variables);
      })) {
    Values extents = collapseExtents(builder, group.front().getExtents(),
                                     variables.getArrayRef());
    for (auto &reducer : reducers)
      reducer->regroup(extents);
    isJoined = !llvm::equal(extents, group.front().getExtents());
  }
  Operation *before = group.back()->getPrevNode();

  auto replace = [&](size_t member, Value value) {
    Value result = group[member].getResult();
    result.replaceAllUsesWith(builder.convert(result.getType(), value));
  };
  std::map<Reducer::Method, SmallVector<size_t>> byMethod;
  for (auto [member, op] : llvm::enumerate(group)) {
    Reducer &reducer = *reducers[member];
    if (op.getInto())
      reducer.reduceAlong(*op.getDimension(), Entity(op.getInto()),
                          costs.getStripLength(), estimateTripWork(op));
    else if (reducer.getMethod() == Reducer::Method::OfItsOwn)
      replace(member, reducer.reduce());
    else
      byMethod[reducer.getMethod()].push_back(member);
  }
  for (const auto &members : llvm::make_second_range(byMethod)) {
    Values results = Reducer::reduceTogether(llvm::map_to_vector(
        members, [&](size_t member) { return reducers[member].get(); }));
    for (auto [member, result] : llvm::zip(members, results)) {
      replace(member, result);
      if (members.size() > 1)
        tellDecision(group[member].getLoc(), "reduction shares its pass with " +
                                                 Twine(members.size() - 1) +
                                                 " more");
    }
  }
  for (Operation *op = group.back(); isJoined && op && op != before;
       op = op->getPrevNode())
    for (auto nest : collect<NestOp>(op))
      nest->setAttr(marks::joined, builder.getUnitAttr());
  for (ReduceOp op : group)
    op.erase();
  return success();
}

namespace {
struct LowerReductions : spruce::impl::LowerReductionsBase<LowerReductions> {
  using Base::Base;

  void runOnOperation() override {
    // A group is lowered at its last member, once all that they hold has been.
    DenseMap<Operation *, ReductionGroup> groups;
    {
      MemoryAnalysis analysis(getAnalysis<ModuleFacts>());
      DenseSet<Operation *> taken;
      for (auto op : collect<ReduceOp>(getOperation())) {
        if (lanes && crossesOuterLoop(op, analysis))
          op.setOrdered(true);
        if (taken.contains(op))
          continue;
        ReductionGroup group = gatherReductions(op, analysis, taken);
        groups[group.back()] = group;
      }
    }
    for (auto op : collect<ReduceOp>(getOperation())) {
      auto group = groups.find(op);
      if (group == groups.end())
        continue;
      for (ReductionGroup &part : reduceInBlocks(group->second))
        if (failed(lower(part, {lanes, lanes && reassociate},
                         getAnalysis<ModuleFacts>(), getAnalysis<CostModel>())))
          return signalPassFailure();
    }
  }
};
} // namespace
