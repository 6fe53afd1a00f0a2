//===- Repairs.cpp - Where Flang's intrinsics fall short ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Builder.h"
#include "spruce/Driver/Options/Dialect.h"

using namespace Fortran;
using namespace spruce;
using namespace spruce::seam;
using common::TypeCategory;
using llvm::StringRef;

static SomeExpr *getOperand(ActualArguments &arguments, size_t position) {
  return position < arguments.size() && arguments[position]
             ? arguments[position]->UnwrapExpr()
             : nullptr;
}

/// AND, OR and XOR also take logicals.
static Match combineLogicals(StringRef name, const SomeExpr &a,
                             const SomeExpr &b, FoldingContext &context) {
  using Logical = evaluate::Expr<evaluate::SomeLogical>;
  using Operator = common::LogicalOperator;
  SomeExpr result = evaluate::AsGenericExpr(
      evaluate::BinaryLogicalOperation(name == "and"  ? Operator::And
                                       : name == "or" ? Operator::Or
                                                      : Operator::Neqv,
                                       common::Clone(std::get<Logical>(a.u)),
                                       common::Clone(std::get<Logical>(b.u))));
  return Builder(context).match(
      "logical", {result, Builder::integer(Builder::kindOf(result))});
}

/// gfortran has no kind of less than six digits, so programs expect none.
static void askForSinglePrecision(ActualArguments &arguments,
                                  FoldingContext &context) {
  for (auto [position, argument] : llvm::enumerate(arguments)) {
    if (!argument ||
        (argument->keyword() ? *argument->keyword() != "p" : position > 0))
      continue;
    SomeExpr *digits = argument->UnwrapExpr();
    if (hasCategory(digits, TypeCategory::Integer) &&
        !mayBeAbsent(arguments, position))
      *digits = Builder(context).call(
          "max", {*digits, *evaluate::ConvertToType(*digits->GetType(),
                                                    Builder::integer(6))});
    return;
  }
  arguments.emplace_back(evaluate::ActualArgument(Builder::integer(6)))
      ->set_keyword({"p", 1});
}

Match seam::prepareCall(StringRef name, ActualArguments &arguments,
                        FoldingContext &context) {
  SomeExpr *first = getOperand(arguments, 0),
           *second = getOperand(arguments, 1);
  if (llvm::is_contained({"and", "or", "xor"}, name) && arguments.size() == 2 &&
      hasCategory(first, TypeCategory::Logical) &&
      hasCategory(second, TypeCategory::Logical))
    return combineLogicals(name, *first, *second, context);
  if (name.ends_with("selected_real_kind"))
    askForSinglePrecision(arguments, context);
  // Flang takes only INTEGER(4) here.
  if ((name == "irand" || name == "rand") &&
      hasCategory(first, TypeCategory::Integer))
    *first =
        *evaluate::ConvertToType({TypeCategory::Integer, 4}, std::move(*first));
  // Lowering takes no BOZ here. Bits are compared as if widened with zeros.
  if (llvm::is_contained({"bge", "bgt", "ble", "blt"}, name))
    for (SomeExpr *operand : {first, second})
      if (operand && evaluate::IsBOZLiteral(*operand))
        *operand = *evaluate::ConvertToType({TypeCategory::Integer, 16},
                                            std::move(*operand));
  return std::nullopt;
}

/// Flang folds this in single precision.
static Match testNormal(const SomeExpr &x, Builder &builder) {
  using Relation = common::RelationalOperator;
  SomeExpr isZero = builder.equal(x, builder.integer(0)),
           size = builder.call("abs", {x});
  return builder.match(
      "merge",
      {builder.compare(Relation::LE, size, builder.call("huge", {x})), isZero,
       builder.compare(Relation::GE, size, builder.call("tiny", {x}))});
}

Match seam::repairCall(evaluate::SpecificCall &call, FoldingContext &context) {
  StringRef name = call.specificIntrinsic.name;
  const SomeExpr *x = getOperand(call.arguments, 0);
  if (!llvm::is_contained(
          {"__builtin_ieee_is_normal", "erfc_scaled", "nint", "sign"}, name) ||
      !hasCategory(x, TypeCategory::Real))
    return std::nullopt;
  Builder builder(context);
  if (name.ends_with("is_normal") && evaluate::IsConstantExpr(*x))
    return testNormal(*x, builder);
  // The runtime's has little more than double precision.
  if (name == "erfc_scaled" && builder.kindOf(*x) == 10)
    return builder.asCall(builder.call("erfc_scaled", {builder.toReal(*x, 16)}),
                          10);
  // Lowering has no such function for INTEGER(16).
  if (name == "nint" && call.specificIntrinsic.characteristics.value()
                                .functionResult->GetTypeAndShape()
                                ->type()
                                .kind() == 16)
    return builder.match("int",
                         {builder.call("anint", {*x}), builder.integer(16)});
  // Adding zero makes a negative zero positive, and changes nothing else.
  if (name == "sign" && !getDialect().signsZero)
    return builder.match(
        "sign",
        {*x, builder.add(*getOperand(call.arguments, 1), builder.integer(0))});
  return std::nullopt;
}
