//===- SinkLoops.cpp - Move a loop inside the loops that it holds ---------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

// The body is cut into segments at each inner nest, and at each branch around
// one. Those run once for a strip of the sunk index, and each segment gets a
// loop over the strip. A value that passes between segments is computed again,
// or kept in an array with an element for each index of the strip.

#include "Rewrites.h"
#include "spruce/Support/Remarks.h"
#include "spruce/Support/TripPreview.h"

#include <deque>

using namespace mlir;
using namespace spruce;

namespace {
/// Operations that run in a row, up to `closer`: an inner nest, a branch, or
/// the end of a block.
struct Segment {
  SmallVector<Operation *> ops;
  Operation *closer = nullptr;
  /// Its loop, the place in the strip, and the copies of values in there.
  NestOp loop;
  Value lane;
  IRMapping copies;
};

class LoopSinker {
public:
  LoopSinker(NestOp nest, MemoryAnalysis &analysis)
      : nest(nest), analysis(analysis), space(nest, analysis), builder(nest) {
    cut(*nest.getBody());
  }

  /// The nests that would come to hold the loop, and hold no other such nest.
  SmallVector<NestOp> getInnermost() const;
  /// Lists the indices from the outermost, with `index` last; or says why not.
  StringRef findOrder(unsigned index);
  /// Fails, and leaves `nest` as it is, if a value cannot pass between
  /// segments.
  bool emit(int64_t strip, int64_t fewestTrips);

private:
  bool encloses(Operation *op);
  bool isSettledAhead(Operation *op);
  void cut(Block &block);
  void addOperations(Block &block, SmallVectorImpl<Segment *> &list);
  Segment *findHome(Operation *op) const;

  void emitBlock(Block &block);
  void emitSegment(Segment &segment);
  void finishCopy(Operation *original, Segment &segment);
  Value fetch(Value value, Segment &segment);
  Value getUniform(Value value);
  Entity getArray(Value value, Type type);
  Value read(Value key, Type type, Segment &segment);
  void write(Value key, Value value, Segment &segment);

  NestOp nest;
  MemoryAnalysis &analysis;
  IterationSpace space;
  CodeBuilder builder;
  std::deque<Segment> segments;
  DenseMap<Block *, SmallVector<Segment *>> blocks;
  DenseMap<Operation *, Segment *> homes;

  SmallVector<unsigned, 3> order;
  /// What the test ahead of the nest must find.
  Values conditions;
  IterationSpace::Assumptions assumed;
  /// The stores that the dependence graph covers.
  DenseSet<Operation *> statements;
  /// The private scalars that several segments use.
  DenseSet<Value> expanded;

  /// The indices of the loops around the segment at hand.
  IRMapping indices;
  Value first, last;
  int64_t strip = 0;
  NestOp outermost;
  /// By the value or the scalar that they stand for. A nest's state has the
  /// array of its result.
  llvm::MapVector<Value, Value> arrays;
  DenseMap<Value, Value> states;
  bool hasFailed = false;
};
} // namespace

/// Whether `op` is to stay outside the sunk loop.
bool LoopSinker::encloses(Operation *op) {
  if (!space.isUniform(op) || op->hasAttr(marks::cold))
    return false;
  if (auto inner = dyn_cast<NestOp>(op)) {
    if (inner.getTiles() || inner.getAnnotation())
      return false;
    if (!llvm::all_of(llvm::seq(inner.getRank()),
                      [&](unsigned place) { return isUnrolled(inner, place); }))
      return true;
  } else if (op->getNumResults() != 0) {
    return false;
  }
  return llvm::any_of(op->getRegions(), [&](Region &region) {
    return llvm::any_of(region.getOps(),
                        [&](Operation &inner) { return encloses(&inner); });
  });
}

/// Whether `op` is a statement's guard, which the test ahead of the nest is to
/// imply. That test leaves out two views that the nest knows to be one.
bool LoopSinker::isSettledAhead(Operation *op) {
  if (!op->hasAttr(marks::versions) || op->getNumResults() != 0)
    return false;
  Values open = {op->getOperand(0)}, known;
  while (!open.empty()) {
    Value condition = open.pop_back_val();
    Operation *test = condition.getDefiningOp();
    if (space.getVariation().get(condition).canHoist())
      known.push_back(condition);
    else if (test && test->hasAttr(marks::holdsIfApart))
      continue;
    else if (isa_and_nonnull<arith::AndIOp>(test))
      llvm::append_range(open, test->getOperands());
    else
      return false;
  }
  conditions.append(known);
  DenseMap<Value, Value> views;
  return llvm::all_of(
      analysis.getAccesses(op->getRegion(0)), [&](const Access &access) {
        Value own = access.root.view;
        return views.try_emplace(space.describe(access).root.view, own)
                   .first->second == own;
      });
}

