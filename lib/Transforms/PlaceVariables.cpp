//===- PlaceVariables.cpp - Keep large variables off the stack ------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The blocks that a region takes from the pool form a list that follows the
// stack: whatever would give stack space back gives them back too.
//
//===----------------------------------------------------------------------===//

#include "spruce/Analysis/CallSummaries.h"
#include "spruce/Emit/Sizes.h"
#include "spruce/Transforms/Passes.h"

namespace spruce {
#define GEN_PASS_DEF_PLACEVARIABLES
#include "spruce/Transforms/Passes.h.inc"
} // namespace spruce

using namespace mlir;
using namespace spruce;

/// Each level of a recursion has its own copy of an automatic array.
static constexpr uint64_t maxRecursiveBytes = 512;

namespace {
class Frame {
public:
  explicit Frame(Region &region) : region(region) {}

  /// `allocation` stays on the stack if it takes no more than `limit`.
  void place(fir::AllocaOp allocation, uint64_t limit);
  void release();

private:
  void pop(Operation *before, Value mark);

  Region &region;
  /// The variable that holds the start of the list, and its first store.
  Value top;
  Operation *start = nullptr;
};
} // namespace

/// As is an array that fusion has turned into a scalar.
static bool isOnlyDeclared(Operation *variable) {
  return llvm::all_of(variable->getUsers(), [](Operation *user) {
    return isa<fir::DeclareOp>(user) && user->use_empty();
  });
}

void Frame::place(fir::AllocaOp allocation, uint64_t limit) {
  CodeBuilder builder(allocation);
  if (isOnlyDeclared(allocation)) {
    allocation.replaceAllUsesWith(
        builder.make<fir::ZeroOp>(allocation.getType()).getResult());
    return allocation.erase();
  }
  Type word = builder.getI64Type(),
       pointer = LLVM::LLVMPointerType::get(builder.getContext());
  if (!top) {
    builder.setInsertionPointToStart(&region.front());
    Type link = fir::HeapType::get(builder.getI8Type());
    top = builder.make<fir::AllocaOp>(link);
    start = builder.make<fir::StoreOp>(builder.make<fir::ZeroOp>(link), top);
  }
  // One of constant size lives as long as the frame, wherever it stands.
  bool isFixed = allocation->getNumOperands() == 0;
  isFixed ? builder.setInsertionPointAfter(start)
          : builder.setInsertionPoint(allocation);

  Value bytes = emitByteCount(builder, allocation);
  Value spareBytes =
      builder.createIntegerConstant(builder.loc, word, isFixed ? 0 : limit);
  Value spare = builder.make<LLVM::ZeroOp>(pointer);
  if (!isFixed) {
    auto small = cast<fir::AllocaOp>(builder.clone(*allocation));
    builder.setInsertionPoint(small);
    Value fits = builder.atMost(bytes, spareBytes);
    OpOperand &factor = small->getOpOperands().back();
    factor.set(builder.select(
        fits, factor.get(),
        builder.createIntegerConstant(builder.loc, factor.get().getType(), 0)));
    builder.setInsertionPoint(allocation);
    spare = builder.convert(pointer, small);
  }
  Values request = {bytes, spareBytes, spare, builder.convert(pointer, top)};
  auto push = builder.make<fir::CallOp>(
      builder.getRoutine("__spruce_push", ValueRange(request).getTypes(),
                         pointer),
      request);
  if (StringAttr name = allocation.getUniqNameAttr())
    push->setAttr("uniq_name", name);
  allocation.replaceAllUsesWith(
      builder.convert(allocation.getType(), push.getResult(0)));
  allocation.erase();
}

void Frame::pop(Operation *before, Value mark) {
  CodeBuilder builder(before);
  Type pointer = LLVM::LLVMPointerType::get(builder.getContext());
  builder.make<fir::CallOp>(
      builder.getRoutine("__spruce_pop", {pointer, pointer}, {}),
      ValueRange{mark ? builder.convert(pointer, mark)
                      : builder.make<LLVM::ZeroOp>(pointer).getResult(),
                 builder.convert(pointer, top)});
}

void Frame::release() {
  if (!top)
    return;
  for (auto save : llvm::to_vector(region.getOps<LLVM::StackSaveOp>())) {
    Value mark = CodeBuilder(save).make<fir::LoadOp>(top);
    for (Operation *user : save->getUsers())
      if (isa<LLVM::StackRestoreOp>(user))
        pop(user, mark);
  }
  for (Block &block : region)
    if (Operation *end = block.getTerminator();
        end->getNumSuccessors() == 0 && !isa<fir::UnreachableOp>(end))
      pop(end, nullptr);
}

namespace {
struct PlaceVariables : spruce::impl::PlaceVariablesBase<PlaceVariables> {
  using PlaceVariablesBase::PlaceVariablesBase;

  void runOnOperation() override {
    if (!canUseEmbeddedRoutines(getOperation()))
      return;
    fir::KindMapping kinds = fir::getKindMapping(getOperation());
    for (auto procedure :
         llvm::to_vector(getOperation().getOps<func::FuncOp>())) {
      uint64_t limit = procedure->hasAttr(marks::recursive)
                           ? std::min<uint64_t>(maxBytes, maxRecursiveBytes)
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
    // A low limit is not for temporaries, whose lifetimes may be marked.
    bool isAggregate =
        isa<fir::SequenceType, fir::RecordType, fir::CharacterType>(type);
    return isAggregate &&
           estimateSize(type, kinds) >
               (allocation.getUniqName() ? maxBytes
                                         : std::max<uint64_t>(maxBytes, 65536));
  }
};
} // namespace
