//===- Effects.cpp - What host code and target regions touch --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Effects.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "spruce/Analysis/OwnedParts.h"
#include "spruce/Flang/Conventions/RuntimeCall.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace spruce;
using namespace spruce::openmp;
using flang::Role;

Effects::Effects(ModuleOp module, const ModuleFacts &facts)
    : facts(facts), memory(facts) {
  for (auto declaration : module.getOps<omp::DeclareMapperOp>())
    if (isUserMapper(declaration))
      typesWithMappers.insert(declaration.getType());
}

/// The handle of an input or output statement is the address of no variable.
static bool isAddress(Value value) {
  Role role = flang::RuntimeCall(value.getDefiningOp()).getRole();
  return fir::conformsWithPassByRef(value.getType()) && role != Role::StartIO &&
         role != Role::StartPrinting && role != Role::StartFlush;
}

/// Whether `op` touches only its operands, beside what its regions touch.
static bool isTransparent(Operation *op) {
  if (auto assign = dyn_cast<hlfir::RegionAssignOp>(op))
    return assign.getUserDefinedAssignment().empty();
  return op->getNumRegions() != 0 &&
         (isConstruct(op) ||
          isa<hlfir::OrderedAssignmentTreeOpInterface, hlfir::ElementalAddrOp,
              fir::DoLoopOp, fir::IfOp, fir::IterWhileOp, fir::DoConcurrentOp,
              fir::DoConcurrentLoopOp, hlfir::ElementalOp,
              scf::ExecuteRegionOp>(op));
}

/// Leaves out the regions of a transparent `op`, which the caller visits.
void Effects::addAccesses(Operation *op, Accesses &list) {
  auto addOperands = [&](bool isWrite) {
    for (Value operand :
         llvm::make_filter_range(op->getOperands(), isAddress)) {
      list.push_back(memory.getAccess(operand));
      list.back().op = op;
      list.back().isWrite = isWrite;
    }
  };
  flang::RuntimeCall call(op);
  if (isTransparent(op) || isa<omp::AtomicReadOp, omp::AtomicWriteOp>(op)) {
    addOperands(/*isWrite=*/true);
  } else if (call.has(flang::DoesIO) && !call.has(flang::FollowsItems)) {
    addOperands(!call.is(Role::Output));
  } else if (!isa<omp::MapInfoOp, omp::MapBoundsOp, omp::TerminatorOp,
                  omp::YieldOp, omp::BarrierOp, fir::UnreachableOp,
                  BranchOpInterface, func::ReturnOp, LLVM::StackSaveOp,
                  LLVM::StackRestoreOp>(op)) {
    llvm::append_range(list, memory.getAccesses(op));
  }
}

/// Subscripts from different statements cannot be compared.
static void forgetSubscripts(Accesses &list) {
  for (Access &access : list)
    access.forgetSubscripts();
}

Accesses Effects::getSubscriptedAccesses(Region &region) {
  Accesses list;
  region.walk<WalkOrder::PreOrder>([&](Operation *op) {
    addAccesses(op, list);
    return isTransparent(op) ? WalkResult::advance() : WalkResult::skip();
  });
  return list;
}

Accesses Effects::getAccesses(Region &region) {
  Accesses list = getSubscriptedAccesses(region);
  forgetSubscripts(list);
  return list;
}

const Accesses &Effects::getRegionAccesses(omp::TargetOp target) {
  std::unique_ptr<Accesses> &list = regionAccesses[target];
  if (list)
    return *list;
  list = std::make_unique<Accesses>(getAccesses(target.getRegion()));

  // A path from a mapped variable is the same path from the host's.
  DenseMap<Value, Value> hostViews;
  for (auto [operand, parameter] :
       llvm::zip(target.getMapVars(), getClauses(target).getMapBlockArgs())) {
    Value variable = getMappedVariable(getMap(operand));
    if (Access outside = memory.getAccess(variable);
        llvm::all_of(outside.path,
                     [](const PathStep &step) {
                       return step.kind == PathStep::Kind::Element;
                     }) &&
        outside.path.size() == memory.getAccess(parameter).path.size())
      hostViews[parameter] = outside.root.view;
  }
  for (Access &access : *list)
    if (Value view = hostViews.lookup(access.root.view))
      access.root.view = view;
  return *list;
}

template <typename Op>
static StringRef findBlockingClause(Op construct) {
  if constexpr (!std::is_same_v<Op, omp::TargetDataOp>)
    if (construct.getNowait() || !construct.getDependVars().empty())
      return "has a NOWAIT or DEPEND clause";
  if (construct.getDevice() || construct.getIfExpr())
    return "has a DEVICE or IF clause";
  for (Value operand : construct.getMapVars())
    if (omp::bitEnumContainsAny(getMap(operand).getMapType(),
                                omp::ClauseMapFlags::always))
      return "maps with ALWAYS";
  return "";
}

