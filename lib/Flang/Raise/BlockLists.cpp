//===- BlockLists.cpp - Transfer an implied DO in blocks ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Lowering calls the runtime for each item in each trip. Here a copy of the
// loop goes first, in which each call is a move to or from a buffer. It does
// all else in source order, so a subscript may depend on an item just read.
//
// The runtime takes only whole trips that will succeed. The original loop does
// those that are left. So it meets any error at the same item as before, and it
// gives the DO variable its last value.
//
//===----------------------------------------------------------------------===//

#define GEN_PASS_DEF_BLOCKLISTS
#include "spruce/Analysis/MemoryAnalysis.h"
#include "spruce/Analysis/Values.h"
#include "spruce/Analysis/Walks.h"
#include "spruce/Flang/Conventions/RuntimeCall.h"
#include "spruce/Flang/Passes.h"
#include "spruce/Support/CodeBuilder.h"
#include "spruce/Support/Remarks.h"
#include "spruce/Support/Sizes.h"
#include "spruce/Tuning/Tuning.h"

using namespace mlir;
using namespace spruce;

namespace {
/// An implied DO. It is a fir.iterate_while if its statement handles errors.
struct ListLoop {
  explicit ListLoop(Operation *op)
      : op(op), first(op->getOperand(0)), last(op->getOperand(1)),
        step(op->getOperand(2)), body(op->getRegion(0).front()) {}
  Operation *op;
  Value first, last, step;
  Block &body;
};

class ListBlocker {
public:
  ListBlocker(Operation *root, Value handle, const ModuleFacts &facts)
      : root(root), handle(handle), analysis(facts), builder(root) {}

  /// Lays out one trip. Returns why that cannot be done, or nothing.
  StringRef plan() { return planTrip(root.body); }
  void emit();

private:
  StringRef planTrip(Block &block);
  StringRef planItem(Operation *call);
  std::optional<int64_t> countTrips(const ListLoop &loop);
  bool isTransfer(Operation *op) const;
  bool holdsTransfer(Operation *op) const {
    return holds(op, [&](Operation *inner) { return isTransfer(inner); });
  }
  void emitTrip(Block &block, IRMapping &copies, Value &offset);
  void emitInnerLoop(const ListLoop &loop, IRMapping &copies, Value &offset);
  void emitTrips(Value before, Value count);
  Value emitRequest(Value data, Value trips);

  ListLoop root;
  Value handle, buffer;
  MemoryAnalysis analysis;
  CodeBuilder builder;
  /// As in `runtime::Block`.
  std::string words;
  int64_t tripBytes = 0;
  size_t itemCount = 0;
  DenseMap<Operation *, int64_t> itemBytes;
  bool isInput = false;
};
} // namespace

bool ListBlocker::isTransfer(Operation *op) const {
  flang::RuntimeCall routine(op);
  return (routine.is(flang::Role::Input) || routine.is(flang::Role::Output)) &&
         routine["handle"] == handle;
}

/// The address of the item that `call` transfers, if the item is contiguous and
/// certain to exist.
static Value getItemAddress(Operation *call) {
  auto box = stripConversions(flang::RuntimeCall(call)["item"])
                 .getDefiningOp<fir::EmboxOp>();
  return box && !box.getSlice() &&
                 isa<fir::ReferenceType>(box.getMemref().getType()) &&
                 !fir::isa_volatile_type(box.getMemref().getType())
             ? box.getMemref()
             : nullptr;
}

StringRef ListBlocker::planItem(Operation *call) {
  Value address = getItemAddress(call);
  Type type = address ? fir::unwrapRefType(address.getType()) : Type();
  if (flang::RuntimeCall(call).has(flang::FollowsItems) ||
      (type && getRecord(type)))
    return "an item has a derived type";
  if (!type || fir::hasDynamicSize(type))
    return "an item is not a contiguous piece of constant size";
  Type element = fir::unwrapSequenceType(type);
  int64_t bytes = getSize(builder, type), wordBytes = getSize(builder, element);
  if (auto string = dyn_cast<fir::CharacterType>(element))
    wordBytes = string.getFKind();
  else if (isa<ComplexType>(element))
    wordBytes /= 2;
  tripBytes += itemBytes[call] = bytes;
  if (tripBytes > tuning::maxListTripBytes ||
      ++itemCount > tuning::maxListTripItems)
    return "one trip is long enough by itself";
  words.append(bytes / wordBytes, char(wordBytes));
  isInput = flang::RuntimeCall(call).is(flang::Role::Input);
  return {};
}

