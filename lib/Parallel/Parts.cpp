//===- Parts.cpp - One thread's part of a nest ----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Parts.h"
#include "Work.h"
#include "mlir/Transforms/RegionUtils.h"
#include "spruce/Analysis/Walks.h"
#include "spruce/Flang/Conventions/Names.h"
#include "spruce/Tuning/Parallel.h"

using namespace mlir;
using namespace spruce;
using namespace spruce::parallel;

/// Has the index at `place` start after `skipped` of its trips.
static void skip(CodeBuilder &builder, NestOp nest, unsigned place,
                 Value skipped) {
  Value distance = builder.multiply(skipped, nest.getSteps()[place]);
  nest.getFirstsMutable()[place].set(
      builder.add(nest.getFirsts()[place], distance));
}

Value parallel::narrowToRun(CodeBuilder &builder, NestOp nest,
                            ArrayRef<unsigned> indices, Part part,
                            int64_t grain) {
  auto getGrain = [&](unsigned place) {
    return place + 1 == nest.getRank() && isInnermost(nest) ? grain : 1;
  };
  // The slowest index that has trips enough, or else the one that has most.
  Value enough =
      builder.multiply(part.count, builder.index(tuning::tripsForBalance));
  Value chosen, most;
  for (unsigned place : llvm::reverse(indices)) {
    Value units = builder.divide(countTrips(builder, nest, place),
                                 builder.index(getGrain(place)));
    Value takes = most ? builder.atMost(builder.min(most, enough), units)
                       : builder.boolean(true);
    chosen =
        builder.select(takes, builder.index(place), chosen ? chosen : units);
    most = builder.select(takes, units, most ? most : units);
  }

  Value zero = builder.index(0), hasLast = builder.boolean(true);
  for (unsigned place : indices) {
    Value isChosen = builder.equal(chosen, builder.index(place));
    Value trips = countTrips(builder, nest, place);
    Span span =
        getPiece(builder, trips, builder.select(isChosen, part.number, zero),
                 builder.select(isChosen, part.count, builder.index(1)),
                 getGrain(place));
    Value end = builder.add(span.before, span.count);
    hasLast =
        builder.both(hasLast, builder.both(builder.equal(end, trips),
                                           builder.less(zero, span.count)));
    Value reach =
        builder.multiply(builder.add(end, -1), nest.getSteps()[place]);
    nest.getLastsMutable()[place].set(
        builder.add(nest.getFirsts()[place], reach));
    skip(builder, nest, place, span.before);
  }
  return hasLast;
}

/// The parts form a grid, as wide as the fastest index where there are enough.
/// Those that do not fill a row of it get nothing.
void parallel::narrowToStrides(CodeBuilder &builder, NestOp nest,
                               ArrayRef<unsigned> indices, Part part) {
  Value one = builder.index(1);
  for (unsigned place : llvm::reverse(indices)) {
    Value trips = countTrips(builder, nest, place);
    Value width = builder.max(builder.min(trips, part.count), one);
    Value offset = builder.remainder(part.number, width);
    if (place == indices.front())
      offset =
          builder.select(builder.less(part.number, width), part.number, trips);
    part = {builder.divide(part.number, width),
            builder.divide(part.count, width)};
    skip(builder, nest, place, offset);
    nest.getStepsMutable()[place].set(
        builder.multiply(nest.getSteps()[place], width));
  }
  nest.removeTilesAttr();
  nest.setScheduled(true);
}

Value parallel::countIterations(CodeBuilder &builder, NestOp nest,
                                ArrayRef<unsigned> indices) {
  Value count = builder.index(1);
  for (unsigned place : indices)
    count = builder.multiply(count, countTrips(builder, nest, place));
  return count;
}

PrivateNest::PrivateNest(CodeBuilder &builder, NestOp original,
                         const Sharing &sharing)
    : builder(builder), original(original), sharing(sharing) {
  for (Value scalar : sharing.lastValues)
    lastStarts.push_back(builder.load(scalar));
  for (const Accumulation &each : sharing.accumulations)
    accumulationStarts.push_back(
        each.start(builder, builder.load(each.variable)));
}

/// Copies the views that lead from private storage to `value`, if any do.
static bool followViews(CodeBuilder &builder, Value value, IRMapping &mapping) {
  if (mapping.contains(value))
    return true;
  Operation *view = value.getDefiningOp();
  if (!isa_and_nonnull<hlfir::DeclareOp, fir::ConvertOp, hlfir::DesignateOp>(
          view) ||
      !followViews(builder, view->getOperand(0), mapping))
    return false;
  builder.clone(*view, mapping);
  return true;
}

