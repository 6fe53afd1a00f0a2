//===- Branches.cpp - From forward branches to IF constructs --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Branches.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/IR/RegionGraphTraits.h"
#include "llvm/ADT/PostOrderIterator.h"

using namespace mlir;
using namespace spruce;

static bool isKnownBranch(Operation *branch) {
  if (auto select = dyn_cast<fir::SelectCaseOp>(branch))
    return select.getSelector().getType().isSignlessInteger() &&
           isa<UnitAttr>(select.getCases().getValue().back());
  return isa<cf::BranchOp, cf::CondBranchOp, fir::UnreachableOp,
             func::ReturnOp>(branch);
}

std::optional<Branches> Branches::match(Region &body) {
  Branches found;
  found.entry = &body.front();
  // Blocks are numbered from the end, so a join has the lower number.
  DenseMap<Block *, unsigned> numbers;
  for (Block *block : llvm::post_order(found.entry)) {
    if (!isKnownBranch(block->getTerminator()) ||
        (block != found.entry && block->getNumArguments() != 0))
      return std::nullopt;
    if (isa<func::ReturnOp>(block->getTerminator()) &&
        std::exchange(found.exit, block))
      return std::nullopt;
    Block *join = nullptr;
    for (Block *next : block->getSuccessors()) {
      if (!numbers.contains(next))
        return std::nullopt;
      // A way that stops the program joins no other.
      if (next != found.exit && !found.joins.lookup(next))
        continue;
      while (join && join != next) {
        Block *&earlier = numbers[join] > numbers[next] ? join : next;
        earlier = found.joins[earlier];
      }
      join = next;
    }
    found.joins[block] = join;
    numbers.try_emplace(block, numbers.size());
  }
  return found.exit ? std::optional(found) : std::nullopt;
}

bool Branches::forEachCopy(Block *from, Block *to,
                           function_ref<bool(Block &)> visit) const {
  for (Block *block = from; block && block != to; block = joins.lookup(block))
    if (!visit(*block) ||
        !llvm::all_of(block->getSuccessors(), [&](Block *arm) {
          return forEachCopy(arm, joins.lookup(block), visit);
        }))
      return false;
  return true;
}

/// Whether `branch` goes to its successor `number`, if to none before it.
static Value emitIsTaken(CodeBuilder &builder, Operation *branch,
                         unsigned number, const IRMapping &mapping) {
  Value selector = mapping.lookup(branch->getOperand(0));
  auto select = dyn_cast<fir::SelectCaseOp>(branch);
  if (!select)
    return selector;
  Attribute kind = select.getCases()[number];
  OperandRange ends = *select.getCompareOperands(number);
  Value isTaken = builder.boolean(true);
  if (!isa<fir::UpperBoundAttr>(kind))
    isTaken = builder.atMost(mapping.lookup(ends.front()), selector);
  if (!isa<fir::LowerBoundAttr>(kind))
    isTaken = builder.both(
        isTaken, builder.atMost(selector, mapping.lookup(ends.back())));
  return isTaken;
}

void Branches::emitArms(CodeBuilder &builder, Operation *branch, unsigned first,
                        const IRMapping &mapping) const {
  auto emitFirst = [&] {
    IRMapping ofArm = mapping;
    emit(builder, branch->getSuccessor(first), joins.lookup(branch->getBlock()),
         ofArm);
  };
  if (first + 1 == branch->getNumSuccessors())
    return emitFirst();
  builder.when(emitIsTaken(builder, branch, first, mapping), emitFirst,
               [&] { emitArms(builder, branch, first + 1, mapping); });
}

void Branches::emit(CodeBuilder &builder, Block *from, Block *to,
                    IRMapping &mapping) const {
  for (Block *block = from; block && block != to; block = joins.lookup(block)) {
    for (Operation &op : block->without_terminator())
      builder.clone(op, mapping);
    builder.loc = block->getTerminator()->getLoc();
    if (block->getNumSuccessors() != 0)
      emitArms(builder, block->getTerminator(), 0, mapping);
  }
}

Values Branches::emit(CodeBuilder &builder, IRMapping &mapping) const {
  emit(builder, entry, nullptr, mapping);
  return llvm::map_to_vector<4>(
      exit->getTerminator()->getOperands(),
      [&](Value result) { return mapping.lookup(result); });
}
