//===- Orders.cpp - What decides the order of a nest ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Orders.h"
#include "spruce/Support/Environment.h"
#include "spruce/Support/Layout.h"
#include "spruce/Support/Sizes.h"
#include "spruce/Support/TripPreview.h"

using namespace mlir;
using namespace spruce;

SmallVector<double, 3> spruce::getIndexCosts(NestOp nest, Operation *scope,
                                             MemoryAnalysis &analysis,
                                             const CostModel &costs) {
  LoopVariation variation(nest, analysis);
  fir::KindMapping kinds = fir::getKindMapping(nest);
  SmallVector<double, 3> totals(nest.getRank(), 0);
  DenseSet<std::pair<Value, unsigned>> counted;
  for (const Access &access : analysis.getAccesses(scope)) {
    if (!access.address ||
        !counted.insert({access.address, access.isWrite}).second)
      continue;
    Type type = hlfir::getFortranElementType(access.address.getType());
    int64_t bytes = fir::hasDynamicSize(type) ? 1 : estimateSize(type, kinds);
    for (auto [index, total] : llvm::enumerate(totals)) {
      // The slowest subscript that the index moves decides the stride.
      double cost = 0;
      unsigned faster = 0;
      for (const PathStep &step : llvm::reverse(access.path))
        for (const Subscript &subscript : step.subscripts) {
          if (subscript.position)
            if (Variation moves = variation.get(*subscript.position);
                moves.movesWith(index))
              cost = costs.getAccessCost(bytes, moves.slopes[index], faster);
          ++faster;
        }
      // A line that is stored to is fetched, and then written back.
      total += access.isWrite ? 2 * cost : cost;
    }
  }
  return totals;
}

bool spruce::isUnrolled(NestOp nest, unsigned place) {
  auto first = fir::getIntIfConstant(nest.getFirsts()[place]);
  auto last = fir::getIntIfConstant(nest.getLasts()[place]);
  return first && last && std::abs(*last - *first) < tuning::longestUnrolled;
}

StringRef spruce::findObstacleToReordering(NestOp nest,
                                           const ModuleFacts &facts) {
  if (nest.getAnnotation())
    return "a directive applies to its innermost loop";
  if (isInStrictProcedure(nest) || holds(nest, [&](Operation *op) {
        auto call = dyn_cast<fir::CallOp>(op);
        return call ? !facts.isPureCall(call) : isa<CheckOp>(op);
      }))
    return "a call, a check or a trap could show the order";
  return {};
}

Value spruce::emitApart(CodeBuilder &builder, IterationSpace &space,
                        const IterationSpace::Pairs &pairs) {
  TripPreview ahead(builder, space.getVariation());
  llvm::SmallDenseMap<Value, Layout> layouts;
  auto getLayout = [&](Value variable) {
    return layouts.try_emplace(variable, builder, ahead.get(variable))
        .first->second;
  };
  Value all = builder.boolean(true);
  for (auto [a, b] : pairs) {
    Layout first = getLayout(a), second = getLayout(b);
    all = builder.both(all, emitDisjoint(builder, first, second));
  }
  return all;
}