/// Empty unless the bounds and the step are constants.
std::optional<int64_t> ListBlocker::countTrips(const ListLoop &loop) {
  auto first = analysis.getForm(loop.first).getIfConstant(),
       last = analysis.getForm(loop.last).getIfConstant(),
       step = analysis.getForm(loop.step).getIfConstant();
  if (!first || !last || step.value_or(0) == 0)
    return std::nullopt;
  return std::max<int64_t>((*last - *first + *step) / *step, 0);
}

/// Whether `op` may stop the program or use a unit, while the file is a block
/// ahead or behind.
static bool mayObserveFile(Operation *op) {
  using Flags = fir::FortranProcedureFlagsEnum;
  if (auto dispatch = dyn_cast<fir::DispatchOp>(op))
    return !fir::hasProcedureAttr<Flags::pure>(
        dispatch.getProcedureAttrsAttr());
  auto call = dyn_cast<fir::CallOp>(op);
  return call &&
         !fir::hasProcedureAttr<Flags::pure>(call.getProcedureAttrsAttr()) &&
         !flang::RuntimeCall(call).has(flang::OnlyReads);
}

static bool isPlainListLoop(Operation *op) {
  if (auto plain = dyn_cast<fir::DoLoopOp>(op))
    return plain.getNumIterOperands() == 0;
  auto checked = dyn_cast<fir::IterWhileOp>(op);
  return checked && checked.getInitArgs().empty();
}

StringRef ListBlocker::planTrip(Block &block) {
  for (Operation &op : block) {
    StringRef obstacle;
    if (isTransfer(&op)) {
      obstacle = planItem(&op);
    } else if (!holdsTransfer(&op)) {
      if (mayObserveFile(&op) || holds(&op, mayObserveFile))
        obstacle = "an item calls a procedure that is not pure";
    } else if (auto ifAllIsWell = dyn_cast<fir::IfOp>(op)) {
      obstacle = planTrip(ifAllIsWell.getThenRegion().front());
    } else {
      std::optional<int64_t> trips =
          isPlainListLoop(&op) ? countTrips(ListLoop(&op)) : std::nullopt;
      if (!trips || size_t(*trips) > tuning::maxListTripItems)
        obstacle = "it holds a long loop";
      for (int64_t trip = 0; obstacle.empty() && trip < *trips; ++trip)
        obstacle = planTrip(ListLoop(&op).body);
    }
    if (!obstacle.empty())
      return obstacle;
  }
  return &block == &root.body && tripBytes == 0 ? "its items are empty" : "";
}

/// Unrolls a loop of a few trips.
void ListBlocker::emitInnerLoop(const ListLoop &loop, IRMapping &copies,
                                Value &offset) {
  Value index = copies.lookupOrDefault(loop.first),
        step = copies.lookupOrDefault(loop.step), yes = builder.boolean(true);
  for (int64_t left = *countTrips(loop); left > 0; --left) {
    copies.map(loop.body.getArguments(), Values{index, yes});
    emitTrip(loop.body, copies, offset);
    index = builder.add(index, step);
  }
  for (Value result : loop.op->getResults())
    copies.map(result, result.getType().isIndex() ? index : yes);
}

/// Copies `block` for a trip in which every transfer succeeds. The trip's items
/// start at `offset` in the buffer, which moves on past them.
void ListBlocker::emitTrip(Block &block, IRMapping &copies, Value &offset) {
  for (Operation &op : block.without_terminator()) {
    if (isTransfer(&op)) {
      Value item = copies.lookupOrDefault(getItemAddress(&op));
      Value place = builder.elementOf(buffer, builder.add(offset, 1));
      Value bytes = builder.index(itemBytes.lookup(&op));
      builder.moveBytes(isInput ? item : place, isInput ? place : item, bytes,
                        /*mayOverlap=*/false);
      offset = builder.add(offset, bytes);
      copies.map(op.getResult(0), builder.boolean(true));
    } else if (!holdsTransfer(&op)) {
      builder.clone(op, copies);
    } else if (auto ifAllIsWell = dyn_cast<fir::IfOp>(op)) {
      emitTrip(ifAllIsWell.getThenRegion().front(), copies, offset);
      for (Value status : op.getResults())
        copies.map(status, builder.boolean(true));
    } else {
      emitInnerLoop(ListLoop(&op), copies, offset);
    }
  }
}

