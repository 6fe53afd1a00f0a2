//===- HoistMaps.cpp - Keep data on the device between regions ------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A hoisted map is a TARGET ENTER DATA, and an EXIT DATA on each way out. The
// regions keep their own maps, which then find the data present. Variables that
// may overlap form a group, and are hoisted together or not at all.
//
//===----------------------------------------------------------------------===//

#define GEN_PASS_DEF_HOISTMAPS
#include "../Regions/Effects.h"
#include "../Regions/Symbols.h"
#include "mlir/Analysis/CFGLoopInfo.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "spruce/OpenMP/Captures.h"
#include "spruce/OpenMP/Passes.h"

using namespace mlir;
using namespace spruce;
using namespace spruce::openmp;

namespace {
struct Group {
  llvm::SetVector<Operation *> maps;
  Accesses footprint;
};

struct Obstacle {
  Operation *op;
  StringRef reason;
};

/// Host code, and the regions in it, through which a group is on the device.
struct Stay {
  SmallVector<omp::MapInfoOp> maps;
  /// What the regions do to the group.
  Accesses accesses;
  /// The first and last operations of a run, or else the edges of a loop.
  Operation *first = nullptr, *last = nullptr;
  BlockOperand *entry = nullptr;
  SmallVector<BlockOperand *> exits;
};

/// Finds the stays of one group in one procedure, and changes no IR.
class Planner {
public:
  Planner(Effects &effects, DominanceInfo &dominance, const Group &group,
          bool explains, std::vector<Stay> &stays)
      : effects(effects), dominance(dominance), group(group),
        explains(explains), stays(stays) {}

  void plan(Region &region) {
    DenseSet<Block *> covered;
    if (!region.empty() && !region.hasOneBlock()) {
      CFGLoopInfo loops(dominance.getDomTree(&region));
      for (CFGLoop *loop : loops.getLoopsInPreorder())
        if (!covered.contains(loop->getHeader()) && plan(*loop))
          covered.insert_range(loop->getBlocks());
    }
    for (Block &block : region)
      if (!covered.contains(&block))
        plan(block);
  }

private:
  bool mapsGroup(Operation *op) {
    return op->getNumRegions() != 0 &&
           llvm::any_of(effects.summarize(op).maps, [&](omp::MapInfoOp map) {
             return group.maps.contains(map);
           });
  }

  void addRegions(Operation *op, Stay &stay) {
    const Effects::Summary &summary = effects.summarize(op);
    for (omp::MapInfoOp map : summary.maps)
      if (group.maps.contains(map))
        stay.maps.push_back(map);
    for (omp::TargetOp target : summary.regions)
      for (const Access &access : effects.getRegionAccesses(target))
        if (mayOverlapAny(access, group.footprint) &&
            llvm::none_of(stay.accesses, [&](const Access &known) {
              return isAlike(known, access);
            }))
          stay.accesses.push_back(access);
  }

  /// A stay lists alike accesses once, so that many regions make no long list.
  static bool isAlike(const Access &a, const Access &b) {
    auto isSameStep = [](const PathStep &x, const PathStep &y) {
      return x.kind == y.kind && x.selector == y.selector;
    };
    return a.root.view && a.root.view == b.root.view &&
           a.isWrite == b.isWrite && a.isDescriptor == b.isDescriptor &&
           llvm::equal(a.path, b.path, isSameStep);
  }

  /// What in `op` could tell that the regions of `stay` keep their data.
  std::optional<Obstacle> findObstacle(Operation *op, const Stay &stay) {
    const Effects::Summary &summary = effects.summarize(op);
    if (summary.obstacle)
      return Obstacle{summary.obstacle, summary.reason};
    for (omp::MapInfoOp map : summary.maps)
      if (!group.maps.contains(map))
        for (const Access &part : effects.getFootprint(getMappedVariable(map)))
          if (mayOverlapAny(part, group.footprint))
            return Obstacle{map, "maps it in another way"};
    for (const Access &access : summary.accesses) {
      if (!mayOverlapAny(access, group.footprint))
        continue;
      if (access.isWrite)
        return Obstacle{access.op, "may change it on the host"};
      if (mayConflict(access, stay.accesses))
        return Obstacle{access.op, "may read it on the host"};
    }
    return std::nullopt;
  }

