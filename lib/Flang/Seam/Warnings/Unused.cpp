//===- Unused.cpp - Names and labels that nothing refers to ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Warnings.h"
#include "spruce/Driver/Options/Warnings.h"

using namespace Fortran;
using namespace Fortran::parser;
using namespace spruce;
using namespace spruce::seam;

namespace {
struct Labels {
  std::map<Label, CharBlock> defined;
  std::set<Label> used;
};
} // namespace

template <typename... Units>
static void addLabelScopes(SemanticsContext &context, Walker &walker,
                           std::shared_ptr<std::vector<Labels>> units) {
  (walker.before<Units>([units](Units &) { units->emplace_back(); }), ...);
  auto finish = [&context, units](auto &) {
    for (const auto &[label, statement] : units->back().defined)
      if (!units->back().used.count(label))
        warn(context, "unused-label", statement,
             "The label " + llvm::Twine(label) + " is never used");
    units->pop_back();
  };
  (walker.after<Units>(finish), ...);
}

void seam::addUnusedLabels(SemanticsContext &context, Walker &walker) {
  if (!getWarnings().isOn("unused-label"))
    return;
  auto units = std::make_shared<std::vector<Labels>>(1);
  addLabelScopes<MainProgram, FunctionSubprogram, SubroutineSubprogram,
                 SeparateModuleSubprogram>(context, walker, units);
  walker.onLabel = [&walker, units](Label label) {
    units->back().defined[label] = walker.statement;
  };
  // A kind or a length is of the same type, which at worst hides a warning.
  walker.before<Label>(
      [units](Label label) { units->back().used.insert(label); });
}

/// The symbols that are named anywhere but in their own declarations.
static llvm::DenseSet<const Symbol *> findUsed(Program &program) {
  llvm::DenseSet<const Symbol *> used;
  llvm::DenseSet<const Name *> declaring;
  Walker walker;
  auto declareFirst = [&](auto &node) {
    declaring.insert(&std::get<Name>(node.t));
  };
  walker.before<EntityDecl>(declareFirst);
  walker.before<ObjectDecl>(declareFirst);
  walker.before<PointerDecl>(declareFirst);
  walker.before<ProcDecl>(declareFirst);
  walker.before<DimensionStmt::Declaration>(declareFirst);
  walker.before<SubroutineStmt>(declareFirst);
  walker.before<FunctionStmt>([&](FunctionStmt &function) {
    declareFirst(function);
    for (const Name &dummy : std::get<std::list<Name>>(function.t))
      declaring.insert(&dummy);
  });
  walker.before<NamedConstantDef>([&](NamedConstantDef &definition) {
    declaring.insert(&std::get<0>(definition.t).v);
  });
  walker.skip<DummyArg, IntentStmt, OptionalStmt, ValueStmt, ExternalStmt,
              ContiguousStmt, AccessStmt, EndFunctionStmt, EndSubroutineStmt>();
  walker.before<Name>([&](Name &name) {
    if (!name.symbol || declaring.contains(&name))
      return;
    used.insert(&name.symbol->GetUltimate());
    // An index of a construct, or a dummy of a statement function, takes its
    // type from the variable of its name.
    const semantics::Scope &owner = name.symbol->owner();
    if (owner.kind() == semantics::Scope::Kind::ImpliedDos ||
        owner.kind() == semantics::Scope::Kind::Forall ||
        owner.IsStmtFunction())
      for (const semantics::Scope *outer = &owner.parent();
           !outer->IsTopLevel(); outer = &outer->parent())
        if (auto found = outer->find(name.source); found != outer->end())
          used.insert(&found->second->GetUltimate());
  });
  walker.walk(program);
  return used;
}

static bool isHiddenFromOtherFiles(const Symbol &symbol) {
  const semantics::Scope &owner = symbol.owner();
  if (owner.kind() != semantics::Scope::Kind::Module)
    return !owner.IsGlobal() && !owner.IsDerivedType();
  // A submodule could use what is private.
  return symbol.attrs().test(semantics::Attr::PRIVATE) &&
         !symbol.attrs().test(semantics::Attr::BIND_C) &&
         llvm::none_of(owner, [](const auto &entry) {
           return entry.second->attrs().test(semantics::Attr::MODULE);
         });
}

/// For a symbol that no statement names.
static bool isUnusedVariable(const Symbol &symbol) {
  if (!symbol.has<semantics::ObjectEntityDetails>() ||
      !isHiddenFromOtherFiles(symbol) || semantics::IsNamedConstant(symbol) ||
      semantics::IsFunctionResult(symbol) ||
      symbol.test(Symbol::Flag::CompilerCreated) ||
      symbol.test(Symbol::Flag::Implicit))
    return false;
  // A declaration may be there just for what its final subroutine does.
  return !semantics::IsFinalizable(symbol);
}

void seam::warnOfUnused(SemanticsContext &context, Program &program) {
  llvm::DenseSet<const Symbol *> used = findUsed(program);
  forEachOwnScope(context, [&](semantics::Scope &scope) {
    const auto *procedure =
        scope.symbol()
            ? scope.symbol()->detailsIf<semantics::SubprogramDetails>()
            : nullptr;
    if (procedure && (procedure->isInterface() || procedure->stmtFunction()))
      return;
    if (procedure && !used.contains(scope.symbol()) &&
        isHiddenFromOtherFiles(*scope.symbol()))
      warn(context, "unused-function", scope.symbol()->name(),
           quote(*scope.symbol()) + " is never called");
    for (const auto &[name, symbol] : scope) {
      if (used.contains(&*symbol) || &symbol->GetUltimate() != &*symbol)
        continue;
      // The dummies of a separate module procedure may be named in another
      // file.
      CharBlock at = scope.sourceRange().Contains(symbol->name())
                         ? symbol->name()
                         : scope.sourceRange();
      if (procedure && semantics::IsDummy(*symbol))
        warn(context, "unused-dummy-argument", at,
             "The dummy argument " + quote(*symbol) + " is never used");
      else if (isUnusedVariable(*symbol))
        warn(context, "unused-variable", at,
             "The variable " + quote(*symbol) + " is never used");
      else if (semantics::IsNamedConstant(*symbol) &&
               scope.kind() != semantics::Scope::Kind::Module)
        warn(context, "unused-parameter", at,
             "The named constant " + quote(*symbol) + " is never used");
    }
  });
}
