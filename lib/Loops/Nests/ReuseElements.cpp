//===- ReuseElements.cpp - Keep elements in registers ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

// LLVM does this too, where it can tell two addresses apart. It cannot for two
// columns of one array whose extents only run time knows.

#include "Rewrites.h"
#include "spruce/Support/TripPreview.h"

using namespace mlir;
using namespace spruce;

namespace {
/// An element or a scalar whose value is at hand.
struct Known {
  Access access;
  Value value;
  /// The store that gave it that value, if nothing may have read it since.
  Operation *unread = nullptr;
};
using Table = SmallVector<Known, 0>;

/// Follows one trip of an innermost loop.
class TripWalker {
public:
  TripWalker(NestOp nest, const ModuleFacts &facts)
      : nest(nest), analysis(facts),
        space(nest, analysis, /*fixed=*/nest.getRank() - 1) {}

  /// Fails unless all that the loop writes is numbers, by plain stores.
  bool run();

  NestOp nest;
  MemoryAnalysis analysis;
  IterationSpace space;
  /// What is known at the end of the trip.
  Table known;
  /// The loads whose values were at hand, and the stores that are overwritten.
  llvm::MapVector<Value, Value> replacements;
  SmallVector<Operation *> overwritten;
  /// The loads that every trip makes, of what it has not stored itself.
  SmallVector<Access, 0> incoming;

private:
  bool mayMeet(const Access &a, const Access &b) const;
  void visit(Block &block, Table &table);
  void noteRead(const Access &access, Table &table);
  void noteWrite(const Access &access, Table &table);

  DenseMap<Operation *, SmallVector<Access, 0>> accesses;
  SmallVector<Access, 0> written;
};
} // namespace

/// Whether two accesses may touch one element in the same trip.
bool TripWalker::mayMeet(const Access &a, const Access &b) const {
  // A loop with no trips has no dependences, but the tables need one entry for
  // each place all the same.
  if (a.hasSamePlaceAs(b))
    return true;
  Dependence dependence = space.getDependence(a, b);
  if (dependence.kind != Dependence::Kind::Carried)
    return dependence.kind == Dependence::Kind::SameElement;
  const Distance &distance = dependence.distances[0];
  return distance.least.value_or(0) <= 0 && distance.greatest.value_or(0) >= 0;
}

static Known *find(Table &table, const Access &access, Type type) {
  Known *found = llvm::find_if(table, [&](const Known &each) {
    return each.value.getType() == type && each.access.hasSamePlaceAs(access);
  });
  return found == table.end() ? nullptr : found;
}

void TripWalker::noteRead(const Access &access, Table &table) {
  auto load = dyn_cast<fir::LoadOp>(access.op);
  bool isNumber = load && fir::isa_trivial(load.getType());
  if (Known *same = isNumber ? find(table, access, load.getType()) : nullptr) {
    replacements[load] = same->value;
    return;
  }
  for (Known &each : known)
    if (each.unread && mayMeet(each.access, access))
      each.unread = nullptr;
  if (!isNumber)
    return;
  table.push_back({access, load});
  if (&table == &known && llvm::none_of(written, [&](const Access &write) {
        return mayMeet(write, access);
      }))
    incoming.push_back(access);
}

void TripWalker::noteWrite(const Access &access, Table &table) {
  Value value = access.op->getOperand(0);
  bool isCertain = &table == &known;
  // A debugger shows a scalar by its stores.
  if (Known *same = find(table, access, value.getType());
      same && same->unread && isCertain && !access.path.empty())
    overwritten.push_back(same->unread);
  llvm::erase_if(
      table, [&](const Known &each) { return mayMeet(each.access, access); });
  Value replacement = replacements.lookup(value);
  table.push_back({access, replacement ? replacement : value,
                   isCertain ? access.op : nullptr});
  written.push_back(access);
}

void TripWalker::visit(Block &block, Table &table) {
  for (Operation &op : block) {
    for (const Access &access : accesses.lookup(&op))
      access.isWrite ? noteWrite(access, table) : noteRead(access, table);
    size_t before = written.size();
    for (Region &region : op.getRegions())
      for (Block &branch : region) {
        Table inside = table;
        visit(branch, inside);
      }
    llvm::erase_if(table, [&](const Known &each) {
      return llvm::any_of(
          ArrayRef(written).drop_front(before),
          [&](const Access &write) { return mayMeet(each.access, write); });
    });
  }
}

