//===- ExpandLinear.cpp - Compute LINEAR variables in the loop ------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Left to LLVM, every thread of a DO SIMD stores a final value, and a body with
// branches uses the shared variable in some of them.
//
//===----------------------------------------------------------------------===//

#define GEN_PASS_DEF_EXPANDLINEAR
#include "../Regions/LoopNests.h"
#include "mlir/Transforms/RegionUtils.h"
#include "spruce/OpenMP/Passes.h"

using namespace mlir;
using namespace spruce;
using namespace spruce::openmp;

namespace {
struct Linear {
  /// The variable as the loop names it, and as the code around the loop does.
  Value variable, original, step;
  /// Whether it is the loop's index, whose copy only gets the final value.
  bool isIndex;
};
} // namespace

/// The index of a DO SIMD is PRIVATE to the DO, even if it is LINEAR too.
static Value getOriginal(Value variable) {
  auto argument = dyn_cast<BlockArgument>(variable);
  auto loop = argument
                  ? dyn_cast<omp::WsloopOp>(argument.getOwner()->getParentOp())
                  : nullptr;
  return loop ? loop.getPrivateVars()[argument.getArgNumber()] : variable;
}

/// Removes the LINEAR clauses of `loop`, and adds them to `taken`.
template <typename Loop>
static void takeClauses(Loop loop, SmallVectorImpl<Linear> &taken) {
  if (!loop || !llvm::all_of(loop.getLinearVars().getTypes(), [](Type type) {
        return isa<IntegerType>(fir::unwrapRefType(type));
      }))
    return;
  for (auto [variable, step] :
       llvm::zip(loop.getLinearVars(), loop.getLinearStepVars()))
    taken.push_back({variable, getOriginal(variable), step,
                     llvm::is_contained(loop.getPrivateVars(), variable)});
  loop.getLinearVarsMutable().clear();
  loop.getLinearStepVarsMutable().clear();
  loop.removeLinearVarTypesAttr();
}

/// Gives an iteration its own copy of a variable, and returns that.
static Value privatize(CodeBuilder &builder, omp::LoopNestOp nest,
                       Value variable, Value value) {
  Value copy = builder.spill(
      builder.convert(fir::unwrapRefType(variable.getType()), value));
  replaceAllUsesInRegionWith(variable, builder.recast(variable.getType(), copy),
                             nest.getRegion());
  return copy;
}

static void expand(CodeBuilder &builder, omp::LoopNestOp nest) {
  SmallVector<omp::LoopWrapperInterface> wrappers;
  nest.gatherWrappers(wrappers);
  // Under DISTRIBUTE, only the loop's own index can be LINEAR.
  Operation *outermost = wrappers.back();
  if (!isa<omp::WsloopOp, omp::SimdOp>(outermost))
    return;
  SmallVector<Linear> linears;
  for (Operation *wrapper : wrappers) {
    takeClauses(dyn_cast<omp::SimdOp>(wrapper), linears);
    takeClauses(dyn_cast<omp::WsloopOp>(wrapper), linears);
  }
  if (linears.empty())
    return;

  builder.setInsertionPoint(outermost);
  builder.loc = nest.getLoc();
  Value one = builder.word(1);
  Values starts;
  for (const Linear &linear : linears)
    starts.push_back(builder.toWord(linear.isIndex && nest.getNumLoops() == 1
                                        ? getIndex(builder, nest, 0, one)
                                        : builder.load(linear.original)));
  Value last = builder.subtract(getIterationCount(builder, nest), one);
  // No thread may start from the value that the last iteration leaves.
  if (isa<omp::WsloopOp>(outermost))
    builder.make<omp::BarrierOp>();

  builder.setInsertionPointToStart(&nest.getRegion().front());
  Value iteration = getIteration(builder, nest);
  Value isLast = builder.equal(iteration, last);
  Values copies;
  for (auto [linear, start] : llvm::zip(linears, starts)) {
    Value offset = builder.multiply(iteration, builder.toWord(linear.step));
    copies.push_back(
        privatize(builder, nest, linear.variable, builder.add(start, offset)));
  }

  for (auto end : llvm::to_vector(nest.getRegion().getOps<omp::YieldOp>())) {
    builder.setInsertionPoint(end);
    builder.when(isLast, [&] {
      for (auto [linear, copy] : llvm::zip(linears, copies))
        builder.store(builder.load(copy), linear.original);
    });
  }
}

namespace {
struct ExpandLinear : spruce::impl::ExpandLinearBase<ExpandLinear> {
  void runOnOperation() override {
    auto builder = CodeBuilder::forModule(getOperation());
    for (auto nest : collect<omp::LoopNestOp>(getOperation()))
      expand(builder, nest);
  }
};
} // namespace
