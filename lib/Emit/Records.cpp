//===- Records.cpp - Records with allocatable parts -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Each type gets one procedure that frees its parts, and one that duplicates
// them.
//
//===----------------------------------------------------------------------===//

#include "spruce/Emit/Records.h"
#include "flang/Optimizer/Builder/Runtime/Stop.h"
#include "mlir/Dialect/OpenMP/OpenMPDialect.h"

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
  CodeBuilder &builder = part.builder;
  Value isDone =
      builder.askRoutine("__spruce_duplicate", {part.address, part.rank});
  builder.when(builder.negate(isDone), [&] {
    fir::runtime::genReportFatalUserError(
        builder, builder.loc, "out of memory for the copy of a component");
  });
  part.duplicateParts();
}

static void visitComponents(CodeBuilder &builder, Action action,
                            fir::RecordType type, Value record) {
  for (auto [name, partType] : type.getTypeList()) {
    bool isAllocatable = fir::isAllocatableType(partType);
    Type element = fir::unwrapSequenceType(partType);
    if (!isAllocatable && !fir::isRecordWithAllocatableMember(element))
      continue;
    Value field = builder.make<fir::FieldIndexOp>(
        fir::FieldType::get(builder.getContext()), name, type, ValueRange());
    Value part = builder.make<fir::CoordinateOp>(builder.getRefType(partType),
                                                 record, field);
    auto array = dyn_cast<fir::SequenceType>(partType);
    if (isAllocatable)
      visitAllocatable(Described(builder, part), action);
    else
      visitObjects(builder, action, element, part,
                   builder.index(array ? array.getConstantArraySize() : 1));
  }
}

static func::FuncOp getProcedure(CodeBuilder &builder, Action action,
                                 fir::RecordType type) {
  std::string name = (action == Action::Free ? "_QQfree" : "_QQduplicate") +
                     type.getName().str();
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
  if (!fir::isRecordWithAllocatableMember(type))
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

Described::Described(CodeBuilder &builder, Value descriptor)
    : builder(builder),
      elementType(fir::getFortranElementType(descriptor.getType())),
      rank(builder.index(
          fir::getBoxRank(fir::unwrapRefType(descriptor.getType())))) {
  if (!fir::isBoxAddress(descriptor.getType())) {
    Value slot = builder.createTemporary(builder.loc, descriptor.getType());
    builder.make<fir::StoreOp>(descriptor, slot);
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
  if (!fir::isRecordWithAllocatableMember(elementType))
    return;
  Value data = getData();
  emitFreeParts(builder, elementType, data, getCount());
}

void Described::duplicateParts() {
  if (!fir::isRecordWithAllocatableMember(elementType))
    return;
  Value data = getData();
  emitDuplicateParts(builder, elementType, data, getCount());
}

void Described::free() {
  freeParts();
  builder.callRoutine("__spruce_free", address);
}
