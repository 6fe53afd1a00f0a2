//===- Components.cpp - Name a component of a record ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "spruce/Support/Components.h"
#include "spruce/Analysis/Values.h"

using namespace mlir;
using namespace spruce;

Value spruce::getComponent(CodeBuilder &builder, Value record, StringRef name) {
  using Flags = fir::FortranVariableFlagsEnum;
  Type type = getRecord(record.getType()).getType(name);
  Values extents, lengths;
  if (auto array = dyn_cast<fir::SequenceType>(type))
    for (int64_t extent : array.getShape())
      extents.push_back(builder.index(extent));
  if (auto string = dyn_cast<fir::CharacterType>(fir::unwrapSequenceType(type)))
    lengths.push_back(builder.index(string.getLen()));
  fir::FortranVariableFlagsAttr flags;
  if (isa<fir::BaseBoxType>(type))
    flags = builder.getAttr<fir::FortranVariableFlagsAttr>(
        fir::isPointerType(type) ? Flags::pointer : Flags::allocatable);
  Value shape = builder.shapeOf(extents);
  return builder.make<hlfir::DesignateOp>(
      builder.getRefType(type), record, name, shape,
      hlfir::DesignateOp::Subscripts(), ValueRange(), std::nullopt, shape,
      lengths, flags);
}

void spruce::copyComponent(CodeBuilder &builder, Value from, Value to) {
  if (isa<fir::SequenceType, fir::RecordType, fir::CharacterType>(
          fir::unwrapRefType(to.getType())))
    builder.make<fir::CopyOp>(from, to);
  else
    builder.store(builder.load(from), to);
}
