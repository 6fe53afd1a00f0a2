//===- Variables.cpp - Second names and private copies --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Lowering's own recipes are not followed: they lose lower bounds and
// allocation status.
//
//===----------------------------------------------------------------------===//

#include "Variables.h"
#include "flang/Optimizer/Builder/MutableBox.h"
#include "flang/Optimizer/Builder/Runtime/Derived.h"
#include "mlir/Transforms/RegionUtils.h"
#include "spruce/Analysis/OwnedParts.h"

using namespace mlir;
using namespace spruce;
using namespace spruce::openacc;

bool openacc::isScalar(Variable variable) {
  return fir::isa_trivial(fir::unwrapRefType(variable.getBase().getType()));
}

Variable openacc::getRoot(Value address) {
  Operation *op = address.getDefiningOp();
  while (isa_and_present<hlfir::DesignateOp, fir::LoadOp, fir::BoxAddrOp,
                         fir::ConvertOp, fir::VolatileCastOp>(op))
    op = op->getOperand(0).getDefiningOp();
  return dyn_cast_if_present<Variable>(op);
}

SmallVector<Operation *> openacc::getUsers(Variable variable,
                                           Operation *scope) {
  return llvm::filter_to_vector(variable->getUsers(), [&](Operation *user) {
    return scope->isProperAncestor(user);
  });
}

llvm::SetVector<Variable> openacc::getOuterVariables(Operation *scope) {
  llvm::SetVector<Variable> variables;
  visitUsedValuesDefinedAbove(scope->getRegions(), [&](OpOperand *use) {
    if (auto variable = use->get().getDefiningOp<Variable>())
      variables.insert(variable);
  });
  return variables;
}

/// A copy is no dummy argument, and no internal procedure sees it.
static Variable declareLike(CodeBuilder &builder, Variable variable,
                            Value address, Value shape, ValueRange lengths) {
  using Flags = fir::FortranVariableFlagsEnum;
  Flags kept = variable.getFortranAttrs().value_or(Flags::None) &
               (Flags::allocatable | Flags::pointer | Flags::target |
                Flags::contiguous | Flags::optional | Flags::fortran_volatile);
  return builder.make<Variable>(
      address, variable.getUniqName(), shape, lengths, /*dummy_scope=*/nullptr,
      /*storage=*/nullptr, /*storage_offset=*/0,
      kept == Flags::None
          ? fir::FortranVariableFlagsAttr()
          : fir::FortranVariableFlagsAttr::get(builder.getContext(), kept));
}

Variable openacc::redeclare(CodeBuilder &builder, Variable variable,
                            Value address) {
  return declareLike(builder, variable, address, variable.getShape(),
                     variable.getTypeparams());
}

void openacc::substitute(Variable variable, Variable other,
                         ArrayRef<Operation *> users) {
  // Both results for an assumed-shape array are descriptors.
  Value raw = other.getOriginalBase();
  if (raw.getType() != variable.getOriginalBase().getType())
    raw = other.getBase();
  for (Operation *user : users) {
    user->replaceUsesOfWith(variable.getBase(), other.getBase());
    user->replaceUsesOfWith(variable.getOriginalBase(), raw);
  }
}

static bool hasDescriptor(Variable variable) {
  return isa<fir::BaseBoxType>(
      fir::unwrapRefType(variable.getOriginalBase().getType()));
}

StringRef openacc::findObstacleToCopy(Variable variable) {
  Entity entity(variable.getBase());
  if (entity.isAssumedRank())
    return "has an assumed rank";
  if (isAssumedSize(entity))
    return "has an assumed size";
  if (entity.isPolymorphic())
    return "is polymorphic";
  if (isOptional(variable) && hasDescriptor(variable))
    return "is OPTIONAL and has a descriptor";
  return "";
}

Entity openacc::getData(CodeBuilder &builder, Variable variable) {
  return hlfir::derefPointersAndAllocatables(builder.loc, builder,
                                             Entity(variable.getBase()));
}

namespace {
/// New storage on the heap, with the bounds and the length of some data.
struct Allocation {
  Allocation(CodeBuilder &builder, Entity mold) {
    Values extents = builder.extentsOf(mold), bounds, unknown;
    for (auto [dimension, extent] : llvm::enumerate(extents))
      bounds.append(
          {hlfir::genLBound(builder.loc, builder, mold, dimension), extent});
    Type type = mold.getElementOrSequenceType();
    if (auto array = dyn_cast<fir::SequenceType>(type)) {
      shape = builder.make<fir::ShapeShiftOp>(
          fir::ShapeShiftType::get(builder.getContext(), extents.size()),
          bounds);
      for (auto [known, extent] : llvm::zip(array.getShape(), extents))
        if (known == fir::SequenceType::getUnknownExtent())
          unknown.push_back(extent);
    }
    if (mold.isCharacter())
      lengths.push_back(builder.lengthOf(mold));
    if (fir::characterWithDynamicLen(mold.getFortranElementType()))
      unknownLengths = lengths;
    address = builder.make<fir::AllocMemOp>(type, unknownLengths, unknown);
  }

