//===- RepairClauses.cpp - Put right what lowering makes of clauses -------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Maps.h"
#include "spruce/OpenMP/Passes.h"

namespace spruce {
#define GEN_PASS_DEF_REPAIRCLAUSES
#include "spruce/OpenMP/Passes.h.inc"
} // namespace spruce

using namespace mlir;
using namespace spruce::openmp;
using Flags = omp::ClauseMapFlags;

/// To OpenMP a string is no scalar, so it is TOFROM by default.
static void mapStrings(omp::MapInfoOp map) {
  if (map.getMapCaptureType() != omp::VariableCaptureKind::ByCopy ||
      travelsByValue(map))
    return;
  map.setMapCaptureType(omp::VariableCaptureKind::ByRef);
  if (map.getMapType() == Flags::implicit)
    map.setMapType(Flags::implicit | Flags::to | Flags::from);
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

/// Lowering can make a host's scalar FIRSTPRIVATE though a MAP clause names it.
static void preferExplicitMaps(omp::TargetOp target) {
  auto clauses = cast<omp::BlockArgOpenMPOpInterface>(*target);
  DenseMap<Operation *, Value> mapped;
  for (auto [operand, parameter] :
       llvm::zip(target.getMapVars(), clauses.getMapBlockArgs()))
    if (auto map = operand.getDefiningOp<omp::MapInfoOp>();
        !omp::bitEnumContainsAny(map.getMapType(), Flags::implicit))
      if (auto declare = map.getVarPtr().getDefiningOp<hlfir::DeclareOp>())
        mapped[declare] = parameter;

  for (unsigned i = target.getPrivateVars().size(); i-- > 0;) {
    Value shared = mapped.lookup(target.getPrivateVars()[i].getDefiningOp());
    BlockArgument copy = clauses.getPrivateBlockArgs()[i];
    if (!shared || shared.getType() != copy.getType())
      continue;
    // Two declarations of one address would look like two variables.
    for (Operation *user : llvm::to_vector(shared.getUsers()))
      if (isa<hlfir::DeclareOp>(user) && user->use_empty())
        user->erase();
    copy.replaceAllUsesWith(shared);
    target.getRegion().eraseArgument(copy.getArgNumber());
    target.getPrivateVarsMutable().erase(i);
    auto recipes = llvm::to_vector(target.getPrivateSymsAttr());
    recipes.erase(recipes.begin() + i);
    target.setPrivateSymsAttr(
        recipes.empty() ? nullptr
                        : ArrayAttr::get(target.getContext(), recipes));
  }
}

/// ORDER(CONCURRENT) only permits, and LLVM refuses it.
template <typename Op>
static void dropOrder(Op loop) {
  loop.removeOrderAttr();
  loop.removeOrderModAttr();
}

namespace {
struct RepairClauses : spruce::impl::RepairClausesBase<RepairClauses> {
  void runOnOperation() override {
    ModuleOp module = getOperation();
    module.walk(preferExplicitMaps);
    module.walk(dropOrder<omp::LoopOp>);
    module.walk(dropOrder<omp::WsloopOp>);
    module.walk(dropOrder<omp::SimdOp>);
    module.walk([&](omp::MapInfoOp map) {
      mapStrings(map);
      if (hasOffloadTargets(module) && failed(checkSection(map)))
        signalPassFailure();
    });
  }
};
} // namespace
