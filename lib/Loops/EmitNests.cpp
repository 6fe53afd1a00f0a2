//===- EmitNests.cpp - From spruce.nest to loops --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#define GEN_PASS_DEF_EMITNESTS
#include "Independence.h"
#include "spruce/Loops/Passes.h"
#include "spruce/Support/Recipes.h"

using namespace mlir;
using namespace spruce;

namespace {
class NestEmitter {
public:
  explicit NestEmitter(NestOp nest)
      : nest(nest), builder(nest), firsts(nest.getFirsts()),
        lasts(nest.getLasts()) {}

  void run();

private:
  void enterTiles(ArrayRef<int64_t> sizes);
  Values emitLoops(unsigned depth, ValueRange state);

  NestOp nest;
  CodeBuilder builder;
  Values firsts, lasts, indices;
  fir::DoLoopOp outermost, innermost;
};
} // namespace

/// Makes the loops over tiles, and narrows the bounds to those of one tile.
void NestEmitter::enterTiles(ArrayRef<int64_t> sizes) {
  if (sizes.empty())
    return;
  Value isShort =
      builder.less(builder.subtract(lasts.back(), firsts.back()),
                   builder.index(tuning::mostUncutTiles * sizes.back()));
  for (auto [side, first, last] : llvm::zip(sizes, firsts, lasts)) {
    if (side == 0)
      continue;
    Value size =
        builder.select(isShort, builder.index(tuning::mostUncutTiles * side),
                       builder.index(side));
    auto loop = builder.make<fir::DoLoopOp>(first, last, size);
    outermost = outermost ? outermost : loop;
    builder.setInsertionPointToStart(loop.getBody());
    first = loop.getInductionVar();
    last = builder.min(builder.add(first, builder.add(size, -1)), last);
  }
}

/// A loop carries an index of another type beside its own. LLVM then knows that
/// the index does not wrap, which it would not of a truncated one.
Values NestEmitter::emitLoops(unsigned depth, ValueRange state) {
  if (depth == nest.getRank()) {
    llvm::append_range(indices, state);
    return inlineRegion(builder, nest.getRegion(), indices);
  }
  Type type = nest.getIndices()[depth].getType();
  Value step = nest.getSteps()[depth];
  Values inits = state;
  if (!type.isIndex())
    inits.push_back(builder.convert(type, firsts[depth]));
  auto loop = builder.make<fir::DoLoopOp>(firsts[depth], lasts[depth], step,
                                          nest.getUnordered(),
                                          /*finalCountValue=*/false, inits);
  outermost = outermost ? outermost : loop;
  innermost = loop;

  builder.setInsertionPointToStart(loop.getBody());
  Value index =
      type.isIndex() ? loop.getInductionVar() : loop.getRegionIterArgs().back();
  indices.push_back(index);
  Values next =
      emitLoops(depth + 1, loop.getRegionIterArgs().take_front(state.size()));
  if (!type.isIndex())
    next.push_back(builder.make<arith::AddIOp>(
        index, builder.convert(type, step), arith::IntegerOverflowFlags::nsw));
  if (!inits.empty())
    builder.make<fir::ResultOp>(next);
  builder.setInsertionPointAfter(loop);
  return loop.getResults().take_front(state.size());
}

void NestEmitter::run() {
  // Inner nests have taken their own marks off.
  auto statements = collect<fir::StoreOp, hlfir::AssignOp>(nest);
  llvm::erase_if(statements, [](Operation *store) {
    return !store->removeAttr(marks::statement);
  });

  enterTiles(nest.getTiles().value_or(ArrayRef<int64_t>()));
  nest.replaceAllUsesWith(emitLoops(0, nest.getInits()));
  innermost.setLoopAnnotationAttr(nest.getAnnotationAttr());
  if (nest->hasAttr(marks::cold))
    markCold(outermost);
  else if (nest.getVector() && !statements.empty())
    promiseIndependence(innermost, statements);
  nest.erase();
}

namespace {
struct EmitNests : spruce::impl::EmitNestsBase<EmitNests> {
  void runOnOperation() override {
    for (auto nest : collect<NestOp>(getOperation()))
      NestEmitter(nest).run();
  }
};
} // namespace
