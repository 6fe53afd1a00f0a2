//===- Nodes.cpp - Reading and making nodes of a parse tree ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Nodes.h"
#include "flang/Semantics/expression.h"

using namespace Fortran;
using namespace Fortran::parser;
using namespace spruce;
using namespace spruce::seam;

bool seam::hasCategory(const SomeExpr *value, common::TypeCategory category) {
  auto type = value ? value->GetType() : std::nullopt;
  return type && type->category() == category;
}

std::optional<int64_t> seam::getConstant(SemanticsContext &context,
                                         const SomeExpr *expression) {
  if (!expression || expression->Rank() != 0 ||
      !evaluate::IsConstantExpr(*expression))
    return std::nullopt;
  auto quiet = context.foldingContext().messages().DiscardMessages();
  return evaluate::ToInt64(
      evaluate::Fold(context.foldingContext(), SomeExpr(*expression)));
}

const Symbol *seam::getCallee(const Call &call) {
  const Name *name =
      std::get_if<Name>(&std::get<ProcedureDesignator>(call.t).u);
  return name && name->symbol ? &name->symbol->GetUltimate() : nullptr;
}

Expr *seam::getExpression(ActualArgSpec &argument) {
  auto *expression = std::get_if<common::Indirection<Expr>>(
      &std::get<ActualArg>(argument.t).u);
  return expression ? &expression->value() : nullptr;
}

MaybeExpr seam::analyzeEarly(SemanticsContext &context, Expr &expression) {
  MaybeExpr meaning = evaluate::ExpressionAnalyzer(context).Analyze(expression);
  // After a failure, the mark keeps the error from being given twice.
  if (meaning)
    forgetAnalysis(expression);
  return meaning;
}

Expr seam::makeInteger(CharBlock source, llvm::StringLiteral digits) {
  Expr literal(LiteralConstant(IntLiteralConstant(
      CharBlock(digits.data(), digits.size()), std::optional<KindParam>())));
  literal.source = source;
  return literal;
}

Name seam::nameIntrinsic(SemanticsContext &context, CharBlock source,
                         llvm::StringLiteral name) {
  return {source,
          &context.globalScope().MakeSymbol(CharBlock(name.data(), name.size()),
                                            {semantics::Attr::INTRINSIC},
                                            semantics::ProcEntityDetails())};
}

/// A literal that no source can have.
static constexpr llvm::StringLiteral placeholder = "";

bool seam::isOnlyTyped(const Expr &expression) {
  const auto *literal = std::get_if<LiteralConstant>(&expression.u);
  const auto *integer =
      literal ? std::get_if<IntLiteralConstant>(&literal->u) : nullptr;
  return integer && std::get<CharBlock>(integer->t).empty();
}

Expr seam::makeTyped(CharBlock source, SomeExpr meaning) {
  Expr holder = makeInteger(source, placeholder);
  holder.typedExpr.Reset(new evaluate::GenericExprWrapper(std::move(meaning)),
                         evaluate::GenericExprWrapper::Deleter);
  return holder;
}

ExecutionPartConstruct seam::makeStatement(CharBlock source,
                                           ActionStmt action) {
  Statement<ActionStmt> statement(std::nullopt, std::move(action));
  statement.source = source;
  return ExecutionPartConstruct(ExecutableConstruct(std::move(statement)));
}

void seam::forEachScope(semantics::Scope &scope,
                        llvm::function_ref<void(semantics::Scope &)> visit) {
  visit(scope);
  for (semantics::Scope &inner : scope.children())
    forEachScope(inner, visit);
}
