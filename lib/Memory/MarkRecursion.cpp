//===- MarkRecursion.cpp - Find the frames that must stay small -----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#define GEN_PASS_DEF_MARKRECURSION
#include "spruce/Analysis/ModuleFacts.h"
#include "spruce/Memory/Passes.h"
#include "spruce/Tuning/Tuning.h"

using namespace mlir;
using namespace spruce;

namespace {
struct MarkRecursion : spruce::impl::MarkRecursionBase<MarkRecursion> {
  void runOnOperation() override {
    Builder builder(&getContext());
    ArrayAttr limit = builder.getStrArrayAttr(
        {"inline-max-stacksize", std::to_string(tuning::maxInlinedStackBytes)});
    for (auto procedure : getOperation().getOps<func::FuncOp>())
      if (!procedure.isDeclaration() &&
          getAnalysis<ModuleFacts>().getSummary(procedure).isRecursive) {
        procedure->setAttr(marks::recursive, builder.getUnitAttr());
        procedure->setAttr("passthrough", builder.getArrayAttr({limit}));
      }
  }
};
} // namespace
