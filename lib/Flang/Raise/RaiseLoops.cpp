//===- RaiseLoops.cpp - From DO and DO CONCURRENT to nests ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Lowering keeps a DO variable in memory. In a nest it is an index, and memory
// gets only the final value, unless something in the body needs its address.
//
//===----------------------------------------------------------------------===//

#define GEN_PASS_DEF_RAISELOOPS
#include "spruce/Analysis/LoopVariation.h"
#include "spruce/Flang/Passes.h"
#include "spruce/Support/Parallelism.h"
#include "spruce/Support/Recipes.h"

using namespace mlir;
using namespace spruce;

namespace {
/// A DO loop as lowering writes it. Each trip starts with the `definition` of
/// the variable, and `last` follows the loop.
struct DoLoop {
  fir::DoLoopOp op;
  fir::StoreOp definition, last;
  /// The loads of the variable in the body, and whether anything else reads it.
  SmallVector<Operation *> loads = {};
  bool isReadInPlace = false;
};

/// Raises a DO loop, with those that are perfectly nested in it.
class NestRaiser {
public:
  NestRaiser(fir::DoLoopOp root, const ModuleFacts &facts)
      : root(root), analysis(facts), builder(root) {}

  /// Returns the loops that are gone.
  SmallVector<Operation *> run();

private:
  bool tryAdd(fir::DoLoopOp op);
  fir::DoLoopOp findInner(LoopVariation &variation);
  bool areAheadOfGuards(ValueRange values);
  void emitFrom(size_t depth);
  void emitNest();

  fir::DoLoopOp root;
  MemoryAnalysis analysis;
  CodeBuilder builder;
  SmallVector<Access, 0> accesses;
  SmallVector<DoLoop, 3> loops;
  fir::IfOp outermostGuard;
};
} // namespace

/// Under -fwrapv the variable may wrap, and the loop does not match.
static std::optional<DoLoop> matchDoLoop(fir::DoLoopOp op) {
  if (op.getNumIterOperands() != 1 || op.getFinalValue() || !op->hasOneUse())
    return std::nullopt;
  Block *body = op.getBody();
  auto definition = dyn_cast<fir::StoreOp>(body->front());
  auto last = dyn_cast<fir::StoreOp>(*op->user_begin());
  auto next = body->back().getOperand(0).getDefiningOp<arith::AddIOp>();
  if (!definition || definition.getValue() != body->getArgument(1) || !last ||
      last != op->getNextNode() || last.getMemref() != definition.getMemref() ||
      !next || !next.hasNoSignedWrap())
    return std::nullopt;
  return DoLoop{op, definition, last};
}

/// Fails if anything but the loop itself may define its variable.
bool NestRaiser::tryAdd(fir::DoLoopOp op) {
  std::optional<DoLoop> loop = matchDoLoop(op);
  if (!loop)
    return false;
  Value address = loop->definition.getMemref();
  Access variable = analysis.getAccess(address);
  Value local = variable.root.allocation;
  bool isHidden =
      local && local.getDefiningOp<fir::AllocaOp>() && isPromotable(local);
  for (const Access &access : accesses) {
    if (access.op == loop->definition || access.op == loop->last ||
        (isHidden ? access.root.allocation != local
                  : !mayOverlap(access, variable)))
      continue;
    if (access.isWrite)
      return false;
    if (isa<fir::LoadOp>(access.op) && access.address == address &&
        op->isAncestor(access.op))
      loop->loads.push_back(access.op);
    else
      loop->isReadInPlace = true;
  }
  loops.push_back(*loop);
  return true;
}

/// The loop that is all of the last one's body, but for invariant bounds before
/// it and the step of the DO variable after it.
fir::DoLoopOp NestRaiser::findInner(LoopVariation &variation) {
  DoLoop &outer = loops.back();
  auto inner = outer.op.getBody()->getOps<fir::DoLoopOp>();
  if (outer.op.getLoopAnnotation() || !llvm::hasSingleElement(inner))
    return nullptr;
  fir::DoLoopOp op = *inner.begin();
  for (Operation *before = op->getPrevNode(); before != outer.definition;
       before = before->getPrevNode())
    if (before->getNumResults() == 0 ||
        !variation.get(before->getResult(0)).isInvariant())
      return nullptr;
  for (Operation *after = op->getNextNode(); (after = after->getNextNode());)
    if (!isa<fir::ConvertOp, fir::LoadOp, arith::AddIOp, fir::ResultOp>(after))
      return nullptr;
  return op;
}

void NestRaiser::emitNest() {
  Values firsts, lasts, steps;
  SmallVector<Type> types;
  for (DoLoop &loop : loops) {
    firsts.push_back(loop.op.getLowerBound());
    lasts.push_back(loop.op.getUpperBound());
    steps.push_back(loop.op.getStep());
    types.push_back(loop.definition.getValue().getType());
  }
  fir::DoLoopOp innermost = loops.back().op;
  auto nest = builder.make<NestOp>(firsts, lasts, steps, ValueRange(), types);
  nest.setAnnotationAttr(innermost.getLoopAnnotationAttr());
  builder.fill(nest, [&](ValueRange indices, ValueRange) {
    for (auto [loop, index] : llvm::zip(loops, indices)) {
      for (Operation *load : loop.loads) {
        load->replaceAllUsesWith(ValueRange(index));
        load->erase();
      }
      if (loop.isReadInPlace)
        builder.store(index, loop.definition.getMemref());
    }
    loops.back().definition.erase();
    // Only the end of the body uses the step, to find the next value.
    Value next = inlineRegion(builder, innermost.getRegion(),
                              {indices.back(), indices.back()})[0];
    next.getDefiningOp()->erase();
    return Values();
  });
}

