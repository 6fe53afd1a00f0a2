//===- ConstructSymbols.cpp - Variables inside constructs -----------------===//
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

#include "../Source/Source.h"
#include "../Wrap.h"
#include "Symbols.h"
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
SPRUCE_WRAP(LayOut, flangsComputeOffsets, adaptedComputeOffsets,
            "_ZN7Fortran9semantics14ComputeOffsetsERNS0_"
            "16SemanticsContextERNS0_5ScopeE");

void adaptedComputeOffsets(SemanticsContext &context, Scope &scope) {
  if (scope.IsGlobal())
    restoreOptional(scope);
  spruce::seam::sizeUnions(context, scope, flangsComputeOffsets);
  flangsComputeOffsets(context, scope);
}

/// Flang's type of these is in a header that is not installed.
enum class DefinabilityFlag {};
using DefinabilityFlags = common::EnumSet<DefinabilityFlag, 9>;
using Explain = std::optional<parser::Message>(parser::CharBlock, const Scope &,
                                               DefinabilityFlags,
                                               const Symbol &);
SPRUCE_WRAP(
    Explain, flangsWhyNotDefinable, whyNotDefinable,
    "_ZN7Fortran9semantics15WhyNotDefinableENS_6parser9CharBlockERKNS0_"
    "5ScopeENS_6common7EnumSetINS0_16DefinabilityFlagELm9EEERKNS0_6SymbolE");

/// A scalar of a BLOCK counts as a variable only once the BLOCK has ended, so a
/// DO CONCURRENT inside could not give it a locality.
std::optional<parser::Message> whyNotDefinable(parser::CharBlock at,
                                               const Scope &scope,
                                               DefinabilityFlags flags,
                                               const Symbol &symbol) {
  auto &name = const_cast<Symbol &>(symbol);
  if (auto *entity = name.detailsIf<EntityDetails>();
      entity && name.owner().kind() == Scope::Kind::BlockConstruct &&
      !name.attrs().HasAny({Attr::EXTERNAL, Attr::INTRINSIC}))
    name.set_details(ObjectEntityDetails(std::move(*entity)));
  return flangsWhyNotDefinable(at, scope, flags, symbol);
}

using ExplainValue = std::optional<parser::Message>(parser::CharBlock,
                                                    const Scope &,
                                                    DefinabilityFlags,
                                                    const SomeExpr &);
SPRUCE_WRAP(ExplainValue, flangsWhyNotVariable, whyNotVariable,
            "_ZN7Fortran9semantics15WhyNotDefinableENS_6parser9CharBlockERKNS0_"
            "5ScopeENS_6common7EnumSetINS0_16DefinabilityFlagELm9EEERKNS_"
            "8evaluate4ExprINSA_8SomeTypeEEE");

/// A conditional argument is definable if each of its consequents is.
std::optional<parser::Message> whyNotVariable(parser::CharBlock at,
                                              const Scope &scope,
                                              DefinabilityFlags flags,
                                              const SomeExpr &actual) {
  const evaluate::ProcedureRef *call = evaluate::UnwrapProcedureRef(actual);
  if (!call || call->proc().GetName() != spruce::seam::conditionalArgument)
    return flangsWhyNotVariable(at, scope, flags, actual);
  size_t count = call->arguments().size();
  for (size_t position = 0; position < count; ++position)
    if (const SomeExpr *consequent = call->UnwrapArgExpr(position);
        consequent && (position % 2 == 1 || position + 1 == count))
      if (auto reason = whyNotVariable(at, scope, flags, *consequent))
        return reason;
  return std::nullopt;
}
