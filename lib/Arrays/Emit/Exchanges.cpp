//===- Exchanges.cpp - Loops that exchange elements -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Exchanges.h"

using namespace mlir;
using namespace spruce;

using VisitSet = function_ref<void(ArrayRef<Values>)>;

/// A nest of independent iterations over a box, with the first index innermost.
static void forEachInBox(CodeBuilder &builder, ValueRange firsts,
                         ValueRange lasts, function_ref<void(Values)> body) {
  Values at = firsts, from, to;
  SmallVector<unsigned> moving;
  for (unsigned d : llvm::reverse(llvm::seq<unsigned>(firsts.size())))
    if (firsts[d] != lasts[d]) {
      moving.push_back(d);
      from.push_back(firsts[d]);
      to.push_back(lasts[d]);
    }
  if (moving.empty())
    return body(at);
  auto nest =
      builder.make<NestOp>(from, to, Values(from.size(), builder.index(1)));
  nest.setVector(true);
  nest.setScheduled(true);
  builder.fill(nest, [&](ValueRange indices, ValueRange) {
    for (auto [d, index] : llvm::zip(moving, indices))
      at[d] = index;
    body(at);
    return Values();
  });
}

static void forEachShortSet(CodeBuilder &builder, const Statement &statement,
                            ArrayRef<unsigned> dimensions, Values lasts,
                            VisitSet visit) {
  Value one = builder.index(1);
  for (unsigned d : dimensions)
    lasts[d] = one;
  forEachInBox(builder, Values(lasts.size(), one), lasts, [&](Values at) {
    SmallVector<Values> set = {at};
    for (unsigned d : dimensions)
      for (Values place : std::exchange(set, {}))
        for (int64_t i = 1; i <= *statement.extents[d].getIfConstant(); ++i) {
          place[d] = builder.index(i);
          set.push_back(place);
        }
    visit(set);
  });
}

/// Takes the first half of the outermost reversed dimension. If that has a
/// middle slice, the slice is its own image, and is halved along the next one.
static void forEachReversedPair(CodeBuilder &builder,
                                ArrayRef<unsigned> reversed,
                                const Values &extents, VisitSet visit) {
  Value one = builder.index(1), two = builder.index(2);
  Values firsts(extents.size(), one), lasts = extents;
  for (unsigned d : llvm::reverse(reversed)) {
    Value half = builder.divide(extents[d], two);
    Value withMiddle = builder.subtract(extents[d], half);
    lasts[d] = d == reversed.front() ? withMiddle : half;
    forEachInBox(builder, firsts, lasts, [&](Values at) {
      Values image = at;
      for (unsigned each : reversed)
        image[each] = builder.subtract(builder.add(extents[each], 1), at[each]);
      visit({at, image});
    });
    firsts[d] = builder.add(half, 1);
    lasts[d] = withMiddle;
  }
}

/// Takes the lower triangle with the diagonal, in bands of `rows` rows.
static void forEachTransposedPair(CodeBuilder &builder, unsigned row,
                                  unsigned column, int64_t rows,
                                  ArrayRef<Value> extents, VisitSet visit) {
  Value one = builder.index(1);
  builder.forEachElement(extents.drop_front(column + 1), [&](ValueRange outer) {
    Values firsts(column + 1, one), lasts(extents.take_front(column + 1));
    llvm::append_range(firsts, outer);
    llvm::append_range(lasts, outer);
    builder
        .forEach(one, extents[row], rows,
                 [&](Value top) {
                   lasts[row] =
                       builder.min(builder.add(top, rows - 1), extents[row]);
                   builder
                       .forEach(one, lasts[row], 1,
                                [&](Value j) {
                                  firsts[row] = builder.max(top, j);
                                  firsts[column] = lasts[column] = j;
                                  forEachInBox(
                                      builder, firsts, lasts, [&](Values at) {
                                        Values image = at;
                                        std::swap(image[row], image[column]);
                                        visit({at, image});
                                      });
                                })
                       .setScheduled(true);
                 })
        .setScheduled(true);
  });
}

void spruce::forEachExchange(CodeBuilder &builder, const Statement &statement,
                             const StatementPlan &plan, VisitSet visit) {
  SweepOp sweep = statement.sweep;
  Values extents = sweep.getExtents();
  if (plan.storage == Storage::Together)
    forEachShortSet(builder, statement, plan.dimensions, extents, visit);
  else if (plan.isTransposed)
    forEachTransposedPair(builder, plan.dimensions[0], plan.dimensions[1],
                          plan.rows, extents, visit);
  else
    forEachReversedPair(builder, plan.dimensions, extents, visit);
}
