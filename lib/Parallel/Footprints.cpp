//===- Footprints.cpp - The memory that a value can reach -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Footprints.h"
#include "spruce/Analysis/MemoryAnalysis.h"
#include "spruce/Analysis/Values.h"
#include "spruce/Support/Sizes.h"

using namespace mlir;
using namespace spruce;
using namespace spruce::parallel;

bool parallel::locatesData(Type type) {
  return fir::isa_ref_type(type) ||
         isa<fir::BaseBoxType, fir::BoxCharType, LLVM::LLVMPointerType>(type);
}

bool parallel::isSelfContained(Type type) {
  type = fir::unwrapSequenceType(type);
  if (auto record = dyn_cast<fir::RecordType>(type))
    return record.getNumLenParams() == 0 &&
           llvm::all_of(llvm::make_second_range(record.getTypeList()),
                        isSelfContained);
  return fir::isa_trivial(type) || fir::isa_char(type);
}

Value parallel::getViewed(Value value) {
  Operation *op = value.getDefiningOp();
  if (auto declare = dyn_cast_or_null<hlfir::DeclareOp>(op);
      declare && value != declare.getBase())
    return declare.getBase();
  bool isView =
      isa_and_nonnull<hlfir::DeclareOp, hlfir::DesignateOp, hlfir::NoReassocOp,
                      hlfir::ParentComponentOp, fir::ConvertOp, fir::BoxAddrOp,
                      fir::EmboxOp, fir::ReboxOp, fir::EmboxCharOp,
                      fir::UnboxCharOp, fir::CoordinateOp, fir::ArrayCoorOp>(
          op);
  return isView && locatesData(op->getOperand(0).getType()) ? op->getOperand(0)
                                                            : nullptr;
}

/// Old programs declare a dummy array with a last extent of one, for any.
static bool hidesItsSize(Value value) {
  auto declare = value.getDefiningOp<hlfir::DeclareOp>();
  if (!declare)
    return false;
  SmallVector<Value> extents = getShapeExtents(declare.getShape());
  return isAssumedSize(declare.getBase()) ||
         (declare.getDummyScope() && !extents.empty() &&
          fir::getIntIfConstant(extents.back()) == 1);
}

static bool isBounded(Value value) {
  Type type = value.getType();
  if (Operation *op = value.getDefiningOp();
      isa_and_nonnull<fir::AllocaOp, fir::AllocMemOp>(op))
    return !isa<fir::BaseBoxType, fir::BoxProcType, TupleType>(
               fir::unwrapRefType(type)) &&
           !fir::isRecordWithTypeParameters(fir::getFortranElementType(type));
  // A conversion may give an address any type.
  if (hidesItsSize(value) || value.getDefiningOp<fir::CoordinateOp>() ||
      (value.getDefiningOp<fir::ConvertOp>() && !isa<fir::BaseBoxType>(type)))
    return false;
  if (auto box = dyn_cast<fir::BaseBoxType>(type))
    return !box.isAssumedRank();
  Type stored = fir::dyn_cast_ptrEleTy(type);
  return isa<fir::BoxCharType>(type) ||
         (stored && !fir::hasDynamicSize(stored) &&
          (isSelfContained(stored) || getRecord(stored)));
}

Value parallel::findBounded(Value value, bool asSequence) {
  for (; value; value = getViewed(value)) {
    if (hidesItsSize(value))
      return nullptr;
    auto part = value.getDefiningOp<hlfir::DesignateOp>();
    bool isElement =
        part && hlfir::Entity(value).isScalar() &&
        (!part.getIndices().empty() || !part.getSubstring().empty());
    bool isInside = isa_and_nonnull<fir::EmboxCharOp, fir::ArrayCoorOp>(
        value.getDefiningOp());
    if (isBounded(value) && !(asSequence && (isElement || isInside)))
      return value;
  }
  return nullptr;
}

Value parallel::findHome(Value value) {
  Value home = value;
  // A dummy's own type says nothing of the actual argument's size.
  for (; value && !hidesItsSize(value); value = getViewed(value)) {
    if (isBounded(value))
      home = value;
    if (value.getDefiningOp<hlfir::DeclareOp>() && value == home)
      break;
  }
  return home;
}

Value parallel::describeData(CodeBuilder &builder, Value value) {
  Type untyped = fir::BoxType::get(builder.getNoneType());
  if (Operation *op = value.getDefiningOp();
      isa_and_nonnull<fir::AllocaOp, fir::AllocMemOp>(op)) {
    Type bytes = builder.getVarLenSeqTy(builder.getI8Type());
    Value shape = builder.shapeOf(builder.toIndex(emitByteCount(builder, op)));
    value = builder.make<fir::EmboxOp>(
        fir::BoxType::get(bytes),
        builder.convert(builder.getRefType(bytes), value), shape);
  } else if (!isa<fir::BaseBoxType>(value.getType())) {
    value = hlfir::genVariableBox(builder.loc, builder, hlfir::Entity(value));
  }
  return builder.recast(untyped, value);
}
