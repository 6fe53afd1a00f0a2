//===- ShareNests.cpp - Which nests run in parallel, and where ------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#define GEN_PASS_DEF_REQUESTPARALLELISM
#define GEN_PASS_DEF_SHARENESTS
#include "../Loops/Nests/Rewrites.h"
#include "Candidate.h"
#include "Kernels.h"
#include "Parts.h"
#include "Regions.h"
#include "mlir/Transforms/RegionUtils.h"
#include "spruce/Analysis/Walks.h"
#include "spruce/Parallel/Passes.h"
#include "spruce/Support/Recipes.h"
#include "spruce/Support/TripPreview.h"
#include "spruce/Tuning/Parallel.h"
#include "spruce/Tuning/Tuning.h"

#include <set>

using namespace mlir;
using namespace spruce;
using namespace spruce::parallel;

/// Takes `nest` out of the branches that only skip it where it has no trips, so
/// that it can meet its neighbours.
static void leaveGuards(NestOp nest) {
  Operation *outermost = nest;
  while (outermost->getParentOp()->hasAttr(marks::hasTrips)) {
    for (Operation *op = outermost->getPrevNode(); op; op = op->getPrevNode())
      if (!op->hasTrait<OpTrait::ConstantLike>())
        return;
    outermost = outermost->getParentOp();
  }
  for (Operation *op = nest; op != outermost; op = op->getParentOp()) {
    op->getParentOp()->removeAttr(marks::hasTrips);
    while (Operation *constant = op->getPrevNode())
      constant->moveBefore(outermost);
  }
  if (outermost != nest)
    nest->moveBefore(outermost);
}

/// Loads ahead of `nest` the scalars and descriptors that it only reads. They
/// then reach threads and devices by value.
static void loadAhead(CodeBuilder &builder, NestOp nest,
                      LoopVariation &variation, MemoryAnalysis &analysis) {
  TripPreview ahead(builder, variation);
  SmallVector<std::pair<Value, Value>> copies;
  for (auto load : collect<fir::LoadOp>(nest))
    if ((isa<fir::BaseBoxType>(load.getType()) ||
         fir::isa_trivial(load.getType())) &&
        variation.get(load).canHoist() && !variation.getOrigin(load))
      copies.emplace_back(load, ahead.get(variation.getRepresentative(load)));
  for (auto [load, copy] : copies)
    load.replaceAllUsesWith(copy);
}

namespace {
/// Finds the outermost nests of a module that can run in parallel.
class Chooser {
public:
  Chooser(const ModuleFacts &facts, const CostModel &costs,
          KernelMaker *kernels)
      : facts(facts), costs(costs), kernels(kernels), callees(facts) {}

  void visit(Operation *op);
  /// Tells of the statements and loops that have got no candidate.
  void explain();

  SmallVector<Candidate, 0> chosen;

private:
  std::string tryChoosing(NestOp nest);
  void keepUsefulIndices(NestOp nest, Sharing &sharing,
                         MemoryAnalysis &analysis);

  const ModuleFacts &facts;
  const CostModel &costs;
  KernelMaker *kernels;
  Callees callees;
  /// A statement has several nests. The first reason for each is enough.
  llvm::MapVector<Location, std::string> reasons;
  DenseSet<Location> parallelPlaces;
};
} // namespace

void Chooser::keepUsefulIndices(NestOp nest, Sharing &sharing,
                                MemoryAnalysis &analysis) {
  // A short loop stays whole, to be unrolled.
  if (!nest->hasAttr(marks::pieces) &&
      ParallelRequest::at(nest).unlessForced(true, false))
    llvm::erase_if(sharing.indices,
                   [&](unsigned place) { return isUnrolled(nest, place); });
  if (nest.getScheduled())
    return;
  SmallVector<double, 3> cost = getIndexCosts(nest, nest, analysis, costs);
  llvm::sort(sharing.indices, [&](unsigned a, unsigned b) {
    return std::pair(-cost[a], a) < std::pair(-cost[b], b);
  });
}

