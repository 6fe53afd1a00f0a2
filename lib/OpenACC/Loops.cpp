//===- Loops.cpp - From LOOP constructs to DO loops -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Each loop is first made to run in order, which is always right. The analyses
// can read it so, and one that stays so is optimized as any DO loop is.
//
//===----------------------------------------------------------------------===//

#include "Directives.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"

using namespace mlir;
using namespace spruce;
using namespace spruce::openacc;
using Mode = LoopClauses::Mode;

namespace {
/// One DO statement.
struct Control {
  Variable variable;
  Value lower, upper, step;
};
using Controls = SmallVector<Control, 2>;
using Nest = SmallVector<fir::DoLoopOp, 2>;
} // namespace

/// Makes the loops, outermost first, in the form that lowering gives a DO loop.
/// Leaves the builder in the innermost.
static Nest enterLoops(CodeBuilder &builder, ArrayRef<Control> controls) {
  SmallVector<std::array<Value, 3>, 2> bounds;
  for (Control control : controls)
    bounds.push_back({builder.toIndex(control.lower),
                      builder.toIndex(control.upper),
                      builder.toIndex(control.step)});
  Nest nest;
  for (auto [place, three] : llvm::enumerate(bounds)) {
    auto [lower, upper, step] = three;
    Value address = Variable(controls[place].variable).getBase();
    Type type = fir::unwrapRefType(address.getType());
    auto loop = builder.make<fir::DoLoopOp>(lower, upper, step,
                                            /*unordered=*/false,
                                            /*finalCountValue=*/false,
                                            builder.convert(type, lower));
    builder.store(loop.getResult(0), address);
    builder.setInsertionPointToStart(loop.getBody());
    builder.store(loop.getRegionIterArgs().front(), address);
    Value stride = builder.convert(type, step);
    Value next = builder.make<arith::AddIOp>(builder.load(address), stride,
                                             arith::IntegerOverflowFlags::nsw);
    builder.make<fir::ResultOp>(next);
    builder.setInsertionPointAfter(&loop.getBody()->front());
    nest.push_back(loop);
  }
  return nest;
}

/// Takes the DO statements out of a loop that lowering has given indices.
static Controls takeControls(acc::LoopOp loop) {
  Controls controls;
  for (auto [place, index] : llvm::enumerate(loop.getBody().getArguments())) {
    auto store = cast<fir::StoreOp>(*index.user_begin());
    Variable variable = getRoot(store.getMemref());
    store.erase();
    // With COLLAPSE(FORCE), an inner loop is still in the body.
    if (place == 0 ||
        llvm::none_of(getUsers(variable, loop), llvm::IsaPred<fir::StoreOp>))
      controls.push_back({variable, loop.getLowerbound()[place],
                          loop.getUpperbound()[place], loop.getStep()[place]});
  }
  loop.getBody().eraseArguments(0, loop.getBody().getNumArguments());
  return controls;
}

/// Erases the stores to a slot that nothing reads.
static void eraseIfUnread(Value slot) {
  if (llvm::all_of(slot.getUsers(), llvm::IsaPred<fir::StoreOp>))
    for (Operation *store : llvm::to_vector(slot.getUsers()))
      store->erase();
}

/// A loop with any branch in it is lowered to blocks: one sets a counter and
/// the variable, the next tests the counter, and the last of the body steps
/// both. Takes those out, unless the loop may be left early.
static Controls recoverControl(acc::LoopOp loop) {
  Block &entry = loop.getRegion().front();
  auto start = dyn_cast<cf::BranchOp>(entry.back());
  if (!start || !llvm::hasSingleElement(loop.getOps<acc::YieldOp>()))
    return {};
  Block *header = start.getDest();
  auto test = dyn_cast<cf::CondBranchOp>(header->back());
  auto first = dyn_cast_if_present<fir::StoreOp>(start->getPrevNode());
  auto count =
      first ? dyn_cast_if_present<fir::StoreOp>(first->getPrevNode()) : nullptr;
  auto trips =
      count ? count.getValue().getDefiningOp<arith::DivSIOp>() : nullptr;
  if (!test || !trips || !first.getMemref().getDefiningOp<Variable>() ||
      !llvm::hasNItems(header->getPredecessors(), 2))
    return {};
  Block *exit = test.getFalseDest();
  Block *latch = *llvm::find_if(header->getPredecessors(),
                                [&](Block *block) { return block != &entry; });
  auto stepping = llvm::find_if(*latch, [&](Operation &op) {
    return isa<fir::LoadOp>(op) && op.getOperand(0) == count.getMemref();
  });
  if (!exit->getSinglePredecessor() || !isa<acc::YieldOp>(exit->front()) ||
      stepping == latch->end())
    return {};

  llvm::SetVector<Value> slots;
  for (Operation *end = stepping->getPrevNode();
       !latch->empty() && &latch->back() != end; latch->back().erase())
    if (auto load = dyn_cast<fir::LoadOp>(latch->back());
        load && load.getMemref().getDefiningOp<fir::AllocaOp>())
      slots.insert(load.getMemref());
  exit->front().moveBefore(latch, latch->end());
  start.setDest(test.getTrueDest());
  header->erase();
  exit->erase();

  CodeBuilder builder(loop);
  Control control{getRoot(first.getMemref()), first.getValue(), Value(),
                  trips.getRhs()};
  first.erase();
  while (&entry.front() != start)
    builder.moveHere(&entry.front());
  Value lower = builder.toIndex(control.lower);
  Value last = builder.add(builder.toIndex(trips), -1);
  control.upper =
      builder.add(lower, builder.multiply(last, builder.toIndex(control.step)));
  llvm::for_each(slots, eraseIfUnread);
  return {control};
}

