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
#include "spruce/Support/TripPreview.h"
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
      : root(root), handle(handle), analysis(facts), variation(root, analysis),
        builder(root), preview(builder, variation) {}

  /// Lays out one trip. Returns why that cannot be done, or nothing.
  StringRef plan();
  /// Otherwise a trip may turn out too long, and be left to the loops inside.
  bool hasConstantSize() const { return isSizeConstant; }
  void emit();

private:
  bool isTransfer(Operation *op) const;
  bool holdsTransfer(Operation *op) const {
    return holds(op, [&](Operation *inner) { return isTransfer(inner); });
  }

  StringRef planTrip(Block &block);
  StringRef planItem(Operation *call);
  StringRef planInnerLoop(Operation *op);
  StringRef repeatWords(size_t first, std::optional<int64_t> times);
  std::optional<int64_t> getConstant(Value value) {
    return analysis.getForm(value).getIfConstant();
  }
  bool canHoist(ValueRange values) {
    return llvm::all_of(
        values, [&](Value value) { return variation.get(value).canHoist(); });
  }

  Value emitSize(Block &block);
  void emitTrip(Block &block, IRMapping &copies, Value &offset);
  void emitItem(Operation *call, IRMapping &copies, Value offset);
  void emitInnerLoop(const ListLoop &loop, IRMapping &copies, Value &offset);
  void emitTrips(const ListLoop &loop, Value first, Value count,
                 IRMapping &copies, Value offset);
  Value emitRequest(Value data, Value trips);

  ListLoop root;
  Value handle, buffer;
  MemoryAnalysis analysis;
  LoopVariation variation;
  CodeBuilder builder;
  TripPreview preview;
  /// As in `runtime::Block`. What repeats an unknown number of times is there
  /// once.
  std::string words;
  /// The bytes of each item, and of one trip of each loop.
  DenseMap<Operation *, Value> sizes;
  bool isInput = false, isSizeConstant = true;
};
} // namespace

bool ListBlocker::isTransfer(Operation *op) const {
  flang::RuntimeCall routine(op);
  return (routine.is(flang::Role::Input) || routine.is(flang::Role::Output)) &&
         routine["handle"] == handle;
}

/// What `call` transfers, if that is certain to exist: a reference to
/// contiguous data of constant size, or else a section's descriptor.
static Value getListItem(Operation *call) {
  Value item = stripConversions(flang::RuntimeCall(call)["item"]);
  if (auto box = item.getDefiningOp<fir::EmboxOp>()) {
    item = box.getMemref();
    if (box.getSlice() || !isa<fir::ReferenceType>(item.getType()) ||
        fir::hasDynamicSize(fir::unwrapRefType(item.getType())))
      return nullptr;
  } else if (auto section = item.getDefiningOp<hlfir::DesignateOp>();
             !section || getShapeExtents(section.getShape()).empty()) {
    return nullptr;
  }
  return fir::isa_volatile_type(item.getType()) ? nullptr : item;
}

/// None for contiguous data.
static SmallVector<Value> getSectionExtents(Value item) {
  if (isa<fir::ReferenceType>(item.getType()))
    return {};
  return getShapeExtents(item.getDefiningOp<hlfir::DesignateOp>().getShape());
}

/// The type of what one move takes of `item`.
static Type getPieceType(Value item) {
  return isa<fir::ReferenceType>(item.getType())
             ? fir::unwrapRefType(item.getType())
             : hlfir::getFortranElementType(item.getType());
}

/// Repeats the words from `first` on.
StringRef ListBlocker::repeatWords(size_t first, std::optional<int64_t> times) {
  isSizeConstant &= times.has_value();
  std::string once = words.substr(first);
  words.resize(first);
  int64_t count = std::min(times.value_or(1), tuning::maxListTripBytes + 1);
  for (; count > 0; --count)
    words += once;
  return llvm::sum_of(words, int64_t(0)) > tuning::maxListTripBytes
             ? "one trip is long enough by itself"
             : "";
}

