//===- Packing.cpp - PACK and UNPACK --------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "spruce/Intrinsics/Intrinsic.h"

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

/// Stores every element, and moves on only past those that are selected. That
/// spares a branch that no processor could predict. It stops once `result` is
/// full, and returns the next free place.
static Value compress(CodeBuilder &builder, Entity result, Value size,
                      Value array, Value mask, ValueRange extents, Values &at,
                      Value next) {
  Value one = builder.index(1), extent = extents.back();
  Value &index = at[extents.size() - 1];
  if (extents.size() > 1)
    return builder.foldWhile(
        one, extent, 1, {builder.atMost(next, size), next},
        [&](Value column, ValueRange state) {
          index = column;
          Value after = compress(builder, result, size, array, mask,
                                 extents.drop_back(), at, state[1]);
          return Values{builder.atMost(after, size), after};
        })[1];

  auto take = [&](Value i, ValueRange place) {
    index = i;
    Value isSelected = builder.toBoolean(builder.viewOf(mask, at));
    Value element = builder.viewOf(array, at);
    builder.assign(element, builder.elementOf(result, place));
    return Values{
        builder.add(place[0], builder.toIndex(builder.make<arith::ExtUIOp>(
                                  builder.getI64Type(), isSelected)))};
  };
  // As many elements as there is room for need no test between them.
  return builder.foldWhile(
      one, extent, 1, {builder.atMost(next, size), next, one},
      [&](Value, ValueRange state) {
        Value room = builder.subtract(size, state[1]);
        Value last = builder.min(builder.add(state[2], room), extent);
        Value after = builder.fold(state[2], last, 1, state[1], take)[0];
        Value hasRoom = builder.atMost(after, size);
        return Values{builder.both(hasRoom, builder.less(last, extent)), after,
                      builder.add(last, 1)};
      })[1];
}

static bool canPack(IntrinsicOp op) {
  if (!llvm::all_of(op.getOperandTypes(), [](Type type) {
        return fir::isa_trivial(hlfir::getFortranElementType(type));
      }))
    return false;
  tellDecision(op, "is inline");
  return true;
}

static Value expandPack(CodeBuilder &builder, IntrinsicOp op,
                        const Expansion &) {
  if (op.get("vector") || !canPack(op))
    return nullptr;
  Value array = op.get("array"), mask = op.get("mask");
  Values extents = builder.extentsOf(array), at(extents.size());
  Value size = countSelected(builder, mask, extents);
  return builder.makeInMemory(op.getType(), size, "it holds the result of PACK",
                              [&](Entity result) {
                                compress(builder, result, size, array, mask,
                                         extents, at, builder.index(1));
                              });
}

static Value expandUnpack(CodeBuilder &builder, IntrinsicOp op,
                          const Expansion &) {
  if (!canPack(op))
    return nullptr;
  Value vector = op.get("vector"), mask = op.get("mask"),
        field = op.get("field");
  Values extents = builder.extentsOf(mask);
  if (Entity(field).isScalar())
    field = builder.valueOf(field);
  return builder.makeInMemory(
      op.getType(), extents, "it holds the result of UNPACK",
      [&](Entity result) {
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
      });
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
