//===- HoistDescriptors.cpp - Load a pointer once for a whole loop --------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#define GEN_PASS_DEF_HOISTDESCRIPTORS
#include "mlir/IR/Iterators.h"
#include "spruce/Loops/Passes.h"
#include "spruce/Support/TripPreview.h"

using namespace mlir;
using namespace spruce;

/// LLVM hoists other loads itself. It cannot tell that one under a condition is
/// safe, or what a copy of a string or a record leaves alone. A pointer's
/// descriptor is needed ahead for the test of strides. In a loop of many
/// accesses, LLVM gives up.
static bool isWorthHoisting(fir::LoadOp load, fir::DoLoopOp innermost,
                            bool hasCopies, bool isCrowded) {
  Type type = load.getType();
  if (isa<fir::BoxType>(type))
    return fir::getBoxRank(type) != 0 &&
           (fir::isPointerType(type) || hasCopies || isCrowded ||
            load->getParentOp() != innermost);
  Value variable = load.getMemref();
  if (auto declare = variable.getDefiningOp<hlfir::DeclareOp>())
    variable = declare.getMemref();
  if (isCrowded && fir::isa_trivial(type))
    return !variable.getDefiningOp<fir::AllocaOp>();
  return fir::isa_trivial(type) && load->getParentOp() != innermost &&
         !isa_and_nonnull<fir::AllocaOp, fir::AddrOfOp>(
             variable.getDefiningOp());
}

/// Those of all its trips, if LLVM will unroll `loop` into the one around it.
static size_t countAccesses(fir::DoLoopOp loop) {
  auto first = fir::getIntIfConstant(loop.getLowerBound());
  auto last = fir::getIntIfConstant(loop.getUpperBound());
  uint64_t span = first && last ? uint64_t(*last) - *first : UINT64_MAX;
  return collect<fir::LoadOp, fir::StoreOp>(loop).size() *
         (span < tuning::longestUnrolled ? span + 1 : 1);
}

static SmallVector<fir::LoadOp> findHoistable(fir::DoLoopOp innermost,
                                              LoopVariation &variation) {
  SmallVector<fir::LoadOp> loads = collect<fir::LoadOp>(innermost);
  bool hasCopies =
      holds<hlfir::AssignOp, fir::CopyOp, LLVM::MemcpyOp, LLVM::MemmoveOp>(
          innermost);
  bool isCrowded = countAccesses(innermost) > tuning::crowdedLoopAccesses;
  llvm::erase_if(loads, [&](fir::LoadOp load) {
    return !isWorthHoisting(load, innermost, hasCopies, isCrowded) ||
           !variation.get(load).canHoist();
  });
  return loads;
}

/// Callers in C pass null for a scalar that a procedure will not use.
static Value loadAhead(CodeBuilder &builder, fir::LoadOp load,
                       TripPreview &ahead) {
  Value variable = load.getMemref();
  while (auto part = variable.getDefiningOp<hlfir::DesignateOp>())
    variable = part.getMemref();
  if (!fir::isa_trivial(load.getType()) ||
      !variable.getDefiningOp<hlfir::DeclareOp>())
    return ahead.get(load);
  Value address = ahead.get(load.getMemref());
  return builder.chooseOne(
      builder.isNotNull(builder.addressOf(ahead.get(variable))), load.getType(),
      [&] { return builder.load(address); },
      [&]() -> Value { return builder.make<fir::ZeroOp>(load.getType()); });
}

static void hoistLoads(CodeBuilder &builder, fir::DoLoopOp loop,
                       ArrayRef<fir::LoadOp> loads, LoopVariation &variation) {
  TripPreview ahead(builder, variation);
  Values hoisted = llvm::map_to_vector<4>(
      loads, [&](fir::LoadOp load) { return loadAhead(builder, load, ahead); });
  for (auto [load, value] : llvm::zip(loads, hoisted))
    load->replaceAllUsesWith(ValueRange(value));
  loop->walk<WalkOrder::PostOrder, ReverseIterator>([&](Operation *op) {
    if (op->getNumRegions() == 0 && isOpTriviallyDead(op))
      op->erase();
  });
}

/// What is safe anywhere goes ahead of the whole nest.
static void hoistFromNest(fir::DoLoopOp innermost, const ModuleFacts &facts) {
  fir::DoLoopOp nest = innermost;
  while (auto outer = dyn_cast<fir::DoLoopOp>(nest->getParentOp())) {
    if (llvm::any_of(*outer.getBody(), [&](Operation &op) {
          return &op != nest && op.getNumRegions() != 0;
        }))
      break;
    nest = outer;
  }
  MemoryAnalysis analysis(facts);
  LoopVariation variation(nest, analysis);
  CodeBuilder builder(nest);
  if (auto loads = findHoistable(innermost, variation); !loads.empty())
    hoistLoads(builder, nest, loads, variation);
}

static void hoistDescriptors(fir::DoLoopOp loop, const ModuleFacts &facts) {
  if (!isInnermost(loop) || loop->hasAttr(marks::cold))
    return;
  hoistFromNest(loop, facts);
  MemoryAnalysis analysis(facts);
  LoopVariation variation(loop, analysis, LoopVariation::Placement::Guarded);
  SmallVector<fir::LoadOp> loads = findHoistable(loop, variation);
  if (loads.empty())
    return;

  // A loop without trips leaves its DO variable at the first value.
  CodeBuilder builder(loop);
  Values ifEmpty = loop.getInitArgs();
  if (loop.getFinalValue())
    ifEmpty.insert(ifEmpty.begin(), loop.getLowerBound());
  Value hasTrips = builder.hasTrips(loop.getLowerBound(), loop.getUpperBound(),
                                    loop.getStep());
  auto hoist = [&] {
    hoistLoads(builder, loop, loads, variation);
    builder.moveHere(loop);
    return Values(loop->getResults());
  };
  builder.wrap(loop, [&] {
    return builder.choose(hasTrips, loop->getResultTypes(), hoist,
                          [&] { return ifEmpty; });
  });
}

namespace {
struct HoistDescriptors : spruce::impl::HoistDescriptorsBase<HoistDescriptors> {
  void runOnOperation() override {
    // OpenMP's passes look for the loops of these constructs where they are.
    for (auto loop : collect<fir::DoLoopOp>(getOperation()))
      if (!loop->getParentOfType<omp::WorkshareOp>() &&
          !loop->getParentOfType<omp::WorkdistributeOp>())
        hoistDescriptors(loop, getAnalysis<ModuleFacts>());
  }
};
} // namespace
