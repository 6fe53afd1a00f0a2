//===- Loops.cpp - Loop nests from schedules ------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Loops.h"
#include "mlir/IR/Matchers.h"

using namespace mlir;
using namespace spruce;

Schedule spruce::getNaturalSchedule(unsigned rank, bool isParallel) {
  Schedule schedule{{}, isParallel};
  for (unsigned dimension : llvm::reverse(llvm::seq(rank)))
    schedule.loops.push_back({dimension});
  return schedule;
}

void spruce::emitNest(CodeBuilder &builder, ValueRange extents,
                      const Schedule &schedule, bool isWorkshared,
                      Iteration body) {
  if (isWorkshared && schedule.isParallel) {
    hlfir::LoopNest nest =
        hlfir::genLoopNest(builder.loc, builder, extents, /*isUnordered=*/true,
                           /*emitWorkshareLoop=*/true);
    builder.setInsertionPointToStart(nest.body);
    body(nest.oneBasedIndices);
    builder.setInsertionPointAfter(nest.outerOp);
    return;
  }
  Values firsts, lasts, steps;
  SmallVector<int64_t> tiles;
  for (auto [dimension, backward] : schedule.loops) {
    Value one = builder.index(1);
    firsts.push_back(backward ? extents[dimension] : one);
    lasts.push_back(backward ? one : extents[dimension]);
    steps.push_back(backward ? builder.index(-1) : one);
    tiles.push_back(dimension == schedule.tiledWith ? schedule.tileSize : 0);
  }
  tiles.back() = schedule.tileSize;
  auto nest = builder.make<NestOp>(firsts, lasts, steps);
  nest.setUnordered(schedule.isParallel);
  nest.setVector(schedule.isParallel || schedule.isInnermostParallel);
  nest.setScheduled(true);
  if (schedule.joinsColumns)
    nest->setAttr(marks::joined, builder.getUnitAttr());
  if (schedule.tiledWith)
    nest.setTiles(tiles);
  builder.fill(nest, [&](ValueRange outermostFirst, ValueRange) {
    Values indices(extents.size());
    for (auto [loop, index] : llvm::zip(schedule.loops, outermostFirst))
      indices[loop.dimension] = index;
    body(indices);
    return Values();
  });
}
