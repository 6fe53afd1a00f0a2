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

#include "Launch.h"
#include "Counter.h"
#include "HostValues.h"

using namespace mlir;
using namespace spruce;
using namespace spruce::openmp;

static omp::TeamsOp getLeague(Region &region) {
  auto leagues = region.getOps<omp::TeamsOp>();
  return leagues.empty() ? nullptr : *leagues.begin();
}

omp::ParallelOp openmp::getSoleParallel(Region &region) {
  omp::TeamsOp teams = getLeague(region);
  SmallVector<omp::ParallelOp> outermost;
  region.walk<WalkOrder::PreOrder>([&](omp::ParallelOp parallel) {
    outermost.push_back(parallel);
    return WalkResult::skip();
  });
  Region &home = teams ? teams.getRegion() : region;
  return outermost.size() == 1 && outermost[0]->getParentRegion() == &home &&
                 home.hasOneBlock() && region.hasOneBlock()
             ? outermost[0]
             : nullptr;
}

static bool dependsOnThread(Effects &effects, Operation *op) {
  if (auto call = dyn_cast<fir::CallOp>(op))
    return effects.mayUseOpenMP(call);
  return isa<fir::DispatchOp>(op) ||
         (isa_and_present<omp::OpenMPDialect>(op->getDialect()) &&
          !isa<omp::SimdOp, omp::LoopNestOp, omp::YieldOp, omp::TerminatorOp,
               omp::AtomicReadOp, omp::AtomicWriteOp, omp::AtomicUpdateOp,
               omp::AtomicCaptureOp>(op));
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
static Value estimateIterations(ModuleBuilder &builder, HostValues &host,
                                omp::TeamsOp league) {
  Location loc = league.getLoc();
  Counter count(builder, loc);
  Value iterations;
  for (omp::LoopNestOp nest : collect<omp::LoopNestOp>(league)) {
    if (nest->getParentOfType<omp::LoopNestOp>())
      continue;
    iterations = isAlwaysReached(nest) ? count.constant(1) : Value();
    for (unsigned i = 0; iterations && i < nest.getNumLoops(); ++i) {
      Value lower = host.estimate(nest.getLoopLowerBounds()[i]),
            upper = host.estimate(nest.getLoopUpperBounds()[i]),
            step = host.estimate(nest.getLoopSteps()[i]);
      if (!lower || !upper || !step) {
        iterations = {};
        break;
      }
      // A step that is out of date may be zero.
      step = builder.createConvert(loc, builder.getI64Type(), step);
      Value isZero = arith::CmpIOp::create(
          builder, loc, arith::CmpIPredicate::eq, step, count.constant(0));
      step = arith::SelectOp::create(builder, loc, isZero, count.constant(1),
                                     step);
      iterations =
          count.multiply(iterations, count.getTripCount(lower, upper, step));
    }
  }
  return iterations;
}

Launch openmp::planLaunch(ModuleBuilder &builder, Effects &effects,
                          omp::TargetOp target, bool hasDevice) {
  Launch launch;
  target.getRegion().walk([&](Operation *op) {
    launch.needsInitialThread =
        launch.needsInitialThread || dependsOnThread(effects, op);
  });
  if (!hasDevice)
    return launch;

  builder.setInsertionPoint(target);
  Counter count(builder, target.getLoc());
  HostValues host(builder, effects, target);
  Value threads;
  auto limitThreads = [&](Value limit) {
    if (limit)
      threads = count.min(threads ? threads : limit, limit);
  };
  limitThreads(target.getThreadLimit());
  if (omp::ParallelOp parallel = getSoleParallel(target.getRegion());
      parallel && parallel.getNumThreads())
    if (Value wanted = host.evaluate(parallel.getNumThreads());
        wanted && !host.getDoubt()) {
      limitThreads(wanted);
      launch.takesThreadCount = true;
    }

  // One team, or one thread, exceeds no limit.
  auto estimateLimit = [&](Value limit) -> Value {
    if (!limit)
      return {};
    Value estimate = host.estimate(limit), one = count.constant(1);
    return estimate ? count.max(estimate, one) : one;
  };
  launch.teams = count.constant(1);
  if (omp::TeamsOp league = getLeague(target.getRegion())) {
    if (league.getRegion().getOps<omp::WorkdistributeOp>().empty())
      launch.teams = estimateLimit(league.getNumTeamsUpper());
    limitThreads(estimateLimit(league.getThreadLimit()));
    launch.iterations = estimateIterations(builder, host, league);
  }
  launch.threads = threads;
  for (Value *size : {&launch.teams, &launch.threads, &launch.iterations})
    if (!*size)
      *size = count.constant(0);
  return launch;
}