  Value address, shape;
  Values lengths, unknownLengths;
};
} // namespace

static Value isAllocated(CodeBuilder &builder, Variable variable) {
  return builder.isNotNull(
      builder.make<fir::BoxAddrOp>(builder.load(variable.getBase())));
}

static void copyData(CodeBuilder &builder, Variable from, Variable to) {
  Entity value = getData(builder, from);
  builder.make<hlfir::AssignOp>(
      hlfir::loadTrivialScalar(builder.loc, builder, value),
      getData(builder, to), /*realloc=*/false, /*keep_lhs_length=*/false,
      /*temporary_lhs=*/!isScalar(to));
}

/// For an allocatable or a pointer.
static Copy copyWithDescriptor(CodeBuilder &builder, Variable variable,
                               bool hasOwnData, bool keepsValue) {
  Type address = variable.getOriginalBase().getType();
  Type type = fir::unwrapRefType(address);
  Value slot = builder.createTemporary(builder.loc, type);
  Variable copy = redeclare(builder, variable, builder.recast(address, slot));
  builder.store(!hasOwnData && keepsValue
                    ? builder.load(variable.getBase())
                    : fir::factory::createUnallocatedBox(
                          builder, builder.loc, type, variable.getTypeparams()),
                copy.getBase());
  if (hasOwnData)
    builder.when(isAllocated(builder, variable), [&] {
      Allocation data(builder, getData(builder, variable));
      builder.store(builder.make<fir::EmboxOp>(type, data.address, data.shape,
                                               /*slice=*/Value(),
                                               data.unknownLengths),
                    copy.getBase());
      if (keepsValue)
        copyData(builder, variable, copy);
    });
  return {copy, hasOwnData};
}

static Copy copyInPlace(CodeBuilder &builder, Variable variable,
                        bool keepsValue) {
  Entity original(variable.getBase());
  Type type = original.getElementOrSequenceType();
  Copy copy{nullptr, fir::hasDynamicSize(type)};
  Value present = isOptional(variable)
                      ? builder.isNotNull(variable.getOriginalBase())
                      : builder.boolean(true);
  if (hasDescriptor(variable)) {
    Allocation data(builder, original);
    copy = {declareLike(builder, variable,
                        builder.recast(fir::ReferenceType::get(
                                           type, fir::isa_volatile_type(
                                                     original.getType())),
                                       data.address),
                        data.shape, data.lengths),
            true};
  } else {
    Type address = variable.getOriginalBase().getType();
    auto allocate = [&] {
      return builder.recast(address,
                            copy.isAllocated
                                ? Allocation(builder, original).address
                                : builder.createTemporary(builder.loc, type));
    };
    copy.variable = redeclare(
        builder, variable, builder.chooseOne(present, address, allocate, [&] {
          return builder.make<fir::AbsentOp>(address);
        }));
  }
  if (keepsValue)
    builder.when(present, [&] { copyData(builder, variable, copy.variable); });
  return copy;
}

Copy openacc::privatize(CodeBuilder &builder, Variable variable,
                        Operation *scope, bool keepsValue) {
  SmallVector<Operation *> users = getUsers(variable, scope);
  Entity entity(variable.getBase());
  bool isAssociated =
      isPointer(variable) &&
      llvm::any_of(users,
                   llvm::IsaPred<fir::StoreOp, fir::CallOp, fir::ConvertOp>);
  // Allocatable components are allocated as the original's are.
  keepsValue |= !isAssociated && ownsStorage(entity.getFortranElementType());
  Copy copy =
      entity.isMutableBox()
          ? copyWithDescriptor(builder, variable, !isAssociated, keepsValue)
          : copyInPlace(builder, variable, keepsValue);
  substitute(variable, copy.variable, users);
  return copy;
}

void openacc::destroy(CodeBuilder &builder, const Copy &copy) {
  Variable variable = copy.variable;
  Entity entity(variable.getBase());
  bool hasParts = ownsStorage(entity.getFortranElementType());
  if (!copy.isAllocated && (!hasParts || isPointer(variable)))
    return;
  Value hasData = entity.isMutableBox() ? isAllocated(builder, variable)
                  : isOptional(variable)
                      ? builder.isNotNull(variable.getOriginalBase())
                      : builder.boolean(true);
  builder.when(hasData, [&] {
    Entity data = getData(builder, variable);
    if (hasParts)
      fir::runtime::genDerivedTypeDestroyWithoutFinalization(
          builder, builder.loc,
          hlfir::genVariableBox(builder.loc, builder, data));
    if (copy.isAllocated)
      builder.make<fir::FreeMemOp>(builder.recast(
          fir::HeapType::get(data.getElementOrSequenceType()),
          hlfir::genVariableRawAddress(builder.loc, builder, data)));
  });
}
