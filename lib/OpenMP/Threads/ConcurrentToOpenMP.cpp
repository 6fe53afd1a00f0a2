//===- ConcurrentToOpenMP.cpp - Run DO CONCURRENT in parallel -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A variable without a locality may be assigned by every iteration, so long as
// each assigns it before reading it (Fortran 2018, 11.1.7.5). So threads race
// only on what an iteration may read after it has written it, and only if
// another iteration may write that too.
//
//===----------------------------------------------------------------------===//

#define GEN_PASS_DEF_CONCURRENTTOOPENMP
#include "../Regions/Arguments.h"
#include "../Regions/Effects.h"
#include "../Regions/LoopNests.h"
#include "../Regions/Symbols.h"
#include "flang/Optimizer/Builder/Complex.h"
#include "spruce/Analysis/IterationSpace.h"
#include "spruce/OpenMP/Captures.h"
#include "spruce/OpenMP/Passes.h"

using namespace mlir;
using namespace spruce;
using namespace spruce::openmp;

namespace {
/// How threads can run the iterations of a DO CONCURRENT.
struct Sharing {
  /// A write that keeps the loop serial, if there is one.
  std::optional<Access> obstacle;
  /// The outer scalars of which each thread needs a copy.
  SmallVector<hlfir::DeclareOp> scalars;
};
} // namespace

/// The accesses of the loop, in order, to storage that its iterations share.
static Accesses getSharedAccesses(fir::DoConcurrentLoopOp loop,
                                  Effects &effects) {
  Accesses accesses;
  for (Access &access : effects.getSubscriptedAccesses(loop.getRegion())) {
    // Whatever the loop calls is pure, and changes only what it is given.
    if (!access.address && access.root.kind == Root::Kind::Unknown) {
      for (Value operand : access.op->getOperands())
        if (fir::conformsWithPassByRef(operand.getType())) {
          accesses.push_back(effects.getMemory().getAccess(operand));
          accesses.back().op = access.op;
          accesses.back().isWrite = access.isWrite;
        }
      // The callee may read all that outlives it, but no other local variable.
      for (Root::Kind kind : {Root::Kind::AnyGlobal, Root::Kind::AnyCaptured,
                              Root::Kind::Pointee})
        accesses.push_back({{kind}, {}, {}, access.op});
      continue;
    }
    // A copy-out without a variable only frees the copy.
    auto copy = dyn_cast<hlfir::CopyOutOp>(access.op);
    if (!copy || copy.getVar())
      accesses.push_back(access);
  }
  llvm::SetVector<Operation *> temporaries = getHoistedTemporaries(loop);
  llvm::erase_if(accesses, [&](const Access &access) {
    Value allocation = access.root.allocation;
    return allocation && (isDefinedIn(allocation, loop->getParentOp()) ||
                          temporaries.contains(allocation.getDefiningOp()));
  });
  return accesses;
}

/// The outer variable that `access` names, if that is a number or a logical.
static hlfir::DeclareOp getScalar(const Access &access,
                                  fir::DoConcurrentLoopOp loop) {
  Operation *op = access.address ? access.address.getDefiningOp() : nullptr;
  while (isa_and_nonnull<hlfir::DeclareOp, hlfir::DesignateOp, fir::ConvertOp,
                         fir::EmboxOp>(op) &&
         loop->isAncestor(op))
    op = op->getOperand(0).getDefiningOp();
  auto variable = dyn_cast_or_null<hlfir::DeclareOp>(op);
  return variable && !access.root.isOptional &&
                 fir::isa_trivial(
                     fir::unwrapRefType(variable.getBase().getType()))
             ? variable
             : nullptr;
}

/// Whether the operation that makes `write` may read what it has written, or
/// what it replaces.
static bool readsBack(const Access &write) {
  return isa<fir::CallOp, fir::DispatchOp>(write.op) ||
         (!isa<fir::StoreOp>(write.op) && !write.isIntrinsicData);
}

/// The outermost part of `loop` that holds `op` and may run it more than once.
static Operation *getRepeater(Operation *op, fir::DoConcurrentLoopOp loop) {
  Operation *repeater = nullptr;
  while ((op = op->getParentOp()) != loop)
    if (!isa<fir::IfOp>(op))
      repeater = op;
  return repeater;
}

