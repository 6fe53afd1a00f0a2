//===- Hollerith.cpp - Text that stands for the bytes of a number ---------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Flang has that only in DATA, and not for complex numbers or logicals.
//
//===----------------------------------------------------------------------===//

#include "../Intrinsics/Builder.h"
#include "../Wrap.h"
#include "Extensions.h"
#include "spruce/Driver/Options/Dialect.h"

using namespace Fortran;
using namespace Fortran::parser;
using namespace spruce;
using namespace spruce::seam;
using common::TypeCategory;
using evaluate::DynamicType;

using ConvertConstant = MaybeExpr(FoldingContext &, const DynamicType &,
                                  const SomeExpr &);
SPRUCE_WRAP(
    ConvertConstant, flangsConvertConstant, convertInitialValue,
    "_ZN7Fortran8evaluate31DataConstantConversionExtensionERNS0_"
    "14FoldingContextERKNS0_11DynamicTypeERKNS0_4ExprINS0_8SomeTypeEEE");

/// The value of `type` whose bytes are `text`, cut or padded with blanks.
static MaybeExpr reinterpret(FoldingContext &context, std::string text,
                             DynamicType type) {
  bool isLogical = type.category() == TypeCategory::Logical;
  if (!isLogical && !common::IsNumericTypeCategory(type.category()))
    return std::nullopt;
  MaybeExpr mold = evaluate::ConvertToType(
      type, isLogical ? evaluate::AsGenericExpr(
                            evaluate::Expr<evaluate::LogicalResult>(false))
                      : Builder::integer(0));
  if (!mold)
    return std::nullopt;
  constexpr size_t largest = 32;
  text.resize(largest, ' ');
  return evaluate::Fold(
      context,
      Builder(context).call(
          "transfer",
          {evaluate::AsGenericExpr(evaluate::Constant<evaluate::Ascii>(text)),
           mold}));
}

MaybeExpr convertInitialValue(FoldingContext &context, const DynamicType &type,
                              const SomeExpr &value) {
  const auto *text = evaluate::UnwrapConstantValue<evaluate::Ascii>(value);
  if (text && text->Rank() == 0 &&
      (text->wasHollerith() || getDialect().convertsCharacters ||
       type.category() == TypeCategory::Complex ||
       type.category() == TypeCategory::Logical))
    if (MaybeExpr number = reinterpret(context, *text->GetScalarValue(), type))
      return number;
  return flangsConvertConstant(context, type, value);
}

template <typename Literal>
static const Literal *getLiteral(const Expr &expression) {
  const auto *literal = std::get_if<LiteralConstant>(&expression.u);
  return literal ? std::get_if<Literal>(&literal->u) : nullptr;
}

static void giveType(SemanticsContext &context, Expr &literal,
                     std::optional<DynamicType> type) {
  MaybeExpr text = type ? analyzeEarly(context, literal) : std::nullopt;
  const auto *constant =
      text ? evaluate::UnwrapConstantValue<evaluate::Ascii>(*text) : nullptr;
  if (MaybeExpr number = constant
                             ? reinterpret(context.foldingContext(),
                                           *constant->GetScalarValue(), *type)
                             : std::nullopt)
    literal = makeTyped(literal.source, std::move(*number));
}

template <typename... Relations>
static void addComparisons(SemanticsContext &context, Walker &walker) {
  auto compare = [&](auto &relation) {
    Expr &left = std::get<0>(relation.t).value(),
         &right = std::get<1>(relation.t).value();
    for (auto [text, other] :
         {std::pair(&left, &right), std::pair(&right, &left)})
      if (getLiteral<HollerithLiteralConstant>(*text))
        if (MaybeExpr number = analyzeEarly(context, *other))
          giveType(context, *text, number->GetType());
  };
  (walker.after<Relations>(compare), ...);
}

void seam::addTextAsNumbers(SemanticsContext &context, Walker &walker) {
  addComparisons<Expr::EQ, Expr::NE, Expr::LT, Expr::LE, Expr::GT, Expr::GE>(
      context, walker);
  walker.after<AssignmentStmt>([&](AssignmentStmt &assignment) {
    auto &[variable, value] = assignment.t;
    const Symbol *left = GetLastName(variable).symbol;
    if (!left)
      return;
    if (getLiteral<HollerithLiteralConstant>(value) ||
        (getDialect().convertsCharacters &&
         getLiteral<CharLiteralConstant>(value)))
      giveType(context, value, DynamicType::From(*left));
  });
}