void LoopSinker::addOperations(Block &block, SmallVectorImpl<Segment *> &list) {
  for (Operation &op : block.without_terminator()) {
    if (isSettledAhead(&op)) {
      addOperations(op.getRegion(0).front(), list);
    } else if (encloses(&op)) {
      list.back()->closer = &op;
      list.push_back(&segments.emplace_back());
      for (Region &region : op.getRegions())
        if (!region.empty())
          cut(region.front());
    } else {
      list.back()->ops.push_back(&op);
      homes[&op] = list.back();
    }
  }
}

void LoopSinker::cut(Block &block) {
  SmallVector<Segment *> list = {&segments.emplace_back()};
  addOperations(block, list);
  list.back()->closer = block.getTerminator();
  blocks[&block] = list;
}

Segment *LoopSinker::findHome(Operation *op) const {
  while (op && !homes.contains(op))
    op = op->getParentOp();
  return homes.lookup(op);
}

SmallVector<NestOp> LoopSinker::getInnermost() const {
  SmallVector<NestOp> innermost;
  for (const Segment &segment : segments)
    if (auto inner = dyn_cast<NestOp>(segment.closer);
        inner && blocks.at(inner.getBody()).size() == 1)
      innermost.push_back(inner);
  return innermost;
}

StringRef LoopSinker::findOrder(unsigned index) {
  SmallVector<Access, 0> privates;
  SmallVector<Access, 0> shared = space.getSharedAccesses(&privates);
  // What a settled guard would do otherwise is left out.
  llvm::erase_if(shared,
                 [&](const Access &each) { return !findHome(each.op); });
  std::optional<DependenceGraph> graph = space.getGraph(shared, &assumed);
  if (!graph || assumed.size() > tuning::maxGuardClauses)
    return "it has too many accesses to compare";
  for (unsigned place : llvm::seq(nest.getRank()))
    if (place != index)
      order.push_back(place);
  order.push_back(index);
  Schedule schedule =
      *graph->findSchedule(order, DependenceGraph::Freedom::Permute);
  if (schedule.loops.back().dimension != index || !schedule.isInnermostParallel)
    return "its dependences forbid that";
  for (auto [place, loop] : llvm::zip(order, schedule.loops))
    place = loop.dimension;

  for (const Access &access : shared)
    if (isa<fir::StoreOp>(access.op))
      statements.insert(access.op);
  for (const Access &use : privates)
    if (!use.isWrite && llvm::any_of(privates, [&](const Access &other) {
          return other.address == use.address &&
                 findHome(other.op) != findHome(use.op);
        }))
      expanded.insert(use.address);
  return {};
}

Entity LoopSinker::getArray(Value value, Type type) {
  Value &array = arrays[value];
  if (!array) {
    CodeBuilder ahead(outermost);
    array = ahead.makeTemporary(
        type.isInteger(1) ? fir::LogicalType::get(type.getContext(), 1) : type,
        ahead.index(strip), nullptr, "");
  }
  return Entity(array);
}

Value LoopSinker::read(Value key, Type type, Segment &segment) {
  return builder.convert(type,
                         builder.valueOf(getArray(key, type), segment.lane));
}

void LoopSinker::write(Value key, Value value, Segment &segment) {
  builder
      .assign(value,
              builder.elementOf(getArray(key, value.getType()), segment.lane))
      ->setAttr(marks::statement, builder.getUnitAttr());
}

/// Has the copy of `original` use the arrays of the expanded scalars. A store
/// also goes to the scalar itself, which so ends with its last value.
void LoopSinker::finishCopy(Operation *original, Segment &segment) {
  CodeBuilder::Detour detour(builder);
  for (Operation *op : collect<fir::LoadOp, fir::StoreOp>(original)) {
    Operation *copy = segment.copies.lookup(op);
    builder.moveTo(copy);
    Value address = op->getOperands().back();
    if (statements.contains(op) &&
        copy->getParentOfType<NestOp>() == segment.loop)
      copy->setAttr(marks::statement, builder.getUnitAttr());
    if (!expanded.contains(address))
      continue;
    if (auto store = dyn_cast<fir::StoreOp>(copy)) {
      write(address, store.getValue(), segment);
      continue;
    }
    Value element = read(address, copy->getResult(0).getType(), segment);
    copy->getResult(0).replaceAllUsesWith(element);
    segment.copies.map(op->getResult(0), element);
    copy->erase();
  }
}

