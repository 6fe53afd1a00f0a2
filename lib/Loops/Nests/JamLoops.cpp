//===- JamLoops.cpp - Unroll an outer loop, and jam its copies ------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

// A few trips of an outer loop share one run of each nest in it. Their chains
// of arithmetic then overlap, and what they have in common is loaded or stored
// once. Each trip's own operations keep their order.

#include "Rewrites.h"
#include "spruce/Support/Recipes.h"

using namespace mlir;
using namespace spruce;

namespace {
/// Jams a nest of one index.
class LoopJammer {
public:
  LoopJammer(NestOp loop, const ModuleFacts &facts)
      : loop(loop), analysis(facts), space(loop, analysis), builder(loop) {}

  StringRef findObstacle();
  /// Returns the loop of the jammed trips. The original stays, for the trips
  /// that are left over, unless there are certain to be none.
  NestOp emit(int64_t factor);

private:
  void findShared(Block &block);
  NestOp findJudge(const Access &a, const Access &b);
  bool canShare(NestOp inner);
  void emitSkewed(NestOp inner);
  void emitBlock(Block &block);
  void emitNest(NestOp inner);
  Values mapAll(ValueRange values);

  NestOp loop;
  MemoryAnalysis analysis;
  IterationSpace space;
  CodeBuilder builder;
  IterationSpace::Assumptions assumed;
  /// The nests, and the branches around them, that the trips share.
  DenseSet<Operation *> shared;
  SmallVector<NestOp> sharedNests;
  SmallVector<Access, 0> privates;
  /// By how many trips of the inner loop each jammed trip lags behind the last.
  int64_t skew = 0;
  /// For each of the jammed trips.
  SmallVector<IRMapping> copies;
};

/// What jamming would do for an innermost nest.
enum class Gain { None, Overlap, Reuse };
} // namespace

void LoopJammer::findShared(Block &block) {
  for (Operation &op : block) {
    auto nest = dyn_cast<NestOp>(op);
    if (!space.isUniform(&op) || op.hasAttr(marks::cold) ||
        (nest ? nest.getTiles() || nest.getAnnotation()
              : op.getNumResults() != 0 || !holds<NestOp>(&op)))
      continue;
    shared.insert(&op);
    if (nest)
      sharedNests.push_back(nest);
    for (Region &region : op.getRegions())
      if (!region.empty())
        findShared(region.front());
  }
}

/// The nest by whose indices two accesses are compared: the only one of
/// `sharedNests` that holds either.
NestOp LoopJammer::findJudge(const Access &a, const Access &b) {
  NestOp judge;
  for (NestOp nest : sharedNests)
    if (nest->isAncestor(a.op) || nest->isAncestor(b.op)) {
      if (judge)
        return nullptr;
      judge = nest;
    }
  return judge;
}

/// Whether the trips may share `inner`: each must
/// need of those before it only what they did at the same place, or earlier.
/// A `skew` makes that so by letting each trip lag.
bool LoopJammer::canShare(NestOp inner) {
  IterationSpace both(loop, analysis, /*fixed=*/0, inner);
  std::optional<DependenceGraph> graph =
      both.getGraph(both.getSharedAccesses(), &assumed,
                    [&](const Access &a, const Access &b) {
                      return findJudge(a, b) != inner;
                    });
  if (!graph)
    return false;
  // The distances say nothing of the order within nests that are deeper still.
  if (holds<NestOp>(inner))
    return llvm::all_of(graph->getEdges(), [](const Dependence &edge) {
      return edge.distances[0].isZero();
    });
  auto order = llvm::to_vector(llvm::seq(1U, 1 + inner.getRank()));
  order.push_back(0);
  if (graph->findSchedule(order, DependenceGraph::Freedom::None))
    return true;

  if (inner.getRank() != 1 || !inner.getInits().empty() ||
      !isInnermost(inner) || fir::getIntIfConstant(inner.getSteps()[0]) != 1 ||
      inner->getParentOp() != loop ||
      !llvm::hasSingleElement(llvm::drop_end(*loop.getBody())))
    return false;
  for (const Dependence &edge : graph->getEdges())
    skew =
        std::max(skew, -edge.distances[1].least.value_or(-tuning::maxSkew - 1));
  return skew <= tuning::maxSkew;
}

