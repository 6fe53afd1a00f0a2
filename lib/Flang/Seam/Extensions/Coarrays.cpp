//===- Coarrays.cpp - Coarrays as ordinary variables ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Extensions.h"
#include "flang/Semantics/expression.h"

using namespace Fortran;
using namespace Fortran::parser;
using namespace spruce;
using namespace spruce::seam;

/// Takes the image selector off `reference`, and adds its STAT= to `statuses`.
static void removeSelector(SemanticsContext &context, DataRef &reference,
                           std::list<Variable> &statuses) {
  auto *coindexed =
      std::get_if<common::Indirection<CoindexedNamedObject>>(&reference.u);
  if (!coindexed)
    return;
  // This checks the cosubscripts, and notes that their variables are used.
  evaluate::ExpressionAnalyzer analyzer(context);
  auto located = analyzer.GetContextualMessages().SetLocation(
      GetLastName(reference).source);
  auto allowed = analyzer.AllowWholeAssumedSizeArray();
  if (analyzer.Analyze(reference))
    forgetAnalysis(reference);
  for (ImageSelectorSpec &option :
       std::get<1>(coindexed->value().imageSelector.t))
    if (auto *stat = std::get_if<ImageSelectorSpec::Stat>(&option.u))
      statuses.push_back(std::move(stat->v.thing.thing.value()));
  DataRef local = std::move(coindexed->value().base);
  reference = std::move(local);
}

void seam::addImageSelectorRemoval(SemanticsContext &context, Walker &walker) {
  struct Pending {
    std::list<Variable> statuses;
    std::map<ExecutionPartConstruct *, std::list<Variable>> after;
  };
  auto pending = std::make_shared<Pending>();
  walker.after<DataRef>([&context, pending](DataRef &reference) {
    removeSelector(context, reference, pending->statuses);
  });
  walker.after<ExecutionPartConstruct>(
      [pending](ExecutionPartConstruct &statement) {
        if (!pending->statuses.empty())
          pending->after[&statement].swap(pending->statuses);
      });
  // No image can fail.
  walker.after<Block>([pending](Block &block) {
    for (auto at = block.begin(); !pending->after.empty() && at != block.end();
         ++at)
      if (auto entry = pending->after.extract(&*at))
        for (Variable &status : entry.mapped()) {
          CharBlock source = status.GetSource();
          block.insert(
              std::next(at),
              makeStatement(
                  source, ActionStmt(common::Indirection<AssignmentStmt>::Make(
                              std::move(status), makeInteger(source, "0")))));
        }
  });
}

void seam::forgetCoshapes(SemanticsContext &context) {
  forEachScope(context.globalScope(), [](semantics::Scope &scope) {
    for (auto &[name, symbol] : scope)
      if (auto *object = symbol->detailsIf<semantics::ObjectEntityDetails>())
        object->coshape().clear();
  });
}