void Effects::addToSummary(Operation *op, Summary &summary) {
  auto addRead = [&](Value variable) {
    for (Access &access : getFootprint(variable)) {
      access.op = op;
      summary.accesses.push_back(access);
    }
  };
  StringRef reason =
      llvm::TypeSwitch<Operation *, StringRef>(op)
          .Case<omp::TargetOp, omp::TargetDataOp, omp::TargetEnterDataOp,
                omp::TargetExitDataOp, omp::TargetUpdateOp>(
              [&](auto construct) {
                for (Value operand : op->getOperands()) {
                  auto map = getMap(operand);
                  if (map && !travelsByValue(map))
                    summary.maps.push_back(map);
                  else if (map || isAddress(operand))
                    addRead(map ? getMappedVariable(map) : operand);
                }
                return findBlockingClause(construct);
              })
          .Case<omp::MapInfoOp, omp::MapBoundsOp, omp::TerminatorOp>(
              [](auto) { return ""; })
          .Default([&](Operation *) {
            addAccesses(op, summary.accesses);
            if (isConstruct(op))
              return "may synchronize with other threads";
            auto call = dyn_cast<fir::CallOp>(op);
            return call && mayUseOpenMP(call)
                       ? "calls a procedure that may use the device"
                       : "";
          });
  if (!reason.empty() && !summary.obstacle) {
    summary.obstacle = op;
    summary.reason = reason;
  }
}

const Effects::Summary &Effects::summarize(Operation *root) {
  std::unique_ptr<Summary> &summary = summaries[root];
  if (summary)
    return *summary;
  summary = std::make_unique<Summary>();
  root->walk<WalkOrder::PreOrder>([&](Operation *op) {
    addToSummary(op, *summary);
    if (auto target = dyn_cast<omp::TargetOp>(op)) {
      summary->regions.push_back(target);
      return WalkResult::skip();
    }
    return WalkResult::advance();
  });
  llvm::erase_if(summary->accesses, isInquiry);
  forgetSubscripts(summary->accesses);
  return *summary;
}

Accesses Effects::getFootprint(Value variable) {
  Accesses footprint = {memory.getAccess(variable)};
  if (fir::isPointerType(variable.getType()) ||
      hasUserMapper(variable.getType())) {
    Root pointee{Root::Kind::Pointee};
    pointee.isTarget = true;
    footprint.push_back({pointee});
  }
  forgetSubscripts(footprint);
  return footprint;
}

Accesses Effects::select(ArrayRef<Access> accesses, Value variable) {
  Accesses footprint = getFootprint(variable), selected;
  for (const Access &access : accesses)
    if (mayOverlapAny(access, footprint))
      selected.push_back(access);
  return selected;
}

bool Effects::hasUserMapper(Type type) {
  if (typesWithMappers.empty())
    return false;
  llvm::SetVector<Type> parts;
  parts.insert(fir::getFortranElementType(type));
  for (unsigned i = 0; i < parts.size(); ++i)
    if (auto record = dyn_cast<fir::RecordType>(parts[i]))
      for (auto &[name, component] : record.getTypeList())
        parts.insert(fir::getFortranElementType(component));
  return llvm::any_of(
      parts, [&](Type part) { return typesWithMappers.contains(part); });
}

namespace {
/// An access, as the components that lead to it from some object.
struct Use {
  ArrayRef<PathStep> path;
  bool isWrite, isInquiry;
};
} // namespace

static Attribute getMovement(Type type, MutableArrayRef<Use> uses) {
  Builder builder(type.getContext());
  int64_t directions = 0;
  bool isUsedWhole = false;
  for (Use &use : uses) {
    use.path = use.path.drop_until([](const PathStep &step) {
      return step.kind == PathStep::Kind::Component;
    });
    // An object's descriptor lies in its parent.
    if (use.isInquiry && use.path.empty())
      continue;
    isUsedWhole |= use.path.empty();
    directions |= runtime::To | (use.isWrite ? runtime::From : 0);
  }
  auto record = dyn_cast<fir::RecordType>(fir::getFortranElementType(type));
  if (directions == 0 || isUsedWhole || !record || !ownsStorage(record))
    return builder.getI64IntegerAttr(directions);

  SmallVector<Attribute> components;
  for (auto &[name, component] : record.getTypeList()) {
    SmallVector<Use> inner;
    for (const Use &use : uses)
      if (!use.path.empty() &&
          cast<StringAttr>(use.path.front().selector) == name)
        inner.push_back({use.path.drop_front(), use.isWrite, use.isInquiry});
    components.push_back(getMovement(component, inner));
  }
  return builder.getArrayAttr(components);
}

Attribute Effects::getMovement(Value variable, ArrayRef<Access> accesses) {
  Access whole = memory.getAccess(variable);
  bool startsAtVariable = llvm::none_of(whole.path, [](const PathStep &step) {
    return step.kind == PathStep::Kind::Component;
  });
  Accesses selected = select(accesses, variable);
  SmallVector<Use> uses;
  for (const Access &access : selected) {
    if (startsAtVariable && access.root.view == whole.root.view)
      uses.push_back({access.path, access.isWrite, isInquiry(access)});
    else
      uses.push_back({{}, access.isWrite, /*isInquiry=*/false});
  }
  // Even an unused variable goes in, since another thread may find it present.
  Attribute movement = ::getMovement(variable.getType(), uses);
  return isa<ArrayAttr>(movement)
             ? movement
             : Builder(variable.getContext())
                   .getI64IntegerAttr(getDirections(movement) | runtime::To);
}