StringRef LoopJammer::findObstacle() {
  if (StringRef obstacle = findObstacleToReordering(loop, analysis.getFacts());
      !obstacle.empty())
    return obstacle;
  findShared(*loop.getBody());
  llvm::erase_if(sharedNests, [&](NestOp nest) {
    return !hasTrueSubscripts(nest) || nest->getParentOfType<NestOp>() != loop;
  });
  std::optional<DependenceGraph> graph = space.getGraph(
      space.getSharedAccesses(&privates), &assumed,
      [&](const Access &a, const Access &b) { return bool(findJudge(a, b)); });
  if (graph && !(graph->empty() && llvm::all_of(sharedNests, [&](NestOp nest) {
                   return canShare(nest);
                 })))
    return "its dependences forbid that";
  if (!graph || assumed.size() > tuning::maxGuardClauses)
    return "it has too many accesses to compare";
  return {};
}

/// The copies of `values` in each trip in turn.
Values LoopJammer::mapAll(ValueRange values) {
  Values all;
  for (IRMapping &copy : copies)
    for (Value value : values)
      all.push_back(copy.lookupOrDefault(value));
  return all;
}

void LoopJammer::emitNest(NestOp inner) {
  auto getBounds = [&](ValueRange bounds) {
    Values all = mapAll(bounds);
    all.truncate(bounds.size());
    return all;
  };
  auto share = [&](ValueRange originals, ValueRange all) {
    for (auto [trip, copy] : llvm::enumerate(copies))
      copy.map(originals, all.slice(trip * originals.size(), originals.size()));
  };
  auto jammed = builder.make<NestOp>(
      getBounds(inner.getFirsts()), getBounds(inner.getLasts()),
      getBounds(inner.getSteps()), mapAll(inner.getInits()),
      getDoTypes(inner.getIndices()));
  jammed->setLoc(inner.getLoc());
  // Such a nest keeps its subscripts from later steps.
  if (!hasTrueSubscripts(inner)) {
    jammed->setAttr(marks::joined, builder.getUnitAttr());
    jammed.setScheduled(true);
  }
  builder.fill(jammed, [&](ValueRange at, ValueRange state) {
    for (auto [index, value] : llvm::zip(inner.getIndices(), at)) {
      Value converted = builder.convert(index.getType(), value);
      for (IRMapping &copy : copies)
        copy.map(index, converted);
    }
    share(inner.getState(), state);
    emitBlock(*inner.getBody());
    return mapAll(inner.getBody()->back().getOperands());
  });
  share(inner.getResults(), jammed.getResults());
}

/// Each trip runs alone until it has its lead, and again for what it then
/// lacks. A loop that is shorter than the longest lead is never shared.
void LoopJammer::emitSkewed(NestOp inner) {
  Value first = inner.getFirsts()[0], last = inner.getLasts()[0];
  int64_t lead = skew * int64_t(copies.size() - 1);
  auto emitAlone = [&](IRMapping &copy, Value from, Value to) {
    IRMapping own = copy;
    auto alone = cast<NestOp>(builder.clone(*inner, own));
    alone.getFirstsMutable().assign(from);
    alone.getLastsMutable().assign(to);
    forgetVectors(alone);
    markCold(alone);
  };
  for (auto [trip, copy] : llvm::enumerate(llvm::drop_end(copies)))
    emitAlone(
        copy, first,
        builder.min(builder.add(first, lead - skew * int64_t(trip) - 1), last));

  Value index = inner.getIndices()[0];
  Type type = index.getType();
  auto jammed =
      builder.make<NestOp>(builder.add(first, lead), last, inner.getSteps(),
                           ValueRange(), getDoTypes(index));
  jammed->setLoc(inner.getLoc());
  builder.fill(jammed, [&](ValueRange at, ValueRange) {
    for (auto [trip, copy] : llvm::enumerate(copies))
      copy.map(index,
               builder.add(builder.convert(type, at[0]),
                           builder.integer(type, -skew * int64_t(trip))));
    emitBlock(*inner.getBody());
    return Values();
  });

  Value end = builder.max(last, builder.add(first, lead - 1));
  for (auto [trip, copy] : llvm::drop_begin(llvm::enumerate(copies))) {
    copy.erase(index);
    emitAlone(copy, builder.add(end, 1 - skew * int64_t(trip)), last);
  }
}

