//===- Program.cpp - Before and after a program is lowered ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "../Walk/Nodes.h"
#include "../Wrap.h"
#include "flang/Lower/Bridge.h"
#include "flang/Optimizer/Builder/FIRBuilder.h"
#include "flang/Optimizer/Builder/MutableBox.h"
#include "flang/Optimizer/Builder/Runtime/Allocatable.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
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

/// Lowering has then cast the selector's descriptor to rank one, which it may
/// not have. This makes one that has, with the same dynamic type.
static void describeAssumedSize(fir::ConvertOp cast) {
  auto type = mlir::cast<fir::ClassType>(cast.getType());
  fir::FirOpBuilder builder(cast, fir::getKindMapping(cast));
  mlir::Location loc = cast.getLoc();
  mlir::Value mold =
      fir::factory::createTempMutableBox(builder, loc, type.getEleTy(), {}, {},
                                         /*isPolymorphic=*/true)
          .getAddr();
  fir::runtime::genAllocatableApplyMold(builder, loc, mold, cast.getValue(),
                                        /*rank=*/1);
  mlir::Value address = builder.createConvert(
      loc, builder.getRefType(type.getEleTy()),
      fir::BoxAddrOp::create(builder, loc, cast.getValue()));
  mlir::Value extent = fir::AssumedSizeExtentOp::create(builder, loc);
  cast.replaceAllUsesWith(
      fir::EmboxOp::create(builder, loc, type, address,
                           builder.genShape(loc, extent), mlir::Value(),
                           mlir::ValueRange(),
                           fir::LoadOp::create(builder, loc, mold))
          .getResult());
  cast.erase();
}

/// The cast, if `test` leads to RANK(*) for a polymorphic selector.
static fir::ConvertOp findCast(mlir::cf::CondBranchOp test) {
  auto inquiry = test.getCondition().getDefiningOp<fir::IsAssumedSizeOp>();
  if (!inquiry || !test.getTrueDest()->getSinglePredecessor())
    return nullptr;
  for (fir::ConvertOp cast : test.getTrueDest()->getOps<fir::ConvertOp>())
    if (auto type = mlir::dyn_cast<fir::ClassType>(cast.getType());
        type && !type.isAssumedRank() && cast.getValue() == inquiry.getVal())
      return cast;
  return nullptr;
}

void lowerProgram(lower::LoweringBridge &bridge, const parser::Program &program,
                  semantics::SemanticsContext &context) {
  printOwnDiagnostics(bridge.getMLIRContext(), getOptions());
  bool hasAssumedSizes = flattenAssumedSizes(context);
  flangsLowerProgram(bridge, program, context);
  if (hasAssumedSizes)
    bridge.getModule().walk([](mlir::cf::CondBranchOp test) {
      if (fir::ConvertOp cast = findCast(test))
        describeAssumedSize(cast);
    });
}
