//===- Passes.h - Spruce's passes on LLVM IR ------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPRUCE_LLVM_PASSES_H
#define SPRUCE_LLVM_PASSES_H

#include "llvm/IR/PassManager.h"
#include "llvm/Plugins/PassPlugin.h"

namespace spruce {

/// Defines the routines of runtime/Embedded that the module calls.
struct LinkEmbedded : llvm::PassInfoMixin<LinkEmbedded> {
  llvm::PreservedAnalyses run(llvm::Module &module,
                              llvm::ModuleAnalysisManager &analyses);
  static bool isRequired() { return true; }
};

/// Turns the tags of spruce-tag-storage into alias information that stays true
/// under any inlining, and drops Flang's.
struct ScopeAliases : llvm::PassInfoMixin<ScopeAliases> {
  llvm::PreservedAnalyses run(llvm::Function &function,
                              llvm::FunctionAnalysisManager &analyses);
  static bool isRequired() { return true; }
};

/// Keeps the address of each dummy argument in the frame. In a register, it
/// would be lost to a debugger after its last use.
struct SpillArguments : llvm::PassInfoMixin<SpillArguments> {
  llvm::PreservedAnalyses run(llvm::Function &function,
                              llvm::FunctionAnalysisManager &analyses);
  static bool isRequired() { return true; }
};

/// Keeps the vectorizer from gathers and scatters on AMD's processors, where
/// they are slower than the scalar loads and stores that they replace.
struct TuneTarget : llvm::PassInfoMixin<TuneTarget> {
  llvm::PreservedAnalyses run(llvm::Module &module,
                              llvm::ModuleAnalysisManager &analyses);
};

/// Has glibc keep the memory that a program frees. With `aligns`, also starts
/// large arrays on a cache line, wherever they live.
struct TuneMemory : llvm::PassInfoMixin<TuneMemory> {
  explicit TuneMemory(bool aligns) : aligns(aligns) {}
  llvm::PreservedAnalyses run(llvm::Module &module,
                              llvm::ModuleAnalysisManager &analyses);
  bool aligns;
};

/// A loop that sums in order waits for each addition, and on x86 a fused
/// multiply-add takes longer than a plain one. This keeps the two apart there.
struct ShortenSums : llvm::PassInfoMixin<ShortenSums> {
  llvm::PreservedAnalyses run(llvm::Function &function,
                              llvm::FunctionAnalysisManager &analyses);
};

/// Before Zen 4, AMD's processors run a masked store in microcode. This merges
/// such stores, and then makes each a plain store for every lane.
struct AvoidMaskedStores : llvm::PassInfoMixin<AvoidMaskedStores> {
  explicit AvoidMaskedStores(bool isBeforeLTO) : isBeforeLTO(isBeforeLTO) {}
  llvm::PreservedAnalyses run(llvm::Function &function,
                              llvm::FunctionAnalysisManager &analyses);
  bool isBeforeLTO;
};

/// With AVX, gives the lanes of a computation on complex numbers or other pairs
/// the order in which those are quickest to take apart and to put together.
struct OrderLanes : llvm::PassInfoMixin<OrderLanes> {
  llvm::PreservedAnalyses run(llvm::Function &function,
                              llvm::FunctionAnalysisManager &analyses);
};

/// On x86, has a nest that goes through its arrays in tiles fetch the next tile
/// while it works on one.
struct PrefetchTiles : llvm::PassInfoMixin<PrefetchTiles> {
  llvm::PreservedAnalyses run(llvm::Function &function,
                              llvm::FunctionAnalysisManager &analyses);
};

/// Keeps the vectorizer from loops that do little but step along rows or
/// records, or scatter through an index array. On x86 they run faster unrolled.
/// Where LLVM would not unroll one, asks it to or leaves the loop to vectors.
struct StridedLoops : llvm::PassInfoMixin<StridedLoops> {
  llvm::PreservedAnalyses run(llvm::Function &function,
                              llvm::FunctionAnalysisManager &analyses);
};

/// Moves the code of a procedure with very many loops into several functions.
/// This runs once scalars are in registers, so that those stay there.
struct SplitProcedures : llvm::PassInfoMixin<SplitProcedures> {
  llvm::PreservedAnalyses run(llvm::Module &module,
                              llvm::ModuleAnalysisManager &analyses);
};

/// Forgets the vector width of a loop that could not be vectorized. With -flto
/// the linker would try again, and print a message about it.
struct DropUnusedHints : llvm::PassInfoMixin<DropUnusedHints> {
  llvm::PreservedAnalyses run(llvm::Function &function,
                              llvm::FunctionAnalysisManager &analyses);
};

/// Tells the vectorizer of the functions in glibc's libmvec. LLVM's own table
/// has only six of them, and none at 512 bits.
struct VectorMath : llvm::PassInfoMixin<VectorMath> {
  llvm::PreservedAnalyses run(llvm::Function &function,
                              llvm::FunctionAnalysisManager &analyses);
};

/// Tells the vectorizer that the fence which stands for parentheses has vector
/// forms.
struct VectorFences : llvm::PassInfoMixin<VectorFences> {
  llvm::PreservedAnalyses run(llvm::Function &function,
                              llvm::FunctionAnalysisManager &analyses);
};

/// In each `strictfp` function, makes the floating-point operations ones that
/// the optimizer may not add, drop or move, since they may raise an exception.
struct StrictArithmetic : llvm::PassInfoMixin<StrictArithmetic> {
  llvm::PreservedAnalyses run(llvm::Module &module,
                              llvm::ModuleAnalysisManager &analyses);
  static bool isRequired() { return true; }
};

/// LLVM vectorizes no strict operation. This has it do so in the loops where
/// vectors raise just what the scalars would.
struct VectorizeStrictLoops : llvm::PassInfoMixin<VectorizeStrictLoops> {
  llvm::PreservedAnalyses run(llvm::Function &function,
                              llvm::FunctionAnalysisManager &analyses);
};

/// A plugin that adds these passes, which is the only way into the LLVM
/// pipeline that Flang builds. The adders may add more at its start and its
/// end.
using PassAdder = std::function<void(llvm::ModulePassManager &)>;
llvm::Expected<llvm::PassPlugin> loadOwnPlugin(bool vectorizes,
                                               bool usesVectorMath,
                                               PassAdder addEarly,
                                               PassAdder addLast);

} // namespace spruce

#endif // SPRUCE_LLVM_PASSES_H