  /// What keeps the variables from being mapped just before `start`.
  std::optional<Obstacle> checkStart(Operation *start, const Stay &stay) {
    DenseSet<Value> surelyMapped;
    for (omp::MapInfoOp map : stay.maps)
      if (stay.first &&
          (map->getBlock() == start->getBlock() || map->getParentOp() == start))
        surelyMapped.insert(getMappedVariable(map));
    for (omp::MapInfoOp map : stay.maps) {
      Value variable = getMappedVariable(map);
      if (!variable.getDefiningOp<fir::AddrOfOp>() &&
          !dominance.properlyDominates(variable, start))
        return Obstacle{map, "maps a variable that is set up in between"};
      // A pointer may dangle for as long as no region is run on it.
      if (fir::isPointerType(variable.getType()) &&
          !surelyMapped.contains(variable))
        return Obstacle{map, "maps a pointer, and may not be reached"};
    }
    return std::nullopt;
  }

  void explain(const Obstacle &obstacle, omp::MapInfoOp map, StringRef where) {
    if (explains)
      emitRemark(obstacle.op->getLoc())
          << "'" << map.getName().value_or("") << "' is not kept on the device "
          << where << " at line " << getPlace(map->user_begin()->getLoc()).line
          << ": this statement " << obstacle.reason << ' '
          << missedOffloadRemarkTag;
  }

  bool plan(CFGLoop &loop) {
    Stay stay;
    for (Block *block : loop.getBlocks())
      for (Operation &op : *block)
        addRegions(&op, stay);
    Block *before = loop.getLoopPredecessor();
    if (stay.maps.empty() || !before)
      return false;
    std::optional<Obstacle> obstacle =
        checkStart(before->getTerminator(), stay);
    for (Block *block : loop.getBlocks()) {
      for (Operation &op : *block)
        if (!obstacle)
          obstacle = findObstacle(&op, stay);
      for (BlockOperand &edge : block->getTerminator()->getBlockOperands())
        if (!loop.contains(edge.get()))
          stay.exits.push_back(&edge);
    }
    for (BlockOperand &edge : before->getTerminator()->getBlockOperands())
      if (edge.get() == loop.getHeader() && std::exchange(stay.entry, &edge))
        return false;
    if (obstacle)
      explain(*obstacle, stay.maps.front(), "around the loop with the region");
    else
      stays.push_back(stay);
    return !obstacle;
  }

  /// A run starts and ends with a region or a loop. Starting at an IF would
  /// move data for nothing when the branch is not taken.
  static bool canEndRun(Operation *op) {
    return isa<omp::TargetOp, fir::DoLoopOp>(op);
  }

  /// The longest run from `first`, or none if `first` is a loop with an
  /// obstacle in it.
  Stay findRun(Operation *first) {
    Stay longest, stay;
    stay.first = first;
    for (Operation *op = first; op; op = op->getNextNode()) {
      bool isUser = mapsGroup(op);
      addRegions(op, stay);
      std::optional<Obstacle> obstacle = findObstacle(op, stay);
      if (!obstacle && isUser)
        obstacle = checkStart(first, stay);
      if (obstacle) {
        if (op == first && isa<fir::DoLoopOp>(op))
          explain(*obstacle, stay.maps.front(),
                  "around the loop with the region");
        else if (explains &&
                 isFollowedByUser(longest.last ? longest.last : first))
          explain(*obstacle, stay.maps.front(), "after the region");
        break;
      }
      if (isUser && canEndRun(op)) {
        stay.last = op;
        longest = stay;
      }
    }
    return longest;
  }

  bool isFollowedByUser(Operation *op) {
    while ((op = op->getNextNode()))
      if (canEndRun(op) && mapsGroup(op))
        return true;
    return false;
  }

  void plan(Block &block) {
    for (Operation *op = &block.front(); op; op = op->getNextNode()) {
      if (!mapsGroup(op))
        continue;
      Stay run = canEndRun(op) ? findRun(op) : Stay();
      if (run.last && (run.last != op || isa<fir::DoLoopOp>(op))) {
        op = run.last;
        stays.push_back(std::move(run));
      } else if (!isa<omp::TargetOp>(op)) {
        for (Region &region : op->getRegions())
          plan(region);
      }
    }
  }

  Effects &effects;
  DominanceInfo &dominance;
  const Group &group;
  bool explains;
  std::vector<Stay> &stays;
};
} // namespace

