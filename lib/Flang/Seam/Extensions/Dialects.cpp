//===- Dialects.cpp - The smaller additions to the language ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "../Source/Source.h"
#include "../Wrap.h"
#include "Extensions.h"
#include "spruce/Driver/Options/Dialect.h"

using namespace Fortran;
using namespace Fortran::parser;
using namespace spruce;
using namespace spruce::seam;

using IsSaved = bool(const Symbol &);
SPRUCE_WRAP(IsSaved, flangsIsSaved, isSavedUnlessAutomatic,
            "_ZN7Fortran9semantics7IsSavedERKNS0_6SymbolE");

/// The names that are declared AUTOMATIC, and once they are resolved their
/// symbols.
static std::vector<CharBlock> automaticNames;
static llvm::DenseSet<const Symbol *> automatics;

bool isSavedUnlessAutomatic(const Symbol &symbol) {
  return !automatics.contains(&symbol.GetUltimate()) && flangsIsSaved(symbol);
}

static void takeAutomaticAttribute(TypeDeclarationStmt &declaration) {
  auto &[type, attributes, entities] = declaration.t;
  auto isMark = [](const AttrSpec &attribute) {
    return std::holds_alternative<Asynchronous>(attribute.u);
  };
  if (llvm::count_if(attributes, isMark) < 2)
    return;
  for (int mark = 0; mark < 2; ++mark)
    attributes.erase(llvm::find_if(attributes, isMark));
  for (const EntityDecl &entity : entities)
    automaticNames.push_back(std::get<Name>(entity.t).source);
}

static void takeAutomaticStatement(AsynchronousStmt &statement) {
  if (toText(statement.v.front().source) != automaticMark)
    return;
  for (const Name &name : llvm::drop_begin(statement.v))
    automaticNames.push_back(name.source);
  statement.v.clear();
}

static void makePrivate(Module &module) {
  auto &specification = std::get<SpecificationPart>(module.t);
  bool hasDefault = false;
  Walker walker;
  walker.before<AccessStmt>(
      [&](AccessStmt &access) { hasDefault |= std::get<1>(access.t).empty(); });
  walker.walk(specification);
  if (hasDefault)
    return;
  Statement<OtherSpecificationStmt> statement(
      std::nullopt,
      OtherSpecificationStmt(common::Indirection<AccessStmt>::Make(
          AccessSpec(AccessSpec::Kind::Private), std::list<AccessId>())));
  statement.source = std::get<0>(module.t).source;
  std::get<std::list<DeclarationConstruct>>(specification.t)
      .emplace_front(SpecificationConstruct(std::move(statement)));
}

/// A conditional argument stands for its consequent, and not for a copy of it.
static void markConditionalArgument(ActualArgSpec &argument) {
  Expr *actual = getExpression(argument);
  auto *enclosed =
      actual ? std::get_if<Expr::Parentheses>(&actual->u) : nullptr;
  auto *call = enclosed ? std::get_if<common::Indirection<FunctionReference>>(
                              &enclosed->v.value().u)
                        : nullptr;
  Name *name = call ? std::get_if<Name>(
                          &std::get<ProcedureDesignator>(call->value().v.t).u)
                    : nullptr;
  if (!name || toText(name->source) != conditionalValue)
    return;
  name->source = {name->source.begin(), conditionalArgument.size()};
  Expr inner = std::move(enclosed->v.value());
  *actual = std::move(inner);
}

/// The front end takes RECORD only for a structure that the same scope has
/// used.
static void spellRecordAsType(DeclarationTypeSpec &type) {
  if (auto *record = std::get_if<DeclarationTypeSpec::Record>(&type.u))
    type.u = DeclarationTypeSpec::Type(
        DerivedTypeSpec(Name(record->v), std::list<TypeParamSpec>()));
}

