//===- Layout.cpp - Where a variable lies in memory -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "spruce/Support/Layout.h"

using namespace mlir;
using namespace spruce;

Layout::Layout(CodeBuilder &builder, Value variable) {
  Entity box = hlfir::genVariableBox(builder.loc, builder, Entity(variable));
  Type index = builder.getIndexType();
  address = builder.convert(index, builder.make<fir::BoxAddrOp>(box));
  elementSize = builder.make<fir::BoxEleSizeOp>(index, box);
  for (int d = 0; d < box.getRank(); ++d) {
    fir::BoxDimsOp dimension = builder.dimensionOf(box, d);
    extents.push_back(dimension.getExtent());
    strides.push_back(dimension.getByteStride());
  }
}

/// The first byte, and the one after the last. For an empty array they mean
/// nothing, but then either answer is right.
static std::pair<Value, Value> emitSpan(CodeBuilder &builder,
                                        const Layout &layout) {
  Value zero = builder.index(0);
  Value low = layout.address;
  Value high = builder.add(low, layout.elementSize);
  for (auto [extent, stride] : llvm::zip(layout.extents, layout.strides)) {
    Value reach = builder.multiply(builder.add(extent, -1), stride);
    low = builder.add(low, builder.min(reach, zero));
    high = builder.add(high, builder.max(reach, zero));
  }
  return {low, high};
}

Value spruce::emitDisjoint(CodeBuilder &builder, const Layout &a,
                           const Layout &b) {
  auto [aLow, aHigh] = emitSpan(builder, a);
  auto [bLow, bHigh] = emitSpan(builder, b);
  Value below = builder.compare(CodeBuilder::Predicate::ule, aHigh, bLow);
  return builder.either(
      below, builder.compare(CodeBuilder::Predicate::ule, bHigh, aLow));
}
