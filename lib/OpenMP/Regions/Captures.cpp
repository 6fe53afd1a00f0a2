//===- Captures.cpp - Values that a target region takes in ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#define GEN_PASS_DEF_CAPTUREOUTSIDERS
#include "spruce/OpenMP/Captures.h"
#include "Constructs.h"
#include "mlir/Transforms/RegionUtils.h"
#include "spruce/Analysis/CallGraph.h"
#include "spruce/Flang/Conventions/Names.h"
#include "spruce/OpenMP/Passes.h"

using namespace mlir;
using namespace spruce;
using namespace spruce::openmp;
using Flags = omp::ClauseMapFlags;

Value openmp::getMapAddress(OpBuilder &builder, Location location,
                            Value variable) {
  if (isa<fir::BaseBoxType>(variable.getType()))
    return fir::BoxAddrOp::create(builder, location, variable);
  return variable;
}

static Value addMap(omp::TargetOp target, Value variable, StringRef name,
                    bool byCopy) {
  CodeBuilder builder(target);
  Value address = getMapAddress(builder, builder.loc, variable);
  Value map = builder.make<omp::MapInfoOp>(
      address.getType(), address, fir::unwrapRefType(address.getType()),
      byCopy ? Flags::implicit : Flags::implicit | Flags::to | Flags::from,
      byCopy ? omp::VariableCaptureKind::ByCopy
             : omp::VariableCaptureKind::ByRef,
      Value(), ValueRange(), ArrayAttr(), ValueRange(), FlatSymbolRefAttr(),
      builder.getStringAttr(name));
  auto clauses = getClauses(target);
  unsigned position =
      clauses.getMapBlockArgsStart() + clauses.numMapBlockArgs();
  target.getMapVarsMutable().append(map);
  return target.getRegion().insertArgument(position, variable.getType(),
                                           builder.loc);
}

Value openmp::mapImplicitly(omp::TargetOp target, Value variable,
                            StringRef name) {
  return addMap(target, variable, name, /*byCopy=*/false);
}

Value openmp::passByValue(omp::TargetOp target, Value value, StringRef name) {
  CodeBuilder builder(target);
  Value inside = addMap(target, builder.spill(value), name, /*byCopy=*/true);
  builder.setInsertionPointToStart(&target.getRegion().front());
  return builder.load(inside);
}

static bool isScalar(Type type) {
  return fir::isa_trivial(type) || isa<fir::BoxProcType>(type);
}

/// Whether `op` yields the same inside, with no need of the host's memory.
static bool isRecomputable(Operation *op) {
  if (!op || op->getNumRegions() != 0)
    return false;
  // A procedure that is named must be the device's own.
  if (isa<fir::DummyScopeOp, fir::EmboxProcOp>(op))
    return true;
  return isMemoryEffectFree(op) &&
         llvm::all_of(op->getOperandTypes(), [](Type type) {
           return isScalar(type) || isa<fir::FieldType>(type);
         });
}

/// Finds the members of a host's tuple of variables that `use` needs.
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
  explicit Capturer(omp::TargetOp target) : builder(target), target(target) {}

  LogicalResult run() {
    llvm::SetVector<Value> outsiders;
    getUsedValuesDefinedAbove(target.getRegion(), outsiders);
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
      return passByValue(target, outsider, "");
    if (isa<fir::BoxCharType>(type))
      return capture(declareString(outsider));
    Type pointee = fir::dyn_cast_ptrEleTy(type);
    if (auto tuple = dyn_cast_if_present<TupleType>(pointee))
      return rebuildHostTuple(outsider, tuple);
    if (isa<fir::BaseBoxType>(type) ||
        (pointee && !fir::hasDynamicSize(pointee)))
      return mapImplicitly(target, outsider, "");
    emitError(builder.loc) << "a target region cannot take in a value of type "
                           << type;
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
      address =
          addMap(target, original, flang::getSourceName(declare.getUniqName()),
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
    CodeBuilder before(target);
    auto parts = before.make<fir::UnboxCharOp>(
        before.getRefType(cast<fir::BoxCharType>(string.getType()).getEleTy()),
        before.getIndexType(), string);
    return before
        .make<hlfir::DeclareOp>(parts.getResult(0), ".string",
                                /*shape=*/nullptr, parts.getResult(1))
        .getBase();
  }

  static Value getMemberAddress(CodeBuilder &builder, Value tuple, Type member,
                                unsigned index) {
    Type address = isa<fir::ReferenceType>(member)
                       ? Type(fir::LLVMPointerType::get(member))
                       : builder.getRefType(member);
    return builder.make<fir::CoordinateOp>(
        address, tuple, builder.integer(builder.getI32Type(), index));
  }

  /// An internal procedure finds its host's variables in a tuple of addresses
  /// and descriptors.
  Value rebuildHostTuple(Value tuple, TupleType type) {
    llvm::BitVector used(type.size());
    DenseSet<Operation *> visited;
    for (OpOperand &use : tuple.getUses())
      if (target->isProperAncestor(use.getOwner()))
        findUsedMembers(use, used, visited);

    CodeBuilder before(target);
    Value copy = builder.make<fir::AllocaOp>(type);
    for (unsigned index : used.set_bits()) {
      Type member = type.getType(index);
      Value insider =
          capture(before.load(getMemberAddress(before, tuple, member, index)));
      builder.store(insider, getMemberAddress(builder, copy, member, index));
    }
    return copy;
  }

  CodeBuilder builder;
  omp::TargetOp target;
  IRMapping inside;
  bool failed = false;
};
} // namespace

LogicalResult openmp::captureOutsiders(omp::TargetOp target) {
  return Capturer(target).run();
}

/// Lowering gives one name to a variable's recipes for PRIVATE and for LOCAL,
/// and may make either recipe twice. A symbol table takes no duplicate names.
static void separateRecipes(ModuleOp module) {
  auto rename = [](StringAttr name) {
    return StringAttr::get(name.getContext(), name.strref() + "_local");
  };
  for (auto recipe : module.getOps<fir::LocalitySpecifierOp>())
    recipe.setSymNameAttr(rename(recipe.getSymNameAttr()));
  for (auto loop : collect<fir::DoConcurrentLoopOp>(module))
    if (ArrayAttr names = loop.getLocalSymsAttr())
      loop.setLocalSymsAttr(ArrayAttr::get(
          module.getContext(),
          llvm::map_to_vector(names, [&](Attribute name) -> Attribute {
            return SymbolRefAttr::get(
                rename(cast<SymbolRefAttr>(name).getRootReference()));
          })));
  DenseSet<StringAttr> seen;
  for (Operation &op : llvm::make_early_inc_range(*module.getBody()))
    if (isa<fir::LocalitySpecifierOp, omp::PrivateClauseOp>(op) &&
        !seen.insert(SymbolTable::getSymbolName(&op)).second)
      op.erase();
}

LogicalResult openmp::captureOutsiders(ModuleOp module) {
  separateRecipes(module);
  bool hasFailed = false;
  for (omp::TargetOp target : collect<omp::TargetOp>(module))
    hasFailed |= failed(captureOutsiders(target));
  return failure(hasFailed);
}

namespace {
struct CaptureOutsiders : spruce::impl::CaptureOutsidersBase<CaptureOutsiders> {
  void runOnOperation() override {
    if (failed(captureOutsiders(getOperation())))
      signalPassFailure();
  }
};
} // namespace
