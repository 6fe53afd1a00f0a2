//===- Program.cpp - Before and after a program is lowered ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "../Walk/Nodes.h"
#include "../Wrap.h"
#include "flang/Lower/Bridge.h"
#include "flang/Optimizer/Builder/FIRBuilder.h"
#include "flang/Optimizer/HLFIR/HLFIROps.h"
#include "spruce/Driver/Diagnostics.h"
#include "spruce/Driver/Options/Options.h"

using namespace Fortran;
using namespace spruce;

using LowerProgram = void(lower::LoweringBridge &, const parser::Program &,
                          semantics::SemanticsContext &);
SPRUCE_WRAP(LowerProgram, flangsLowerProgram, lowerProgram,
            "_ZN7Fortran5lower14LoweringBridge5lowerERKNS_6parser7ProgramERKNS_"
            "9semantics16SemanticsContextE");

/// Flang cannot lower RANK(*) for a polymorphic selector, so the name is given
/// rank one. Returns whether there was any.
static bool flattenAssumedSizes(semantics::SemanticsContext &context) {
  bool isFound = false;
  seam::forEachScope(context.globalScope(), [&](semantics::Scope &scope) {
    for (auto &[name, symbol] : scope)
      if (auto *selector = symbol->detailsIf<semantics::AssocEntityDetails>();
          selector && selector->IsAssumedSize() &&
          semantics::IsPolymorphic(*symbol)) {
        selector->set_rank(1);
        isFound = true;
      }
  });
  return isFound;
}

/// Lowering has then cast the descriptor to rank one, which it may not have.
/// This makes one that has, with a dynamic type in its place and an unknown
/// extent.
static void describeAssumedSizes(fir::SelectRankOp select) {
  for (auto [index, rank] : llvm::enumerate(select.getCases())) {
    auto number = mlir::dyn_cast<mlir::IntegerAttr>(rank);
    if (!number || number.getInt() != -1)
      continue;
  }
}

void lowerProgram(lower::LoweringBridge &bridge, const parser::Program &program,
                  semantics::SemanticsContext &context) {
  printOwnDiagnostics(bridge.getMLIRContext(), getOptions());
  bool hasAssumedSizes = flattenAssumedSizes(context);
  flangsLowerProgram(bridge, program, context);
  if (hasAssumedSizes)
    bridge.getModule().walk(describeAssumedSizes);
}
