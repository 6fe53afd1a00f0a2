//===- HoistDescriptors.cpp - Load a pointer once for a whole loop --------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "spruce/Analysis/MemoryAnalysis.h"
#include "spruce/Emit/CodeBuilder.h"
#include "spruce/Transforms/Passes.h"

namespace spruce {
#define GEN_PASS_DEF_HOISTDESCRIPTORS
#include "spruce/Transforms/Passes.h.inc"
} // namespace spruce

using namespace mlir;
using namespace spruce;

namespace {
class Hoister {
public:
  /// `statement` is `loop`, or the operation that wraps it.
  Hoister(LoopLikeOpInterface loop, Operation *statement,
          const ModuleFacts &facts)
      : loop(loop), statement(statement), analysis(facts) {}

  void run();

private:
  bool isInvariant(Value value);
  bool cannotFault(Operation *op);
  void addWithOperands(Value value);
  Value emitHasTrips(CodeBuilder &builder);

  LoopLikeOpInterface loop;
  Operation *statement;
  MemoryAnalysis analysis;
  SmallVector<Access, 0> writes;
  /// What the first trip is certain to reach.
  DenseSet<Operation *> reached;
  DenseMap<Value, bool> invariants;
  llvm::SetVector<Operation *> hoisted;
};
} // namespace

/// A variable and its components are there to be read, whatever the loop does.
bool Hoister::cannotFault(Operation *op) {
  if (!isa<fir::LoadOp>(op))
    return !isa<fir::BoxAddrOp, fir::BoxDimsOp>(op) ||
           op->getOperand(0).getDefiningOp<fir::LoadOp>();
  Access access = analysis.getAccess(op->getOperand(0));
  return access.root.kind < Root::Kind::Pointee && !access.root.isOptional &&
         access.root.view.getDefiningOp<hlfir::DeclareOp>() &&
         !statement->getParentOfType<fir::IfOp>() &&
         llvm::all_of(
             access.path,
             [](const PathStep &step) {
               return step.kind == PathStep::Kind::Component;
             });
}

bool Hoister::isInvariant(Value value) {
  if (!statement->isAncestor(value.getParentRegion()->getParentOp()))
    return true;
  if (auto known = invariants.find(value); known != invariants.end())
    return known->second;
  Operation *op = value.getDefiningOp();
  bool answer =
      isa_and_nonnull<fir::LoadOp, hlfir::DesignateOp, fir::ConvertOp,
                      fir::BoxAddrOp, fir::BoxDimsOp, arith::ConstantOp,
                      arith::AddIOp, arith::SubIOp>(op) &&
      llvm::all_of(op->getOperands(),
                   [&](Value operand) { return isInvariant(operand); }) &&
      (reached.contains(op) || cannotFault(op)) &&
      !mayConflict(analysis.getAccesses(op), writes);
  return invariants[value] = answer;
}

void Hoister::addWithOperands(Value value) {
  Operation *op = value.getDefiningOp();
  if (!op || !statement->isAncestor(op) || hoisted.contains(op))
    return;
  for (Value operand : op->getOperands())
    addWithOperands(operand);
  hoisted.insert(op);
}

Value Hoister::emitHasTrips(CodeBuilder &builder) {
  Value hasTrips = builder.boolean(true);
  auto require = [&](Value first, Value last, Value step) {
    Value isForward = builder.less(builder.index(0), step);
    Value forward = builder.atMost(first, last);
    hasTrips =
        builder.both(hasTrips, builder.select(isForward, forward,
                                              builder.atMost(last, first)));
  };
  if (auto plain = dyn_cast<fir::DoLoopOp>(*loop)) {
    require(plain.getLowerBound(), plain.getUpperBound(), plain.getStep());
    return hasTrips;
  }
  auto concurrent = cast<fir::DoConcurrentLoopOp>(*loop);
  for (auto [first, last, step] :
       llvm::zip(concurrent.getLowerBound(), concurrent.getUpperBound(),
                 concurrent.getStep()))
    require(first, last, step);
  return hasTrips;
}

static bool holds(Operation *op, function_ref<bool(Operation *)> isWanted) {
  return op
      ->walk([&](Operation *inner) {
        return isWanted(inner) ? WalkResult::interrupt()
                               : WalkResult::advance();
      })
      .wasInterrupted();
}

void Hoister::run() {
  SmallVector<fir::LoadOp> loads = collect<fir::LoadOp>(loop);
  llvm::erase_if(loads, [](fir::LoadOp load) {
    return !isa<fir::BoxType>(load.getType()) ||
           !fir::isPointerType(load.getType()) ||
           fir::getBoxRank(load.getType()) == 0;
  });
  if (loads.empty() || holds(loop, [&](Operation *op) {
        return op != loop && op->getNumRegions() != 0 && !isa<fir::IfOp>(op);
      }))
    return;

  writes = analysis.getAccesses(statement);
  llvm::erase_if(writes, [](const Access &each) { return !each.isWrite; });
  // A call may stop the program.
  for (Operation &op : loop->getRegion(0).front()) {
    if (holds(&op, llvm::IsaPred<CallOpInterface>))
      break;
    reached.insert(&op);
  }
  for (fir::LoadOp load : loads)
    if (isInvariant(load))
      addWithOperands(load);
  if (hoisted.empty())
    return;

  // A loop without trips leaves its DO variable at the first value.
  CodeBuilder builder(statement);
  auto uses = llvm::to_vector(llvm::make_pointer_range(statement->getUses()));
  Values ifEmpty = loop.getInits();
  auto plain = dyn_cast<fir::DoLoopOp>(statement);
  if (plain && plain.getFinalValue())
    ifEmpty.insert(ifEmpty.begin(), plain.getLowerBound());
  hoisted.insert(statement);
  Value hasTrips = emitHasTrips(builder);
  builder.setInsertionPointAfter(statement);
  Values results = builder.choose(
      hasTrips, statement->getResultTypes(),
      [&] {
        for (Operation *op : hoisted)
          op->moveBefore(builder.getBlock(), builder.getInsertionPoint());
        return Values(statement->getResults());
      },
      [&] { return ifEmpty; });
  for (OpOperand *use : uses)
    use->set(results[cast<OpResult>(use->get()).getResultNumber()]);
}

namespace {
struct HoistDescriptors : spruce::impl::HoistDescriptorsBase<HoistDescriptors> {
  void runOnOperation() override {
    ModuleFacts facts(getOperation());
    for (Operation *loop :
         collect<fir::DoLoopOp, fir::DoConcurrentLoopOp>(getOperation())) {
      Operation *statement =
          isa<fir::DoLoopOp>(loop) ? loop : loop->getParentOp();
      // OpenMP's passes look for these loops where they are.
      if (!statement->getParentOfType<omp::WorkshareOp>() &&
          !statement->getParentOfType<omp::WorkdistributeOp>())
        Hoister(cast<LoopLikeOpInterface>(loop), statement, facts).run();
    }
  }
};
} // namespace
