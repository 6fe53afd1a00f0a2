//===- SplitLoops.cpp - Cut loops where a shift wraps around --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// An operation marked `spruce.split` keeps its result for a long run of
// indices. The loop becomes a loop over such runs, around one copy of itself in
// which those results are constants. The code does not grow with their number.
//
//===----------------------------------------------------------------------===//

#include "mlir/Dialect/OpenMP/OpenMPDialect.h"
#include "mlir/IR/IRMapping.h"
#include "spruce/Emit/CodeBuilder.h"
#include "spruce/Transforms/Passes.h"

namespace spruce {
#define GEN_PASS_DEF_SPLITLOOPS
#include "spruce/Transforms/Passes.h.inc"
} // namespace spruce

using namespace mlir;
using namespace spruce;

/// A loop this short is unrolled, or is one vector.
static constexpr int64_t shortLoop = 32;

namespace {
class Splitter {
public:
  explicit Splitter(fir::DoLoopOp loop) : loop(loop) {}
  void run();

private:
  /// By how much `value` grows from one index to the next within a run, if that
  /// is zero or one and it can be computed outside the loop.
  std::optional<int> getSlope(Value value);
  std::optional<int> computeSlope(Operation *op);
  bool isCut(Operation *op);
  Value evaluate(CodeBuilder &builder, Value value);
  Value countRemaining(CodeBuilder &builder, Operation *cut);

  fir::DoLoopOp loop;
  DenseMap<Value, std::optional<int>> slopes;
  /// From the loop's values to those at the start of a run.
  IRMapping atStart;
};
} // namespace

bool Splitter::isCut(Operation *op) {
  return op->hasAttr(marks::split) && getSlope(op->getOperand(0)) == 1 &&
         getSlope(op->getOperand(1)) == 0 &&
         (isa<arith::DivSIOp>(op) ||
          cast<arith::CmpIOp>(op).getPredicate() == arith::CmpIPredicate::sle);
}

std::optional<int> Splitter::computeSlope(Operation *op) {
  if (isCut(op))
    return 0;
  SmallVector<int, 3> in;
  for (Value operand : op->getOperands()) {
    std::optional<int> slope = getSlope(operand);
    if (!slope)
      return std::nullopt;
    in.push_back(*slope);
  }
  int sum = isa<arith::SubIOp>(op) ? in[0] - in[1] : llvm::sum_of(in);
  bool isLinear = isa<arith::AddIOp, arith::SubIOp>(op) &&
                  op->getResult(0).getType().isIndex();
  if (isLinear && (sum == 0 || sum == 1))
    return sum;
  bool isSafe =
      isa<fir::ConvertOp>(op) || op->hasAttr(marks::split) ||
      (isa<arith::ArithDialect>(op->getDialect()) && isSpeculatable(op)) ||
      (isa<fir::BoxDimsOp>(op) && op->getParentOp() == loop);
  return isSafe && !llvm::is_contained(in, 1) ? std::optional(0) : std::nullopt;
}

std::optional<int> Splitter::getSlope(Value value) {
  if (value == loop.getInductionVar())
    return 1;
  if (!loop->isAncestor(value.getParentRegion()->getParentOp()))
    return 0;
  if (auto known = slopes.find(value); known != slopes.end())
    return known->second;
  Operation *op = value.getDefiningOp();
  std::optional<int> slope = op ? computeSlope(op) : std::nullopt;
  return slopes[value] = slope;
}

Value Splitter::evaluate(CodeBuilder &builder, Value value) {
  Operation *op = value.getDefiningOp();
  if (op && loop->isAncestor(op) && !atStart.contains(value)) {
    for (Value operand : op->getOperands())
      evaluate(builder, operand);
    builder.clone(*op, atStart)->removeAttr(marks::split);
  }
  return atStart.lookupOrDefault(value);
}

/// For how many indices after the start of a run `cut` keeps its result.
Value Splitter::countRemaining(CodeBuilder &builder, Operation *cut) {
  Value result = evaluate(builder, cut->getResult(0));
  Value x = evaluate(builder, cut->getOperand(0));
  Value bound = evaluate(builder, cut->getOperand(1));
  if (isa<arith::DivSIOp>(cut))
    return builder.subtract(builder.multiply(builder.add(result, 1), bound),
                            builder.add(x, 1));
  return builder.select(result, builder.subtract(bound, x),
                        builder.index(INT64_MAX));
}

void Splitter::run() {
  SmallVector<Operation *> cuts;
  loop.getBody()->walk([&](Operation *op) {
    if (isCut(op))
      cuts.push_back(op);
  });
  if (cuts.empty())
    return;

  CodeBuilder builder(loop);
  Value first = loop.getLowerBound(), last = loop.getUpperBound();
  Values state = {builder.boolean(true), first};
  llvm::append_range(state, loop.getInitArgs());
  SmallVector<OpOperand *> uses =
      llvm::to_vector(llvm::make_pointer_range(loop->getUses()));
  state =
      builder.foldWhile(first, last, 1, state, [&](Value, ValueRange current) {
        Value start = current[1], remaining = builder.subtract(last, start);
        atStart.map(loop.getInductionVar(), start);
        for (Operation *cut : cuts)
          remaining = builder.min(remaining, countRemaining(builder, cut));
        for (Operation *cut : cuts)
          cut->replaceAllUsesWith(
              ValueRange(atStart.lookup(cut->getResult(0))));
        Value end = builder.add(start, remaining);

        loop->moveBefore(builder.getBlock(), builder.getInsertionPoint());
        loop.setLowerBound(start);
        loop.setUpperBound(end);
        for (auto [initial, carried] :
             llvm::zip(loop.getInitsMutable(), current.drop_front(2)))
          initial.set(carried);
        Values next = {builder.less(end, last), builder.add(end, 1)};
        llvm::append_range(next, loop.getResults());
        return next;
      });
  for (OpOperand *use : uses)
    use->set(state[2 + cast<OpResult>(use->get()).getResultNumber()]);
  tellDecision(builder.loc,
               "loop is cut where a shift wraps, or an operand ends");
}

static bool isWorthSplitting(fir::DoLoopOp loop) {
  std::optional<int64_t> first = fir::getIntIfConstant(loop.getLowerBound());
  std::optional<int64_t> last = fir::getIntIfConstant(loop.getUpperBound());
  return fir::getIntIfConstant(loop.getStep()) == 1 && !loop.getFinalValue() &&
         !loop->hasAttr(marks::cold) &&
         !(first && last && *last - *first < shortLoop) &&
         !loop->getParentOfType<omp::WorkdistributeOp>() &&
         !loop.getBody()
              ->walk(
                  [](LoopLikeOpInterface) { return WalkResult::interrupt(); })
              .wasInterrupted();
}

namespace {
struct SplitLoops : spruce::impl::SplitLoopsBase<SplitLoops> {
  void runOnOperation() override {
    for (auto loop : collect<fir::DoLoopOp>(getOperation()))
      if (isWorthSplitting(loop))
        Splitter(loop).run();
  }
};
} // namespace
