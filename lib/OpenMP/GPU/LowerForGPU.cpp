//===- LowerForGPU.cpp - Choose each kernel's mode, and lower its constructs
//===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// What is left is PARALLEL with no data-sharing clauses, and the constructs
// that LLVM translates alike for every target: ATOMIC, MASKED, SIMD.
//
//===----------------------------------------------------------------------===//

#include "../Effects.h"
#include "../Kernels.h"
#include "../Symbols.h"
#include "GPU.h"
#include "flang/Optimizer/Dialect/Support/FIRContext.h"
#include "spruce/OpenMP/Passes.h"
#include "llvm/ADT/TypeSwitch.h"

namespace spruce {
#define GEN_PASS_DEF_LOWERFORGPU
#include "spruce/OpenMP/Passes.h.inc"
} // namespace spruce

using namespace mlir;
using namespace spruce;
using namespace spruce::openmp;
using gpu::Mode;

/// Replaces the PRIVATE clauses of `op` with variables of the thread's own.
static void privatize(ModuleBuilder &builder, Operation *op) {
  Location loc = op->getLoc();
  if (isa<omp::ParallelOp, omp::SingleOp, omp::TaskOp, omp::TeamsOp>(op)) {
    builder.setInsertionPointToStart(&op->getRegion(0).front());
    PrivateCopies copies = makePrivateCopies(builder, op);
    atExits(builder, op, [&] { destroyPrivateCopies(builder, loc, copies); });
  } else if (auto loop = dyn_cast<omp::WsloopOp>(op)) {
    builder.setInsertionPoint(loop);
    bool waits = loop.getPrivateNeedsBarrier();
    PrivateCopies copies = makePrivateCopies(builder, loop);
    if (auto simd = dyn_cast<omp::SimdOp>(loop.getRegion().front().front()))
      copies.append(makePrivateCopies(builder, simd));
    if (waits)
      omp::BarrierOp::create(builder, loc);
    builder.setInsertionPointAfter(loop);
    destroyPrivateCopies(builder, loc, copies);
  }
}

namespace {
/// Finds whether all the threads of a team may run a region's serial code.
class ModeChooser {
public:
  ModeChooser(ModuleBuilder &builder, Effects &effects, func::FuncOp region)
      : builder(builder), effects(effects), region(region),
        parallel(getSoleParallel(region.getBody())) {}

  Mode choose() {
    if (!parallel || parallel.getIfExpr() || parallel.getNumThreads())
      return Mode::Generic;
    if (!inspectConstructs())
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
      } else if (isa<omp::AtomicReadOp, omp::AtomicWriteOp, omp::AtomicUpdateOp,
                     omp::AtomicCaptureOp>(op)) {
        hasAtomics = true;
      } else if (isa<omp::TeamsOp, omp::WsloopOp, omp::SectionsOp>(op) ||
                 op == parallel) {
        isPossible &= gpu::reducesOnlyWords(builder, op);
        bool isLast =
            op->getNextNode() == parallel.getRegion().back().getTerminator();
        if (isa<omp::WsloopOp, omp::SectionsOp>(op)) {
          needsRuntime |= ++loops > 1 || !isLast || isa<omp::SectionsOp>(op);
          // Only the first thread's own variable would get the result.
          isPossible &= isLast || cast<omp::BlockArgOpenMPOpInterface>(op)
                                          .numReductionBlockArgs() == 0;
        }
      } else if (isa_and_present<omp::OpenMPDialect>(op->getDialect())) {
        needsRuntime |=
            !isa<omp::LoopNestOp, omp::SimdOp, omp::TerminatorOp, omp::YieldOp>(
                op);
      }
    });
    return isPossible;
  }

  static bool isStateless(fir::CallOp call) {
    return call.getCallee() &&
           llvm::is_contained({"omp_get_team_num", "omp_get_num_teams",
                               "omp_is_initial_device"},
                              call.getCallee()->getRootReference().strref());
  }

  /// The storage of which each thread would have a copy of its own.
  void findLocals() {
    auto add = [&](Value address) {
      locals.push_back(effects.getFootprint(address).front());
      locals.back().isDescriptor = isDescriptorAddress(address.getType());
    };
    for (BlockArgument parameter : region.getArguments())
      if (region.getArgAttr(parameter.getArgNumber(), gpu::copiedAttribute))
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
            !isDescriptorAddress(access.address.getType())) &&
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

  ModuleBuilder &builder;
  Effects &effects;
  func::FuncOp region;
  omp::ParallelOp parallel;
  Accesses locals;
  bool needsRuntime = false, hasAtomics = false;
};
} // namespace

static void inlineConstruct(ModuleBuilder &builder, Operation *op,
                            ValueRange arguments = {}) {
  inlineRegion(builder, op->getLoc(), op->getRegion(0), arguments);
}

