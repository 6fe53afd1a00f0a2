//===- OrderConcurrent.cpp - Run DO CONCURRENT in memory order ------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "flang/Optimizer/HLFIR/HLFIROps.h"
#include "spruce/Analysis/LoopVariation.h"
#include "spruce/Emit/CodeBuilder.h"
#include "spruce/Transforms/Passes.h"

namespace spruce {
#define GEN_PASS_DEF_ORDERCONCURRENT
#include "spruce/Transforms/Passes.h.inc"
} // namespace spruce

using namespace mlir;
using namespace spruce;

/// How far apart in memory consecutive values of an index take `access`, as the
/// number of subscripts that vary faster than the slowest one that it moves. A
/// step of more than one element counts as part of another.
static std::optional<double> getStrideRank(const Access &access, unsigned index,
                                           LoopVariation &variation) {
  std::optional<double> rank;
  unsigned faster = 0;
  for (const PathStep &step : llvm::reverse(access.path))
    for (const Subscript &subscript : step.subscripts) {
      if (subscript.position)
        if (Variation moves = variation.get(*subscript.position);
            moves.movesWith(index)) {
          std::optional<int64_t> slope = moves.slopes[index];
          rank = faster + (slope ? 0.5 - 0.5 / std::abs(double(*slope)) : 0.5);
        }
      ++faster;
    }
  return rank;
}

static void reorder(fir::DoConcurrentLoopOp loop, const ModuleFacts &facts) {
  MemoryAnalysis analysis(facts);
  LoopVariation variation(loop, analysis);
  SmallVector<Access, 0> accesses = analysis.getAccesses(loop);
  DenseSet<Value> counted;
  llvm::erase_if(accesses, [&](const Access &access) {
    return !access.address || !counted.insert(access.address).second;
  });
  auto getMeanRank = [&](unsigned index) -> double {
    double sum = 0, count = 0;
    for (const Access &access : accesses)
      if (auto rank = getStrideRank(access, index, variation)) {
        sum += *rank;
        ++count;
      }
    return count ? sum / count : HUGE_VAL;
  };

  struct Header {
    Value first, last, step;
    SmallVector<OpOperand *> uses;
    double rank;
    size_t place;
  };
  SmallVector<Header, 3> headers;
  for (auto [first, last, step, index] :
       llvm::zip(loop.getLowerBound(), loop.getUpperBound(), loop.getStep(),
                 loop.getInductionVars()))
    headers.push_back(
        {first, last, step,
         llvm::to_vector(llvm::make_pointer_range(index.getUses())),
         getMeanRank(headers.size()), headers.size()});

  // The last index becomes the innermost loop.
  auto goesOutside = [](const Header &a, const Header &b) {
    return a.rank > b.rank;
  };
  if (llvm::is_sorted(headers, goesOutside))
    return;
  llvm::sort(headers, [&](const Header &a, const Header &b) {
    return a.rank == b.rank ? a.place < b.place : goesOutside(a, b);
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
    const auto &facts = getAnalysis<ModuleFacts>();
    for (auto loop : collect<fir::DoConcurrentLoopOp>(getOperation()))
      if (loop.getNumInductionVars() > 1)
        reorder(loop, facts);
  }
};
} // namespace
