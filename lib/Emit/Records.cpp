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
  // spruce-check-allocations looks at the result.
  part.builder.callRoutine("__spruce_duplicate", {part.address, part.rank},
                           part.builder.getI64Type());
  part.duplicateParts();
}

/// How many of `parts`, from the first on, are allocatables that are handled
/// alike: they have descriptors of one size, and no parts of their own.
static size_t countAlike(ArrayRef<std::pair<std::string, Type>> parts) {
  unsigned rank = fir::getBoxRank(parts.front().second);
  return parts
      .take_while([&](const auto &part) {
        return fir::isAllocatableType(part.second) &&
               fir::isa_trivial(fir::getFortranElementType(part.second)) &&
               fir::getBoxRank(part.second) == rank;
      })
      .size();
}

static void visitComponents(CodeBuilder &builder, Action action,
                            fir::RecordType type, Value record) {
  // A loop over a run of components keeps the code for a wide type short.
  constexpr size_t shortestRun = 8;
  fir::RecordType::TypeList parts = type.getTypeList();
  auto getPart = [&](size_t number) -> Value {
    Value field = builder.make<fir::FieldIndexOp>(
        fir::FieldType::get(builder.getContext()), parts[number].first, type,
        ValueRange());
    return builder.make<fir::CoordinateOp>(
        builder.getRefType(parts[number].second), record, field);
  };
  for (size_t next = 0; next < parts.size(); ++next) {
    Type partType = parts[next].second;
    Type element = fir::unwrapSequenceType(partType);
    if (!fir::isAllocatableType(partType)) {
      auto array = dyn_cast<fir::SequenceType>(partType);
      if (fir::isRecordWithAllocatableMember(element))
        visitObjects(builder, action, element, getPart(next),
                     builder.index(array ? array.getConstantArraySize() : 1));
      continue;
    }
    Value part = getPart(next);
    size_t count = countAlike(ArrayRef(parts).drop_front(next));
    if (count < shortestRun) {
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
