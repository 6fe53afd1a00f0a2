//===- Loops.cpp - Loop nests from schedules ------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "spruce/Emit/Loops.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/IR/Matchers.h"
#include "spruce/Emit/Guards.h"

using namespace mlir;
using namespace spruce;

/// Two tiles of double precision fit the first-level cache.
static constexpr int64_t tileSize = 32;

Schedule spruce::getNaturalSchedule(unsigned rank, bool isParallel) {
  Schedule schedule{{}, isParallel};
  for (unsigned dimension : llvm::reverse(llvm::seq(rank)))
    schedule.loops.push_back({dimension});
  return schedule;
}

/// Spares LLVM's vectorizer its own overlap tests. Any access that is left out
/// here, such as a store to scratch space, voids the promise.
static void promiseIndependence(fir::DoLoopOp loop, Operation *storeOp) {
  auto store = dyn_cast_or_null<fir::StoreOp>(storeOp);
  if (!store)
    return;
  MLIRContext *context = loop.getContext();
  auto group = LLVM::AccessGroupAttr::get(context);
  auto groups = ArrayAttr::get(context, {group});
  store.setAccessGroupsAttr(groups);
  loop.walk([&](fir::LoadOp load) {
    if (fir::isa_trivial(load.getType()))
      load.setAccessGroupsAttr(groups);
  });
  loop.setLoopAnnotationAttr(
      LLVM::LoopAnnotationAttr::get(context, {}, {}, {}, {}, {}, {}, {}, {}, {},
                                    {}, {}, {}, {}, {}, {group}));
}

namespace {
class NestEmitter {
public:
  NestEmitter(CodeBuilder &builder, ValueRange extents,
              const Schedule &schedule, Iteration body)
      : builder(builder), schedule(schedule), body(body),
        firsts(extents.size(), builder.index(1)), lasts(extents),
        indices(extents.size()) {}

  void emitTiles(ArrayRef<unsigned> dimensions) {
    if (dimensions.empty())
      return emitLoops(schedule.loops);
    unsigned d = dimensions.front();
    Value extent = lasts[d];
    builder.forEach(firsts[d], extent, tileSize, [&](Value corner) {
      firsts[d] = corner;
      lasts[d] = builder.min(builder.add(corner, tileSize - 1), extent);
      emitTiles(dimensions.drop_front());
    });
  }

private:
  void emitLoops(ArrayRef<Loop> loops) {
    auto [d, backward] = loops.front();
    Operation *store = nullptr;
    fir::DoLoopOp loop = builder.forEach(
        backward ? lasts[d] : firsts[d], backward ? firsts[d] : lasts[d],
        backward ? -1 : 1, [&, d = d](Value index) {
          indices[d] = index;
          if (loops.size() > 1)
            emitLoops(loops.drop_front());
          else
            store = body(indices);
        });
    bool isInnermost = loops.size() == 1;
    if (schedule.isParallel || (isInnermost && schedule.isInnermostParallel)) {
      loop.setUnordered();
      promiseIndependence(loop, store);
    }
  }

  CodeBuilder &builder;
  const Schedule &schedule;
  Iteration body;
  Values firsts, lasts, indices;
};
} // namespace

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
  SmallVector<unsigned, 2> tiled;
  if (schedule.tiledWith)
    tiled = {*schedule.tiledWith, schedule.loops.back().dimension};
  NestEmitter(builder, extents, schedule, body).emitTiles(tiled);
}

/// Whether `variable` plainly leaves out the start of dimension `d`.
static bool skipsStart(Value variable, unsigned d) {
  auto section = variable.getDefiningOp<hlfir::DesignateOp>();
  if (!section || section.getComponent() ||
      hlfir::Entity(section.getMemref()).mayHaveNonDefaultLowerBounds() ||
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
    if (llvm::any_of(variables,
                     [&](Value each) { return skipsStart(each, d); }))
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
