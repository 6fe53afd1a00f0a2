//===- LowerForGPU.cpp - Lower each kernel's constructs, by its mode ------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// What is left is PARALLEL with no data-sharing clauses, and the constructs
// that LLVM translates alike for every target: ATOMIC, MASKED, SIMD.
//
//===----------------------------------------------------------------------===//

#define GEN_PASS_DEF_LOWERFORGPU
#include "../Regions/Effects.h"
#include "GPU.h"
#include "spruce/OpenMP/Passes.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace spruce;
using namespace spruce::openmp;
using gpu::Mode;

/// On a construct after which its parallel region only destroys private copies.
constexpr StringLiteral lastAttribute = "spruce.ends_region";

static void markIfLast(Operation *op) {
  if (auto parallel = dyn_cast<omp::ParallelOp>(op->getParentOp());
      parallel &&
      op->getNextNode() == parallel.getRegion().back().getTerminator())
    op->setAttr(lastAttribute, UnitAttr::get(op->getContext()));
}

/// Replaces the PRIVATE clauses of `op` with variables of the thread's own.
static void privatize(CodeBuilder &builder, Operation *op) {
  builder.moveTo(op);
  if (isa<omp::ParallelOp, omp::SingleOp, omp::TaskOp, omp::TeamsOp>(op)) {
    builder.setInsertionPointToStart(&op->getRegion(0).front());
    PrivateCopies copies = makePrivateCopies(builder, op);
    atExits(builder, op, [&] { destroyPrivateCopies(builder, copies); });
  } else if (auto loop = dyn_cast<omp::WsloopOp>(op)) {
    bool waits = loop.getPrivateNeedsBarrier();
    PrivateCopies copies = makePrivateCopies(builder, loop);
    if (auto simd = dyn_cast<omp::SimdOp>(loop.getRegion().front().front()))
      copies.append(makePrivateCopies(builder, simd));
    if (waits)
      builder.make<omp::BarrierOp>();
    builder.setInsertionPointAfter(loop);
    destroyPrivateCopies(builder, copies);
  }
}

static bool isStateless(fir::CallOp call) {
  return call.getCallee() &&
         llvm::is_contained(
             {"omp_get_team_num", "omp_get_num_teams", "omp_is_initial_device"},
             call.getCallee()->getRootReference().strref());
}

namespace {
/// Finds whether all the threads of a team may run a region's serial code.
class ModeChooser {
public:
  ModeChooser(CodeBuilder &builder, Effects &effects, func::FuncOp region)
      : builder(builder), effects(effects), region(region),
        parallel(getSoleParallel(region.getBody())) {}

  Mode choose() {
    if (!parallel || parallel.getIfExpr() || parallel.getNumThreads() ||
        !inspectConstructs())
      return Mode::Generic;
    findLocals();
    bool writesLocals = false;
    for (const Access &access : effects.getAccesses(region.getBody())) {
      if (!access.isWrite || isReduction(access))
        continue;
      // Only the first thread's copy counts in a reduction over teams.
      if (auto copy = dyn_cast_if_present<BlockArgument>(access.root.view);
          copy && isa<omp::TeamsOp>(copy.getOwner()->getParentOp()))
        return Mode::Generic;
      if (parallel->isAncestor(access.op))
        writesLocals |= mayOverlapAny(access, locals);
      else if (!isLocal(access))
        return Mode::Generic;
    }
    // With nothing to order them, threads cannot rely on each other's writes.
    if (!needsRuntime && !(writesLocals && hasAtomics))
      return Mode::Plain;
    return writesLocals ? Mode::Generic : Mode::SPMD;
  }

private:
  /// Returns false if some construct needs one thread to run the serial code.
  bool inspectConstructs() {
    bool isPossible = true;
    unsigned loops = 0;
    region.walk([&](Operation *op) {
      if (auto call = dyn_cast<fir::CallOp>(op)) {
        needsRuntime |= !isStateless(call) && effects.mayUseOpenMP(call);
      } else if (isa<fir::DispatchOp>(op)) {
        needsRuntime = true;
      } else if (isAtomic(op)) {
        hasAtomics = true;
      } else if (isa<omp::TeamsOp, omp::WsloopOp, omp::SectionsOp>(op) ||
                 op == parallel) {
        isPossible &= gpu::hasSmallReductions(builder, op);
        bool isLast =
            op->hasAttr(lastAttribute) && op->getParentOp() == parallel;
        if (isa<omp::WsloopOp, omp::SectionsOp>(op)) {
          needsRuntime |= ++loops > 1 || !isLast || isa<omp::SectionsOp>(op);
          // Only the first thread's own variable would get the result.
          isPossible &= isLast || getClauses(op).numReductionBlockArgs() == 0;
        }
      } else if (isConstruct(op)) {
        needsRuntime |=
            !isa<omp::LoopNestOp, omp::SimdOp, omp::TerminatorOp, omp::YieldOp>(
                op);
      }
    });
    return isPossible;
  }

