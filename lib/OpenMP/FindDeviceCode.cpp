//===- FindDeviceCode.cpp - Check and prepare device code -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Host and device run this pass on the same HLFIR, and so agree on its results.
//
//===----------------------------------------------------------------------===//

#include "Support.h"
#include "Symbols.h"
#include "flang/Optimizer/Dialect/Support/FIRContext.h"
#include "flang/Optimizer/Support/InternalNames.h"
#include "spruce/OpenMP/Captures.h"
#include "spruce/OpenMP/Passes.h"
#include "llvm/ADT/StringSet.h"

namespace spruce {
#define GEN_PASS_DEF_FINDDEVICECODE
#include "spruce/OpenMP/Passes.h.inc"
} // namespace spruce

using namespace mlir;
using namespace spruce;
using namespace spruce::openmp;

static std::string getSourceName(Operation *symbol) {
  return fir::NameUniquer::deconstruct(SymbolTable::getSymbolName(symbol))
      .second.name;
}

static void reportHostOnly(Operation *procedure,
                           const CallGraph::Reached &reached) {
  std::string chain;
  for (Operation *step = procedure; step; step = reached.lookup(step).from) {
    std::string name = "target region";
    if (!isa<omp::TargetOp>(step))
      name = getSourceName(step);
    else if (auto place = step->getLoc()->findInstanceOf<FileLineColLoc>())
      name += " at line " + std::to_string(place.getLine());
    chain = chain.empty() ? name : name + " -> " + chain;
  }
  emitError(reached.lookup(procedure).user->getLoc())
      << "device code reaches '" << getSourceName(procedure)
      << "', which is DEVICE_TYPE(HOST): " << chain;
}

static LogicalResult checkTargets(ModuleOp module) {
  llvm::Triple host = fir::getTargetTriple(module);
  for (StringRef name : module->getAttrOfType<ArrayAttr>("omp.target_triples")
                            .getAsValueRange<StringAttr>())
    if (llvm::Triple device(name); device.getArch() != host.getArch() &&
                                   device.getArch() != llvm::Triple::nvptx64 &&
                                   !device.isAMDGCN())
      return emitError(module.getLoc())
             << "cannot offload to " << name << ": the devices are "
             << "NVIDIA and AMD GPUs, and the CPU, -fopenmp-targets="
             << host.str();
  return success();
}

static bool prints(const CallGraph::Reached &reached) {
  return llvm::any_of(reached.keys(), [](Operation *symbol) {
    auto function = dyn_cast<func::FuncOp>(symbol);
    return function &&
           function.getName().starts_with("_FortranAioBeginExternal") &&
           function.getName().ends_with("Output");
  });
}

namespace {
class FindDeviceCode : public spruce::impl::FindDeviceCodeBase<FindDeviceCode> {
public:
  using Base::Base;

  void runOnOperation() override {
    ModuleOp module = getOperation();
    if (!device && !hasOffloadTargets(module))
      return;
    if (!device && failed(checkTargets(module)))
      return signalPassFailure();

    SymbolTable symbols(module);
    ModuleBuilder builder(module, symbols);
    CallGraph graph(module, symbols);
    SmallVector<omp::TargetOp> targets = collect<omp::TargetOp>(module);
    SmallVector<Operation *> roots(targets.begin(), targets.end());
    for (auto function : module.getOps<func::FuncOp>())
      if (isDeclaredForDevice(function))
        roots.push_back(function);
    CallGraph::Reached reached = graph.reach(roots, isHostOnly);

    deviceScopes.clear();
    for (Operation *symbol : reached.keys()) {
      auto function = dyn_cast<func::FuncOp>(symbol);
      if (!function)
        continue;
      deviceScopes.insert(getScopePrefix(function));
      if (isHostOnly(function)) {
        reportHostOnly(function, reached);
        signalPassFailure();
      }
    }

    for (fir::GlobalOp global : llvm::to_vector(module.getOps<fir::GlobalOp>()))
      if (isVariable(global))
        addSymbols(builder, global, reached.contains(global));
    for (omp::TargetOp target : targets) {
      CallGraph::Reached fromTarget = graph.reach({target}, isHostOnly);
      if (prints(fromTarget))
        target->setAttr(printsAttribute, builder.getUnitAttr());
      mapLinkedVariables(builder, target, fromTarget);
    }
  }

private:
  /// Whether the device has `variable` for as long as the program runs.
  bool isResident(fir::GlobalOp variable) {
    if (isDeclaredForDevice(variable))
      return variable.isInitialized() &&
             getDeclareTarget(variable).getCaptureClause().getValue() !=
                 omp::DeclareTargetCaptureClause::link &&
             !omp::bitEnumContainsAll(
                 getRequirements(getOperation()),
                 omp::ClauseRequires::unified_shared_memory);
    // So is a saved variable of a device procedure, or of a BLOCK in one.
    StringRef name = variable.getSymName();
    return !isExported(variable) &&
           deviceScopes.contains(name.take_front(name.find_first_of("BE")));
  }

  /// Defines a symbol that holds the address of `variable`.
  static void addPointer(ModuleBuilder &builder, fir::GlobalOp variable,
                         StringRef name, bool isWeak, bool isNull) {
    Location loc = variable.getLoc();
    builder.setInsertionPoint(variable);
    auto pointer = fir::GlobalOp::create(
        builder, loc, name, /*isConstant=*/false, /*isTarget=*/true,
        builder.getAddressType(), Attribute(),
        isWeak ? builder.createWeakLinkage() : StringAttr());
    builder.symbols.insert(pointer);
    builder.createBlock(&pointer.getRegion());
    fir::HasValueOp::create(
        builder, loc,
        isNull ? builder.getNull(loc)
               : builder.toAddress(loc, builder.addressOf(loc, variable)));
  }

  /// Each file whose device code needs a link defines it, weakly. The file that
  /// makes the variable resident overrides them all.
  void addSymbols(ModuleBuilder &builder, fir::GlobalOp variable,
                  bool isReached) {
    bool isDeclared = isDeclaredForDevice(variable);
    if (isDeclared && !device && variable.isInitialized())
      addPointer(builder, variable, getDeclaredName(variable), /*isWeak=*/true,
                 /*isNull=*/false);
    if (!isResident(variable)) {
      if (isReached || isDeclared)
        addPointer(builder, variable, getLinkName(variable), /*isWeak=*/true,
                   /*isNull=*/device);
    } else if (isDeclared && device && isExported(variable)) {
      addPointer(builder, variable, getLinkName(variable),
                 /*isWeak=*/variable.getLinkName().has_value(),
                 /*isNull=*/false);
    }
  }

  void mapLinkedVariables(ModuleBuilder &builder, omp::TargetOp target,
                          const CallGraph::Reached &reached) {
    DenseSet<Operation *> mapped;
    for (Value operand : target.getMapVars())
      if (auto map = operand.getDefiningOp<omp::MapInfoOp>();
          map.getMapCaptureType() == omp::VariableCaptureKind::ByRef)
        mapped.insert(getGlobal(map.getVarPtr(), builder.symbols));
    for (Operation *symbol : reached.keys()) {
      auto variable = dyn_cast<fir::GlobalOp>(symbol);
      if (!variable || !isVariable(variable) || isResident(variable) ||
          mapped.contains(variable))
        continue;
      builder.setInsertionPoint(target);
      mapImplicitly(builder, target,
                    builder.addressOf(target.getLoc(), variable),
                    getSourceName(variable));
    }
  }

  llvm::StringSet<> deviceScopes;
};
} // namespace
