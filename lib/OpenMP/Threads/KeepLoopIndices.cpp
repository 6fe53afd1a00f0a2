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

#define GEN_PASS_DEF_KEEPLOOPINDICES
#include "../Regions/LoopNests.h"
#include "spruce/Flang/Conventions/Names.h"
#include "spruce/OpenMP/LoopIndices.h"
#include "spruce/OpenMP/Passes.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/Path.h"

using namespace mlir;
using namespace spruce;
using namespace spruce::openmp;

std::string openmp::identifyIndex(StringRef path, unsigned line,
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

/// Whether nothing reads the final value, for which threads would contend.
static bool isOnlyAnIndex(Value variable) {
  auto declare = variable.getDefiningOp<hlfir::DeclareOp>();
  return declare && declare.getMemref().getDefiningOp<fir::AllocaOp>() &&
         declare.getMemref().hasOneUse() &&
         llvm::all_of(declare->getUsers(), llvm::IsaPred<omp::LoopOp>);
}

static void storeFinalIndices(CodeBuilder &builder, omp::LoopOp loop,
                              const llvm::StringSet<> &listed) {
  auto nest = cast<omp::LoopNestOp>(loop.getWrappedLoop());
  Place place = getPlace(loop.getLoc());
  // Every thread stores the value. The loop's barrier then keeps a late one
  // from undoing what follows the loop.
  builder.moveTo(loop);
  for (auto [i, index] : llvm::enumerate(nest.getIVs())) {
    hlfir::DeclareOp copy = findIndexCopy(nest, index);
    if (!copy ||
        listed.contains(identifyIndex(
            place.file, place.line, flang::getSourceName(copy.getUniqName()))))
      continue;
    for (auto [original, argument] : llvm::zip(
             loop.getPrivateVars(), getClauses(loop).getPrivateBlockArgs()))
      if (argument == copy.getMemref() && !isOnlyAnIndex(original))
        builder.createStoreWithConvert(
            builder.loc,
            getIndex(builder, nest, i, getTripCount(builder, nest, i)),
            original);
  }
}

namespace {
struct KeepLoopIndices : spruce::impl::KeepLoopIndicesBase<KeepLoopIndices> {
  using Base::Base;

  void runOnOperation() override {
    auto builder = CodeBuilder::forModule(getOperation());
    llvm::StringSet<> listed;
    listed.insert_range(privateIndices);
    for (auto loop : collect<omp::LoopOp>(getOperation()))
      storeFinalIndices(builder, loop, listed);
  }
};
} // namespace
