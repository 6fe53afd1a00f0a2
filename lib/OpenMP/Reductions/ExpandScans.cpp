//===- ExpandScans.cpp - Loops with a SCAN directive ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#define GEN_PASS_DEF_EXPANDSCANS
#include "../Regions/LoopNests.h"
#include "../Regions/Symbols.h"
#include "Items.h"
#include "Loops.h"
#include "mlir/Transforms/RegionUtils.h"
#include "spruce/Reductions/Passes.h"

using namespace mlir;
using namespace spruce;
using namespace spruce::openmp;

using Operations = llvm::SetVector<Operation *>;

namespace {
/// What each of the two passes over a thread's iterations runs, in order.
struct Phases {
  SmallVector<Operation *> input, scan;
};

/// A list item. `copy` is what the body of the loop names.
struct Scanned : Reduction {
  Reducer reducer;
  /// The result so far, and what each of the thread's iterations contributes.
  Value running = {}, parts = {}, partSize = {};

  void restart(Value variable) {
    reducer.destroy(variable);
    reducer.initialize(variable, original);
  }
};
} // namespace

/// The program's own statements read an index from its variable.
static bool comesFromIndex(Value value, omp::LoopNestOp nest) {
  Operation *op = value.getDefiningOp();
  if (!op)
    return llvm::is_contained(nest.getIVs(), value);
  return nest->isProperAncestor(op) && op->getNumRegions() == 0 &&
         isMemoryEffectFree(op) &&
         llvm::any_of(op->getOperands(), [&](Value operand) {
           return comesFromIndex(operand, nest);
         });
}

static bool canRepeat(Operation *op) {
  return isa<hlfir::DeclareOp, fir::AllocaOp, fir::LoadOp>(op) ||
         isMemoryEffectFree(op);
}

/// The operations that set the indices, unless a LINEAR variable is set too: it
/// would lose its value between the phases.
static std::optional<Operations> findPrologue(omp::LoopNestOp nest) {
  Operations prologue;
  DenseSet<Value> indices;
  for (auto assign : nest.getRegion().getOps<hlfir::AssignOp>())
    if (auto index = assign.getLhs().getDefiningOp<hlfir::DeclareOp>();
        index && comesFromIndex(assign.getRhs(), nest)) {
      prologue.insert(assign);
      indices.insert(stripConversions(index.getMemref()));
    }
  for (auto store : nest.getRegion().getOps<fir::StoreOp>())
    if (comesFromIndex(store.getValue(), nest) &&
        !indices.contains(store.getMemref()))
      return std::nullopt;
  return prologue;
}

/// Adds what computes the operands of `kept`, and puts all in their order.
static std::optional<SmallVector<Operation *>> complete(Operations kept,
                                                        Block &body) {
  for (size_t i = 0; i < kept.size(); ++i) {
    llvm::SetVector<Value> inputs(llvm::from_range, kept[i]->getOperands());
    getUsedValuesDefinedAbove(kept[i]->getRegions(), inputs);
    for (Value input : inputs)
      if (Operation *op = input.getDefiningOp();
          op && op->getBlock() == &body && kept.insert(op) && !canRepeat(op))
        return std::nullopt;
  }
  SmallVector<Operation *> ordered = kept.takeVector();
  llvm::sort(ordered, std::mem_fn(&Operation::isBeforeInBlock));
  return ordered;
}

static std::optional<Phases> findPhases(omp::LoopNestOp nest, omp::ScanOp scan,
                                        bool isInclusive) {
  std::optional<Operations> prologue = findPrologue(nest);
  if (!prologue || !nest.getRegion().hasOneBlock())
    return std::nullopt;
  Block &body = nest.getRegion().front();
  Operations input = *prologue, output = *prologue;
  for (Operation &op : body.without_terminator()) {
    if (&op == scan || canRepeat(&op))
      continue;
    // The last iteration ends by storing the LASTPRIVATE variables.
    auto branch = dyn_cast<fir::IfOp>(op);
    bool isEpilogue = branch && comesFromIndex(branch.getCondition(), nest);
    bool isInput = !isEpilogue && op.isBeforeInBlock(scan) == isInclusive;
    (isInput ? input : output).insert(&op);
  }
  auto first = complete(input, body), second = complete(output, body);
  if (!first || !second)
    return std::nullopt;
  return Phases{*first, *second};
}

