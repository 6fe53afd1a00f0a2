//===- LowerChecks.cpp - Turn checks into branches ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#define GEN_PASS_DEF_LOWERCHECKS
#include "Reporter.h"
#include "spruce/Checks/Passes.h"

using namespace mlir;
using namespace spruce;

namespace {
struct LowerChecks : spruce::impl::LowerChecksBase<LowerChecks> {
  void runOnOperation() override {
    Reporter reporter(getOperation());
    CodeBuilder &builder = reporter.builder;
    bool canPrint = canUseEmbeddedRoutines(getOperation());
    for (CheckOp check : collect<CheckOp>(getOperation())) {
      builder.moveTo(check);
      Value below = builder.less(check.getValue(), check.getLower());
      Value outside = builder.either(
          below, builder.less(check.getUpper(), check.getValue()));
      builder.when(builder.both(check.getActive(), outside), [&] {
        if (!canPrint && !check.getNote())
          builder.make<LLVM::Trap>();
        else if (canPrint && check.getNote())
          reporter.call("__spruce_note", check.getPlace(), check.getMessage(),
                        reporter.makeFlag());
        else if (canPrint)
          reporter.call("__spruce_fail", check.getPlace(), check.getMessage(),
                        check->getOperands().drop_back());
      });
      check.erase();
    }
  }
};
} // namespace