/// The directive only offers vector forms of a procedure, and Flang cannot
/// lower it.
static void dropDeclareSimd(SpecificationPart &part) {
  auto isDeclareSimd = [](const OpenMPDeclarativeConstruct &directive) {
    return std::holds_alternative<OpenMPDeclareSimdConstruct>(directive.u);
  };
  std::get<std::list<OpenMPDeclarativeConstruct>>(part.t).remove_if(
      isDeclareSimd);
  std::get<std::list<DeclarationConstruct>>(part.t).remove_if(
      [&](const DeclarationConstruct &declaration) {
        const auto *construct =
            std::get_if<SpecificationConstruct>(&declaration.u);
        const auto *directive =
            construct
                ? std::get_if<common::Indirection<OpenMPDeclarativeConstruct>>(
                      &construct->u)
                : nullptr;
        return directive && isDeclareSimd(directive->value());
      });
}

void seam::addParsedDialects(Walker &walker) {
  walker.after<DeclarationTypeSpec>(spellRecordAsType);
  walker.after<ActualArgSpec>(markConditionalArgument);
  if (getDialect().isModulePrivate)
    walker.after<Module>(makePrivate);
  walker.after<TypeDeclarationStmt>(takeAutomaticAttribute);
  walker.after<AsynchronousStmt>(takeAutomaticStatement);
  walker.after<SpecificationPart>(dropDeclareSimd);
}

static Expr callIntrinsic(SemanticsContext &context, CharBlock source,
                          llvm::StringLiteral name,
                          llvm::ArrayRef<Expr *> operands) {
  std::list<ActualArgSpec> arguments;
  for (Expr *operand : operands)
    arguments.emplace_back(std::optional<Keyword>(),
                           ActualArg(std::move(*operand)));
  FunctionReference reference(
      Call(ProcedureDesignator(nameIntrinsic(context, source, name)),
           std::move(arguments)));
  reference.source = source;
  Expr call(std::move(reference));
  call.source = source;
  return call;
}

static void makeBitwise(SemanticsContext &context, Expr &operation) {
  auto isInteger = [&](Expr *operand) {
    MaybeExpr meaning = analyzeEarly(context, *operand);
    return meaning &&
           std::holds_alternative<evaluate::Expr<evaluate::SomeInteger>>(
               meaning->u);
  };
  auto replace = [&](llvm::StringLiteral name,
                     llvm::ArrayRef<Expr *> operands) {
    if (!llvm::all_of(operands, isInteger))
      return false;
    operation = callIntrinsic(context, operation.source, name, operands);
    return true;
  };
  auto replaceBinary = [&](llvm::StringLiteral name,
                           Expr::IntrinsicBinary *node) {
    return node && replace(name, {&std::get<0>(node->t).value(),
                                  &std::get<1>(node->t).value()});
  };
  if (operation.typedExpr)
    return;
  if (auto *negation = std::get_if<Expr::NOT>(&operation.u))
    replace("not", &negation->v.value());
  replaceBinary("iand", std::get_if<Expr::AND>(&operation.u));
  replaceBinary("ior", std::get_if<Expr::OR>(&operation.u));
  replaceBinary("ieor", std::get_if<Expr::NEQV>(&operation.u));
  if (replaceBinary("ieor", std::get_if<Expr::EQV>(&operation.u)))
    operation = callIntrinsic(context, operation.source, "not", &operation);
}

void seam::addBitwiseOperators(SemanticsContext &context, Walker &walker) {
  walker.after<Expr>([&](Expr &operation) { makeBitwise(context, operation); });
}

static void refusePadding(SemanticsContext &context, semantics::Scope &scope) {
  for (const auto &[name, block] : scope.commonBlocks()) {
    const auto &members = block->get<semantics::CommonBlockDetails>().objects();
    for (auto [before, member] : llvm::zip(members, llvm::drop_begin(members)))
      if (before->offset() + before->size() != member->offset())
        refuse(context.messages(), member->name(),
               "'" + toText(member->name()) +
                   "' needs padding, and a COMMON block without it is not "
                   "implemented [-fno-align-commons]");
  }
}

void seam::finishDialects(SemanticsContext &context) {
  for (CharBlock name : automaticNames)
    automatics.insert(context.FindScope(name).FindSymbol(name));
  if (!getDialect().alignsCommons)
    forEachScope(context.globalScope(), [&](semantics::Scope &scope) {
      refusePadding(context, scope);
    });
}
