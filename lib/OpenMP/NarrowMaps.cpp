//===- NarrowMaps.cpp - Move only what a region uses ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Effects.h"
#include "Maps.h"
#include "Symbols.h"
#include "spruce/OpenMP/Passes.h"

namespace spruce {
#define GEN_PASS_DEF_NARROWMAPS
#include "spruce/OpenMP/Passes.h.inc"
} // namespace spruce

using namespace mlir;
using namespace spruce;
using namespace spruce::openmp;
using Flags = omp::ClauseMapFlags;

static void narrow(ModuleBuilder &builder, Effects &effects,
                   omp::TargetOp target, omp::MapInfoOp map) {
  Value variable = getMappedVariable(map);
  if (map.getMapType() != (Flags::implicit | Flags::to | Flags::from) ||
      travelsByValue(map) || !map.getMembers().empty() ||
      effects.hasUserMapper(variable.getType()) ||
      effects.getFootprint(variable).front().root.isVolatile)
    return;
  map->setAttr(
      movementAttribute,
      effects.getMovement(variable, effects.getRegionAccesses(target)));
  SmallVector<Value> bounds;
  if (findOverwrittenPart(builder, effects, target, map, bounds)) {
    map->moveBefore(target);
    map.getBoundsMutable().assign(bounds);
    map->setAttr(overwrittenAttribute, builder.getUnitAttr());
  }
  for (Value dimension : bounds)
    if (dimension.use_empty())
      dimension.getDefiningOp()->erase();
}

namespace {
struct NarrowMaps : spruce::impl::NarrowMapsBase<NarrowMaps> {
  void runOnOperation() override {
    ModuleOp module = getOperation();
    SmallVector<omp::TargetOp> targets = collect<omp::TargetOp>(module);
    // With one memory, device code may follow any pointer.
    if (targets.empty() || !hasOffloadTargets(module) ||
        omp::bitEnumContainsAny(getRequirements(module),
                                omp::ClauseRequires::unified_shared_memory))
      return;
    SymbolTable symbols(module);
    ModuleBuilder builder(module, symbols);
    Effects effects(module, getAnalysis<spruce::ModuleFacts>());
    // A deferred region may hold the last reference to what others wrote.
    for (omp::TargetOp target : targets)
      if (!target.getNowait() && !target->getParentOfType<omp::TargetOp>())
        for (Value operand : target.getMapVars())
          narrow(builder, effects, target,
                 operand.getDefiningOp<omp::MapInfoOp>());
  }
};
} // namespace
