//===- Repairs.cpp - The walks that repair a parse tree -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Repairs.h"
#include "flang/Parser/tools.h"
#include "flang/Support/Flags.h"
#include "spruce/Driver/Offload.h"
#include "spruce/Driver/Options/Dialect.h"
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

void spruce::seam::addParsedRepairs(SemanticsContext &context, Walker &walker) {
  if (context.IsEnabled(common::LanguageFeature::BackslashEscapes))
    walker.after<CharLiteralConstant>(keepUnknownEscapes);
  if (getDialect().rangeCheck)
    return;
  walker.after<Expr>(wrapLiteralWithKind);
  walker.after<DataStmtConstant>(dropKind);
  walker.after<AcSpec>([&](AcSpec &list) { matchKinds(context, list); });
}

static void addWrapping(SemanticsContext &context, Walker &walker) {
  walker.after<Expr>(
      [&](Expr &operation) { wrapOperands(context, operation); });
  walker.after<Call>([&](Call &call) { wrapArguments(context, call); });
  walker.after<OutputItem>([&](OutputItem &item) {
    if (Expr *value = std::get_if<Expr>(&item.u))
      wrapIfOversized(context, *value);
  });
}

static void addValueRepairs(SemanticsContext &context, Walker &walker) {
  walker.after<Call>([&](Call &call) {
    keepArgumentsAsValues(context, call);
    spreadImpureScalars(context, call);
  });
  walker.after<Association>(keepSelectorAsValue);
  auto keepSource = [&](auto &option) {
    keepSourceAsValue(context, option.v.value());
  };
  walker.after<AllocOpt::Mold>(keepSource);
  walker.after<AllocOpt::Source>(keepSource);
  walker.after<AssignmentStmt>([&](AssignmentStmt &assignment) {
    keepRightSideAsValue(context, assignment);
  });
}

/// OpenMP 5.2, 5.4.7, takes what is no C_PTR in IS_DEVICE_PTR as in
/// HAS_DEVICE_ADDR.
static void respellDeviceAddresses(OmpClause &clause) {
  auto *pointers = std::get_if<OmpClause::IsDevicePtr>(&clause.u);
  if (!pointers || llvm::any_of(pointers->v.v, [](const OmpObject &object) {
        const Name *name = Unwrap<Name>(object);
        return !name || !name->symbol ||
               semantics::IsBuiltinCPtr(*name->symbol);
      }))
    return;
  OmpClause::HasDeviceAddr addresses(std::move(pointers->v));
  clause.u = std::move(addresses);
}

using IntrinsicOperator = DefinedOperator::IntrinsicOperator;

static IntrinsicOperator *getMinus(OmpReductionIdentifier &identifier) {
  auto *defined = std::get_if<DefinedOperator>(&identifier.u);
  auto *sign = defined ? std::get_if<IntrinsicOperator>(&defined->u) : nullptr;
  return sign && *sign == IntrinsicOperator::Subtract ? sign : nullptr;
}

void spruce::seam::repairResolved(SemanticsContext &context, Walker &walker,
                                  Program &program) {
  // This makes lowering accept PRIVATE and FIRSTPRIVATE on TARGET. Set any
  // earlier, it makes strings and some mapped scalars FIRSTPRIVATE.
  if (getOpenMPJob().isEnabled)
    enableDelayedPrivatizationStaging = true;
  if (!getDialect().rangeCheck)
    addWrapping(context, walker);
  addValueRepairs(context, walker);
  walker.after<OmpClause>(respellDeviceAddresses);
  walker.after<OmpBeginLoopDirective>([&](OmpBeginLoopDirective &directive) {
    notePrivateIndices(context, directive);
  });

  // OpenMP 5.2 deprecates the reduction with `-`, and the front end then
  // refuses it. It has always meant the same as `+`, unless a program declares
  // its own.
  std::vector<IntrinsicOperator *> minusReductions;
  bool declaresMinus = false;
  walker.after<OmpReductionIdentifier>([&](OmpReductionIdentifier &identifier) {
    if (IntrinsicOperator *minus = getMinus(identifier))
      minusReductions.push_back(minus);
  });
  walker.after<OmpReductionSpecifier>([&](OmpReductionSpecifier &declaration) {
    declaresMinus |=
        getMinus(std::get<OmpReductionIdentifier>(declaration.t)) != nullptr;
  });
  walker.walk(program);
  if (!declaresMinus)
    for (IntrinsicOperator *minus : minusReductions)
      *minus = IntrinsicOperator::Add;
}
