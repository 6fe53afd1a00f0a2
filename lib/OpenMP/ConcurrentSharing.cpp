//===- ConcurrentSharing.cpp - What the threads of a loop share -----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A variable without a locality may be assigned by every iteration, so long as
// each assigns it before reading it (Fortran 2018, 11.1.7.5). So threads race
// only on what an iteration may read after it has written it, and only if
// another iteration may write that too.
//
//===----------------------------------------------------------------------===//

#include "ConcurrentSharing.h"
#include "spruce/Analysis/LoopVariation.h"

using namespace mlir;
using namespace spruce;
using namespace spruce::openmp;

/// The accesses of the loop, in order, to storage that its iterations share.
static Accesses getSharedAccesses(fir::DoConcurrentLoopOp loop,
                                  Effects &effects) {
  Accesses accesses;
  for (Access &access : effects.getSubscriptedAccesses(loop.getRegion())) {
    // Whatever the loop calls is pure, and changes only what it is given.
    if (!access.address && access.root.kind == Root::Kind::Unknown) {
      for (Value operand : access.op->getOperands())
        if (fir::conformsWithPassByRef(operand.getType())) {
          accesses.push_back(effects.getMemory().getAccess(operand));
          accesses.back().op = access.op;
          accesses.back().isWrite = access.isWrite;
        }
      // It may read all that outlives it, but no other local variable.
      for (Root::Kind kind : {Root::Kind::AnyGlobal, Root::Kind::AnyCaptured,
                              Root::Kind::Pointee})
        accesses.push_back({{kind}, {}, {}, access.op});
      continue;
    }
    // Without a variable, it only frees the copy.
    auto copy = dyn_cast<hlfir::CopyOutOp>(access.op);
    if (!copy || copy.getVar())
      accesses.push_back(access);
  }
  llvm::SetVector<Operation *> temporaries = getHoistedTemporaries(loop);
  llvm::erase_if(accesses, [&](const Access &access) {
    Value allocation = access.root.allocation;
    return allocation && (loop->getParentOp()->isAncestor(
                              allocation.getParentRegion()->getParentOp()) ||
                          temporaries.contains(allocation.getDefiningOp()));
  });
  return accesses;
}

/// The outer variable that `access` names, if that is a number or a logical.
static hlfir::DeclareOp getScalar(const Access &access,
                                  fir::DoConcurrentLoopOp loop) {
  Operation *op = access.address ? access.address.getDefiningOp() : nullptr;
  while (isa_and_nonnull<hlfir::DeclareOp, hlfir::DesignateOp, fir::ConvertOp,
                         fir::EmboxOp>(op) &&
         loop->isAncestor(op))
    op = op->getOperand(0).getDefiningOp();
  auto variable = dyn_cast_or_null<hlfir::DeclareOp>(op);
  return variable && !access.root.isOptional &&
                 fir::isa_trivial(
                     fir::unwrapRefType(variable.getBase().getType()))
             ? variable
             : nullptr;
}

/// Whether the operation that makes `write` may read what it has written, or
/// what it replaces.
static bool readsBack(const Access &write) {
  return isa<fir::CallOp, fir::DispatchOp>(write.op) ||
         (!isa<fir::StoreOp>(write.op) && !write.isIntrinsicData);
}

/// The outermost part of `loop` that holds `op` and may run it more than once.
static Operation *getRepeater(Operation *op, fir::DoConcurrentLoopOp loop) {
  Operation *repeater = nullptr;
  while ((op = op->getParentOp()) != loop)
    if (!isa<fir::IfOp>(op))
      repeater = op;
  return loop.getRegion().hasOneBlock() ? repeater : loop;
}

Sharing openmp::findSharing(fir::DoConcurrentOp construct,
                            const ModuleFacts &facts) {
  auto loop = cast<fir::DoConcurrentLoopOp>(construct.getBody()->back());
  Effects effects(construct->getParentOfType<ModuleOp>(), facts);
  LoopVariation variation(loop, effects.getMemory());
  Accesses accesses = getSharedAccesses(loop, effects);

  Sharing sharing;
  for (const Access &write : accesses) {
    if (!write.isWrite)
      continue;
    hlfir::DeclareOp scalar = getScalar(write, loop);
    Operation *repeater = getRepeater(write.op, loop);
    bool hasOneName = bool(scalar), isRead = readsBack(write), isApart = true;
    for (const Access &other : accesses) {
      if (!mayOverlap(write, other))
        continue;
      hasOneName = hasOneName && getScalar(other, loop) == scalar;
      isRead |=
          (!other.isWrite || readsBack(other)) &&
          (&write < &other || (repeater && repeater->isAncestor(other.op)));
      isApart = isApart &&
                (!other.isWrite || variation.meetOnlyInOneTrip(write, other));
    }
    if (hasOneName && !llvm::is_contained(sharing.scalars, scalar))
      sharing.scalars.push_back(scalar);
    if (!hasOneName && isRead && !isApart)
      return {write, {}};
  }
  return sharing;
}
