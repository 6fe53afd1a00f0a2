//===- MarkVectors.cpp - Find the loops that carry nothing ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Rewrites.h"
#include "spruce/Support/Guards.h"

using namespace mlir;
using namespace spruce;

/// Has the nest run only where a test finds `accesses` in separate ranges.
static bool tryGuarding(NestOp nest, IterationSpace &space,
                        ArrayRef<Access> accesses, MemoryAnalysis &analysis) {
  std::optional<Guard> guard = space.findGuard(accesses);
  if (!guard || guard->size() > tuning::maxGuardClauses ||
      !nest.getInits().empty() || holds<CheckOp>(nest))
    return false;
  LoopVariation variation(nest, analysis);
  for (auto &clause : *guard) {
    llvm::erase_if(clause, [&](const RuntimeTest &test) {
      return !variation.canHoist(test.gap);
    });
    if (clause.empty())
      return false;
  }
  CodeBuilder builder(nest);
  TripPreview ahead(builder, variation);
  runOnlyIf(builder, nest, emitGuard(builder, *guard, &ahead));
  tellDecision(nest.getLoc(),
               "loop has a version for sections that do not meet");
  return true;
}

/// The promise covers loads, and the stores that move. Any other access voids
/// it, unless LLVM first proves that it can stay in a register.
static std::optional<SmallVector<Access, 0>>
findCovered(NestOp nest, IterationSpace &space, MemoryAnalysis &analysis) {
  SmallVector<Access, 0> covered;
  for (const Access &access : analysis.getAccesses(nest)) {
    if (access.root.isVolatile)
      return std::nullopt;
    if (!isa<fir::LoadOp, fir::StoreOp>(access.op) || !access.address ||
        !fir::isa_trivial(fir::unwrapRefType(access.address.getType())))
      continue;
    if (Access described = space.describe(access);
        !access.isWrite || described.getVariation())
      covered.push_back(std::move(described));
  }
  return covered;
}

bool spruce::isVectorLoop(NestOp nest, const ModuleFacts &facts, bool mayTest) {
  MemoryAnalysis analysis(facts);
  IterationSpace space(nest, analysis, /*fixed=*/nest.getRank() - 1);
  auto covered = findCovered(nest, space, analysis);
  IterationSpace::Assumptions assumed;
  auto graph = covered ? space.getGraph(*covered, mayTest ? &assumed : nullptr)
                       : std::nullopt;
  return graph && graph->empty();
}

void spruce::markForVectors(NestOp nest, const Scheduling &scheduling) {
  MemoryAnalysis analysis(scheduling.facts);
  IterationSpace space(nest, analysis, /*fixed=*/nest.getRank() - 1);
  auto covered = findCovered(nest, space, analysis);
  auto graph = covered ? space.getGraph(*covered) : std::nullopt;
  if (!graph || (!graph->empty() && scheduling.choice != PlanChoice::Flipped &&
                 !tryGuarding(nest, space, *covered, analysis)))
    return;
  for (const Access &access : *covered)
    if (access.isWrite) {
      access.op->setAttr(marks::statement, UnitAttr::get(nest.getContext()));
      nest.setVector(true);
    }
}
