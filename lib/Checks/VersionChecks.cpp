//===- VersionChecks.cpp - Take checks out of loops -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "mlir/IR/IRMapping.h"
#include "spruce/Analysis/MemoryAnalysis.h"
#include "spruce/Analysis/Values.h"
#include "spruce/Checks/Passes.h"
#include "spruce/Emit/CodeBuilder.h"

namespace spruce {
#define GEN_PASS_DEF_VERSIONCHECKS
#include "spruce/Checks/Passes.h.inc"
} // namespace spruce

using namespace mlir;
using namespace spruce;

/// Bounds on the code that a second version adds, to a loop and to a procedure.
static constexpr size_t maxLoopSize = 3000;
static constexpr size_t maxGrowth = 30000;

namespace {
/// How a value depends on the loop's index. The first two can be computed
/// before the loop, even if that has no trips.
enum class Variation { None, Linear, Unknown };

class LoopVersioner {
public:
  LoopVersioner(fir::DoLoopOp loop, const ModuleFacts &facts)
      : loop(loop), analysis(facts), builder(loop),
        writes(analysis.getAccesses(loop)) {
    llvm::erase_if(writes, [](const Access &each) { return !each.isWrite; });
  }

  /// Returns whether it made a second version.
  bool run();

private:
  Variation getVariation(Value value);
  Variation computeVariation(Operation *op);
  Variation computeVariation(fir::LoadOp load);
  bool isLoopVariable(fir::LoadOp load);
  Value evaluate(Value value, IRMapping &trip);

  fir::DoLoopOp loop;
  MemoryAnalysis analysis;
  CodeBuilder builder;
  SmallVector<Access, 0> writes;
  DenseMap<Value, Variation> variations;
};
} // namespace

/// Lowering carries a DO variable beside the index, and stores it first.
bool LoopVersioner::isLoopVariable(fir::LoadOp load) {
  auto store = dyn_cast<fir::StoreOp>(loop.getBody()->front());
  if (!store || store.getMemref() != load.getMemref() ||
      loop.getNumIterOperands() != 1 ||
      store.getValue() != loop.getRegionIterArgs().front() ||
      !load.getType().isInteger())
    return false;
  Value start = loop.getInitArgs().front(), first = loop.getLowerBound();
  if (!(analysis.getForm(start) == analysis.getForm(first)) &&
      stripConversions(start) != stripConversions(first))
    return false;
  Access variable = analysis.getAccess(load.getMemref());
  return llvm::all_of(writes, [&](const Access &write) {
    return write.op == store || !mayConflict(variable, write);
  });
}

Variation LoopVersioner::computeVariation(fir::LoadOp load) {
  if (isLoopVariable(load))
    return Variation::Linear;
  Access access = analysis.getAccesses(load).front();
  const Root &root = access.root;
  bool cannotFail = root.name && !root.isOptional && !root.isVolatile &&
                    root.kind < Root::Kind::Pointee &&
                    llvm::all_of(
                        access.path,
                        [](const PathStep &step) {
                          return step.kind == PathStep::Kind::Component;
                        });
  return cannotFail && getVariation(load.getMemref()) == Variation::None &&
                 !mayConflict(access, writes)
             ? Variation::None
             : Variation::Unknown;
}

Variation LoopVersioner::computeVariation(Operation *op) {
  if (auto load = dyn_cast<fir::LoadOp>(op))
    return computeVariation(load);
  Variation widest = Variation::None;
  unsigned varying = 0;
  for (Value operand : op->getOperands()) {
    widest = std::max(widest, getVariation(operand));
    varying += getVariation(operand) != Variation::None;
  }
  auto isNumber = [](Type type) {
    return type.isIntOrIndex() && !type.isInteger(1);
  };
  if (isa<arith::AddIOp, arith::SubIOp, arith::TruncIOp, arith::ExtSIOp,
          fir::ConvertOp, hlfir::NoReassocOp>(op) &&
      llvm::all_of(op->getOperandTypes(), isNumber) &&
      isNumber(op->getResult(0).getType()))
    return widest;
  if (isa<arith::MulIOp>(op) && varying < 2)
    return widest;

  bool cannotFail = isa<fir::ConvertOp>(op) ||
                    (isa<arith::ArithDialect>(op->getDialect()) &&
                     op->getResult(0).getType().isIntOrIndex() && isPure(op));
  if (isa<fir::BoxDimsOp, fir::BoxAddrOp, fir::BoxEleSizeOp,
          hlfir::DesignateOp>(op))
    cannotFail = !analysis.getAccess(op->getOperand(0)).root.isOptional;
  return cannotFail && varying == 0 ? Variation::None : Variation::Unknown;
}

