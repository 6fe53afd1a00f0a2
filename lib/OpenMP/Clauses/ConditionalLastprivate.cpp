//===- ConditionalLastprivate.cpp - The value that is assigned last -------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Lowering has taken the variable for a plain LASTPRIVATE. OpenMP counts only
// the assignments to it that are written within the construct.
//
//===----------------------------------------------------------------------===//

#define GEN_PASS_DEF_CONDITIONALLASTPRIVATE
#include "../Regions/LoopNests.h"
#include "../Regions/Symbols.h"
#include "Surroundings.h"
#include "spruce/Synchronization/Marks.h"
#include "spruce/Synchronization/Passes.h"

using namespace mlir;
using namespace spruce;
using namespace spruce::openmp;

/// The declaration of the scalar that `address` names, or names a part of. That
/// of a pointer stands for its association, and not for its target.
static hlfir::DeclareOp getScalar(Value address) {
  address = stripConversions(address);
  if (auto part = address.getDefiningOp<hlfir::DesignateOp>())
    return getScalar(part.getMemref());
  if (auto data = address.getDefiningOp<fir::BoxAddrOp>())
    if (auto box = data.getVal().getDefiningOp<fir::LoadOp>();
        box && fir::isAllocatableType(box.getType()))
      return getScalar(box.getMemref());
  return address.getDefiningOp<hlfir::DeclareOp>();
}

/// The variables that `op` assigns.
static Values getAssigned(Operation *op) {
  if (auto assign = dyn_cast<hlfir::AssignOp>(op))
    return fir::isPointerType(assign.getLhs().getType())
               ? Values()
               : Values{assign.getLhs()};
  if (auto store = dyn_cast<fir::StoreOp>(op))
    return {store.getMemref()};
  if (auto capture = dyn_cast<omp::AtomicCaptureOp>(op))
    return {capture.getAtomicReadOp().getX(), capture.getAtomicReadOp().getV()};
  if (isAtomic(op) && !isa<omp::AtomicCaptureOp>(op->getParentOp()))
    return {op->getOperand(isa<omp::AtomicReadOp>(op) ? 1 : 0)};
  if (auto clauses = dyn_cast<omp::BlockArgOpenMPOpInterface>(op))
    return clauses.getReductionVars();
  return {};
}

namespace {
struct CopyOut {
  Operation *assignment = nullptr;
  hlfir::DeclareOp copy, original;
};
} // namespace

/// Lowering ends the construct with an assignment between two namesakes.
static CopyOut findCopyOut(Operation *construct, StringAttr name) {
  CopyOut found;
  for (Operation *op : collect<hlfir::AssignOp, fir::StoreOp>(construct)) {
    auto load =
        stripConversions(op->getOperand(0)).getDefiningOp<fir::LoadOp>();
    hlfir::DeclareOp copy =
                         getScalar(load ? load.getMemref() : op->getOperand(0)),
                     original = getScalar(op->getOperand(1));
    if (copy && original && copy != original && copy.getUniqName() == name &&
        original.getUniqName() == name)
      found = {op, copy, original};
  }
  return found;
}

/// Where the value of a scalar lies. A pointer's value is its descriptor.
static Value getStorage(CodeBuilder &builder, hlfir::DeclareOp scalar) {
  if (!fir::isAllocatableType(scalar.getBase().getType()))
    return scalar.getBase();
  return builder.make<fir::BoxAddrOp>(builder.load(scalar.getBase()));
}

/// The number, from zero, of the iteration or section that holds `op`.
static Value getTurn(CodeBuilder &builder, Operation *construct,
                     Operation *op) {
  if (auto nest = dyn_cast<omp::LoopNestOp>(construct))
    return getIteration(builder, nest);
  Block &sections = construct->getRegion(0).front();
  return builder.word(std::distance(
      sections.begin(), sections.findAncestorOpInBlock(*op)->getIterator()));
}

namespace {
struct ConditionalLastprivate
    : spruce::impl::ConditionalLastprivateBase<ConditionalLastprivate> {
  using Base::Base;

  void runOnOperation() override {
    auto builder = CodeBuilder::forModule(getOperation());
    // An inner construct comes first, and its result is an outer's assignment.
    for (Operation *construct :
         collect<omp::LoopNestOp, omp::SectionsOp>(getOperation()))
      if (auto names = cast_if_present<ArrayAttr>(
              construct->removeAttr(conditionalAttribute)))
        if (failed(rewrite(builder, construct, names)))
          return signalPassFailure();
  }

  LogicalResult rewrite(CodeBuilder &builder, Operation *construct,
                        ArrayAttr names) {
    Operation *whole = getOutermost(construct);
    bool hasThreads = !simdOnly && !isa<omp::SimdOp>(whole);
    builder.moveTo(whole);
    builder.setInsertionPointAfter(whole);
    if (hasThreads)
      gatherUnlessCancelled(builder, whole);
    for (auto name : names.getAsRange<StringAttr>()) {
      CopyOut copyOut = findCopyOut(construct, name);
      if (!copyOut.assignment ||
          !fir::isa_trivial(hlfir::getFortranElementOrSequenceType(
              copyOut.copy.getBase().getType())))
        return emitError(whole->getLoc())
               << "'" << flang::getSourceName(name)
               << "' in LASTPRIVATE(CONDITIONAL:) must be a scalar number or "
                  "logical";
      copyOut.assignment->erase();
      keepLatest(builder, construct, copyOut, hasThreads);
    }
    if (hasThreads && !whole->hasAttr("nowait"))
      builder.make<omp::BarrierOp>();
    return success();
  }

  /// The builder is after the construct.
  static void keepLatest(CodeBuilder &builder, Operation *construct,
                         CopyOut copyOut, bool hasThreads) {
    Value latest, kept;
    {
      CodeBuilder::Detour detour(builder);
      builder.setInsertionPoint(getOutermost(construct));
      latest = builder.spill(builder.word(-1));
      kept = builder.createTemporary(
          builder.loc,
          fir::unwrapRefType(getStorage(builder, copyOut.original).getType()));
      for (Operation *op : collect<Operation *>(construct)) {
        if (op == construct ||
            llvm::none_of(getAssigned(op), [&](Value address) {
              return getScalar(address) == copyOut.copy;
            }))
          continue;
        builder.setInsertionPointAfter(getOutermost(op));
        // A thread may run its chunks in any order.
        Value turn = getTurn(builder, construct, op);
        builder.when(builder.atMost(builder.load(latest), turn), [&] {
          builder.store(turn, latest);
          builder.store(builder.load(getStorage(builder, copyOut.copy)), kept);
        });
      }
    }
    Value own = builder.load(latest);
    Value wins = builder.atMost(builder.word(0), own);
    if (hasThreads) {
      StringRef routine = isForGPU(builder.getModule())
                              ? "__spruce_gpu_team_maximum"
                              : "__spruce_team_maximum";
      Value all = builder.callOpaque(routine, own, own.getType());
      wins = builder.both(wins, builder.equal(own, all));
    }
    builder.when(wins, [&] {
      builder.store(builder.load(kept), getStorage(builder, copyOut.original));
    });
  }
};
} // namespace
