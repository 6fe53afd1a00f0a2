//===- Builder.cpp - Building expressions that are analyzed ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Builder.h"

using namespace Fortran;
using namespace spruce::seam;

SomeExpr Builder::integer(int64_t value) {
  return evaluate::AsGenericExpr(evaluate::ExtentExpr(value));
}

SomeExpr Builder::vector(llvm::ArrayRef<SomeExpr> integers) {
  using Word = evaluate::SubscriptInteger;
  evaluate::ArrayConstructorValues<Word> values;
  for (const SomeExpr &value : integers)
    values.Push(evaluate::ConvertToType<Word>(common::Clone(
        std::get<evaluate::Expr<evaluate::SomeInteger>>(value.u))));
  return evaluate::AsGenericExpr(evaluate::Expr<Word>(
      evaluate::ArrayConstructor<Word>(std::move(values))));
}

SomeExpr Builder::toExpression(evaluate::SpecificCall call) {
  ProcedureRef reference(
      evaluate::ProcedureDesignator(std::move(call.specificIntrinsic)),
      std::move(call.arguments));
  evaluate::DynamicType type = *reference.proc().GetType();
  return *evaluate::TypedWrapper<evaluate::FunctionRef, ProcedureRef>(
      type, std::move(reference));
}

Match Builder::match(const std::string &name,
                     llvm::ArrayRef<MaybeExpr> arguments) {
  ActualArguments actuals;
  for (const MaybeExpr &argument : arguments)
    if (actuals.emplace_back(); argument)
      actuals.back().emplace(SomeExpr(*argument));
  return probeFlang(name, /*isSubroutine=*/false, actuals, context);
}

template <template <typename> class Operation>
static SomeExpr operate(FoldingContext &context, SomeExpr a, SomeExpr b) {
  return *evaluate::NumericOperation<Operation>(
      context.messages(), std::move(a), std::move(b),
      context.defaults().GetDefaultKind(common::TypeCategory::Real));
}

SomeExpr Builder::add(SomeExpr a, SomeExpr b) {
  return operate<evaluate::Add>(context, std::move(a), std::move(b));
}
SomeExpr Builder::subtract(SomeExpr a, SomeExpr b) {
  return operate<evaluate::Subtract>(context, std::move(a), std::move(b));
}
SomeExpr Builder::multiply(SomeExpr a, SomeExpr b) {
  return operate<evaluate::Multiply>(context, std::move(a), std::move(b));
}
SomeExpr Builder::divide(SomeExpr a, SomeExpr b) {
  return operate<evaluate::Divide>(context, std::move(a), std::move(b));
}

SomeExpr Builder::compare(common::RelationalOperator relation, SomeExpr a,
                          SomeExpr b) {
  return evaluate::AsGenericExpr(*evaluate::Relate(context.messages(), relation,
                                                   std::move(a), std::move(b)));
}

Match Builder::asCall(SomeExpr value, int kind) {
  common::TypeCategory category = value.GetType()->category();
  if (category == common::TypeCategory::Complex)
    return match("cmplx", {value, std::nullopt, integer(kind)});
  return match(category == common::TypeCategory::Real ? "real" : "int",
               {value, integer(kind)});
}
