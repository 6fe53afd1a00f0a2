//===- KeepLoopIndices.cpp - The final indices of a LOOP construct --------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// OpenMP makes the indices of LOOP LASTPRIVATE, and lowering makes them
// PRIVATE.
//
//===----------------------------------------------------------------------===//

#include "Counter.h"
#include "flang/Optimizer/Support/InternalNames.h"
#include "spruce/Analysis/Values.h"
#include "spruce/OpenMP/LoopIndices.h"
#include "spruce/OpenMP/Passes.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/Path.h"

namespace spruce {
#define GEN_PASS_DEF_KEEPLOOPINDICES
#include "spruce/OpenMP/Passes.h.inc"
} // namespace spruce

using namespace mlir;
using namespace spruce;
using namespace spruce::openmp;

std::string spruce::openmp::identifyIndex(StringRef path, unsigned line,
                                          StringRef name) {
  return (llvm::sys::path::filename(path) + ":" + Twine(line) + ":" + name)
      .str();
}

/// The loop's copy of the variable that takes the values of `index`.
static hlfir::DeclareOp findIndexCopy(omp::LoopNestOp nest, Value index) {
  for (auto assign : nest.getRegion().getOps<hlfir::AssignOp>())
    if (stripConversions(assign.getRhs()) == index)
      return assign.getLhs().getDefiningOp<hlfir::DeclareOp>();
  return nullptr;
}

/// Threads would contend for a variable that is stored to no purpose.
static bool isOnlyAnIndex(Value variable) {
  auto declare = variable.getDefiningOp<hlfir::DeclareOp>();
  return declare && declare.getMemref().getDefiningOp<fir::AllocaOp>() &&
         declare.getMemref().hasOneUse() &&
         llvm::all_of(declare->getUsers(), llvm::IsaPred<omp::LoopOp>);
}

static void storeFinalIndices(ModuleBuilder &builder, omp::LoopOp loop,
                              const llvm::StringSet<> &listed) {
  auto nest = cast<omp::LoopNestOp>(loop.getWrappedLoop());
  auto place = loop.getLoc()->findInstanceOf<FileLineColLoc>();
  auto clauses = cast<omp::BlockArgOpenMPOpInterface>(*loop);
  Counter count(builder, loop.getLoc());
  // Every thread stores the value. The loop's barrier then keeps a late one
  // from undoing what follows the loop.
  builder.setInsertionPoint(loop);
  for (auto [i, index] : llvm::enumerate(nest.getIVs())) {
    hlfir::DeclareOp copy = findIndexCopy(nest, index);
    if (!copy)
      continue;
    std::string name =
        fir::NameUniquer::deconstruct(copy.getUniqName()).second.name;
    if (place && listed.contains(
                     identifyIndex(place.getFilename(), place.getLine(), name)))
      continue;
    for (auto [original, argument] :
         llvm::zip(loop.getPrivateVars(), clauses.getPrivateBlockArgs()))
      if (argument == copy.getMemref() && !isOnlyAnIndex(original))
        builder.createStoreWithConvert(
            loop.getLoc(), count.getIndex(nest, i, count.getTripCount(nest, i)),
            original);
  }
}

namespace {
struct KeepLoopIndices : spruce::impl::KeepLoopIndicesBase<KeepLoopIndices> {
  using Base::Base;

  void runOnOperation() override {
    SymbolTable symbols(getOperation());
    ModuleBuilder builder(getOperation(), symbols);
    llvm::StringSet<> listed;
    listed.insert_range(privateIndices);
    for (auto loop : collect<omp::LoopOp>(getOperation()))
      storeFinalIndices(builder, loop, listed);
  }
};
} // namespace
