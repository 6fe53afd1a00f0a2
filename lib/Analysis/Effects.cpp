//===- Effects.cpp - The accesses that an operation makes -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "flang/Optimizer/HLFIR/HLFIROps.h"
#include "spruce/Analysis/MemoryAnalysis.h"
#include "spruce/Analysis/Values.h"
#include "spruce/Dialect/SpruceOps.h"
#include "spruce/Flang/Conventions/RuntimeCall.h"

using namespace mlir;
using namespace spruce;

static void addHidden(SmallVectorImpl<Access> &list, Operation *op, Root root,
                      bool isWrite) {
  list.push_back({root, {}, {}, op, isWrite});
}

static void addAnything(SmallVectorImpl<Access> &list, Operation *op,
                        bool isWrite = true) {
  addHidden(list, op, {Root::Kind::Unknown}, isWrite);
}

static void addCaptured(SmallVectorImpl<Access> &list, Operation *op,
                        bool isWrite) {
  Root captured{Root::Kind::AnyCaptured};
  // A pointer may be associated with one of them.
  captured.isCaptured = captured.isTarget = true;
  addHidden(list, op, captured, isWrite);
}

static void addReach(SmallVectorImpl<Access> &list, Operation *call,
                     const CallSummary::Reach &reach, bool isWrite,
                     const ModuleFacts &facts) {
  if (reach.pointees || reach.everything) {
    Root pointees{Root::Kind::Pointee};
    pointees.isTarget = true;
    addHidden(list, call, pointees, isWrite);
  }
  if (reach.everything) {
    addHidden(list, call, {Root::Kind::AnyGlobal}, isWrite);
    addCaptured(list, call, isWrite);
    return;
  }
  for (StringAttr name : reach.globals) {
    Root root{Root::Kind::Global, name.getAsOpaquePointer()};
    root.isTarget = facts.isTarget(name);
    addHidden(list, call, root, isWrite);
  }
}

static bool isAddress(Type type) {
  return fir::isa_ref_type(type) || fir::isa_box_type(type);
}

/// Whether a runtime call can touch memory beyond the arguments that it is
/// given: what an earlier call was given, or what a derived type leads to.
static bool runtimeReachesFurther(fir::CallOp call) {
  flang::RuntimeCall routine(call);
  if (routine.has(flang::ReachesFurther))
    return true;
  return llvm::any_of(call.getArgs(), [&](Value argument) {
    Type type = stripConversions(argument).getType();
    if (routine.has(flang::Unlisted) &&
        isa<fir::BaseBoxType>(fir::unwrapRefType(type)))
      return true;
    return fir::isPointerType(type) || fir::isPolymorphicType(type) ||
           isa<fir::RecordType>(fir::getFortranElementType(type));
  });
}

/// An array element can stand for the rest of its array.
static void widenToSequence(Access &access) {
  auto &path = access.path;
  if (!path.empty() && path.back().kind == PathStep::Kind::Substring)
    path.pop_back();
  if (!path.empty() && path.back().kind == PathStep::Kind::Element)
    for (Subscript &subscript : path.back().subscripts)
      subscript = {};
}

void MemoryAnalysis::addCallAccesses(fir::CallOp call,
                                     SmallVectorImpl<Access> &list) {
  using Flags = fir::FortranProcedureFlagsEnum;
  Flags flags = call.getProcedureAttrs().value_or(Flags::none);
  bool isPure = bitEnumContainsAny(flags, Flags::pure);
  bool isElemental = bitEnumContainsAny(flags, Flags::elemental);
  bool isRuntime = facts.callsRuntime(call);
  const CallSummary &summary = facts.getSummary(call);
  // A lock or a barrier brings in other threads' stores, to any variable.
  if ((isRuntime && runtimeReachesFurther(call)) ||
      (summary.synchronizes &&
       call->getParentOfType<ModuleOp>()->hasAttr("omp.version")))
    return addAnything(list, call);

  for (auto [number, argument] : llvm::enumerate(call.getArgOperands())) {
    Type type = argument.getType();
    if (isa<TupleType>(fir::unwrapRefType(type)) ||
        isa<fir::BoxProcType>(type)) {
      addCaptured(list, call, !isPure);
    } else if (isAddress(type)) {
      Access access = getAccess(argument);
      access.op = call;
      access.isWrite = call->hasAttr(marks::writesLast)
                           ? number + 1 == call.getNumOperands()
                           : !facts.onlyReads(call, number);
      // A pure procedure has an explicit interface, which the types follow.
      bool isScalar =
          isElemental || (isPure && fir::isa_ref_type(type) &&
                          !isa<fir::SequenceType, fir::CharacterType>(
                              fir::unwrapRefType(type)));
      if (!isScalar && !isRuntime && !isa<fir::BaseBoxType>(type))
        widenToSequence(access);
      list.push_back(access);
    }
  }
  addReach(list, call, summary.touched, /*isWrite=*/false, facts);
  addReach(list, call, summary.written, /*isWrite=*/true, facts);
}