/// The first thread runs all the sections.
static void lowerSections(const gpu::Team &team, omp::SectionsOp sections) {
  ModuleBuilder &builder = team.builder;
  Location loc = sections.getLoc();
  auto parts = llvm::to_vector(sections.getOps<omp::SectionOp>());
  for (omp::SectionOp section : parts) {
    builder.setInsertionPoint(section);
    team.onFirstThread(loc, [&] {
      inlineConstruct(builder, section, sections.getRegion().getArguments());
    });
    section.erase();
  }
  builder.setInsertionPoint(sections);
  PrivateCopies copies = makePrivateCopies(builder, sections);
  Reductions reductions = startReductions(builder, sections);
  inlineConstruct(builder, sections);
  gpu::combineThreads(team, loc, reductions);
  destroyPrivateCopies(builder, loc, copies);
  if (!sections.getNowait())
    team.wait(loc);
  sections.erase();
}

static void lower(const gpu::Team &team, Operation *op) {
  ModuleBuilder &builder = team.builder;
  Location loc = op->getLoc();
  builder.setInsertionPoint(op);
  llvm::TypeSwitch<Operation *>(op)
      .Case([&](omp::WsloopOp loop) { gpu::lowerLoop(team, loop); })
      .Case([&](omp::SectionsOp sections) { lowerSections(team, sections); })
      .Case<omp::ParallelOp, omp::TeamsOp>([&](auto) {
        bool isTeams = isa<omp::TeamsOp>(op);
        builder.setInsertionPointToStart(&op->getRegion(0).front());
        Reductions reductions = startReductions(builder, op);
        atExits(builder, op, [&] {
          (isTeams ? gpu::combineTeams : gpu::combineThreads)(team, loc,
                                                              reductions);
        });
        // WORKDISTRIBUTE must stay in its TEAMS until ShareWork takes both.
        if (isTeams ? !collect<omp::WorkdistributeOp>(op).empty()
                    : team.mode != Mode::Plain)
          return;
        builder.setInsertionPoint(op);
        // The serial code may have read what the loop is about to change.
        if (!isTeams)
          team.wait(loc);
        inlineConstruct(builder, op);
        op->erase();
      })
      .Case([&](omp::SingleOp single) {
        if (!single.getCopyprivateVars().empty())
          return;
        team.onFirstThread(loc, [&] { inlineConstruct(builder, op); });
        if (!single.getNowait())
          team.wait(loc);
        op->erase();
      })
      .Case([&](omp::CriticalOp critical) {
        // The threads of a wavefront cannot wait for each other's lock.
        if (fir::getTargetTriple(builder.module).isAMDGCN())
          return;
        gpu::underLock(builder, loc,
                       "critical_" + critical.getName().value_or(""),
                       [&] { inlineConstruct(builder, op); });
        op->erase();
      })
      // A task runs at once, and one thread runs an ordered loop.
      .Case<omp::TaskOp, omp::TaskgroupOp, omp::OrderedRegionOp>([&](auto) {
        if (op->getRegion(0).getNumArguments() != 0)
          return;
        inlineConstruct(builder, op);
        op->erase();
      })
      .Case<omp::TaskwaitOp, omp::TaskyieldOp, omp::OrderedOp>(
          [&](auto) { op->erase(); });
}

namespace {
struct LowerForGPU : spruce::impl::LowerForGPUBase<LowerForGPU> {
  void runOnOperation() override {
    ModuleOp module = getOperation();
    SymbolTable symbols(module);
    ModuleBuilder builder(module, symbols);
    auto functions = llvm::to_vector(module.getOps<func::FuncOp>());
    for (func::FuncOp function : functions)
      for (Operation *op : collect<Operation *>(function))
        privatize(builder, op);

    DenseMap<Operation *, Mode> modes;
    Effects effects(module, getAnalysis<spruce::ModuleFacts>());
    for (func::FuncOp kernel : functions) {
      StringRef name = kernel.getName();
      if (!name.consume_front(kernelPrefix))
        continue;
      auto region = symbols.lookup<func::FuncOp>((regionPrefix + name).str());
      Mode mode = modes[region] =
          ModeChooser(builder, effects, region).choose();
      kernel->setAttr(gpu::modeAttribute,
                      builder.getI64IntegerAttr(static_cast<int>(mode)));
    }

    for (func::FuncOp function : functions) {
      SmallVector<Operation *> constructs;
      function.walk([&](Operation *op) {
        if (isa<omp::WsloopOp, omp::SectionsOp, omp::ParallelOp, omp::TeamsOp,
                omp::SingleOp, omp::TaskOp, omp::TaskgroupOp,
                omp::OrderedRegionOp, omp::TaskwaitOp, omp::TaskyieldOp,
                omp::OrderedOp, omp::CriticalOp>(op))
          constructs.push_back(op);
      });
      for (Operation *op : constructs)
        lower(gpu::Team(builder, modes.lookup(function)), op);
    }
    eraseUnusedRecipes(module);
  }

  /// Their code may call what a GPU lacks.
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
