//===- RepairClauses.cpp - Put right what lowering makes of clauses -------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#define GEN_PASS_DEF_REPAIRCLAUSES
#include "MapClauses.h"
#include "Symbols.h"
#include "spruce/OpenMP/Passes.h"

using namespace mlir;
using namespace spruce;
using namespace spruce::openmp;

/// On a combined directive THREAD_LIMIT is evaluated ahead of the region.
/// Lowering gives it to TARGET, and evaluates it once more for TEAMS.
static void dropSecondLimit(omp::TeamsOp teams) {
  if (auto target = dyn_cast<omp::TargetOp>(teams->getParentOp());
      target && target.getThreadLimit() && target.getLoc() == teams.getLoc())
    teams.getThreadLimitMutable().clear();
}

/// The bounds of DISTRIBUTE PARALLEL DO come from the original variables.
/// Lowering evaluates them after it has made the threads' private copies.
static void readOriginalsInBounds(omp::ParallelOp parallel) {
  auto loops = parallel.getRegion().getOps<omp::DistributeOp>();
  if (!parallel.isComposite() || loops.empty())
    return;
  omp::DistributeOp loop = *loops.begin();
  llvm::SetVector<Value> inputs(llvm::from_range,
                                loop.getWrappedLoop()->getOperands());
  auto copies = getClauses(parallel).getPrivateBlockArgs();
  for (size_t i = 0; i < inputs.size(); ++i) {
    Operation *op = inputs[i].getDefiningOp();
    if (!op || op->getParentOp() != parallel)
      continue;
    for (OpOperand &operand : op->getOpOperands()) {
      auto declare = operand.get().getDefiningOp<hlfir::DeclareOp>();
      if (!declare) {
        inputs.insert(operand.get());
        continue;
      }
      for (auto [original, copy] : llvm::zip(parallel.getPrivateVars(), copies))
        if (copy == declare.getMemref() &&
            original.getType() == operand.get().getType())
          operand.set(original);
    }
  }
}

/// Whether lowering added `map` for a descriptor that leads to a list item.
static bool isOnPathToMember(omp::MapInfoOp map) {
  return llvm::any_of(map->getUsers(), [&](Operation *user) {
    auto parent = dyn_cast<omp::MapInfoOp>(user);
    return parent && !llvm::is_contained(getListedMembers(parent), map);
  });
}

/// Lowering names a section with a stride, but leaves out its bounds.
static LogicalResult checkSection(omp::MapInfoOp map) {
  auto array = dyn_cast<fir::SequenceType>(
      hlfir::getFortranElementOrSequenceType(getMappedVariable(map).getType()));
  if (!array || !isSection(map) || !map.getMembers().empty() ||
      map.getBounds().size() == array.getDimension() || isOnPathToMember(map))
    return success();
  return emitError(map.getLoc())
         << "a section of '" << map.getName()->split('(').first
         << "' in this clause has a stride, which is not supported";
}

/// For COPYPRIVATE, lowering declares strings with the number that stands for
/// an unknown length. Their descriptor has the real one.
static void dropUnknownLength(hlfir::DeclareOp declare) {
  if (fir::isBoxAddress(declare.getMemref().getType()) &&
      declare.getTypeparams().size() == 1 &&
      fir::getIntIfConstant(declare.getTypeparams().front()) ==
          fir::CharacterType::unknownLen())
    declare.getTypeparamsMutable().clear();
}

/// ORDER(CONCURRENT) demands nothing of the compiler, and LLVM refuses it.
template <typename Op>
static void dropOrder(Op loop) {
  loop.removeOrderAttr();
  loop.removeOrderModAttr();
}

namespace {
struct RepairClauses : spruce::impl::RepairClausesBase<RepairClauses> {
  void runOnOperation() override {
    ModuleOp module = getOperation();
    module.walk(dropUnknownLength);
    module.walk(dropSecondLimit);
    module.walk(readOriginalsInBounds);
    module.walk(dropOrder<omp::LoopOp>);
    module.walk(dropOrder<omp::WsloopOp>);
    module.walk(dropOrder<omp::SimdOp>);
    module.walk([&](omp::MapInfoOp map) {
      if (hasOffloadTargets(module) && failed(checkSection(map)))
        signalPassFailure();
    });
  }
};
} // namespace
