//===- StoreElementals.cpp - Give storage to unfused expressions ----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "spruce/Analysis/MemoryAnalysis.h"
#include "spruce/Emit/CodeBuilder.h"
#include "spruce/Transforms/Passes.h"

namespace spruce {
#define GEN_PASS_DEF_STOREELEMENTALS
#include "spruce/Transforms/Passes.h.inc"
} // namespace spruce

using namespace mlir;
using namespace spruce;

static void store(hlfir::ElementalOp elemental) {
  CodeBuilder builder(elemental);
  auto reason = elemental->getAttrOfType<StringAttr>(marks::reason);
  Values extents = builder.extentsOf(elemental);
  Value length = builder.lengthOf(elemental);
  hlfir::Entity temporary = builder.makeTemporary(
      hlfir::getFortranElementType(elemental.getType()), extents, length,
      reason ? reason.strref() : "its value is needed in memory");

  SweepOp sweep = builder.makeSweep(
      extents, length, [&](ValueRange) { return elemental.getResult(); },
      [&](ValueRange at) -> Value { return builder.elementOf(temporary, at); });
  sweep.setFresh(true);
  sweep.setOrdered(elemental.isOrdered());
  // Bufferization needs the variable to know no more of its shape than the
  // expression does.
  Value address =
      builder.convert(fir::HeapType::get(hlfir::getFortranElementOrSequenceType(
                          elemental.getType())),
                      builder.addressOf(temporary));
  auto asDeclared = builder.make<hlfir::DeclareOp>(
      address, ".tmp", builder.shapeOf(extents), elemental.getTypeparams());
  Value stored =
      builder.make<hlfir::AsExprOp>(elemental.getType(), asDeclared.getBase(),
                                    /*must_free=*/builder.boolean(true));

  sweep.getValue().takeBody(elemental.getRegion());
  Operation *yield = sweep.getValue().front().getTerminator();
  builder.setInsertionPoint(yield);
  builder.make<YieldOp>(yield->getOperand(0));
  yield->erase();
  elemental.replaceAllUsesWith(stored);
  elemental.erase();
}

namespace {
struct StoreElementals : spruce::impl::StoreElementalsBase<StoreElementals> {
  void runOnOperation() override {
    ModuleFacts facts(getOperation());
    for (auto elemental : collect<hlfir::ElementalOp>(getOperation()))
      if (!elemental->getParentOfType<SweepOp>() &&
          !elemental->getParentOfType<hlfir::ElementalOp>() &&
          facts.isPlainAssignment(elemental.getType(),
                                  elemental.getElementEntity().getType()))
        store(elemental);
  }
};
} // namespace
