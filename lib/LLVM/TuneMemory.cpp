//===- TuneMemory.cpp - Alignment, and the C allocator's settings ---------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "spruce/Flang/Conventions/RuntimeTable.h"
#include "spruce/LLVM/Passes.h"
#include "spruce/Tuning/Tuning.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/TargetParser/Triple.h"

using namespace llvm;

static void keepFreedMemory(Module &module) {
  Function *start = module.getFunction(
      spruce::flang::getRuntimeSymbol(spruce::flang::Role::StartProgram));
  // With offloading or -save-temps, a module passes through here twice.
  if (!start || module.getFunction("__spruce_keep_freed_memory"))
    return;
  for (User *user : start->users())
    if (auto *call = dyn_cast<CallInst>(user)) {
      IRBuilder<> builder(call);
      builder.CreateCall(module.getOrInsertFunction(
          "__spruce_keep_freed_memory", builder.getVoidTy()));
    }
}

static void alignHeapBlock(CallInst &call) {
  Function *callee = call.getCalledFunction();
  if (!callee || callee->getName() != "malloc" || !callee->isDeclaration() ||
      call.arg_size() != 1 || !call.getType()->isPointerTy() ||
      !call.getArgOperand(0)->getType()->isIntegerTy(64))
    return;
  if (auto *bytes = dyn_cast<ConstantInt>(call.getArgOperand(0));
      bytes && bytes->getZExtValue() < spruce::tuning::smallestAlignedBytes)
    return;
  call.setCalledFunction(call.getModule()->getOrInsertFunction(
      "__spruce_malloc", call.getFunctionType()));

  // With these, LLVM treats the call as it would malloc.
  LLVMContext &context = call.getContext();
  call.addRetAttr(Attribute::NoAlias);
  call.setOnlyAccessesInaccessibleMemory();
  call.addFnAttr(Attribute::WillReturn);
  call.addFnAttr(Attribute::NoUnwind);
  call.addFnAttr(Attribute::get(context, "alloc-family", "malloc"));
  call.addFnAttr(Attribute::getWithAllocSizeArgs(context, 0, std::nullopt));
  call.addFnAttr(Attribute::getWithAllocKind(
      context, AllocFnKind::Alloc | AllocFnKind::Uninitialized));
}

static void alignArrays(Module &module) {
  const DataLayout &layout = module.getDataLayout();
  for (GlobalVariable &global : module.globals())
    if (!global.isDeclaration() && !global.isConstant() &&
        !global.hasSection() && !global.isThreadLocal() &&
        (global.hasExternalLinkage() || global.hasLocalLinkage()) &&
        layout.getTypeAllocSize(global.getValueType()) >=
            spruce::tuning::smallestAlignedBytes)
      global.setAlignment(std::max(global.getAlign().valueOrOne(),
                                   Align(spruce::tuning::arrayAlignment)));

  for (Function &function : module)
    for (Instruction &instruction : instructions(function)) {
      if (auto *call = dyn_cast<CallInst>(&instruction))
        alignHeapBlock(*call);
      auto *slot = dyn_cast<AllocaInst>(&instruction);
      if (!slot || slot->getAllocatedType()->isIntegerTy(8))
        continue;
      std::optional<TypeSize> size = slot->getAllocationSize(layout);
      if (!size ||
          size->getKnownMinValue() >= spruce::tuning::smallestAlignedBytes)
        slot->setAlignment(
            std::max(slot->getAlign(), Align(spruce::tuning::arrayAlignment)));
    }
}

PreservedAnalyses spruce::TuneMemory::run(Module &module,
                                          ModuleAnalysisManager &) {
  const Triple &triple = module.getTargetTriple();
  if (!triple.isOSLinux() || !triple.isGNUEnvironment() ||
      !triple.isArch64Bit() || !triple.isLittleEndian())
    return PreservedAnalyses::all();
  // IR that has been here before may hold the allocator itself, which must not
  // come to call itself.
  if (const Function *allocator = module.getFunction("__spruce_malloc");
      allocator && !allocator->isDeclaration())
    return PreservedAnalyses::all();
  keepFreedMemory(module);
  if (aligns)
    alignArrays(module);
  return PreservedAnalyses::none();
}
