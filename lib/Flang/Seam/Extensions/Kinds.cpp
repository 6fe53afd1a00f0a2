//===- Kinds.cpp - One kind in place of another ---------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The driver has changed the default kinds. Those that are written change here.
//
//===----------------------------------------------------------------------===//

#include "../Intrinsics/Builder.h"
#include "../Symbols/Symbols.h"
#include "../Wrap.h"
#include "Extensions.h"
#include "spruce/Driver/Options/Dialect.h"

using namespace Fortran;
using namespace Fortran::parser;
using namespace spruce;
using namespace spruce::seam;
using common::TypeCategory;

using AnalyzeKind = evaluate::ExtentExpr(SemanticsContext &, TypeCategory,
                                         const std::optional<KindSelector> &);
SPRUCE_WRAP(
    AnalyzeKind, flangsAnalyzeKind, analyzePromotedKind,
    "_ZN7Fortran9semantics19AnalyzeKindSelectorERNS0_16SemanticsContextENS_"
    "6common12TypeCategoryERKSt8optionalINS_6parser12KindSelectorEE");

static int64_t promote(TypeCategory category, int64_t kind) {
  const Dialect &dialect = getDialect();
  if (category == TypeCategory::Integer)
    return kind == 4 ? dialect.integer4 : kind;
  if (category != TypeCategory::Real && category != TypeCategory::Complex)
    return kind;
  return kind == 4 ? dialect.real4 : kind == 8 ? dialect.real8 : kind;
}

evaluate::ExtentExpr
analyzePromotedKind(SemanticsContext &context, TypeCategory category,
                    const std::optional<KindSelector> &selector) {
  evaluate::ExtentExpr kind = flangsAnalyzeKind(context, category, selector);
  if (!selector || isReadingModule || !getDialect().promotesKinds())
    return kind;
  std::optional<int64_t> value = evaluate::ToInt64(kind);
  return value ? evaluate::ExtentExpr(promote(category, *value)) : kind;
}

static void promoteLiteral(SemanticsContext &context, TypeCategory category,
                           std::optional<KindParam> &kind) {
  // A literal may be met twice, and 4 must not go by way of 8 to 16.
  static llvm::DenseSet<const KindParam *> promoted;
  if (!kind || !promoted.insert(&*kind).second)
    return;
  std::optional<int64_t> value;
  if (const auto *number = std::get_if<uint64_t>(&kind->u))
    value = *number;
  else if (const Symbol *name = std::get<1>(kind->u).thing.thing.thing.symbol)
    value =
        getConstant(context, common::GetPtrFromOptional(
                                 evaluate::AsGenericExpr(name->GetUltimate())));
  if (value && promote(category, *value) != *value)
    kind->u = uint64_t(promote(category, *value));
}

void seam::addKindPromotion(SemanticsContext &context, Walker &walker) {
  walker.after<RealLiteralConstant>([&](RealLiteralConstant &literal) {
    promoteLiteral(context, TypeCategory::Real, literal.kind);
  });
  auto promoteInteger = [&](auto &literal) {
    promoteLiteral(context, TypeCategory::Integer, std::get<1>(literal.t));
  };
  walker.after<IntLiteralConstant>(promoteInteger);
  walker.after<SignedIntLiteralConstant>(promoteInteger);
}
