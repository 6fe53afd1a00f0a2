//===- VectorFences.cpp - Let loops with parentheses vectorize ------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "spruce/LLVM/Passes.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/VFABIDemangler.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

PreservedAnalyses spruce::VectorFences::run(Function &function,
                                            FunctionAnalysisManager &) {
  for (Instruction &instruction : instructions(function)) {
    auto *fence = dyn_cast<IntrinsicInst>(&instruction);
    if (!fence || fence->getIntrinsicID() != Intrinsic::arithmetic_fence ||
        fence->getType()->isVectorTy())
      continue;
    SmallVector<std::string> variants;
    for (unsigned lanes : {2, 4, 8, 16}) {
      Function *wide = Intrinsic::getOrInsertDeclaration(
          function.getParent(), Intrinsic::arithmetic_fence,
          FixedVectorType::get(fence->getType(), lanes));
      variants.push_back(formatv("_ZGV_LLVM_N{0}v_{1}({2})", lanes,
                                 fence->getCalledFunction()->getName(),
                                 wide->getName()));
    }
    VFABI::setVectorVariantNames(fence, variants);
  }
  // An attribute on a call changes no analysis.
  return PreservedAnalyses::all();
}
