//===- PrivateArrays.cpp - Keep a thread's own arrays off the heap --------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The recipe for a PRIVATE or REDUCTION array allocates it, and stores its
// descriptor in a slot. A GPU's heap is small, and its threads contend for it.
//
//===----------------------------------------------------------------------===//

#include "GPU.h"
#include "spruce/Support/Sizes.h"

using namespace mlir;
using namespace spruce;
using namespace spruce::openmp;

/// An array whose size is not known has this much of the stack, if that will
/// do.
static constexpr int64_t spareBytes = 256;

/// Gathers the uses of `address`, and of the declarations that name it.
static void findUses(Value address, SmallVectorImpl<OpOperand *> &uses) {
  for (OpOperand &use : address.getUses()) {
    if (!isa<hlfir::DeclareOp>(use.getOwner()))
      uses.push_back(&use);
    else
      for (Value name : use.getOwner()->getResults())
        findUses(name, uses);
  }
}

void gpu::forwardDescriptors(func::FuncOp function) {
  for (auto slot : collect<fir::AllocaOp>(function)) {
    auto type = dyn_cast<fir::BoxType>(slot.getInType());
    if (!type || !isa<fir::SequenceType>(type.getEleTy()))
      continue;
    SmallVector<OpOperand *> uses;
    findUses(slot, uses);
    // Nothing gives such a descriptor a second value but a store.
    auto stores = llvm::filter_to_vector(uses, [](OpOperand *use) {
      return isa<fir::StoreOp>(use->getOwner());
    });
    if (stores.size() != 1 || stores[0]->getOperandNumber() == 0)
      continue;
    Operation *store = stores[0]->getOwner();
    Value box = store->getOperand(0);
    for (OpOperand *use : uses) {
      Operation *user = use->getOwner();
      Operation *beside = store->getBlock()->findAncestorOpInBlock(*user);
      // A later block is reached only through the first.
      if (beside ? !store->isBeforeInBlock(beside)
                 : !store->getBlock()->isEntryBlock() ||
                       !store->getParentRegion()->isAncestor(
                           user->getParentRegion()))
        continue;
      if (auto load = dyn_cast<fir::LoadOp>(user)) {
        load.replaceAllUsesWith(box);
        load.erase();
      } else if (auto assign = dyn_cast<hlfir::AssignOp>(user);
                 assign && !assign.isAllocatableAssignment()) {
        use->set(box);
      }
    }
  }
}

/// The descriptor through which `free` gets its address, or null.
static Value getFreedBox(fir::FreeMemOp free) {
  auto data =
      stripConversions(free.getHeapref()).getDefiningOp<fir::BoxAddrOp>();
  return data ? data.getVal() : nullptr;
}

static fir::AllocMemOp getAllocation(Value box) {
  Operation *op = box.getDefiningOp();
  while (isa_and_present<fir::EmboxOp, fir::ReboxOp, fir::ConvertOp,
                         hlfir::DeclareOp>(op))
    op = op->getOperand(0).getDefiningOp();
  return dyn_cast_if_present<fir::AllocMemOp>(op);
}

bool gpu::fitsStack(CodeBuilder &builder, Type type) {
  // The driver sets a kernel's frame aside for every thread that can be
  // resident.
  constexpr uint64_t mostBytes = 16 * 1024;
  return !fir::hasDynamicSize(type) &&
         estimateSize(type, builder.getKindMap()) <= mostBytes;
}

static void place(CodeBuilder &builder, fir::AllocMemOp allocation,
                  ArrayRef<Operation *> frees) {
  builder.moveTo(allocation);
  Type type = allocation.getInType();
  auto makeSlot = [&](Type stored) {
    return builder.convert(allocation.getType(),
                           builder.make<fir::AllocaOp>(stored));
  };
  if (gpu::fitsStack(builder, type)) {
    allocation.replaceAllUsesWith(makeSlot(type));
    allocation.erase();
    for (Operation *free : frees)
      free->erase();
    return;
  }
  Value bytes =
      fir::hasDynamicSize(type) ? emitByteCount(builder, allocation) : nullptr;
  if (!bytes)
    return;
  Value spare = makeSlot(
      fir::SequenceType::get({spareBytes / 16}, builder.getIntegerType(128)));
  Value isLarge = builder.less(builder.word(spareBytes), builder.toWord(bytes));
  allocation.replaceAllUsesWith(builder.chooseOne(
      isLarge, spare.getType(),
      [&] { return builder.clone(*allocation)->getResult(0); },
      [&] { return spare; }));
  allocation.erase();
  for (Operation *free : frees) {
    builder.moveTo(free);
    builder.when(isLarge, [&] { builder.moveHere(free); });
  }
}

void gpu::placePrivateArrays(CodeBuilder &builder, func::FuncOp function) {
  forwardDescriptors(function);
  llvm::MapVector<Operation *, SmallVector<Operation *>> frees;
  for (auto free : collect<fir::FreeMemOp>(function))
    if (Value box = getFreedBox(free))
      if (fir::AllocMemOp allocation = getAllocation(box);
          allocation &&
          llvm::any_of(box.getUsers(), llvm::IsaPred<fir::StoreOp>))
        frees[allocation].push_back(free);
  for (auto &[allocation, itsFrees] : frees)
    place(builder, cast<fir::AllocMemOp>(allocation), itsFrees);
}
