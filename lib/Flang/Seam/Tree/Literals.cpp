//===- Literals.cpp - Constants as gfortran's options have them -----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// With -fno-range-check, an integer literal above HUGE keeps its kind. gfortran
// folds its true value, and wraps it around once it must be stored in that
// kind. The front end gives it a wider kind, which is right wherever it is
// folded or converted. Everywhere else it is wrapped here, or for an intrinsic
// in IntrinsicCalls.cpp.
//
//===----------------------------------------------------------------------===//

#include "Oversized.h"
#include "Repairs.h"
#include "flang/Parser/tools.h"
#include "flang/Semantics/expression.h"
#include "llvm/ADT/APInt.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"

using namespace Fortran;
using namespace Fortran::parser;
using namespace spruce;
using llvm::StringRef;
using semantics::SemanticsContext;

using seam::toText;

static bool hasOnlyPlainLiterals(StringRef source) {
  return source.find_first_not_of("0123456789+-*/()[], ") == StringRef::npos;
}

bool seam::isOversized(StringRef source, int kind) {
  if (!hasOnlyPlainLiterals(source))
    return false;
  while (!(source = source.drop_until(llvm::isDigit)).empty()) {
    StringRef digits = source.take_while(llvm::isDigit);
    llvm::APInt value;
    if (!digits.getAsInteger(10, value) &&
        value.getActiveBits() >= 8u * unsigned(kind))
      return true;
    source = source.drop_front(digits.size());
  }
  return false;
}

static int getDefaultKind(SemanticsContext &context) {
  return context.GetDefaultKind(common::TypeCategory::Integer);
}

static IntLiteralConstant *getInteger(Expr &expression) {
  auto *literal = std::get_if<LiteralConstant>(&expression.u);
  return literal ? std::get_if<IntLiteralConstant>(&literal->u) : nullptr;
}

static std::optional<KindParam> copyKind(const std::optional<KindParam> &kind) {
  if (!kind)
    return std::nullopt;
  if (const auto *number = std::get_if<uint64_t>(&kind->u))
    return KindParam(uint64_t(*number));
  const Name &name = std::get<1>(kind->u).thing.thing.thing;
  return KindParam(Scalar<Integer<Constant<Name>>>(
      Integer<Constant<Name>>(Constant<Name>(Name(name)))));
}

/// `digits` as arithmetic in base 100. Each operand then fits every kind, even
/// one that is not known yet, and folding wraps the result around.
static Expr spellOut(CharBlock source, StringRef digits,
                     const std::optional<KindParam> &kind) {
  auto locate = [&](auto &&node) {
    Expr expression(std::forward<decltype(node)>(node));
    expression.source = source;
    return expression;
  };
  auto makeLiteral = [&](StringRef text) {
    // The front end reads on for as long as it finds digits.
    static llvm::StringSet<> terminated;
    text = terminated.insert(text).first->getKey();
    return locate(LiteralConstant(IntLiteralConstant(
        CharBlock(text.data(), text.size()), copyKind(kind))));
  };
  if (digits.size() <= 2)
    return makeLiteral(digits);
  return locate(Expr::Add(
      locate(Expr::Multiply(spellOut(source, digits.drop_back(2), kind),
                            makeLiteral("100"))),
      makeLiteral(digits.take_back(2))));
}

static void wrapLiteral(Expr &expression) {
  auto &[digits, kind] = getInteger(expression)->t;
  expression = spellOut(expression.source, toText(digits), kind);
}

/// Calls `visit` on the integer literals of arithmetic and of constructors.
static void forEachInteger(Expr &expression,
                           llvm::function_ref<void(Expr &)> visit) {
  if (getInteger(expression))
    return visit(expression);
  std::visit(
      [&](auto &node) {
        using Node = std::decay_t<decltype(node)>;
        if constexpr (std::is_base_of_v<Expr::IntrinsicUnary, Node>) {
          forEachInteger(node.v.value(), visit);
        } else if constexpr (std::is_base_of_v<Expr::IntrinsicBinary, Node>) {
          forEachInteger(std::get<0>(node.t).value(), visit);
          forEachInteger(std::get<1>(node.t).value(), visit);
        } else if constexpr (std::is_same_v<ArrayConstructor, Node>) {
          for (AcValue &item : std::get<std::list<AcValue>>(node.v.t))
            if (auto *value = std::get_if<common::Indirection<Expr>>(&item.u))
              forEachInteger(value->value(), visit);
        }
      },
      expression.u);
}

static std::optional<KindParam> &getKind(Expr &literal) {
  return std::get<std::optional<KindParam>>(getInteger(literal)->t);
}