StringRef ListBlocker::planItem(Operation *call) {
  if (flang::RuntimeCall(call).has(flang::FollowsItems))
    return "an item has a derived type";
  Value item = getListItem(call);
  Type element = item ? hlfir::getFortranElementType(item.getType()) : Type();
  if (!item || fir::hasDynamicSize(element) || getRecord(element) ||
      !canHoist(getSectionExtents(item)))
    return "the size of an item is not known ahead of the loop";
  int64_t wordBytes = getSize(builder, element);
  if (auto string = dyn_cast<fir::CharacterType>(element))
    wordBytes = string.getFKind();
  else if (isa<ComplexType>(element))
    wordBytes /= 2;
  size_t first = words.size();
  words += char(wordBytes);
  StringRef obstacle =
      repeatWords(first, getSize(builder, getPieceType(item)) / wordBytes);
  for (Value extent : getSectionExtents(item))
    if (obstacle.empty())
      obstacle = repeatWords(first, getConstant(extent));
  return obstacle;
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

StringRef ListBlocker::planInnerLoop(Operation *op) {
  ListLoop loop(op);
  auto first = getConstant(loop.first), last = getConstant(loop.last),
       step = getConstant(loop.step);
  if (!isPlainListLoop(op) || step.value_or(0) == 0 ||
      !canHoist({loop.first, loop.last, loop.step}))
    return "the trips of an inner loop are not known ahead of the loop";
  size_t start = words.size();
  if (StringRef obstacle = planTrip(loop.body); !obstacle.empty())
    return obstacle;
  return repeatWords(
      start, first && last ? std::optional((*last - *first + *step) / *step)
                           : std::nullopt);
}

StringRef ListBlocker::planTrip(Block &block) {
  for (Operation &op : block) {
    StringRef obstacle;
    if (isTransfer(&op))
      obstacle = planItem(&op);
    else if (holdsTransfer(&op))
      obstacle = isa<fir::IfOp>(op) ? planTrip(op.getRegion(0).front())
                                    : planInnerLoop(&op);
    else if (mayObserveFile(&op) || holds(&op, mayObserveFile))
      obstacle = "an item calls a procedure that is not pure";
    if (!obstacle.empty())
      return obstacle;
  }
  return {};
}

StringRef ListBlocker::plan() {
  // The transfer of an intrinsic item changes no variable but that item.
  SmallVector<Access, 0> writes = analysis.getAccesses(root.op);
  llvm::erase_if(writes, [&](const Access &access) {
    return !access.isWrite || isTransfer(access.op);
  });
  size_t itemCount = 0;
  for (fir::CallOp call : collect<fir::CallOp>(root.op)) {
    if (!isTransfer(call))
      continue;
    ++itemCount;
    isInput = flang::RuntimeCall(call).is(flang::Role::Input);
    if (Value item = getListItem(call); item && isInput) {
      Access &access = writes.emplace_back(analysis.getAccess(item));
      access.op = call;
      access.isWrite = true;
    }
  }
  if (itemCount > tuning::maxListTripItems)
    return "it has too many items";
  variation.assumeWrites(std::move(writes));
  if (StringRef obstacle = planTrip(root.body); !obstacle.empty())
    return obstacle;
  if (words.empty())
    return "its items are empty";
  if (!isSizeConstant && !llvm::all_equal(words))
    words.clear();
  return {};
}

/// The bytes that `block` transfers, or some number beyond the limit.
Value ListBlocker::emitSize(Block &block) {
  Value tooMany = builder.index(tuning::maxListTripBytes + 1);
  auto repeat = [&](Value bytes, Value times) {
    return builder.min(builder.multiply(bytes, builder.min(times, tooMany)),
                       tooMany);
  };
  auto hoist = [&](Value value) {
    std::optional<int64_t> constant = getConstant(value);
    return constant ? builder.index(*constant)
                    : builder.toIndex(preview.get(value));
  };
  Value total = builder.index(0);
  for (Operation &op : block) {
    Value bytes;
    if (isTransfer(&op)) {
      Value item = getListItem(&op);
      bytes = builder.index(getSize(builder, getPieceType(item)));
      for (Value extent : getSectionExtents(item))
        bytes = repeat(bytes, hoist(extent));
      sizes[&op] = bytes;
    } else if (!holdsTransfer(&op)) {
      continue;
    } else if (isa<fir::IfOp>(op)) {
      bytes = emitSize(op.getRegion(0).front());
    } else {
      ListLoop loop(&op);
      Value first = hoist(loop.first), last = hoist(loop.last);
      Value trips = builder.tripCount(first, last, hoist(loop.step));
      bytes = emitSize(loop.body);
      sizes[&op] = bytes;
      bytes = repeat(bytes, trips);
    }
    total = builder.add(total, bytes);
  }
  return total;
}

void ListBlocker::emitItem(Operation *call, IRMapping &copies, Value offset) {
  Value original = getListItem(call), item = copies.lookupOrDefault(original);
  Value bytes = builder.index(getSize(builder, getPieceType(item)));
  auto move = [&](Value piece, Value at) {
    Value place = builder.elementOf(buffer, builder.add(at, 1));
    builder.moveBytes(isInput ? piece : place, isInput ? place : piece, bytes,
                      /*mayOverlap=*/false);
  };
  if (getSectionExtents(original).empty())
    return move(item, offset);
  Values extents = builder.extentsOf(item);
  builder.forEachElement(extents, [&](ValueRange indices) {
    Value before = builder.multiply(builder.linearize(indices, extents), bytes);
    move(builder.elementOf(item, indices), builder.add(offset, before));
  });
}

void ListBlocker::emitInnerLoop(const ListLoop &loop, IRMapping &copies,
                                Value &offset) {
  Value first = copies.lookupOrDefault(loop.first),
        step = copies.lookupOrDefault(loop.step);
  Value count =
      builder.tripCount(first, copies.lookupOrDefault(loop.last), step);
  emitTrips(loop, first, count, copies, offset);
  offset = builder.add(offset, builder.multiply(count, sizes.lookup(loop.op)));
  for (Value result : loop.op->getResults())
    copies.map(result, result.getType().isIndex()
                           ? builder.add(first, builder.multiply(count, step))
                           : builder.boolean(true));
}

/// Copies `block` for a trip in which every transfer succeeds. The trip's items
/// start at `offset` in the buffer, which moves on past them.
void ListBlocker::emitTrip(Block &block, IRMapping &copies, Value &offset) {
  for (Operation &op : block.without_terminator()) {
    if (isTransfer(&op)) {
      emitItem(&op, copies, offset);
      offset = builder.add(offset, sizes.lookup(&op));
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

/// `count` trips of `loop`, of which the first has the index `first`.
void ListBlocker::emitTrips(const ListLoop &loop, Value first, Value count,
                            IRMapping &copies, Value offset) {
  Value step = copies.lookupOrDefault(loop.step);
  builder.forEach(builder.index(0), builder.add(count, -1), 1, [&](Value trip) {
    Value index = builder.add(first, builder.multiply(trip, step));
    copies.map(loop.body.getArguments(), Values{index, builder.boolean(true)});
    Value at =
        builder.add(offset, builder.multiply(trip, sizes.lookup(loop.op)));
    emitTrip(loop.body, copies, at);
  });
}

/// Returns the number of trips that the runtime takes.
Value ListBlocker::emitRequest(Value data, Value trips) {
  return builder.toIndex(
      builder.callRoutine("__spruce_transfer_block",
                          {handle, builder.word(isInput), data, trips,
                           sizes.lookup(root.op), builder.makeCString(words)},
                          builder.getI64Type()));
}

void ListBlocker::emit() {
  Value zero = builder.index(0), one = builder.index(1);
  Value bytes = emitSize(root.body);
  Value fits = builder.both(
      builder.less(zero, bytes),
      builder.atMost(bytes, builder.index(tuning::maxListTripBytes)));
  Value trips = builder.select(
      fits, builder.tripCount(root.first, root.last, root.step), zero);
  sizes[root.op] = bytes = builder.max(bytes, one);
  // Output is evaluated before it is handed over, and that must happen once.
  if (!isInput)
    trips = emitRequest(builder.nullAddress(), trips);
  Value room = builder.index(tuning::listBlockBytes);
  Value blockTrips = builder.divide(room, bytes);
  Entity storage = builder.makeTemporary(builder.getI8Type(), room, {}, "");
  buffer = storage;
  auto getIndexAfter = [&](Value count) {
    return builder.add(root.first, builder.multiply(count, root.step));
  };
  auto emitBlock = [&](Value, ValueRange state) {
    Value before = state[1], first = getIndexAfter(before);
    Value count = builder.min(builder.subtract(trips, before), blockTrips);
    IRMapping copies;
    if (!isInput)
      emitTrips(root, first, count, copies, zero);
    Value taken = emitRequest(buffer, count);
    if (isInput)
      emitTrips(root, first, taken, copies, zero);
    Value after = builder.add(before, taken);
    return Values{
        builder.both(builder.less(zero, taken), builder.less(after, trips)),
        after};
  };
  Value done = builder.foldWhile(one, trips, 1, {builder.boolean(true), zero},
                                 emitBlock)[1];
  builder.release(storage);
  root.op->setOperand(0, getIndexAfter(done));
  if (isSizeConstant)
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
        tellDecision(loop->getLoc(), "implied DO transferred in blocks");
        if (blocker.hasConstantSize())
          covered.insert_range(collect<fir::DoLoopOp, fir::IterWhileOp>(loop));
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