/// Whether a clause is given, with or without an argument, for any device.
static bool isGiven(ArrayAttr devices, ValueRange arguments = {}) {
  return (devices && !devices.empty()) || !arguments.empty();
}

static bool hasLanes(acc::LoopOp loop) {
  return isGiven(loop.getWorkerAttr(), loop.getWorkerNumOperands()) ||
         isGiven(loop.getVectorAttr(), loop.getVectorOperands());
}

bool openacc::mayBeGangLoop(acc::LoopOp loop) {
  return isGiven(loop.getGangAttr(), loop.getGangOperands()) || !hasLanes(loop);
}

/// What any DEVICE_TYPE forbids is not done.
static LoopClauses readLoopClauses(CodeBuilder &builder, acc::LoopOp loop,
                                   const Compute &compute) {
  LoopClauses clauses;
  if (!isGiven(loop.getSeqAttr()) && (hasLanes(loop) || !compute.hasOneGang))
    clauses.mode =
        isGiven(loop.getAuto_Attr()) ? Mode::Automatic : Mode::Independent;
  clauses.isGang = !compute.hasOneGang && mayBeGangLoop(loop);
  clauses.reductions = readReductions(builder, loop.getReductionOperands());
  return clauses;
}

static void record(Compute &compute, const Nest &nest, LoopClauses clauses) {
  for (fir::DoLoopOp loop : nest) {
    compute.loops[loop] = clauses;
    clauses.isCollapsed = true;
  }
}

static LogicalResult lowerLoop(CodeBuilder &builder, acc::LoopOp loop,
                               Compute *compute) {
  SmallVector<Variable> privates;
  if (failed(readPrivates(loop.getPrivateOperands(), "PRIVATE", privates)))
    return failure();
  Controls controls =
      loop.getLowerbound().empty() ? recoverControl(loop) : takeControls(loop);
  builder.moveTo(loop);
  for (Control &control : controls) {
    llvm::erase(privates, control.variable);
    control.variable =
        privatize(builder, control.variable, loop, /*keepsValue=*/false)
            .variable;
  }
  Nest nest = enterLoops(builder, controls);
  if (compute)
    record(*compute, nest, readLoopClauses(builder, loop, *compute));

  // Each iteration has its own copies.
  SmallVector<Copy> copies;
  for (Variable variable : privates) {
    copies.push_back(privatize(builder, variable, loop, /*keepsValue=*/false));
    if (compute) {
      compute->copies.insert(copies.back().variable);
      compute->molds.insert(variable);
    }
  }
  for (auto exit : llvm::to_vector(loop.getOps<acc::YieldOp>())) {
    CodeBuilder(exit).make<omp::YieldOp>(exit.getOperands());
    exit.erase();
  }
  loop.replaceAllUsesWith(inlineRegion(builder, loop.getRegion(), {}));
  for (const Copy &copy : copies)
    destroy(builder, copy);
  loop.erase();
  return success();
}

/// The last index is the outermost, as it is for arrays.
static void lowerConcurrent(CodeBuilder &builder, fir::DoConcurrentOp construct,
                            Compute &compute) {
  auto loop = cast<fir::DoConcurrentLoopOp>(construct.getBody()->back());
  if (compute.kind == Compute::Kind::Serial || !loop.getReduceVars().empty())
    return;
  builder.moveTo(construct);
  for (Operation &op :
       llvm::make_early_inc_range(construct.getBody()->without_terminator()))
    if (isa<fir::AllocaOp>(op))
      op.moveBefore(builder.getAllocaBlock(),
                    builder.getAllocaBlock()->begin());
    else
      builder.moveHere(&op);
  Controls controls;
  for (auto [place, index] : llvm::enumerate(loop.getInductionVars())) {
    Operation *conversion = *index.user_begin();
    auto store = cast<fir::StoreOp>(*conversion->user_begin());
    controls.insert(controls.begin(),
                    {getRoot(store.getMemref()), loop.getLowerBound()[place],
                     loop.getUpperBound()[place], loop.getStep()[place]});
    store.erase();
    conversion->erase();
  }
  Nest nest = enterLoops(builder, controls);
  record(compute, nest, {Mode::Automatic});
  Values unused(controls.size(), nest.back().getInductionVar());
  inlineIteration(builder, loop, unused, {}, *builder.symbols);
  construct.erase();
}

LogicalResult openacc::lowerLoops(CodeBuilder &builder, Operation *scope,
                                  Compute *compute) {
  // An inner loop's clauses must name the copies that the outer ones make.
  SmallVector<acc::LoopOp> loops = collect<acc::LoopOp>(scope);
  for (acc::LoopOp loop : llvm::reverse(loops))
    if (failed(lowerLoop(builder, loop, compute)))
      return failure();
  if (compute) {
    auto constructs = collect<fir::DoConcurrentOp>(scope);
    for (fir::DoConcurrentOp construct : llvm::reverse(constructs))
      lowerConcurrent(builder, construct, *compute);
  }
  return success();
}
