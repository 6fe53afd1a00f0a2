//===- Instruments.cpp - Sanitizers and coverage --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "spruce/Driver/Instruments.h"
#include "spruce/Driver/Options/Options.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"
#include "llvm/ProfileData/InstrProf.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/VirtualFileSystem.h"
#include "llvm/Transforms/Instrumentation/AddressSanitizer.h"
#include "llvm/Transforms/Instrumentation/GCOVProfiler.h"
#include "llvm/Transforms/Instrumentation/ThreadSanitizer.h"

using namespace llvm;
using namespace spruce;

/// Makes the embedded routine `name` pass one argument on to the C library.
static void forward(Module &module, StringRef name, StringRef callee,
                    unsigned position) {
  Function *routine = module.getFunction(name);
  if (!routine || routine->isDeclaration())
    return;
  routine->dropAllReferences();
  IRBuilder<> builder(BasicBlock::Create(module.getContext(), "", routine));
  Value *argument = routine->getArg(position);
  Value *result = builder.CreateCall(
      module.getOrInsertFunction(callee, routine->getReturnType(),
                                 argument->getType()),
      argument);
  builder.CreateRet(result->getType()->isVoidTy() ? nullptr : result);
}

/// A sanitizer must see each temporary as a block of its own size, and see its
/// end. So none is kept in the pool, or put in spare room on the stack.
static void bypassPool(Module &module) {
  forward(module, "__spruce_malloc", "malloc", 0);
  forward(module, "__spruce_take", "malloc", 0);
  forward(module, "__spruce_give", "free", 1);
  for (StringRef name :
       {"__spruce_acquire", "__spruce_release", "__spruce_push"})
    if (Function *routine = module.getFunction(name)) {
      Argument *spareBytes = routine->getArg(1);
      spareBytes->replaceAllUsesWith(
          ConstantInt::get(spareBytes->getType(), 0));
    }
}

/// A sanitizer calls the function `name` for its default settings.
static void defineSettings(Module &module, StringRef name, StringRef settings) {
  if (Function *main = module.getFunction("main"); !main || main->empty())
    return;
  IRBuilder<> builder(module.getContext());
  Function *function =
      Function::Create(FunctionType::get(builder.getPtrTy(), false),
                       GlobalValue::ExternalLinkage, name, module);
  function->addFnAttr(Attribute::DisableSanitizerInstrumentation);
  builder.SetInsertPoint(BasicBlock::Create(module.getContext(), "", function));
  builder.CreateRet(builder.CreateGlobalString(settings));
}

static void nameCoverageFiles(Module &module, const std::string &stem) {
  LLVMContext &context = module.getContext();
  for (DICompileUnit *unit : module.debug_compile_units())
    module.getOrInsertNamedMetadata("llvm.gcov")
        ->addOperand(MDNode::get(
            context, {MDString::get(context, stem + ".gcno"),
                      MDString::get(context, stem + ".gcda"), unit}));
}

void spruce::prepareInstruments(Module &module, const Options &options,
                                StringRef stem) {
  const Options::Sanitizers &sanitize = options.sanitize;
  if (module.getTargetTriple().isGPU())
    return;
  if (sanitize.address || sanitize.thread || sanitize.leak)
    bypassPool(module);
  for (Function &function : module) {
    if (function.isDeclaration())
      continue;
    if (sanitize.address)
      function.addFnAttr(Attribute::SanitizeAddress);
    if (sanitize.thread)
      function.addFnAttr(Attribute::SanitizeThread);
    if (options.countsCalls)
      function.addFnAttr("instrument-function-entry-inlined",
                         module.getTargetTriple().isX86() ? "mcount"
                                                          : "_mcount");
  }
  // libomp is not instrumented, and tells the sanitizer of its synchronization.
  if (sanitize.thread)
    defineSettings(module, "__tsan_default_options",
                   "ignore_noninstrumented_modules=1");
  // The runtime allocates pointers, and has no frame pointers.
  if (sanitize.leak)
    defineSettings(module, "__lsan_default_options", "fast_unwind_on_malloc=0");
  if (options.countsArcs || options.writesNotes)
    nameCoverageFiles(module, stem.str());
  if (options.profileToWrite) {
    SmallString<128> path(*options.profileToWrite);
    (void)sys::fs::make_absolute(path);
    // The runtime adds each run of a program to the file that it names by %m.
    createProfileFileNameVar(module, (path + "/default_%m.profraw").str());
  }
}

void spruce::addCoverage(ModulePassManager &passes, const Options &options) {
  if (!options.countsArcs && !options.writesNotes)
    return;
  GCOVOptions coverage = GCOVOptions::getDefault();
  coverage.EmitData = options.countsArcs;
  coverage.EmitNotes = options.writesNotes;
  coverage.Atomic = true;
  passes.addPass(GCOVProfilerPass(coverage));
}

void spruce::addSanitizers(ModulePassManager &passes, const Options &options) {
  if (options.sanitize.address)
    passes.addPass(AddressSanitizerPass(AddressSanitizerOptions()));
  if (options.sanitize.thread) {
    passes.addPass(ModuleThreadSanitizerPass());
    passes.addPass(createModuleToFunctionPassAdaptor(ThreadSanitizerPass()));
  }
}
