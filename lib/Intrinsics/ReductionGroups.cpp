//===- ReductionGroups.cpp - What a reduction has around it ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ReductionGroups.h"
#include "spruce/Analysis/LoopVariation.h"

using namespace mlir;
using namespace spruce;

bool spruce::crossesOuterLoop(ReduceOp op, MemoryAnalysis &analysis) {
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
static bool tryHoist(ReduceOp next, const ReductionGroup &group,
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

ReductionGroup spruce::gatherReductions(ReduceOp first,
                                        MemoryAnalysis &analysis,
                                        DenseSet<Operation *> &taken) {
  ReductionGroup group = {first};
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

bool spruce::findElementwiseOperands(ReduceOp op, MemoryAnalysis &analysis,
                                     llvm::SetVector<Value> &variables) {
  std::function<bool(Value, Region &)> onlyPicks = [&](Value index,
                                                       Region &region) {
    return llvm::all_of(index.getUsers(), [&](Operation *user) {
      if (isa<arith::AddIOp, arith::SubIOp, fir::ConvertOp>(user))
        return onlyPicks(user->getResult(0), region);
      auto element = dyn_cast<hlfir::DesignateOp>(user);
      if (!element || element.getComponent() ||
          element.getIndices().size() != region.getNumArguments() ||
          Entity(element.getResult()).isArray() ||
          !element.getSubstring().empty())
        return false;
      Value array = element.getMemref();
      if (isDefinedIn(array, op) || isAssumedSize(array) ||
          (analysis.getAccess(array).root.isOptional &&
           !array.getDefiningOp<hlfir::DeclareOp>()) ||
          llvm::any_of(element->getUsers(), llvm::IsaPred<fir::CallOp>))
        return false;
      variables.insert(array);
      return llvm::all_of(region.getArguments(), [&](BlockArgument own) {
        unsigned d = own.getArgNumber();
        return analysis.getForm(element.getIndices()[d]) -
                   analysis.getLowerBound(array, d) ==
               analysis.getForm(own) - 1;
      });
    });
  };
  return llvm::all_of(op->getRegions(), [&](Region &region) {
    return llvm::all_of(region.getArguments(),
                        [&](Value index) { return onlyPicks(index, region); });
  });
}
