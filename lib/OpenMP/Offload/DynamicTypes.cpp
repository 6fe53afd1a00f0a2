//===- DynamicTypes.cpp - Keep the device from misreading a host's type ---===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// An object from the host names its dynamic type by a host address. The CPU
// device can call through it, but it equals none of the device's own.
//
//===----------------------------------------------------------------------===//

#define GEN_PASS_DEF_CHECKDYNAMICTYPES
#define GEN_PASS_DEF_GUARDDYNAMICTYPES
#include "../Regions/Constructs.h"
#include "../Regions/Symbols.h"
#include "spruce/Analysis/ModuleFacts.h"
#include "spruce/Flang/Conventions/RuntimeCall.h"
#include "spruce/OpenMP/Passes.h"

using namespace mlir;
using namespace spruce;
using namespace spruce::openmp;

/// The objects whose dynamic types `op` compares with others.
static OperandRange getComparedObjects(Operation *op) {
  if (isa<fir::SelectTypeOp>(op))
    return op->getOperands().take_front();
  bool compares = flang::RuntimeCall(op).is(flang::Role::CompareTypes);
  return op->getOperands().take_front(compares ? 2 : 0);
}

static bool maySetDynamicType(Operation *op) {
  return !isa<hlfir::DeclareOp, fir::LoadOp>(op) &&
         llvm::any_of(op->getOperandTypes(), [](Type type) {
           return fir::isBoxAddress(type) && fir::isPolymorphicType(type);
         });
}

/// Whether the result of `op` is its first operand, or a part of that, with the
/// type that it had on the host.
static bool keepsHostType(Operation *op) {
  if (isa<fir::ReboxOp, fir::ConvertOp>(op))
    return fir::isPolymorphicType(op->getOperand(0).getType());
  return isa<hlfir::DeclareOp, hlfir::DesignateOp, fir::LoadOp>(op);
}

/// A descriptor from the host has the host's table even if it is not
/// polymorphic. Its type is known, so a new descriptor gets the device's table.
static void renewDescriptor(CodeBuilder &builder, Operation *conversion) {
  Value original = conversion->getOperand(0);
  auto type = dyn_cast<fir::BoxType>(original.getType());
  if (!type || !fir::isPolymorphicType(conversion->getResult(0).getType()) ||
      !isa<fir::RecordType>(fir::getFortranElementType(type)) ||
      type.isAssumedRank() || original.getDefiningOp<fir::EmboxOp>())
    return;
  // A pointer keeps its lower bounds, which the new descriptor would lose.
  if (isa<fir::ConvertOp>(conversion) &&
      fir::isPointerType(conversion->getResult(0).getType()))
    return;
  builder.moveTo(conversion);
  Value isPresent =
      builder.make<fir::IsPresentOp>(builder.getI1Type(), original);
  auto renew = [&] {
    return Values{builder.make<fir::ReboxOp>(type, original, Value(), Value())};
  };
  conversion->setOperand(0, builder.choose(isPresent, type, renew, [&] {
    return Values{original};
  })[0]);
}

namespace {
struct CheckDynamicTypes
    : spruce::impl::CheckDynamicTypesBase<CheckDynamicTypes> {
  void runOnOperation() override {
    ModuleOp module = getOperation();
    bool isGPU = isForGPU(module);
    if (!isGPU && !hasOffloadTargets(module))
      return;
    const auto &facts = getAnalysis<ModuleFacts>();
    DenseSet<Operation *> keepsTypes;
    for (auto function : module.getOps<func::FuncOp>())
      if (!function.isExternal() && !holds(function, maySetDynamicType))
        keepsTypes.insert(function);
    llvm::SetVector<Value> mapped;
    for (omp::TargetOp target : collect<omp::TargetOp>(module))
      if (!holds(target, maySetDynamicType))
        mapped.insert_range(getClauses(target).getMapBlockArgs());

    for (size_t next = 0; next < mapped.size(); ++next)
      for (OpOperand &use : mapped[next].getUses()) {
        Operation *user = use.getOwner();
        bool isFirst = use.getOperandNumber() == 0;
        if (llvm::is_contained(getComparedObjects(user), use.get()) ||
            (isGPU && isFirst && isa<fir::DispatchOp>(user))) {
          emitError(user->getLoc())
              << "device code cannot use the dynamic type of an object that is "
                 "mapped from the host; put a SELECT TYPE around the region";
          return signalPassFailure();
        }
        if (isFirst && keepsHostType(user))
          mapped.insert_range(user->getResults());
        else if (auto call = dyn_cast<fir::CallOp>(user);
                 call && keepsTypes.contains(facts.getCallee(call)))
          mapped.insert(
              facts.getCallee(call).getArgument(use.getOperandNumber()));
      }
  }
};

struct GuardDynamicTypes
    : spruce::impl::GuardDynamicTypesBase<GuardDynamicTypes> {
  void runOnOperation() override {
    auto builder = CodeBuilder::forModule(getOperation());
    for (Operation *op : collect<fir::ConvertOp, fir::ReboxOp>(getOperation()))
      renewDescriptor(builder, op);
    for (Operation *op :
         collect<fir::SelectTypeOp, fir::CallOp>(getOperation()))
      for (Value object : getComparedObjects(op))
        guard(builder, op, object);
  }

  static void guard(CodeBuilder &builder, Operation *op, Value object) {
    builder.moveTo(op);
    // The runtime takes any descriptor, but only a polymorphic one has a table.
    object = stripConversions(object);
    if (!isa<fir::ClassType>(object.getType()))
      return;
    Value table = builder.make<fir::BoxTypeDescOp>(
        fir::TypeDescType::get(builder.getNoneType()), object);
    table = builder.convert(builder.getAddressType(), table);
    Place place = getPlace(builder.loc);
    if (isForGPU(builder.getModule()))
      builder.call("__spruce_gpu_require_device_type", table);
    else
      builder.call(
          "__spruce_require_device_type",
          {table, builder.makeCString(place.file), builder.word(place.line)});
  }
};
} // namespace
