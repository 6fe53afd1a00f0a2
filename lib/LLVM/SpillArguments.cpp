//===- SpillArguments.cpp - Keep dummy arguments in a debugger's sight ----===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "spruce/LLVM/Passes.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/IRBuilder.h"

using namespace llvm;

PreservedAnalyses spruce::SpillArguments::run(Function &function,
                                              FunctionAnalysisManager &) {
  IRBuilder<> builder(&*function.getEntryBlock().getFirstInsertionPt());
  builder.SetCurrentDebugLocation({});
  for (Argument &argument : function.args())
    for (DbgVariableRecord *variable : findDVRDeclares(&argument)) {
      Value *slot = builder.CreateAlloca(argument.getType());
      builder.CreateStore(&argument, slot);
      variable->replaceVariableLocationOp(&argument, slot);
      variable->setExpression(DIExpression::prepend(variable->getExpression(),
                                                    DIExpression::DerefBefore));
    }
  return PreservedAnalyses::none();
}
