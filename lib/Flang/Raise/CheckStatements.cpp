//===- CheckStatements.cpp - The errors of ALLOCATE and DEALLOCATE --------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The error conditions are those of Fortran 2018, 9.7.1.3 and 9.7.3. With
// STAT=, lowering calls the runtime, which reports them.
//
//===----------------------------------------------------------------------===//

#define GEN_PASS_DEF_CHECKSTATEMENTS
#include "spruce/Flang/Conventions/Names.h"
#include "spruce/Flang/Conventions/RuntimeCall.h"
#include "spruce/Flang/Passes.h"
#include "spruce/Support/Checker.h"

using namespace mlir;
using namespace spruce;

/// The variable whose descriptor holds the address `data`.
static Value findVariable(Value data) {
  auto address = stripConversions(data).getDefiningOp<fir::BoxAddrOp>();
  auto load = address ? address.getVal().getDefiningOp<fir::LoadOp>() : nullptr;
  return load ? load.getMemref() : Value();
}

/// The store that puts `data` in a descriptor.
static fir::StoreOp findStore(Value data) {
  for (Operation *user : data.getUsers()) {
    if (auto store = dyn_cast<fir::StoreOp>(user))
      return store;
    if (isa<fir::ConvertOp, fir::EmboxOp>(user))
      if (fir::StoreOp store = findStore(user->getResult(0)))
        return store;
  }
  return nullptr;
}

/// Whether `op` comes straight after a test that `variable` is allocated, as it
/// does at the end of a scope.
static bool isKnownAllocated(Value variable, Operation *op) {
  auto branch = dyn_cast<fir::IfOp>(op->getParentOp());
  auto test = branch && op->getParentRegion() == &branch.getThenRegion()
                  ? stripConversions(branch.getCondition())
                        .getDefiningOp<arith::CmpIOp>()
                  : nullptr;
  if (!test || test.getPredicate() != arith::CmpIPredicate::ne ||
      fir::getIntIfConstant(test.getRhs()) != 0 ||
      findVariable(test.getLhs()) != variable)
    return false;
  for (Operation *before = op->getPrevNode(); before;
       before = before->getPrevNode())
    if (!isa<fir::LoadOp, fir::TypeDescOp>(before) &&
        !isMemoryEffectFree(before))
      return false;
  return true;
}

static void requireStatus(Operation *op, Value variable, bool isAllocated,
                          MemoryAnalysis &analysis) {
  std::string name = getVariableName(variable);
  Checker builder(op, analysis);
  Value data = builder.make<fir::BoxAddrOp>(builder.load(variable));
  builder.forbid(isAllocated ? builder.isNull(data) : builder.isNotNull(data),
                 (name.empty() ? "a variable" : "'" + name + "'") +
                     (isAllocated ? " is not" : " is already") + " allocated");
}

/// Lowering's `max(upper - lower + 1, 0)` makes an empty array of one whose
/// extent overflows.
static void saturateExtent(OpOperand &extent) {
  auto clamp = extent.get().getDefiningOp<arith::SelectOp>();
  auto sum =
      clamp ? clamp.getTrueValue().getDefiningOp<arith::AddIOp>() : nullptr;
  auto span = sum ? sum.getLhs().getDefiningOp<arith::SubIOp>() : nullptr;
  auto isWide = [](Value bound) {
    Type type = stripConversions(bound).getType();
    return !type.isInteger() || type.getIntOrFloatBitWidth() >= 64;
  };
  if (!span || !(isWide(span.getLhs()) || isWide(span.getRhs())))
    return;
  CodeBuilder builder(extent.getOwner());
  Value zero = builder.index(0);
  Value hasElements = builder.atMost(span.getRhs(), span.getLhs());
  extent.set(builder.select(
      hasElements,
      builder.select(builder.less(zero, sum), sum, builder.index(INT64_MAX)),
      zero));
}

/// Unlike an assignment, ALLOCATE asks that its storage stay on the heap.
static void checkInlineAllocate(fir::AllocMemOp allocation,
                                MemoryAnalysis &analysis) {
  auto mustBeHeap = allocation->getAttrOfType<BoolAttr>("fir.must_be_heap");
  if (!mustBeHeap || !mustBeHeap.getValue() ||
      !flang::getAllocatedVariable(allocation.getUniqName().value_or("")))
    return;
  fir::StoreOp store = findStore(allocation);
  // A private copy is made in the same way, in a descriptor that is yet to be
  // declared and holds nothing.
  if (!store || !fir::isAllocatableType(store.getMemref().getType()) ||
      store.getMemref().getDefiningOp<fir::AllocaOp>())
    return;
  requireStatus(store, store.getMemref(), /*isAllocated=*/false, analysis);
  for (OpOperand &extent : allocation.getShapeMutable())
    saturateExtent(extent);
}

/// DEALLOCATE frees the data and then clears the descriptor. Other code that
/// frees through a descriptor leaves it as it is.
static void checkInlineDeallocate(fir::FreeMemOp free,
                                  MemoryAnalysis &analysis) {
  Value variable = findVariable(free.getHeapref());
  if (!variable || isKnownAllocated(variable, free))
    return;
  Operation *next = free->getNextNode();
  while (next && isMemoryEffectFree(next))
    next = next->getNextNode();
  if (auto store = dyn_cast_or_null<fir::StoreOp>(next);
      store && store.getMemref() == variable)
    requireStatus(free, variable, /*isAllocated=*/true, analysis);
}

/// The runtime would stop too, but not say which variable it was.
static void checkRuntimeDeallocate(flang::RuntimeCall routine,
                                   MemoryAnalysis &analysis) {
  if (!routine.is(flang::Role::Deallocate))
    return;
  Value variable = stripConversions(routine["object"]);
  if (fir::getIntIfConstant(routine["stat"]) == 0 &&
      fir::isBoxAddress(variable.getType()) &&
      !isKnownAllocated(variable, routine.call))
    requireStatus(routine.call, variable, /*isAllocated=*/true, analysis);
}

namespace {
struct CheckStatements : spruce::impl::CheckStatementsBase<CheckStatements> {
  void runOnOperation() override {
    MemoryAnalysis analysis(getAnalysis<ModuleFacts>());
    for (auto procedure : getOperation().getOps<func::FuncOp>())
      for (Operation *op :
           collect<fir::AllocMemOp, fir::FreeMemOp, fir::CallOp>(procedure)) {
        if (auto allocation = dyn_cast<fir::AllocMemOp>(op))
          checkInlineAllocate(allocation, analysis);
        else if (auto free = dyn_cast<fir::FreeMemOp>(op))
          checkInlineDeallocate(free, analysis);
        else
          checkRuntimeDeallocate(flang::RuntimeCall(op), analysis);
      }
  }
};
} // namespace
