//===- ConcurrentToOpenMP.cpp - Run DO CONCURRENT in parallel -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ConcurrentSharing.h"
#include "Symbols.h"
#include "flang/Optimizer/Builder/Complex.h"
#include "spruce/OpenMP/Captures.h"
#include "spruce/OpenMP/Passes.h"

namespace spruce {
#define GEN_PASS_DEF_CONCURRENTTOOPENMP
#include "spruce/OpenMP/Passes.h.inc"
} // namespace spruce

using namespace mlir;
using namespace spruce::openmp;

static Value differsInBits(ModuleBuilder &builder, Location loc, Value a,
                           Value b) {
  if (fir::isa_complex(a.getType())) {
    fir::factory::Complex parts(builder, loc);
    auto partDiffers = [&](bool imaginary) {
      return differsInBits(builder, loc, parts.extractComplexPart(a, imaginary),
                           parts.extractComplexPart(b, imaginary));
    };
    return arith::OrIOp::create(builder, loc, partDiffers(false),
                                partDiffers(true));
  }
  auto getBits = [&](Value value) -> Value {
    if (auto real = dyn_cast<FloatType>(value.getType()))
      return arith::BitcastOp::create(
          builder, loc, builder.getIntegerType(real.getWidth()), value);
    return builder.createConvert(
        loc, builder.getIntegerType(8 * builder.getSize(value.getType())),
        value);
  };
  return arith::CmpIOp::create(builder, loc, arith::CmpIPredicate::ne,
                               getBits(a), getBits(b));
}

/// Gives each thread a copy of `scalars`. One that a single iteration assigns
/// keeps that value, so a thread that changed its copy writes it back.
static void privatizeScalars(ModuleBuilder &builder, omp::ParallelOp parallel,
                             omp::LoopNestOp loop,
                             ArrayRef<hlfir::DeclareOp> scalars) {
  Block &body = parallel.getRegion().front();
  for (hlfir::DeclareOp variable : scalars) {
    Location loc = variable.getLoc();
    builder.setInsertionPointToStart(&body);
    Value before = fir::LoadOp::create(builder, loc, variable.getBase());
    Value slot = fir::AllocaOp::create(builder, loc, before.getType());
    fir::StoreOp::create(builder, loc, before, slot);
    auto copy =
        hlfir::DeclareOp::create(builder, loc,
                                 builder.createConvertWithVolatileCast(
                                     loc, variable.getBase().getType(), slot),
                                 variable.getUniqName());
    variable->replaceUsesWithIf(copy.getResults(), [&](OpOperand &use) {
      return loop->isProperAncestor(use.getOwner());
    });
    builder.setInsertionPoint(body.getTerminator());
    Value after = fir::LoadOp::create(builder, loc, slot);
    builder.genIfThen(loc, differsInBits(builder, loc, before, after))
        .genThen([&] {
          fir::StoreOp::create(builder, loc, after, variable.getBase());
        })
        .end();
  }
}

/// The two dialects spell a reduction alike, but for the terminator.
static SymbolRefAttr convertReduction(ModuleBuilder &builder,
                                      Attribute symbol) {
  auto recipe = builder.symbols.lookup<fir::DeclareReductionOp>(
      cast<SymbolRefAttr>(symbol).getRootReference());
  std::string name = (recipe.getSymName() + ".omp").str();
  if (!builder.symbols.lookup(name)) {
    OpBuilder atRecipe(recipe);
    auto converted = omp::DeclareReductionOp::create(
        atRecipe, recipe.getLoc(), name, recipe.getType(),
        recipe.getByrefElementTypeAttr());
    builder.symbols.insert(converted);
    IRMapping mapping;
    for (auto [from, to] :
         llvm::zip(recipe->getRegions(), converted->getRegions()))
      from.cloneInto(&to, mapping);
    for (fir::YieldOp yield : collect<fir::YieldOp>(converted)) {
      atRecipe.setInsertionPoint(yield);
      omp::YieldOp::create(atRecipe, yield.getLoc(), yield->getOperands());
      yield.erase();
    }
  }
  return SymbolRefAttr::get(builder.getContext(), name);
}

