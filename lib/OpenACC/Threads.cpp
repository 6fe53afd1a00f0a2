//===- Threads.cpp - Share a nest among threads ---------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "../OpenMP/Offload/Maps.h"
#include "../OpenMP/Regions/LoopNests.h"
#include "Compute.h"

using namespace mlir;
using namespace spruce;
using namespace spruce::openacc;
using openmp::enterConstruct;
using Writers = ThreadScalar::Writers;

namespace {
class NestSharer {
public:
  NestSharer(CodeBuilder &builder, const SharedNest &plan)
      : builder(builder), plan(plan), root(plan.loops.front()) {
    for (Reduction reduction : plan.reductions)
      (isScalar(reduction.variable) ? inClauses : byHand).push_back(reduction);
    for (Reduction reduction : inClauses)
      reduced.push_back(reduction.variable.getBase());
  }

  void run(bool usesTeams) {
    builder.moveTo(root);
    takeBounds();
    if (usesTeams)
      enterReducing<omp::TeamsOp, omp::TeamsOperands>();
    parallel = builder.make<omp::ParallelOp>();
    enterConstruct(builder, parallel);
    if (usesTeams) {
      auto distribute =
          builder.make<omp::DistributeOp>(omp::DistributeOperands());
      enterConstruct(builder, distribute);
      parallel.setComposite(true);
      distribute.setComposite(true);
    }
    enterReducing<omp::WsloopOp, omp::WsloopOperands>().setComposite(usesTeams);
    nest = openmp::enterLoopNest(builder, lower, upper, steps);
    moveBody();
    for (const ThreadScalar &scalar : plan.scalars)
      copyScalar(scalar);
    copyAggregates();
    Block &perThread = parallel.getRegion().front();
    for (Operation *slot : openmp::getHoistedTemporaries(parallel))
      slot->moveBefore(&perThread, perThread.begin());
  }

private:
  /// Moves ahead of the nest what lies between its loops, but for declarations.
  void takeBounds() {
    for (auto [outer, inner] :
         llvm::zip(plan.loops, llvm::drop_begin(plan.loops)))
      for (Operation &op : llvm::make_early_inc_range(
               llvm::make_range(std::next(getIndexStore(outer)->getIterator()),
                                inner->getIterator())))
        if (!isa<Variable>(op))
          op.moveBefore(root);
    for (fir::DoLoopOp loop : plan.loops) {
      // libomp counts in 32 or 64 bits.
      Type type = loop.getResult(0).getType();
      if (!type.isInteger(32))
        type = builder.getI64Type();
      lower.push_back(builder.convert(type, loop.getLowerBound()));
      upper.push_back(builder.convert(type, loop.getUpperBound()));
      steps.push_back(builder.convert(type, loop.getStep()));
    }
  }

  template <typename Op, typename Clauses>
  Op enterReducing() {
    Clauses clauses;
    clauses.reductionVars.assign(reduced);
    for (Reduction reduction : inClauses) {
      clauses.reductionSyms.push_back(getRecipe(builder, reduction));
      clauses.reductionByref.push_back(false);
    }
    auto op = builder.make<Op>(clauses);
    Block *body = enterConstruct(builder, op, ValueRange(reduced).getTypes());
    reduced.assign(body->args_begin(), body->args_end());
    return op;
  }

  void moveBody() {
    for (auto [reduction, address] : llvm::zip(inClauses, reduced))
      substitute(reduction.variable,
                 redeclare(builder, reduction.variable, address),
                 getUsers(reduction.variable, root));
    for (auto [place, index] : llvm::enumerate(nest.getIVs())) {
      fir::DoLoopOp loop = plan.loops[place];
      Value variable = builder.convert(loop.getResult(0).getType(), index);
      if (loop == plan.loops.back()) {
        Value position = builder.toIndex(index);
        openmp::eraseWithOperands(
            inlineRegion(builder, loop.getRegion(), {position, variable})[0]
                .getDefiningOp());
        break;
      }
      builder.store(variable, getIndexStore(loop).getMemref());
      for (auto inner : llvm::to_vector(loop.getBody()->getOps<Variable>()))
        builder.moveHere(inner);
    }
    // Nothing reads the last value of the DO variable.
    root->getNextNode()->erase();
    root.erase();
  }

  void atStart() {
    builder.setInsertionPointToStart(&parallel.getRegion().front());
  }
  void atEnd() {
    builder.setInsertionPoint(parallel.getRegion().front().getTerminator());
  }

  void copyScalar(const ThreadScalar &scalar) {
    atStart();
    Variable variable = scalar.variable;
    Variable copy =
        privatize(builder, variable, nest, scalar.keepsValue).variable;
    if (scalar.writers == Writers::None)
      return;
    Value writes = builder.spill(builder.boolean(false));
    if (scalar.writers == Writers::LastTrip) {
      builder.setInsertionPointToStart(&nest.getRegion().front());
      Value left = builder.tripCount(builder.toWord(nest.getIVs().front()),
                                     builder.toWord(upper.front()),
                                     builder.toWord(steps.front()));
      builder.store(builder.equal(left, builder.word(1)), writes);
    } else {
      for (Operation *assignment : scalar.assignments) {
        builder.setInsertionPointAfter(assignment);
        builder.store(builder.boolean(true), writes);
      }
    }
    atEnd();
    builder.when(builder.load(writes), [&] {
      builder.store(builder.load(copy.getBase()), variable.getBase());
    });
  }

  void copyAggregates() {
    for (Variable variable : plan.aggregates) {
      atStart();
      Copy copy = privatize(builder, variable, nest, /*keepsValue=*/true);
      atEnd();
      destroy(builder, copy);
    }
    for (Reduction reduction : byHand) {
      atStart();
      Copy copy = startReduction(builder, reduction, nest);
      atEnd();
      finishReduction(builder, reduction, copy.variable, /*isShared=*/true);
      destroy(builder, copy);
    }
  }

  CodeBuilder &builder;
  const SharedNest &plan;
  fir::DoLoopOp root;
  /// The reductions that OpenMP's clauses carry out, and the others.
  Reductions inClauses, byHand;
  /// What the innermost construct so far has for each of `inClauses`.
  Values reduced;
  Values lower, upper, steps;
  omp::ParallelOp parallel;
  omp::LoopNestOp nest;
};
} // namespace

void openacc::shareNest(CodeBuilder &builder, const SharedNest &nest,
                        bool usesTeams) {
  NestSharer(builder, nest).run(usesTeams);
}
