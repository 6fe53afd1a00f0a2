//===- DeclaredVariables.cpp - What OpenACC's DECLARE names ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Lowering marks such a variable only where it is declared, and not in the
// users of its module or in internal procedures.
//
//===----------------------------------------------------------------------===//

#include "../Wrap.h"
#include "flang/Semantics/symbol.h"
#include "spruce/Driver/OpenACC.h"

using Fortran::semantics::Symbol;

using Mangle = std::string(const Symbol &, void *blockNumbers,
                           bool keepsExternal, bool underscores);
SPRUCE_WRAP(Mangle, flangsMangle, mangleAndNoteDeclared,
            "_ZN7Fortran5lower6mangle10mangleNameB5cxx11ERKNS_"
            "9semantics6SymbolERN4llvm8DenseMapIPNS2_5ScopeElNS6_"
            "12DenseMapInfoIS9_vEENS6_6detail12DenseMapPairIS9_lEEEEbb");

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
