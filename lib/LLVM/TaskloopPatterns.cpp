//===- TaskloopPatterns.cpp - Free what a TASKLOOP never runs -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "spruce/LLVM/Passes.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace {
/// The fields of libomp's kmp_task_t.
enum TaskField { Shareds, Routine, Part, Destructor };
/// The fields with which LLVM starts the shared data of a TASKLOOP.
enum BoundField { First, Last, Step };
/// The arguments of __kmpc_omp_task_alloc, and of __kmpc_taskloop.
enum AllocationArgument { Flags = 2, Body = 5 };
enum LoopArgument { Pattern = 2, Duplicator = 10 };
} // namespace

/// In kmp_tasking_flags_t: libomp calls the task's destructor when it ends.
enum TaskFlag : uint64_t { HasDestructor = 8 };

static Value *getField(IRBuilder<> &builder, Value *task, TaskField field) {
  Type *pointer = builder.getPtrTy();
  return builder.CreateStructGEP(
      StructType::get(pointer, pointer, builder.getInt32Ty(), pointer), task,
      field);
}

/// Makes the routine that runs `body` with no iterations, unless it has run.
static Function *makeDestructor(Function &body) {
  // Only the untied tasks of Clang count their parts.
  IRBuilder<> builder(&*body.getEntryBlock().getFirstInsertionPt());
  builder.CreateStore(builder.getInt32(1),
                      getField(builder, body.getArg(1), Part));

  Function *destructor =
      Function::Create(body.getFunctionType(), GlobalValue::InternalLinkage,
                       body.getName() + ".unrun", body.getParent());
  auto addBlock = [&] {
    return BasicBlock::Create(body.getContext(), "", destructor);
  };
  BasicBlock *start = addBlock(), *run = addBlock(), *end = addBlock();
  Value *task = destructor->getArg(1);
  builder.SetInsertPoint(start);
  builder.SetCurrentDebugLocation({});
  Value *part =
      builder.CreateLoad(builder.getInt32Ty(), getField(builder, task, Part));
  builder.CreateCondBr(builder.CreateIsNull(part), run, end);

  builder.SetInsertPoint(run);
  Type *word = builder.getInt64Ty();
  Value *bounds =
      builder.CreateLoad(builder.getPtrTy(), getField(builder, task, Shareds));
  auto getBound = [&](BoundField field) {
    return builder.CreateConstGEP1_32(word, bounds, field);
  };
  Value *first = builder.CreateLoad(word, getBound(First));
  Value *step = builder.CreateLoad(word, getBound(Step));
  builder.CreateStore(builder.CreateSub(first, step), getBound(Last));
  builder.CreateCall(&body, {destructor->getArg(0), task})->setIsNoInline();
  builder.CreateBr(end);

  builder.SetInsertPoint(end);
  builder.CreateRetVoid();
  return destructor;
}

PreservedAnalyses spruce::FreeTaskloopPatterns::run(Module &module,
                                                    ModuleAnalysisManager &) {
  Function *taskloop = module.getFunction("__kmpc_taskloop");
  if (!taskloop)
    return PreservedAnalyses::all();
  for (User *user : taskloop->users()) {
    auto *loop = cast<CallInst>(user);
    auto *pattern = dyn_cast<CallInst>(loop->getArgOperand(Pattern));
    // Tasks that are not duplicated have no private data of their own.
    if (!pattern || !isa<Function>(loop->getArgOperand(Duplicator)))
      continue;
    auto *flags = dyn_cast<ConstantInt>(pattern->getArgOperand(Flags));
    if (flags && flags->getZExtValue() & HasDestructor)
      continue;
    IRBuilder<> builder(pattern);
    pattern->setArgOperand(
        Flags, builder.CreateOr(pattern->getArgOperand(Flags), HasDestructor));
    builder.SetInsertPoint(loop);
    builder.CreateStore(
        makeDestructor(*cast<Function>(pattern->getArgOperand(Body))),
        getField(builder, pattern, Destructor));
  }
  return PreservedAnalyses::none();
}
