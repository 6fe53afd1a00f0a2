//===- ShareWork.cpp - Lower WORKSHARE and WORKDISTRIBUTE -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Arguments.h"
#include "GPU/GPU.h"
#include "spruce/OpenMP/Passes.h"

namespace spruce {
#define GEN_PASS_DEF_SHAREWORK
#include "spruce/OpenMP/Passes.h.inc"
} // namespace spruce

using namespace mlir;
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

static bool holdsSharedLoop(Operation *op) {
  return isa<fir::IfOp>(op) &&
         !collect<omp::WorkshareLoopWrapperOp>(op).empty();
}

static bool anyThreadMayRepeat(Operation *op) {
  return isa<fir::DeclareOp, fir::DummyScopeOp>(op) ||
         (op->getNumRegions() == 0 && isMemoryEffectFree(op));
}

/// Gives each thread its own copy of the temporaries of one iteration.
static void privatizeTemporaries(omp::LoopNestOp nest) {
  Block &body = nest.getRegion().front();
  for (Operation *slot : getHoistedTemporaries(nest))
    slot->moveBefore(&body, body.begin());
}

/// Makes a worksharing loop, and leaves the builder in its body.
static omp::LoopNestOp createSharedLoop(OpBuilder &builder, Location loc,
                                        Value lower, Value upper, Value step,
                                        bool nowait) {
  omp::WsloopOperands clauses;
  if (nowait)
    clauses.nowait = builder.getUnitAttr();
  enterConstruct(builder, omp::WsloopOp::create(builder, loc, clauses));
  return createLoopNest(builder, loc, lower, upper, step);
}

namespace {
/// The primary thread runs all the serial code, so its temporaries are the ones
/// that count. It leaves values for the others in one block of words.
class WorkshareLowering {
public:
  WorkshareLowering(ModuleBuilder &builder, omp::WorkshareOp workshare)
      : builder(builder), workshare(workshare), loc(workshare.getLoc()),
        exchange(builder) {}

  void run() {
    Block &body = workshare.getRegion().front();
    builder.setInsertionPoint(workshare);
    if (collect<omp::WorkshareLoopWrapperOp>(workshare).empty()) {
      omp::MasterOp::create(builder, loc)
          .getRegion()
          .takeBody(workshare.getRegion());
      if (!workshare.getNowait())
        omp::BarrierOp::create(builder, loc);
      return workshare.erase();
    }

    for (Operation *slot : getHoistedTemporaries(workshare))
      slot->moveBefore(&body, body.begin());
    for (auto wrapper : collect<omp::WorkshareLoopWrapperOp>(workshare))
      privatizeTemporaries(getNest(wrapper));
    Value pointer = builder.createTemporary(loc, builder.getI64Type());
    auto load = fir::LoadOp::create(builder, loc, pointer);
    words = load;
    lowerBlock(body);

    builder.setInsertionPoint(workshare);
    inlineRegion(builder, loc, workshare.getRegion(), {});
    // Even under NOWAIT, the block must last until all have read it.
    if (exchange.getWordCount() != 0) {
      omp::BarrierOp::create(builder, loc);
      builder.setInsertionPoint(load);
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
      if (wrapper || holdsSharedLoop(&op)) {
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
        serial = omp::MasterOp::create(builder, loc);
        enterConstruct(builder, serial);
      }
      op.moveBefore(serial.getRegion().front().getTerminator());
    }
    publish(serial);
  }

