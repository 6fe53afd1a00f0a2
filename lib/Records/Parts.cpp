//===- Parts.cpp - Free and duplicate the parts of records ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Each type gets one procedure that frees its parts, and one that duplicates
// them.
//
//===----------------------------------------------------------------------===//

#include "Parts.h"
#include "spruce/Analysis/OwnedParts.h"
#include "spruce/Flang/Conventions/Names.h"

using namespace mlir;
using namespace spruce;

namespace {
enum class Action { Free, Duplicate };
} // namespace

static void visitObjects(CodeBuilder &builder, Action action, Type type,
                         Value address, Value count);

static void visitAllocatable(Described part, Action action) {
  if (action == Action::Free)
    return part.free();
  // spruce-check-allocations looks at the result.
  part.builder.callRoutine("__spruce_duplicate", {part.address, part.rank},
                           part.builder.getI64Type());
  part.duplicateParts();
}

/// How many of `parts`, from the first on, are neighbours that are handled
/// alike: they have descriptors of one size, and no parts of their own.
static size_t countAlike(ArrayRef<OwnedPart> parts) {
  unsigned rank = fir::getBoxRank(parts.front().type);
  unsigned nextField = parts.front().field;
  return parts
      .take_while([&](const OwnedPart &part) {
        return part.field == nextField++ &&
               fir::isa_trivial(part.elementType) &&
               fir::getBoxRank(part.type) == rank;
      })
      .size();
}

static void visitComponents(CodeBuilder &builder, Action action,
                            fir::RecordType type, Value record) {
  fir::RecordType::TypeList fields = type.getTypeList();
  SmallVector<OwnedPart> parts = getOwnedParts(type);
  auto getPart = [&](size_t number) -> Value {
    Value field = builder.make<fir::FieldIndexOp>(
        fir::FieldType::get(builder.getContext()),
        fields[parts[number].field].first, type, ValueRange());
    return builder.make<fir::CoordinateOp>(
        builder.getRefType(parts[number].type), record, field);
  };
  for (size_t next = 0; next < parts.size(); ++next) {
    if (const OwnedPart &nested = parts[next]; !nested.isAllocatable) {
      if (ownsStorage(nested.elementType))
        visitObjects(builder, action, nested.elementType, getPart(next),
                     builder.index(nested.count));
      continue;
    }
    Value part = getPart(next);
    size_t count = countAlike(ArrayRef(parts).drop_front(next));
    if (count < tuning::shortestComponentRun) {
      visitAllocatable(Described(builder, part), action);
      continue;
    }
    Type index = builder.getIndexType();
    Value first = builder.convert(index, part);
    Value stride =
        builder.subtract(builder.convert(index, getPart(next + 1)), first);
    builder.forEach(
        builder.index(0), builder.index(count - 1), 1, [&](Value number) {
          Value address = builder.add(first, builder.multiply(number, stride));
          visitAllocatable(
              Described(builder, builder.convert(part.getType(), address)),
              action);
        });
    next += count - 1;
  }
}

static func::FuncOp getProcedure(CodeBuilder &builder, Action action,
                                 fir::RecordType type) {
  std::string name = flang::makeGeneratedName(
      action == Action::Free ? "free" : "duplicate", type);
  if (func::FuncOp known = builder.getNamedFunction(name))
    return known;
  Type objects = builder.getRefType(builder.getVarLenSeqTy(type));
  func::FuncOp procedure = builder.createFunction(
      builder.loc, name,
      builder.getFunctionType({objects, builder.getIndexType()}, {}));
  fir::factory::setInternalLinkage(procedure);

  OpBuilder atEnd = OpBuilder::atBlockEnd(procedure.addEntryBlock());
  CodeBuilder body(func::ReturnOp::create(atEnd, builder.loc));
  body.forEach(body.index(0), body.add(procedure.getArgument(1), -1), 1,
               [&](Value number) {
                 Value record = body.make<fir::CoordinateOp>(
                     body.getRefType(type), procedure.getArgument(0), number);
                 visitComponents(body, action, type, record);
               });
  return procedure;
}

static void visitObjects(CodeBuilder &builder, Action action, Type type,
                         Value address, Value count) {
  if (!ownsStorage(type))
    return;
  func::FuncOp procedure =
      getProcedure(builder, action, cast<fir::RecordType>(type));
  builder.make<fir::CallOp>(
      procedure,
      ValueRange{builder.convert(procedure.getArgumentTypes()[0], address),
                 builder.toIndex(count)});
}

bool spruce::canUseRecordRoutines(ModuleOp module) {
  // A device's module has been filtered, and takes no new procedures.
  auto offload = dyn_cast<omp::OffloadModuleInterface>(*module);
  return canUseEmbeddedRoutines(module) &&
         !(offload && offload.getIsTargetDevice());
}

void spruce::emitFreeParts(CodeBuilder &builder, Type type, Value address,
                           Value count) {
  visitObjects(builder, Action::Free, type, address, count);
}

void spruce::emitDuplicateParts(CodeBuilder &builder, Type type, Value address,
                                Value count) {
  visitObjects(builder, Action::Duplicate, type, address, count);
}

void spruce::guardRuntimeCall(CodeBuilder &builder, fir::CallOp call,
                              Value isHandled, function_ref<void()> finish,
                              function_ref<void()> afterRuntime) {
  call->setAttr(marks::fallback, builder.getUnitAttr());
  auto getSuccess = [&] {
    return llvm::map_to_vector<4>(call.getResultTypes(), [&](Type type) {
      return builder.integer(type, 0);
    });
  };
  auto handled = [&] {
    if (finish)
      finish();
    return getSuccess();
  };
  auto declined = [&] {
    builder.moveHere(call);
    if (afterRuntime)
      builder.when(call.getNumResults() == 0
                       ? builder.boolean(true)
                       : builder.equal(call.getResult(0), getSuccess()[0]),
                   afterRuntime);
    return Values(call.getResults());
  };
  builder.wrap(call, [&] {
    return builder.choose(isHandled, call.getResultTypes(), handled, declined);
  });
}

Described::Described(CodeBuilder &builder, Value descriptor)
    : builder(builder),
      elementType(fir::getFortranElementType(descriptor.getType())),
      rank(builder.index(
          fir::getBoxRank(fir::unwrapRefType(descriptor.getType())))) {
  if (!fir::isBoxAddress(descriptor.getType())) {
    Value slot = builder.createTemporary(builder.loc, descriptor.getType());
    builder.store(descriptor, slot);
    descriptor = slot;
  }
  address = descriptor;
}

Value Described::getData() {
  return builder.callRoutine("__spruce_data", address,
                             builder.getRefType(builder.getI8Type()));
}

Value Described::getCount() {
  return builder.callRoutine("__spruce_count", {address, rank},
                             builder.getI64Type());
}

void Described::freeParts() {
  if (!ownsStorage(elementType))
    return;
  Value data = getData();
  emitFreeParts(builder, elementType, data, getCount());
}

void Described::duplicateParts() {
  if (!ownsStorage(elementType))
    return;
  Value data = getData();
  emitDuplicateParts(builder, elementType, data, getCount());
}

void Described::free() {
  freeParts();
  builder.callRoutine("__spruce_free", address);
}
