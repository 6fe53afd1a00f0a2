//===- ReleaseStack.cpp - Give back stack taken in loops ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#define GEN_PASS_DEF_RELEASESTACK
#include "flang/Optimizer/Builder/FIRBuilder.h"
#include "mlir/Analysis/CFGLoopInfo.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "spruce/Memory/Passes.h"

using namespace mlir;

/// Code generation hoists every other allocation to the procedure's entry.
static bool movesStackPointer(Block &block) {
  return llvm::any_of(block.getOps<fir::AllocaOp>(), [](fir::AllocaOp alloca) {
    return alloca->getNumOperands() != 0;
  });
}

static Value saveStackAtStart(fir::FirOpBuilder &builder, Block *block) {
  builder.setInsertionPointToStart(block);
  return builder.genStackSave(block->front().getLoc());
}

/// Nothing allocated in one trip is live in the next: it does not dominate the
/// header. A latch may also leave the loop, so the edge gets its own block.
static void releaseOnBackEdges(fir::FirOpBuilder &builder, Block *header,
                               ArrayRef<Block *> latches) {
  Value saved = saveStackAtStart(builder, header);
  Location loc = saved.getLoc();
  Block *edge = builder.createBlock(
      header->getParent(), std::next(latches.back()->getIterator()),
      header->getArgumentTypes(),
      SmallVector<Location>(header->getNumArguments(), loc));
  builder.genStackRestore(loc, saved);
  auto branch =
      cf::BranchOp::create(builder, loc, header, edge->getArguments());
  for (Block *latch : latches) {
    Operation *terminator = latch->getTerminator();
    for (BlockOperand &successor : terminator->getBlockOperands())
      if (successor.get() == header)
        successor.set(edge);
    if (Attribute directives = terminator->removeAttr("loop_annotation"))
      branch->setAttr("loop_annotation", directives);
  }
}

static void releaseInLoops(fir::FirOpBuilder &builder, Region &region) {
  DominanceInfo dominance;
  CFGLoopInfo loops(dominance.getDomTree(&region));
  llvm::MapVector<Block *, SmallVector<Block *>> latchesByHeader;
  for (Block &block : region) {
    if (!movesStackPointer(block))
      continue;
    // A trip that leaves an inner loop skips that loop's back edge.
    for (CFGLoop *loop = loops.getLoopFor(&block);
         loop && !latchesByHeader.contains(loop->getHeader());
         loop = loop->getParentLoop())
      loop->getLoopLatches(latchesByHeader[loop->getHeader()]);
  }
  for (auto &[header, latches] : latchesByHeader)
    releaseOnBackEdges(builder, header, latches);
}

static void releaseAtYields(fir::FirOpBuilder &builder, Region &body) {
  Value saved = saveStackAtStart(builder, &body.front());
  for (auto yield : body.getOps<omp::YieldOp>()) {
    builder.setInsertionPoint(yield);
    builder.genStackRestore(yield.getLoc(), saved);
  }
}

namespace {
struct ReleaseStack : spruce::impl::ReleaseStackBase<ReleaseStack> {
  void runOnOperation() override {
    getOperation()->walk([&](Region *region) {
      if (llvm::none_of(*region, movesStackPointer))
        return;
      OpBuilder inRegion(*region);
      fir::FirOpBuilder builder(inRegion, region->getParentOp());
      if (!region->hasOneBlock())
        releaseInLoops(builder, *region);
      if (isa<omp::LoopNestOp>(region->getParentOp()))
        releaseAtYields(builder, *region);
    });
  }
};
} // namespace
