//===- NarrowMaps.cpp - Move only what a region uses ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// To show that a region overwrites an array, the compiler finds which loops run
// along which dimensions. The host evaluates their bounds, and the runtime sees
// whether they reach the array's.
//
//===----------------------------------------------------------------------===//

#define GEN_PASS_DEF_NARROWMAPS
#include "../Regions/HostValues.h"
#include "../Regions/Symbols.h"
#include "spruce/OpenMP/Passes.h"

using namespace mlir;
using namespace spruce;
using namespace spruce::openmp;
using Flags = omp::ClauseMapFlags;

namespace {
/// The values that a subscript runs through.
struct Span {
  Value first, last, step;
  /// The index of the loop that gives them; null for a triplet.
  Value index;
};
} // namespace

static SmallVector<Span> getSpans(Operation *op) {
  SmallVector<Span> spans;
  if (auto nest = dyn_cast<omp::LoopNestOp>(op))
    for (auto [i, index] : llvm::enumerate(nest.getIVs()))
      spans.push_back({nest.getLoopLowerBounds()[i],
                       nest.getLoopUpperBounds()[i], nest.getLoopSteps()[i],
                       index});
  // Lowering carries a DO variable beside the loop's own index.
  if (auto loop = dyn_cast<fir::DoLoopOp>(op))
    spans.push_back({loop.getLowerBound(), loop.getUpperBound(), loop.getStep(),
                     loop.getBody()->getArguments().back()});
  return spans;
}

/// Whether `subscript` is the DO variable that `index` sets.
static bool isIndex(Value subscript, Value index) {
  subscript = stripConversions(subscript);
  auto load = subscript.getDefiningOp<fir::LoadOp>();
  if (!load)
    return subscript == index;
  // Lowering stores the index in the DO variable before anything uses it.
  for (Operation &op : *index.getParentBlock())
    if (isa<fir::StoreOp, hlfir::AssignOp>(op) &&
        stripConversions(op.getOperand(0)) == index)
      return op.getOperand(1) == load.getMemref();
  return false;
}

/// The region's argument of which `variable` is all.
static BlockArgument getParameter(Value variable) {
  if (auto load = variable.getDefiningOp<fir::LoadOp>())
    variable = load.getMemref();
  auto declare = variable.getDefiningOp<hlfir::DeclareOp>();
  return dyn_cast<BlockArgument>(declare ? declare.getMemref() : variable);
}

namespace {
class OverwriteFinder {
public:
  OverwriteFinder(CodeBuilder &builder, Effects &effects, omp::TargetOp target)
      : builder(builder), effects(effects), target(target),
        host(builder, effects, target) {}

  /// Whether the region assigns the array that `map` names before it reads any,
  /// so far as its loops reach. That part is put in `bounds`, as new
  /// `omp.map.bounds`; none means the whole array.
  bool run(omp::MapInfoOp map, Values &bounds) {
    Value variable = getMappedVariable(map);
    auto declare = variable.getDefiningOp<hlfir::DeclareOp>();
    if (!declare || mayBeAbsent(variable) ||
        !fir::isa_trivial(fir::getFortranElementType(variable.getType())))
      return false;
    Accesses uses = effects.select(effects.getRegionAccesses(target), variable);
    llvm::erase_if(uses, isInquiry);
    auto assign =
        uses.empty() ? nullptr : dyn_cast<hlfir::AssignOp>(uses.front().op);
    SmallVector<Span> spans;
    Operation *outermost = assign ? findSpans(assign, spans) : nullptr;
    if (!outermost ||
        host.getOperand(getParameter(getArray(assign.getLhs()))) != map)
      return false;
    for (const Access &use : uses)
      if (use.op == assign ? use.address != assign.getLhs()
                           : outermost->isAncestor(use.op) &&
                                 !isSameElement(use, assign, spans))
        return false;
    return evaluateSpans(declare, spans, bounds);
  }

private:
  static Value getArray(Value part) {
    auto designate = part.getDefiningOp<hlfir::DesignateOp>();
    return designate ? designate.getMemref() : part;
  }

