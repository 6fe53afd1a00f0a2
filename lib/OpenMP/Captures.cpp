//===- Captures.cpp - Values that a target region takes in ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "spruce/OpenMP/Captures.h"
#include "Support.h"
#include "flang/Optimizer/Support/InternalNames.h"
#include "mlir/IR/Matchers.h"
#include "mlir/Transforms/RegionUtils.h"

using namespace mlir;
using namespace spruce;
using Flags = omp::ClauseMapFlags;

Value openmp::getMapAddress(OpBuilder &builder, Location loc, Value variable) {
  if (isa<fir::BaseBoxType>(variable.getType()))
    return fir::BoxAddrOp::create(builder, loc, variable);
  return variable;
}

static Value addMap(fir::FirOpBuilder &builder, omp::TargetOp target,
                    Value variable, StringRef name, bool byCopy) {
  OpBuilder::InsertionGuard guard(builder);
  builder.setInsertionPoint(target);
  Location loc = target.getLoc();
  Value address = openmp::getMapAddress(builder, loc, variable);
  Value map = omp::MapInfoOp::create(
      builder, loc, address.getType(), address,
      fir::unwrapRefType(address.getType()),
      byCopy ? Flags::implicit : Flags::implicit | Flags::to | Flags::from,
      byCopy ? omp::VariableCaptureKind::ByCopy
             : omp::VariableCaptureKind::ByRef,
      Value(), ValueRange(), ArrayAttr(), ValueRange(), FlatSymbolRefAttr(),
      builder.getStringAttr(name));
  auto clauses = cast<omp::BlockArgOpenMPOpInterface>(*target);
  unsigned position =
      clauses.getMapBlockArgsStart() + clauses.numMapBlockArgs();
  target.getMapVarsMutable().append(map);
  return target.getRegion().insertArgument(position, variable.getType(), loc);
}

Value openmp::mapImplicitly(fir::FirOpBuilder &builder, omp::TargetOp target,
                            Value variable, StringRef name) {
  return addMap(builder, target, variable, name, /*byCopy=*/false);
}

Value openmp::passByValue(fir::FirOpBuilder &builder, omp::TargetOp target,
                          Value value, StringRef name) {
  OpBuilder::InsertionGuard guard(builder);
  Location loc = target.getLoc();
  builder.setInsertionPoint(target);
  Value slot = builder.createTemporary(loc, value.getType());
  fir::StoreOp::create(builder, loc, value, slot);
  Value inside = addMap(builder, target, slot, name, /*byCopy=*/true);
  builder.setInsertionPointToStart(&target.getRegion().front());
  return fir::LoadOp::create(builder, loc, inside);
}

static bool isScalar(Type type) {
  return fir::isa_trivial(type) || isa<fir::BoxProcType>(type);
}

/// Whether `op` yields the same inside, with no need of the host's memory.
static bool isRecomputable(Operation *op) {
  if (!op || op->getNumRegions() != 0)
    return false;
  if (isa<fir::DummyScopeOp>(op))
    return true;
  // A procedure that is named must be the device's own.
  if (isa<fir::EmboxProcOp>(op))
    return true;
  return isMemoryEffectFree(op) &&
         llvm::all_of(op->getOperandTypes(), [](Type type) {
           return isScalar(type) || isa<fir::FieldType>(type);
         });
}

/// Finds the members of a host's tuple of variables that `user` needs.
static void findUsedMembers(OpOperand &use, llvm::BitVector &used,
                            DenseSet<Operation *> &visited) {
  Operation *user = use.getOwner();
  if (auto member = dyn_cast<fir::CoordinateOp>(user)) {
    APInt index;
    if (!matchPattern(member.getCoor().front(), m_ConstantInt(&index)))
      used.set();
    else if (isUsed(member))
      used.set(index.getZExtValue());
    return;
  }
  auto call = dyn_cast<fir::CallOp>(user);
  func::FuncOp callee =
      call && call.getCallee()
          ? SymbolTable::lookupNearestSymbolFrom<func::FuncOp>(
                call, *call.getCallee())
          : nullptr;
  if (!callee || callee.isExternal())
    used.set();
  else if (visited.insert(callee).second)
    for (OpOperand &next : callee.getArgument(use.getOperandNumber()).getUses())
      findUsedMembers(next, used, visited);
}

namespace {
class Capturer {
public:
  Capturer(fir::FirOpBuilder &builder, omp::TargetOp target)
      : builder(builder), target(target), loc(target.getLoc()) {}

  LogicalResult run() {
    llvm::SetVector<Value> outsiders;
    getUsedValuesDefinedAbove(target.getRegion(), outsiders);
    OpBuilder::InsertionGuard guard(builder);
    builder.setInsertionPointToStart(&target.getRegion().front());
    SmallVector<Value> insiders;
    for (Value outsider : outsiders)
      insiders.push_back(capture(outsider));
    for (auto [outsider, insider] : llvm::zip(outsiders, insiders))
      replaceAllUsesInRegionWith(outsider, insider, target.getRegion());
    return failure(failed);
  }

private:
  Value capture(Value outsider) {
    if (!inside.contains(outsider))
      inside.map(outsider, bringIn(outsider));
    return inside.lookup(outsider);
  }

