//===- Procedures.cpp - What lowering does not keep -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "spruce/Driver/Procedures.h"
#include "flang/Lower/Mangler.h"
#include "flang/Semantics/semantics.h"
#include "flang/Semantics/tools.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/Pass/Pass.h"
#include "spruce/Analysis/CallSummaries.h"

using namespace Fortran::semantics;

static std::function<SemanticsContext *()> semanticsSource;

void spruce::setSemanticsSource(std::function<SemanticsContext *()> source) {
  semanticsSource = std::move(source);
}

static std::string getProcedureLinkName(const Symbol &procedure) {
  const std::string *label = procedure.GetBindName();
  return label ? *label : Fortran::lower::mangle::mangleName(procedure);
}

static void describe(const Symbol &symbol, mlir::SymbolTable &functions) {
  const auto *details = symbol.detailsIf<SubprogramDetails>();
  if (!details || details->isDummy() || details->stmtFunction() ||
      symbol.attrs().test(Attr::ABSTRACT))
    return;
  bool isRecursive = symbol.attrs().test(Attr::RECURSIVE);
  bool isPureSubroutine = !details->isFunction() && IsPureProcedure(symbol);
  if (!isRecursive && !isPureSubroutine)
    return;
  auto function =
      functions.lookup<mlir::func::FuncOp>(getProcedureLinkName(symbol));
  if (!function)
    return;

  mlir::Builder builder(function);
  if (isRecursive)
    function->setAttr(spruce::marks::declaredRecursive, builder.getUnitAttr());
  // An alternate return is a dummy that no argument stands for.
  if (isPureSubroutine && !llvm::is_contained(details->dummyArgs(), nullptr))
    function->setAttr(spruce::marks::readsOnly,
                      builder.getDenseBoolArrayAttr(llvm::map_to_vector(
                          details->dummyArgs(), [](const Symbol *dummy) {
                            return IsIntentIn(*dummy) ||
                                   dummy->attrs().test(Attr::VALUE);
                          })));
}

static void describeAll(const Scope &parent, mlir::SymbolTable &functions) {
  for (const Scope &scope : parent.children()) {
    // A name in a BLOCK can only be mangled while it is lowered.
    if (scope.kind() == Scope::Kind::BlockConstruct)
      continue;
    if (scope.kind() == Scope::Kind::Subprogram && scope.symbol())
      describe(*scope.symbol(), functions);
    describeAll(scope, functions);
  }
}

namespace {
struct DescribeProcedures
    : mlir::PassWrapper<DescribeProcedures,
                        mlir::OperationPass<mlir::ModuleOp>> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(DescribeProcedures)

  void runOnOperation() override {
    if (SemanticsContext *semantics = semanticsSource()) {
      mlir::SymbolTable functions(getOperation());
      describeAll(semantics->globalScope(), functions);
    }
  }
};
} // namespace

std::unique_ptr<mlir::Pass> spruce::createDescribeProcedures() {
  return std::make_unique<DescribeProcedures>();
}

static std::string getFileStem(const Scope &module) {
  const Scope *ancestor = module.symbol()->get<ModuleDetails>().ancestor();
  return (ancestor ? ancestor->GetName()->ToString() + "-" : "") +
         module.GetName()->ToString();
}

/// Adds the procedures that one can call by way of `name`: itself, the
/// specifics of a generic, and the bindings of a type and of its components.
static void addCallable(const Symbol &name, const Scope &module,
                        UnorderedSymbolSet &visited,
                        spruce::ModuleOutline &outline) {
  const Symbol &symbol = name.GetUltimate();
  if (!visited.insert(symbol).second)
    return;
  auto add = [&](const Symbol *other) {
    if (other)
      addCallable(*other, module, visited, outline);
  };
  if (const DeclTypeSpec *type = symbol.GetType(); type && type->AsDerived())
    add(&type->AsDerived()->typeSymbol());
  if (const auto *generic = symbol.detailsIf<GenericDetails>()) {
    for (const Symbol &specific : generic->specificProcs())
      add(&specific);
    add(generic->specific());
    add(generic->derivedType());
  } else if (const auto *binding = symbol.detailsIf<ProcBindingDetails>()) {
    add(&binding->symbol());
  } else if (symbol.has<DerivedTypeDetails>() && symbol.scope()) {
    for (const auto &[memberName, member] : *symbol.scope())
      add(&*member);
  } else if (ClassifyProcedure(symbol) == ProcedureDefinitionClass::Module &&
             symbol.has<SubprogramDetails>() &&
             symbol.owner().kind() == Scope::Kind::Module) {
    if (&symbol.owner() == &module)
      outline.procedures.push_back(getProcedureLinkName(symbol));
    else
      outline.passedOn.insert(getFileStem(symbol.owner()));
  }
}

static spruce::ModuleOutline outlineModule(const Scope &module) {
  spruce::ModuleOutline outline = {getFileStem(module), {}, {}};
  if (module.IsSubmodule())
    outline.passedOn.insert(getFileStem(module.parent()));
  // A submodule sees what is private too.
  bool hasSubmodules = llvm::any_of(module, [&](const auto &entry) {
    return IsSeparateModuleProcedureInterface(&*entry.second) &&
           &entry.second->GetUltimate().owner() == &module;
  });
  UnorderedSymbolSet visited;
  for (const auto &[name, symbol] : module)
    if (hasSubmodules || !symbol->attrs().test(Attr::PRIVATE))
      addCallable(*symbol, module, visited, outline);
  return outline;
}

static void addOutlines(const Scope &parent,
                        std::vector<spruce::ModuleOutline> &outlines) {
  for (const Scope &scope : parent.children()) {
    if (scope.kind() != Scope::Kind::Module)
      continue;
    if (!scope.IsModuleFile())
      outlines.push_back(outlineModule(scope));
    addOutlines(scope, outlines);
  }
}

std::vector<spruce::ModuleOutline> spruce::outlineModules() {
  std::vector<ModuleOutline> outlines;
  if (SemanticsContext *semantics = semanticsSource())
    addOutlines(semantics->globalScope(), outlines);
  return outlines;
}
