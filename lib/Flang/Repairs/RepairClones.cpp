//===- RepairClones.cpp - Private copies that lowering makes in line ------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#define GEN_PASS_DEF_REPAIRCLONES
#include "flang/Optimizer/Builder/Runtime/Derived.h"
#include "spruce/Analysis/ModuleFacts.h"
#include "spruce/Analysis/OwnedParts.h"
#include "spruce/Flang/Passes.h"
#include "spruce/Records/PrivateCopies.h"
#include "spruce/Support/CodeBuilder.h"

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
static SmallVector<hlfir::DeclareOp> findClones(func::FuncOp function) {
  SmallVector<hlfir::DeclareOp> clones;
  DenseSet<StringAttr> names;
  for (auto variable : collect<hlfir::DeclareOp>(function)) {
    auto storage = variable.getMemref().getDefiningOp<fir::AllocaOp>();
    if (!names.insert(variable.getUniqName()).second && storage &&
        storage.getUniqNameAttr() == variable.getUniqName())
      clones.push_back(variable);
  }
  return clones;
}

/// Lowering allocates the copy of a polymorphic allocatable with the declared
/// type, in a branch that tests the original.
static void keepDynamicType(hlfir::DeclareOp clone) {
  Value copy = clone.getMemref();
  for (Operation *user : copy.getUsers()) {
    auto branch = dyn_cast<fir::IfOp>(user->getParentOp());
    auto test =
        branch ? branch.getCondition().getDefiningOp<arith::CmpIOp>() : nullptr;
    auto data =
        test ? stripConversions(test.getLhs()).getDefiningOp<fir::BoxAddrOp>()
             : nullptr;
    if (!data || branch.getThenRegion().getOps<fir::AllocMemOp>().empty())
      continue;
    Block &allocation = branch.getThenRegion().front();
    while (Operation *last = allocation.back().getPrevNode())
      last->erase();
    CodeBuilder builder(&allocation.back());
    return allocateLike(builder, copy, data.getVal());
  }
}

namespace {
struct RepairClones : spruce::impl::RepairClonesBase<RepairClones> {
  void runOnOperation() override {
    SmallVector<hlfir::DeclareOp> clones;
    for (auto function : getOperation().getOps<func::FuncOp>())
      clones.append(findClones(function));
    if (clones.empty())
      return;
    const auto &facts = getAnalysis<ModuleFacts>();
    for (hlfir::DeclareOp clone : clones) {
      Entity variable(clone.getBase());
      if (variable.isPolymorphic() && variable.isAllocatable())
        keepDynamicType(clone);
      Type type = variable.getFortranElementType();
      if (variable.isMutableBox() || !isa<fir::RecordType>(type))
        continue;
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
