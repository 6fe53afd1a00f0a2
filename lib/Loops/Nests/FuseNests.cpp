//===- FuseNests.cpp - Fuse neighbouring nests ----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

// Two nests of one shape become one, if each element that they share is used in
// the same iteration. Otherwise they may share their outer loop, with the
// second a few trips behind, so that it finds its columns in the cache.
//
// The fused nest is built first, and its own dependences say whether it stays.

#include "Rewrites.h"

using namespace mlir;
using namespace spruce;

namespace {
/// One of the two nests.
struct Part {
  NestOp nest;
  /// The nest, or the outermost of its guards.
  Operation *top = nullptr;
  /// The copies of its operations in the fused nest.
  IRMapping copies = {};
};

/// What the accesses of the two parts have to do with each other.
struct Relation {
  /// By how many trips of the outer loop the second must lag.
  int64_t lag = 0;
  bool isSameIteration = true;
  bool sharesElements = false;
  bool sharesScalars = false;
  size_t places = 0;
};

class NestFuser {
public:
  NestFuser(const Part &first, const Part &second, const Scheduling &scheduling)
      : parts{first, second}, facts(scheduling.facts), costs(scheduling.costs),
        isForced(scheduling.choice == PlanChoice::Fused), analysis(facts),
        builder(second.top) {}

  /// Returns the nest that replaces both, if there is one.
  NestOp run(bool mayLag);

private:
  bool shareAnArray();
  bool canMoveFirstDown();
  LinearForm getSpan(NestOp nest, unsigned place);
  NestOp getLeader();
  bool haveOneShape();
  bool suitOneBody();
  bool suitOneOuterLoop();
  void cloneBody(Part &part);
  NestOp emitWhole();
  NestOp emitOuter(int64_t lag);
  std::optional<Relation> relate(NestOp fused);
  NestOp tryWhole();
  NestOp tryOuter();

  Part parts[2];
  const ModuleFacts &facts;
  const CostModel &costs;
  bool isForced;
  MemoryAnalysis analysis;
  CodeBuilder builder;
};
} // namespace

bool NestFuser::shareAnArray() {
  DenseSet<const void *> arrays;
  for (const Access &access : analysis.getAccesses(parts[0].nest))
    if (!access.path.empty())
      arrays.insert(access.root.storage);
  return llvm::any_of(analysis.getAccesses(parts[1].nest),
                      [&](const Access &access) {
                        return arrays.contains(access.root.storage);
                      });
}

/// A call between the two may be a timer's, and stays between them.
bool NestFuser::canMoveFirstDown() {
  NestOp nest = parts[0].nest;
  SmallVector<Access, 0> own = analysis.getAccesses(nest);
  for (Operation *op = parts[0].top; op != parts[1].top;
       op = op->getNextNode()) {
    SmallVector<Access, 0> others = analysis.getAccesses(op);
    llvm::erase_if(
        others, [&](const Access &each) { return nest->isAncestor(each.op); });
    if (op != nest &&
        (isa<CallOpInterface, CheckOp>(op) ||
         holds<CallOpInterface, CheckOp>(op) || mayConflict(own, others)))
      return false;
  }
  return true;
}

LinearForm NestFuser::getSpan(NestOp nest, unsigned place) {
  // Without trips, the two need not agree on how many they lack.
  return assumePositive(analysis.getForm(nest.getLasts()[place]) -
                        analysis.getForm(nest.getFirsts()[place]) + 1);
}

static bool isWide(Type type) { return type.isIndex() || type.isInteger(64); }

/// The narrower indices lead, since LLVM cannot follow one that is truncated.
NestOp NestFuser::getLeader() {
  return parts[isWide(parts[0].nest.getIndices().back().getType())].nest;
}

bool NestFuser::haveOneShape() {
  NestOp a = getLeader(), b = parts[a == parts[0].nest].nest;
  if (a.getRank() != b.getRank() || !isInnermost(a) || !isInnermost(b))
    return false;
  return llvm::all_of(llvm::seq(a.getRank()), [&](unsigned place) {
    Type type = b.getIndices()[place].getType();
    LinearForm aFirst = analysis.getForm(a.getFirsts()[place]),
               bFirst = analysis.getForm(b.getFirsts()[place]);
    // The other index must be able to hold the leader's, and their difference.
    bool canFollow =
        isWide(type) || aFirst == bFirst ||
        (type.isInteger(32) && aFirst.getIfConstant() &&
         bFirst.getIfConstant() && type == a.getIndices()[place].getType());
    return canFollow && getSpan(a, place) == getSpan(b, place) &&
           fir::getIntIfConstant(a.getSteps()[place]) == 1 &&
           fir::getIntIfConstant(b.getSteps()[place]) == 1;
  });
}