void LoopJammer::emitBlock(Block &block) {
  auto start = block.begin();
  for (Operation &op : block) {
    if (!shared.contains(&op) && &op != &block.back())
      continue;
    for (IRMapping &copy : copies)
      for (Operation &plain : llvm::make_range(start, op.getIterator()))
        if (Operation *clone = builder.clone(plain, copy);
            collect<NestOp>(clone).empty())
          forgetVectors(clone);
    start = std::next(op.getIterator());
    if (auto inner = dyn_cast<NestOp>(op)) {
      skew == 0 ? emitNest(inner) : emitSkewed(inner);
    } else if (auto branch = dyn_cast<fir::IfOp>(op)) {
      auto emitRegion = [&](Region &region) {
        if (!region.empty())
          emitBlock(region.front());
      };
      builder.when(
          copies[0].lookupOrDefault(branch.getCondition()),
          [&] { emitRegion(branch.getThenRegion()); },
          [&] { emitRegion(branch.getElseRegion()); });
    }
  }
}

NestOp LoopJammer::emit(int64_t factor) {
  runOnlyIf(loop, space, assumed);
  builder.setInsertionPoint(loop);
  Value first = loop.getFirsts()[0], step = loop.getSteps()[0];
  Value stride = builder.multiply(step, builder.index(factor));
  Value rounds =
      builder.divide(builder.tripCount(first, loop.getLasts()[0], step),
                     builder.index(factor));
  Value rest = builder.add(first, builder.multiply(rounds, stride));

  // The last trip keeps the scalars themselves, which so end as they should.
  copies.resize(factor);
  for (IRMapping &copy : llvm::drop_end(copies))
    for (const Access &scalar : privates)
      if (!copy.contains(scalar.address))
        copy.map(
            scalar.address,
            builder.createTemporary(
                builder.loc, fir::unwrapRefType(scalar.address.getType())));

  Value index = loop.getIndices()[0];
  Type type = index.getType();
  auto jammed = builder.make<NestOp>(first, builder.subtract(rest, stride),
                                     stride, ValueRange(), type);
  builder.fill(jammed, [&](ValueRange at, ValueRange) {
    Value value = at[0];
    for (IRMapping &copy : copies) {
      if (&copy != copies.begin())
        value = builder.add(value, builder.convert(type, step));
      copy.map(index, value);
    }
    emitBlock(*loop.getBody());
    return Values();
  });
  loop.getFirstsMutable().assign(rest);
  if (getTrips(loop, 0) == 0)
    loop.erase();
  return jammed;
}

/// The nest around `op`, but for branches.
static NestOp getOuterNest(Operation *op) {
  do
    op = op->getParentOp();
  while (isa<fir::IfOp>(op));
  return dyn_cast<NestOp>(op);
}

/// Whether the index of `outer` at `place` leaves in one spot enough of what
/// the `innermost` loop goes through.
static bool sharesAccesses(NestOp innermost, NestOp outer, unsigned place,
                           const ModuleFacts &facts) {
  MemoryAnalysis analysis(facts);
  IterationSpace space(innermost, analysis, innermost.getRank() - 1);
  LoopVariation around(outer, analysis);
  SmallVector<Access, 0> streams;
  size_t shared = 0;
  bool sharesStore = false;
  for (const Access &access : analysis.getAccesses(innermost)) {
    Access described = space.describe(access);
    if (!access.address || !described.getVariation() ||
        llvm::any_of(streams, [&](const Access &other) {
          return other.isWrite == access.isWrite &&
                 other.hasSamePlaceAs(described);
        }))
      continue;
    streams.push_back(described);
    bool isShared = !(described.getVariation() & variesFreely) &&
                    !around.get(access.address).movesWith(place);
    shared += isShared;
    sharesStore |= isShared && access.isWrite;
  }
  return shared != 0 && (sharesStore ? 2 : 1) * shared >=
                            tuning::leastJammedShare * double(streams.size());
}

/// Whether all trips of `outer` at `place` add to one scalar in `innermost`.
static bool sumsAcross(NestOp innermost, NestOp outer, unsigned place,
                       const ModuleFacts &facts) {
  MemoryAnalysis analysis(facts);
  return llvm::any_of(
      IterationSpace(outer, analysis, place).getSharedAccesses(),
      [&](const Access &access) {
        return access.isWrite && access.path.empty() &&
               innermost->isAncestor(access.op);
      });
}

