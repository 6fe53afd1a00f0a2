//===- Values.cpp - Values that would be taken for variables --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The front end folds `real(x)` to `x` if that is REAL already. What should be
// a value then is a variable, with that variable's lower bounds. Parentheses
// prevent this, and are added only where it would show.
//
//===----------------------------------------------------------------------===//

#include "Repairs.h"
#include "flang/Parser/tools.h"
#include "flang/Semantics/expression.h"

using namespace Fortran;
using namespace Fortran::parser;
using namespace spruce;
using semantics::SemanticsContext;
using semantics::Symbol;

template <typename ExprOrVariable>
static const Call *getCall(const ExprOrVariable &operand) {
  const auto *function =
      std::get_if<common::Indirection<FunctionReference>>(&operand.u);
  return function ? &function->value().v : nullptr;
}

/// A generic name that extends an intrinsic may stand for that too.
static bool mayCall(const Call *call, llvm::ArrayRef<llvm::StringRef> names) {
  const Symbol *callee = call ? seam::getCallee(*call) : nullptr;
  return callee &&
         (callee->attrs().test(semantics::Attr::INTRINSIC) ||
          callee->has<semantics::GenericDetails>()) &&
         llvm::is_contained(names, callee->name().ToString());
}

static bool mayConvert(const Call *call) {
  return mayCall(call, {"cmplx", "dble", "dcmplx", "dfloat", "dreal", "float",
                        "idint", "ifix", "int", "int2", "int8", "logical",
                        "real", "sngl", "uint"});
}

static bool isConversion(SemanticsContext &context, Expr &expression) {
  // Analysis puts the specific procedure, if any, in place of a generic name.
  if (const Call *call = getCall(expression);
      mayConvert(call) &&
      seam::getCallee(*call)->has<semantics::GenericDetails>())
    seam::analyzeEarly(context, expression);
  return mayConvert(getCall(expression));
}

static void parenthesize(Expr &expression) {
  CharBlock source = expression.source;
  Expr enclosed{Expr::Parentheses{std::move(expression)}};
  enclosed.source = source;
  expression = std::move(enclosed);
}

void seam::keepArgumentsAsValues(SemanticsContext &context, Call &call) {
  // Parentheses would only hinder in subscripts, and in other intrinsics.
  if (const Symbol *callee = getCallee(call);
      callee && (callee->has<semantics::ObjectEntityDetails>() ||
                 (callee->attrs().test(semantics::Attr::INTRINSIC) &&
                  !mayCall(&call, {"lbound", "ubound"}))))
    return;
  for (ActualArgSpec &argument : std::get<std::list<ActualArgSpec>>(call.t))
    if (Expr *actual = getExpression(argument);
        actual && isConversion(context, *actual))
      parenthesize(*actual);
}

void seam::keepRightSideAsValue(SemanticsContext &context,
                                AssignmentStmt &assignment) {
  // Only a whole allocatable array takes the bounds of the right side.
  auto &[variable, value] = assignment.t;
  const Symbol *left = GetLastName(variable).symbol;
  if (left && left->GetUltimate().attrs().test(semantics::Attr::ALLOCATABLE) &&
      (Unwrap<Name>(variable) || Unwrap<StructureComponent>(variable)) &&
      left->Rank() > 0 && isConversion(context, value))
    parenthesize(value);
}

/// Nor is a pointer result a whole array, whose lower bounds ALLOCATE takes.
void seam::keepSourceAsValue(SemanticsContext &context, Expr &source) {
  if (!getCall(source))
    return;
  if (isConversion(context, source))
    return parenthesize(source);
  semantics::MaybeExpr meaning = analyzeEarly(context, source);
  if (meaning && meaning->Rank() > 0 && getCall(source) &&
      evaluate::IsObjectPointer(*meaning))
    parenthesize(source);
}

/// Name resolution has analyzed a selector, and left the result in the symbol.
void seam::keepSelectorAsValue(const Association &association) {
  Symbol *name = std::get<Name>(association.t).symbol;
  auto *details =
      name ? name->detailsIf<semantics::AssocEntityDetails>() : nullptr;
  if (!details || !details->expr() ||
      !mayConvert(
          std::visit([](const auto &selector) { return getCall(selector); },
                     std::get<Selector>(association.t).u)))
    return;
  auto &selector = const_cast<semantics::SomeExpr &>(*details->expr());
  selector = evaluate::Parenthesize(std::move(selector));
}
