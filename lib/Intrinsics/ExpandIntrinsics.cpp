//===- ExpandIntrinsics.cpp - Expand what the registry can ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#define GEN_PASS_DEF_EXPANDINTRINSICS
#include "spruce/Intrinsics/Intrinsic.h"
#include "spruce/Intrinsics/Passes.h"

using namespace mlir;
using namespace spruce;

namespace {
struct ExpandIntrinsics : spruce::impl::ExpandIntrinsicsBase<ExpandIntrinsics> {
  using Base::Base;

  void runOnOperation() override {
    Expansion expansion{getAnalysis<ModuleFacts>(), externalBlas};
    for (bool isFirst : {true, false})
      for (auto op : collect<IntrinsicOp>(getOperation())) {
        const Intrinsic &intrinsic = getIntrinsic(op);
        if (intrinsic.expandsFirst != isFirst ||
            llvm::any_of(op.getOperandTypes(), fir::isa_volatile_type))
          continue;
        CodeBuilder builder(op);
        if (Value result = intrinsic.expand(builder, op, expansion)) {
          op.replaceAllUsesWith(result);
          op.erase();
        }
      }
  }
};
} // namespace
