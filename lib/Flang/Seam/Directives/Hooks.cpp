//===- Hooks.cpp - Where the seam enters the handling of directives -------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "../Wrap.h"
#include "Allocators.h"
#include "OpenACC.h"
#include "Reductions.h"
#include "Synchronization.h"

using namespace Fortran;
using namespace spruce::seam;

using ResolveNames = bool(semantics::SemanticsContext &, parser::Program &,
                          semantics::Scope &top);
SPRUCE_WRAP(ResolveNames, flangsResolveNames, resolveNames,
            "_ZN7Fortran9semantics12ResolveNamesERNS0_16SemanticsContextERKNS_"
            "6parser7ProgramERNS0_5ScopeE");

bool resolveNames(semantics::SemanticsContext &context,
                  parser::Program &program, semantics::Scope &top) {
  resolveWithReductions(context, program,
                        [&] { flangsResolveNames(context, program, top); });
  if (context.IsEnabled(common::LanguageFeature::OpenACC))
    repairOpenACCNames(context, program);
  return !context.AnyFatalError();
}

using LowerConstruct = void(lower::AbstractConverter &, lower::SymMap &,
                            semantics::SemanticsContext &,
                            lower::pft::Evaluation &,
                            const parser::OpenMPConstruct &);
SPRUCE_WRAP(
    LowerConstruct, flangsLowerConstruct, lowerConstruct,
    "_ZN7Fortran5lower18genOpenMPConstructERNS0_17AbstractConverterERNS0_"
    "6SymMapERNS_9semantics16SemanticsContextERNS0_3pft10EvaluationERKNS_"
    "6parser15OpenMPConstructE");

void lowerConstruct(lower::AbstractConverter &converter, lower::SymMap &symbols,
                    semantics::SemanticsContext &context,
                    lower::pft::Evaluation &evaluation,
                    const parser::OpenMPConstruct &construct) {
  lowerSynchronization(converter, evaluation, construct, [&] {
    lowerTaskingForms(converter, context, construct, [&] {
      lowerWithAllocators(converter, evaluation, construct, [&] {
        flangsLowerConstruct(converter, symbols, context, evaluation,
                             construct);
      });
    });
  });
}
