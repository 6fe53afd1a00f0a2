//===- CaptureOutsiders.cpp - Close each target region --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Support.h"
#include "spruce/OpenMP/Captures.h"
#include "spruce/OpenMP/Passes.h"

namespace spruce {
#define GEN_PASS_DEF_CAPTUREOUTSIDERS
#include "spruce/OpenMP/Passes.h.inc"
} // namespace spruce

using namespace mlir;
using namespace spruce::openmp;

namespace {
struct CaptureOutsiders : spruce::impl::CaptureOutsidersBase<CaptureOutsiders> {
  void runOnOperation() override {
    SymbolTable symbols(getOperation());
    ModuleBuilder builder(getOperation(), symbols);
    for (omp::TargetOp target : collect<omp::TargetOp>(getOperation()))
      if (failed(captureOutsiders(builder, target)))
        signalPassFailure();
  }
};
} // namespace