bool TripWalker::run() {
  SmallVector<Access, 0> all = analysis.getAccesses(nest);
  size_t writes = llvm::count_if(all, std::mem_fn(&Access::isWrite));
  if (writes * all.size() > tuning::maxForwardedPairs ||
      holds<CallOpInterface, CheckOp>(nest))
    return false;
  for (const Access &access : all) {
    if (access.root.isVolatile ||
        (access.isWrite &&
         !(isa<fir::StoreOp>(access.op) && getAssignedScalar(access.op))))
      return false;
    accesses[access.op].push_back(space.describe(access));
  }
  visit(*nest.getBody(), known);
  return true;
}

void spruce::forwardElements(NestOp nest, const ModuleFacts &facts) {
  TripWalker trip(nest, facts);
  if (!trip.run())
    return;
  for (auto [load, value] : trip.replacements) {
    load.replaceAllUsesWith(value);
    load.getDefiningOp()->erase();
  }
  for (Operation *store : trip.overwritten)
    store->erase();
  eraseUnused(nest);
}

/// Whether the first trip's `address` can be computed ahead of the loop.
static bool canPreview(Value address, LoopVariation &variation) {
  if (variation.get(address).isAvailable)
    return true;
  auto part = address.getDefiningOp<hlfir::DesignateOp>();
  return part && llvm::all_of(part->getOperands(), [&](Value operand) {
           return canPreview(operand, variation);
         });
}

/// The loads of `trip` whose values the trip before has at its end, with those.
static SmallVector<std::pair<fir::LoadOp, Value>>
findCarried(TripWalker &trip) {
  SmallVector<std::pair<fir::LoadOp, Value>> carried;
  for (const Access &access : trip.incoming) {
    auto load = cast<fir::LoadOp>(access.op);
    Known *source =
        find(trip.known, trip.space.advance(access, 0), load.getType());
    // LLVM keeps scalars in registers, and hoists what no store reaches.
    if (source && source->value != load && !access.path.empty() &&
        carried.size() < tuning::maxCarriedElements)
      carried.emplace_back(load, source->value);
  }
  return carried;
}

void spruce::carryElements(NestOp nest, const Scheduling &scheduling) {
  const ModuleFacts &facts = scheduling.facts;
  if (!canRestructure(nest) || !nest.getInits().empty() ||
      nest->hasAttr(marks::joined) ||
      (scheduling.choice != PlanChoice::Fused &&
       (isUnrolled(nest, nest.getRank() - 1) || !hasChain(nest, facts))))
    return;
  if (TripWalker whole(nest, facts); !whole.run() || findCarried(whole).empty())
    return;
  NestOp loop = splitOff(nest, 1);
  TripWalker trip(loop, facts);
  trip.run();
  LoopVariation variation(loop, trip.analysis,
                          LoopVariation::Placement::Guarded);
  auto carried = findCarried(trip);
  llvm::erase_if(carried, [&](auto &each) {
    return !canPreview(each.first.getMemref(), variation);
  });
  if (carried.empty())
    return;

  CodeBuilder builder(loop);
  Value first = loop.getFirsts()[0], index = loop.getIndices()[0];
  Values slots;
  builder.when(
      builder.hasTrips(first, loop.getLasts()[0], loop.getSteps()[0]), [&] {
        TripPreview ahead(builder, variation);
        ahead.setIndex(index, builder.convert(index.getType(), first));
        for (auto [load, source] : carried)
          slots.push_back(
              builder.spill(builder.load(ahead.get(load.getMemref()))));
        builder.moveHere(loop);
      });
  // A loop that is certain to have no trips gets no slots.
  builder.setInsertionPoint(loop.getBody()->getTerminator());
  for (auto [each, slot] : llvm::zip(carried, slots)) {
    builder.store(each.second, slot);
    each.first.getMemrefMutable().assign(slot);
  }
  tellDecision(loop.getLoc(),
               "loop keeps " + Twine(carried.size()) +
                   " of its elements in registers for its next trip");
}
