//===- PlaceTemporaries.cpp - Keep temporaries off the heap ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#define GEN_PASS_DEF_PLACETEMPORARIES
#include "spruce/Analysis/CallSummaries.h"
#include "spruce/Flang/Conventions/Names.h"
#include "spruce/Memory/Passes.h"
#include "spruce/Support/Sizes.h"

using namespace mlir;
using namespace spruce;

static bool isCompilersOwn(fir::AllocMemOp allocation) {
  return flang::classifyTemporary(allocation.getBindcName().value_or("")) !=
         flang::Temporary::None;
}

/// The operations that free `allocation`. None if it may also be freed
/// elsewhere, through a copy of its address that is not followed here.
static SmallVector<fir::FreeMemOp> findFrees(fir::AllocMemOp allocation) {
  SmallVector<fir::FreeMemOp> frees;
  // Each value, and whether it may hold some other address instead.
  llvm::SmallSetVector<llvm::PointerIntPair<Value, 1, bool>, 16> reached;
  reached.insert({allocation, false});
  for (size_t next = 0; next < reached.size(); ++next) {
    auto [value, isMerged] = reached[next];
    for (OpOperand &use : value.getUses()) {
      Operation *user = use.getOwner();
      if (auto free = dyn_cast<fir::FreeMemOp>(user)) {
        if (isMerged ||
            free->getParentRegion() != allocation->getParentRegion())
          return {};
        frees.push_back(free);
      } else if (auto branch = dyn_cast<BranchOpInterface>(user)) {
        if (auto argument =
                branch.getSuccessorBlockArgument(use.getOperandNumber()))
          reached.insert({*argument, true});
      } else if (isa<fir::DeclareOp, fir::ConvertOp, fir::EmboxOp, fir::ReboxOp,
                     fir::BoxAddrOp, fir::EmboxCharOp, fir::UnboxCharOp,
                     arith::SelectOp>(user)) {
        reached.insert(
            {user->getResult(0), isMerged || isa<arith::SelectOp>(user)});
      } else if (isa<fir::StoreOp>(user)) {
        if (use.getOperandNumber() == 0 && !fir::isa_trivial(value.getType()))
          return {};
      } else if (isa<fir::InsertValueOp>(user) ||
                 user->hasTrait<OpTrait::IsTerminator>()) {
        return {};
      }
    }
  }
  return frees;
}

static void place(fir::AllocMemOp allocation, tuning::StackShare share) {
  auto [maxFixedBytes, spareBytes] = share;
  SmallVector<fir::FreeMemOp> frees = findFrees(allocation);
  CodeBuilder builder(allocation);
  Type type = allocation.getInType();
  if (frees.empty() ||
      fir::isRecordWithTypeParameters(fir::unwrapSequenceType(type)))
    return;
  bool isFixed = allocation->getNumOperands() == 0 &&
                 estimateSize(type, builder.getKindMap()) <= maxFixedBytes;
  if (!isFixed && !canUseEmbeddedRoutines(allocation))
    return;

  // With their lifetimes marked, temporaries share their stack space.
  Type pointer = LLVM::LLVMPointerType::get(builder.getContext());
  Type spareType =
      fir::SequenceType::get({spareBytes / 16}, builder.getIntegerType(128));
  Value slot = builder.make<fir::AllocaOp>(isFixed ? type : spareType);
  Value stack = builder.convert(pointer, slot), address = slot;
  builder.make<LLVM::LifetimeStartOp>(stack);

  Values request;
  if (!isFixed) {
    request = {emitByteCount(builder, allocation), builder.word(spareBytes),
               stack};
    address = builder.callRoutine("__spruce_acquire", request, pointer);
    request.back() = address;
  }
  for (fir::FreeMemOp free : frees) {
    CodeBuilder atEnd(free);
    if (!isFixed)
      atEnd.callRoutine("__spruce_release", request);
    atEnd.make<LLVM::LifetimeEndOp>(stack);
    free.erase();
  }
  builder.setInsertionPoint(allocation);
  allocation.replaceAllUsesWith(builder.convert(allocation.getType(), address));
  allocation.erase();
}

namespace {
struct PlaceTemporaries : spruce::impl::PlaceTemporariesBase<PlaceTemporaries> {
  void runOnOperation() override {
    for (auto allocation : collect<fir::AllocMemOp>(getOperation())) {
      // Keep this buffer on the heap: other threads use it after the allocating
      // thread leaves.
      bool isShared =
          isa<omp::SingleOp, omp::PrivateClauseOp, omp::DeclareReductionOp>(
              allocation->getParentOp());
      auto procedure = allocation->getParentOfType<func::FuncOp>();
      if (!isShared && isCompilersOwn(allocation))
        place(allocation, procedure && procedure->hasAttr(marks::recursive)
                              ? tuning::recursiveShare
                              : tuning::usualShare);
    }
  }
};
} // namespace
