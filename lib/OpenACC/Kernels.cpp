//===- Kernels.cpp - Cut a construct into target regions ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The teams of a GPU cannot wait for each other, so each shared nest that is a
// statement of the construct is a kernel of its own. The TARGET DATA around the
// kernels has the clauses, and the kernels' own maps are all implicit.
//
//===----------------------------------------------------------------------===//

#include "../OpenMP/Regions/MapClauses.h"
#include "Compute.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "spruce/Flang/Conventions/Names.h"
#include "spruce/OpenMP/Captures.h"

using namespace mlir;
using namespace spruce;
using namespace spruce::openacc;
using Flags = omp::ClauseMapFlags;

omp::MapInfoOp openacc::makeMap(CodeBuilder &builder, Value variable,
                                StringRef name, Flags flags, ValueRange bounds,
                                int64_t more) {
  Value address = openmp::getMapAddress(builder, builder.loc, variable);
  auto map = builder.make<omp::MapInfoOp>(
      address.getType(), address, fir::unwrapRefType(address.getType()), flags,
      omp::VariableCaptureKind::ByRef, Value(), ValueRange(), ArrayAttr(),
      bounds, FlatSymbolRefAttr(), builder.getStringAttr(name));
  map->setAttr(openmp::openACCAttribute, builder.getI64IntegerAttr(more));
  return map;
}

void openacc::addMap(CodeBuilder &builder, const Compute &compute,
                     Variable variable, Flags flags) {
  CodeBuilder::Detour detour(builder);
  omp::TargetDataOp data = compute.data;
  builder.moveTo(data);
  data.getMapVarsMutable().append(
      makeMap(builder, variable.getOriginalBase(),
              flang::getSourceName(variable.getUniqName()), flags)
          .getResult());
}

namespace {
/// Neighbouring operations that become one target region.
struct Kernel {
  enum class Kind {
    /// They do nothing.
    Idle,
    /// One thread runs them, and starts the others for any shared nest.
    Serial,
    /// They are array statements, which threads may share.
    Arrays,
    /// They are one shared nest, which all of a GPU can run.
    Nest,
  };

  Kind kind;
  SmallVector<Operation *> ops;
};

class KernelEmitter {
public:
  KernelEmitter(CodeBuilder &builder, const Compute &compute, const Plan &plan)
      : builder(builder), compute(compute), plan(plan), data(compute.data),
        body(data.getRegion().front()) {
    for (const SharedNest &nest : plan.nests)
      shared.insert(nest.loops.front());
  }

  LogicalResult run(bool forGPU) {
    for (Operation &op : llvm::make_early_inc_range(body))
      if (op.hasTrait<OpTrait::ConstantLike>())
        op.moveBefore(data);
    for (const Kernel &kernel : findKernels())
      makeTarget(kernel);
    for (const SharedNest &nest : plan.nests)
      shareNest(builder, nest, forGPU && alone.contains(nest.loops.front()));
    for (Variable variable : getOuterVariables(data))
      placeVariable(variable);
    for (auto target : body.getOps<omp::TargetOp>()) {
      Block &entry = target.getRegion().front();
      for (Operation *slot : openmp::getHoistedTemporaries(target))
        slot->moveBefore(&entry, entry.begin());
      if (failed(openmp::captureOutsiders(target)))
        return failure();
      repairMaps(target);
    }
    if (data.getMapVars().empty()) {
      builder.moveTo(data);
      openmp::inlineConstruct(builder, data);
    }
    return success();
  }

private:
  static bool isIdle(Operation *op) {
    return isa<Variable>(op) || wouldOpBeTriviallyDead(op);
  }

  static bool isArrayAssignment(Operation *op) {
    auto assign = dyn_cast<hlfir::AssignOp>(op);
    return assign ? Entity(assign.getLhs()).isArray()
                  : isa<hlfir::WhereOp, hlfir::ForallOp, hlfir::RegionAssignOp>(
                        op);
  }

  Kernel::Kind classify(ArrayRef<Operation *> statement) {
    SmallVector<Operation *> active = llvm::filter_to_vector(
        statement, [](Operation *op) { return !isIdle(op); });
    if (active.empty())
      return Kernel::Kind::Idle;
    // The second stores the last value of the DO variable.
    if (active.size() == 2 && shared.contains(active.front()))
      return Kernel::Kind::Nest;
    if (compute.kind == Compute::Kind::Kernels &&
        llvm::any_of(active, isArrayAssignment) &&
        llvm::none_of(active, [](Operation *op) {
          return isa<fir::DoLoopOp, fir::IfOp, fir::DoConcurrentOp,
                     scf::ExecuteRegionOp, fir::CallOp>(op) ||
                 isConstruct(op);
        }))
      return Kernel::Kind::Arrays;
    return Kernel::Kind::Serial;
  }

  /// Each region gets the host's descriptors, so one that the construct may
  /// change ties all its code together. A nest may do so in its own copies.
  bool changesDescriptor() {
    return llvm::any_of(getOuterVariables(data), [&](Variable variable) {
      return Entity(variable.getBase()).isMutableBox() &&
             llvm::any_of(getUsers(variable, data), [&](Operation *user) {
               return !isa<fir::LoadOp, fir::IsPresentOp>(user) &&
                      (!isa<hlfir::AssignOp>(user) ||
                       compute.copies.contains(variable)) &&
                      !shared.contains(body.findAncestorOpInBlock(*user));
             });
    });
  }

