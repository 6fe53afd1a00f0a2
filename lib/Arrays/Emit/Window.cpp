//===- Window.cpp - Assignment through a rolling window -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Window.h"
#include "Loops.h"
#include "spruce/Tuning/Parallel.h"

using namespace mlir;
using namespace spruce;
using hlfir::Entity;

Value Window::countSlices() {
  return builder.divide(builder.add(extents.back(), thickness - 1),
                        builder.index(thickness));
}

Entity Window::makeBuffer(Value slices) {
  Values over = extents;
  over.back() = builder.multiply(slices, builder.index(thickness));
  return allocate(over);
}

void Window::forSlice(Value number, Entity buffer, Value place, Visit visit,
                      bool isParallel) {
  Value slice = builder.index(thickness);
  Value before = builder.multiply(number, slice);
  Value beforeSlot = builder.multiply(place, slice);
  Values over = extents;
  over.back() =
      thickness == 1
          ? slice
          : builder.min(slice, builder.subtract(extents.back(), before));
  emitNest(builder, over, getNaturalSchedule(over.size(), isParallel),
           /*isWorkshared=*/false, [&](ValueRange within) {
             Values indices = within, slot = within;
             indices.back() = builder.add(within.back(), before);
             slot.back() = builder.add(within.back(), beforeSlot);
             visit(indices, [&] { return builder.elementOf(buffer, slot); });
           });
}

void Window::roll(Value first, Value end) {
  Entity window = makeBuffer(builder.index(2));
  builder.forEach(first, end, 1, [&](Value number) {
    Value one = builder.index(1);
    builder.when(builder.less(number, end), [&] {
      forSlice(number, window, builder.both(number, one), compute, !isOrdered);
    });
    builder.when(builder.less(first, number), [&] {
      Value previous = builder.add(number, -1);
      forSlice(previous, window, builder.both(previous, one), store);
    });
  });
  builder.release(window);
}

void Window::emit() { roll(builder.index(0), countSlices()); }

/// The first and the last slice of each piece are computed before anything is
/// stored, and stored after the rest of their piece. That rest then uses no
/// element of another piece.
void Window::emitInPieces(const ParallelRequest &request, Value work) {
  Value slices = countSlices(), two = builder.index(2);
  Value most = builder.divide(slices, builder.index(request.unlessForced(
                                          tuning::leastSlicesInPiece, 2)));
  auto inPieces = [&] {
    Value pieces = countPieces(builder, request, work, most);
    Entity edges = makeBuffer(builder.multiply(pieces, two));
    auto forEdges = [&](Value piece, Visit visit) {
      Span span = getPiece(builder, slices, piece, pieces);
      builder.forEach(builder.index(0), builder.index(1), 1, [&](Value isLast) {
        Value within = builder.multiply(isLast, builder.add(span.count, -1));
        forSlice(builder.add(span.before, within), edges,
                 builder.add(builder.multiply(piece, two), isLast), visit);
      });
    };
    forEachPiece(builder, pieces,
                 [&](Value piece) { forEdges(piece, compute); });
    forEachPiece(builder, pieces, [&](Value piece) {
      Span span = getPiece(builder, slices, piece, pieces);
      roll(builder.add(span.before, 1),
           builder.add(builder.add(span.before, span.count), -1));
      forEdges(piece, store);
    });
    builder.release(edges);
  };
  whenLarge(
      builder,
      builder.both(builder.atMost(builder.index(request.getLeastWork()), work),
                   builder.atMost(two, most)),
      inPieces, [&] { emit(); });
}
