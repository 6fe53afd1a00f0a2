//===- LinkEmbedded.cpp - Link the embedded routines ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "OpenMPCalls.h"
#include "spruce/LLVM/Passes.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Analysis/TargetTransformInfo.h"
#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"
#include "llvm/Linker/Linker.h"

using namespace llvm;

alignas(4) static constexpr unsigned char bitcode[] = {
#include "Embedded.inc"
};

static bool isWanted(const Function &function) {
  return function.isDeclaration() &&
         function.getName().starts_with("__spruce_") && !function.use_empty() &&
         isa<CallInst>(function.user_back());
}

/// The routines were compiled for no processor in particular.
static void adoptTarget(Function &routine, const Function &caller) {
  for (StringRef name :
       {"target-cpu", "target-features", "tune-cpu", "frame-pointer",
        "prefer-vector-width", "min-legal-vector-width"}) {
    routine.removeFnAttr(name);
    if (caller.hasFnAttribute(name))
      routine.addFnAttr(caller.getFnAttribute(name));
  }
}

/// A routine that is marked for size has been optimized already.
static void leaveAsItIs(Function &routine) {
  routine.removeFnAttr(Attribute::OptimizeForSize);
  routine.addFnAttr(Attribute::NoInline);
  routine.addFnAttr(Attribute::OptimizeNone);
}

PreservedAnalyses spruce::LinkEmbedded::run(Module &module,
                                            ModuleAnalysisManager &analyses) {
  redirectOpenMPCalls(module);
  bool hasChanged = repairDetachedTasks(module);
  Function *caller = nullptr;
  for (Function &function : module) {
    if (!isWanted(function))
      continue;
    caller = cast<CallInst>(function.user_back())->getFunction();
    if (!function.getName().starts_with("__spruce_matmul_"))
      continue;
    const TargetTransformInfo &target =
        analyses.getResult<FunctionAnalysisManagerModuleProxy>(module)
            .getManager()
            .getResult<TargetIRAnalysis>(*caller);
    uint64_t bits =
        target.getRegisterBitWidth(TargetTransformInfo::RGK_FixedWidthVector)
            .getFixedValue();
    function.setName(function.getName().str() +
                     std::to_string(std::clamp<uint64_t>(bits / 8, 16, 64)));
  }
  if (!caller)
    return hasChanged ? PreservedAnalyses::none() : PreservedAnalyses::all();

  std::unique_ptr<Module> routines = cantFail(getLazyBitcodeModule(
      {StringRef(reinterpret_cast<const char *>(bitcode), sizeof bitcode),
       "embedded"},
      module.getContext()));
  cantFail(routines->materializeMetadata());
  routines->setTargetTriple(module.getTargetTriple());
  routines->setDataLayout(module.getDataLayout());
  while (!routines->named_metadata_empty())
    routines->eraseNamedMetadata(&*routines->named_metadata_begin());
  for (Function &routine : *routines) {
    routine.setComdat(nullptr);
    if (routine.hasOptSize() && !routine.isDeclaration())
      leaveAsItIs(routine);
    if (!routine.isIntrinsic())
      adoptTarget(routine, *caller);
  }

  // Other objects may be for other processors, so only weak data is shared.
  Linker::linkModules(module, std::move(routines), Linker::LinkOnlyNeeded,
                      [](Module &linked, const StringSet<> &added) {
                        for (StringRef name : added.keys())
                          if (GlobalValue *value = linked.getNamedValue(name);
                              value && !value->isDeclaration() &&
                              !value->hasWeakLinkage())
                            value->setLinkage(GlobalValue::InternalLinkage);
                      });
  return PreservedAnalyses::none();
}