Variation LoopVersioner::getVariation(Value value) {
  if (!loop->isAncestor(value.getParentRegion()->getParentOp()))
    return Variation::None;
  if (isa<BlockArgument>(value))
    return value == loop.getInductionVar() ? Variation::Linear
                                           : Variation::Unknown;
  if (auto known = variations.find(value); known != variations.end())
    return known->second;
  Variation variation = computeVariation(value.getDefiningOp());
  return variations[value] = variation;
}

/// `value` in the trip whose index `trip` gives.
Value LoopVersioner::evaluate(Value value, IRMapping &trip) {
  if (trip.contains(value) ||
      !loop->isAncestor(value.getParentRegion()->getParentOp()))
    return trip.lookupOrDefault(value);
  Operation *op = value.getDefiningOp();
  if (isa<fir::LoadOp>(op) && getVariation(value) == Variation::Linear)
    return builder.convert(value.getType(),
                           trip.lookup(loop.getInductionVar()));
  for (Value operand : op->getOperands())
    trip.map(operand, evaluate(operand, trip));
  // A loop without trips may overflow here, and the test must stay defined.
  Operation *copy = builder.clone(*op, trip);
  if (isa<arith::ArithIntegerOverflowFlagsInterface>(copy))
    copy->setAttr("overflowFlags",
                  arith::IntegerOverflowFlagsAttr::get(
                      op->getContext(), arith::IntegerOverflowFlags::none));
  return trip.lookup(value);
}

bool LoopVersioner::run() {
  SmallVector<CheckOp> checks = collect<CheckOp>(loop);
  auto isKnown = [&](Value value) {
    return getVariation(value) != Variation::Unknown;
  };
  // One that always fails when it is active says nothing unless that is known.
  llvm::erase_if(checks, [&](CheckOp check) {
    return !llvm::all_of(check->getOperands().drop_back(), isKnown) ||
           (getVariation(check.getActive()) != Variation::None &&
            fir::getIntIfConstant(check.getValue()));
  });
  if (checks.empty())
    return false;

  Value first = loop.getLowerBound(), step = loop.getStep();
  Value trips =
      builder.divide(builder.subtract(loop.getUpperBound(), first), step);
  Value allPass = builder.boolean(true);
  for (Value end : {first, builder.add(first, builder.multiply(trips, step))}) {
    IRMapping trip;
    trip.map(loop.getInductionVar(), end);
    for (CheckOp check : checks) {
      Value value = evaluate(check.getValue(), trip);
      Value above = builder.atMost(evaluate(check.getLower(), trip), value);
      Value passes = builder.both(
          above, builder.atMost(value, evaluate(check.getUpper(), trip)));
      if (getVariation(check.getActive()) == Variation::None)
        passes = builder.either(
            passes, builder.negate(evaluate(check.getActive(), trip)));
      allPass = builder.both(allPass, passes);
    }
  }

  Values results = builder.choose(
      allPass, loop.getResultTypes(),
      [&] {
        IRMapping mapping;
        Operation *fast = builder.clone(*loop, mapping);
        for (CheckOp check : checks)
          mapping.lookup(check.getOperation())->erase();
        return Values(fast->getResults());
      },
      [&] {
        Operation *checked = builder.clone(*loop);
        markCold(checked);
        return Values(checked->getResults());
      });
  loop->replaceAllUsesWith(results);
  loop.erase();
  return true;
}

/// The size of a loop that holds nothing but simple operations and branches.
static std::optional<size_t> getSizeIfInnermost(fir::DoLoopOp loop) {
  size_t size = 0;
  WalkResult walk =
      loop.getBody()->walk<WalkOrder::PreOrder>([&](Operation *op) {
        return ++size <= maxLoopSize &&
                       (op->getNumRegions() == 0 || isa<fir::IfOp>(op))
                   ? WalkResult::advance()
                   : WalkResult::interrupt();
      });
  return walk.wasInterrupted() ? std::nullopt : std::optional(size);
}

namespace {
struct VersionChecks : spruce::impl::VersionChecksBase<VersionChecks> {
  void runOnOperation() override {
    ModuleFacts facts(getOperation());
    for (auto procedure : getOperation().getOps<func::FuncOp>()) {
      size_t growth = 0;
      for (fir::DoLoopOp loop : collect<fir::DoLoopOp>(procedure))
        if (std::optional<size_t> size = getSizeIfInnermost(loop);
            size && growth < maxGrowth && !loop->hasAttr(marks::cold) &&
            LoopVersioner(loop, facts).run())
          growth += *size;
    }
  }
};
} // namespace
