//===- Sharing.cpp - Which iterations may run at the same time ------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A DO nest must be proved independent. An array statement has been, by its
// plan, and DO CONCURRENT promises it; but either may use scratch space that
// only works one iteration at a time.
//
//===----------------------------------------------------------------------===//

#include "Sharing.h"
#include "../Loops/Nests/Nests.h"
#include "Privates.h"
#include "spruce/Analysis/Values.h"
#include "spruce/Analysis/Walks.h"
#include "spruce/Flang/Conventions/RuntimeCall.h"
#include "spruce/Support/Environment.h"
#include "spruce/Support/Parallelism.h"
#include "spruce/Tuning/Tuning.h"

using namespace mlir;
using namespace spruce;
using namespace spruce::parallel;

using Accesses = SmallVector<Access, 0>;

static StringRef findObstacle(NestOp nest, Callees &callees) {
  if (isInStrictProcedure(nest))
    return "its floating-point flags or modes can be observed";
  if (holds<CheckOp>(nest))
    return "it has run-time checks";
  if (holds(nest, isConstruct))
    return "it has an OpenMP construct";
  if (holds(nest, [](Operation *op) {
        return flang::RuntimeCall(op).has(flang::DoesIO);
      }))
    return "it does input or output";
  if (holds(nest, [&](Operation *op) {
        auto call = dyn_cast<fir::CallOp>(op);
        return call && !callees.isReentrant(call);
      }))
    return "it calls a procedure that may have effects of its own";
  return {};
}

namespace {
class SharingFinder {
public:
  SharingFinder(NestOp nest, IterationSpace &space, MemoryAnalysis &analysis,
                Callees &callees)
      : nest(nest), space(space), analysis(analysis), callees(callees) {}

  Sharing run(IterationSpace::Assumptions &assumed);

private:
  Accesses take(function_ref<bool(const Access &)> test) const;
  bool tryScalar(const Access &write);
  void separatePrivates();
  bool isReadBack(const Access &write) const;
  bool isPromised(const Access &write, const Access &other) const;
  void findIndices(IterationSpace::Assumptions &assumed);

  NestOp nest;
  IterationSpace &space;
  MemoryAnalysis &analysis;
  Callees &callees;
  /// In the order of the code.
  Accesses shared;
  Sharing sharing;
};
} // namespace

Accesses SharingFinder::take(function_ref<bool(const Access &)> test) const {
  Accesses taken;
  llvm::copy_if(shared, std::back_inserter(taken), test);
  return taken;
}

/// Takes the scalar that `write` assigns for private, or for an accumulation.
bool SharingFinder::tryScalar(const Access &write) {
  Value scalar = getAssignedScalar(write.op);
  if (!scalar || isDefinedIn(scalar, nest) || write.root.isOptional ||
      !isa<fir::ReferenceType>(scalar.getType()))
    return false;
  Accesses own =
      take([&](const Access &each) { return mayOverlap(write, each); });
  if (llvm::any_of(own,
                   [&](const Access &each) { return each.address != scalar; }))
    return false;

  if (isDefinedFirst(nest, own)) {
    if (!isDeadAfter(nest, scalar, analysis)) {
      // An element may not exist, where the nest has no trips.
      if (!write.path.empty() || write.root.kind == Root::Kind::Pointee)
        return false;
      Accesses uniform;
      space.getSharedAccesses(&uniform);
      if (!isAlwaysDefined(nest, own) &&
          llvm::none_of(uniform, [&](const Access &each) {
            return each.address == scalar;
          }))
        return false;
      sharing.lastValues.push_back(scalar);
    }
    sharing.privates.push_back(scalar);
    return true;
  }

  std::optional<Accumulation> accumulation = Accumulation::match(own);
  if (!accumulation || !write.path.empty())
    return false;
  if (accumulation->rounds() && !nest->hasAttr(marks::reduces) &&
      !allowsFastMath(nest, arith::FastMathFlags::reassoc))
    sharing.obstacle = "the terms of " + write.describe() +
                       " keep their order without REDUCE or -ffast-math";
  sharing.accumulations.push_back(*accumulation);
  return true;
}

