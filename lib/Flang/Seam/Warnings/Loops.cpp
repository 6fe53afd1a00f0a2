//===- Loops.cpp - Warnings about DO loops and subscripts -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Warnings.h"
#include "llvm/Support/CheckedArithmetic.h"

using namespace Fortran;
using namespace Fortran::parser;
using namespace spruce;
using namespace spruce::seam;

std::optional<int64_t> seam::evaluateInteger(SemanticsContext &context,
                                             const Expr &expression,
                                             const Integers &known) {
  const SomeExpr *meaning = getTyped(expression);
  if (!meaning)
    return std::nullopt;
  if (const Symbol *variable = evaluate::UnwrapWholeSymbolDataRef(*meaning))
    if (auto found = known.find(&variable->GetUltimate()); found != known.end())
      return found->second;
  auto apply = [&](const Expr::IntrinsicBinary &node,
                   auto operation) -> std::optional<int64_t> {
    auto left = evaluateInteger(context, std::get<0>(node.t).value(), known);
    auto right =
        left ? evaluateInteger(context, std::get<1>(node.t).value(), known)
             : std::nullopt;
    return right ? operation(*left, *right) : std::nullopt;
  };
  if (const auto *enclosed = std::get_if<Expr::Parentheses>(&expression.u))
    return evaluateInteger(context, enclosed->v.value(), known);
  if (const auto *sum = std::get_if<Expr::Add>(&expression.u))
    return apply(*sum, llvm::checkedAdd<int64_t>);
  if (const auto *difference = std::get_if<Expr::Subtract>(&expression.u))
    return apply(*difference, llvm::checkedSub<int64_t>);
  if (const auto *product = std::get_if<Expr::Multiply>(&expression.u))
    return apply(*product, llvm::checkedMul<int64_t>);
  return getConstant(context, meaning);
}

void seam::checkSubscripts(SemanticsContext &context, llvm::StringRef warning,
                           const ArrayElement &element, const Integers &known) {
  const Symbol *array = GetLastName(element.base).symbol;
  const auto *object =
      array ? array->GetUltimate().detailsIf<semantics::ObjectEntityDetails>()
            : nullptr;
  if (!object || known.empty())
    return;
  for (auto [subscript, range] :
       llvm::zip(element.subscripts, object->shape())) {
    const auto *index = std::get_if<IntExpr>(&subscript.u);
    // The front end has checked the constants.
    if (!index || getConstant(context, getTyped(*index)))
      continue;
    auto value = evaluateInteger(context, index->thing.value(), known);
    auto lower = evaluate::ToInt64(range.lbound().GetExplicit()),
         upper = evaluate::ToInt64(range.ubound().GetExplicit());
    // Old programs declare a dummy of any size with the bound 1.
    if (!value || !lower || !upper || (*upper == 1 && object->isDummy()))
      continue;
    if (*value < *lower || *value > *upper)
      warn(context, warning, index->thing.value().source,
           "The subscript " + llvm::Twine(*value) + " is outside the bounds " +
               llvm::Twine(*lower) + ":" + llvm::Twine(*upper) + " of " +
               quote(*array));
  }
}

/// Checks what each trip is sure to reach, at the first and the last.
static void checkTrips(SemanticsContext &context, Block &body,
                       const Symbol &variable, int64_t first, int64_t last) {
  bool mayHaveLeft = false;
  Walker walker;
  auto skipBranches = [&](auto &) {
    mayHaveLeft = true;
    return false;
  };
  walker.before<IfStmt>(skipBranches);
  walker.before<IfConstruct>(skipBranches);
  walker.before<CaseConstruct>(skipBranches);
  walker.before<ArithmeticIfStmt>(skipBranches);
  walker.skip<DoConstruct>();
  walker.before<ArrayElement>([&](ArrayElement &element) {
    if (!mayHaveLeft)
      for (int64_t value : {first, last})
        checkSubscripts(context, "do-subscript", element, {{&variable, value}});
  });
  walker.walk(body);
}

static void checkLoop(SemanticsContext &context, DoConstruct &loop) {
  const auto *bounds =
      loop.GetLoopControl()
          ? std::get_if<LoopControl::Bounds>(&loop.GetLoopControl()->u)
          : nullptr;
  if (!bounds || !bounds->name.thing.symbol)
    return;
  const Symbol &variable = bounds->name.thing.symbol->GetUltimate();
  CharBlock at = std::get<0>(loop.t).source;
  auto first = getConstant(context, getTyped(bounds->lower)),
       limit = getConstant(context, getTyped(bounds->upper));
  auto step = bounds->step ? getConstant(context, getTyped(*bounds->step)) : 1;
  auto type = evaluate::DynamicType::From(variable);
  if (!limit || !step || *step == 0 || !type ||
      type->category() != common::TypeCategory::Integer || type->kind() > 8)
    return;
  if (*limit == (*step > 0 ? llvm::maxIntN(8 * type->kind())
                           : llvm::minIntN(8 * type->kind())))
    warn(context, "undefined-do-loop", at,
         quote(variable) + " overflows after the last trip of this loop");
  if (!first)
    return;
  if (*step > 0 ? *first > *limit : *first < *limit)
    warn(context, "zerotrip", at, "This loop never runs");
  else if (auto span = llvm::checkedSub(*limit, *first))
    checkTrips(context, std::get<Block>(loop.t), variable, *first,
               *limit - *span % *step);
}

void seam::addLoopWarnings(SemanticsContext &context, Walker &walker) {
  walker.before<DoConstruct>(
      [&](DoConstruct &loop) { checkLoop(context, loop); });
}