  /// The outermost loop around `assign`, or else `assign`. Null unless `assign`
  /// runs once for each value of its subscripts.
  Operation *findSpans(hlfir::AssignOp assign, SmallVectorImpl<Span> &spans) {
    Operation *outermost = assign;
    SmallVector<Span> loops;
    for (Operation *op = assign; op != target;) {
      if (!op->getParentRegion()->hasOneBlock())
        return nullptr;
      op = op->getParentOp();
      SmallVector<Span> own = getSpans(op);
      if (!own.empty())
        outermost = op;
      else if (!isa<omp::TargetOp, omp::TeamsOp, omp::ParallelOp,
                    omp::WorkdistributeOp, omp::LoopWrapperInterface>(op))
        return nullptr;
      loops.append(own);
    }
    if (assign.getLhs() == assign.getRhs())
      return nullptr;
    if (auto part = assign.getLhs().getDefiningOp<hlfir::DesignateOp>()) {
      if (part.getComplexPartAttr() || part.getComponent())
        return nullptr;
      auto subscript = part.getIndices().begin();
      for (bool isTriplet : part.getIsTriplet()) {
        if (isTriplet) {
          spans.push_back({subscript[0], subscript[1], subscript[2], {}});
          subscript += 3;
          continue;
        }
        auto *loop = llvm::find_if(loops, [&](const Span &candidate) {
          return isIndex(*subscript, candidate.index);
        });
        if (loop == loops.end())
          return nullptr;
        spans.push_back(*loop);
        loops.erase(loop);
        ++subscript;
      }
    }
    return loops.empty() ? outermost : nullptr;
  }

  static bool isSameElement(const Access &use, hlfir::AssignOp assign,
                            ArrayRef<Span> spans) {
    auto part =
        use.address ? use.address.getDefiningOp<hlfir::DesignateOp>() : nullptr;
    return part && isa<fir::LoadOp, hlfir::AssignOp>(use.op) &&
           assign->getParentOp()->isAncestor(use.op) &&
           getParameter(part.getMemref()) ==
               getParameter(getArray(assign.getLhs())) &&
           part.getIndices().size() == spans.size() &&
           llvm::all_of(llvm::zip(part.getIndices(), spans), [](auto pair) {
             auto [subscript, span] = pair;
             return span.index && isIndex(subscript, span.index);
           });
  }

  bool evaluateSpans(hlfir::DeclareOp declare, ArrayRef<Span> spans,
                     Values &bounds) {
    builder.moveTo(target);
    for (auto [dimension, span] : llvm::enumerate(spans)) {
      Value first = host.evaluate(span.first), last = host.evaluate(span.last),
            step = host.evaluate(span.step);
      if (!first || !last || !step ||
          fir::getIntIfConstant(stripConversions(step)) != 1)
        return false;
      Entity array = hlfir::derefPointersAndAllocatables(
          builder.loc, builder, Entity(declare.getBase()));
      Value origin = builder.toIndex(
          hlfir::genLBound(builder.loc, builder, array, dimension));
      first = builder.subtract(builder.toIndex(first), origin);
      last = builder.subtract(builder.toIndex(last), origin);
      // A part that starts after the first element spares no copy.
      if (Value doubt = host.getDoubt())
        first = builder.select(doubt, builder.index(1), first);
      bounds.push_back(builder.make<omp::MapBoundsOp>(
          builder.getType<omp::MapBoundsType>(), first, last,
          /*extent=*/Value(), /*stride=*/Value(), /*stride_in_bytes=*/false,
          /*start_idx=*/Value()));
    }
    return true;
  }

  CodeBuilder &builder;
  Effects &effects;
  omp::TargetOp target;
  HostValues host;
};
} // namespace

static void narrow(CodeBuilder &builder, Effects &effects, omp::TargetOp target,
                   omp::MapInfoOp map) {
  Value variable = getMappedVariable(map);
  if (map.getMapType() != (Flags::implicit | Flags::to | Flags::from) ||
      travelsByValue(map) || !map.getMembers().empty() ||
      effects.hasUserMapper(variable.getType()) ||
      effects.getFootprint(variable).front().root.isVolatile)
    return;
  map->setAttr(
      movementAttribute,
      effects.getMovement(variable, effects.getRegionAccesses(target)));
  Values bounds;
  if (OverwriteFinder(builder, effects, target).run(map, bounds)) {
    map->moveBefore(target);
    map.getBoundsMutable().assign(bounds);
    map->setAttr(overwrittenAttribute, builder.getUnitAttr());
  }
  for (Value dimension : bounds)
    if (dimension.use_empty())
      dimension.getDefiningOp()->erase();
}

namespace {
struct NarrowMaps : spruce::impl::NarrowMapsBase<NarrowMaps> {
  void runOnOperation() override {
    ModuleOp module = getOperation();
    SmallVector<omp::TargetOp> targets = collect<omp::TargetOp>(module);
    // With one memory, device code may follow any pointer.
    if (targets.empty() || !hasOffloadTargets(module) ||
        hasUnifiedMemory(module))
      return;
    auto builder = CodeBuilder::forModule(module);
    Effects effects(module, getAnalysis<ModuleFacts>());
    // A deferred region may hold the last reference to what others wrote.
    for (omp::TargetOp target : targets)
      if (!target.getNowait() && !target->getParentOfType<omp::TargetOp>())
        for (Value operand : target.getMapVars())
          narrow(builder, effects, target, getMap(operand));
  }
};
} // namespace