static Gain findGain(NestOp innermost, NestOp outer, unsigned place,
                     bool isNearest, const ModuleFacts &facts) {
  if (isUnrolled(innermost, innermost.getRank() - 1) ||
      holds<CallOpInterface>(innermost))
    return Gain::None;
  // The loops in an intrinsic function's lanes overlap already.
  if (!isDoNest(innermost) && !innermost.getScheduled() &&
      collect<NestOp>(outer).size() > 2)
    return Gain::None;
  if (hasChain(innermost, facts))
    return isNearest && !sumsAcross(innermost, outer, place, facts)
               ? Gain::Overlap
               : Gain::None;
  return countOperations(innermost) <= tuning::maxJammedBodySize &&
                 sharesAccesses(innermost, outer, place, facts) &&
                 isVectorLoop(innermost, facts, /*mayTest=*/isNearest)
             ? Gain::Reuse
             : Gain::None;
}

/// Whether the trips of `outer` at `place` all run `innermost` alike.
static bool runsAlike(NestOp innermost, NestOp outer,
                      const ModuleFacts &facts) {
  MemoryAnalysis analysis(facts);
  IterationSpace space(outer, analysis, /*fixed=*/outer.getRank() - 1);
  for (Operation *op = innermost; op != outer; op = op->getParentOp())
    if (!space.isUniform(op))
      return false;
  return true;
}

/// Replaces a loop of one trip with its body.
static void dissolve(NestOp loop) {
  CodeBuilder builder(loop);
  inlineRegion(
      builder, loop.getRegion(),
      builder.convert(loop.getIndices()[0].getType(), loop.getFirsts()[0]));
  loop.erase();
}

void spruce::jamAround(NestOp nest, const Scheduling &scheduling,
                       DenseSet<Operation *> &settled) {
  const auto &[facts, costs, choice] = scheduling;
  bool isForced = choice == PlanChoice::Jammed;
  if (!canRestructure(nest) || nest.getAnnotation())
    return;
  // The index at hand is that of `outer` at `place`. An array statement's own
  // indices are passed over.
  NestOp outer = nest;
  unsigned place = isDoNest(nest) ? nest.getRank() - 1 : 0;
  int64_t copies = 1;
  for (bool isNearest : {true, false}) {
    if (place == 0) {
      outer = getOuterNest(outer);
      if (!outer || outer->hasAttr(marks::unjammed))
        return;
      // The mark spares its other nests the count.
      if (countOperations(outer) > tuning::maxJammedSize / 2)
        return outer->setAttr(marks::unjammed,
                              UnitAttr::get(outer.getContext()));
      if (!runsAlike(nest, outer, facts))
        return;
      place = outer.getRank();
    }
    --place;
    // Each copy keeps a value in a register, and needs about one more.
    int64_t trips = getTrips(outer, place).value_or(INT64_MAX);
    int64_t factor = std::min<int64_t>(
        trips == tuning::jammedTrips + 1 ? trips : tuning::jammedTrips,
        std::min<int64_t>(trips, costs.getRegisterCount() / 2 / copies));
    if (countOperations(nest) > tuning::maxJammedBodySize && isNearest)
      factor = std::min<int64_t>(factor, 2);
    if (!isDoNest(outer) || !canRestructure(outer) ||
        !outer.getInits().empty() || outer->hasAttr(marks::joined) ||
        countOperations(outer) * factor > tuning::maxJammedSize)
      return;
    Gain gain = findGain(nest, outer, place, isNearest, facts);
    if (factor < 2 || (gain == Gain::None && !isForced))
      continue;

    NestOp loop = splitOff(outer, outer.getRank() - place);
    if (loop.getRank() > 1)
      splitOff(loop, loop.getRank() - 1);
    LoopJammer jammer(loop, facts);
    Location loc = loop.getLoc();
    if (StringRef obstacle = jammer.findObstacle(); !obstacle.empty()) {
      loop->setAttr(marks::unjammed, UnitAttr::get(loop.getContext()));
      return tellMissed(loc, "loop's trips are not jammed: " + obstacle);
    }
    settled.insert_range(collect<NestOp>(loop));
    NestOp jammed = jammer.emit(factor);
    SmallVector<NestOp> inside = collect<NestOp>(jammed);
    settled.insert_range(inside);
    tellDecision(loc, Twine(factor) + " trips of the loop are jammed, to " +
                          (gain == Gain::Overlap ? "overlap their arithmetic"
                                                 : "share loads and stores"));
    if (factor == trips)
      return dissolve(jammed);
    if (inside.size() != 2)
      return;
    copies *= factor;
    nest = inside.front();
    outer = jammed;
    place = 0;
  }
}