/// Makes `value` available at the end of `segment`'s loop.
Value LoopSinker::fetch(Value value, Segment &segment) {
  if (segment.copies.contains(value) || !isDefinedIn(value, nest))
    return segment.copies.lookupOrDefault(value);
  Type type = value.getType();
  Operation *op = value.getDefiningOp();
  Value state = states.lookup(value);
  if (!state && op->getNumRegions() == 0) {
    bool isInvariant = space.getVariation().get(value).isInvariant();
    bool isFree = isa<hlfir::DeclareOp>(op) || isMemoryEffectFree(op);
    if (isInvariant || (isFree && !isa<FloatType, ComplexType>(type))) {
      for (Value operand : op->getOperands())
        fetch(operand, segment);
      if (hasFailed)
        return value;
      builder.clone(*op, segment.copies);
      finishCopy(op, segment);
      return segment.copies.lookup(value);
    }
  }
  if (!fir::isa_trivial(type)) {
    hasFailed = true;
    return value;
  }
  if (!state && !arrays.contains(value)) {
    Segment &home = *homes.at(op);
    CodeBuilder::Detour detour(builder);
    builder.setInsertionPoint(home.loop.getBody()->getTerminator());
    write(value, home.copies.lookup(value), home);
  }
  segment.copies.map(value, read(state ? state : value, type, segment));
  return segment.copies.lookup(value);
}

void LoopSinker::emitSegment(Segment &segment) {
  BlockArgument index = nest.getIndices()[order.back()];
  segment.loop = builder.make<NestOp>(first, last, builder.index(1),
                                      ValueRange(), index.getType());
  segment.loop.setVector(true);
  segment.loop.setScheduled(true);
  builder.fill(segment.loop, [&](ValueRange at, ValueRange) {
    segment.copies = indices;
    segment.copies.map(index, at[0]);
    segment.lane =
        builder.add(builder.subtract(builder.toIndex(at[0]), first), 1);
    for (Operation *op : segment.ops) {
      op->walk([&](Operation *inner) {
        for (Value operand : inner->getOperands())
          if (!isDefinedIn(operand, op))
            fetch(operand, segment);
      });
      builder.clone(*op, segment.copies);
      finishCopy(op, segment);
    }

    // A nest's state goes in at its start, and round at its end.
    auto inner = dyn_cast<NestOp>(segment.closer);
    Values passed;
    for (Value value : inner ? inner.getInits()
                       : isa<YieldOp>(segment.closer)
                           ? segment.closer->getOperands()
                           : ValueRange())
      passed.push_back(fetch(value, segment));
    Operation *owner = inner ? inner : segment.closer->getParentOp();
    for (auto [result, value] : llvm::zip(owner->getResults(), passed))
      write(result, value, segment);
    return Values();
  });
}

Value LoopSinker::getUniform(Value value) {
  return TripPreview(builder, space.getVariation()).get(value);
}

void LoopSinker::emitBlock(Block &block) {
  for (Segment *segment : blocks.at(&block)) {
    emitSegment(*segment);
    if (auto branch = dyn_cast<fir::IfOp>(segment->closer)) {
      auto emitRegion = [&](Region &region) {
        if (!region.empty())
          emitBlock(region.front());
      };
      builder.when(
          getUniform(branch.getCondition()),
          [&] { emitRegion(branch.getThenRegion()); },
          [&] { emitRegion(branch.getElseRegion()); });
    } else if (auto inner = dyn_cast<NestOp>(segment->closer)) {
      for (auto [state, result] :
           llvm::zip(inner.getState(), inner.getResults()))
        states[state] = states[result] = result;
      auto getAll = [&](ValueRange bounds) {
        return llvm::map_to_vector<4>(
            bounds, [&](Value bound) { return getUniform(bound); });
      };
      Values firsts = getAll(inner.getFirsts()),
             lasts = getAll(inner.getLasts());
      auto copy = builder.make<NestOp>(
          firsts, lasts, getAll(inner.getSteps()), ValueRange(),
          ValueRange(inner.getIndices()).getTypes());
      copy.setScheduled(true);
      if (!hasTrueSubscripts(inner))
        copy->setAttr(marks::joined, builder.getUnitAttr());
      builder.fill(copy, [&](ValueRange at, ValueRange) {
        indices.map(inner.getIndices(), at);
        emitBlock(*inner.getBody());
        return Values();
      });
    }
  }
}