  /// The storage of which each thread would have a copy of its own.
  void findLocals() {
    auto add = [&](Value address) {
      locals.push_back(effects.getFootprint(address).front());
      locals.back().isDescriptor = fir::isBoxAddress(address.getType());
    };
    for (BlockArgument parameter : region.getArguments())
      if (region.getArgAttr(parameter.getArgNumber(), copiedAttribute))
        add(parameter);
    region.walk([&](Operation *op) {
      if (isa<fir::AllocaOp, fir::AllocMemOp>(op) && !parallel->isAncestor(op))
        add(op->getResult(0));
    });
  }

  bool isLocal(const Access &access) {
    if (access.root.kind == Root::Kind::Local)
      return access.root.allocation != nullptr;
    return access.address && !isa<fir::CallOp>(access.op) &&
           access.path.empty() &&
           (access.isDescriptor ||
            !fir::isBoxAddress(access.address.getType())) &&
           llvm::any_of(locals, [&](const Access &local) {
             return local.root.storage == access.root.storage;
           });
  }

  /// Whether `access` is a REDUCTION clause's, or to a copy in the PARALLEL.
  bool isReduction(const Access &access) {
    if (isa<omp::TeamsOp, omp::ParallelOp, omp::WsloopOp>(access.op))
      return true;
    auto copy = dyn_cast_if_present<BlockArgument>(access.root.view);
    return copy && parallel->isAncestor(copy.getOwner()->getParentOp());
  }

  CodeBuilder &builder;
  Effects &effects;
  func::FuncOp region;
  omp::ParallelOp parallel;
  Accesses locals;
  bool needsRuntime = false, hasAtomics = false;
};
} // namespace

/// Whether one thread runs `parallel`, and nothing in it can tell that it is in
/// a region. LLVM's runtime would put the thread's new state on the heap.
static bool canDissolve(Effects &effects, omp::ParallelOp parallel) {
  if (gpu::mayFork(parallel,
                   parallel->getParentOfType<func::FuncOp>().getName()))
    return false;
  return !holds(parallel, [&](Operation *op) {
    if (auto call = dyn_cast<fir::CallOp>(op))
      return !isStateless(call) && effects.mayUseOpenMP(call);
    return isa<fir::DispatchOp, LLVM::CallOp, omp::MaskedOp, omp::MasterOp,
               omp::WorkshareOp, omp::CancelOp, omp::CancellationPointOp>(op);
  });
}

/// The first thread runs all the sections.
static void lowerSections(const gpu::Team &team, omp::SectionsOp sections) {
  CodeBuilder &builder = team.builder;
  for (auto section : llvm::to_vector(sections.getOps<omp::SectionOp>())) {
    builder.setInsertionPoint(section);
    team.onFirstThread([&] {
      inlineConstruct(builder, section, sections.getRegion().getArguments());
    });
  }
  builder.setInsertionPoint(sections);
  PrivateCopies copies = makePrivateCopies(builder, sections);
  Reductions reductions = startReductions(builder, sections);
  inlineRegion(builder, sections.getRegion(), {});
  gpu::combineThreads(team, reductions);
  destroyPrivateCopies(builder, copies);
  if (!sections.getNowait())
    team.wait();
  sections.erase();
}

