//===- Packing.cpp - PACK and UNPACK --------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "spruce/Intrinsics/Intrinsic.h"
#include "spruce/Support/Sizes.h"

using namespace mlir;
using namespace spruce;

static Value countSelected(CodeBuilder &builder, Value mask,
                           ValueRange extents) {
  return builder.foldNest(
      extents, builder.index(0), [&](ValueRange at, ValueRange count) {
        Value isSelected =
            builder.toBoolean(builder.viewOf(mask, at, /*repeats=*/true));
        return Values{
            builder.add(count[0], builder.select(isSelected, builder.index(1),
                                                 builder.index(0)))};
      })[0];
}

/// Stores the selected elements of one column from `next` on, and returns the
/// next free place.
static Value compress(CodeBuilder &builder, Entity result, Value array,
                      Value mask, Value extent, ValueRange column, Value next) {
  Value one = builder.index(1);
  auto isSelected = [&](Value i) {
    return builder.toBoolean(builder.viewOf(mask, withIndex(column, 0, i)));
  };
  auto store = [&](Value i, Value place) {
    Value element = builder.viewOf(array, withIndex(column, 0, i));
    builder.assign(element, builder.elementOf(result, place));
  };
  Type type = result.getFortranElementType();
  if (fir::hasDynamicSize(type) ||
      estimateSize(type, builder.getKindMap()) > tuning::largestBlindCopy)
    return builder.fold(one, extent, 1, next, [&](Value i, ValueRange place) {
      return builder.choose(
          isSelected(i), place.getTypes(),
          [&] {
            store(i, place[0]);
            return Values{builder.add(place[0], 1)};
          },
          [&] { return Values(place); });
    })[0];

  // Storing every element, and moving on only past the selected ones, spares a
  // branch that no processor could predict. There is room for that up to the
  // last one that is selected.
  Value last = builder.foldWhile(
      extent, one, -1, {builder.boolean(true), builder.index(0)},
      [&](Value i, ValueRange) {
        Value isLast = isSelected(i);
        return Values{builder.negate(isLast),
                      builder.select(isLast, i, builder.index(0))};
      })[1];
  return builder.fold(one, last, 1, next, [&](Value i, ValueRange place) {
    Value step =
        builder.make<arith::ExtUIOp>(builder.getI64Type(), isSelected(i));
    store(i, place[0]);
    return Values{builder.add(place[0], builder.toIndex(step))};
  })[0];
}

static Value expandPack(CodeBuilder &builder, IntrinsicOp op,
                        const Expansion &expansion) {
  Value array = op.get("array"), mask = op.get("mask"),
        vector = op.get("vector");
  if (!isViewable(op, expansion))
    return nullptr;
  if (vector && Entity(vector).mayBeOptional())
    return decline(op, "since VECTOR may be absent");
  tellDecision(op, "is inline");
  Values extents = builder.extentsOf(array);
  Value size = vector ? builder.extentsOf(vector)[0]
                      : countSelected(builder, mask, extents);
  auto fill = [&](Entity result) {
    Value next = builder.foldNest(withoutIndex(extents, 0), builder.index(1),
                                  [&](ValueRange column, ValueRange place) {
                                    return Values{
                                        compress(builder, result, array, mask,
                                                 extents[0], column, place[0])};
                                  })[0];
    if (vector)
      builder.forEach(next, size, 1, [&](Value i) {
        Value element = builder.viewOf(vector, i);
        builder.assign(element, builder.elementOf(result, i));
      });
  };
  return builder.makeInMemory(op.getType(), size, "it holds the result of PACK",
                              fill, builder.lengthOf(array));
}

static Value expandUnpack(CodeBuilder &builder, IntrinsicOp op,
                          const Expansion &expansion) {
  if (!isViewable(op, expansion))
    return nullptr;
  tellDecision(op, "is inline");
  Value vector = op.get("vector"), mask = op.get("mask"),
        field = op.get("field");
  Values extents = builder.extentsOf(mask);
  if (Entity(field).isScalar())
    field = builder.valueOf(field);
  auto fill = [&](Entity result) {
    builder.foldNest(
        extents, builder.index(1), [&](ValueRange at, ValueRange next) {
          Value slot = builder.elementOf(result, at);
          return builder.choose(
              builder.toBoolean(builder.viewOf(mask, at)), next.getTypes(),
              [&] {
                builder.assign(builder.viewOf(vector, next), slot);
                return Values{builder.add(next[0], 1)};
              },
              [&] {
                builder.assign(builder.viewOf(field, at), slot);
                return Values(next);
              });
        });
  };
  return builder.makeInMemory(op.getType(), extents,
                              "it holds the result of UNPACK", fill,
                              builder.lengthOf(vector));
}

static void checkPack(Checker &builder, IntrinsicOp op) {
  checkConforms(builder, op, "mask", op.get("array"));
}

static Values getUnpackedShape(CodeBuilder &builder, IntrinsicOp op) {
  return getExtents(builder, op.get("mask"));
}

static void checkUnpack(Checker &builder, IntrinsicOp op) {
  checkConforms(builder, op, "field", op.get("mask"));
}

void intrinsics::addPacking(Registry &registry) {
  registry.push_back(
      {"pack", {"array", "mask"}, expandPack, /*shape=*/nullptr, checkPack});
  registry.push_back({"unpack",
                      {"vector", "mask", "field"},
                      expandUnpack,
                      getUnpackedShape,
                      checkUnpack});
}
