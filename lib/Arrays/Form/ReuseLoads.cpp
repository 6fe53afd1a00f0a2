//===- ReuseLoads.cpp - Load each bound and descriptor once ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#define GEN_PASS_DEF_REUSELOADS
#include "spruce/Arrays/ReuseLoads.h"
#include "Extents.h"
#include "spruce/Analysis/MemoryAnalysis.h"
#include "spruce/Arrays/Passes.h"
#include "spruce/Tuning/Tuning.h"

using namespace mlir;
using namespace spruce;

namespace {
struct Available {
  Access access;
  Value value;
};
using Table = SmallVector<Available, 0>;
} // namespace

static std::optional<Access> getIfWorthReusing(fir::LoadOp load,
                                               MemoryAnalysis &analysis) {
  if (!isa<IntegerType, fir::BaseBoxType>(load.getType()))
    return std::nullopt;
  Access access = analysis.getAccesses(load).front();
  if (!access.root.isUserVariable() || access.root.isVolatile)
    return std::nullopt;
  return access;
}

static void visit(Block &block, Table table, MemoryAnalysis &analysis,
                  SmallVectorImpl<Operation *> &dead) {
  for (Operation &op : block) {
    if (auto load = dyn_cast<fir::LoadOp>(op)) {
      if (std::optional<Access> access = getIfWorthReusing(load, analysis)) {
        auto *known = llvm::find_if(table, [&](const Available &each) {
          return each.value.getType() == load.getType() &&
                 each.access.hasSamePlaceAs(*access);
        });
        Value value = known == table.end() ? load : known->value;
        if (value != load) {
          load.replaceAllUsesWith(value);
          dead.push_back(load);
          table.erase(known);
        } else if (table.size() == tuning::maxAvailableLoads) {
          table.erase(table.begin());
        }
        table.push_back({std::move(*access), value});
        continue;
      }
    }

    if (!table.empty()) {
      SmallVector<Access, 0> writes = analysis.getAccesses(&op);
      llvm::erase_if(writes, [](const Access &each) { return !each.isWrite; });
      llvm::erase_if(table, [&](const Available &each) {
        return mayConflict(each.access, writes);
      });
    }
    // A region that is outlined, or runs on other threads, starts afresh.
    for (Region &region : op.getRegions())
      for (Block &inner : region)
        visit(inner, runsInPlace(&op) ? table : Table(), analysis, dead);
  }
}

void spruce::reuseLoads(func::FuncOp procedure, const ModuleFacts &facts) {
  SmallVector<Operation *> dead;
  MemoryAnalysis analysis(facts);
  for (Block &block : procedure.getBody())
    visit(block, {}, analysis, dead);
  for (Operation *load : dead)
    load->erase();
}

/// Loads ahead of `loop` the descriptors that it would load for each element.
/// Their arrays can then be tested for overlap, and compared with a
/// neighbour's.
static void hoistOutOf(Operation *loop, const ModuleFacts &facts) {
  while (loop->getParentOp()->hasAttr(marks::hasTrips))
    loop = loop->getParentOp();
  MemoryAnalysis analysis(facts);
  std::optional<SmallVector<Access, 0>> inside;
  for (auto load : collect<fir::LoadOp>(loop)) {
    if (!isa<fir::BaseBoxType>(load.getType()))
      continue;
    if (!inside) {
      inside = analysis.getAccesses(loop);
      llvm::erase_if(*inside, [](const Access &each) { return !each.isWrite; });
    }
    SmallVector<Operation *> chain = {load};
    while (isDefinedIn(chain.back()->getOperand(0), loop)) {
      auto part =
          chain.back()->getOperand(0).getDefiningOp<hlfir::DesignateOp>();
      if (!part || part->getNumOperands() != 1)
        break;
      chain.push_back(part);
    }
    if (isDefinedIn(chain.back()->getOperand(0), loop) ||
        !llvm::all_of(
            chain, [&](Operation *op) { return analysis.canSpeculate(op); }) ||
        mayConflict(analysis.getAccesses(load), *inside))
      continue;
    for (Operation *op : llvm::reverse(chain))
      op->moveBefore(loop);
  }
}

namespace {
struct ReuseLoads : spruce::impl::ReuseLoadsBase<ReuseLoads> {
  void runOnOperation() override {
    for (Operation *loop : collect<SweepOp, NestOp>(getOperation()))
      if (isa<SweepOp>(loop) || !holds<CallOpInterface>(loop))
        hoistOutOf(loop, getAnalysis<ModuleFacts>());
    for (auto procedure : getOperation().getOps<func::FuncOp>()) {
      reuseLoads(procedure, getAnalysis<ModuleFacts>());
      simplifyExtents(procedure, getAnalysis<ModuleFacts>());
    }
  }
};
} // namespace