Value spruce::getVariableOfOrderedAssignment(Operation *op) {
  if (!isa<hlfir::YieldOp>(op))
    return nullptr;
  auto assign = dyn_cast<hlfir::RegionAssignOp>(op->getParentOp());
  bool isLeft = assign ? op->getParentRegion() == &assign.getLhsRegion()
                       : isa<hlfir::ElementalAddrOp>(op->getParentOp());
  return isLeft ? op->getOperand(0) : nullptr;
}

/// Whether `op` calls a pure function through a binding. A character result is
/// left out, since the call writes it as an argument.
static bool isPureFunctionBinding(Operation *op) {
  auto dispatch = dyn_cast<fir::DispatchOp>(op);
  return dispatch && op->getNumResults() == 1 &&
         fir::hasProcedureAttr<fir::FortranProcedureFlagsEnum::pure>(
             dispatch.getProcedureAttrsAttr()) &&
         llvm::none_of(op->getResultTypes(), llvm::IsaPred<fir::BoxCharType>);
}

/// The scalars between which `variable` picks, as MERGE does; or else itself.
static SmallVector<Value, 2> getChoices(Value variable) {
  auto declare = variable.getDefiningOp<hlfir::DeclareOp>();
  auto select =
      declare ? declare.getMemref().getDefiningOp<arith::SelectOp>() : nullptr;
  if (!select || hlfir::Entity(variable).isArray() ||
      !llvm::all_of(select->getOperands().drop_front(), [](Value choice) {
        return isa_and_nonnull<hlfir::DesignateOp, hlfir::DeclareOp,
                               hlfir::AssociateOp>(choice.getDefiningOp());
      }))
    return {variable};
  return {select.getTrueValue(), select.getFalseValue()};
}

void MemoryAnalysis::addAccesses(Operation *op, SmallVectorImpl<Access> &list) {
  auto add = [&](Value address, bool isWrite) -> Access & {
    Access &access = list.emplace_back(getAccess(address));
    access.op = op;
    access.isWrite = isWrite;
    return access;
  };
  auto readOperands = [&] {
    for (Value operand : op->getOperands()) {
      if (isAddress(operand.getType()) ||
          isa<hlfir::ExprType>(operand.getType()))
        for (Value choice : getChoices(operand))
          add(choice, false);
      // A function's result is read in the storage that it is lent from.
      if (auto lent = operand.getDefiningOp<hlfir::AsExprOp>();
          lent && lent.isMove() && matchPattern(lent.getMustFree(), m_Zero()))
        add(lent.getVar(), false);
    }
  };

  auto assignTo = [&](Value variable) {
    add(variable, true);
    Type type = variable.getType();
    if (fir::isPolymorphicType(type) ||
        !facts.hasNoUserCode(hlfir::getFortranElementType(type)))
      addAnything(list, op);
  };

  if (isa<fir::LoadOp, fir::StoreOp>(op)) {
    Value address = op->getOperands().back();
    Access &access = add(address, isa<fir::StoreOp>(op));
    access.isDescriptor = fir::isBoxAddress(address.getType());
    if (access.root.isVolatile)
      addAnything(list, op);
  } else if (auto call = dyn_cast<fir::CallOp>(op)) {
    addCallAccesses(call, list);
  } else if (isPureFunctionBinding(op)) {
    readOperands();
    addAnything(list, op, /*isWrite=*/false);
  } else if (auto assign = dyn_cast<hlfir::AssignOp>(op)) {
    readOperands();
    assignTo(assign.getLhs());
  } else if (Value variable = getVariableOfOrderedAssignment(op)) {
    assignTo(variable);
  } else if (isa<LLVM::MemcpyOp, LLVM::MemmoveOp>(op)) {
    add(op->getOperand(0), true);
    add(op->getOperand(1), false);
  } else if (auto copy = dyn_cast<fir::CopyOp>(op)) {
    add(copy.getSource(), false);
    add(copy.getDestination(), true);
  } else if (auto save = dyn_cast<fir::SaveResultOp>(op)) {
    add(save.getMemref(), true);
  } else if (auto destroy = dyn_cast<hlfir::DestroyOp>(op)) {
    add(destroy.getExpr(), true);
    if (destroy.getFinalize())
      addAnything(list, op);
  } else if (isa<hlfir::EndAssociateOp, fir::FreeMemOp>(op)) {
    add(op->getOperand(0), true);
  } else if (auto copy = dyn_cast<hlfir::CopyOutOp>(op)) {
    if (Value variable = copy.getVar())
      add(variable, true);
    // It frees the copy, which counts as a view of the original.
    auto copyIn = copy.getWasCopied().getDefiningOp<hlfir::CopyInOp>();
    copyIn ? void(add(copyIn.getVar(), true)) : addAnything(list, op);
  } else if (auto sweep = dyn_cast_or_null<SweepOp>(op->getParentOp());
             sweep && op == sweep.getAddress().front().getTerminator()) {
    add(op->getOperand(0), true);
  } else if (auto reduce = dyn_cast<ReduceOp>(op)) {
    if (reduce.getInto())
      add(reduce.getInto(), true);
  } else if (isa<hlfir::ApplyOp, hlfir::YieldElementOp, hlfir::AssociateOp,
                 hlfir::AsExprOp, hlfir::YieldOp, YieldOp, IntrinsicOp>(op)) {
    readOperands();
  } else if (op->getNumRegions() != 0 &&
             !isa<fir::FIROpsDialect, hlfir::hlfirDialect, SpruceDialect>(
                 op->getDialect())) {
    // A directive's region does not show all that it does: ATOMIC stores what
    // it yields, and a barrier brings in the stores of other threads.
    addAnything(list, op);
  } else if (auto concurrent = dyn_cast<fir::DoConcurrentLoopOp>(op)) {
    for (Value variable : concurrent.getLocalVars())
      add(variable, false);
    for (Value variable : concurrent.getReduceVars())
      add(variable, true);
  } else if (op->hasTrait<OpTrait::HasRecursiveMemoryEffects>() ||
             isa<hlfir::DeclareOp, hlfir::ParentComponentOp, fir::DummyScopeOp,
                 fir::AllocaOp, fir::AllocMemOp, hlfir::ForallIndexOp,
                 hlfir::OrderedAssignmentTreeOpInterface,
                 hlfir::ElementalAddrOp, fir::FirEndOp, fir::DoConcurrentOp>(
                 op)) {
    return;
  } else if (auto interface = dyn_cast<MemoryEffectOpInterface>(op)) {
    SmallVector<MemoryEffects::EffectInstance> effects;
    interface.getEffects(effects);
    for (const MemoryEffects::EffectInstance &effect : effects) {
      if (isa<MemoryEffects::Allocate>(effect.getEffect()))
        continue;
      bool isWrite = !isa<MemoryEffects::Read>(effect.getEffect());
      if (Value address = effect.getValue())
        add(address, isWrite);
      else
        addAnything(list, op, isWrite);
    }
    for (Value operand : op->getOperands())
      if (isa<hlfir::ExprType>(operand.getType()) && !effects.empty())
        add(operand, false);
  } else {
    addAnything(list, op);
  }
}

