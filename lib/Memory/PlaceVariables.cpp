//===- PlaceVariables.cpp - Keep large variables off the stack ------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The blocks that a region takes from the pool form a list that follows the
// stack: whatever would give stack space back gives them back too. Those that
// last as long as the region, but are taken late, form a second list.
//
//===----------------------------------------------------------------------===//

#define GEN_PASS_DEF_PLACEVARIABLES
#include "spruce/Analysis/CallSummaries.h"
#include "spruce/Flang/Conventions/Names.h"
#include "spruce/Memory/Passes.h"
#include "spruce/Support/Sizes.h"

using namespace mlir;
using namespace spruce;

namespace {
class Frame {
public:
  explicit Frame(Region &region) : region(region) {}

  /// `allocation` stays on the stack if it takes no more than `limit`.
  void place(fir::AllocaOp allocation, uint64_t limit);
  void release();

private:
  Value makeNullPointer(Location loc);
  Value push(CodeBuilder &builder, fir::AllocaOp allocation, uint64_t limit);
  Value pushOnce(CodeBuilder &builder, fir::AllocaOp allocation);

  Region &region;
  DominanceInfo dominance;
  /// The variables that hold the starts of the two lists.
  Value top, lastingTop;
};
} // namespace

/// Whether a variable has no use left, as when fusion has made it a scalar.
static bool isOnlyDeclared(Operation *variable) {
  return llvm::all_of(variable->getUsers(), [](Operation *user) {
    return isa<fir::DeclareOp>(user) && user->use_empty();
  });
}

/// A variable of a BLOCK, whose end gives stack space back.
static bool endsWithBlock(fir::AllocaOp allocation) {
  if (!flang::isInBlock(allocation.getUniqName().value_or("")))
    return false;
  // A private copy has its original's name, but lies in no such construct.
  return llvm::any_of(
      allocation->getBlock()->getOps<LLVM::StackSaveOp>(),
      [&](Operation *save) { return save->isBeforeInBlock(allocation); });
}

/// A variable of the frame that is null at its start.
Value Frame::makeNullPointer(Location loc) {
  CodeBuilder builder(&region.front().front());
  builder.loc = loc;
  Type link = fir::HeapType::get(builder.getI8Type());
  Value variable = builder.make<fir::AllocaOp>(link);
  builder.store(builder.make<fir::ZeroOp>(link), variable);
  return variable;
}

Value Frame::push(CodeBuilder &builder, fir::AllocaOp allocation,
                  uint64_t limit) {
  if (!top)
    top = makeNullPointer(builder.loc);
  bool isFixed = allocation->getNumOperands() == 0;
  Value bytes = emitByteCount(builder, allocation);
  Value spareBytes = builder.word(isFixed ? 0 : limit);
  Value spare = builder.nullAddress();
  if (!isFixed) {
    auto small = cast<fir::AllocaOp>(builder.clone(*allocation));
    builder.setInsertionPoint(small);
    Value fits = builder.atMost(bytes, spareBytes);
    OpOperand &factor = small->getOpOperands().back();
    factor.set(builder.select(fits, factor.get(),
                              builder.integer(factor.get().getType(), 0)));
    builder.setInsertionPoint(allocation);
    spare = small;
  }
  return builder.callRoutine("__spruce_push", {bytes, spareBytes, spare, top},
                             builder.getAddressType());
}

/// Takes the block on the way to its first use, which may never come.
Value Frame::pushOnce(CodeBuilder &builder, fir::AllocaOp allocation) {
  if (!lastingTop)
    lastingTop = makeNullPointer(builder.loc);
  Value kept = makeNullPointer(builder.loc);

  Block *common = nullptr;
  for (Operation *user : allocation->getUsers()) {
    Block *block = region.findAncestorBlockInRegion(*user->getBlock());
    if (dominance.isReachableFromEntry(block))
      common =
          common ? dominance.findNearestCommonDominator(common, block) : block;
  }
  // The users in unreachable blocks need no dominance.
  if (common && common != allocation->getBlock())
    builder.setInsertionPointToStart(common);
  Value bytes = emitByteCount(builder, allocation);
  return builder.callRoutine("__spruce_push_once", {bytes, kept, lastingTop},
                             builder.getAddressType());
}

void Frame::place(fir::AllocaOp allocation, uint64_t limit) {
  CodeBuilder builder(allocation);
  if (isOnlyDeclared(allocation)) {
    allocation.replaceAllUsesWith(
        builder.make<fir::ZeroOp>(allocation.getType()).getResult());
    return allocation.erase();
  }
  // Outside a BLOCK, a variable of constant size lives as long as the frame.
  Value address = allocation->getNumOperands() != 0 || endsWithBlock(allocation)
                      ? push(builder, allocation, limit)
                      : pushOnce(builder, allocation);
  if (StringAttr name = allocation.getUniqNameAttr())
    address.getDefiningOp()->setAttr("uniq_name", name);
  allocation.replaceAllUsesWith(builder.convert(allocation.getType(), address));
  allocation.erase();
}

static void pop(Operation *before, Value list, Value mark) {
  CodeBuilder builder(before);
  builder.callRoutine("__spruce_pop",
                      {mark ? mark : builder.nullAddress(), list});
}

void Frame::release() {
  if (top)
    for (auto save : llvm::to_vector(region.getOps<LLVM::StackSaveOp>())) {
      Value mark = CodeBuilder(save).make<fir::LoadOp>(top);
      for (Operation *user : save->getUsers())
        if (isa<LLVM::StackRestoreOp>(user))
          pop(user, top, mark);
    }
  for (Value list : {top, lastingTop}) {
    if (!list)
      continue;
    for (Block &block : region)
      if (Operation *end = block.getTerminator();
          end->getNumSuccessors() == 0 && !isa<fir::UnreachableOp>(end))
        pop(end, list, nullptr);
  }
}

namespace {
struct PlaceVariables : spruce::impl::PlaceVariablesBase<PlaceVariables> {
  using Base::Base;

  void runOnOperation() override {
    if (!canUseEmbeddedRoutines(getOperation()))
      return;
    fir::KindMapping kinds = fir::getKindMapping(getOperation());
    for (auto procedure :
         llvm::to_vector(getOperation().getOps<func::FuncOp>())) {
      uint64_t limit =
          procedure->hasAttr(marks::recursive)
              ? std::min<uint64_t>(maxBytes, tuning::maxRecursiveBytes)
              : maxBytes;
      procedure.walk([&](Region *region) {
        Frame frame(*region);
        for (auto allocation : llvm::to_vector(region->getOps<fir::AllocaOp>()))
          if (mayBeLarge(allocation, kinds))
            frame.place(allocation, limit);
        frame.release();
      });
    }
  }

  bool mayBeLarge(fir::AllocaOp allocation, const fir::KindMapping &kinds) {
    Type type = allocation.getInType();
    if (fir::isRecordWithTypeParameters(fir::unwrapSequenceType(type)))
      return false;
    if (allocation->getNumOperands() != 0)
      return automatic;
    bool isAggregate =
        isa<fir::SequenceType, fir::RecordType, fir::CharacterType>(type);
    return isAggregate &&
           estimateSize(type, kinds) >
               (allocation.getUniqName()
                    ? maxBytes
                    : std::max<uint64_t>(maxBytes,
                                         tuning::maxStackTemporaryBytes));
  }
};
} // namespace
