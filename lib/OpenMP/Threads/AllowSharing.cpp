//===- AllowSharing.cpp - Dummies that other threads may change -----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// LLVM takes NOALIAS to mean that no call changes the data, not even a barrier.
//
//===----------------------------------------------------------------------===//

#define GEN_PASS_DEF_ALLOWSHARING
#include "spruce/Analysis/ModuleFacts.h"
#include "spruce/OpenMP/Passes.h"

using namespace mlir;
using namespace spruce;

namespace {
struct AllowSharing : spruce::impl::AllowSharingBase<AllowSharing> {
  void runOnOperation() override {
    const auto &facts = getAnalysis<ModuleFacts>();
    for (auto function : getOperation().getOps<func::FuncOp>())
      if (!function.isExternal() && facts.getSummary(function).synchronizes)
        for (unsigned number : llvm::seq(function.getNumArguments()))
          function.removeArgAttr(number,
                                 LLVM::LLVMDialect::getNoAliasAttrName());
  }
};
} // namespace
