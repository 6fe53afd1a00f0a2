//===- OrderConcurrent.cpp - Run DO CONCURRENT in memory order ------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "flang/Optimizer/HLFIR/HLFIROps.h"
#include "spruce/Emit/CodeBuilder.h"
#include "spruce/Transforms/Passes.h"

namespace spruce {
#define GEN_PASS_DEF_ORDERCONCURRENT
#include "spruce/Transforms/Passes.h.inc"
} // namespace spruce

using namespace mlir;
using namespace spruce;

/// The mean place, from zero, of the subscripts that `index` moves.
static double getMeanDimension(fir::DoConcurrentLoopOp loop, Value index) {
  DenseSet<Value> moved = {index};
  double sum = 0, count = 0;
  loop.walk<WalkOrder::PreOrder>([&](Operation *op) {
    if (auto element = dyn_cast<hlfir::DesignateOp>(op)) {
      auto subscript = element.getIndices().begin();
      for (auto [d, isTriplet] : llvm::enumerate(element.getIsTriplet())) {
        if (moved.contains(*subscript)) {
          sum += d;
          ++count;
        }
        subscript += isTriplet ? 3 : 1;
      }
    } else if (isa<fir::StoreOp, hlfir::AssignOp>(op)) {
      if (moved.contains(op->getOperand(0)))
        moved.insert(op->getOperand(1));
    } else if (llvm::any_of(op->getOperands(),
                            [&](Value each) { return moved.contains(each); })) {
      moved.insert_range(op->getResults());
    }
  });
  return count ? sum / count : Fortran::common::maxRank;
}

static void reorder(fir::DoConcurrentLoopOp loop) {
  struct Header {
    Value first, last, step;
    SmallVector<OpOperand *> uses;
    double dimension;
    size_t place;
  };
  SmallVector<Header, 3> headers;
  for (auto [first, last, step, index] :
       llvm::zip(loop.getLowerBound(), loop.getUpperBound(), loop.getStep(),
                 loop.getInductionVars()))
    headers.push_back(
        {first, last, step,
         llvm::to_vector(llvm::make_pointer_range(index.getUses())),
         getMeanDimension(loop, index), headers.size()});

  // The last index becomes the innermost loop.
  auto goesOutside = [](const Header &a, const Header &b) {
    return a.dimension > b.dimension;
  };
  if (llvm::is_sorted(headers, goesOutside))
    return;
  llvm::sort(headers, [&](const Header &a, const Header &b) {
    return a.dimension == b.dimension ? a.place < b.place : goesOutside(a, b);
  });
  for (auto [i, header] : llvm::enumerate(headers)) {
    loop.getLowerBoundMutable()[i].set(header.first);
    loop.getUpperBoundMutable()[i].set(header.last);
    loop.getStepMutable()[i].set(header.step);
    for (OpOperand *use : header.uses)
      use->set(loop.getInductionVars()[i]);
  }
  tellDecision(loop.getLoc(), "DO CONCURRENT runs in memory order");
}

namespace {
struct OrderConcurrent : spruce::impl::OrderConcurrentBase<OrderConcurrent> {
  void runOnOperation() override {
    for (auto loop : collect<fir::DoConcurrentLoopOp>(getOperation()))
      if (loop.getNumInductionVars() > 1)
        reorder(loop);
  }
};
} // namespace
