//===- OpenMPCalls.cpp - Repairs to the calls of libomp -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "OpenMPCalls.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IRBuilder.h"

using namespace llvm;

void spruce::redirectOpenMPCalls(Module &module) {
  auto getDeclaration = [&](StringRef name) {
    Function *function = module.getFunction(name);
    return function && function->isDeclaration() ? function : nullptr;
  };
  auto redirect = [&](StringRef name, StringRef standIn) {
    if (Function *routine = getDeclaration(name))
      routine->setName(standIn);
  };
  if (const Triple &target = module.getTargetTriple();
      target.isArch64Bit() && target.isLittleEndian() && !target.isGPU())
    redirect("omp_init_allocator_", "__spruce_init_allocator");
  if (getDeclaration("__spruce_list_dependence") ||
      getDeclaration("__spruce_list_depend_object")) {
    redirect("__kmpc_omp_task_with_deps", "__spruce_omp_task_with_deps");
    redirect("__kmpc_omp_wait_deps", "__spruce_omp_wait_deps");
  }
}

static bool isCallOf(Value *value, StringRef name) {
  auto *call = dyn_cast<CallInst>(value);
  return call && call->getCalledOperand()->getName() == name;
}

static constexpr StringLiteral taskAllocator = "__kmpc_omp_task_alloc";

/// Where the task that `allocation` makes has its own copy of `variable`, or
/// null. The copies are made just before, in a block from malloc.
static Value *findTaskCopy(CallInst *allocation, Value *variable) {
  DominatorTree dominators(*allocation->getFunction());
  for (DomTreeNode *node = dominators.getNode(allocation->getParent()); node;
       node = node->getIDom())
    for (Instruction &earlier : reverse(*node->getBlock())) {
      if (!dominators.dominates(&earlier, allocation))
        continue;
      if (isCallOf(&earlier, taskAllocator))
        return nullptr;
      auto *store = dyn_cast<StoreInst>(&earlier);
      auto *load =
          store ? dyn_cast<LoadInst>(store->getValueOperand()) : nullptr;
      auto *field =
          load ? dyn_cast<GetElementPtrInst>(store->getPointerOperand())
               : nullptr;
      if (field && load->getPointerOperand() == variable &&
          isCallOf(field->getPointerOperand(), "malloc"))
        return field;
    }
  return nullptr;
}

/// LLVM does not tell libomp that the task is to wait for its event, and copies
/// the handle for the task before it has a value.
bool spruce::repairDetachedTasks(Module &module) {
  Function *makeEvent =
      module.getFunction("__kmpc_task_allow_completion_event");
  if (!makeEvent)
    return false;
  for (User *user : makeEvent->users()) {
    auto *event = dyn_cast<CallInst>(user);
    if (!event || !isCallOf(event->getArgOperand(2), taskAllocator))
      continue;
    constexpr unsigned flagsArgument = 2, detachableFlag = 0x40;
    auto *allocation = cast<CallInst>(event->getArgOperand(2));
    IRBuilder<> builder(allocation);
    allocation->setArgOperand(
        flagsArgument,
        builder.CreateOr(allocation->getArgOperand(flagsArgument),
                         detachableFlag));

    User *handle = event->hasOneUse() ? event->user_back() : nullptr;
    auto *store = handle && handle->hasOneUse()
                      ? dyn_cast<StoreInst>(handle->user_back())
                      : nullptr;
    if (Value *copy = store
                          ? findTaskCopy(allocation, store->getPointerOperand())
                          : nullptr) {
      builder.SetInsertPoint(store);
      builder.CreateStore(handle, copy);
    }
  }
  return true;
}
