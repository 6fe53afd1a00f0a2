//===- Loops.cpp - Writing out the loop of a construct --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Loops.h"
#include "../Regions/LoopNests.h"

using namespace mlir;
using namespace spruce;
using namespace spruce::openmp;

void openmp::openLoop(CodeBuilder &builder, omp::LoopWrapperInterface loop) {
  builder.moveTo(loop);
  PrivateCopies copies = makePrivateCopies(builder, loop);
  auto shared = dyn_cast<omp::WsloopOp>(*loop);
  if (Operation *simd = loop.getNestedWrapper()) {
    copies.append(makePrivateCopies(builder, simd));
    // The two have the same list items, and a thread's copy serves its lanes.
    for (auto [inner, outer] :
         llvm::zip(getClauses(simd).getReductionBlockArgs(),
                   getClauses(loop).getReductionBlockArgs()))
      Value(inner).replaceAllUsesWith(outer);
    loop.getWrappedLoop()->moveBefore(simd);
    simd->erase();
    shared.setComposite(false);
  }
  if (shared && shared.getPrivateNeedsBarrier()) {
    builder.make<omp::BarrierOp>();
    shared.setPrivateNeedsBarrier(false);
  }
  builder.setInsertionPointAfter(loop);
  destroyPrivateCopies(builder, copies);
  builder.setInsertionPoint(loop);
}

void openmp::serializeLoop(CodeBuilder &builder, omp::LoopNestOp nest) {
  SmallVector<omp::LoopWrapperInterface> wrappers;
  nest.gatherWrappers(wrappers);
  Operation *outermost = wrappers.back();
  builder.moveTo(outermost);
  PrivateCopies copies;
  for (Operation *wrapper : llvm::reverse(wrappers)) {
    auto clauses = getClauses(wrapper);
    SmallVector<std::pair<Value, BlockArgument>> pairs;
    clauses.getBlockArgsPairs(pairs);
    for (auto [original, parameter] : pairs)
      if (!llvm::is_contained(clauses.getPrivateBlockArgs(), parameter))
        parameter.replaceAllUsesWith(original);
    copies.append(makePrivateCopies(builder, wrapper));
  }
  emitPlainLoops(builder, nest, {}, /*unordered=*/false);
  destroyPrivateCopies(builder, copies);
  if (auto parallel = dyn_cast<omp::ParallelOp>(outermost->getParentOp()))
    parallel.setComposite(false);
  outermost->erase();
}

Value openmp::getBlockStart(CodeBuilder &builder, Value iterations, Value count,
                            Value number) {
  return builder.add(
      builder.multiply(number, builder.divide(iterations, count)),
      builder.min(number, builder.remainder(iterations, count)));
}

Value openmp::enterCount(CodeBuilder &builder, Value first, Value limit) {
  auto loop = builder.make<fir::DoLoopOp>(
      builder.toIndex(first), builder.add(builder.toIndex(limit), -1),
      builder.index(1));
  builder.setInsertionPointToStart(loop.getBody());
  return builder.toWord(loop.getInductionVar());
}