/// Makes a construct that reduces into `variables`, enters it, and replaces
/// them with its private copies.
template <typename Op, typename Clauses>
static Op enterReducing(ModuleBuilder &builder, fir::DoConcurrentLoopOp loop,
                        SmallVector<Value> &variables) {
  Clauses clauses;
  clauses.reductionVars = variables;
  for (unsigned i = 0; i < variables.size(); ++i) {
    clauses.reductionSyms.push_back(
        convertReduction(builder, (*loop.getReduceSyms())[i]));
    clauses.reductionByref.push_back(loop.getReduceByref() &&
                                     (*loop.getReduceByref())[i]);
  }
  auto op = Op::create(builder, loop.getLoc(), clauses);
  Block *body = enterConstruct(builder, op, ValueRange(variables).getTypes());
  variables.assign(body->args_begin(), body->args_end());
  return op;
}

static LogicalResult convert(ModuleBuilder &builder,
                             fir::DoConcurrentOp construct,
                             const Sharing &sharing, bool offload) {
  auto loop = cast<fir::DoConcurrentLoopOp>(construct.getBody()->back());
  Location loc = loop.getLoc();
  llvm::SetVector<Operation *> temporaries = getHoistedTemporaries(loop);
  SmallVector<Value> reduced(loop.getReduceVars());

  builder.setInsertionPoint(construct);
  omp::TargetOp target;
  if (offload) {
    target = omp::TargetOp::create(builder, loc, omp::TargetOperands());
    enterConstruct(builder, target);
    enterReducing<omp::TeamsOp, omp::TeamsOperands>(builder, loop, reduced);
  }
  auto parallel = omp::ParallelOp::create(builder, loc);
  Block *perThread = enterConstruct(builder, parallel);
  // The construct's block declares the indices.
  for (Operation &op :
       llvm::make_early_inc_range(construct.getBody()->without_terminator()))
    op.moveBefore(perThread->getTerminator());
  for (Operation *slot : temporaries)
    slot->moveBefore(perThread, perThread->begin());
  if (offload) {
    auto distribute =
        omp::DistributeOp::create(builder, loc, omp::DistributeOperands());
    enterConstruct(builder, distribute);
    parallel.setComposite(true);
    distribute.setComposite(true);
  }
  enterReducing<omp::WsloopOp, omp::WsloopOperands>(builder, loop, reduced)
      .setComposite(offload);
  omp::LoopNestOp nest = createLoopNest(builder, loc, loop.getLowerBound(),
                                        loop.getUpperBound(), loop.getStep());

  // Each iteration has LOCAL variables of its own.
  SmallVector<Value> arguments(nest.getIVs());
  SmallVector<std::pair<Operation *, Value>> locals;
  for (auto [i, variable] : llvm::enumerate(loop.getLocalVars())) {
    Operation *recipe = builder.symbols.lookup(
        cast<SymbolRefAttr>((*loop.getLocalSyms())[i]).getRootReference());
    arguments.push_back(makePrivateCopy(builder, loc, recipe, variable));
    locals.emplace_back(recipe, arguments.back());
  }
  arguments.append(reduced);
  inlineRegion(builder, loc, loop.getRegion(), arguments);
  for (auto [recipe, copy] : locals)
    destroyPrivateCopy(builder, loc, recipe, copy);
  construct.erase();
  privatizeScalars(builder, parallel, nest, sharing.scalars);
  return target ? captureOutsiders(builder, target) : success();
}

/// A loop inside another, or in an OpenMP construct, has its thread already.
static bool isOutermost(fir::DoConcurrentOp construct) {
  for (Operation *op = construct->getParentOp(); op; op = op->getParentOp())
    if (isa<fir::DoConcurrentOp>(op) ||
        (isa<omp::OpenMPDialect>(op->getDialect()) &&
         !isa<omp::TargetDataOp>(op)) ||
        isDeclaredForDevice(op))
      return false;
  return true;
}

namespace {
struct ConcurrentToOpenMP
    : spruce::impl::ConcurrentToOpenMPBase<ConcurrentToOpenMP> {
  using Base::Base;

  void runOnOperation() override {
    SymbolTable symbols(getOperation());
    ModuleBuilder builder(getOperation(), symbols);
    auto &facts = getAnalysis<spruce::ModuleFacts>();
    for (auto construct : collect<fir::DoConcurrentOp>(getOperation())) {
      if (!isOutermost(construct))
        continue;
      Sharing sharing = findSharing(construct, facts);
      if (sharing.obstacle)
        emitWarning(sharing.obstacle->op->getLoc(),
                    "this DO CONCURRENT stays serial: several iterations may "
                    "define and then use the same part of ")
            << sharing.obstacle->describe() << ", which is not LOCAL "
            << spruce::concurrentWarningTag;
      else if (failed(convert(builder, construct, sharing, offload)))
        signalPassFailure();
    }
    facts.invalidate();
  }
};
} // namespace