void SharingFinder::separatePrivates() {
  DenseSet<const void *> seen;
  for (const Access &write : take(std::mem_fn(&Access::isWrite))) {
    auto isInStorage = [&](const Access &each) {
      return each.root.storage == write.root.storage;
    };
    if (write.root.allocation && seen.insert(write.root.storage).second &&
        isScratch(nest, take(isInStorage), analysis)) {
      sharing.privates.push_back(write.root.allocation);
      llvm::erase_if(shared, isInStorage);
    } else if (llvm::any_of(
                   shared,
                   [&](const Access &each) { return each.op == write.op; }) &&
               tryScalar(write)) {
      llvm::erase_if(shared, [&](const Access &each) {
        return each.address == write.address;
      });
    }
  }
}

/// Whether an iteration may read what it has written by `write`.
bool SharingFinder::isReadBack(const Access &write) const {
  if (!getAssignedScalar(write.op))
    return true;
  Operation *repeater = write.op;
  for (Operation *op = write.op->getParentOp(); op != nest;
       op = op->getParentOp())
    if (!isa<fir::IfOp>(op))
      repeater = op;
  return llvm::any_of(shared, [&](const Access &other) {
    return (!other.isWrite || !getAssignedScalar(other.op)) &&
           mayOverlap(write, other) &&
           (&write < &other || repeater->isAncestor(other.op));
  });
}

/// Whether the two are known not to race, whatever their subscripts.
bool SharingFinder::isPromised(const Access &write, const Access &other) const {
  NestOp own = nest;
  if (!own.getUnordered() || own->hasAttr(marks::reduces))
    return false;
  // What one iteration of DO CONCURRENT reads, it has defined itself or no
  // other defines (Fortran 2018, 11.1.7.5).
  if (isDoNest(own))
    return !other.isWrite || (!isReadBack(write) && !isReadBack(other));
  auto isPlanned = [&](const Access &each) {
    if (!own->hasAttr(marks::pieces))
      return each.op->hasAttr(marks::statement) &&
             each.op->getParentOfType<NestOp>() == own;
    auto slot = each.root.allocation
                    ? each.root.allocation.getDefiningOp<fir::AllocaOp>()
                    : nullptr;
    return each.address && (!slot || slot.getUniqName());
  };
  return isPlanned(write) && (!other.isWrite || isPlanned(other));
}

void SharingFinder::findIndices(IterationSpace::Assumptions &assumed) {
  auto isKnown = [&](const Access &write, const Access &other) {
    return isPromised(write, other);
  };
  for (const Access &access : shared) {
    if (access.isWrite && !access.address)
      sharing.obstacle = "what it changes is not known";
    // The subscripts of joined columns prove nothing.
    else if (access.isWrite && nest->hasAttr(marks::joined) &&
             !isKnown(access, access))
      sharing.obstacle = "its iterations share " + access.describe();
  }
  if (!sharing.obstacle.empty())
    return;
  // With nothing left to compare, the size of the nest does not matter.
  bool isSettled = llvm::all_of(shared, [&](const Access &access) {
    return !access.isWrite || (!isDoNest(nest) && isKnown(access, access));
  });
  std::optional<DependenceGraph> graph =
      isSettled ? DependenceGraph() : space.getGraph(shared, &assumed, isKnown);
  if (!graph || assumed.size() > tuning::maxGuardClauses) {
    sharing.obstacle = "it has too many accesses to compare";
    return;
  }
  for (unsigned index : llvm::seq(nest.getRank()))
    if (llvm::all_of(graph->getEdges(), [&](const Dependence &edge) {
          return edge.distances[index].isZero();
        }))
      sharing.indices.push_back(index);
  if (sharing.indices.empty())
    sharing.obstacle = "its iterations may depend on each other: " +
                       graph->getEdges().front().reason;
}

Sharing SharingFinder::run(IterationSpace::Assumptions &assumed) {
  sharing.obstacle = findObstacle(nest, callees);
  if (!sharing.obstacle.empty())
    return sharing;
  shared = analysis.getAccesses(nest);
  llvm::erase_if(shared, [](const Access &each) {
    // The assignment of a number reads nothing.
    return movesStack(each.op) || (!each.isWrite && getAssignedScalar(each.op));
  });
  for (Access &access : shared)
    callees.refine(access, analysis);
  space.getVariation().assumeWrites(take(std::mem_fn(&Access::isWrite)));
  for (Access &access : shared)
    access = space.describe(access);
  separatePrivates();
  if (sharing.obstacle.empty())
    findIndices(assumed);
  return sharing;
}

Sharing parallel::findSharing(NestOp nest, IterationSpace &space,
                              MemoryAnalysis &analysis, Callees &callees,
                              IterationSpace::Assumptions &assumed) {
  return SharingFinder(nest, space, analysis, callees).run(assumed);
}
