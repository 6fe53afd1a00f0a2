//===- PrefetchTiles.cpp - Fetch the next tile of a blocked nest ----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A tile is a short run of elements from each of many columns. The processor's
// prefetcher follows few columns at once, and a run ends before it has caught
// on. So each trip of a tile's outer loop asks for one run of the next tile.
// A prefetch neither faults nor changes a value, so any address will do.
//
//===----------------------------------------------------------------------===//

#include "spruce/LLVM/Passes.h"
#include "spruce/Tuning/Tuning.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/OptimizationRemarkEmitter.h"
#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/ScalarEvolutionExpander.h"

using namespace llvm;
using namespace spruce;

namespace {

/// The run of an array that one trip of a tile's outer loop fetches.
struct TileRun {
  const SCEV *address, *bytes, *columnBytes;
};

/// Takes it that no narrow index wraps, which LLVM seldom proves for a step
/// that is a variable. At worst that misdirects a prefetch.
struct IndexWidener : SCEVRewriteVisitor<IndexWidener> {
  using SCEVRewriteVisitor::SCEVRewriteVisitor;
  const SCEV *visitSignExtendExpr(const SCEVSignExtendExpr *extended) {
    auto *index = dyn_cast<SCEVAddRecExpr>(extended->getOperand());
    if (!index || !index->isAffine())
      return extended;
    SmallVector<const SCEV *> parts;
    for (const SCEV *part : index->operands())
      parts.push_back(visit(SE.getSignExtendExpr(part, extended->getType())));
    return SE.getAddRecExpr(parts, index->getLoop(), SCEV::FlagAnyWrap);
  }
};

/// Two loops that may go through a tile, and the loop that goes to the next.
class TileNest {
public:
  TileNest(Loop &inner, ScalarEvolution &evolution)
      : inner(inner), outer(*inner.getParentLoop()),
        tiles(*outer.getParentLoop()), evolution(evolution) {}
  /// One run for each array of which the nest takes tiles.
  SmallVector<TileRun> findRuns();

private:
  std::optional<TileRun> findRun(const SCEV *address);
  bool isOneTileWide(Loop &loop, const SCEV *step, const SCEV *tileStep);

  Loop &inner, &outer, &tiles;
  ScalarEvolution &evolution;
};

/// What to fetch before an inner loop, as values.
struct TileFetch {
  Instruction *place;
  SmallVector<Value *> addresses;
  Value *bytes, *columnBytes;
};

} // namespace

/// Takes a loop's steps out of an address, and returns the size of one.
static const SCEV *takeStep(const SCEV *&address, const Loop &loop) {
  auto *steps = dyn_cast<SCEVAddRecExpr>(address);
  if (!steps || steps->getLoop() != &loop || !steps->isAffine())
    return nullptr;
  address = steps->getStart();
  return steps->getOperand(1);
}

/// Whether a loop ends where the next tile starts, or is cut short by MIN.
bool TileNest::isOneTileWide(Loop &loop, const SCEV *step,
                             const SCEV *tileStep) {
  const SCEV *repeats = evolution.getBackedgeTakenCount(&loop);
  if (!evolution.isLoopInvariant(repeats, &tiles))
    return SCEVExprContains(repeats, IsaPred<SCEVSMinExpr, SCEVUMinExpr>);
  const SCEV *trips =
      evolution.getTripCountFromExitCount(repeats, step->getType(), &loop);
  return evolution.getMulExpr(trips, step) == tileStep;
}

std::optional<TileRun> TileNest::findRun(const SCEV *address) {
  address = IndexWidener(evolution).visit(address);
  const SCEV *innerStep = takeStep(address, inner);
  const SCEV *outerStep = takeStep(address, outer);
  const SCEV *tileStep = takeStep(address, tiles);
  if (!innerStep || !outerStep || !tileStep ||
      !evolution.isLoopInvariant(innerStep, &outer) ||
      !(isOneTileWide(inner, innerStep, tileStep) ||
        isOneTileWide(outer, outerStep, tileStep)))
    return std::nullopt;

  auto isElement = [](const SCEV *step) {
    auto *constant = dyn_cast<SCEVConstant>(step);
    return constant && constant->getAPInt().ult(tuning::usualLineBytes);
  };
  bool goesDown = isElement(innerStep);
  if (goesDown == isElement(outerStep))
    return std::nullopt;
  Loop &down = goesDown ? inner : outer;
  const SCEV *element = goesDown ? innerStep : outerStep;
  const SCEV *column = goesDown ? outerStep : innerStep;
  const SCEV *trips = evolution.getTripCountFromExitCount(
      evolution.getBackedgeTakenCount(&down), element->getType(), &down);
  const SCEV *nextTile =
      evolution.getAddRecExpr(evolution.getAddExpr(address, tileStep), tileStep,
                              &tiles, SCEV::FlagAnyWrap);
  return TileRun{
      evolution.getAddRecExpr(nextTile, column, &outer, SCEV::FlagAnyWrap),
      evolution.getMulExpr(trips, element), column};
}

