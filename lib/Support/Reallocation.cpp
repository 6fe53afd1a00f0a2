//===- Reallocation.cpp - Allocation on assignment ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The rules are those of Fortran 2018, 10.2.1.3.
//
//===----------------------------------------------------------------------===//

#include "spruce/Support/Reallocation.h"

using namespace mlir;
using namespace spruce;

/// Points the descriptor at new storage.
static void allocate(CodeBuilder &builder, Value descriptor, Values lowerBounds,
                     Values extents, Value length) {
  auto boxType = cast<fir::BoxType>(fir::unwrapRefType(descriptor.getType()));
  Values lengths;
  if (fir::characterWithDynamicLen(hlfir::getFortranElementType(boxType)))
    lengths.push_back(length);
  Value storage = builder.make<fir::AllocMemOp>(
      fir::unwrapRefType(boxType.getEleTy()), ".assigned", lengths, extents);
  Value shape = extents.empty()
                    ? Value()
                    : builder.genShape(builder.loc, lowerBounds, extents);
  builder.store(
      builder.make<fir::EmboxOp>(boxType, storage, shape, Value(), lengths),
      descriptor);
}

void spruce::emitReallocation(CodeBuilder &builder, hlfir::AssignOp assign,
                              Entity value, bool freesLate,
                              function_ref<void(Entity)> store) {
  Value descriptor = assign.getLhs();
  Entity old(builder.load(descriptor));
  Value oldData = builder.make<fir::BoxAddrOp>(old);
  Value differs = builder.isNull(oldData);

  // A scalar takes the shape and the bounds that the array already has.
  Entity shaped = value.isArray() ? value : old;
  Values extents, lowerBounds;
  if (old.isArray()) {
    extents = builder.extentsOf(shaped);
    for (auto [wanted, had] : llvm::zip(extents, builder.extentsOf(old)))
      differs =
          builder.either(differs, builder.negate(builder.equal(wanted, had)));
  }
  Value length;
  if (assign.getKeepLhsLengthIfRealloc()) {
    length = builder.lengthOf(descriptor);
  } else if (fir::characterWithDynamicLen(old.getFortranElementType())) {
    length = builder.lengthOf(value);
    differs = builder.either(
        differs, builder.negate(builder.equal(length, builder.lengthOf(old))));
  }

  auto freeOld = [&] {
    builder.when(builder.isNotNull(oldData),
                 [&] { builder.make<fir::FreeMemOp>(oldData); });
  };
  builder.when(differs, [&] {
    for (size_t d = 0; d < extents.size(); ++d)
      lowerBounds.push_back(shaped.isVariable()
                                ? builder.toIndex(hlfir::genLBound(
                                      builder.loc, builder, shaped, d))
                                : builder.index(1));
    if (!freesLate)
      freeOld();
    allocate(builder, descriptor, lowerBounds, extents, length);
  });
  store(Entity(builder.load(descriptor)));
  if (freesLate)
    builder.when(differs, freeOld);
}
