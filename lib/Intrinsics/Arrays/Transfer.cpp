//===- Transfer.cpp - TRANSFER --------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "spruce/Intrinsics/Intrinsic.h"

using namespace mlir;
using namespace spruce;

/// Zero for a type that has padding, or that is not a number.
static unsigned getBits(Type type) {
  if (auto complex = dyn_cast<ComplexType>(type))
    return 2 * getBits(complex.getElementType());
  return type.isIntOrFloat() && !type.isF80() ? type.getIntOrFloatBitWidth()
                                              : 0;
}

static Value expandTransfer(CodeBuilder &builder, IntrinsicOp op,
                            const Expansion &) {
  Entity source(op.get("source"));
  Type from = source.getFortranElementType(),
       to = hlfir::getFortranElementType(op.getType());
  if (op.get("size") || !hasShape(source) || !hasShape(op) || !getBits(from) ||
      !getBits(to) || getBits(from) % getBits(to) != 0)
    return nullptr;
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

void intrinsics::addTransfer(Registry &registry) {
  registry.push_back({"transfer", {"source"}, expandTransfer});
}
