//===- Bindings.cpp - Constructs that one thread runs alone ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#define GEN_PASS_DEF_BINDLOOPS
#define GEN_PASS_DEF_INLINESCOPES
#include "../Regions/Copies.h"
#include "../Regions/LoopNests.h"
#include "spruce/Directives/Passes.h"
#include "spruce/OpenMP/Requests.h"

using namespace mlir;
using namespace spruce;
using namespace spruce::openmp;

static void inlineScope(CodeBuilder &builder, omp::ParallelOp scope,
                        bool waits) {
  builder.moveTo(scope);
  PrivateCopies copies = makePrivateCopies(builder, scope);
  Reductions reductions = startReductions(builder, scope);
  inlineRegion(builder, scope.getRegion(), {});
  combineInTurn(builder, reductions);
  destroyPrivateCopies(builder, copies);
  if (waits)
    builder.make<omp::BarrierOp>();
  scope.erase();
}

static void runOnOneThread(CodeBuilder &builder, omp::LoopOp loop) {
  builder.moveTo(loop);
  PrivateCopies copies = makePrivateCopies(builder, loop);
  Reductions reductions = startReductions(builder, loop);
  emitPlainLoops(builder, cast<omp::LoopNestOp>(loop.getWrappedLoop()), {},
                 /*unordered=*/false);
  for (Reduction reduction : reductions) {
    combineCopy(builder, reduction);
    destroyCopy(builder, reduction);
  }
  destroyPrivateCopies(builder, copies);
  loop.erase();
}

static void bindLoop(CodeBuilder &builder, omp::LoopOp loop) {
  using Kind = omp::ClauseBindKind;
  Operation *around = loop->getParentOp();
  while (!isa<func::FuncOp>(around) && !isConstruct(around))
    around = around->getParentOp();
  if (!isa<omp::TeamsOp, omp::ParallelOp>(around))
    return;
  Kind region = isa<omp::TeamsOp>(around) ? Kind::Teams : Kind::Parallel;
  if (loop.getBindKind().value_or(region) != region)
    runOnOneThread(builder, loop);
  else if (around != loop->getParentOp())
    loop.setBindKind(region);
}

namespace {
struct InlineScopes : spruce::impl::InlineScopesBase<InlineScopes> {
  void runOnOperation() override {
    auto builder = CodeBuilder::forModule(getOperation());
    for (auto parallel : collect<omp::ParallelOp>(getOperation()))
      if (auto waits = parallel->getAttrOfType<BoolAttr>(scopeAttribute))
        inlineScope(builder, parallel, waits.getValue());
  }
};

struct BindLoops : spruce::impl::BindLoopsBase<BindLoops> {
  void runOnOperation() override {
    auto builder = CodeBuilder::forModule(getOperation());
    for (auto loop : collect<omp::LoopOp>(getOperation()))
      bindLoop(builder, loop);
  }
};
} // namespace
