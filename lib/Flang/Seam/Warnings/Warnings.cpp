//===- Warnings.cpp - The walks that give warnings ------------------------===//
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

void seam::forEachOwnScope(SemanticsContext &context,
                           llvm::function_ref<void(semantics::Scope &)> visit) {
  forEachScope(context.globalScope(), [&](semantics::Scope &scope) {
    // A submodule's scope lies within that of its parent.
    const semantics::Scope *unit = &scope;
    while (!unit->IsTopLevel() &&
           unit->kind() != semantics::Scope::Kind::Module)
      unit = &unit->parent();
    if (!unit->IsModuleFile())
      visit(scope);
  });
}

static bool isAnyOn(std::initializer_list<llvm::StringRef> names) {
  return llvm::any_of(
      names, [](llvm::StringRef name) { return getWarnings().isOn(name); });
}

static void addDirectiveWarnings(SemanticsContext &context, Walker &walker) {
  walker.before<OmpNumThreadsClause>([&](OmpNumThreadsClause &clause) {
    for (const ScalarIntExpr &count :
         std::get<std::list<ScalarIntExpr>>(clause.t))
      if (getConstant(context, getTyped(count)).value_or(1) < 1)
        warn(context, "openmp", count.thing.thing.value().source,
             "The number of threads must be positive");
  });
}

void seam::giveWarnings(SemanticsContext &context, Program &program) {
  gateSymbols(context);
  // The default options cost no walk.
  Walker walker;
  bool walks = false;
  auto addFor = [&](bool isWanted, void (*add)(SemanticsContext &, Walker &)) {
    if (isWanted)
      add(context, walker);
    walks |= isWanted;
  };
  addFor(context.IsEnabled(common::LanguageFeature::OpenMP),
         addDirectiveWarnings);
  addFor(isAnyOn({"conversion", "conversion-extra", "character-truncation",
                  "compare-reals", "integer-division", "real-q-constant",
                  "target-lifetime"}),
         addValueWarnings);
  addFor(isAnyOn({"aliasing", "implicit-interface", "implicit-procedure",
                  "intrinsic-shadow", "intrinsics-std", "use-without-only"}),
         addCallWarnings);
  addFor(isAnyOn({"do-subscript", "undefined-do-loop", "zerotrip"}),
         addLoopWarnings);
  if (walks)
    walker.walk(program);
  if (isAnyOn({"unused-dummy-argument", "unused-function", "unused-parameter",
               "unused-variable"}))
    warnOfUnused(context, program);
  if (isAnyOn({"uninitialized", "maybe-uninitialized", "array-bounds"}))
    warnOfUninitialized(context, program);
}
