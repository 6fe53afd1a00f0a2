//===- ShareWork.cpp - Lower WORKSHARE and WORKDISTRIBUTE -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#define GEN_PASS_DEF_SHAREWORK
#include "../GPU/GPU.h"
#include "../Regions/Arguments.h"
#include "../Regions/LoopNests.h"
#include "spruce/OpenMP/Passes.h"

using namespace mlir;
using namespace spruce;
using namespace spruce::openmp;

static omp::LoopNestOp getNest(omp::WorkshareLoopWrapperOp wrapper) {
  return cast<omp::LoopNestOp>(wrapper.getWrappedLoop());
}

/// Whether every thread can reach `op` by testing the same conditions.
static bool isOnSharedPath(Operation *op) {
  Operation *parent = op->getParentOp();
  while (isa<fir::IfOp>(parent) && parent->getNumResults() == 0)
    parent = parent->getParentOp();
  return isa<omp::WorkshareOp>(parent) && parent->getRegion(0).hasOneBlock();
}

static bool anyThreadMayRepeat(Operation *op) {
  return isa<fir::DeclareOp, fir::DummyScopeOp>(op) ||
         (op->getNumRegions() == 0 && isMemoryEffectFree(op));
}

/// Gives each thread its own copy of the temporaries that only `op` uses.
static void privatizeTemporaries(Operation *op) {
  Block &body = op->getRegion(0).front();
  for (Operation *slot : getHoistedTemporaries(op))
    slot->moveBefore(&body, body.begin());
}

/// Makes a worksharing loop, and leaves the builder in its body.
static omp::LoopNestOp enterSharedLoop(CodeBuilder &builder, Value lower,
                                       Value upper, Value step, bool nowait) {
  omp::WsloopOperands clauses;
  if (nowait)
    clauses.nowait = builder.getUnitAttr();
  enterConstruct(builder, builder.make<omp::WsloopOp>(clauses));
  return enterLoopNest(builder, lower, upper, step);
}

namespace {
/// The primary thread runs all the serial code, so only its temporaries count.
/// The other threads get its values through one block of words.
class WorkshareLowering {
public:
  WorkshareLowering(CodeBuilder &builder, omp::WorkshareOp workshare)
      : builder(builder), workshare(workshare), exchange(builder) {}

  void run() {
    builder.moveTo(workshare);
    if (!holds<omp::WorkshareLoopWrapperOp>(workshare)) {
      builder.make<omp::MasterOp>().getRegion().takeBody(workshare.getRegion());
      if (!workshare.getNowait())
        builder.make<omp::BarrierOp>();
      return workshare.erase();
    }

    privatizeTemporaries(workshare);
    for (auto wrapper : collect<omp::WorkshareLoopWrapperOp>(workshare))
      privatizeTemporaries(getNest(wrapper));
    Value pointer = builder.createTemporary(builder.loc, builder.getI64Type());
    words = builder.load(pointer);
    lowerBlock(workshare.getRegion().front());

    builder.setInsertionPoint(workshare);
    inlineRegion(builder, workshare.getRegion(), {});
    // Even under NOWAIT, the block must last until all have read it.
    if (exchange.getWordCount() != 0) {
      builder.make<omp::BarrierOp>();
      builder.setInsertionPoint(words.getDefiningOp());
      shareExchange(pointer);
    }
    workshare.erase();
  }

private:
  void lowerBlock(Block &block) {
    omp::MasterOp serial;
    for (Operation &op :
         llvm::make_early_inc_range(block.without_terminator())) {
      auto wrapper = dyn_cast<omp::WorkshareLoopWrapperOp>(op);
      if (wrapper ||
          (isa<fir::IfOp>(op) && holds<omp::WorkshareLoopWrapperOp>(&op))) {
        publish(std::exchange(serial, nullptr));
        if (wrapper)
          share(wrapper);
        else
          for (Region &branch : op.getRegions())
            if (!branch.empty())
              lowerBlock(branch.front());
        continue;
      }
      if (!serial && anyThreadMayRepeat(&op))
        continue;
      if (!serial) {
        builder.setInsertionPoint(&op);
        serial = builder.make<omp::MasterOp>();
        enterConstruct(builder, serial);
      }
      op.moveBefore(serial.getRegion().front().getTerminator());
    }
    publish(serial);
  }

  /// Only the outermost loop is shared, so the inner ones can be vectorized.
  void share(omp::WorkshareLoopWrapperOp wrapper) {
    omp::LoopNestOp nest = getNest(wrapper);
    llvm::SaveAndRestore atLoop(builder.loc, nest.getLoc());
    builder.setInsertionPoint(wrapper);
    omp::LoopNestOp outer = enterSharedLoop(
        builder, nest.getLoopLowerBounds().front(),
        nest.getLoopUpperBounds().front(), nest.getLoopSteps().front(),
        /*nowait=*/false);
    emitPlainLoops(builder, nest, outer.getIVs(), /*unordered=*/true);
    wrapper.erase();
  }