static std::vector<Group> findGroups(func::FuncOp function, Effects &effects) {
  llvm::MapVector<Value, Group> byVariable;
  for (omp::MapInfoOp map : collect<omp::MapInfoOp>(function))
    if (map->hasAttr(movementAttribute) && !findEnclosingData(map))
      byVariable[getMappedVariable(map)].maps.insert(map);

  std::vector<Group> groups;
  for (auto &[variable, joined] : byVariable) {
    Accesses footprint = joined.footprint = effects.getFootprint(variable);
    llvm::erase_if(groups, [&, &joined = joined](const Group &other) {
      if (llvm::none_of(footprint, [&](const Access &part) {
            return mayOverlapAny(part, other.footprint);
          }))
        return false;
      joined.maps.insert_range(other.maps);
      joined.footprint.append(other.footprint);
      return true;
    });
    groups.push_back(std::move(joined));
  }
  return groups;
}

/// Leaves the builder in a new block on `edge`.
static void splitEdge(CodeBuilder &builder, BlockOperand &edge) {
  llvm::SaveAndRestore atBranch(builder.loc, edge.getOwner()->getLoc());
  Block *next = edge.get();
  Block *block = builder.createBlock(
      next, next->getArgumentTypes(),
      SmallVector<Location>(next->getNumArguments(), builder.loc));
  edge.set(block);
  builder.setInsertionPoint(
      builder.make<cf::BranchOp>(next, block->getArguments()));
}

static void emit(CodeBuilder &builder, Effects &effects, const Stay &stay) {
  using Flags = omp::ClauseMapFlags;
  llvm::MapVector<Value, omp::MapInfoOp> firstMaps;
  for (omp::MapInfoOp map : stay.maps)
    firstMaps.insert({getMappedVariable(map), map});
  builder.loc =
      stay.first ? stay.first->getLoc() : stay.entry->getOwner()->getLoc();

  omp::TargetEnterExitUpdateDataOperands clauses;
  auto makeMaps = [&](Flags direction) {
    clauses.mapVars.clear();
    for (auto [variable, original] : firstMaps) {
      Value visible = variable;
      if (auto address = variable.getDefiningOp<fir::AddrOfOp>())
        visible = builder.clone(*address)->getResult(0);
      Value address = getMapAddress(builder, builder.loc, visible);
      auto map = cast<omp::MapInfoOp>(builder.clone(*original));
      map.getVarPtrMutable().set(address);
      map.setMapType(Flags::implicit | direction);
      map->setAttr(movementAttribute,
                   effects.getMovement(variable, stay.accesses));
      if (direction != Flags::to ||
          !llvm::is_contained(original->getUsers(), stay.first)) {
        map.getBoundsMutable().clear();
        map->removeAttr(overwrittenAttribute);
      }
      clauses.mapVars.push_back(map);
    }
  };

  if (stay.entry)
    splitEdge(builder, *stay.entry);
  else
    builder.setInsertionPoint(stay.first);
  if (auto loop = dyn_cast_if_present<fir::DoLoopOp>(stay.first))
    clauses.ifExpr = builder.hasTrips(loop.getLowerBound(),
                                      loop.getUpperBound(), loop.getStep());
  makeMaps(Flags::to);
  builder.make<omp::TargetEnterDataOp>(clauses)->setAttr(hoistedAttribute,
                                                         builder.getUnitAttr());

  auto leave = [&] {
    makeMaps(Flags::from);
    builder.make<omp::TargetExitDataOp>(clauses);
  };
  if (stay.last) {
    builder.setInsertionPointAfter(stay.last);
    leave();
  }
  for (BlockOperand *edge : stay.exits) {
    splitEdge(builder, *edge);
    leave();
  }
  for (omp::MapInfoOp map : stay.maps)
    map->setAttr(hoistedAttribute,
                 builder.getI64IntegerAttr(getPlace(builder.loc).line));
}

namespace {
struct HoistMaps : spruce::impl::HoistMapsBase<HoistMaps> {
  using Base::Base;

  void runOnOperation() override {
    ModuleOp module = getOperation();
    if (!hasOffloadTargets(module))
      return;
    auto builder = CodeBuilder::forModule(module);
    Effects effects(module, getAnalysis<ModuleFacts>());
    std::vector<Stay> stays;
    for (auto function : module.getOps<func::FuncOp>()) {
      DominanceInfo dominance(function);
      for (const Group &group : findGroups(function, effects))
        Planner(effects, dominance, group, explain, stays)
            .plan(function.getBody());
    }
    for (const Stay &stay : stays)
      emit(builder, effects, stay);
  }
};
} // namespace