bool LoopSinker::emit(int64_t length, int64_t fewestTrips) {
  strip = length;
  unsigned index = order.back();
  Value end = nest.getLasts()[index];
  Value applies = builder.atMost(
      builder.add(nest.getFirsts()[index], fewestTrips - 1), end);
  for (Value condition : conditions)
    applies = builder.both(applies, getUniform(condition));
  auto choice = builder.make<fir::IfOp>(
      builder.both(applies, emitTest(builder, space, assumed)),
      /*withElseRegion=*/true);
  builder.setInsertionPointToStart(&choice.getThenRegion().front());

  Values firsts, lasts, steps;
  SmallVector<Type> types;
  for (unsigned place : order) {
    firsts.push_back(nest.getFirsts()[place]);
    lasts.push_back(nest.getLasts()[place]);
    steps.push_back(nest.getSteps()[place]);
    types.push_back(nest.getIndices()[place].getType());
  }
  steps.back() = builder.index(strip);
  types.back() = builder.getIndexType();
  outermost = builder.make<NestOp>(firsts, lasts, steps, ValueRange(), types);
  outermost.setScheduled(true);
  builder.fill(outermost, [&](ValueRange at, ValueRange) {
    for (auto [place, value] : llvm::zip(order, at.drop_back()))
      indices.map(nest.getIndices()[place], value);
    first = at.back();
    last = builder.min(builder.add(first, strip - 1), end);
    emitBlock(*nest.getBody());
    return Values();
  });
  for (Value array : llvm::make_second_range(arrays))
    builder.release(Entity(array));

  if (hasFailed)
    choice.erase();
  else
    nest->moveBefore(choice.getElseRegion().front().getTerminator());
  return !hasFailed;
}

/// The index that would make the accesses of the `inner` nests cheapest, if it
/// clearly gains over their own.
static std::optional<unsigned> findBestIndex(NestOp nest,
                                             ArrayRef<NestOp> inner,
                                             MemoryAnalysis &analysis,
                                             const CostModel &costs) {
  double present = 0;
  SmallVector<double, 3> sunk(nest.getRank(), 0);
  for (NestOp each : inner) {
    SmallVector<double, 3> own = getIndexCosts(each, each, analysis, costs);
    bool isFixed = each.getScheduled() || !each.getInits().empty();
    present += isFixed ? own.back() : *llvm::min_element(own);
    for (auto [total, cost] :
         llvm::zip(sunk, getIndexCosts(nest, each, analysis, costs)))
      total += cost;
  }
  std::optional<unsigned> best;
  for (auto [place, cost] : llvm::enumerate(sunk))
    if (cost > 0 && cost * tuning::leastInterchangeGain <= present &&
        !isUnrolled(nest, place) && (!best || cost < sunk[*best]))
      best = place;
  return best;
}

bool spruce::trySinking(NestOp nest, const Scheduling &scheduling) {
  const auto &[facts, costs, choice] = scheduling;
  bool isForced = choice == PlanChoice::Reordered;
  // The loops within an intrinsic function are in the order that it chose.
  if ((!nest.getScheduled() && !isDoNest(nest)) || !holds<NestOp>(nest) ||
      !nest.getInits().empty() || !canRestructure(nest) ||
      countOperations(nest) > tuning::maxSunkNestSize)
    return false;
  MemoryAnalysis analysis(facts);
  LoopSinker sinker(nest, analysis);
  SmallVector<NestOp> inner = sinker.getInnermost();
  std::optional<unsigned> index = findBestIndex(nest, inner, analysis, costs);
  if (isForced && !inner.empty())
    index = nest.getRank() - 1;
  if (!index)
    return false;

  StringRef obstacle = fir::getIntIfConstant(nest.getSteps()[*index]) == 1
                           ? findObstacleToReordering(nest, facts)
                           : "its step is not one";
  if (obstacle.empty())
    obstacle = sinker.findOrder(*index);
  // A short strip lets tests reach the second one.
  if (obstacle.empty() && !(isForced ? sinker.emit(3, 1)
                                     : sinker.emit(costs.getStripLength(),
                                                   tuning::fewestSunkTrips)))
    obstacle = "each of its trips has storage of its own";
  if (obstacle.empty())
    tellDecision(nest.getLoc(),
                 "loop runs inside the loops that it holds, in memory order");
  else
    tellMissed(
        nest.getLoc(),
        "loop stays outside the loops that it holds, across memory order: " +
            obstacle);
  return obstacle.empty();
}