/// One body must not lose the vectors that either part would have.
bool NestFuser::suitOneBody() {
  NestOp a = parts[0].nest, b = parts[1].nest;
  if (countOperations(a) + countOperations(b) > tuning::maxFusedBodySize ||
      holds<CallOpInterface>(a) || holds<CallOpInterface>(b) ||
      isUnrolled(a, a.getRank() - 1))
    return false;
  if (bool isSerial = hasChain(a, facts); isSerial || hasChain(b, facts))
    return isSerial && hasChain(b, facts);
  double across = costs.getAccessCost(1, 2, 0);
  return llvm::all_of(parts, [&](Part &part) {
    return isVectorLoop(part.nest, facts) &&
           llvm::all_of(
               collect<fir::LoadOp, fir::StoreOp>(part.nest),
               [&](Operation *op) {
                 double cost =
                     getIndexCosts(part.nest, op, analysis, costs).back();
                 return cost < (isa<fir::StoreOp>(op) ? 2 : 1) * (across + 1);
               });
  });
}

/// Only arrays that overflow the cache gain from one outer loop.
bool NestFuser::suitOneOuterLoop() {
  return llvm::all_of(parts, [&](Part &part) {
    double iterations = 1;
    for (NestOp nest : collect<NestOp>(part.nest))
      for (unsigned place : llvm::seq(nest.getRank()))
        iterations *= double(
            getTrips(nest, place).value_or(tuning::fewestFusedIterations));
    NestOp nest = part.nest;
    bool hasLongColumns = llvm::any_of(collect<NestOp>(nest), [&](NestOp each) {
      return llvm::any_of(
          llvm::seq(unsigned(each == nest), each.getRank()),
          [&](unsigned place) { return !isUnrolled(each, place); });
    });
    return hasLongColumns && iterations >= tuning::fewestFusedIterations;
  });
}

void NestFuser::cloneBody(Part &part) {
  for (Operation &op : part.nest.getBody()->without_terminator())
    builder.clone(op, part.copies);
}

NestOp NestFuser::emitWhole() {
  NestOp leader = getLeader();
  auto fused = builder.make<NestOp>(leader.getFirsts(), leader.getLasts(),
                                    leader.getSteps(), ValueRange(),
                                    getDoTypes(leader.getIndices()));
  return builder.fill(fused, [&](ValueRange at, ValueRange) {
    for (Part &part : parts) {
      part.copies.clear();
      for (auto [place, index] : llvm::enumerate(part.nest.getIndices())) {
        Value own = part.nest.getFirsts()[place],
              common = leader.getFirsts()[place];
        Value value = builder.convert(index.getType(), at[place]);
        if (analysis.getForm(own) != analysis.getForm(common))
          value = builder.add(
              value,
              builder.convert(index.getType(), builder.subtract(own, common)));
        part.copies.map(index, value);
      }
      cloneBody(part);
    }
    return Values();
  });
}

NestOp NestFuser::emitOuter(int64_t lag) {
  Values ends;
  for (Part &part : parts)
    ends.push_back(
        builder.subtract(part.nest.getLasts()[0], part.nest.getFirsts()[0]));
  ends[1] = builder.add(ends[1], lag);
  Value zero = builder.index(0), last = builder.max(ends[0], ends[1]);
  auto emitPart = [&](Part &part, Value number) {
    NestOp nest = part.nest;
    Value index = nest.getIndices()[0];
    part.copies.clear();
    part.copies.map(index,
                    builder.convert(index.getType(),
                                    builder.add(nest.getFirsts()[0], number)));
    if (nest.getRank() == 1)
      return cloneBody(part);
    ValueRange indices = nest.getIndices().drop_front();
    auto inner = builder.make<NestOp>(
        nest.getFirsts().drop_front(), nest.getLasts().drop_front(),
        nest.getSteps().drop_front(), ValueRange(), indices.getTypes());
    inner->setLoc(nest.getLoc());
    inner.setScheduled(nest.getScheduled());
    inner.setVector(nest.getVector());
    builder.fill(inner, [&](ValueRange at, ValueRange) {
      part.copies.map(indices, at);
      cloneBody(part);
      return Values();
    });
  };
  NestOp fused = builder.forEach(zero, last, 1, [&](Value trip) {
    builder.when(builder.atMost(trip, ends[0]),
                 [&] { emitPart(parts[0], trip); });
    Value number = builder.add(trip, -lag);
    Value hasBegun = builder.atMost(zero, number);
    builder.when(builder.both(hasBegun, builder.atMost(trip, ends[1])),
                 [&] { emitPart(parts[1], number); });
  });
  fused.setScheduled(true);
  // The marks of a nest that is now a plain body would speak of the outer loop.
  for (auto store : collect<fir::StoreOp>(fused))
    if (store->getParentOfType<NestOp>() == fused)
      store->removeAttr(marks::statement);
  return fused;
}

