//===- FindDeviceCode.cpp - Check and prepare device code -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Host and device run this pass on the same HLFIR, and so agree on its results.
//
//===----------------------------------------------------------------------===//

#define GEN_PASS_DEF_FINDDEVICECODE
#include "../Regions/MapClauses.h"
#include "../Regions/Symbols.h"
#include "spruce/Analysis/CallGraph.h"
#include "spruce/Flang/Conventions/RuntimeTable.h"
#include "spruce/OpenMP/Captures.h"
#include "spruce/OpenMP/Passes.h"
#include "llvm/ADT/StringSet.h"

using namespace mlir;
using namespace spruce;
using namespace spruce::openmp;

static std::string getSourceName(Operation *symbol) {
  return flang::getSourceName(SymbolTable::getSymbolName(symbol));
}

static void reportHostOnly(Operation *procedure,
                           const CallGraph::Reached &reached) {
  std::string chain;
  for (Operation *step = procedure; step; step = reached.lookup(step).from) {
    std::string name = "target region";
    if (!isa<omp::TargetOp>(step))
      name = getSourceName(step);
    else if (unsigned line = getPlace(step->getLoc()).line)
      name += " at line " + std::to_string(line);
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

static bool startsPrinting(Operation *symbol) {
  auto function = dyn_cast<func::FuncOp>(symbol);
  auto *entry =
      function ? flang::findRuntimeEntry(function.getName()) : nullptr;
  return entry && entry->role == flang::Role::StartPrinting;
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

    auto builder = CodeBuilder::forModule(module);
    CallGraph graph(module, *builder.symbols);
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
      deviceScopes.insert(flang::getScope(function));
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
      if (llvm::any_of(fromTarget.keys(), startsPrinting))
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
             !hasUnifiedMemory(getOperation());
    // The saved variables of a device procedure and its BLOCKs are resident.
    return !isExported(variable) &&
           deviceScopes.contains(
               flang::getScopeOfVariable(variable.getSymName()));
  }

  /// Defines a symbol that holds the address of `variable`.
  static void addPointer(CodeBuilder &builder, fir::GlobalOp variable,
                         StringRef name, bool isWeak, bool isNull) {
    builder.loc = variable.getLoc();
    auto pointer = builder.makeSymbol<fir::GlobalOp>(
        name, /*isConstant=*/false, /*isTarget=*/true, builder.getAddressType(),
        Attribute(), isWeak ? builder.createWeakLinkage() : StringAttr());
    builder.createBlock(&pointer.getRegion());
    builder.make<fir::HasValueOp>(
        isNull ? builder.nullAddress()
               : builder.toAddress(builder.addressOf(variable)));
  }

  /// Each file whose device code needs a link defines it, weakly. The file that
  /// makes the variable resident overrides them all.
  void addSymbols(CodeBuilder &builder, fir::GlobalOp variable,
                  bool isReached) {
    bool isDeclared = isDeclaredForDevice(variable);
    if (isDeclared && !device && variable.isInitialized())
      addPointer(builder, variable,
                 (declaredPrefix + variable.getSymName()).str(),
                 /*isWeak=*/true, /*isNull=*/false);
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

  void mapLinkedVariables(CodeBuilder &builder, omp::TargetOp target,
                          const CallGraph::Reached &reached) {
    DenseSet<Operation *> mapped;
    for (Value operand : target.getMapVars())
      if (auto map = getMap(operand);
          map.getMapCaptureType() == omp::VariableCaptureKind::ByRef)
        mapped.insert(getGlobal(builder, map.getVarPtr()));
    for (Operation *symbol : reached.keys()) {
      auto variable = dyn_cast<fir::GlobalOp>(symbol);
      if (!variable || !isVariable(variable) || isResident(variable) ||
          mapped.contains(variable))
        continue;
      builder.moveTo(target);
      mapImplicitly(target, builder.addressOf(variable),
                    getSourceName(variable));
    }
  }

  llvm::StringSet<> deviceScopes;
};
} // namespace
