//===- Work.cpp - How long a nest will take -------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Work.h"
#include "spruce/Analysis/Walks.h"
#include "spruce/Support/Parallelism.h"
#include "spruce/Support/TripPreview.h"
#include "spruce/Tuning/Parallel.h"

using namespace mlir;
using namespace spruce;
using namespace spruce::parallel;

Value parallel::countTrips(CodeBuilder &builder, NestOp nest, unsigned place) {
  return builder.tripCount(nest.getFirsts()[place], nest.getLasts()[place],
                           nest.getSteps()[place]);
}

/// The runtime's trial corrects a guess that is too high, and nothing corrects
/// one that is too low.
static int64_t estimateCallWork(fir::CallOp call, const ModuleFacts &facts) {
  auto isUsers = [&](Operation *op) {
    auto each = dyn_cast<fir::CallOp>(op);
    return each && facts.getCallee(each) && !facts.callsRuntime(each);
  };
  if (!isUsers(call))
    return 0;
  func::FuncOp callee = facts.getCallee(call);
  return estimateTripWork(callee) +
         (callee.isExternal() || holds(callee, isUsers) ? tuning::unseenCallWork
                                                        : 0);
}

namespace {
struct Estimator {
  Value getTrips(NestOp inner);
  Value getWork(Region &region);

  CodeBuilder &builder;
  LoopVariation &variation;
  const ModuleFacts &facts;
  TripPreview ahead;
  bool isUneven = false;
};
} // namespace

Value Estimator::getTrips(NestOp inner) {
  Value product = builder.index(1);
  for (auto [first, last, step] :
       llvm::zip(inner.getFirsts(), inner.getLasts(), inner.getSteps())) {
    Variation from = variation.get(first), to = variation.get(last);
    isUneven |= from.slopes != to.slopes;
    int64_t stride = fir::getIntIfConstant(step).value_or(0);
    Value trips = builder.index(tuning::assumedTrips);
    if (from.isAvailable && to.isAvailable && stride != 0) {
      Value start = ahead.get(first);
      trips = builder.tripCount(start, ahead.get(last), builder.index(stride));
    }
    product = scaleWork(builder, product, trips);
  }
  return product;
}

Value Estimator::getWork(Region &region) {
  int64_t fixed = 0;
  Value total = builder.index(0);
  auto add = [&](Value more) {
    total = builder.createOrFold<arith::AddIOp>(builder.loc, total, more);
  };
  for (Operation &op : region.getOps()) {
    fixed += getOwnWork(&op);
    if (auto inner = dyn_cast<NestOp>(op)) {
      Value trips = getTrips(inner);
      add(scaleWork(builder, trips, getWork(inner.getRegion())));
    } else if (auto branch = dyn_cast<fir::IfOp>(op)) {
      Value work = getWork(branch.getElseRegion());
      if (!branch->hasAttr(marks::ifLarge))
        work = builder.max(work, getWork(branch.getThenRegion()));
      add(work);
    } else if (auto call = dyn_cast<fir::CallOp>(op)) {
      fixed += estimateCallWork(call, facts);
    } else {
      fixed += tuning::assumedTrips * estimateTripWork(&op);
    }
  }
  add(builder.index(fixed));
  return total;
}

Work parallel::estimateWork(CodeBuilder &builder, NestOp nest,
                            LoopVariation &variation,
                            const ModuleFacts &facts) {
  Estimator estimator{builder, variation, facts, {builder, variation}};
  Value trips = builder.index(1);
  for (auto [place, index] : llvm::enumerate(nest.getIndices())) {
    trips = scaleWork(builder, trips, countTrips(builder, nest, place));
    Value middle = builder.divide(
        builder.add(nest.getFirsts()[place], nest.getLasts()[place]),
        builder.index(2));
    estimator.ahead.setIndex(index, builder.convert(index.getType(), middle));
  }
  Value total = scaleWork(builder, trips, estimator.getWork(nest.getRegion()));
  return {total, estimator.isUneven};
}