static Sharing findSharing(fir::DoConcurrentOp construct,
                           const ModuleFacts &facts) {
  auto loop = cast<fir::DoConcurrentLoopOp>(construct.getBody()->back());
  Effects effects(construct->getParentOfType<ModuleOp>(), facts);
  IterationSpace space(loop, effects.getMemory());
  Accesses accesses = getSharedAccesses(loop, effects);
  auto isCarried = [&](const Access &a, const Access &b) {
    return space.getDependence(space.describe(a), space.describe(b)).kind ==
           Dependence::Kind::Carried;
  };

  Sharing sharing;
  for (const Access &write : accesses) {
    if (!write.isWrite)
      continue;
    hlfir::DeclareOp scalar = getScalar(write, loop);
    Operation *repeater = getRepeater(write.op, loop);
    bool hasOneName = bool(scalar), isRead = readsBack(write), isApart = true;
    for (const Access &other : accesses) {
      if (!mayOverlap(write, other))
        continue;
      hasOneName = hasOneName && getScalar(other, loop) == scalar;
      isRead |=
          (!other.isWrite || readsBack(other)) &&
          (&write < &other || (repeater && repeater->isAncestor(other.op)));
      isApart = isApart && !(other.isWrite && isCarried(write, other));
    }
    if (hasOneName && !llvm::is_contained(sharing.scalars, scalar))
      sharing.scalars.push_back(scalar);
    if (!hasOneName && isRead && !isApart)
      return {write, {}};
  }
  return sharing;
}

static Value hasSameBits(CodeBuilder &builder, Value a, Value b) {
  if (!fir::isa_complex(a.getType()))
    return builder.equal(toBits(builder, a), toBits(builder, b));
  fir::factory::Complex parts(builder, builder.loc);
  auto [realA, imaginaryA] = parts.extractParts(a);
  auto [realB, imaginaryB] = parts.extractParts(b);
  Value isRealSame = hasSameBits(builder, realA, realB);
  return builder.both(isRealSame, hasSameBits(builder, imaginaryA, imaginaryB));
}

/// Gives each thread a copy of `scalars`. A scalar that just one iteration
/// assigns keeps that value, so a thread that changed its copy writes it back.
static void privatizeScalars(CodeBuilder &builder, omp::ParallelOp parallel,
                             omp::LoopNestOp loop,
                             ArrayRef<hlfir::DeclareOp> scalars) {
  Block &body = parallel.getRegion().front();
  for (hlfir::DeclareOp variable : scalars) {
    builder.loc = variable.getLoc();
    builder.setInsertionPointToStart(&body);
    Value before = builder.load(variable.getBase());
    Value slot = builder.make<fir::AllocaOp>(before.getType());
    builder.store(before, slot);
    auto copy = builder.make<hlfir::DeclareOp>(
        builder.recast(variable.getBase().getType(), slot),
        variable.getUniqName());
    variable->replaceUsesWithIf(copy.getResults(), [&](OpOperand &use) {
      return loop->isProperAncestor(use.getOwner());
    });
    builder.setInsertionPoint(body.getTerminator());
    Value after = builder.load(slot);
    builder.when(builder.negate(hasSameBits(builder, before, after)),
                 [&] { builder.store(after, variable.getBase()); });
  }
}

/// The two dialects spell a reduction alike, but for the terminator.
static SymbolRefAttr convertReduction(CodeBuilder &builder, Attribute symbol) {
  auto recipe = builder.symbols->lookup<fir::DeclareReductionOp>(
      cast<SymbolRefAttr>(symbol).getRootReference());
  std::string name = (recipe.getSymName() + ".omp").str();
  if (!builder.symbols->lookup(name)) {
    auto converted = builder.makeSymbol<omp::DeclareReductionOp>(
        name, recipe.getType(), recipe.getByrefElementTypeAttr());
    IRMapping mapping;
    for (auto [from, to] :
         llvm::zip(recipe->getRegions(), converted->getRegions()))
      from.cloneInto(&to, mapping);
    for (fir::YieldOp yield : collect<fir::YieldOp>(converted)) {
      CodeBuilder(yield).make<omp::YieldOp>(yield->getOperands());
      yield.erase();
    }
  }
  return SymbolRefAttr::get(builder.getContext(), name);
}

