//===- ConstructSymbols.cpp - Variables inside OpenMP constructs ----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Name resolution gives a construct a symbol of its own for each variable,
// without the attributes. The linker sends the front end's call of
// ComputeOffsets here, which follows when all names are resolved.
//
//===----------------------------------------------------------------------===//

#include "flang/Semantics/semantics.h"

using namespace Fortran;
using namespace Fortran::semantics;

/// Without OPTIONAL, lowering takes an actual argument to be present, and reads
/// it for an elemental call or a contiguous copy.
static void restoreOptional(Scope &scope) {
  using Flag = Symbol::Flag;
  const Symbol::Flags copies = {Flag::OmpPrivate, Flag::OmpFirstPrivate,
                                Flag::OmpLastPrivate, Flag::OmpLinear,
                                Flag::OmpReduction};
  if (scope.kind() == Scope::Kind::OtherConstruct)
    for (auto &[name, symbol] : scope)
      if (const auto *outer = symbol->detailsIf<HostAssocDetails>();
          outer && outer->symbol().attrs().test(Attr::OPTIONAL) &&
          (symbol->flags() & copies).none())
        symbol->attrs().set(Attr::OPTIONAL);
  for (Scope &inner : scope.children())
    restoreOptional(inner);
}

using LayOut = void(SemanticsContext &, Scope &);
LayOut flangsComputeOffsets asm("__real_" SPRUCE_COMPUTE_OFFSETS);
LayOut adaptedComputeOffsets asm("__wrap_" SPRUCE_COMPUTE_OFFSETS);

void adaptedComputeOffsets(SemanticsContext &context, Scope &scope) {
  if (scope.IsGlobal())
    restoreOptional(scope);
  flangsComputeOffsets(context, scope);
}
