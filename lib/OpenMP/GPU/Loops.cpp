//===- Loops.cpp - Share a loop among the threads of a GPU ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "../Counter.h"
#include "GPU.h"

using namespace mlir;
using namespace spruce::openmp;

void gpu::Team::onThread(Location loc, Value number,
                         function_ref<void()> emit) const {
  Value thread = getThread(loc);
  builder
      .genIfThen(loc, arith::CmpIOp::create(
                          builder, loc, arith::CmpIPredicate::eq, thread,
                          builder.createConvert(loc, thread.getType(), number)))
      .genThen(emit)
      .end();
}

void gpu::underLock(ModuleBuilder &builder, Location loc, const Twine &name,
                    function_ref<void()> emit) {
  std::string symbol = ("__spruce_lock_" + name).str();
  auto lock = builder.symbols.lookup<fir::GlobalOp>(symbol);
  if (!lock)
    lock = builder.createGlobal(loc, builder.getI32Type(), symbol,
                                builder.createWeakLinkage(),
                                builder.getI32IntegerAttr(0));
  Value address = builder.addressOf(loc, lock);
  builder.callWithAnyEffect(loc, "__spruce_gpu_lock", address);
  emit();
  builder.callWithAnyEffect(loc, "__spruce_gpu_unlock", address);
}

bool gpu::needsOneThread(omp::WsloopOp loop) {
  return loop.getOrdered() || !loop.getLinearVars().empty();
}

Value gpu::enterLoop(OpBuilder &builder, Location loc, Value first, Value end,
                     Value step) {
  auto loop = scf::ForOp::create(builder, loc, first, end, step);
  builder.setInsertionPointToStart(loop.getBody());
  // FIR's loops and branches become blocks first, and `scf.for` takes only one.
  auto body = scf::ExecuteRegionOp::create(builder, loc, TypeRange());
  body.setNoInline(true);
  builder.createBlock(&body.getRegion());
  builder.setInsertionPoint(scf::YieldOp::create(builder, loc));
  return loop.getInductionVar();
}

/// Starts the loops over this thread's iterations, and returns their number.
static Value enterOwnIterations(const gpu::Team &team, omp::WsloopOp loop,
                                Value total) {
  ModuleBuilder &builder = team.builder;
  Location loc = loop.getLoc();
  Counter count(builder, loc);
  Value zero = count.constant(0), one = count.constant(1);
  Value thread = count.add(team.getThread(loc), zero);
  Value threads = count.add(team.getSize(loc), zero);
  if (gpu::needsOneThread(loop))
    return gpu::enterLoop(builder, loc, count.multiply(thread, total), total,
                          one);

  if (loop->hasAttr(gpu::acrossTeamsAttribute)) {
    auto ask = [&](StringRef routine) {
      return builder.call(loc, routine, {}, builder.getI32Type());
    };
    thread =
        count.add(count.multiply(ask("__spruce_gpu_team"), threads), thread);
    threads = count.multiply(ask("__spruce_gpu_teams"), threads);
  }
  // Dealing chunks out in turn is one of the ways that DYNAMIC may go.
  Value chunk = loop.getScheduleChunk();
  if (!chunk && loop.getScheduleKind() == omp::ClauseScheduleKind::Static)
    chunk = count.max(
        count.divide(count.add(total, count.subtract(threads, one)), threads),
        one);
  if (!chunk)
    return gpu::enterLoop(builder, loc, thread, total, threads);
  Value start = gpu::enterLoop(builder, loc, count.multiply(thread, chunk),
                               total, count.multiply(threads, chunk));
  return gpu::enterLoop(builder, loc, start,
                        count.min(count.add(start, chunk), total), one);
}

void gpu::lowerLoop(const Team &team, omp::WsloopOp loop) {
  ModuleBuilder &builder = team.builder;
  Location loc = loop.getLoc();
  builder.setInsertionPoint(loop);
  Reductions reductions = startReductions(builder, loop);
  // A thread is one lane, so SIMD has nothing more to share out.
  if (auto simd = dyn_cast<omp::SimdOp>(loop.getRegion().front().front()))
    for (auto [variable, parameter] :
         llvm::zip(simd.getReductionVars(),
                   cast<omp::BlockArgOpenMPOpInterface>(*simd)
                       .getReductionBlockArgs()))
      Value(parameter).replaceAllUsesWith(variable);

  auto nest = cast<omp::LoopNestOp>(loop.getWrappedLoop());
  Counter count(builder, loc);
  Value iteration = enterOwnIterations(team, loop, count.getTripCount(nest));
  inlineRegion(builder, loc, nest.getRegion(),
               count.getIndices(nest, iteration));

  builder.setInsertionPoint(loop);
  combineThreads(team, loc, reductions);
  // A plain kernel ends here, and a parallel region has its own barrier.
  if (!loop.getNowait() && team.mode != Mode::Plain)
    team.wait(loc);
  loop.erase();
}