SmallVector<TileRun> TileNest::findRuns() {
  for (Loop *loop : {&inner, &outer})
    if (!evolution.hasLoopInvariantBackedgeTakenCount(loop) ||
        !evolution.isLoopInvariant(evolution.getBackedgeTakenCount(loop),
                                   &outer))
      return {};
  SmallVector<TileRun> runs;
  SmallPtrSet<const SCEV *, 8> arrays;
  for (BasicBlock *block : inner.blocks())
    for (Instruction &access : *block)
      if (Value *pointer = getLoadStorePointerOperand(&access))
        if (std::optional<TileRun> run = findRun(evolution.getSCEV(pointer)))
          if (arrays.insert(evolution.getPointerBase(run->address)).second)
            runs.push_back(*run);
  return runs;
}

/// Computes the runs' addresses and sizes ahead of the inner loop.
static std::optional<TileFetch> planFetch(Loop &inner,
                                          ScalarEvolution &evolution) {
  if (!inner.isLoopSimplifyForm() || !inner.isInnermost() ||
      inner.getLoopDepth() < 3)
    return std::nullopt;
  SmallVector<TileRun> runs = TileNest(inner, evolution).findRuns();
  if (runs.empty() || runs.size() > tuning::maxPrefetchedArrays)
    return std::nullopt;
  const SCEV *bytes = runs[0].bytes, *columnBytes = runs[0].columnBytes;
  for (const TileRun &run : runs) {
    bytes = evolution.getUMaxExpr(bytes, run.bytes);
    columnBytes = evolution.getUMaxExpr(columnBytes, run.columnBytes);
  }
  if (evolution.getUnsignedRangeMin(bytes).ugt(tuning::maxPrefetchedRunBytes) ||
      evolution.getUnsignedRangeMax(columnBytes)
          .ult(tuning::minPrefetchedColumnBytes))
    return std::nullopt;

  Instruction *place = inner.getLoopPreheader()->getTerminator();
  SCEVExpander expander(evolution, "tile");
  expander.disableCanonicalMode();
  if (!all_of(runs, [&](const TileRun &run) {
        return expander.isSafeToExpandAt(run.address, place) &&
               expander.isSafeToExpandAt(run.bytes, place);
      }))
    return std::nullopt;
  auto expand = [&](const SCEV *value) {
    return expander.expandCodeFor(value, value->getType(), place);
  };
  TileFetch fetch{place, {}, expand(bytes), expand(columnBytes)};
  for (const TileRun &run : runs)
    fetch.addresses.push_back(expand(run.address));
  return fetch;
}

static void emitFetch(const TileFetch &fetch) {
  IRBuilder<> builder(fetch.place);
  auto size = [&](uint64_t bytes) {
    return ConstantInt::get(fetch.bytes->getType(), bytes);
  };
  Value *lastByte =
      builder.CreateFreeze(builder.CreateSub(fetch.bytes, size(1)));
  Value *pays = builder.CreateAnd(
      builder.CreateICmpULT(lastByte, size(tuning::maxPrefetchedRunBytes)),
      builder.CreateICmpUGE(builder.CreateFreeze(fetch.columnBytes),
                            size(tuning::minPrefetchedColumnBytes)));
  Value *line = size(tuning::usualLineBytes);
  Value *lines = builder.CreateAdd(builder.CreateUDiv(lastByte, line), size(1));
  Instruction *guarded =
      SplitBlockAndInsertIfThen(pays, fetch.place, /*Unreachable=*/false);
  auto [body, index] =
      SplitBlockAndInsertSimpleForLoop(lines, guarded->getIterator());

  builder.SetInsertPoint(body);
  Value *offset = builder.CreateMul(index, line);
  // For reading, into every level of the data cache.
  for (Value *address : fetch.addresses)
    builder.CreateIntrinsic(Intrinsic::prefetch, address->getType(),
                            {builder.CreatePtrAdd(address, offset),
                             builder.getInt32(0), builder.getInt32(3),
                             builder.getInt32(1)});
  LLVMContext &context = builder.getContext();
  MDNode *staysRolled =
      MDNode::get(context, MDString::get(context, "llvm.loop.unroll.disable"));
  body->getParent()->getTerminator()->setMetadata(
      LLVMContext::MD_loop,
      makePostTransformationMetadata(context, nullptr, {}, staysRolled));
}

PreservedAnalyses PrefetchTiles::run(Function &function,
                                     FunctionAnalysisManager &analyses) {
  if (!function.getParent()->getTargetTriple().isX86())
    return PreservedAnalyses::all();
  auto &evolution = analyses.getResult<ScalarEvolutionAnalysis>(function);
  auto &remarks =
      analyses.getResult<OptimizationRemarkEmitterAnalysis>(function);
  SmallVector<TileFetch> fetches;
  for (Loop *loop :
       analyses.getResult<LoopAnalysis>(function).getLoopsInPreorder()) {
    std::optional<TileFetch> fetch = planFetch(*loop, evolution);
    if (!fetch)
      continue;
    fetches.push_back(*fetch);
    remarks.emit([&] {
      return OptimizationRemark("spruce-array", "PrefetchTiles",
                                loop->getLoopLatch()->getTerminator())
             << "nest prefetches its next tile";
    });
  }
  // New blocks would outdate the analyses, so they come last.
  for (const TileFetch &fetch : fetches)
    emitFetch(fetch);
  return fetches.empty() ? PreservedAnalyses::all() : PreservedAnalyses::none();
}
