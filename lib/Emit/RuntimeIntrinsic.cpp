//===- RuntimeIntrinsic.cpp - Intrinsics that arrive as calls -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "spruce/Emit/RuntimeIntrinsic.h"

using namespace mlir;
using namespace spruce;

StringRef spruce::getRuntimeName(fir::CallOp call) {
  StringRef name =
      call.getCallee() ? call.getCalleeAttr().getLeafReference().strref() : "";
  return name.consume_front("_FortranA") ? name : "";
}

Value spruce::recoverOperand(Value descriptor) {
  Value box = stripConversions(descriptor);
  if (box.getDefiningOp<fir::AbsentOp>())
    return nullptr;
  Value variable = box;
  if (auto embox = box.getDefiningOp<fir::EmboxOp>();
      embox && !embox.getSlice())
    variable = embox.getMemref();
  if (auto data = variable.getDefiningOp<fir::BoxAddrOp>())
    variable = data.getVal();

  auto named = variable.getDefiningOp<fir::FortranVariableOpInterface>();
  if (named)
    variable = named.getBase();
  if (auto stored = variable.getDefiningOp<hlfir::AssociateOp>())
    variable = stored.getSource();
  bool isWhole = named || isa<fir::BaseBoxType>(variable.getType()) ||
                 fir::isa_trivial(fir::unwrapRefType(variable.getType()));
  // The address of an absent argument can be wrapped in a descriptor.
  bool isSame =
      isWhole && hlfir::isFortranEntity(variable) &&
      hlfir::Entity(variable).getRank() == hlfir::Entity(box).getRank() &&
      hlfir::getFortranElementType(variable.getType()) ==
          hlfir::getFortranElementType(box.getType());
  return isSame ? variable : box;
}

/// Whether nothing reads the storage that `op` makes.
static bool isUnreadStorage(Operation *op) {
  if (isa<hlfir::AssociateOp>(op))
    return llvm::all_of(op->getUsers(), llvm::IsaPred<hlfir::EndAssociateOp>);
  auto name = op->getAttrOfType<StringAttr>("uniq_name");
  return isa<fir::AllocaOp, fir::AllocMemOp>(op) && (!name || name.empty()) &&
         llvm::all_of(op->getUses(), [](OpOperand &use) {
           return isa<fir::FreeMemOp>(use.getOwner()) ||
                  (isa<fir::StoreOp>(use.getOwner()) &&
                   use.getOperandNumber() == 1);
         });
}

void spruce::eraseWithPreparation(Operation *op) {
  llvm::SmallSetVector<Operation *, 8> candidates;
  auto erase = [&](Operation *dead) {
    for (Value operand : dead->getOperands())
      if (Operation *definition = operand.getDefiningOp())
        candidates.insert(definition);
    candidates.remove(dead);
    dead->erase();
  };
  erase(op);
  while (!candidates.empty()) {
    Operation *next = candidates.pop_back_val();
    auto declare = dyn_cast<hlfir::DeclareOp>(next);
    if (isUnreadStorage(next)) {
      while (!next->use_empty())
        erase(*next->user_begin());
      erase(next);
    } else if (next->use_empty() &&
               (isa<fir::ConvertOp, fir::EmboxOp, fir::ReboxOp, fir::BoxAddrOp,
                    fir::BoxDimsOp, fir::ShapeShiftOp, hlfir::DesignateOp>(
                    next) ||
                (isa<fir::LoadOp>(next) &&
                 isa<fir::BaseBoxType>(next->getResult(0).getType())) ||
                (declare &&
                 declare.getUniqName().strref().starts_with(".tmp")))) {
      erase(next);
    }
  }
}

/// The one user of `op` that is not of the `Ignored` kinds, if it is an `Op`.
template <typename Op, typename... Ignored>
static Op getOnlyUser(Operation *op) {
  auto users = llvm::make_filter_range(op->getUsers(), [](Operation *user) {
    return !(isa<Ignored>(user) || ...);
  });
  return llvm::hasSingleElement(users) ? dyn_cast<Op>(*users.begin()) : nullptr;
}

std::optional<AllocatedResult> AllocatedResult::match(fir::CallOp call) {
  AllocatedResult found;
  found.call = call;
  auto slot =
      stripConversions(call.getArgs().front()).getDefiningOp<fir::AllocaOp>();
  if (!slot)
    return std::nullopt;
  found.descriptor =
      getOnlyUser<fir::LoadOp, fir::StoreOp, fir::ConvertOp>(slot);
  auto data =
      found.descriptor
          ? getOnlyUser<fir::BoxAddrOp, fir::BoxDimsOp, fir::BoxEleSizeOp>(
                found.descriptor)
          : nullptr;
  if (!data)
    return std::nullopt;
  if (auto scalar = getOnlyUser<fir::LoadOp, fir::FreeMemOp>(data))
    found.result = scalar;
  else if (auto declare = getOnlyUser<hlfir::DeclareOp>(data))
    found.result = getOnlyUser<hlfir::AsExprOp>(declare);
  return found.result ? std::optional(found) : std::nullopt;
}

void AllocatedResult::replace(Value value) {
  CodeBuilder builder(call);
  for (Operation *user : llvm::to_vector(descriptor->getUsers())) {
    if (auto dims = dyn_cast<fir::BoxDimsOp>(user)) {
      dims.getLowerBound().replaceAllUsesWith(builder.index(1));
      dims.getExtent().replaceAllUsesWith(
          builder.extentsOf(value)[*fir::getIntIfConstant(dims.getDim())]);
      dims.erase();
    } else if (isa<fir::BoxEleSizeOp>(user)) {
      auto type =
          cast<fir::CharacterType>(hlfir::getFortranElementType(getType()));
      user->replaceAllUsesWith(ValueRange(builder.multiply(
          builder.lengthOf(value), builder.index(type.getFKind()))));
      user->erase();
    } else {
      for (Operation *inner : llvm::to_vector(user->getUsers()))
        if (isa<fir::FreeMemOp>(inner))
          inner->erase();
    }
  }
  result.replaceAllUsesWith(value);
  eraseWithPreparation(result.getDefiningOp());
  eraseWithPreparation(call);
}