Values PrivateNest::emit(function_ref<Value(NestOp)> narrow) {
  IRMapping mapping;
  auto makeScalar = [&](Value scalar) {
    // The analyses follow only variables that are declared.
    Value slot =
        builder
            .make<hlfir::DeclareOp>(builder.make<fir::AllocaOp>(
                                        fir::unwrapRefType(scalar.getType())),
                                    flang::getTemporaryName())
            .getBase();
    mapping.map(scalar, slot);
    return slot;
  };
  Values onHeap, results;
  for (Value storage : sharing.privates) {
    Operation *maker = storage.getDefiningOp();
    if (!isa_and_nonnull<fir::AllocaOp, fir::AllocMemOp>(maker))
      makeScalar(storage);
    else if (isa<fir::AllocMemOp>(builder.clone(*maker, mapping)))
      onHeap.push_back(mapping.lookup(storage));
  }
  for (auto [scalar, start] : llvm::zip(sharing.lastValues, lastStarts))
    builder.store(start, mapping.lookup(scalar));
  for (auto [each, start] :
       llvm::zip(sharing.accumulations, accumulationStarts))
    builder.store(start, makeScalar(each.variable));
  llvm::SetVector<Value> outsiders;
  getUsedValuesDefinedAbove(original.getRegion(), outsiders);
  for (Value outsider : outsiders)
    followViews(builder, outsider, mapping);

  auto copy = cast<NestOp>(builder.clone(*original, mapping));
  keepSerialForms(copy);
  Value hasLast;
  {
    CodeBuilder::Detour detour(builder);
    builder.setInsertionPoint(copy);
    hasLast = narrow(copy);
  }
  if (!sharing.lastValues.empty())
    builder.when(hasLast, [&] {
      for (Value scalar : sharing.lastValues)
        builder.store(builder.load(mapping.lookup(scalar)), scalar);
    });
  for (const Accumulation &each : sharing.accumulations)
    results.push_back(builder.load(mapping.lookup(each.variable)));
  for (Value storage : onHeap)
    builder.make<fir::FreeMemOp>(storage);
  return results;
}

SmallVector<NestOp, 2> parallel::accumulateInPieces(CodeBuilder &builder,
                                                    NestOp nest,
                                                    const Sharing &sharing,
                                                    Value count,
                                                    bool isForDevice) {
  SmallVector<NestOp, 2> made;
  SmallVector<hlfir::Entity> buffers;
  auto reducePieces = [&](Value pieces, function_ref<Values(Part)> reduce) {
    Values partials;
    for (const Accumulation &each : sharing.accumulations)
      partials.push_back(buffers.emplace_back(builder.makeTemporary(
          fir::unwrapRefType(each.variable.getType()), pieces, nullptr, "")));
    made.push_back(forEachPiece(builder, pieces, [&](Value number) {
      for (auto [result, array] : llvm::zip(reduce({number, pieces}), partials))
        builder.assign(result,
                       builder.elementOf(array, builder.add(number, 1)));
    }));
    return partials;
  };
  auto getResults = [&](ValueRange partials, Value slot) {
    return llvm::map_to_vector<4>(partials, [&](Value array) -> Value {
      return builder.valueOf(array, slot);
    });
  };
  auto combine = [&](ValueRange start, ValueRange partials, Value first,
                     Value last) {
    return builder.fold(first, last, 1, start,
                        [&](Value slot, ValueRange soFar) {
                          Values next = getResults(partials, slot);
                          for (auto [each, before, value] :
                               llvm::zip(sharing.accumulations, soFar, next))
                            value = each.combine(builder, before, value);
                          return next;
                        });
  };

  PrivateNest copies(builder, nest, sharing);
  Values partials = reducePieces(count, [&](Part part) {
    return copies.emit([&](NestOp copy) {
      if (!isForDevice)
        return narrowToRun(
            builder, copy, sharing.indices, part,
            ParallelRequest::at(nest).unlessForced(tuning::sharingGrain));
      narrowToStrides(builder, copy, sharing.indices, part);
      return Value();
    });
  });
  if (isForDevice) {
    Value fewer = builder.min(count, builder.index(tuning::blocksForHost));
    partials = reducePieces(fewer, [&](Part part) {
      Span span = getPiece(builder, count, part.number, part.count);
      return combine(getResults(partials, builder.add(span.before, 1)),
                     partials, builder.add(span.before, 2),
                     builder.add(span.before, span.count));
    });
    count = fewer;
  }
  Values totals;
  for (const Accumulation &each : sharing.accumulations)
    totals.push_back(builder.load(each.variable));
  totals = combine(totals, partials, builder.index(1), count);
  for (auto [each, total] : llvm::zip(sharing.accumulations, totals))
    builder.store(total, each.variable);
  for (hlfir::Entity buffer : buffers)
    builder.release(buffer);
  return made;
}
