//===- Transfer.cpp - TRANSFER --------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "spruce/Intrinsics/Intrinsic.h"
#include "spruce/Support/Sizes.h"

using namespace mlir;
using namespace spruce;

/// Zero for a type that has padding, or that is not a number.
static unsigned getBits(Type type) {
  if (auto complex = dyn_cast<ComplexType>(type))
    return 2 * getBits(complex.getElementType());
  return type.isIntOrFloat() && !type.isF80() ? type.getIntOrFloatBitWidth()
                                              : 0;
}

/// For an array whose elements each fill a whole number of the result's.
static Value makeRetypedView(CodeBuilder &builder, IntrinsicOp op) {
  Entity source(op.get("source"));
  Type from = source.getFortranElementType(),
       to = hlfir::getFortranElementType(op.getType());
  Values extents = builder.extentsOf(source);
  Value parts = builder.index(getBits(from) / getBits(to));
  Value size = builder.multiply(builder.product(extents), parts);

  if (source.isVariable() && isContiguous(source)) {
    Entity retyped = builder.declareArray(builder.addressOf(source), to, size);
    return makeView(builder, op, size, [&](ValueRange at) -> Value {
      return builder.viewOf(retyped, at);
    });
  }
  return makeView(builder, op, size, [&](ValueRange at) -> Value {
    Value offset = builder.add(at[0], -1);
    Value whole = builder.divide(offset, parts);
    Value part = builder.subtract(offset, builder.multiply(whole, parts));
    Value slot = builder.make<fir::AllocaOp>(from);
    builder.assign(builder.viewOf(source, builder.delinearize(whole, extents),
                                  /*repeats=*/getBits(from) > getBits(to)),
                   slot);
    return builder.valueOf(builder.declareArray(slot, to, parts),
                           builder.add(part, 1));
  });
}

static Value getElementBytes(CodeBuilder &builder, Value entity) {
  Type type = hlfir::getFortranElementType(entity.getType());
  if (auto text = dyn_cast<fir::CharacterType>(type))
    return builder.multiply(builder.lengthOf(entity),
                            builder.index(text.getFKind()));
  if (!fir::isa_trivial(type))
    return builder.toIndex(emitElementSize(builder, type));
  // An array counts the padding of kind 10.
  return builder.index(getSize(builder, fir::SequenceType::get({1}, type)));
}

/// Copies the bytes of `source` to `result`. Any that are left over are zero.
static void copyBytes(CodeBuilder &builder, Entity source, Value available,
                      Entity result, Value room) {
  // A copy of a section has no gaps.
  Value copy;
  if (source.isVariable() && source.isArray() && !isContiguous(source))
    copy = builder.makeElemental(
        hlfir::getExprType(source.getType()), builder.extentsOf(source),
        builder.lengthOf(source),
        [&](ValueRange at) -> Value { return builder.valueOf(source, at); });
  Value count = builder.min(available, room);
  builder.withVariables(copy ? copy : source, [&](ValueRange variables) {
    Value to = builder.addressOf(result);
    builder.moveBytes(to, builder.addressOf(variables[0]), count,
                      /*mayOverlap=*/false);
  });
  if (copy)
    builder.make<hlfir::DestroyOp>(copy);
  builder.when(builder.less(count, room), [&] {
    Type byte = builder.getI8Type();
    Entity bytes = builder.declareArray(builder.addressOf(result), byte, room);
    builder.forEach(builder.add(count, 1), room, 1, [&](Value i) {
      builder.assign(builder.zero(byte), builder.elementOf(bytes, i));
    });
  });
}

static Value expandTransfer(CodeBuilder &builder, IntrinsicOp op,
                            const Expansion &expansion) {
  Entity source(op.get("source")), mold(op.get("mold"));
  Type from = source.getFortranElementType(),
       to = hlfir::getFortranElementType(op.getType());
  if (!op.get("size") && hasShape(source) && hasShape(op) && getBits(from) &&
      getBits(to) && getBits(from) % getBits(to) == 0)
    return makeRetypedView(builder, op);
  if (!isViewable(op, expansion))
    return nullptr;
  if (!expansion.facts.isPlainAssignment(mold.getType(), mold.getType()) ||
      source.isAssumedRank() || from.isInteger(1))
    return decline(op, "for its type");

  tellDecision(op, "is a copy of bytes");
  Value available = builder.multiply(builder.product(builder.extentsOf(source)),
                                     getElementBytes(builder, source));
  Value each = getElementBytes(builder, mold), length = builder.lengthOf(mold);
  if (!hasShape(op)) {
    return builder.makeScalar(to, length, [&](Entity result) {
      copyBytes(builder, source, available, result, each);
    });
  }
  Value size;
  if (op.get("size")) {
    size = builder.max(builder.toIndex(op.get("size")), builder.index(0));
  } else {
    Value divisor = builder.max(each, builder.index(1));
    size = builder.divide(builder.add(available, builder.add(divisor, -1)),
                          divisor);
  }
  return builder.makeInMemory(
      op.getType(), size, "it holds the result of TRANSFER",
      [&](Entity result) {
        copyBytes(builder, source, available, result,
                  builder.multiply(size, each));
      },
      length);
}

void intrinsics::addTransfer(Registry &registry) {
  registry.push_back({"transfer", {"source"}, expandTransfer});
}
