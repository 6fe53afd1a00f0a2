//===- Declare.cpp - DECLARE in modules, and ROUTINE ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "../OpenMP/Regions/Symbols.h"
#include "Directives.h"

using namespace mlir;
using namespace spruce;
using namespace spruce::openacc;
using Flags = omp::ClauseMapFlags;
using Capture = omp::DeclareTargetCaptureClause;

static void declareTarget(Operation *symbol, Capture capture) {
  MLIRContext *context = symbol->getContext();
  if (!openmp::getDeclareTarget(symbol))
    symbol->setAttr(
        openmp::declareTargetAttribute,
        omp::DeclareTargetAttr::get(
            context,
            omp::DeclareTargetDeviceTypeAttr::get(
                context, omp::DeclareTargetDeviceType::any),
            omp::DeclareTargetCaptureClauseAttr::get(context, capture),
            BoolAttr::get(context, false)));
}

/// Lowering writes procedures for a runtime to call around each allocation.
static bool isAllocationHook(func::FuncOp function) {
  return holds(function, [](Operation *op) {
    return isa<acc::DeclareEnterOp, acc::DeclareExitOp>(op) &&
           llvm::any_of(op->getOperands(), [](Value item) {
             auto isStructured =
                 item.getDefiningOp()->getAttrOfType<BoolAttr>("structured");
             return isStructured && !isStructured.getValue();
           });
  });
}

/// The operations of host code that may allocate or free `variable`.
static llvm::SetVector<Operation *> findAllocations(Variable variable) {
  llvm::SetVector<Operation *> users(llvm::from_range, variable->getUsers());
  for (size_t i = 0; i < users.size(); ++i)
    if (isa<fir::ConvertOp>(users[i]))
      users.insert_range(users[i]->getUsers());
  users.remove_if([&](Operation *user) {
    // Pointer assignment leaves the old target where it is.
    return !isa<fir::StoreOp, fir::CallOp, hlfir::AssignOp>(user) ||
           (isPointer(variable) &&
            !user->hasAttr(acc::getDeclareActionAttrName())) ||
           user->getParentOfType<acc::ComputeRegionOpInterface>();
  });
  return users;
}

/// Replaces the device's copy of `variable` if `change` has replaced the
/// host's.
static void followAllocation(CodeBuilder &builder, Variable variable,
                             Operation *change) {
  auto locate = [&](Value descriptor) {
    return std::pair(builder.toWord(builder.make<fir::BoxAddrOp>(descriptor)),
                     builder.product(builder.extentsOf(descriptor)));
  };
  builder.moveTo(change);
  Value before = builder.load(variable.getBase());
  Value old = builder.spill(before);
  auto [oldAddress, oldSize] = locate(before);
  builder.setInsertionPointAfter(change);
  auto [address, size] = locate(builder.load(variable.getBase()));
  Value isInPlace = builder.equal(oldAddress, address);
  Value isSame = builder.both(isInPlace, builder.equal(oldSize, size));
  std::string name = flang::getSourceName(variable.getUniqName());
  builder.when(builder.negate(isSame), [&] {
    if (!isPointer(variable) || change->getAttrOfType<acc::DeclareActionAttr>(
                                          acc::getDeclareActionAttrName())
                                        .getPostAlloc() == nullptr)
      moveData<omp::TargetExitDataOp>(
          builder, makeMap(builder, old, name, Flags::del | Flags::ompx_hold)
                       .getResult());
    moveData<omp::TargetEnterDataOp>(
        builder,
        makeMap(builder, variable.getOriginalBase(), name, Flags::ompx_hold)
            .getResult());
  });
}

LogicalResult openacc::lowerDeclarations(CodeBuilder &builder,
                                         const llvm::StringSet<> &declared) {
  ModuleOp module = builder.getModule();
  for (Operation &op : llvm::make_early_inc_range(*module.getBody())) {
    auto function = dyn_cast<func::FuncOp>(op);
    if (auto routine = dyn_cast<acc::RoutineOp>(op);
        routine && (routine.getBindIdName() || routine.getBindStrName()))
      return emitError(routine.getLoc(),
                       "the BIND clause of ROUTINE is not supported");
    if (isa<acc::RoutineOp, acc::GlobalConstructorOp, acc::GlobalDestructorOp>(
            op) ||
        (function && isAllocationHook(function))) {
      builder.symbols->erase(&op);
    } else if (op.removeAttr(acc::getRoutineInfoAttrName())) {
      declareTarget(&op, Capture::to);
    } else if (auto clause = op.getAttrOfType<acc::DeclareAttr>(
                   acc::getDeclareAttrName())) {
      bool isLinked = clause.getDataClause().getValue() ==
                      acc::DataClause::acc_declare_link;
      declareTarget(&op, isLinked ? Capture::link : Capture::to);
    }
  }
  for (Variable variable : collect<Variable>(module))
    if (declared.contains(variable.getUniqName()) &&
        Entity(variable.getBase()).isMutableBox() && !isOptional(variable) &&
        !Entity(variable.getBase()).isAssumedRank())
      for (Operation *change : findAllocations(variable))
        followAllocation(builder, variable, change);
  module.walk([](Operation *op) {
    op->removeDiscardableAttr(acc::getDeclareAttrName());
    op->removeDiscardableAttr(acc::getDeclareActionAttrName());
  });
  return success();
}