namespace {
class ScanExpander {
public:
  ScanExpander(CodeBuilder &builder, omp::ScanOp scan, omp::LoopNestOp nest)
      : builder(builder), scan(scan), nest(nest),
        isInclusive(scan.hasInclusiveVars()) {}

  void run(bool hasThreads) {
    SmallVector<omp::LoopWrapperInterface> wrappers;
    nest.gatherWrappers(wrappers);
    omp::LoopWrapperInterface loop = wrappers.back();
    auto shared = hasThreads ? dyn_cast<omp::WsloopOp>(*loop) : nullptr;
    openLoop(builder, loop);
    for (Reduction reduction : startReductions(builder, loop))
      items.push_back({reduction, Reducer(builder, reduction.recipe)});

    std::optional<Phases> phases;
    // A GPU gives all of an ordered loop to one thread.
    if (shared && !isForGPU(builder.getModule()))
      phases = findPhases(nest, scan, isInclusive);
    if (phases) {
      runInTwoPasses(*phases);
    } else {
      CodeBuilder::Detour detour(builder);
      if (shared) {
        waitIfOriginalsAreRead();
        omp::SingleOperands clauses;
        clauses.nowait = builder.getUnitAttr();
        enterConstruct(builder, builder.make<omp::SingleOp>(clauses));
      }
      runInOrder();
    }
    for (Scanned &item : items)
      destroyCopy(builder, item);
    if (shared && !shared.getNowait())
      builder.make<omp::BarrierOp>();
    loop.erase();
  }

private:
  void waitIfOriginalsAreRead() {
    if (llvm::any_of(
            items, [](Scanned &item) { return item.reducer.readsOriginal(); }))
      builder.make<omp::BarrierOp>();
  }

  /// The originals hold the result so far.
  void runInOrder() {
    auto before = [&](Operation *op, function_ref<void(Scanned &)> emit) {
      CodeBuilder::Detour detour(builder);
      builder.setInsertionPoint(op);
      llvm::for_each(items, emit);
    };
    auto startInput = [](Scanned &item) { item.restart(item.copy); };
    auto endInput = [](Scanned &item) {
      item.reducer.combine(item.original, item.copy);
    };
    auto startScan = [](Scanned &item) {
      item.reducer.assign(item.copy, item.original);
    };
    Operation *start = &nest.getRegion().front().front();
    if (isInclusive) {
      before(start, startInput);
      before(scan, endInput);
      before(scan, startScan);
    } else {
      before(start, startScan);
      before(scan, startInput);
      for (auto end : nest.getRegion().getOps<omp::YieldOp>())
        before(end, endInput);
    }
    scan.erase();
    emitPlainLoops(builder, nest, {}, /*unordered=*/false);
  }

