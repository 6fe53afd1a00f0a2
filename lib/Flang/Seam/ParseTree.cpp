//===- ParseTree.cpp - The walk that repairs a parse tree ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The linker sends the front end's calls of ValidateLabels and RewriteParseTree
// here: the one comes before name resolution, and the other after it. All walks
// share one visitor, since each visitor of a parse tree is slow to build.
//
//===----------------------------------------------------------------------===//

#include "Repairs.h"
#include "flang/Parser/parse-tree-visitor.h"
#include "flang/Semantics/symbol.h"
#include "flang/Support/Flags.h"
#include "spruce/Driver/Offload.h"
#include "spruce/Driver/Options/Options.h"
#include "spruce/OpenMP/LoopIndices.h"

using namespace Fortran;
using namespace Fortran::parser;
using namespace spruce::seam;
using semantics::Symbol;

static void notePrivateIndices(SemanticsContext &context,
                               const OmpBeginLoopDirective &directive) {
  auto leaves = llvm::omp::getLeafConstructsOrSelf(directive.DirId());
  if (leaves.back() != llvm::omp::OMPD_loop)
    return;
  // Combined with TARGET, an index is the region's own, and nothing follows.
  bool areAllPrivate = leaves.front() == llvm::omp::OMPD_target;
  auto range =
      context.allCookedSources().GetSourcePositionRange(directive.source);
  if (!range)
    return;
  for (const auto &[name, symbol] : context.FindScope(directive.source))
    if (symbol->test(Symbol::Flag::OmpPrivate) &&
        (areAllPrivate || symbol->test(Symbol::Flag::OmpExplicit)))
      spruce::getOpenMPJob().privateIndices.push_back(
          spruce::openmp::identifyIndex(
              *range->first.path, range->first.line,
              symbol->GetUltimate().name().ToString()));
}

static bool hasEscapes(SemanticsContext &context) {
  return context.IsEnabled(common::LanguageFeature::BackslashEscapes);
}

namespace {
struct Repairer {
  enum Phase { Parsed, Resolved, Forgetting };
  Repairer(SemanticsContext &context, Phase phase)
      : context(context), phase(phase) {}

  using Operator = DefinedOperator::IntrinsicOperator;

  static Operator *getMinus(OmpReductionIdentifier &identifier) {
    auto *defined = std::get_if<DefinedOperator>(&identifier.u);
    auto *intrinsic = defined ? std::get_if<Operator>(&defined->u) : nullptr;
    return intrinsic && *intrinsic == Operator::Subtract ? intrinsic : nullptr;
  }

  bool wrapsIn(Phase wanted) const {
    return phase == wanted && !spruce::getOptions().rangeCheck;
  }

  // NOLINTBEGIN(readability-identifier-naming)
  template <typename Node>
  bool Pre(Node &) {
    return true;
  }
  template <typename Node>
  void Post(Node &) {}

  void Post(Expr &expression) {
    if (phase == Forgetting)
      expression.typedExpr = {};
    if (wrapsIn(Parsed))
      wrapLiteralWithKind(expression);
    if (wrapsIn(Resolved))
      wrapOperands(context, expression);
  }
  void Post(CharLiteralConstant &literal) {
    if (phase == Parsed && hasEscapes(context))
      keepUnknownEscapes(literal);
  }
  void Post(DataStmtConstant &constant) {
    if (wrapsIn(Parsed))
      dropKind(constant);
  }
  void Post(AcSpec &constructor) {
    if (wrapsIn(Parsed))
      matchKinds(context, constructor);
  }
  void Post(OutputItem &item) {
    if (Expr *value = std::get_if<Expr>(&item.u); value && wrapsIn(Resolved))
      wrapIfOversized(context, *value);
  }
  void Post(Call &call) {
    if (wrapsIn(Resolved))
      wrapArguments(context, call);
    if (phase != Resolved)
      return;
    keepArgumentsAsValues(context, call);
    spreadImpureScalars(context, call);
  }
  void Post(Association &association) {
    if (phase == Resolved)
      keepSelectorAsValue(association);
  }
  void Post(AllocOpt::Mold &mold) {
    if (phase == Resolved)
      keepSourceAsValue(context, mold.v.value());
  }
  void Post(AllocOpt::Source &source) {
    if (phase == Resolved)
      keepSourceAsValue(context, source.v.value());
  }
  void Post(AssignmentStmt &assignment) {
    if (phase != Resolved)
      return;
    keepRightSideAsValue(context, assignment);
    if (spruce::getOptions().convertsCharacters)
      convertCharacters(context, assignment);
  }

  void Post(OmpBeginLoopDirective &directive) {
    if (phase == Resolved)
      notePrivateIndices(context, directive);
  }
  void Post(OmpReductionIdentifier &identifier) {
    if (Operator *minus = getMinus(identifier))
      minusReductions.push_back(minus);
  }
  void Post(OmpReductionSpecifier &declaration) {
    if (getMinus(std::get<OmpReductionIdentifier>(declaration.t)))
      declaresMinus = true;
  }
  // NOLINTEND(readability-identifier-naming)

  SemanticsContext &context;
  Phase phase;
  std::vector<Operator *> minusReductions;
  bool declaresMinus = false;
};
} // namespace

void spruce::seam::forgetAnalysis(SemanticsContext &context, Expr &expression) {
  Repairer repairer(context, Repairer::Forgetting);
  Walk(expression, repairer);
}

using Validate = bool(SemanticsContext &, Program &);
Validate flangsValidate asm("__real_" SPRUCE_VALIDATE);
Validate adaptedValidate asm("__wrap_" SPRUCE_VALIDATE);

bool adaptedValidate(SemanticsContext &context, Program &program) {
  Repairer repairer(context, Repairer::Parsed);
  if (hasEscapes(context) || !spruce::getOptions().rangeCheck)
    Walk(program, repairer);
  return flangsValidate(context, program);
}

using Rewrite = bool(SemanticsContext &, Program &);
Rewrite flangsRewrite asm("__real_" SPRUCE_REWRITE);
Rewrite adaptedRewrite asm("__wrap_" SPRUCE_REWRITE);

bool adaptedRewrite(SemanticsContext &context, Program &program) {
  // This makes lowering accept PRIVATE and FIRSTPRIVATE on TARGET. Set any
  // earlier, it makes strings and some mapped scalars FIRSTPRIVATE.
  if (spruce::getOpenMPJob().isEnabled)
    enableDelayedPrivatizationStaging = true;
  Repairer repairer(context, Repairer::Resolved);
  Walk(program, repairer);
  // OpenMP 5.2 deprecates the reduction with `-`, and the front end then
  // refuses it. It has always meant the same as `+`, unless a program declares
  // its own.
  if (!repairer.declaresMinus)
    for (Repairer::Operator *minus : repairer.minusReductions)
      *minus = Repairer::Operator::Add;
  return flangsRewrite(context, program);
}
