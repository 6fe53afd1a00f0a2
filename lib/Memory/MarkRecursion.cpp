//===- MarkRecursion.cpp - Find the frames that must stay small -----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "spruce/Analysis/ModuleFacts.h"
#include "spruce/Memory/Passes.h"

namespace spruce {
#define GEN_PASS_DEF_MARKRECURSION
#include "spruce/Memory/Passes.h.inc"
} // namespace spruce

using namespace mlir;
using namespace spruce;

/// The most stack that a procedure may bring when LLVM inlines it into one that
/// recurs. LLVM itself only sees a procedure that calls itself by name.
static constexpr unsigned maxInlinedStackBytes = 1024;

namespace {
struct MarkRecursion : spruce::impl::MarkRecursionBase<MarkRecursion> {
  void runOnOperation() override {
    const auto &facts = getAnalysis<ModuleFacts>();
    Builder builder(&getContext());
    ArrayAttr limit = builder.getStrArrayAttr(
        {"inline-max-stacksize", std::to_string(maxInlinedStackBytes)});
    for (auto procedure : getOperation().getOps<func::FuncOp>())
      if (!procedure.isDeclaration() &&
          facts.getSummary(procedure).isRecursive) {
        procedure->setAttr(marks::recursive, builder.getUnitAttr());
        procedure->setAttr("passthrough", builder.getArrayAttr({limit}));
      }
  }
};
} // namespace