  void runInTwoPasses(const Phases &phases) {
    // These are the blocks of the static schedule.
    Type i32 = builder.getI32Type();
    Value thread = builder.toWord(builder.call("omp_get_thread_num", {}, i32));
    Value threads =
        builder.toWord(builder.call("omp_get_num_threads", {}, i32));
    Value iterations = getIterationCount(builder, nest);
    first = getBlockStart(builder, iterations, threads, thread);
    count =
        builder.subtract(getBlockStart(builder, iterations, threads,
                                       builder.add(thread, builder.word(1))),
                         first);
    for (Scanned &item : items) {
      item.running = makeReductionCopy(builder, item);
      item.partSize = countBytes(builder, item.original);
      item.parts = builder.make<fir::AllocMemOp>(
          builder.getVarLenSeqTy(builder.getI8Type()),
          /*typeparams=*/ValueRange(),
          builder.toIndex(builder.multiply(count, item.partSize)));
    }

    runPhase(
        phases.input, [](Scanned &item, Value) { item.restart(item.copy); },
        [](Scanned &item, Value part) {
          item.reducer.initialize(part, item.original);
          item.reducer.assign(part, item.copy);
          item.reducer.combine(item.running, item.copy);
        });
    waitIfOriginalsAreRead();
    passResultsOn(threads);
    runPhase(
        phases.scan,
        [&](Scanned &item, Value part) {
          if (isInclusive)
            item.reducer.combine(item.running, part);
          item.reducer.assign(item.copy, item.running);
        },
        [&](Scanned &item, Value part) {
          if (!isInclusive)
            item.reducer.combine(item.running, part);
          item.reducer.destroy(part);
        });

    for (Scanned &item : items) {
      builder.make<fir::FreeMemOp>(item.parts);
      destroyCopy(builder, {item.recipe, item.original, item.running,
                            item.isByReference});
    }
  }

  /// Runs `phase` for the thread's iterations, between two steps for each item.
  /// Those get the place for the iteration's contribution.
  using Step = function_ref<void(Scanned &, Value part)>;
  void runPhase(ArrayRef<Operation *> phase, Step before, Step after) {
    CodeBuilder::Detour detour(builder);
    Value position = enterCount(builder, builder.word(0), count);
    Values parts;
    for (Scanned &item : items) {
      Value offset = builder.multiply(position, item.partSize);
      parts.push_back(placeItem(builder, addBytes(builder, item.parts, offset),
                                item.original));
      before(item, parts.back());
    }
    IRMapping mapping;
    mapping.map(nest.getIVs(),
                getIndices(builder, nest, builder.add(first, position)));
    for (Operation *op : phase)
      builder.clone(*op, mapping);
    for (auto [item, part] : llvm::zip(items, parts))
      after(item, part);
  }

  /// Each thread in turn adds its total to the original, and takes what was
  /// there as its result so far.
  void passResultsOn(Value threads) {
    CodeBuilder::Detour detour(builder);
    Value zero = builder.word(0), one = builder.word(1);
    Value last = builder.subtract(threads, one);
    omp::WsloopOperands clauses;
    clauses.ordered = builder.getI64IntegerAttr(0);
    clauses.nowait = builder.getUnitAttr();
    clauses.scheduleKind = omp::ClauseScheduleKindAttr::get(
        builder.getContext(), omp::ClauseScheduleKind::Static);
    clauses.scheduleChunk = one;
    enterConstruct(builder, builder.make<omp::WsloopOp>(clauses));
    enterLoopNest(builder, zero, last, one);
    enterConstruct(builder, builder.make<omp::OrderedRegionOp>(
                                omp::OrderedRegionOperands()));
    for (Scanned &item : items) {
      item.reducer.assign(item.copy, item.original);
      item.reducer.combine(item.original, item.running);
      item.reducer.assign(item.running, item.copy);
    }
  }

  CodeBuilder &builder;
  omp::ScanOp scan;
  omp::LoopNestOp nest;
  bool isInclusive;
  std::vector<Scanned> items;
  /// The thread's block of iterations.
  Value first, count;
};

struct ExpandScans : spruce::impl::ExpandScansBase<ExpandScans> {
  using Base::Base;

  void runOnOperation() override {
    auto builder = CodeBuilder::forModule(getOperation());
    SmallVector<omp::ScanOp> scans = collect<omp::ScanOp>(getOperation());
    DenseSet<Operation *> nests;
    for (omp::ScanOp scan : scans)
      if (!isa<omp::LoopNestOp>(scan->getParentOp()) ||
          !nests.insert(scan->getParentOp()).second) {
        emitError(scan.getLoc())
            << "a loop may have one SCAN, and that not inside a construct";
        return signalPassFailure();
      }
    for (omp::ScanOp scan : scans)
      ScanExpander(builder, scan, cast<omp::LoopNestOp>(scan->getParentOp()))
          .run(!simdOnly);
  }
};
} // namespace
