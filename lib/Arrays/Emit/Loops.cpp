//===- Loops.cpp - Loop nests from schedules ------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Loops.h"
#include "mlir/IR/Matchers.h"
#include "spruce/Support/Layout.h"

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

/// Whether `variable` plainly leaves out the start of dimension `d`.
static bool skipsStart(Value variable, unsigned d) {
  auto section = variable.getDefiningOp<hlfir::DesignateOp>();
  if (!section || section.getComponent() ||
      Entity(section.getMemref()).mayHaveNonDefaultLowerBounds() ||
      section.getIsTriplet().size() <= d ||
      llvm::is_contained(section.getIsTriplet().take_front(d + 1), false))
    return false;
  return fir::getIntIfConstant(section.getIndices()[3 * d]).value_or(1) != 1;
}

Values spruce::collapseExtents(CodeBuilder &builder, ValueRange extents,
                               ValueRange variables) {
  Values collapsed = extents;
  Value joins = builder.boolean(true);
  for (unsigned d = 0; d + 1 < extents.size(); ++d) {
    if (llvm::any_of(variables, [&](Value each) {
          return skipsStart(each, d) || isRow(each);
        }))
      break;
    for (Value variable : variables) {
      Value hasNoGap;
      if (isContiguous(variable)) {
        hasNoGap = builder.equal(builder.extentsOf(variable)[d], extents[d]);
      } else {
        Values strides = Layout(builder, variable).strides;
        hasNoGap = builder.equal(builder.multiply(strides[d], extents[d]),
                                 strides[d + 1]);
      }
      joins = builder.both(joins, hasNoGap);
    }
    // A loop of constant length is worth more than a chance of a longer one.
    if (matchPattern(collapsed[0], m_Constant()) &&
        !matchPattern(joins, m_One()))
      break;
    Value outer = extents[d + 1];
    collapsed[0] = builder.select(joins, builder.multiply(collapsed[0], outer),
                                  collapsed[0]);
    collapsed[d + 1] = builder.select(joins, builder.index(1), outer);
  }
  return collapsed;
}
