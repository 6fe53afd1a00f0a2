//===- Loops.cpp - Share a loop among the threads of a GPU ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "../Regions/LoopNests.h"
#include "GPU.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

using namespace mlir;
using namespace spruce;
using namespace spruce::openmp;

void gpu::underLock(CodeBuilder &builder, const Twine &name,
                    function_ref<void()> emit) {
  std::string symbol = ("__spruce_lock_" + name).str();
  auto lock = builder.symbols->lookup<fir::GlobalOp>(symbol);
  if (!lock)
    lock = builder.createGlobal(builder.loc, builder.getI32Type(), symbol,
                                builder.createWeakLinkage(),
                                builder.getI32IntegerAttr(0));
  Value address = builder.addressOf(lock);
  builder.callOpaque("__spruce_gpu_lock", address);
  emit();
  builder.callOpaque("__spruce_gpu_unlock", address);
}

bool gpu::needsOneThread(omp::WsloopOp loop) {
  return loop.getOrdered() || !loop.getLinearVars().empty();
}

Value gpu::enterLoop(CodeBuilder &builder, Value first, Value end, Value step) {
  auto loop = builder.make<scf::ForOp>(first, end, step);
  builder.setInsertionPointToStart(loop.getBody());
  // FIR's loops and branches become blocks first, and `scf.for` takes only one.
  auto body = builder.make<scf::ExecuteRegionOp>(TypeRange());
  body.setNoInline(true);
  builder.createBlock(&body.getRegion());
  builder.setInsertionPoint(builder.make<scf::YieldOp>());
  return loop.getInductionVar();
}

/// Starts the loops over this thread's iterations, and returns the current one.
static Value enterOwnIterations(const gpu::Team &team, omp::WsloopOp loop,
                                Value total) {
  CodeBuilder &builder = team.builder;
  Value one = builder.word(1), thread = builder.toWord(team.getThread());
  Value threads = builder.toWord(team.getSize());
  if (gpu::needsOneThread(loop))
    return gpu::enterLoop(builder, builder.multiply(thread, total), total, one);

  if (loop->hasAttr(gpu::acrossTeamsAttribute)) {
    auto timesThreads = [&](StringRef routine) {
      Value answer = builder.call(routine, {}, builder.getI32Type());
      return builder.multiply(builder.toWord(answer), threads);
    };
    thread = builder.add(timesThreads("__spruce_gpu_team"), thread);
    threads = timesThreads("__spruce_gpu_teams");
  }
  // Dealing chunks out in turn is one of the ways that DYNAMIC may go.
  Value chunk = loop.getScheduleChunk();
  if (!chunk && loop.getScheduleKind() == omp::ClauseScheduleKind::Static)
    chunk = builder.max(builder.tripCount(one, total, threads), one);
  if (!chunk)
    return gpu::enterLoop(builder, thread, total, threads);
  chunk = builder.toWord(chunk);
  Value start = gpu::enterLoop(builder, builder.multiply(thread, chunk), total,
                               builder.multiply(threads, chunk));
  return gpu::enterLoop(builder, start,
                        builder.min(builder.add(start, chunk), total), one);
}

void gpu::lowerLoop(const Team &team, omp::WsloopOp loop) {
  CodeBuilder &builder = team.builder;
  builder.moveTo(loop);
  Reductions reductions = startReductions(builder, loop);
  // A thread is one lane, so SIMD has nothing more to share out.
  if (auto simd = dyn_cast<omp::SimdOp>(loop.getRegion().front().front()))
    for (auto [variable, parameter] : llvm::zip(
             simd.getReductionVars(), getClauses(simd).getReductionBlockArgs()))
      Value(parameter).replaceAllUsesWith(variable);

  auto nest = cast<omp::LoopNestOp>(loop.getWrappedLoop());
  inlineBody(builder, nest,
             enterOwnIterations(team, loop, getIterationCount(builder, nest)));

  builder.setInsertionPoint(loop);
  combineThreads(team, reductions);
  // A plain kernel ends here, and a parallel region has its own barrier.
  if (!loop.getNowait() && team.mode != Mode::Plain)
    team.wait();
  loop.erase();
}
