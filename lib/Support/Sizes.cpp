//===- Sizes.cpp - The sizes of allocations -------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "spruce/Support/Sizes.h"

using namespace mlir;
using namespace spruce;

/// The distance between the first two elements of an array at address zero.
Value spruce::emitElementSize(CodeBuilder &builder, Type element) {
  Value array = builder.make<fir::ZeroOp>(
      builder.getRefType(builder.getVarLenSeqTy(element)));
  Value second = builder.make<fir::CoordinateOp>(builder.getRefType(element),
                                                 array, builder.index(1));
  return builder.toWord(second);
}

static Value multiplySaturating(CodeBuilder &builder, Value a, Value b) {
  Type word = builder.getI64Type();
  Value pair = builder.make<LLVM::SMulWithOverflowOp>(
      LLVM::LLVMStructType::getLiteral(builder.getContext(),
                                       {word, builder.getI1Type()}),
      a, b);
  Value product = builder.make<LLVM::ExtractValueOp>(pair, 0);
  Value overflows = builder.make<LLVM::ExtractValueOp>(pair, 1);
  return builder.select(overflows, builder.integer(word, INT64_MAX), product);
}

Value spruce::emitByteCount(CodeBuilder &builder, Operation *allocation) {
  Type type = allocation->getAttrOfType<TypeAttr>("in_type").getValue();
  Type element = fir::unwrapSequenceType(type);
  if (fir::isRecordWithTypeParameters(element))
    return nullptr;
  if (fir::characterWithDynamicLen(element))
    element = fir::CharacterType::getSingleton(
        type.getContext(), cast<fir::CharacterType>(element).getFKind());

  Values factors;
  if (auto array = dyn_cast<fir::SequenceType>(type))
    for (int64_t extent : array.getShape())
      if (extent != fir::SequenceType::getUnknownExtent())
        factors.push_back(builder.index(extent));
  for (Value factor : allocation->getOperands())
    factors.push_back(builder.max(builder.toIndex(factor), builder.index(0)));
  Value bytes = emitElementSize(builder, element);
  for (Value factor : factors)
    bytes = multiplySaturating(builder, bytes, builder.toWord(factor));
  return bytes;
}

int64_t spruce::getSize(CodeBuilder &builder, Type type) {
  constexpr int64_t wordSize = 8, maxRank = 15;
  if (auto box = dyn_cast<fir::BaseBoxType>(type)) {
    int64_t rank = box.isAssumedRank() ? maxRank : fir::getBoxRank(box);
    // A header, a triple for each dimension, and a type with its parameter.
    return (3 + 3 * rank + (fir::boxHasAddendum(box) ? 2 : 0)) * wordSize;
  }
  if (isa<fir::BoxCharType>(type))
    return 2 * wordSize;
  if (auto tuple = dyn_cast<TupleType>(type)) {
    // Lowering spells out the padding of a COMMON block.
    int64_t size = 0;
    for (Type member : tuple)
      size += getSize(builder, member);
    return size;
  }
  if (fir::isa_ref_type(type) ||
      isa<IndexType, fir::BoxProcType, FunctionType>(type))
    return wordSize;
  return fir::getTypeSizeAndAlignmentOrCrash(builder.loc, type,
                                             DataLayout(builder.getModule()),
                                             builder.getKindMap())
      .first;
}

uint64_t spruce::estimateSize(Type type, const fir::KindMapping &kinds) {
  if (auto array = dyn_cast<fir::SequenceType>(type)) {
    uint64_t size = estimateSize(array.getEleTy(), kinds);
    for (int64_t extent : array.getShape())
      size = llvm::SaturatingMultiply<uint64_t>(size, extent);
    return size;
  }
  if (auto record = dyn_cast<fir::RecordType>(type)) {
    uint64_t size = 0;
    for (const auto &[name, component] : record.getTypeList())
      size = llvm::SaturatingAdd(size, estimateSize(component, kinds));
    return size;
  }
  if (auto text = dyn_cast<fir::CharacterType>(type))
    return text.getLen() * (kinds.getCharacterBitsize(text.getFKind()) / 8);
  if (auto logical = dyn_cast<fir::LogicalType>(type))
    return kinds.getLogicalBitsize(logical.getFKind()) / 8;
  if (auto complex = dyn_cast<ComplexType>(type))
    return 2 * estimateSize(complex.getElementType(), kinds);
  // A descriptor has three words, and three more for each dimension.
  if (isa<fir::BaseBoxType>(type))
    return 24 * (1 + fir::getBoxRank(type));
  return type.isIntOrFloat() ? llvm::divideCeil(type.getIntOrFloatBitWidth(), 8)
                             : 8;
}
