//===- FilterDevice.cpp - Keep what the device needs ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#define GEN_PASS_DEF_FILTERDEVICE
#include "../Regions/Symbols.h"
#include "spruce/Analysis/CallGraph.h"
#include "spruce/OpenMP/Passes.h"

using namespace mlir;
using namespace spruce;
using namespace spruce::openmp;

/// The link of `variable`, if device code must go through that.
static fir::GlobalOp getLink(fir::GlobalOp variable, SymbolTable &symbols) {
  auto link = symbols.lookup<fir::GlobalOp>(getLinkName(variable));
  bool isNull = link && link.getRegion().getOps<fir::AddrOfOp>().empty();
  return isNull ? link : nullptr;
}

/// Files that hold no device code may still own constants that others use.
static bool isRoot(Operation *symbol, SymbolTable &symbols) {
  if (auto function = dyn_cast<func::FuncOp>(symbol))
    return function.getName().starts_with(kernelPrefix) ||
           (isDeclaredForDevice(function) && !function.isExternal());
  auto global = dyn_cast<fir::GlobalOp>(symbol);
  if (!global)
    return false;
  if (isVariable(global))
    return isDeclaredForDevice(global) && !getLink(global, symbols);
  return flang::isTypeTable(global.getSymName()) ||
         (global.isInitialized() && isExported(global) &&
          !flang::isGenerated(global.getSymName()));
}

static void redirectVariables(CodeBuilder &builder, Operation *code) {
  for (fir::AddrOfOp address : collect<fir::AddrOfOp>(code)) {
    auto variable = builder.symbols->lookup<fir::GlobalOp>(
        address.getSymbol().getRootReference());
    fir::GlobalOp link =
        variable ? getLink(variable, *builder.symbols) : nullptr;
    if (!link)
      continue;
    builder.moveTo(address);
    Value found = builder.load(builder.addressOf(link));
    address.replaceAllUsesWith(builder.convert(address.getType(), found));
    address.erase();
  }
}

/// Drops the declarations that lowering makes of variables merely in scope.
static void eraseUnusedAddresses(Operation *code) {
  SmallVector<Operation *> unused;
  for (fir::AddrOfOp address : collect<fir::AddrOfOp>(code)) {
    bool isYielded = false;
    llvm::SetVector<Operation *> users(llvm::from_range, address->getUsers());
    for (unsigned i = 0; i < users.size() && !isYielded; ++i) {
      isYielded = users[i]->hasTrait<OpTrait::IsTerminator>() ||
                  users[i]->getNumRegions() != 0;
      users.insert_range(users[i]->getUsers());
    }
    if (!isYielded && !isUsed(address))
      unused.push_back(address);
  }
  llvm::for_each(unused, eraseWithUsers);
}

/// A type's table, or an internal procedure, may name a procedure that device
/// code never calls. If another file puts it on the device, it is found there.
static void makeOptional(func::FuncOp function) {
  function.eraseBody();
  function.setPrivate();
  function->removeAttr(fir::getHostSymbolAttrName());
  function->setAttr(
      "llvm.linkage",
      LLVM::LinkageAttr::get(function.getContext(), LLVM::Linkage::ExternWeak));
}

namespace {
struct FilterDevice : spruce::impl::FilterDeviceBase<FilterDevice> {
  void runOnOperation() override {
    ModuleOp module = getOperation();
    auto builder = CodeBuilder::forModule(module);
    SymbolTable &symbols = *builder.symbols;
    SmallVector<Operation *> roots;
    llvm::SetVector<Operation *> kept;
    for (Operation &symbol : *module.getBody()) {
      if (isRoot(&symbol, symbols))
        roots.push_back(&symbol);
      else if (isa<fir::TypeInfoOp>(symbol))
        kept.insert(&symbol);
    }
    CallGraph::Reached reached =
        CallGraph(module, symbols).reach(roots, isHostOnly);
    for (Operation *symbol : reached.keys()) {
      auto global = dyn_cast<fir::GlobalOp>(symbol);
      if (!global) {
        eraseUnusedAddresses(symbol);
        redirectVariables(builder, symbol);
      }
      if (!global || !getLink(global, symbols))
        kept.insert(symbol);
    }

    // What is kept must name only symbols that exist.
    for (unsigned i = 0; i < kept.size(); ++i) {
      if (auto function = dyn_cast<func::FuncOp>(kept[i]);
          function && !reached.contains(function))
        makeOptional(function);
      kept[i]->walk([&](Operation *op) {
        op->getAttrDictionary().walk([&](SymbolRefAttr name) {
          if (Operation *symbol = symbols.lookup(name.getRootReference()))
            kept.insert(symbol);
        });
      });
    }

    for (Operation &symbol : llvm::make_early_inc_range(*module.getBody())) {
      if (!kept.contains(&symbol)) {
        symbol.erase();
        continue;
      }
      // libomptarget finds a variable by its name in the image.
      if (auto variable = dyn_cast<fir::GlobalOp>(symbol);
          variable && isDeclaredForDevice(variable) && !isExported(variable))
        variable.setLinkNameAttr(builder.createWeakLinkage());
      symbol.removeAttr(declareTargetAttribute);
    }
  }
};
} // namespace
