//===- LowerReductions.cpp - From spruce.reduce to nests ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#define GEN_PASS_DEF_LOWERREDUCTIONS
#include "spruce/Analysis/LoopVariation.h"
#include "spruce/Intrinsics/Passes.h"
#include "spruce/Intrinsics/Reductions.h"
#include "spruce/Tuning/CostModel.h"

using namespace mlir;
using namespace spruce;

using Group = SmallVector<ReduceOp, 2>;

/// Whether `op` goes along a row, and the loop around it down the columns. That
/// loop can then run inside, which serves better than lanes do.
static bool crossesOuterLoop(ReduceOp op, MemoryAnalysis &analysis) {
  auto nest = dyn_cast<NestOp>(op->getParentOp());
  if (op.getExtents().size() != 1 ||
      (!nest && !isa<SweepOp>(op->getParentOp())))
    return false;
  std::optional<LoopVariation> variation;
  if (nest &&
      !variation.emplace(nest, analysis).get(op.getExtents()[0]).isInvariant())
    return false;
  return llvm::any_of(collect<hlfir::DesignateOp>(op), [&](auto element) {
    auto row = element.getMemref().template getDefiningOp<hlfir::DesignateOp>();
    if (!row || !isRow(row) || row.getIsTriplet().front())
      return false;
    Value subscript = row.getIndices().front();
    return nest ? !variation->get(subscript).isInvariant()
                : analysis.getForm(subscript).getVariation() != 0;
  });
}

/// Whether two reductions have equal extents, and an array in common.
static bool gainFromOnePass(ReduceOp a, ReduceOp b, MemoryAnalysis &analysis) {
  auto isSame = [&](Value x, Value y) {
    return analysis.getForm(x) == analysis.getForm(y);
  };
  if (a.getInto() || b.getInto() ||
      !llvm::equal(a.getExtents(), b.getExtents(), isSame))
    return false;
  SmallVector<Access, 0> others = analysis.getAccesses(b);
  return llvm::any_of(analysis.getAccesses(a), [&](const Access &access) {
    return access.root.view && !access.path.empty() &&
           access.path.back().kind == PathStep::Kind::Element &&
           llvm::any_of(others, [&](const Access &other) {
             return other.root.view == access.root.view &&
                    mayOverlap(access, other);
           });
  });
}

/// Moves `next` to just after `group`, and what it is computed from to before.
static bool tryHoist(ReduceOp next, const Group &group,
                     MemoryAnalysis &analysis) {
  DenseSet<Operation *> needed;
  auto require = [&](Operation *user) {
    user->walk([&](Operation *inner) {
      for (Value operand : inner->getOperands())
        needed.insert(operand.getDefiningOp());
    });
  };
  require(next);
  SmallVector<Operation *> moving;
  SmallVector<Access, 0> own = analysis.getAccesses(next), passed;
  for (Operation *op = next->getPrevNode();; op = op->getPrevNode()) {
    bool isNeeded = needed.contains(op);
    if (isNeeded && (op->getNumRegions() != 0 ||
                     !(isa<fir::LoadOp>(op) || isMemoryEffectFree(op))))
      return false;
    (isNeeded ? own : passed).append(analysis.getAccesses(op));
    if (op == group.front())
      break;
    if (isNeeded) {
      require(op);
      moving.push_back(op);
    }
  }
  if (mayConflict(own, passed))
    return false;
  for (Operation *op : llvm::reverse(moving))
    op->moveBefore(group.front());
  next->moveAfter(group.back());
  return true;
}

/// Brings after `first` the reductions that can share its pass.
static Group gather(ReduceOp first, MemoryAnalysis &analysis,
                    DenseSet<Operation *> &taken) {
  Group group = {first};
  Operation *op = first->getNextNode();
  for (int step = 0; op && step < tuning::maxLookBack &&
                     group.size() < tuning::maxJointReductions;
       ++step) {
    Operation *following = op->getNextNode();
    if (auto next = dyn_cast<ReduceOp>(op)) {
      // One that has a group already must stay with that.
      if (taken.contains(next))
        break;
      if (gainFromOnePass(first, next, analysis) &&
          tryHoist(next, group, analysis)) {
        taken.insert(group.emplace_back(next));
        op = following;
        continue;
      }
    }
    // What follows a call or a check may count on its having returned.
    if (isa<CallOpInterface, CheckOp>(op) ||
        holds<CallOpInterface, CheckOp>(op))
      break;
    op = following;
  }
  return group;
}

static LogicalResult lower(Group &group, LanePolicy lanes,
                           const CostModel &costs) {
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

  auto replace = [&](size_t member, Value value) {
    Value result = group[member].getResult();
    result.replaceAllUsesWith(builder.convert(result.getType(), value));
  };
  std::map<Reducer::Method, SmallVector<size_t>> byMethod;
  for (auto [member, op] : llvm::enumerate(group)) {
    Reducer &reducer = *reducers[member];
    if (op.getInto())
      reducer.reduceAlong(*op.getDimension(), Entity(op.getInto()),
                          costs.getStripLength());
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
  for (ReduceOp op : group)
    op.erase();
  return success();
}

namespace {
struct LowerReductions : spruce::impl::LowerReductionsBase<LowerReductions> {
  using Base::Base;

  void runOnOperation() override {
    // A group is lowered at its last member, once all that they hold has been.
    DenseMap<Operation *, Group> groups;
    {
      MemoryAnalysis analysis(getAnalysis<ModuleFacts>());
      DenseSet<Operation *> taken;
      for (auto op : collect<ReduceOp>(getOperation())) {
        if (lanes && crossesOuterLoop(op, analysis))
          op.setOrdered(true);
        if (taken.contains(op))
          continue;
        Group group = gather(op, analysis, taken);
        groups[group.back()] = group;
      }
    }
    for (auto op : collect<ReduceOp>(getOperation()))
      if (auto group = groups.find(op); group != groups.end())
        if (failed(lower(group->second, {lanes, lanes && reassociate},
                         getAnalysis<CostModel>())))
          return signalPassFailure();
  }
};
} // namespace