  /// Cuts the code wherever no value is passed on.
  SmallVector<Kernel> findKernels() {
    SmallVector<Kernel> kernels;
    SmallVector<Operation *> statement, idle;
    Operation *last = changesDescriptor() ? body.back().getPrevNode() : nullptr;
    for (Operation &op : body.without_terminator()) {
      statement.push_back(&op);
      for (Operation *user : op.getUsers())
        if (user = body.findAncestorOpInBlock(*user);
            !last || last->isBeforeInBlock(user))
          last = user;
      if (last && op.isBeforeInBlock(last))
        continue;
      Kernel::Kind kind = classify(statement);
      if (kind == Kernel::Kind::Idle) {
        idle.append(statement);
      } else if (kind != Kernel::Kind::Nest && !kernels.empty() &&
                 kernels.back().kind == kind) {
        kernels.back().ops.append(statement);
      } else {
        kernels.push_back({kind, statement});
      }
      statement.clear();
    }
    for (Operation *op : llvm::reverse(idle))
      op->erase();
    return kernels;
  }

  void makeTarget(const Kernel &kernel) {
    builder.moveTo(kernel.ops.front());
    builder.loc = data.getLoc();
    omp::TargetOperands clauses;
    clauses.ifExpr = data.getIfExpr();
    openmp::enterConstruct(builder, builder.make<omp::TargetOp>(clauses));
    if (kernel.kind == Kernel::Kind::Arrays) {
      openmp::enterConstruct(builder,
                             builder.make<omp::TeamsOp>(omp::TeamsOperands()));
      openmp::enterConstruct(builder, builder.make<omp::WorkdistributeOp>());
    }
    for (Operation *op : kernel.ops) {
      builder.moveHere(op);
      if (kernel.kind == Kernel::Kind::Nest)
        alone.insert(op);
    }
  }

  /// Whether a scalar cannot be a kernel's argument: its value passes from one
  /// kernel to the next, or teams update it together.
  bool needsMemory(Variable variable) {
    SmallVector<Operation *> users = getUsers(variable, data);
    return !llvm::all_of(users, llvm::IsaPred<fir::LoadOp>) &&
           llvm::any_of(users, [&](Operation *user) {
             return isConstruct(user) ||
                    body.findAncestorOpInBlock(*user) !=
                        body.findAncestorOpInBlock(*users.front());
           });
  }

  void placeVariable(Variable variable) {
    if (plan.ownScalars.contains(variable)) {
      if (!needsMemory(variable))
        return;
      builder.moveTo(data);
      addMap(builder, compute,
             privatize(builder, variable, data, /*keepsValue=*/true).variable,
             Flags::to);
    } else if (compute.requiresPresence && !isScalar(variable) &&
               !Entity(variable.getBase()).isParameter() &&
               !compute.listed.contains(variable) &&
               !compute.copies.contains(variable) &&
               !compute.molds.contains(variable) &&
               !flang::isGenerated(variable.getUniqName())) {
      addMap(builder, compute, variable, Flags::present | Flags::implicit);
    }
  }

  /// Capturing follows OpenMP's defaults.
  void repairMaps(omp::TargetOp target) {
    for (unsigned i = 0; i < target.getMapVars().size(); ++i) {
      auto map = openmp::getMap(target.getMapVars()[i]);
      auto variable = openmp::getMappedVariable(map).getDefiningOp<Variable>();
      if (!variable)
        continue;
      bool isOwn = plan.ownScalars.contains(variable);
      map.setMapCaptureType(isOwn ? omp::VariableCaptureKind::ByCopy
                                  : omp::VariableCaptureKind::ByRef);
      map.setMapType(isOwn ? Flags::implicit
                           : Flags::implicit | Flags::to | Flags::from);
      if (compute.uncreated.contains(variable)) {
        map.setMapType(Flags::implicit);
        map->setAttr(openmp::openACCAttribute,
                     builder.getI64IntegerAttr(runtime::LookUp));
      } else if (compute.onDevice.contains(variable)) {
        passAsDeviceAddress(target, i--);
      }
    }
  }

  static void passAsDeviceAddress(omp::TargetOp target, unsigned number) {
    auto clauses = openmp::getClauses(target);
    Block &entry = target.getRegion().front();
    BlockArgument old = clauses.getMapBlockArgs()[number];
    old.replaceAllUsesWith(
        entry.insertArgument(clauses.getHasDeviceAddrBlockArgsStart() +
                                 clauses.numHasDeviceAddrBlockArgs(),
                             old.getType(), old.getLoc()));
    entry.eraseArgument(old.getArgNumber());
    target.getHasDeviceAddrVarsMutable().append(target.getMapVars()[number]);
    target.getMapVarsMutable().erase(number);
  }

  CodeBuilder &builder;
  const Compute &compute;
  const Plan &plan;
  omp::TargetDataOp data;
  Block &body;
  /// The outermost loops of the shared nests, and the code of their kernels.
  DenseSet<Operation *> shared, alone;
};
} // namespace

LogicalResult openacc::emitKernels(CodeBuilder &builder, const Compute &compute,
                                   const Plan &plan, bool forGPU) {
  return KernelEmitter(builder, compute, plan).run(forGPU);
}
