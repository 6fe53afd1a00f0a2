//===- Conditionals.cpp - The analysis of (c ? a : b) ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The arguments are conditions and their consequents in turn, and then the last
// consequent. .NIL. comes as NULL(), and leaves as an absent argument.
//
//===----------------------------------------------------------------------===//

#include "../Source/Source.h"
#include "Builder.h"

using namespace Fortran;
using namespace spruce;
using namespace spruce::seam;
namespace characteristics = evaluate::characteristics;

/// The consequent that constant conditions choose, if that is constant too.
static MaybeExpr chooseConstant(const ActualArguments &arguments,
                                FoldingContext &context) {
  size_t at = 0;
  for (; at + 1 < arguments.size(); at += 2) {
    auto holds = evaluate::GetScalarConstantValue<evaluate::LogicalResult>(
        evaluate::Fold(context, *evaluate::ConvertToType(
                                    evaluate::LogicalResult::GetType(),
                                    SomeExpr(*arguments[at]->UnwrapExpr()))));
    if (!holds)
      return std::nullopt;
    if (holds->IsTrue()) {
      ++at;
      break;
    }
  }
  if (!arguments[at] || !evaluate::IsConstantExpr(*arguments[at]->UnwrapExpr()))
    return std::nullopt;
  return *arguments[at]->UnwrapExpr();
}

Match seam::probeConditional(const std::string &name,
                             ActualArguments &arguments,
                             FoldingContext &context) {
  auto fail = [&](const char *text) {
    context.messages().Say("%s"_err_en_US, text);
    return std::nullopt;
  };
  if (arguments.size() % 2 == 0)
    return fail(
        "A conditional expression has the form (condition ? value : value)");
  std::optional<evaluate::DynamicType> type;
  int rank = 0;
  for (auto [at, argument] : llvm::enumerate(arguments)) {
    const SomeExpr *operand = argument ? argument->UnwrapExpr() : nullptr;
    bool isCondition = at % 2 == 0 && at + 1 < arguments.size();
    if (!isCondition && name == conditionalArgument &&
        (!operand || evaluate::IsBareNullPointer(operand))) {
      argument.reset();
      continue;
    }
    auto own = operand ? operand->GetType() : std::nullopt;
    if (!own)
      return fail("Each part of a conditional expression must have a type; "
                  "only an actual argument may be .NIL.");
    if (isCondition && (own->category() != common::TypeCategory::Logical ||
                        operand->Rank() != 0))
      return fail(
          "The condition of a conditional expression must be a logical scalar");
    if (isCondition)
      continue;
    if (type && (!type->IsTkCompatibleWith(*own) ||
                 !own->IsTkCompatibleWith(*type) || rank != operand->Rank()))
      return fail("The values of a conditional expression must have the same "
                  "type, kind and rank");
    if (!type || own->IsPolymorphic())
      type = own;
    rank = operand->Rank();
  }
  if (!type)
    return fail("A conditional argument needs a value other than .NIL.");
  if (MaybeExpr chosen = chooseConstant(arguments, context))
    return Builder(context).match(
        "merge", {chosen, chosen,
                  evaluate::AsGenericExpr(
                      evaluate::Expr<evaluate::LogicalResult>(true))});

  if (type->category() == common::TypeCategory::Character)
    type = evaluate::DynamicType(common::TypeCategory::Character, type->kind());
  characteristics::Procedure interface = deduceInterface(arguments, context);
  interface.attrs.set(characteristics::Procedure::Attr::Pure);
  interface.functionResult.emplace(characteristics::TypeAndShape(*type, rank));
  return evaluate::SpecificCall({name, std::move(interface)},
                                std::move(arguments));
}