  Value bringIn(Value outsider) {
    Operation *producer = outsider.getDefiningOp();
    Type type = outsider.getType();
    if (isRecomputable(producer)) {
      for (Value operand : producer->getOperands())
        capture(operand);
      builder.clone(*producer, inside);
      return inside.lookup(outsider);
    }
    if (auto declare = dyn_cast_if_present<hlfir::DeclareOp>(producer)) {
      redeclare(declare);
      return inside.lookup(outsider);
    }
    if (isScalar(type))
      return openmp::passByValue(builder, target, outsider, "");
    if (isa<fir::BoxCharType>(type))
      return capture(declareString(outsider));
    Type pointee = fir::dyn_cast_ptrEleTy(type);
    if (auto tuple = dyn_cast_if_present<TupleType>(pointee))
      return rebuildHostTuple(outsider, tuple);
    if (isa<fir::BaseBoxType>(type) ||
        (pointee && !fir::hasDynamicSize(pointee)))
      return openmp::mapImplicitly(builder, target, outsider, "");
    emitError(loc) << "a target region cannot take in a value of type " << type;
    failed = true;
    return outsider;
  }

  bool isOnlyLoaded(hlfir::DeclareOp declare) {
    return llvm::all_of(declare->getUsers(), [&](Operation *user) {
      return isa<fir::LoadOp>(user) || !target->isProperAncestor(user);
    });
  }

  /// Maps a variable, and declares it inside with its bounds and length.
  void redeclare(hlfir::DeclareOp declare) {
    auto variable = cast<fir::FortranVariableOpInterface>(*declare);
    Value original = declare.getOriginalBase();
    Value address;
    if (variable.isParameter() &&
        declare.getMemref().getDefiningOp<fir::AddrOfOp>())
      address = capture(declare.getMemref());
    else
      address = addMap(
          builder, target, original,
          fir::NameUniquer::deconstruct(declare.getUniqName()).second.name,
          fir::isa_trivial(fir::unwrapRefType(original.getType())) &&
              isOnlyLoaded(declare));
    Value shape = declare.getShape() ? capture(declare.getShape()) : Value();
    SmallVector<Value> lengths;
    for (Value length : declare.getTypeparams())
      lengths.push_back(capture(length));
    auto copy = hlfir::DeclareOp::create(
        builder, declare.getLoc(), address, declare.getUniqName(), shape,
        lengths, /*dummy_scope=*/nullptr, /*storage=*/nullptr,
        /*storage_offset=*/0, declare.getFortranAttrsAttr());
    inside.map(declare.getResults(), copy.getResults());
  }

  Value declareString(Value string) {
    OpBuilder::InsertionGuard guard(builder);
    builder.setInsertionPoint(target);
    auto parts = fir::UnboxCharOp::create(
        builder, loc,
        builder.getRefType(cast<fir::BoxCharType>(string.getType()).getEleTy()),
        builder.getIndexType(), string);
    return hlfir::DeclareOp::create(builder, loc, parts.getResult(0), ".string",
                                    /*shape=*/nullptr, parts.getResult(1))
        .getBase();
  }

  Value getMemberAddress(Value tuple, Type member, unsigned index) {
    Type address = isa<fir::ReferenceType>(member)
                       ? Type(fir::LLVMPointerType::get(member))
                       : builder.getRefType(member);
    return fir::CoordinateOp::create(
        builder, loc, address, tuple,
        builder.createIntegerConstant(loc, builder.getI32Type(), index));
  }

  /// An internal procedure finds its host's variables in a tuple of addresses
  /// and descriptors.
  Value rebuildHostTuple(Value tuple, TupleType type) {
    llvm::BitVector used(type.size());
    DenseSet<Operation *> visited;
    for (OpOperand &use : tuple.getUses())
      if (target->isProperAncestor(use.getOwner()))
        findUsedMembers(use, used, visited);

    Value copy = fir::AllocaOp::create(builder, loc, type);
    for (unsigned index : used.set_bits()) {
      Type member = type.getType(index);
      Value outsider;
      {
        OpBuilder::InsertionGuard guard(builder);
        builder.setInsertionPoint(target);
        outsider = fir::LoadOp::create(builder, loc,
                                       getMemberAddress(tuple, member, index));
      }
      Value insider = capture(outsider);
      fir::StoreOp::create(builder, loc, insider,
                           getMemberAddress(copy, member, index));
    }
    return copy;
  }

  fir::FirOpBuilder &builder;
  omp::TargetOp target;
  Location loc;
  IRMapping inside;
  bool failed = false;
};
} // namespace

LogicalResult openmp::captureOutsiders(fir::FirOpBuilder &builder,
                                       omp::TargetOp target) {
  return Capturer(builder, target).run();
}
