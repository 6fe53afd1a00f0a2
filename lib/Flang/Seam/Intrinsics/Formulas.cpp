//===- Formulas.cpp - Intrinsics that are expressions of others -----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Builder.h"

using namespace Fortran;
using namespace spruce;
using namespace spruce::seam;
using common::TypeCategory;
using llvm::StringRef;

bool seam::isFormula(StringRef name) {
  return llvm::is_contained(
      {"ccotan", "complex", "cotan", "cotand", "dcotan", "dcotand", "zcotan"},
      name);
}

namespace {
/// The functions in degrees, which Flang cannot fold. They are worked out in
/// quadruple precision, so that SIND(30.) rounds to just a half.
class Degrees : Builder {
public:
  using Builder::Builder;

  MaybeExpr evaluate(StringRef name, llvm::ArrayRef<SomeExpr> operands) {
    llvm::SmallVector<MaybeExpr> wide;
    for (const SomeExpr &operand : operands)
      wide.push_back(toReal(operand, 16));
    if (name == "sind")
      return sine(*wide[0]);
    if (name == "cosd")
      return cosine(*wide[0]);
    if (name == "tand")
      return divide(sine(*wide[0]), cosine(*wide[0]));
    if (name == "cotand")
      return divide(cosine(*wide[0]), sine(*wide[0]));
    return divide(call(name.drop_back().str(), wide), degree());
  }

private:
  SomeExpr degree() {
    return divide(call("acos", {toReal(integer(-1), 16)}), integer(180));
  }
  /// Whole half turns are taken off first, which is exact.
  SomeExpr sine(const SomeExpr &angle) {
    SomeExpr turns = call("anint", {divide(angle, integer(180))});
    SomeExpr rest = subtract(angle, multiply(turns, integer(180)));
    SomeExpr isOdd = call("modulo", {turns, toReal(integer(2), 16)});
    SomeExpr sign = subtract(integer(1), multiply(isOdd, integer(2)));
    return call("sin",
                {add(multiply(multiply(rest, sign), degree()), integer(0))});
  }
  SomeExpr cosine(const SomeExpr &angle) {
    return sine(add(angle, integer(90)));
  }
};
} // namespace

static Match probeComplex(ActualArguments &arguments, FoldingContext &context) {
  static const char *const keywords[] = {"x", "y", nullptr};
  if (!evaluate::CheckAndRearrangeArguments(arguments, context.messages(),
                                            keywords))
    return std::nullopt;
  int kind = 0;
  for (const auto &part : arguments)
    if (hasCategory(part->UnwrapExpr(), TypeCategory::Real))
      kind = std::max(kind, part->GetType()->kind());
  if (kind)
    arguments.emplace_back(evaluate::ActualArgument(Builder::integer(kind)))
        ->set_keyword({"kind", 4});
  return probeFlang("cmplx", /*isSubroutine=*/false, arguments, context);
}

Match seam::probeFormula(StringRef name, ActualArguments &arguments,
                         FoldingContext &context) {
  if (name == "complex")
    return probeComplex(arguments, context);
  bool isInDegrees = name.ends_with("d");
  Match tangent = probeFlang(isInDegrees ? "tand" : "tan",
                             /*isSubroutine=*/false, arguments, context);
  if (!tangent)
    return tangent;
  Builder builder(context);
  SomeExpr angle = *tangent->arguments[0]->UnwrapExpr();
  return builder.asCall(
      isInDegrees && evaluate::IsConstantExpr(angle)
          ? *Degrees(context).evaluate("cotand", angle)
          : builder.divide(builder.integer(1), builder.toExpression(*tangent)),
      builder.kindOf(angle));
}

Match seam::replaceByFormula(evaluate::SpecificCall &call,
                             FoldingContext &context) {
  StringRef name = call.specificIntrinsic.name;
  if (!llvm::is_contained(
          {"acosd", "asind", "atan2d", "atand", "cosd", "sind", "tand"}, name))
    return std::nullopt;
  llvm::SmallVector<SomeExpr> operands;
  for (const auto &argument : call.arguments)
    if (argument && evaluate::IsConstantExpr(*argument->UnwrapExpr()))
      operands.push_back(*argument->UnwrapExpr());
  if (operands.size() != call.arguments.size())
    return std::nullopt;
  return Builder(context).asCall(*Degrees(context).evaluate(name, operands),
                                 Builder::kindOf(operands[0]));
}
