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

#include "Support.h"
#include "spruce/OpenMP/Passes.h"

namespace spruce {
#define GEN_PASS_DEF_CHECKDYNAMICTYPES
#define GEN_PASS_DEF_GUARDDYNAMICTYPES
#include "spruce/OpenMP/Passes.h.inc"
} // namespace spruce

using namespace mlir;
using namespace spruce::openmp;

/// The objects whose dynamic types `op` compares with others.
static OperandRange getComparedObjects(Operation *op) {
  if (isa<fir::SelectTypeOp>(op))
    return op->getOperands().take_front();
  auto call = dyn_cast<fir::CallOp>(op);
  bool compares =
      call && call.getCallee() &&
      llvm::is_contained({"_FortranASameTypeAs", "_FortranAExtendsTypeOf"},
                         call.getCallee()->getRootReference().strref());
  return op->getOperands().take_front(compares ? 2 : 0);
}

static bool maySetDynamicTypes(Operation *scope) {
  auto isPolymorphicHolder = [](Type type) {
    return isDescriptorAddress(type) && fir::isPolymorphicType(type);
  };
  return llvm::any_of(collect<Operation *>(scope), [&](Operation *op) {
    return op != scope && !isa<hlfir::DeclareOp, fir::LoadOp>(op) &&
           llvm::any_of(op->getOperandTypes(), isPolymorphicHolder);
  });
}

/// Whether the result of `op` is its first operand, or a part of that, with the
/// type that it had on the host.
static bool keepsHostType(Operation *op) {
  if (isa<fir::ReboxOp, fir::ConvertOp>(op))
    return fir::isPolymorphicType(op->getOperand(0).getType());
  return isa<hlfir::DeclareOp, hlfir::DesignateOp, fir::LoadOp>(op);
}

static func::FuncOp getCallee(Operation *op, SymbolTable &symbols) {
  auto call = dyn_cast<fir::CallOp>(op);
  return call && call.getCallee() ? symbols.lookup<func::FuncOp>(
                                        call.getCallee()->getRootReference())
                                  : nullptr;
}

/// A descriptor from the host has the host's table even if it is not
/// polymorphic. Its type is known, though, and so a new one gets the device's.
static void renewDescriptor(ModuleBuilder &builder, Operation *conversion) {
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
  Location loc = conversion->getLoc();
  builder.setInsertionPoint(conversion);
  Value isPresent =
      fir::IsPresentOp::create(builder, loc, builder.getI1Type(), original);
  conversion->setOperand(
      0, builder.genIfOp(loc, type, isPresent, /*withElseRegion=*/true)
             .genThen([&] {
               Value renewed = fir::ReboxOp::create(builder, loc, type,
                                                    original, Value(), Value());
               fir::ResultOp::create(builder, loc, renewed);
             })
             .genElse([&] { fir::ResultOp::create(builder, loc, original); })
             .getResults()[0]);
}

namespace {
struct CheckDynamicTypes
    : spruce::impl::CheckDynamicTypesBase<CheckDynamicTypes> {
  void runOnOperation() override {
    ModuleOp module = getOperation();
    bool isGPU = isForGPU(module);
    if (!isGPU && !hasOffloadTargets(module))
      return;
    SymbolTable symbols(module);
    DenseSet<Operation *> keepsTypes;
    for (auto function : module.getOps<func::FuncOp>())
      if (!function.isExternal() && !maySetDynamicTypes(function))
        keepsTypes.insert(function);
    llvm::SetVector<Value> mapped;
    for (omp::TargetOp target : collect<omp::TargetOp>(module))
      if (!maySetDynamicTypes(target))
        mapped.insert_range(
            cast<omp::BlockArgOpenMPOpInterface>(*target).getMapBlockArgs());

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
        else if (func::FuncOp callee = getCallee(user, symbols);
                 keepsTypes.contains(callee))
          mapped.insert(callee.getArgument(use.getOperandNumber()));
      }
  }
};

struct GuardDynamicTypes
    : spruce::impl::GuardDynamicTypesBase<GuardDynamicTypes> {
  void runOnOperation() override {
    SymbolTable symbols(getOperation());
    ModuleBuilder builder(getOperation(), symbols);
    for (Operation *op : collect<Operation *>(getOperation()))
      if (isa<fir::ConvertOp, fir::ReboxOp>(op))
        renewDescriptor(builder, op);
    for (Operation *op : collect<Operation *>(getOperation()))
      for (Value object : getComparedObjects(op))
        guard(builder, op, object);
  }

  static void guard(ModuleBuilder &builder, Operation *op, Value object) {
    Location loc = op->getLoc();
    builder.setInsertionPoint(op);
    // The runtime takes any descriptor, but only a polymorphic one has a table.
    while (auto convert = object.getDefiningOp<fir::ConvertOp>())
      object = convert.getValue();
    if (!isa<fir::ClassType>(object.getType()))
      return;
    auto place = loc->findInstanceOf<FileLineColLoc>();
    Value table = fir::BoxTypeDescOp::create(
        builder, loc, fir::TypeDescType::get(builder.getNoneType()), object);
    table = builder.createConvert(loc, builder.getAddressType(), table);
    if (isForGPU(builder.module)) {
      builder.call(loc, "__spruce_gpu_require_device_type", table);
      return;
    }
    builder.call(
        loc, "__spruce_require_device_type",
        {table,
         builder.getCString(loc, place ? place.getFilename().strref() : ""),
         builder.getInt(loc, getLine(loc))});
  }
};
} // namespace