static void lower(const gpu::Team &team, Operation *op) {
  CodeBuilder &builder = team.builder;
  builder.moveTo(op);
  auto inlineCode = [&] { inlineRegion(builder, op->getRegion(0), {}); };
  llvm::TypeSwitch<Operation *>(op)
      .Case([&](omp::WsloopOp loop) { gpu::lowerLoop(team, loop); })
      .Case([&](omp::SectionsOp sections) { lowerSections(team, sections); })
      .Case<omp::ParallelOp, omp::TeamsOp>([&](auto) {
        bool isTeams = isa<omp::TeamsOp>(op);
        builder.setInsertionPointToStart(&op->getRegion(0).front());
        Reductions reductions = startReductions(builder, op);
        atExits(builder, op, [&] {
          (isTeams ? gpu::combineTeams : gpu::combineThreads)(team, reductions);
        });
        // WORKDISTRIBUTE must stay in its TEAMS until ShareWork takes both.
        if (isTeams ? holds<omp::WorkdistributeOp>(op)
                    : team.mode != Mode::Plain && !team.isAlone)
          return;
        builder.setInsertionPoint(op);
        // The serial code may have read what the loop is about to change.
        if (!isTeams)
          team.wait();
        inlineConstruct(builder, op);
      })
      .Case([&](omp::SingleOp single) {
        if (!single.getCopyprivateVars().empty())
          return;
        team.onFirstThread(inlineCode);
        if (!single.getNowait())
          team.wait();
        op->erase();
      })
      .Case([&](omp::CriticalOp critical) {
        // The threads of a wavefront cannot wait for each other's lock.
        if (fir::getTargetTriple(builder.getModule()).isAMDGCN())
          return;
        gpu::underLock(builder, "critical_" + critical.getName().value_or(""),
                       inlineCode);
        op->erase();
      })
      .Case([&](omp::BarrierOp) {
        if (team.isAlone)
          op->erase();
      })
      // A task runs at once, and one thread runs an ordered loop.
      .Case<omp::TaskOp, omp::TaskgroupOp, omp::OrderedRegionOp>([&](auto) {
        if (op->getRegion(0).getNumArguments() == 0)
          inlineConstruct(builder, op);
      })
      .Case<omp::TaskwaitOp, omp::TaskyieldOp, omp::OrderedOp>(
          [&](auto) { op->erase(); });
}

namespace {
struct LowerForGPU : spruce::impl::LowerForGPUBase<LowerForGPU> {
  void runOnOperation() override {
    ModuleOp module = getOperation();
    auto builder = CodeBuilder::forModule(module);
    auto functions = llvm::to_vector(module.getOps<func::FuncOp>());
    for (func::FuncOp function : functions) {
      for (Operation *op : collect<omp::WsloopOp, omp::SectionsOp>(function))
        markIfLast(op);
      for (Operation *op : collect<Operation *>(function))
        privatize(builder, op);
      gpu::forwardDescriptors(function);
    }

    DenseMap<Operation *, Mode> modes;
    Effects effects(module, getAnalysis<ModuleFacts>());
    for (func::FuncOp kernel : functions) {
      StringRef name = kernel.getName();
      if (!name.consume_front(kernelPrefix))
        continue;
      auto region =
          builder.symbols->lookup<func::FuncOp>((regionPrefix + name).str());
      Mode mode = modes[region] =
          ModeChooser(builder, effects, region).choose();
      kernel->setAttr(gpu::modeAttribute,
                      builder.getI64IntegerAttr(static_cast<int>(mode)));
    }

    DenseSet<Operation *> dissolved;
    for (auto parallel : collect<omp::ParallelOp>(module))
      if (canDissolve(effects, parallel))
        dissolved.insert(parallel);
    for (func::FuncOp function : functions) {
      for (Operation *op : collect<Operation *>(function)) {
        Operation *region = isa<omp::ParallelOp>(op)
                                ? op
                                : op->getParentOfType<omp::ParallelOp>();
        lower({builder, modes.lookup(function), dissolved.contains(region)},
              op);
      }
      gpu::placePrivateArrays(builder, function);
    }
    eraseUnusedRecipes(module);
  }

  /// An unused recipe may call what a GPU lacks.
  static void eraseUnusedRecipes(ModuleOp module) {
    SymbolTableCollection tables;
    SymbolUserMap users(tables, module);
    for (Operation &op : llvm::make_early_inc_range(*module.getBody()))
      if (isa<omp::PrivateClauseOp, omp::DeclareReductionOp>(op) &&
          users.useEmpty(&op))
        op.erase();
  }
};
} // namespace
