//===- Values.cpp - Warnings about expressions and assignments ------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Warnings.h"

using namespace Fortran;
using namespace Fortran::parser;
using namespace spruce;
using namespace spruce::seam;
using common::TypeCategory;
using evaluate::DynamicType;

static std::optional<DynamicType> getNumericType(const SomeExpr *value) {
  auto type = value ? value->GetType() : std::nullopt;
  return type && common::IsNumericTypeCategory(type->category()) ? type
                                                                 : std::nullopt;
}

/// Whether the constant `value` is the same after it has been of `type`.
static bool survives(SemanticsContext &context, const SomeExpr &value,
                     DynamicType type) {
  evaluate::FoldingContext &folding = context.foldingContext();
  auto quiet = folding.messages().DiscardMessages();
  auto convert = [&](DynamicType to, const SomeExpr &from) {
    MaybeExpr converted = evaluate::ConvertToType(to, SomeExpr(from));
    return evaluate::Fold(folding,
                          converted ? std::move(*converted) : SomeExpr(from));
  };
  return convert(*value.GetType(), convert(type, value)) ==
         convert(*value.GetType(), value);
}

static void checkConversion(SemanticsContext &context, const Expr &operand,
                            DynamicType to) {
  const SomeExpr *value = getTyped(operand);
  std::optional<DynamicType> from = getNumericType(value);
  if (!from || *from == to)
    return;
  bool isWhole = from->category() == TypeCategory::Integer;
  bool staysWhole = to.category() == TypeCategory::Integer;
  bool mayChange = isWhole == staysWhole ? to.kind() < from->kind() ||
                                               to.category() < from->category()
                                         : staysWhole;
  if (evaluate::IsConstantExpr(*value)) {
    mayChange = !survives(context, *value, to);
    if (!mayChange && isWhole)
      return;
  }
  std::string conversion =
      "conversion from " + from->AsFortran() + " to " + to.AsFortran();
  if (mayChange)
    warn(context, "conversion", operand.source,
         "The value may change in the " + conversion);
  else
    warn(context, "conversion-extra", operand.source, "Implicit " + conversion);
}

static std::optional<int64_t> getLength(SemanticsContext &context,
                                        const SomeExpr *value) {
  const auto *string =
      value ? std::get_if<evaluate::Expr<evaluate::SomeCharacter>>(&value->u)
            : nullptr;
  auto length = string ? string->LEN() : std::nullopt;
  return length ? evaluate::ToInt64(evaluate::Fold(context.foldingContext(),
                                                   std::move(*length)))
                : std::nullopt;
}

static void checkStore(SemanticsContext &context, const SomeExpr *variable,
                       const Expr &value) {
  if (auto type = getNumericType(variable))
    checkConversion(context, value, *type);
  auto room = getLength(context, variable),
       length = getLength(context, getTyped(value));
  if (room && length && *length > *room)
    warn(context, "character-truncation", value.source,
         "A string of length " + llvm::Twine(*length) + " is cut to " +
             llvm::Twine(*room));
}

static void checkOperands(SemanticsContext &context, const Expr &operation,
                          const Expr &left, const Expr &right) {
  auto leftType = getNumericType(getTyped(left)),
       rightType = getNumericType(getTyped(right));
  if (!leftType || !rightType)
    return;
  bool areWhole = leftType->category() == TypeCategory::Integer &&
                  rightType->category() == TypeCategory::Integer;
  if (std::holds_alternative<Expr::EQ>(operation.u) ||
      std::holds_alternative<Expr::NE>(operation.u)) {
    if (std::max(leftType->category(), rightType->category()) >=
        TypeCategory::Real)
      warn(context, "compare-reals", operation.source,
           "Reals are compared for equality");
  } else if (areWhole && std::holds_alternative<Expr::Divide>(operation.u)) {
    auto dividend = getConstant(context, getTyped(left)),
         divisor = getConstant(context, getTyped(right));
    if (dividend && divisor && std::abs(*divisor) > 1 &&
        *dividend % *divisor != 0)
      warn(context, "integer-division", operation.source,
           "This integer division is cut to " +
               llvm::Twine(*dividend / *divisor));
  }
  auto result = getNumericType(getTyped(operation));
  if (!result || std::holds_alternative<Expr::Power>(operation.u))
    return;
  for (const Expr *operand : {&left, &right})
    if (!evaluate::IsConstantExpr(*getTyped(*operand)))
      checkConversion(context, *operand, *result);
}

static void checkLifetime(SemanticsContext &context,
                          const PointerAssignmentStmt &assignment) {
  const auto &[left, bounds, right] = assignment.t;
  const Symbol *pointer = GetFirstName(left).symbol;
  if (!pointer || !getTyped(right) || !evaluate::IsVariable(*getTyped(right)))
    return;
  evaluate::SymbolVector path = evaluate::GetSymbolVector(*getTyped(right));
  if (path.empty() || llvm::any_of(path, [](const Symbol &part) {
        return semantics::IsPointer(part.GetUltimate());
      }))
    return;
  const Symbol &target = path.front()->GetUltimate(),
               &holder = pointer->GetUltimate();
  const semantics::Scope &home = target.owner();
  if (!target.has<semantics::ObjectEntityDetails>() ||
      semantics::IsDummy(target) || semantics::IsSaved(target) ||
      semantics::FindCommonBlockContaining(target) ||
      home.kind() == semantics::Scope::Kind::MainProgram ||
      holder.has<semantics::AssocEntityDetails>())
    return;
  if (!home.Contains(holder.owner()) ||
      (&holder.owner() == &home &&
       (semantics::IsDummy(holder) || semantics::IsFunctionResult(holder) ||
        semantics::FindCommonBlockContaining(holder))))
    warn(context, "target-lifetime", right.source,
         quote(holder) + " may outlive its target " + quote(target));
}

void seam::addValueWarnings(SemanticsContext &context, Walker &walker) {
  walker.before<AssignmentStmt>([&](AssignmentStmt &assignment) {
    checkStore(context, getTyped(std::get<Variable>(assignment.t)),
               std::get<Expr>(assignment.t));
  });
  walker.before<EntityDecl>([&](EntityDecl &entity) {
    const auto &initial = std::get<std::optional<Initialization>>(entity.t);
    const Symbol *symbol = std::get<Name>(entity.t).symbol;
    if (const auto *value =
            initial ? std::get_if<ConstantExpr>(&initial->u) : nullptr;
        value && symbol)
      checkStore(context,
                 common::GetPtrFromOptional(evaluate::AsGenericExpr(*symbol)),
                 value->thing.value());
  });
  walker.before<Expr>([&](Expr &operation) {
    std::visit(
        [&](auto &node) {
          using Node = std::decay_t<decltype(node)>;
          if constexpr (std::is_base_of_v<Expr::IntrinsicBinary, Node> &&
                        !std::is_same_v<Node, Expr::ComplexConstructor>)
            checkOperands(context, operation, std::get<0>(node.t).value(),
                          std::get<1>(node.t).value());
        },
        operation.u);
  });
  walker.before<RealLiteralConstant>([&](RealLiteralConstant &literal) {
    if (toText(literal.real.source).contains('q'))
      warn(context, "real-q-constant", literal.real.source,
           "The exponent letter 'q' is an extension");
  });
  walker.before<PointerAssignmentStmt>([&](PointerAssignmentStmt &assignment) {
    checkLifetime(context, assignment);
  });
}