  /// Only the outermost loop is shared, so the inner ones can be vectorized.
  void share(omp::WorkshareLoopWrapperOp wrapper) {
    omp::LoopNestOp nest = getNest(wrapper);
    builder.setInsertionPoint(wrapper);
    omp::LoopNestOp outer = createSharedLoop(
        builder, nest.getLoc(), nest.getLoopLowerBounds().front(),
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
    omp::BarrierOp::create(builder, loc);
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
    Argument argument;
    argument.value = value;
    {
      // FIR cannot load the LLVM pointer that marks a depth of the stack.
      OpBuilder::InsertionGuard guard(builder);
      builder.setInsertionPoint(serial.getRegion().front().getTerminator());
      if (isa<LLVM::LLVMPointerType>(value.getType()))
        argument.value = builder.toAddress(loc, value);
      argument.isOptional =
          isa<fir::BaseBoxType>(value.getType()) && !isa<fir::LoadOp>(producer);
      exchange.add(argument);
      exchange.write(loc, words, argument);
    }
    published.map(value,
                  builder.createConvert(loc, value.getType(),
                                        exchange.read(loc, words, argument)));
    return published.lookup(value);
  }

  /// Sets each thread's `pointer` to the same thread's block.
  void shareExchange(Value pointer) {
    Value storage = builder.createTemporary(loc, exchange.getStorageType());
    omp::SingleOperands clauses;
    clauses.copyprivateVars = {pointer};
    clauses.copyprivateSyms = {
        SymbolRefAttr::get(getCopier(pointer.getType()))};
    enterConstruct(builder, omp::SingleOp::create(builder, loc, clauses));
    fir::StoreOp::create(
        builder, loc, builder.createConvert(loc, builder.getI64Type(), storage),
        pointer);
  }

  func::FuncOp getCopier(Type address) {
    constexpr llvm::StringLiteral name = "__spruce_copy_word";
    if (auto copier = builder.symbols.lookup<func::FuncOp>(name))
      return copier;
    OpBuilder::InsertionGuard guard(builder);
    func::FuncOp copier = builder.addFunction(loc, name, {address, address});
    builder.setInsertionPointToStart(copier.addEntryBlock());
    fir::StoreOp::create(
        builder, loc, fir::LoadOp::create(builder, loc, copier.getArgument(1)),
        copier.getArgument(0));
    func::ReturnOp::create(builder, loc);
    return copier;
  }

  ModuleBuilder &builder;
  omp::WorkshareOp workshare;
  Location loc;
  ArgumentBlock exchange;
  Value words;
};
} // namespace

/// Teams cannot wait for each other, so the league becomes one team, whose
/// threads share each loop.
static void lower(ModuleBuilder &builder, omp::WorkdistributeOp work) {
  Location loc = work.getLoc();
  // On a GPU, the launch has seen to it.
  if (auto teams = work->getParentOfType<omp::TeamsOp>()) {
    builder.setInsertionPoint(teams);
    teams.getNumTeamsLowerMutable().clear();
    teams.getNumTeamsUpperMutable().assign(
        builder.createIntegerConstant(loc, builder.getI32Type(), 1));
  }

  for (auto loop : llvm::to_vector(work.getRegion().getOps<fir::DoLoopOp>())) {
    if (!loop.getUnordered() || loop.getNumResults() != 0)
      continue;
    builder.setInsertionPoint(loop);
    enterConstruct(builder, omp::ParallelOp::create(builder, loop.getLoc()));
    omp::LoopNestOp nest =
        createSharedLoop(builder, loop.getLoc(), loop.getLowerBound(),
                         loop.getUpperBound(), loop.getStep(), /*nowait=*/true);
    inlineRegion(builder, loc, loop.getRegion(), nest.getIVs());
    loop.erase();
    privatizeTemporaries(nest);
    if (isForGPU(builder.module))
      gpu::lowerLoop(gpu::Team(builder, gpu::Mode::Generic),
                     cast<omp::WsloopOp>(nest->getParentOp()));
  }
  builder.setInsertionPoint(work);
  inlineRegion(builder, loc, work.getRegion(), {});
  work.erase();
}

namespace {
struct ShareWork : spruce::impl::ShareWorkBase<ShareWork> {
  void runOnOperation() override {
    ModuleOp module = getOperation();
    SymbolTable symbols(module);
    ModuleBuilder builder(module, symbols);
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
        builder.setInsertionPoint(teams);
        inlineRegion(builder, teams.getLoc(), teams.getRegion(), {});
        teams.erase();
      }
  }
};
} // namespace