template <typename IsInside>
static void dropScratch(SmallVectorImpl<Access> &list, IsInside isInside) {
  llvm::erase_if(list, [&](const Access &access) {
    Value allocation = access.root.allocation;
    return allocation && isInside(allocation.getParentRegion());
  });
}

SmallVector<Access, 0> MemoryAnalysis::getAccesses(Operation *op) {
  SmallVector<Access, 0> list;
  op->walk([&](Operation *inner) { addAccesses(inner, list); });
  dropScratch(
      list, [&](Region *home) { return op->isAncestor(home->getParentOp()); });
  return list;
}

SmallVector<Access, 0> MemoryAnalysis::getAccesses(Region &region) {
  SmallVector<Access, 0> list;
  region.walk([&](Operation *inner) { addAccesses(inner, list); });
  dropScratch(list, [&](Region *home) { return region.isAncestor(home); });
  return list;
}

/// Unlike `getAccesses`, quick for the long expressions that mostly only read.
static bool mayWrite(Operation *op) {
  return op
      ->walk([](Operation *inner) {
        bool onlyReads =
            isa<fir::LoadOp, hlfir::ElementalOp, hlfir::DeclareOp>(inner) ||
            (inner->getNumRegions() == 0 && !isa<YieldOp>(inner) &&
             isMemoryEffectFree(inner));
        return onlyReads ? WalkResult::advance() : WalkResult::interrupt();
      })
      .wasInterrupted();
}

bool MemoryAnalysis::canSink(Operation *op, Operation *destination) {
  if (op->getNextNode() == destination)
    return true;
  bool writes = mayWrite(op);
  std::optional<SmallVector<Access, 0>> own;
  for (Operation *other = op->getNextNode(); other != destination;
       other = other->getNextNode()) {
    if (!writes && !mayWrite(other))
      continue;
    SmallVector<Access, 0> others = getAccesses(other);
    if (!own && !others.empty())
      own = getAccesses(op);
    if (own && mayConflict(*own, others))
      return false;
  }
  return true;
}

bool MemoryAnalysis::canSinkInto(Operation *op, Operation *destination) {
  if (!canSink(op, destination))
    return false;
  if (!mayWrite(destination) && !mayWrite(op))
    return true;
  SmallVector<Access, 0> inside = getAccesses(destination);
  llvm::erase_if(inside, [&](const Access &access) {
    return access.isWrite && isa<YieldOp>(access.op) &&
           access.op->getParentOp() == destination;
  });
  return !mayConflict(getAccesses(op), inside);
}
