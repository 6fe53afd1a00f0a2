//===- AvoidMaskedStores.cpp - Replace masked stores where they are slow --===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Blending with the old values and storing every lane would be quicker still,
// but another thread may own the elements that are masked off. Branching around
// the store is quicker for smooth masks, and far slower for scattered ones.
//
//===----------------------------------------------------------------------===//

#include "spruce/LLVM/Passes.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/TargetParser/Triple.h"

using namespace llvm;

namespace {
/// The operands of llvm.masked.store.
enum Operand : uint8_t { Values, Address, Mask };
} // namespace

static bool hasSlowMaskedStores(const Function &function) {
  StringRef processor =
      function
          .getFnAttribute(function.hasFnAttribute("tune-cpu") ? "tune-cpu"
                                                              : "target-cpu")
          .getValueAsString();
  return function.getParent()->getTargetTriple().isX86() &&
         is_contained({"znver1", "znver2", "znver3"}, processor);
}

static IntrinsicInst *asMaskedStore(Instruction &instruction) {
  auto *call = dyn_cast<IntrinsicInst>(&instruction);
  return call && call->getIntrinsicID() == Intrinsic::masked_store ? call
                                                                   : nullptr;
}

/// Merges `store` into the next access to memory, if that is a masked store to
/// the same elements. The branches of a WHERE leave such pairs.
static bool mergeIntoNext(IntrinsicInst &store) {
  Instruction *next = store.getNextNode();
  while (!next->isTerminator() && !next->mayReadFromMemory() &&
         !next->mayHaveSideEffects())
    next = next->getNextNode();
  IntrinsicInst *later = asMaskedStore(*next);
  if (!later || later->getCalledFunction() != store.getCalledFunction() ||
      later->getOperand(Address) != store.getOperand(Address))
    return false;

  IRBuilder<> builder(later);
  Value *laterMask = later->getOperand(Mask);
  later->setOperand(Values,
                    builder.CreateSelect(laterMask, later->getOperand(Values),
                                         store.getOperand(Values)));
  later->setOperand(Mask, builder.CreateOr(store.getOperand(Mask), laterMask));
  later->setAAMetadata(later->getAAMetadata().merge(store.getAAMetadata()));
  store.eraseFromParent();
  return true;
}

/// Stores each lane by itself, and sends those that are masked off to `sink`.
static void storeByLanes(IntrinsicInst &store, Value *sink) {
  IRBuilder<> builder(&store);
  Value *values = store.getOperand(Values);
  auto *type = cast<FixedVectorType>(values->getType());
  Type *element = type->getElementType();
  unsigned lanes = type->getNumElements();
  Value *bits =
      builder.CreateBitCast(store.getOperand(Mask), builder.getIntNTy(lanes));
  for (unsigned lane = 0; lane < lanes; ++lane) {
    Value *isSet = builder.CreateIsNotNull(
        builder.CreateAnd(bits, APInt::getOneBitSet(lanes, lane)));
    Instruction *base = builder.Insert(
        SelectInst::Create(isSet, store.getOperand(Address), sink));
    base->setMetadata(LLVMContext::MD_unpredictable,
                      MDNode::get(store.getContext(), {}));
    builder.CreateAlignedStore(builder.CreateExtractElement(values, lane),
                               builder.CreateConstGEP1_64(element, base, lane),
                               Align(1));
  }
  store.eraseFromParent();
}

PreservedAnalyses spruce::AvoidMaskedStores::run(Function &function,
                                                 FunctionAnalysisManager &) {
  if (!hasSlowMaskedStores(function))
    return PreservedAnalyses::all();
  SmallVector<IntrinsicInst *> stores;
  for (Instruction &instruction : instructions(function))
    if (IntrinsicInst *store = asMaskedStore(instruction))
      stores.push_back(store);

  SmallDenseMap<Type *, AllocaInst *> sinks;
  for (IntrinsicInst *store : stores) {
    // The linker's optimizer would turn each choice of address into a branch.
    if (mergeIntoNext(*store) || isBeforeLTO)
      continue;
    Type *type = store->getOperand(Values)->getType();
    AllocaInst *&sink = sinks[type];
    // A vector's own alignment would make the function realign its stack.
    if (!sink)
      sink = new AllocaInst(type, /*AddrSpace=*/0, nullptr, Align(8), "sink",
                            function.getEntryBlock().begin());
    storeByLanes(*store, sink);
  }
  return stores.empty() ? PreservedAnalyses::all() : PreservedAnalyses::none();
}
