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

#include "Counter.h"
#include "mlir/Transforms/RegionUtils.h"
#include "spruce/OpenMP/Passes.h"

namespace spruce {
#define GEN_PASS_DEF_EXPANDLINEAR
#include "spruce/OpenMP/Passes.h.inc"
} // namespace spruce

using namespace mlir;
using namespace spruce::openmp;

namespace {
struct Linear {
  /// The variable as the loop names it, and as the code around the loop does.
  Value variable, original, step;
  /// The loop has its own copy of its index, so ours holds only the final
  /// value.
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
static Value privatize(ModuleBuilder &builder, omp::LoopNestOp nest,
                       Value variable, Value value) {
  Location loc = nest.getLoc();
  Type type = fir::unwrapRefType(variable.getType());
  Value copy = builder.createTemporary(loc, type);
  fir::StoreOp::create(builder, loc, builder.createConvert(loc, type, value),
                       copy);
  replaceAllUsesInRegionWith(
      variable,
      builder.createConvertWithVolatileCast(loc, variable.getType(), copy),
      nest.getRegion());
  return copy;
}

static void expand(ModuleBuilder &builder, omp::LoopNestOp nest) {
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

  Location loc = nest.getLoc();
  Counter count(builder, loc);
  builder.setInsertionPoint(outermost);
  SmallVector<Value> starts;
  for (const Linear &linear : linears)
    starts.push_back(
        linear.isIndex && nest.getNumLoops() == 1
            ? count.getIndex(nest, 0, count.constant(1))
            : fir::LoadOp::create(builder, loc, linear.original).getResult());
  Value last = count.subtract(count.getTripCount(nest), count.constant(1));
  // No thread may start from the value that the last iteration leaves.
  if (isa<omp::WsloopOp>(outermost))
    omp::BarrierOp::create(builder, loc);

  builder.setInsertionPointToStart(&nest.getRegion().front());
  Value iteration = count.getIteration(nest);
  Value isLast = arith::CmpIOp::create(builder, loc, arith::CmpIPredicate::eq,
                                       iteration, last);
  SmallVector<Value> copies;
  for (auto [linear, start] : llvm::zip(linears, starts))
    copies.push_back(
        privatize(builder, nest, linear.variable,
                  count.add(start, count.multiply(iteration, linear.step))));

  for (auto end : llvm::to_vector(nest.getRegion().getOps<omp::YieldOp>())) {
    builder.setInsertionPoint(end);
    builder.genIfThen(loc, isLast)
        .genThen([&] {
          for (auto [linear, copy] : llvm::zip(linears, copies))
            fir::StoreOp::create(builder, loc,
                                 fir::LoadOp::create(builder, loc, copy),
                                 linear.original);
        })
        .end();
  }
}

namespace {
struct ExpandLinear : spruce::impl::ExpandLinearBase<ExpandLinear> {
  void runOnOperation() override {
    SymbolTable symbols(getOperation());
    ModuleBuilder builder(getOperation(), symbols);
    for (auto nest : collect<omp::LoopNestOp>(getOperation()))
      expand(builder, nest);
  }
};
} // namespace