/// Makes a construct that reduces into `variables`, enters it, and replaces
/// them with its private copies.
template <typename Op, typename Clauses>
static Op enterReducing(CodeBuilder &builder, fir::DoConcurrentLoopOp loop,
                        SmallVector<Value> &variables) {
  Clauses clauses;
  clauses.reductionVars = variables;
  for (unsigned i = 0; i < variables.size(); ++i) {
    clauses.reductionSyms.push_back(
        convertReduction(builder, (*loop.getReduceSyms())[i]));
    clauses.reductionByref.push_back(loop.getReduceByref() &&
                                     (*loop.getReduceByref())[i]);
  }
  auto op = builder.make<Op>(clauses);
  Block *body = enterConstruct(builder, op, ValueRange(variables).getTypes());
  variables.assign(body->args_begin(), body->args_end());
  return op;
}

static LogicalResult convert(CodeBuilder &builder,
                             fir::DoConcurrentOp construct,
                             const Sharing &sharing, bool offload) {
  auto loop = cast<fir::DoConcurrentLoopOp>(construct.getBody()->back());
  llvm::SetVector<Operation *> temporaries = getHoistedTemporaries(loop);
  SmallVector<Value> reduced(loop.getReduceVars());

  builder.setInsertionPoint(construct);
  builder.loc = loop.getLoc();
  omp::TargetOp target;
  if (offload) {
    target = builder.make<omp::TargetOp>(omp::TargetOperands());
    enterConstruct(builder, target);
    enterReducing<omp::TeamsOp, omp::TeamsOperands>(builder, loop, reduced);
  }
  auto parallel = builder.make<omp::ParallelOp>();
  Block *perThread = enterConstruct(builder, parallel);
  // The construct's block declares the indices.
  for (Operation &op :
       llvm::make_early_inc_range(construct.getBody()->without_terminator()))
    op.moveBefore(perThread->getTerminator());
  for (Operation *slot : temporaries)
    slot->moveBefore(perThread, perThread->begin());
  if (offload) {
    auto distribute =
        builder.make<omp::DistributeOp>(omp::DistributeOperands());
    enterConstruct(builder, distribute);
    parallel.setComposite(true);
    distribute.setComposite(true);
  }
  enterReducing<omp::WsloopOp, omp::WsloopOperands>(builder, loop, reduced)
      .setComposite(offload);
  omp::LoopNestOp nest = enterLoopNest(builder, loop.getLowerBound(),
                                       loop.getUpperBound(), loop.getStep());
  inlineIteration(builder, loop, nest.getIVs(), reduced, *builder.symbols);
  construct.erase();
  privatizeScalars(builder, parallel, nest, sharing.scalars);
  return target ? captureOutsiders(target) : success();
}

/// A loop inside another, or in an OpenMP construct, has its thread already.
static bool isOutermost(fir::DoConcurrentOp construct) {
  for (Operation *op = construct->getParentOp(); op; op = op->getParentOp())
    if (isa<fir::DoConcurrentOp>(op) ||
        (isConstruct(op) && !isa<omp::TargetDataOp>(op)) ||
        isDeclaredForDevice(op))
      return false;
  return true;
}

namespace {
struct ConcurrentToOpenMP
    : spruce::impl::ConcurrentToOpenMPBase<ConcurrentToOpenMP> {
  using Base::Base;

  void runOnOperation() override {
    auto builder = CodeBuilder::forModule(getOperation());
    auto &facts = getAnalysis<ModuleFacts>();
    for (auto construct : collect<fir::DoConcurrentOp>(getOperation())) {
      if (!isOutermost(construct))
        continue;
      Sharing sharing = findSharing(construct, facts);
      if (sharing.obstacle)
        emitWarning(sharing.obstacle->op->getLoc(),
                    "this DO CONCURRENT stays serial: several iterations may "
                    "define and then use the same part of ")
            << sharing.obstacle->describe() << ", which is not LOCAL "
            << concurrentWarningTag;
      else if (failed(convert(builder, construct, sharing, offload)))
        signalPassFailure();
    }
    facts.invalidate();
  }
};
} // namespace
