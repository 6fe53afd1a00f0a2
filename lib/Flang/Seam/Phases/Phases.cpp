//===- Phases.cpp - Where the seam enters semantic analysis ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The tree is walked once it is parsed, once its names are resolved, and once
// it is checked.
//
//===----------------------------------------------------------------------===//

#include "../Extensions/Extensions.h"
#include "../Intrinsics/Intrinsics.h"
#include "../Symbols/Symbols.h"
#include "../Tree/Repairs.h"
#include "../Warnings/Warnings.h"
#include "../Wrap.h"
#include "flang/Semantics/expression.h"
#include "spruce/Driver/Options/Dialect.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace Fortran;
using namespace Fortran::parser;
using namespace spruce;
using namespace spruce::seam;

using Step = bool(SemanticsContext &, Program &);
SPRUCE_WRAP(Step, flangsValidate, afterParsing,
            "_ZN7Fortran9semantics14ValidateLabelsERNS0_"
            "16SemanticsContextERKNS_6parser7ProgramE");
SPRUCE_WRAP(Step, flangsRewrite, afterResolution,
            "_ZN7Fortran9semantics16RewriteParseTreeERNS0_"
            "16SemanticsContextERNS_6parser7ProgramE");

using Perform = bool(semantics::Semantics &);
SPRUCE_WRAP(Perform, flangsPerform, performAndFinish,
            "_ZN7Fortran9semantics9Semantics7PerformEv");

template <typename Node>
using Analyze = MaybeExpr(evaluate::ExpressionAnalyzer &, Node &);
SPRUCE_WRAP(
    Analyze<Expr>, flangsAnalyzeExpr, analyzeExpr,
    "_ZN7Fortran8evaluate18ExpressionAnalyzer7AnalyzeERKNS_6parser4ExprE");
SPRUCE_WRAP(
    Analyze<Selector>, flangsAnalyzeSelector, analyzeSelector,
    "_ZN7Fortran8evaluate18ExpressionAnalyzer7AnalyzeERKNS_6parser8SelectorE");

// The copy of this template that is linked may call past the first of those.
SPRUCE_WRAP(Analyze<ConstantExpr>, flangsAnalyzeConstant, analyzeConstant,
            "_ZN7Fortran8evaluate18ExpressionAnalyzer7AnalyzeINS_"
            "6common11IndirectionINS_6parser4ExprELb0EEEEESt8optionalINS0_"
            "4ExprINS0_8SomeTypeEEEERKNS5_8ConstantIT_EE");

static Program *tree = nullptr;
static bool isResolvingNames = false, hasImageSelectors = false;

static void noteExternalProcedure(ProgramUnit &unit) {
  if (auto *function =
          std::get_if<common::Indirection<FunctionSubprogram>>(&unit.u))
    definedProcedures.insert(toText(
        std::get<Name>(std::get<0>(function->value().t).statement.t).source));
  if (auto *subroutine =
          std::get_if<common::Indirection<SubroutineSubprogram>>(&unit.u))
    definedProcedures.insert(toText(
        std::get<Name>(std::get<0>(subroutine->value().t).statement.t).source));
}

bool afterParsing(SemanticsContext &context, Program &program) {
  tree = &program;
  Walker walker;
  walker.before<ProgramUnit>(noteExternalProcedure);
  walker.before<EntryStmt>([](EntryStmt &entry) {
    definedProcedures.insert(toText(std::get<Name>(entry.t).source));
  });
  walker.before<ImageSelector>(
      [](ImageSelector &) { hasImageSelectors = true; });
  addStandardGates(context, walker);
  addUnusedLabels(context, walker);
  addParsedDialects(walker);
  addParsedRepairs(context, walker);
  walker.walk(program);
  isResolvingNames = true;
  return flangsValidate(context, program);
}

/// Adds what needs an expression's names, and must come before its analysis.
/// Returns whether there is any such thing.
static bool addExpressionRewrites(SemanticsContext &context, Walker &walker) {
  const Dialect &dialect = getDialect();
  if (refersToUnions)
    walker.after<StructureComponent>(enterMaps);
  if (dialect.promotesKinds())
    addKindPromotion(context, walker);
  if (hasImageSelectors)
    addImageSelectorRemoval(context, walker);
  if (dialect.isDEC)
    addBitwiseOperators(context, walker);
  return refersToUnions || dialect.promotesKinds() || hasImageSelectors ||
         dialect.isDEC;
}

/// Name resolution analyzes selectors, and the expressions in declarations.
template <typename Node>
static void rewriteEarly(SemanticsContext &context, Node &node) {
  if (!isResolvingNames || isReadingModule)
    return;
  llvm::SaveAndRestore once(isResolvingNames, false);
  if (Walker walker; addExpressionRewrites(context, walker))
    walker.walk(node);
}

MaybeExpr analyzeExpr(evaluate::ExpressionAnalyzer &analyzer,
                      Expr &expression) {
  rewriteEarly(analyzer.context(), expression);
  return flangsAnalyzeExpr(analyzer, expression);
}

MaybeExpr analyzeSelector(evaluate::ExpressionAnalyzer &analyzer,
                          Selector &selector) {
  rewriteEarly(analyzer.context(), selector);
  return flangsAnalyzeSelector(analyzer, selector);
}

MaybeExpr analyzeConstant(evaluate::ExpressionAnalyzer &analyzer,
                          ConstantExpr &constant) {
  rewriteEarly(analyzer.context(), constant.thing.value());
  return flangsAnalyzeConstant(analyzer, constant);
}

bool afterResolution(SemanticsContext &context, Program &program) {
  isResolvingNames = false;
  renewSpecifics(context);
  Walker walker;
  addExpressionRewrites(context, walker);
  addTextAsNumbers(context, walker);
  repairResolved(context, walker, program);
  return flangsRewrite(context, program);
}

bool performAndFinish(semantics::Semantics &analysis) {
  SemanticsContext &context = analysis.context();
  bool succeeded = flangsPerform(analysis);
  // The array of a MAP has no elements.
  if (refersToUnions)
    context.messages().messages().remove_if([](const Message &message) {
      return message.usageWarning() ==
             common::UsageWarning::SubscriptedEmptyArray;
    });
  if (!succeeded)
    return false;
  finishDialects(context);
  giveWarnings(context, *tree);
  Walker walker;
  walker.skip<Expr, SpecificationPart>();
  addImageControl(context, walker);
  walker.walk(*tree);
  forgetCoshapes(context);
  return !context.AnyFatalError();
}
