//===- VerifyDescriptors.cpp - Check that no descriptor is shared ---------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Descriptors.h"
#include "spruce/OpenMP/Passes.h"

namespace spruce {
#define GEN_PASS_DEF_VERIFYDESCRIPTORS
#include "spruce/OpenMP/Passes.h.inc"
} // namespace spruce

using namespace mlir;
using namespace spruce::openmp;

namespace {
struct VerifyDescriptors
    : spruce::impl::VerifyDescriptorsBase<VerifyDescriptors> {
  void runOnOperation() override {
    forEachOutlinedRegion(
        getOperation(), [&](Region &region, ArrayRef<OpOperand *> uses) {
          for (OpOperand *use : uses) {
            emitError(use->getOwner()->getLoc())
                << "internal error: '" << region.getParentOp()->getName()
                << "' uses a descriptor that is made outside it";
            signalPassFailure();
          }
        });
    markAllAnalysesPreserved();
  }
};
} // namespace
