//===- LoopNests.cpp - The iterations of an omp.loop_nest -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "LoopNests.h"

using namespace mlir;
using namespace spruce;
using namespace spruce::openmp;

Value openmp::getTripCount(CodeBuilder &builder, omp::LoopNestOp nest,
                           unsigned i) {
  Value lower = builder.toWord(nest.getLoopLowerBounds()[i]);
  Value upper = builder.toWord(nest.getLoopUpperBounds()[i]);
  return builder.tripCount(lower, upper,
                           builder.toWord(nest.getLoopSteps()[i]));
}

Value openmp::getIndex(CodeBuilder &builder, omp::LoopNestOp nest, unsigned i,
                       Value trip) {
  Value lower = nest.getLoopLowerBounds()[i];
  Value offset = builder.multiply(trip, builder.toWord(nest.getLoopSteps()[i]));
  return builder.convert(lower.getType(),
                         builder.add(builder.toWord(lower), offset));
}

Value openmp::getIterationCount(CodeBuilder &builder, omp::LoopNestOp nest) {
  Value total = builder.word(1);
  for (unsigned i : llvm::seq(nest.getNumLoops()))
    total = builder.multiply(total, getTripCount(builder, nest, i));
  return total;
}

Value openmp::getIteration(CodeBuilder &builder, omp::LoopNestOp nest) {
  Value iteration = builder.word(0);
  for (auto [i, index] : llvm::enumerate(nest.getIVs())) {
    Value lower = builder.toWord(nest.getLoopLowerBounds()[i]);
    Value offset = builder.subtract(builder.toWord(index), lower);
    Value trip = builder.divide(offset, builder.toWord(nest.getLoopSteps()[i]));
    iteration = builder.add(
        builder.multiply(iteration, getTripCount(builder, nest, i)), trip);
  }
  return iteration;
}

Values openmp::getIndices(CodeBuilder &builder, omp::LoopNestOp nest,
                          Value iteration) {
  Values indices(nest.getNumLoops());
  for (unsigned i = indices.size() - 1; i > 0; --i) {
    Value trips = getTripCount(builder, nest, i);
    indices[i] =
        getIndex(builder, nest, i, builder.remainder(iteration, trips));
    iteration = builder.divide(iteration, trips);
  }
  indices[0] = getIndex(builder, nest, 0, iteration);
  return indices;
}

void openmp::inlineBody(CodeBuilder &builder, omp::LoopNestOp nest,
                        Value iteration) {
  inlineRegion(builder, nest.getRegion(), getIndices(builder, nest, iteration));
}

void openmp::emitPlainLoops(CodeBuilder &builder, omp::LoopNestOp nest,
                            ValueRange outer, bool unordered) {
  CodeBuilder::Detour detour(builder);
  builder.loc = nest.getLoc();
  Values indices = outer;
  for (unsigned i = outer.size(); i < nest.getNumLoops(); ++i) {
    auto loop = builder.make<fir::DoLoopOp>(
        builder.toIndex(nest.getLoopLowerBounds()[i]),
        builder.toIndex(nest.getLoopUpperBounds()[i]),
        builder.toIndex(nest.getLoopSteps()[i]), unordered);
    builder.setInsertionPointToStart(loop.getBody());
    indices.push_back(
        builder.convert(nest.getIVs()[i].getType(), loop.getInductionVar()));
  }
  inlineRegion(builder, nest.getRegion(), indices);
}

omp::LoopNestOp openmp::enterLoopNest(CodeBuilder &builder, ValueRange lower,
                                      ValueRange upper, ValueRange steps) {
  auto nest = builder.make<omp::LoopNestOp>(lower.size(), lower, upper, steps,
                                            /*loop_inclusive=*/true,
                                            /*tile_sizes=*/nullptr);
  builder.createBlock(&nest.getRegion(), {}, lower.getTypes(),
                      SmallVector<Location>(lower.size(), builder.loc));
  builder.setInsertionPoint(builder.make<omp::YieldOp>());
  return nest;
}