/// Gives nothing if no lag would keep the second's accesses after the first's.
std::optional<Relation> NestFuser::relate(NestOp fused) {
  MemoryAnalysis trial(facts);
  IterationSpace space(fused, trial);
  SmallVector<Access, 0> sides[2];
  DenseSet<Operation *> privates, second;
  for (Part &part : parts) {
    SmallVector<Access, 0> own;
    IterationSpace(part.nest, analysis).getSharedAccesses(&own);
    for (const Access &access : own)
      privates.insert(part.copies.lookupOrNull(access.op));
  }
  parts[1].nest.getBody()->walk(
      [&](Operation *op) { second.insert(parts[1].copies.lookupOrNull(op)); });
  for (const Access &access : trial.getAccesses(fused))
    sides[second.contains(access.op)].push_back(space.describe(access));
  if (sides[0].size() * sides[1].size() > tuning::maxAccessPairs)
    return std::nullopt;

  Relation relation;
  for (const auto &side : sides)
    relation.places += llvm::count_if(side, std::mem_fn(&Access::getVariation));
  for (const Access &a : sides[0])
    for (const Access &b : sides[1]) {
      Dependence dependence = space.getDependence(a, b);
      if (dependence.kind == Dependence::Kind::Independent)
        continue;
      bool isSame = dependence.kind == Dependence::Kind::SameElement;
      relation.sharesElements |=
          isSame || (dependence.distances[0].least &&
                     dependence.distances[0].greatest && a.getVariation());
      if (isSame || (!a.isWrite && !b.isWrite))
        continue;
      if (privates.contains(a.op) && privates.contains(b.op)) {
        relation.sharesScalars = true;
        continue;
      }
      std::optional<int64_t> least = dependence.distances[0].least;
      if (!least || -*least > tuning::maxFusionLag)
        return std::nullopt;
      relation.lag = std::max(relation.lag, -*least);
      relation.isSameIteration = false;
    }
  return relation;
}

NestOp NestFuser::tryWhole() {
  if (!haveOneShape() || (!isForced && !suitOneBody()))
    return nullptr;
  NestOp fused = emitWhole();
  std::optional<Relation> relation = relate(fused);
  if (!relation || !relation->isSameIteration ||
      (!isForced && (!relation->sharesElements ||
                     relation->places > tuning::maxFusedPlaces))) {
    fused.erase();
    return nullptr;
  }
  forgetVectors(fused);
  tellDecision(parts[1].nest.getLoc(), "loop is fused with the one before it");
  return fused;
}

NestOp NestFuser::tryOuter() {
  if (!isForced && !suitOneOuterLoop())
    return nullptr;
  NestOp fused = emitOuter(0);
  std::optional<Relation> relation = relate(fused);
  fused.erase();
  if (!relation || (!isForced && !relation->sharesElements))
    return nullptr;
  // A scalar that both define must be left as the second's last trip leaves it.
  if (relation->sharesScalars) {
    std::optional<int64_t> lead =
        (getSpan(parts[0].nest, 0) - getSpan(parts[1].nest, 0)).getIfConstant();
    if (!lead || *lead > tuning::maxFusionLag)
      return nullptr;
    relation->lag = std::max(relation->lag, *lead);
  }
  tellDecision(parts[1].nest.getLoc(),
               "nest shares its outer loop with the one before it");
  return emitOuter(relation->lag);
}

NestOp NestFuser::run(bool mayLag) {
  if (countOperations(parts[0].nest) + countOperations(parts[1].nest) >
          tuning::maxFusedNestSize ||
      (!isForced && !shareAnArray()) || !canMoveFirstDown())
    return nullptr;
  builder.loc = parts[0].nest.getLoc();
  NestOp fused = tryWhole();
  if (!fused && mayLag)
    fused = tryOuter();
  if (fused)
    for (Part &part : parts)
      part.nest.erase();
  return fused;
}

/// The nest that `op` is, or guards with nothing ahead of it.
static NestOp findCandidate(Operation *op, const ModuleFacts &facts,
                            bool keepsIndependence) {
  while (op->hasAttr(marks::hasTrips))
    op = &op->getRegion(0).front().front();
  auto nest = dyn_cast<NestOp>(op);
  bool suits = nest && nest.getInits().empty() && canRestructure(nest) &&
               hasTrueSubscripts(nest) &&
               fir::getIntIfConstant(nest.getSteps()[0]) == 1 &&
               findObstacleToReordering(nest, facts).empty();
  // A fused nest keeps no promise that its trips are independent.
  if (suits && keepsIndependence)
    suits = !nest.getUnordered() && !nest.getScheduled();
  return suits ? nest : nullptr;
}

void spruce::fuseNests(Operation *root, const Scheduling &scheduling,
                       bool keepsIndependence) {
  root->walk([&](Block *block) {
    Part previous;
    for (Operation &op : llvm::make_early_inc_range(*block)) {
      Part next{findCandidate(&op, scheduling.facts, keepsIndependence), &op};
      if (!next.nest) {
        if (isa<NestOp>(op) || holds<NestOp>(&op))
          previous = {};
        continue;
      }
      NestOp fused =
          previous.nest
              ? NestFuser(previous, next, scheduling).run(!keepsIndependence)
              : nullptr;
      previous = fused ? Part{fused, fused} : next;
    }
  });
}