/// Returns why not, if not.
std::string Chooser::tryChoosing(NestOp nest) {
  ParallelRequest request = ParallelRequest::at(nest);
  Candidate candidate = {nest, {}, {}, {}};
  {
    MemoryAnalysis analysis(facts);
    IterationSpace space(nest, analysis);
    IterationSpace::Assumptions assumed;
    Sharing &sharing = candidate.sharing =
        findSharing(nest, space, analysis, callees, assumed);
    if (!sharing.obstacle.empty())
      return sharing.obstacle;
    keepUsefulIndices(nest, sharing, analysis);
    if (sharing.indices.empty())
      return "it has too few trips";
    leaveGuards(nest);
    CodeBuilder builder(nest);
    candidate.work = estimateWork(builder, nest, space.getVariation(), facts);
    // On a device, a small statement may have to follow its data.
    if (!kernels && !nest->hasAttr(marks::pieces) &&
        fir::getIntIfConstant(candidate.work.total).value_or(INT64_MAX) <
            request.getLeastWork())
      return "it has too little work";
    candidate.isPossible = emitTest(builder, space, assumed);
    loadAhead(builder, nest, space.getVariation(), analysis);
  }
  eraseUnused(nest);
  if (kernels)
    candidate.hostReason = kernels->prepare(candidate);
  chosen.push_back(std::move(candidate));
  return {};
}

void Chooser::visit(Operation *op) {
  if (!ParallelRequest::at(op))
    return;
  if (auto nest = dyn_cast<NestOp>(op)) {
    if (nest->hasAttr(marks::cold))
      return;
    // The other nests are parts of something that has had its chance.
    bool isOwn = isDoNest(nest) || nest.getScheduled();
    if (!isOwn && (!nest.getInits().empty() || !holds<NestOp>(nest) ||
                   nest->hasAttr(marks::joined)))
      return;
    std::string reason = nest.getInits().empty() ? tryChoosing(nest) : "";
    if (reason.empty() && nest.getInits().empty())
      return void(parallelPlaces.insert(nest.getLoc()));
    if (isOwn)
      reasons.try_emplace(nest.getLoc(), reason);
    if (!isDoNest(nest))
      return;
  }
  for (Region &region : op->getRegions().take_front(
           op->hasAttr(marks::ifLarge) ? 1 : op->getNumRegions())) {
    SmallVector<Operation *> holders;
    for (Operation &inner : region.getOps())
      if (inner.getNumRegions() != 0)
        holders.push_back(&inner);
    for (Operation *inner : holders)
      visit(inner);
  }
}

void Chooser::explain() {
  for (const auto &[loc, reason] : reasons)
    if (!parallelPlaces.contains(loc))
      tellSerial(loc, reason);
}

/// A branch on the size of the work keeps the loops around it from being
/// restructured. Where all such tests in `nest` can be made ahead of it, this
/// gives it a version with none. Returns whether it did.
static bool tryTestingAhead(NestOp nest, const ModuleFacts &facts) {
  SmallVector<fir::IfOp> tests;
  nest->walk<WalkOrder::PreOrder>([&](fir::IfOp branch) {
    if (!branch->hasAttr(marks::ifLarge))
      return WalkResult::advance();
    tests.push_back(branch);
    return WalkResult::skip();
  });
  if (tests.empty() || nest.getNumResults() != 0 ||
      countOperations(nest) > tuning::maxSerialVersionSize)
    return false;
  CodeBuilder builder(nest);
  IRMapping copies;
  auto serial = cast<NestOp>(builder.clone(*nest, copies));
  Values conditions;
  for (fir::IfOp test : tests)
    conditions.push_back(copies.lookupOrDefault(test.getCondition()));
  keepSerialForms(serial);
  Value isAnyLarge;
  {
    // The forms differ in nothing that a test could read.
    MemoryAnalysis analysis(facts);
    LoopVariation variation(serial, analysis);
    if (findObstacleToReordering(serial, facts).empty() &&
        llvm::all_of(conditions, [&](Value each) {
          return variation.get(each).canHoist();
        })) {
      builder.setInsertionPoint(serial);
      TripPreview ahead(builder, variation);
      isAnyLarge = builder.boolean(false);
      for (Value condition : conditions)
        isAnyLarge = builder.either(isAnyLarge, ahead.get(condition));
    }
  }
  if (!isAnyLarge) {
    serial.erase();
    return false;
  }
  eraseUnused(serial);
  builder.setInsertionPoint(serial);
  auto branch = builder.make<fir::IfOp>(isAnyLarge, /*withElseRegion=*/true);
  nest->moveBefore(branch.getThenRegion().front().getTerminator());
  serial->moveBefore(branch.getElseRegion().front().getTerminator());
  return true;
}

