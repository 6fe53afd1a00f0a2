//===- DeclareVariant.cpp - Read DECLARE VARIANT --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "DeclareVariant.h"
#include "../Wrap.h"
#include "flang/Lower/Mangler.h"
#include "flang/Semantics/openmp-utils.h"
#include "spruce/OpenMP/Requests.h"

using namespace Fortran;
using namespace Fortran::parser::literals;
using namespace spruce;
using namespace spruce::seam;
using parser::OmpClause;

namespace {
struct DeclaredVariant {
  const Symbol *base, *variant;
  openmp::Selector selector;
};
} // namespace
static std::vector<DeclaredVariant> declaredVariants;

/// `condition` is the value of the selector's CONDITION trait, if it has one.
static llvm::Error noteVariant(SemanticsContext &context,
                               const parser::OmpDirectiveSpecification &text,
                               std::optional<bool> condition) {
  const semantics::Scope &scope = context.FindScope(text.source);
  auto find = [&](llvm::StringRef name) -> const Symbol * {
    name = name.trim();
    const Symbol *found =
        scope.FindSymbol(parser::CharBlock(name.data(), name.size()));
    if (found && semantics::IsFunctionResult(*found))
      found = found->owner().symbol();
    return found && semantics::IsProcedure(*found) ? &found->GetUltimate()
                                                   : nullptr;
  };
  // The front end reports a directive that lacks either part.
  auto match = llvm::find_if(text.Clauses().v, [](const OmpClause &clause) {
    return clause.Id() == llvm::omp::OMPC_match;
  });
  if (text.Arguments().v.empty() || match == text.Clauses().v.end())
    return llvm::Error::success();

  auto [first, second] = toText(text.Arguments().v.front().source).split(':');
  DeclaredVariant variant = {
      second.empty() ? semantics::omp::GetProgramUnit(scope).symbol()
                     : find(first),
      find(second.empty() ? first : second),
      {}};
  if (second.empty() && scope.kind() == semantics::Scope::Kind::Subprogram)
    variant.base = scope.symbol();
  if (!variant.base || !variant.variant ||
      !semantics::IsProcedure(*variant.base) ||
      variant.variant->has<semantics::GenericDetails>())
    return llvm::createStringError(
        "DECLARE VARIANT must name specific procedures that are declared");
  if (llvm::Error error =
          openmp::Selector::parse(
              toText(match->source).split('(').second.rsplit(')').first)
              .moveInto(variant.selector))
    return error;
  if (!variant.selector.targetDevice.empty() ||
      (!variant.selector.condition.empty() && !condition))
    return llvm::createStringError("the MATCH clause supports neither "
                                   "TARGET_DEVICE nor a CONDITION that varies");
  if (variant.base->owner().IsModule() &&
      !variant.base->attrs().test(semantics::Attr::PRIVATE))
    context.Say(
        text.source,
        "DECLARE VARIANT applies only to the calls in this file"_warn_en_US);
  if (condition.value_or(true))
    declaredVariants.push_back(variant);
  return llvm::Error::success();
}

void seam::addVariantNotes(SemanticsContext &context, Walker &walker) {
  static std::optional<bool> condition;
  walker.before<parser::OmpTraitSelector>([&](parser::OmpTraitSelector &trait) {
    auto &[name, properties] = trait.t;
    if (!properties || std::get<1>(properties->t).empty() ||
        toText(name.source).trim() != "condition")
      return;
    if (auto *scalar = std::get_if<parser::ScalarExpr>(
            &std::get<1>(properties->t).front().u))
      if (MaybeExpr value = analyzeEarly(context, scalar->thing.value()))
        condition = semantics::omp::GetLogicalValue(*value);
  });
  walker.after<parser::OmpDeclareVariantDirective>([&](auto &directive) {
    if (llvm::Error error = noteVariant(context, directive.v,
                                        std::exchange(condition, std::nullopt)))
      refuse(context.messages(), directive.v.source,
             llvm::toString(std::move(error)));
  });
}

using FinishModule = void(mlir::Operation *, const Symbol *);
SPRUCE_WRAP(FinishModule, flangsFinishModule, finishWithVariants,
            "_ZN7Fortran5lower17genOpenMPRequiresEPN4mlir9OperationEPKNS_"
            "9semantics6SymbolE");

/// Lowering calls this when it has done the whole file.
void finishWithVariants(mlir::Operation *module, const Symbol *unit) {
  flangsFinishModule(module, unit);
  std::vector<openmp::ProcedureVariant> variants;
  for (const auto &[base, variant, selector] :
       std::exchange(declaredVariants, {}))
    variants.push_back({lower::mangle::mangleName(*base),
                        lower::mangle::mangleName(*variant), selector});
  if (!variants.empty())
    openmp::selectVariants(llvm::cast<mlir::ModuleOp>(module), variants);
}
