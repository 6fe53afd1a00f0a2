//===- Launch.cpp - How a target region starts ----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A region evaluates its own loop bounds and clauses. A GPU needs a number of
// teams and threads before that, so the host works out what it can.
//
//===----------------------------------------------------------------------===//

#include "../Regions/HostValues.h"
#include "Kernels.h"

using namespace mlir;
using namespace spruce;
using namespace spruce::openmp;

static bool dependsOnThread(Effects &effects, Operation *op) {
  if (auto call = dyn_cast<fir::CallOp>(op))
    return effects.mayUseOpenMP(call);
  return isa<fir::DispatchOp>(op) ||
         (isConstruct(op) && !isAtomic(op) &&
          !isa<omp::SimdOp, omp::LoopNestOp, omp::YieldOp, omp::TerminatorOp>(
              op));
}

/// Whether the region evaluates the bounds of `nest`, whatever else it does.
static bool isAlwaysReached(omp::LoopNestOp nest) {
  for (Operation *op = nest; !isa<omp::TargetOp>(op); op = op->getParentOp())
    if (!op->getBlock()->isEntryBlock() ||
        !isa<omp::TargetOp, omp::TeamsOp, omp::ParallelOp,
             omp::LoopWrapperInterface>(op->getParentOp()))
      return false;
  return true;
}

/// The iterations of the league's last outermost loop, or null. A wrong
/// estimate costs only time, since threads stride through a loop to its end.
static Value estimateIterations(CodeBuilder &builder, HostValues &host,
                                omp::TeamsOp league) {
  Value iterations, zero = builder.word(0), one = builder.word(1);
  for (omp::LoopNestOp nest : collect<omp::LoopNestOp>(league)) {
    if (nest->getParentOfType<omp::LoopNestOp>())
      continue;
    iterations = isAlwaysReached(nest) ? one : Value();
    for (unsigned i = 0; iterations && i < nest.getNumLoops(); ++i) {
      Value lower = host.estimate(nest.getLoopLowerBounds()[i]),
            upper = host.estimate(nest.getLoopUpperBounds()[i]),
            step = host.estimate(nest.getLoopSteps()[i]);
      if (!lower || !upper || !step) {
        iterations = {};
        break;
      }
      // A step that is out of date may be zero.
      step = builder.toWord(step);
      step = builder.select(builder.equal(step, zero), one, step);
      iterations = builder.multiply(
          iterations, builder.tripCount(builder.toWord(lower),
                                        builder.toWord(upper), step));
    }
  }
  return iterations;
}

Launch openmp::planLaunch(CodeBuilder &builder, Effects &effects,
                          omp::TargetOp target, bool hasDevice) {
  Launch launch;
  launch.needsInitialThread = holds(
      target, [&](Operation *op) { return dependsOnThread(effects, op); });
  if (!hasDevice)
    return launch;

  builder.moveTo(target);
  HostValues host(builder, effects, target);
  auto limitThreads = [&](Value limit) {
    if (!limit)
      return;
    limit = builder.toWord(limit);
    launch.threads =
        launch.threads ? builder.min(launch.threads, limit) : limit;
  };
  limitThreads(target.getThreadLimit());
  if (omp::ParallelOp parallel = getSoleParallel(target.getRegion());
      parallel && parallel.getNumThreads())
    if (Value wanted = host.evaluate(parallel.getNumThreads());
        wanted && !host.getDoubt()) {
      limitThreads(wanted);
      launch.takesThreadCount = true;
    }

  // A limit that the host cannot estimate is taken as one, which is safe.
  auto estimateLimit = [&](Value limit) -> Value {
    if (!limit)
      return {};
    Value estimate = host.estimate(limit), one = builder.word(1);
    return estimate ? builder.max(builder.toWord(estimate), one) : one;
  };
  launch.teams = builder.word(1);
  if (omp::TeamsOp league = getLeague(target.getRegion())) {
    if (league.getRegion().getOps<omp::WorkdistributeOp>().empty())
      launch.teams = estimateLimit(league.getNumTeamsUpper());
    limitThreads(estimateLimit(league.getThreadLimit()));
    launch.iterations = estimateIterations(builder, host, league);
  }
  for (Value *size : {&launch.teams, &launch.threads, &launch.iterations})
    if (!*size)
      *size = builder.word(0);
  return launch;
}
