//===- JoinColumns.cpp - One loop over adjacent columns -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

// The iterations keep their order. What is gained is the start and the end of a
// vector loop for each column, which cost as much as a short column does.

#include "Rewrites.h"
#include "spruce/Support/Layout.h"
#include "spruce/Support/Remarks.h"
#include "spruce/Support/TripPreview.h"
#include "llvm/ADT/SetOperations.h"

using namespace mlir;
using namespace spruce;

using Elements = llvm::SetVector<hlfir::DesignateOp>;

/// Whether `index` is used for nothing but subscript `d` of some `elements`.
static bool onlySubscripts(Value index, unsigned d, Elements &elements) {
  return llvm::all_of(index.getUses(), [&](OpOperand &use) {
    if (auto widened = dyn_cast<fir::ConvertOp>(use.getOwner()))
      return (widened.getType().isIndex() || widened.getType().isInteger(64)) &&
             onlySubscripts(widened, d, elements);
    auto element = dyn_cast<hlfir::DesignateOp>(use.getOwner());
    if (!element || element.getComponent() ||
        Entity(element.getResult()).isArray() ||
        element.getIndices().size() <= d ||
        &element.getIndicesMutable()[d] != &use)
      return false;
    elements.insert(element);
    return true;
  });
}

/// How many of the inner indices do nothing but pick the same `elements`.
static unsigned countJoinable(NestOp nest, LoopVariation &variation,
                              Elements &elements) {
  unsigned count = 0;
  for (unsigned place : llvm::reverse(llvm::seq(nest.getRank()))) {
    Elements own;
    if (fir::getIntIfConstant(nest.getSteps()[place]) != 1 ||
        !onlySubscripts(nest.getIndices()[place], count, own) || own.empty() ||
        (count != 0 && (own.size() != elements.size() ||
                        !llvm::set_is_subset(own, elements))))
      break;
    elements = own;
    ++count;
  }
  bool areFixed = llvm::all_of(elements, [&](hlfir::DesignateOp element) {
    return variation.get(element.getMemref()).canHoist() &&
           llvm::all_of(element.getIndices().drop_front(count),
                        [&](Value subscript) {
                          return variation.get(subscript).isLinear;
                        });
  });
  return areFixed ? count : 0;
}

bool spruce::tryJoiningColumns(NestOp nest, const ModuleFacts &facts) {
  if (nest.getRank() == 1 || !isInnermost(nest) || !nest.getInits().empty() ||
      nest.getAnnotation() || nest.getIndices().back().getType().isIndex())
    return false;
  // A procedure that is given an element may use its neighbours.
  if (holds(nest, [&](Operation *op) {
        auto call = dyn_cast<fir::CallOp>(op);
        return isa<CallOpInterface>(op) &&
               !(call && facts.isPureCall(call) &&
                 llvm::all_of(op->getOperandTypes(), fir::isa_trivial));
      }))
    return false;
  MemoryAnalysis analysis(facts);
  LoopVariation variation(nest, analysis, LoopVariation::Placement::Guarded);
  Elements elements;
  unsigned count = countJoinable(nest, variation, elements),
           rank = nest.getRank();
  if (count < 2)
    return false;

  // A dependence between columns would come to hinder the vector loop.
  IterationSpace space(nest, analysis, /*fixed=*/rank - count);
  SmallVector<Access, 0> moving;
  for (const Access &access : analysis.getAccesses(nest)) {
    if (access.root.isVolatile)
      return false;
    if (Access described = space.describe(access);
        described.getVariation() || !access.isWrite)
      moving.push_back(std::move(described));
  }
  IterationSpace::Assumptions mayOverlap;
  std::optional<DependenceGraph> graph = space.getGraph(moving, &mayOverlap);
  if (!graph || !graph->empty())
    return false;

  CodeBuilder builder(nest);
  Value one = builder.index(1);
  Values firsts = nest.getFirsts(), lasts = nest.getLasts(), trips;
  for (unsigned d = 0; d < count; ++d)
    trips.push_back(
        builder.tripCount(firsts[rank - 1 - d], lasts[rank - 1 - d], one));
  Value runs = builder.boolean(true);
  for (unsigned place = 0; place < rank; ++place)
    runs = builder.both(runs, builder.hasTrips(firsts[place], lasts[place],
                                               nest.getSteps()[place]));
  bool mayJoin = false;
  auto join = [&] {
    TripPreview ahead(builder, variation);
    llvm::SetVector<Value> arrays;
    for (hlfir::DesignateOp element : elements)
      arrays.insert(
          ahead.get(variation.getRepresentative(element.getMemref())));
    Values extents = collapseExtents(builder, trips, arrays.getArrayRef());
    mayJoin = extents != trips;
    return extents;
  };
  Values joined = builder.choose(runs, ValueRange(trips).getTypes(), join,
                                 [&] { return trips; });
  if (!mayJoin)
    return false;

  // The long index needs more bits than a DO variable may have.
  for (unsigned d = 0; d < count; ++d)
    nest.getLastsMutable()[rank - 1 - d].set(
        builder.add(firsts[rank - 1 - d], builder.add(joined[d], -1)));
  BlockArgument index = nest.getIndices().back();
  index.setType(builder.getIndexType());
  nest->setAttr(marks::joined, builder.getUnitAttr());

  if (mayOverlap.empty())
    for (const Access &access : moving)
      if (isa<fir::StoreOp>(access.op)) {
        access.op->setAttr(marks::statement, builder.getUnitAttr());
        nest.setVector(true);
      }
  tellDecision(nest.getLoc(),
               "DO nest runs as one loop, where its columns are adjacent");
  return true;
}