void seam::wrapIfOversized(SemanticsContext &context, Expr &expression) {
  if (isOversized(toText(expression.source), getDefaultKind(context)))
    forEachInteger(expression, [](Expr &literal) {
      getKind(literal).reset();
      wrapLiteral(literal);
    });
}

void seam::wrapLiteralWithKind(Expr &expression) {
  if (!getInteger(expression) || !getKind(expression))
    return;
  const auto *kind = std::get_if<uint64_t>(&getKind(expression)->u);
  if (isOversized(toText(std::get<CharBlock>(getInteger(expression)->t)),
                  kind ? std::min<uint64_t>(*kind, 16) : 1))
    wrapLiteral(expression);
}

/// DATA converts its values, and takes no arithmetic.
void seam::dropKind(DataStmtConstant &constant) {
  if (auto *integer = std::get_if<SignedIntLiteralConstant>(&constant.u))
    std::get<std::optional<KindParam>>(integer->t).reset();
  if (auto *literal = std::get_if<LiteralConstant>(&constant.u))
    if (auto *integer = std::get_if<IntLiteralConstant>(&literal->u))
      std::get<std::optional<KindParam>>(integer->t).reset();
}

/// The values of a constructor must have one kind. A table of literals stays
/// wide, since it may be meant for a wide variable.
void seam::matchKinds(SemanticsContext &context, AcSpec &constructor) {
  auto &[type, items] = constructor.t;
  if (type)
    return;
  std::vector<Expr *> values;
  for (AcValue &item : items)
    if (auto *value = std::get_if<common::Indirection<Expr>>(&item.u))
      values.push_back(&value->value());
  auto isTooNarrow = [&](int kind) {
    return llvm::any_of(values, [&](Expr *value) {
      return isOversized(toText(value->source), kind);
    });
  };
  if (!isTooNarrow(getDefaultKind(context)))
    return;
  bool isTable =
      values.size() == items.size() && llvm::all_of(values, [](Expr *value) {
        return hasOnlyPlainLiterals(toText(value->source));
      });
  uint64_t wideKind = isTooNarrow(8) ? 16 : 8;
  for (Expr *value : values)
    if (isTable)
      forEachInteger(*value, [&](Expr &literal) {
        getKind(literal) = KindParam(uint64_t(wideKind));
      });
    else
      wrapIfOversized(context, *value);
}

void seam::wrapArguments(SemanticsContext &context, Call &call) {
  if (const semantics::Symbol *callee = getCallee(call);
      callee && (callee->attrs().test(semantics::Attr::INTRINSIC) ||
                 !semantics::IsProcedure(*callee)))
    return;
  for (ActualArgSpec &argument : std::get<std::list<ActualArgSpec>>(call.t))
    if (Expr *actual = getExpression(argument))
      wrapIfOversized(context, *actual);
}

void seam::wrapOperands(SemanticsContext &context, Expr &operation) {
  // Name resolution has used the value already.
  if (operation.typedExpr)
    return;
  int kind = getDefaultKind(context);
  auto wrapBeside = [&](Expr &operand, Expr &other) {
    if (!isOversized(toText(operand.source), kind))
      return;
    semantics::MaybeExpr meaning = analyzeEarly(context, other);
    auto type = meaning ? meaning->GetType() : std::nullopt;
    if (type && type->category() == common::TypeCategory::Integer &&
        type->kind() <= kind && !evaluate::IsConstantExpr(*meaning))
      wrapIfOversized(context, operand);
  };
  std::visit(
      [&](auto &node) {
        if constexpr (std::is_base_of_v<Expr::IntrinsicBinary,
                                        std::decay_t<decltype(node)>>) {
          auto &[left, right] = node.t;
          wrapBeside(left.value(), right.value());
          wrapBeside(right.value(), left.value());
        }
      },
      operation.u);
}

/// With -fbackslash, the front end drops the backslash of an unknown escape,
/// and reads digits as octal. gfortran leaves both as they are, but for `\0`.
void seam::keepUnknownEscapes(CharLiteralConstant &literal) {
  std::string &text = std::get<std::string>(literal.t);
  for (size_t at = text.find('\\'); at != text.npos && at + 1 < text.size();
       at = text.find('\\', at + 2)) {
    if (text[at + 1] == '0')
      text.insert(at + 1, "x0");
    else if (!StringRef("abfnrtvxuU\\'\"").contains(text[at + 1]))
      text.insert(at, "\\");
  }
}

/// With -fdec-char-conversions, a number takes the bytes of a string.