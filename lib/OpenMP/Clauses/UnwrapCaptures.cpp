//===- UnwrapCaptures.cpp - A CAPTURE that only reads ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#define GEN_PASS_DEF_UNWRAPCAPTURES
#include "../Regions/Constructs.h"
#include "spruce/Synchronization/Passes.h"

using namespace mlir;
using namespace spruce;

namespace {
struct UnwrapCaptures : spruce::impl::UnwrapCapturesBase<UnwrapCaptures> {
  void runOnOperation() override {
    for (auto capture : collect<omp::AtomicCaptureOp>(getOperation())) {
      if (!llvm::hasSingleElement(
              capture.getRegion().front().without_terminator()))
        continue;
      auto read = cast<omp::AtomicReadOp>(capture.getFirstOp());
      // A read cannot release, so it takes the strongest order.
      if (capture.getMemoryOrder().value_or(
              omp::ClauseMemoryOrderKind::Relaxed) !=
          omp::ClauseMemoryOrderKind::Relaxed)
        read.setMemoryOrder(omp::ClauseMemoryOrderKind::Seq_cst);
      read->moveBefore(capture);
      capture.erase();
    }
  }
};
} // namespace