bool NestRaiser::areAheadOfGuards(ValueRange values) {
  return llvm::none_of(
      values, [&](Value value) { return isDefinedIn(value, outermostGuard); });
}

/// An inner loop's variable is defined only if the loops around it have trips.
/// So are its bounds evaluated, unless that is safe anywhere.
void NestRaiser::emitFrom(size_t depth) {
  DoLoop &loop = loops[depth];
  Value first = loop.op.getLowerBound(), last = loop.op.getUpperBound(),
        step = loop.op.getStep();
  if (depth + 1 == loops.size()) {
    emitNest();
  } else {
    Value hasTrips;
    {
      CodeBuilder::Detour detour(builder);
      if (depth != 0 && areAheadOfGuards({first, last, step}))
        builder.setInsertionPoint(outermostGuard);
      hasTrips = builder.hasTrips(first, last, step);
    }
    auto guard = builder.make<fir::IfOp>(hasTrips, /*withElseRegion=*/false);
    guard->setAttr(marks::hasTrips, builder.getUnitAttr());
    outermostGuard = depth == 0 ? guard : outermostGuard;
    Operation *end = guard.getThenRegion().front().getTerminator();
    while (loop.definition->getNextNode() != loops[depth + 1].op) {
      // Ahead of the guards, a bound can be compared with another nest's.
      Operation *op = loop.definition->getNextNode();
      bool canPrecede =
          analysis.canSpeculate(op) && areAheadOfGuards(op->getOperands());
      op->moveBefore(canPrecede ? outermostGuard : end);
    }
    builder.setInsertionPoint(end);
    emitFrom(depth + 1);
    builder.setInsertionPointAfter(guard);
  }
  Value beyond = builder.add(
      first, builder.multiply(builder.tripCount(first, last, step), step));
  builder.store(builder.convert(loop.last.getValue().getType(), beyond),
                loop.last.getMemref());
}

SmallVector<Operation *> NestRaiser::run() {
  // A directive's region may run elsewhere, and read the variable later.
  if (!matchDoLoop(root) || holds(root, [](Operation *op) {
        return op->getNumRegions() != 0 && !runsInPlace(op) &&
               !isa<fir::FIROpsDialect>(op->getDialect());
      }))
    return {};
  accesses = analysis.getAccesses(root);
  LoopVariation variation(root, analysis);
  for (fir::DoLoopOp op = root; op && tryAdd(op);)
    op = findInner(variation);
  if (loops.empty())
    return {};
  emitFrom(0);
  loops.front().last.erase();
  root.erase();
  return llvm::map_to_vector(
      loops, [](DoLoop &loop) -> Operation * { return loop.op; });
}

/// The construct's block declares the variables, and the body starts by storing
/// each index in its own.
static void raiseConcurrent(fir::DoConcurrentOp construct,
                            SymbolTable &symbols) {
  auto loop = cast<fir::DoConcurrentLoopOp>(construct.getBody()->back());
  for (Operation &op :
       llvm::make_early_inc_range(construct.getBody()->without_terminator()))
    op.moveBefore(construct);
  SmallVector<fir::StoreOp> definitions;
  SmallVector<Type> types;
  for (Value index : loop.getInductionVars()) {
    definitions.push_back(
        cast<fir::StoreOp>(*index.user_begin()->user_begin()));
    types.push_back(definitions.back().getValue().getType());
  }

  CodeBuilder builder(construct);
  auto nest = builder.make<NestOp>(loop.getLowerBound(), loop.getUpperBound(),
                                   loop.getStep(), ValueRange(), types);
  nest.setUnordered(true);
  if (!loop.getReduceVars().empty())
    nest->setAttr(marks::reduces, builder.getUnitAttr());
  nest.setAnnotationAttr(loop.getLoopAnnotationAttr());
  builder.fill(nest, [&](ValueRange indices, ValueRange) {
    for (auto [definition, index] : llvm::zip(definitions, indices)) {
      Operation *conversion = definition.getValue().getDefiningOp();
      conversion->replaceAllUsesWith(ValueRange(index));
      conversion->erase();
      Value variable = definition.getMemref();
      for (Operation *user : llvm::to_vector(variable.getUsers()))
        if (isa<fir::LoadOp>(user)) {
          user->replaceAllUsesWith(ValueRange(index));
          user->erase();
        }
      if (variable.getDefiningOp()->hasOneUse())
        definition.erase();
    }
    inlineIteration(builder, loop, indices, loop.getReduceVars(), symbols);
    return Values();
  });
  // A scalar that is reduced into needs no second name.
  for (Value variable : loop.getReduceVars())
    for (Operation *user : llvm::to_vector(variable.getUsers()))
      if (isa<hlfir::DeclareOp>(user) && nest->isAncestor(user) &&
          fir::isa_trivial(fir::unwrapRefType(variable.getType())) &&
          user->getResult(0).getType() == variable.getType()) {
        user->replaceAllUsesWith(ValueRange{variable, variable});
        user->erase();
      }
  construct.erase();
}

namespace {
struct RaiseLoops : spruce::impl::RaiseLoopsBase<RaiseLoops> {
  void runOnOperation() override {
    SymbolTable symbols(getOperation());
    for (auto construct : collect<fir::DoConcurrentOp>(getOperation()))
      raiseConcurrent(construct, symbols);

    DenseSet<Operation *> raised;
    auto innerFirst = collect<fir::DoLoopOp>(getOperation());
    for (fir::DoLoopOp loop : llvm::reverse(innerFirst))
      if (!raised.contains(loop))
        raised.insert_range(NestRaiser(loop, getAnalysis<ModuleFacts>()).run());
  }
};
} // namespace