/// The `count` trips that follow the first `before`.
void ListBlocker::emitTrips(Value before, Value count) {
  builder.forEach(builder.index(0), builder.add(count, -1), 1, [&](Value trip) {
    Value index = builder.add(
        root.first, builder.multiply(builder.add(before, trip), root.step));
    IRMapping copies;
    copies.map(root.body.getArguments(), Values{index, builder.boolean(true)});
    Value offset = builder.multiply(trip, builder.index(tripBytes));
    emitTrip(root.body, copies, offset);
  });
}

/// Returns the number of trips that the runtime takes.
Value ListBlocker::emitRequest(Value data, Value trips) {
  return builder.toIndex(
      builder.callRoutine("__spruce_transfer_block",
                          {handle, builder.word(isInput), data, trips,
                           builder.word(tripBytes), builder.makeCString(words)},
                          builder.getI64Type()));
}

void ListBlocker::emit() {
  int64_t blockTrips = tuning::listBlockBytes / tripBytes;
  Value zero = builder.index(0);
  Value trips = builder.tripCount(root.first, root.last, root.step);
  // Output is evaluated before it is handed over, and that must happen once.
  if (!isInput)
    trips = emitRequest(builder.nullAddress(), trips);
  Entity storage = builder.makeTemporary(
      builder.getI8Type(), builder.index(blockTrips * tripBytes), {}, "");
  buffer = storage;
  Value done = builder.foldWhile(
      builder.index(1), trips, 1, {builder.boolean(true), zero},
      [&](Value, ValueRange state) {
        Value before = state[1];
        Value count = builder.min(builder.subtract(trips, before),
                                  builder.index(blockTrips));
        if (!isInput)
          emitTrips(before, count);
        Value taken = emitRequest(buffer, count);
        if (isInput)
          emitTrips(before, taken);
        Value after = builder.add(before, taken);
        return Values{
            builder.both(builder.less(zero, taken), builder.less(after, trips)),
            after};
      })[1];
  builder.release(storage);
  root.op->setOperand(
      0, builder.add(root.first, builder.multiply(done, root.step)));
  markCold(root.op);
}

/// The loops of the statement that `start` begins, outer ones first.
static SetVector<Operation *> findListLoops(Operation *start) {
  SetVector<Operation *> loops;
  for (Operation *user : start->getUsers()) {
    SmallVector<Operation *> around;
    for (Operation *op = user->getParentOp(); !op->isAncestor(start);
         op = op->getParentOp())
      if (isPlainListLoop(op))
        around.push_back(op);
    loops.insert_range(llvm::reverse(around));
  }
  return loops;
}

namespace {
struct BlockLists : spruce::impl::BlockListsBase<BlockLists> {
  void blockStatement(fir::CallOp start) {
    DenseSet<Operation *> covered;
    for (Operation *loop : findListLoops(start)) {
      if (covered.contains(loop))
        continue;
      ListBlocker blocker(loop, start.getResult(0), getAnalysis<ModuleFacts>());
      StringRef obstacle = blocker.plan();
      if (obstacle.empty()) {
        blocker.emit();
        covered.insert_range(collect<fir::DoLoopOp, fir::IterWhileOp>(loop));
        tellDecision(loop->getLoc(), "implied DO transferred in blocks");
      } else if (!holds<fir::DoLoopOp, fir::IterWhileOp>(loop)) {
        tellMissed(loop->getLoc(),
                   "implied DO transferred item by item: " + obstacle);
      }
    }
  }

  void runOnOperation() override {
    if (!canUseEmbeddedRoutines(getOperation()))
      return;
    for (auto call : collect<fir::CallOp>(getOperation()))
      if (flang::RuntimeCall(call).has(flang::IsUnformatted))
        blockStatement(call);
  }
};
} // namespace
