//===- DestroyClones.cpp - Private copies that have no recipe -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "flang/Optimizer/Builder/Runtime/Derived.h"
#include "spruce/Analysis/ModuleFacts.h"
#include "spruce/Analysis/OwnedParts.h"
#include "spruce/Emit/CodeBuilder.h"
#include "spruce/Records/Passes.h"

namespace spruce {
#define GEN_PASS_DEF_DESTROYCLONES
#include "spruce/Records/Passes.h.inc"
} // namespace spruce

using namespace mlir;
using namespace spruce;

/// The operations before which the life of a private copy ends. Lowering
/// declares it within a SINGLE or a TEAMS, but ahead of a SECTIONS.
static SmallVector<Operation *> findEnds(hlfir::DeclareOp clone) {
  SmallVector<Operation *> ends;
  if (isa<omp::SingleOp, omp::TeamsOp>(clone->getParentOp())) {
    llvm::append_range(ends,
                       clone->getParentRegion()->getOps<omp::TerminatorOp>());
    return ends;
  }
  for (Operation *op = clone; op && ends.empty(); op = op->getNextNode())
    if (isa<omp::SectionsOp>(op))
      ends.push_back(op->getNextNode());
  return ends;
}

/// A private copy has the name of a variable that was declared before it.
static SmallVector<hlfir::DeclareOp> findRecordClones(func::FuncOp function) {
  SmallVector<hlfir::DeclareOp> clones;
  DenseSet<StringAttr> names;
  for (auto variable : collect<hlfir::DeclareOp>(function)) {
    auto storage = variable.getMemref().getDefiningOp<fir::AllocaOp>();
    if (!names.insert(variable.getUniqName()).second && storage &&
        storage.getUniqNameAttr() == variable.getUniqName() &&
        isa<fir::RecordType>(fir::unwrapSequenceType(storage.getInType())))
      clones.push_back(variable);
  }
  return clones;
}

namespace {
struct DestroyClones : spruce::impl::DestroyClonesBase<DestroyClones> {
  void runOnOperation() override {
    SmallVector<hlfir::DeclareOp> clones;
    for (auto function : getOperation().getOps<func::FuncOp>())
      clones.append(findRecordClones(function));
    if (clones.empty())
      return;
    const auto &facts = getAnalysis<ModuleFacts>();
    for (hlfir::DeclareOp clone : clones) {
      hlfir::Entity variable(clone.getBase());
      Type type = variable.getFortranElementType();
      if (!ownsStorage(type) && facts.needsNoFinalization(type))
        continue;
      for (Operation *end : findEnds(clone)) {
        CodeBuilder builder(end);
        fir::runtime::genDerivedTypeDestroy(
            builder, builder.loc,
            hlfir::genVariableBox(builder.loc, builder, variable));
      }
    }
  }
};
} // namespace
