//===- OpenACC.cpp - Repairs to the names in OpenACC ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "spruce/Driver/OpenACC.h"
#include "../Walk/Walker.h"
#include "../Wrap.h"
#include "OpenACC.h"
#include "flang/Semantics/semantics.h"

using Fortran::parser::Name;
using Fortran::parser::Program;
using Fortran::semantics::Scope;
using Fortran::semantics::SemanticsContext;
using Fortran::semantics::Symbol;

using Mangle = std::string(const Symbol &, void *blockNumbers,
                           bool keepsExternal, bool underscores);
SPRUCE_WRAP(Mangle, flangsMangle, mangleAndNoteDeclared,
            "_ZN7Fortran5lower6mangle10mangleNameB5cxx11ERKNS_"
            "9semantics6SymbolERN4llvm8DenseMapIPNS2_5ScopeElNS6_"
            "12DenseMapInfoIS9_vEENS6_6detail12DenseMapPairIS9_lEEEEbb");

/// Lowering marks a variable in DECLARE only where it is declared, and not in
/// the users of its module or in internal procedures.
std::string mangleAndNoteDeclared(const Symbol &symbol, void *blockNumbers,
                                  bool keepsExternal, bool underscores) {
  std::string name =
      flangsMangle(symbol, blockNumbers, keepsExternal, underscores);
  if (const Symbol &ultimate = symbol.GetUltimate();
      ultimate.test(Symbol::Flag::AccDeclare) &&
      !ultimate.test(Symbol::Flag::AccLink))
    spruce::getOpenACCJob().declared.insert(name);
  return name;
}

/// The front end looks each name up again in the scope of the directive, and so
/// misses a variable of a BLOCK, or a LOCAL one, that hides an outer name.
static void restoreInnerName(SemanticsContext &context, Name &name) {
  Symbol *inner = context.FindScope(name.source).FindSymbol(name.source);
  if (!inner || &inner->owner() == &name.symbol->owner())
    return;
  using Flag = Symbol::Flag;
  if (name.symbol->owner().Contains(inner->owner()) &&
      (inner->owner().kind() == Scope::Kind::BlockConstruct ||
       inner->test(Flag::LocalityLocal) ||
       inner->test(Flag::LocalityLocalInit) ||
       inner->test(Flag::LocalityReduce)))
    name.symbol = inner;
}

/// A named constant needs no clause under DEFAULT(NONE).
static void allowConstant(SemanticsContext &context, const Name &name) {
  using namespace Fortran::parser;
  if (!name.symbol->GetUltimate().attrs().test(
          Fortran::semantics::Attr::PARAMETER))
    return;
  Message here(name.source, ""_err_en_US);
  context.messages().messages().remove_if([&](const Message &message) {
    return message.AtSameLocation(here) &&
           message.ToString().find("DEFAULT(NONE)") != std::string::npos;
  });
}

void spruce::seam::repairOpenACCNames(SemanticsContext &context,
                                      Program &program) {
  using namespace Fortran::parser;
  Walker walker;
  int depth = 0;
  walker.countNesting<OpenACCConstruct>(depth);
  walker.before<Name>([&](Name &name) {
    if (depth == 0 || !name.symbol)
      return;
    restoreInnerName(context, name);
    allowConstant(context, name);
  });
  walker.walk(program);
}
