//===- Doacross.cpp - Dependences between the iterations of a loop --------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A *row* is an iteration of the loops that threads share, and one thread runs
// its inner iterations in order. So one counter tells how far a row has come.
// runtime/Embedded/Progress.cpp keeps the counters.
//
//===----------------------------------------------------------------------===//

#define GEN_PASS_DEF_LOWERDOACROSS
#include "../Regions/LoopNests.h"
#include "Surroundings.h"
#include "spruce/Synchronization/Marks.h"
#include "spruce/Synchronization/Passes.h"

using namespace mlir;
using namespace spruce;
using namespace spruce::openmp;

namespace {
/// An iteration of some nested loops.
struct Iteration {
  explicit Iteration(CodeBuilder &builder)
      : number(builder.word(0)), total(builder.word(1)),
        exists(builder.boolean(true)) {}

  /// Adds a loop within the others.
  void descend(CodeBuilder &builder, Value index, Value lower, Value upper,
               Value step) {
    Value zero = builder.word(0), trips = builder.tripCount(lower, upper, step);
    Value offset = builder.subtract(index, lower);
    Value trip = builder.divide(offset, step);
    for (Value test : {builder.equal(builder.remainder(offset, step), zero),
                       builder.atMost(zero, trip), builder.less(trip, trips)})
      exists = builder.both(exists, test);
    number = builder.add(builder.multiply(number, trips), trip);
    total = builder.multiply(total, trips);
  }

  /// Counted from zero, among `total`.
  Value number, total;
  /// Whether the loops reach the indices that name it.
  Value exists;
};
} // namespace

static Iteration getRow(CodeBuilder &builder, omp::LoopNestOp nest,
                        ValueRange indices) {
  Iteration row(builder);
  for (auto [index, lower, upper, step] :
       llvm::zip(indices, nest.getLoopLowerBounds(), nest.getLoopUpperBounds(),
                 nest.getLoopSteps()))
    row.descend(builder, builder.toWord(index), builder.toWord(lower),
                builder.toWord(upper), builder.toWord(step));
  return row;
}

static Iteration getPlaceInRow(CodeBuilder &builder, omp::LoopNestOp nest,
                               omp::OrderedOp ordered) {
  Iteration place(builder);
  ValueRange operands = ordered.getDoacrossDependVars();
  size_t count = *ordered.getDoacrossNumLoops();
  ValueRange bounds = operands.drop_front(count);
  for (Value index :
       operands.take_front(count).drop_front(nest.getNumLoops())) {
    place.descend(builder, index, bounds[0], bounds[1], bounds[2]);
    bounds = bounds.drop_front(3);
  }
  return place;
}

static void lowerOrdered(CodeBuilder &builder, omp::LoopNestOp nest,
                         omp::OrderedOp ordered, Value counters, Value ownRow) {
  builder.moveTo(ordered);
  Value zero = builder.word(0), one = builder.word(1);
  Iteration place = getPlaceInRow(builder, nest, ordered);
  Value count = builder.add(place.number, one);
  if (ordered.getDoacrossDependType() == omp::ClauseDepend::dependsource) {
    builder.callOpaque("__spruce_post_progress", {counters, ownRow, count});
    return;
  }
  // An earlier iteration of the thread's own row is done already.
  Value row, mustWait;
  if (ordered->hasAttr(previousIterationAttribute)) {
    row = builder.subtract(ownRow, one);
    count = place.total;
    mustWait = builder.both(builder.equal(place.number, zero),
                            builder.atMost(zero, row));
  } else {
    Iteration named = getRow(builder, nest, ordered.getDoacrossDependVars());
    row = named.number;
    mustWait = builder.both(builder.both(named.exists, place.exists),
                            builder.negate(builder.equal(row, ownRow)));
  }
  builder.when(mustWait, [&] {
    builder.callOpaque("__spruce_await_progress", {counters, row, count});
  });
}

/// In blocks, each thread would wait for nearly all of the one before. And a
/// thread that took a later row first might wait for one of its own.
static void adaptSchedule(CodeBuilder &builder, omp::WsloopOp loop,
                          bool hasInnerLoops) {
  if (!loop.getScheduleKind()) {
    if (hasInnerLoops) {
      loop.setScheduleKind(omp::ClauseScheduleKind::Static);
      loop.getScheduleChunkMutable().assign(
          builder.integer(builder.getI32Type(), 1));
    }
  } else if (loop.getScheduleKind() != omp::ClauseScheduleKind::Static) {
    loop.setScheduleMod(omp::ScheduleModifier::monotonic);
  }
}

static void lowerLoop(CodeBuilder &builder, omp::WsloopOp loop) {
  auto nest = cast<omp::LoopNestOp>(loop.getWrappedLoop());
  auto directives = collect<omp::OrderedOp>(nest);
  bool hasInnerLoops = *loop.getOrdered() > nest.getNumLoops();
  loop.removeOrderedAttr();
  if (directives.empty())
    return;

  builder.moveTo(loop);
  adaptSchedule(builder, loop, hasInnerLoops);
  gatherUnlessCancelled(builder, loop);
  Value counters = builder.callOpaque(
      "__spruce_start_progress",
      {getIterationCount(builder, nest), builder.word(hasInnerLoops)},
      builder.getType<LLVM::LLVMPointerType>());
  builder.setInsertionPointAfter(loop);
  builder.callOpaque("__spruce_end_progress", counters);

  builder.setInsertionPointToStart(&nest.getRegion().front());
  Value ownRow = getRow(builder, nest, nest.getIVs()).number;
  // The end of a row stands for any SOURCE that it has skipped.
  for (auto end : nest.getRegion().getOps<omp::YieldOp>()) {
    builder.setInsertionPoint(end);
    builder.callOpaque("__spruce_post_progress",
                       {counters, ownRow, builder.word(INT64_MAX)});
  }
  for (omp::OrderedOp ordered : directives) {
    lowerOrdered(builder, nest, ordered, counters, ownRow);
    ordered.erase();
  }
}

namespace {
struct LowerDoacross : spruce::impl::LowerDoacrossBase<LowerDoacross> {
  void runOnOperation() override {
    auto builder = CodeBuilder::forModule(getOperation());
    // Inner loops come first, and leave no directive for the outer.
    for (auto loop : collect<omp::WsloopOp>(getOperation()))
      if (loop.getOrdered().value_or(0) > 0)
        lowerLoop(builder, loop);
  }
};
} // namespace
