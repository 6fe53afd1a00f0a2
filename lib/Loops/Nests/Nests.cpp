//===- Nests.cpp - What the rewrites of nests share -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Nests.h"
#include "mlir/IR/Iterators.h"
#include "spruce/Support/Environment.h"
#include "spruce/Support/Guards.h"
#include "spruce/Support/Layout.h"
#include "spruce/Support/Sizes.h"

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

std::optional<int64_t> spruce::getTrips(NestOp nest, unsigned place) {
  auto first = fir::getIntIfConstant(nest.getFirsts()[place]);
  auto last = fir::getIntIfConstant(nest.getLasts()[place]);
  auto step = fir::getIntIfConstant(nest.getSteps()[place]);
  if (!first || !last || step.value_or(0) == 0 || !llvm::isInt<60>(*first) ||
      !llvm::isInt<60>(*last) || !llvm::isInt<60>(*step))
    return std::nullopt;
  return std::max<int64_t>((*last - *first + *step) / *step, 0);
}

bool spruce::isUnrolled(NestOp nest, unsigned place) {
  auto first = fir::getIntIfConstant(nest.getFirsts()[place]);
  auto last = fir::getIntIfConstant(nest.getLasts()[place]);
  return first && last && std::abs(*last - *first) < tuning::longestUnrolled;
}

bool spruce::canRestructure(NestOp nest) {
  // OpenMP's passes look for the loops of these constructs where they are.
  return !nest.getTiles() && !nest->hasAttr(marks::cold) &&
         !fir::getTargetTriple(nest->getParentOfType<ModuleOp>()).isGPU() &&
         !nest->getParentOfType<omp::WorkshareOp>() &&
         !nest->getParentOfType<omp::WorkdistributeOp>();
}

Value spruce::stripParentheses(Value value) {
  while (auto parentheses = value.getDefiningOp<hlfir::NoReassocOp>())
    value = parentheses.getVal();
  return value;
}

/// The arithmetic on reals that gives `value`, if that is how it comes about.
static Operation *getRounding(Value value) {
  Operation *op = stripParentheses(value).getDefiningOp();
  return isa_and_nonnull<arith::AddFOp, arith::SubFOp, arith::MulFOp,
                         arith::DivFOp, fir::AddcOp, fir::SubcOp, fir::MulcOp>(
             op)
             ? op
             : nullptr;
}

bool spruce::hasChain(NestOp nest, const ModuleFacts &facts) {
  bool reassociates = allowsFastMath(nest, arith::FastMathFlags::reassoc);
  if (!reassociates &&
      llvm::any_of(nest.getBody()->back().getOperands(), getRounding))
    return true;
  MemoryAnalysis analysis(facts);
  IterationSpace space(nest, analysis, /*fixed=*/nest.getRank() - 1);
  SmallVector<Access, 0> accesses = space.getSharedAccesses();
  return llvm::any_of(accesses, [&](const Access &write) {
    auto store = dyn_cast<fir::StoreOp>(write.op);
    unsigned varies = write.getVariation();
    if (!store || (varies & variesFreely) || (reassociates && !varies) ||
        (!varies && !getRounding(store.getValue())) ||
        !isa<FloatType, ComplexType>(store.getValue().getType()))
      return false;
    return llvm::any_of(accesses, [&](const Access &read) {
      if (read.isWrite || read.root.view != write.root.view)
        return false;
      if (!varies)
        return read.hasSamePlaceAs(write);
      Dependence dependence = space.getDependence(write, read);
      return dependence.kind == Dependence::Kind::Carried &&
             dependence.distances[0].greatest.value_or(0) > 0;
    });
  });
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

Value spruce::emitTest(CodeBuilder &builder, IterationSpace &space,
                       const IterationSpace::Assumptions &assumed) {
  TripPreview ahead(builder, space.getVariation());
  llvm::SmallDenseMap<Value, Layout> layouts;
  auto getLayout = [&](Value variable) {
    return layouts.try_emplace(variable, builder, ahead.get(variable))
        .first->second;
  };
  Value all = emitGuard(builder, assumed.strides, &ahead);
  for (auto [a, b] : assumed.apart) {
    Layout first = getLayout(a), second = getLayout(b);
    all = builder.both(all, emitDisjoint(builder, first, second));
  }
  return all;
}

void spruce::runOnlyIf(CodeBuilder &builder, NestOp nest, Value condition) {
  auto test = builder.make<fir::IfOp>(condition, /*withElseRegion=*/true);
  builder.setInsertionPointToStart(&test.getElseRegion().front());
  markCold(builder.clone(*nest));
  nest->moveBefore(test.getThenRegion().front().getTerminator());
}

void spruce::runOnlyIf(NestOp nest, IterationSpace &space,
                       const IterationSpace::Assumptions &assumed) {
  if (assumed.empty())
    return;
  CodeBuilder builder(nest);
  runOnlyIf(builder, nest, emitTest(builder, space, assumed));
}

NestOp spruce::splitOff(NestOp nest, unsigned count) {
  unsigned kept = nest.getRank() - count;
  if (kept == 0)
    return nest;
  Block *body = nest.getBody();
  CodeBuilder builder(&body->front());
  builder.loc = nest.getLoc();
  ValueRange moved = body->getArguments().drop_front(kept);
  auto inner = builder.make<NestOp>(
      nest.getFirsts().take_back(count), nest.getLasts().take_back(count),
      nest.getSteps().take_back(count), nest.getState(),
      moved.take_front(count).getTypes());
  inner.getBody()->getOperations().splice(
      inner.getBody()->end(), body->getOperations(),
      std::next(inner->getIterator()), body->end());
  for (auto [from, to] : llvm::zip(moved, inner.getBody()->getArguments()))
    Value(from).replaceUsesWithIf(
        to, [&](OpOperand &use) { return use.getOwner() != inner; });
  builder.setInsertionPointToEnd(body);
  builder.make<YieldOp>(inner.getResults());

  inner.setUnordered(nest.getUnordered());
  inner.setScheduled(nest.getScheduled());
  inner.setVector(nest.getVector());
  inner.setAnnotationAttr(nest.getAnnotationAttr());
  inner->setDiscardableAttrs(nest->getDiscardableAttrDictionary());
  nest.setVector(false);
  nest.removeAnnotationAttr();
  body->eraseArguments(kept, count);
  nest.getStepsMutable().erase(kept, count);
  nest.getLastsMutable().erase(kept, count);
  nest.getFirstsMutable().erase(kept, count);
  return inner;
}

SmallVector<Type> spruce::getDoTypes(ValueRange indices) {
  return llvm::map_to_vector(indices.getTypes(), [](Type type) -> Type {
    return type.isIndex() ? IntegerType::get(type.getContext(), 64) : type;
  });
}

void spruce::forgetVectors(Operation *root) {
  root->walk([](Operation *op) {
    op->removeAttr(marks::statement);
    if (auto nest = dyn_cast<NestOp>(op))
      nest.setVector(false);
  });
}

void spruce::eraseUnused(Operation *root) {
  root->walk<WalkOrder::PostOrder, ReverseIterator>([](Operation *op) {
    if (op->getNumRegions() == 0 && isOpTriviallyDead(op))
      op->erase();
  });
}
