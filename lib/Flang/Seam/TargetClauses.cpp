//===- TargetClauses.cpp - Repairs to the lowering of TARGET --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Ahead of a target region, lowering evaluates the loop bounds and the clauses
// that may size a launch, and then uses those values inside. They belong in the
// region, whose variables may have other values. Lowering evaluates there what
// it has not yet evaluated, so it is made to skip them. The linker sends its
// calls of ClauseProcessor here. That class has no installed header, and the
// parameters are only passed on.
//
//===----------------------------------------------------------------------===//

#include "TargetClauses.h"
#include "llvm/Frontend/OpenMP/ClauseT.h"

#include <map>

using namespace spruce;

/// Declares lowering's routine as `flangs##Name`, and starts its stand-in.
#define WRAP(Name, symbol, ...)                                                \
  bool flangs##Name(void *processor, __VA_ARGS__) asm("__real_" symbol);       \
  bool adapted##Name(void *processor, __VA_ARGS__) asm("__wrap_" symbol);      \
  bool adapted##Name(void *processor, __VA_ARGS__)

/// Lowering evaluates ahead between its HAS_DEVICE_ADDR and its IS_DEVICE_PTR.
static bool isAhead = false;
/// Whether TEAMS is a directive of its own, inside the region.
static bool isTeamsNested = false;

WRAP(HasDeviceAddr,
     "_ZNK7Fortran5lower3omp15ClauseProcessor20processHasDeviceAddrERNS0_"
     "16StatementContextERN4mlir3omp22HasDeviceAddrClauseOpsERN4llvm15SmallVect"
     "orImplIPKNS_9semantics6SymbolEEE",
     void *context, void *result, void *symbols) {
  isAhead = true;
  isTeamsNested = false;
  return flangsHasDeviceAddr(processor, context, result, symbols);
}

WRAP(IsDevicePtr,
     "_ZNK7Fortran5lower3omp15ClauseProcessor18processIsDevicePtrERNS0_"
     "16StatementContextERN4mlir3omp20IsDevicePtrClauseOpsERN4llvm15SmallVector"
     "ImplIPKNS_9semantics6SymbolEEE",
     void *context, void *result, void *symbols) {
  isAhead = false;
  return flangsIsDevicePtr(processor, context, result, symbols);
}

WRAP(Collapse,
     "_ZNK7Fortran5lower3omp15ClauseProcessor15processCollapseEN4mlir8LocationE"
     "RNS0_3pft10EvaluationERNS3_3omp20LoopRelatedClauseOpsERNS8_"
     "17CollapseClauseOpsERN4llvm15SmallVectorImplIPKNS_9semantics6SymbolEEE",
     mlir::Location loc, void *loop, void *bounds, void *result,
     void *indices) {
  return !isAhead &&
         flangsCollapse(processor, loc, loop, bounds, result, indices);
}

WRAP(NumThreads,
     "_ZNK7Fortran5lower3omp15ClauseProcessor17processNumThreadsERNS0_"
     "16StatementContextERN4mlir3omp19NumThreadsClauseOpsE",
     void *context, void *result) {
  return !isAhead && flangsNumThreads(processor, context, result);
}

/// Lowering asks ahead only for that of a nested TEAMS, and before NUM_TEAMS.
WRAP(ThreadLimit,
     "_ZNK7Fortran5lower3omp15ClauseProcessor18processThreadLimitERNS0_"
     "16StatementContextERN4mlir3omp20ThreadLimitClauseOpsE",
     void *context, void *result) {
  isTeamsNested |= isAhead;
  return !isAhead && flangsThreadLimit(processor, context, result);
}

/// On a combined directive, OpenMP does evaluate this clause ahead.
WRAP(NumTeams,
     "_ZNK7Fortran5lower3omp15ClauseProcessor15processNumTeamsERNS0_"
     "16StatementContextERN4mlir3omp17NumTeamsClauseOpsE",
     void *context, void *result) {
  return !(isAhead && isTeamsNested) &&
         flangsNumTeams(processor, context, result);
}

static openmp::DefaultMaps defaultMaps;

const openmp::DefaultMaps &spruce::getDefaultMaps() { return defaultMaps; }

/// The enumerations do not depend on the template's arguments.
using Defaultmap = tomp::clause::DefaultmapT<void, void, void>;
using Behaviors =
    std::map<Defaultmap::VariableCategory, Defaultmap::ImplicitBehavior>;

static std::optional<mlir::omp::ClauseMapFlags>
getMapType(Defaultmap::ImplicitBehavior behavior) {
  using Flags = mlir::omp::ClauseMapFlags;
  using Behavior = Defaultmap::ImplicitBehavior;
  switch (behavior) {
  case Behavior::Alloc:
    return Flags::storage;
  case Behavior::To:
    return Flags::to;
  case Behavior::From:
    return Flags::from;
  case Behavior::Tofrom:
    return Flags::to | Flags::from;
  case Behavior::Present:
    return Flags::present;
  default:
    return std::nullopt;
  }
}

/// Lowering puts strings and assumed-shape arrays in the wrong categories, so
/// the clause is taken from it.
WRAP(DefaultMap,
     "_ZNK7Fortran5lower3omp15ClauseProcessor17processDefaultMapERNS0_"
     "16StatementContextERSt3mapIN4tomp6clause11DefaultmapTINS_"
     "8evaluate11DynamicTypeENS1_12IdTyTemplateINS9_4ExprINS9_8SomeTypeEEEEESE_"
     "E16VariableCategoryENSG_16ImplicitBehaviorESt4lessISH_ESaISt4pairIKSH_SI_"
     "EEE",
     void *context, Behaviors &behaviors) {
  using Category = Defaultmap::VariableCategory;
  bool isGiven = flangsDefaultMap(processor, context, behaviors);
  defaultMaps = {};
  for (auto [category, behavior] : Behaviors(behaviors)) {
    std::optional<mlir::omp::ClauseMapFlags> mapType = getMapType(behavior);
    if (!mapType)
      continue;
    behaviors.erase(category);
    for (auto [each, slot] :
         {std::pair(Category::Scalar, &defaultMaps.scalar),
          std::pair(Category::Aggregate, &defaultMaps.aggregate),
          std::pair(Category::Pointer, &defaultMaps.pointer),
          std::pair(Category::Allocatable, &defaultMaps.allocatable)})
      if (category == each || category == Category::All)
        *slot = mapType;
  }
  return isGiven;
}