  /// Ends a stretch of serial code, and gives all threads its live values.
  void publish(omp::MasterOp serial) {
    if (!serial)
      return;
    builder.setInsertionPointAfter(serial);
    builder.make<omp::BarrierOp>();
    SmallVector<OpOperand *> laterUses;
    for (Operation &op : serial.getRegion().front())
      for (OpOperand &use : op.getUses())
        if (!serial->isAncestor(use.getOwner()))
          laterUses.push_back(&use);
    IRMapping published;
    for (OpOperand *use : laterUses)
      use->set(receive(use->get(), serial, published));
  }

  Value receive(Value value, omp::MasterOp serial, IRMapping &published) {
    Operation *producer = value.getDefiningOp();
    if (!producer || producer->getParentOp() != serial ||
        published.contains(value))
      return published.lookupOrDefault(value);
    if (anyThreadMayRepeat(producer)) {
      for (Value operand : producer->getOperands())
        receive(operand, serial, published);
      builder.clone(*producer, published);
      return published.lookup(value);
    }
    Argument argument = {value};
    {
      // FIR cannot load the LLVM pointer that marks a depth of the stack.
      CodeBuilder::Detour detour(builder);
      builder.setInsertionPoint(serial.getRegion().front().getTerminator());
      if (isa<LLVM::LLVMPointerType>(value.getType()))
        argument.value = builder.toAddress(value);
      argument.isOptional =
          isa<fir::BaseBoxType>(value.getType()) && !isa<fir::LoadOp>(producer);
      argument = exchange.add(argument);
      exchange.write(words, argument);
    }
    published.map(value, builder.convert(value.getType(),
                                         exchange.read(words, argument)));
    return published.lookup(value);
  }

  /// Points the `pointer` of every thread to one thread's block.
  void shareExchange(Value pointer) {
    Value storage =
        builder.createTemporary(builder.loc, exchange.getStorageType());
    omp::SingleOperands clauses;
    clauses.copyprivateVars = {pointer};
    clauses.copyprivateSyms = {
        SymbolRefAttr::get(getCopier(pointer.getType()))};
    enterConstruct(builder, builder.make<omp::SingleOp>(clauses));
    builder.store(builder.toWord(storage), pointer);
  }

  func::FuncOp getCopier(Type address) {
    constexpr llvm::StringLiteral name = "__spruce_copy_word";
    if (auto copier = builder.symbols->lookup<func::FuncOp>(name))
      return copier;
    CodeBuilder::Detour detour(builder);
    func::FuncOp copier = builder.enterFunction(name, {address, address});
    builder.store(builder.load(copier.getArgument(1)), copier.getArgument(0));
    return copier;
  }

  CodeBuilder &builder;
  omp::WorkshareOp workshare;
  ArgumentBlock exchange;
  Value words;
};
} // namespace

/// Teams cannot wait for each other, so the league becomes one team, whose
/// threads share each loop.
static void lower(CodeBuilder &builder, omp::WorkdistributeOp work) {
  // On a GPU, the launch has asked for one team already.
  if (auto teams = work->getParentOfType<omp::TeamsOp>()) {
    builder.moveTo(teams);
    teams.getNumTeamsLowerMutable().clear();
    teams.getNumTeamsUpperMutable().assign(
        builder.integer(builder.getI32Type(), 1));
  }

  for (auto loop : llvm::to_vector(work.getRegion().getOps<fir::DoLoopOp>())) {
    if (!loop.getUnordered() || loop.getNumResults() != 0)
      continue;
    builder.moveTo(loop);
    enterConstruct(builder, builder.make<omp::ParallelOp>());
    omp::LoopNestOp nest =
        enterSharedLoop(builder, loop.getLowerBound(), loop.getUpperBound(),
                        loop.getStep(), /*nowait=*/true);
    inlineConstruct(builder, loop, nest.getIVs());
    privatizeTemporaries(nest);
    if (isForGPU(builder.getModule()))
      gpu::lowerLoop({builder, gpu::Mode::Generic},
                     cast<omp::WsloopOp>(nest->getParentOp()));
  }
  builder.moveTo(work);
  inlineConstruct(builder, work);
}

namespace {
struct ShareWork : spruce::impl::ShareWorkBase<ShareWork> {
  void runOnOperation() override {
    ModuleOp module = getOperation();
    auto builder = CodeBuilder::forModule(module);
    for (auto wrapper : collect<omp::WorkshareLoopWrapperOp>(module)) {
      // The threads of a GPU cannot read each other's stacks.
      if (isOnSharedPath(wrapper) && !isForGPU(module))
        continue;
      builder.setInsertionPoint(wrapper);
      emitPlainLoops(builder, getNest(wrapper), {}, /*unordered=*/true);
      wrapper.erase();
    }
    for (auto workshare : collect<omp::WorkshareOp>(module))
      WorkshareLowering(builder, workshare).run();
    for (auto work : collect<omp::WorkdistributeOp>(module))
      lower(builder, work);
    if (isForGPU(module))
      for (auto teams : collect<omp::TeamsOp>(module)) {
        builder.moveTo(teams);
        inlineConstruct(builder, teams);
      }
  }
};
} // namespace