static void report(ArrayRef<Candidate> group, bool isKernel,
                   std::set<std::pair<const void *, bool>> &told) {
  for (const Candidate &member : group) {
    Location loc = member.nest->getLoc();
    if (!told.insert({loc.getAsOpaquePointer(), isKernel}).second)
      continue;
    std::string text =
        isKernel ? "runs on the device, if it is large or its data is there"
                 : "runs on threads, if it is large";
    if (!matchPattern(member.isPossible, m_One()))
      text += ", and a run-time test finds its variables apart";
    if (group.size() > 1 && !member.nest->hasAttr(marks::pieces))
      text +=
          ", in one region with " + std::to_string(group.size() - 1) + " more";
    if (!member.hostReason.empty())
      text += ", but not on the device, since " + member.hostReason;
    tellParallel(loc, text);
  }
}

namespace {
struct RequestParallelism
    : spruce::impl::RequestParallelismBase<RequestParallelism> {
  using Base::Base;

  void runOnOperation() override {
    if (canUseEmbeddedRoutines(getOperation()))
      ParallelRequest{device ? Workplace::Device : Workplace::Threads, threads,
                      forcedWork, ordered}
          .attachTo(getOperation());
  }
};

struct ShareNests : spruce::impl::ShareNestsBase<ShareNests> {
  void runOnOperation() override {
    ModuleOp module = getOperation();
    auto &facts = getAnalysis<ModuleFacts>();
    fuseBeforeSharing(module, facts, getAnalysis<CostModel>());
    std::optional<KernelMaker> kernels;
    if (ParallelRequest::at(module).place == Workplace::Device)
      kernels.emplace(module, facts);
    Chooser chooser(facts, getAnalysis<CostModel>(),
                    kernels ? &*kernels : nullptr);
    auto procedures = llvm::to_vector(module.getOps<func::FuncOp>());
    for (func::FuncOp procedure : procedures)
      if (!kernels || !isBorrowed(procedure))
        chooser.visit(procedure);
    chooser.explain();

    auto builder = CodeBuilder::forModule(module);
    std::set<std::pair<const void *, bool>> told;
    for (ArrayRef<Candidate> rest = chooser.chosen; !rest.empty();) {
      bool isKernel = kernels && rest.front().hostReason.empty();
      size_t count = 1;
      // Data comes back from a device between regions.
      while (!kernels && count < rest.size() &&
             tryJoining(rest.take_front(count), rest[count], facts))
        ++count;
      report(rest.take_front(count), isKernel, told);
      if (isKernel)
        kernels->launch(builder, rest.front());
      else
        shareAmongThreads(builder, rest.take_front(count), facts);
      rest = rest.drop_front(count);
    }
    for (func::FuncOp procedure : procedures) {
      if (!kernels)
        procedure.walk<WalkOrder::PreOrder>([&](NestOp nest) {
          return isDoNest(nest) && tryTestingAhead(nest, facts)
                     ? WalkResult::skip()
                     : WalkResult::advance();
        });
      markSharedStorage(procedure);
    }
    if (kernels)
      kernels->handOver(builder);
  }
};
} // namespace
