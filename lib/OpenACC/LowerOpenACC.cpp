//===- LowerOpenACC.cpp - Turn OpenACC into OpenMP ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#define GEN_PASS_DEF_LOWEROPENACC
#include "../OpenMP/Offload/Maps.h"
#include "../OpenMP/Regions/Symbols.h"
#include "Directives.h"
#include "spruce/OpenACC/Passes.h"
#include "spruce/OpenMP/Captures.h"

using namespace mlir;
using namespace spruce;
using namespace spruce::openacc;
using runtime::DeviceType;

static DeviceType getDeviceType(const llvm::Triple &triple) {
  return triple.isNVPTX()    ? DeviceType::Nvidia
         : triple.isAMDGCN() ? DeviceType::Radeon
                             : DeviceType::NotHost;
}

/// The types of device that the host's module is compiled for.
static SmallVector<DeviceType> getTargets(ModuleOp module) {
  SmallVector<DeviceType> types;
  if (openmp::hasOffloadTargets(module))
    for (StringRef name : module->getAttrOfType<ArrayAttr>("omp.target_triples")
                              .getAsValueRange<StringAttr>())
      types.push_back(getDeviceType(llvm::Triple(name)));
  return types;
}

static bool isDirective(Operation *op) {
  return isa_and_present<acc::OpenACCDialect>(op->getDialect());
}

/// Lowering puts a statement's temporaries at the start of its construct. They
/// go to the procedure's, and from there into the kernel or thread that uses
/// them.
static void hoistTemporaries(ModuleOp module) {
  for (fir::AllocaOp slot : collect<fir::AllocaOp>(module)) {
    Operation *outermost = nullptr;
    if (slot->getNumOperands() == 0 && slot->getParentOfType<func::FuncOp>() &&
        isDirective(slot->getParentOp()))
      for (Operation *op = slot; (op = op->getParentOp());)
        if (isa<ACC_COMPUTE_CONSTRUCT_AND_LOOP_OPS>(op))
          outermost = op;
    if (outermost) {
      Block *home = CodeBuilder(outermost).getAllocaBlock();
      slot->moveBefore(home, home->begin());
    }
  }
}

/// A compute construct holds LOOP, ATOMIC and CACHE, and no other directive.
static LogicalResult checkNesting(ModuleOp module) {
  for (Operation *outer : collect<ACC_COMPUTE_CONSTRUCT_OPS>(module))
    for (Operation *op :
         collect<ACC_COMPUTE_CONSTRUCT_OPS, ACC_DATA_CONSTRUCT_OPS, acc::InitOp,
                 acc::SetOp, acc::ShutdownOp>(outer))
      if (op != outer)
        return emitError(op->getLoc())
               << "the " << op->getName().stripDialect().upper()
               << " directive is not supported inside a compute construct";
  return success();
}

/// Erases what described the clauses, and refuses anything else that is left.
static LogicalResult eraseClauses(CodeBuilder &builder) {
  ModuleOp module = builder.getModule();
  for (Operation *op : collect<acc::PrivateRecipeOp, acc::FirstprivateRecipeOp,
                               acc::ReductionRecipeOp>(module))
    builder.symbols->erase(op);
  for (Operation *op : collect<ACC_DATA_EXIT_OPS>(module))
    op->erase();
  for (Operation *op : collect<ACC_DATA_ENTRY_OPS>(module))
    if (op->use_empty())
      openmp::eraseWithOperands(op);
  for (Operation *op : collect<Operation *>(module))
    if (isDirective(op))
      return emitError(op->getLoc())
             << "OpenACC's " << op->getName().stripDialect().upper()
             << " is not supported here";
  return success();
}

namespace {
struct LowerOpenACC : spruce::impl::LowerOpenACCBase<LowerOpenACC> {
  using Base::Base;

  void runOnOperation() override {
    if (failed(lowerModule(getOperation())))
      signalPassFailure();
  }

  LogicalResult lowerModule(ModuleOp module) {
    // The module is verified after this pass, and OpenMP's regions with it.
    if (failed(openmp::captureOutsiders(module)) ||
        failed(checkNesting(module)))
      return failure();
    auto builder = CodeBuilder::forModule(module);
    DeviceType here =
        device ? getDeviceType(fir::getTargetTriple(module)) : DeviceType::Host;
    SmallVector<DeviceType> targets =
        device ? SmallVector<DeviceType>{here} : getTargets(module);
    // The two get different kernels, and the host has only one form of each.
    if (!llvm::all_equal(targets))
      return emitError(module.getLoc(),
                       "OpenACC is compiled for one type of device at a time");
    bool forGPU = !targets.empty() && targets.front() != DeviceType::NotHost;
    if (forGPU && !device)
      nameGPU(builder, targets.front());

    llvm::StringSet<> names(llvm::from_range, *declared);
    hoistTemporaries(module);
    if (failed(lowerDeclarations(builder, names)))
      return failure();
    lowerStatements(builder, here);
    SmallVector<Compute, 0> constructs;
    for (Operation *op : collect<ACC_COMPUTE_CONSTRUCT_OPS>(module)) {
      std::optional<Compute> compute = readCompute(builder, op, names);
      if (!compute)
        return failure();
      constructs.push_back(std::move(*compute));
    }
    if (failed(lowerLoops(builder, module, nullptr)))
      return failure();
    lowerDataDirectives(builder);
    if (failed(eraseClauses(builder)))
      return failure();

    // A plan looks at the whole procedure, so none is carried out before all
    // are made.
    ModuleFacts facts(module);
    SmallVector<Plan, 0> plans;
    for (const Compute &compute : constructs)
      report(plans.emplace_back(planCompute(compute, facts, forGPU)));
    for (auto [compute, plan] : llvm::zip(constructs, plans))
      if (failed(emitKernels(builder, compute, plan, forGPU)))
        return failure();
    return success();
  }

  /// The runtime cannot ask libomptarget what its devices are.
  static void nameGPU(CodeBuilder &builder, DeviceType type) {
    builder.makeSymbol<fir::GlobalOp>(
        "__spruce_acc_gpu_type", /*isConstant=*/true, /*isTarget=*/false,
        builder.getI32Type(), builder.getI32IntegerAttr(static_cast<int>(type)),
        builder.createWeakLinkage());
  }

  void report(const Plan &plan) {
    if (reportsParallel)
      for (const SharedNest &nest : plan.nests)
        emitRemark(nest.loops.front()->getLoc())
            << "this loop runs in parallel"
            << (nest.loops.size() == 1
                    ? ""
                    : ", as the first of " + std::to_string(nest.loops.size()))
            << ' ' << offloadRemarkTag;
    if (reportsMissed)
      for (const auto &[place, reason] : plan.missed)
        emitRemark(place) << "this loop runs in order: " << reason << ' '
                          << missedOffloadRemarkTag;
  }
};
} // namespace
