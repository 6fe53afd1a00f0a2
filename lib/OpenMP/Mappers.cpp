//===- Mappers.cpp - Functions that map one object ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Mappers.h"
#include "Maps.h"
#include "spruce/Analysis/Values.h"

using namespace mlir;
using namespace spruce;
using namespace spruce::openmp;

/// The parameters of a `runtime::Mapper`.
enum Parameter { List, Begin, End, MapFlags };

/// The mangled name of a mapper's variable. Lowering's own mappers have none.
static StringRef getVariableName(omp::DeclareMapperOp declaration) {
  for (Operation *user : declaration.getRegion().getArgument(0).getUsers())
    if (auto declare = dyn_cast<hlfir::DeclareOp>(user))
      return declare.getUniqName();
  return "";
}

bool spruce::openmp::isUserMapper(omp::DeclareMapperOp declaration) {
  return !getVariableName(declaration).empty();
}

/// The address just past an array or a scalar of derived type.
static Value getEnd(ModuleBuilder &builder, Location loc, Value address) {
  Type type = fir::unwrapRefType(address.getType());
  auto array = dyn_cast<fir::SequenceType>(type);
  Type element = fir::unwrapSequenceType(type);
  Value elements = builder.createConvert(
      loc,
      builder.getRefType(fir::SequenceType::get(
          {fir::SequenceType::getUnknownExtent()}, element)),
      address);
  return builder.toAddress(
      loc, fir::CoordinateOp::create(
               builder, loc, builder.getRefType(element), elements,
               builder.getInt(loc, array ? array.getConstantArraySize() : 1)));
}

Mappers::Mappers(ModuleBuilder &builder) : builder(builder) {
  for (auto declaration : builder.module.getOps<omp::DeclareMapperOp>())
    if (declaration.getSymName().ends_with("_omp_default_mapper") &&
        isUserMapper(declaration))
      userDefaults.push_back(declaration);
  // So that the declaration in an inner scope comes later, and wins.
  llvm::sort(userDefaults, [](omp::DeclareMapperOp a, omp::DeclareMapperOp b) {
    return getVariableName(a).count('F') < getVariableName(b).count('F');
  });
}

void Mappers::setScope(func::FuncOp function) {
  std::string here = getScopePrefix(function) + 'F';
  std::vector<Operation *> visible;
  for (omp::DeclareMapperOp declaration : userDefaults) {
    StringRef name = getVariableName(declaration);
    StringRef owner = name.take_front(name.find_first_of("BE"));
    if (!owner.contains('F') || StringRef(here).starts_with(owner.str() + 'F'))
      visible.push_back(declaration);
  }
  scope = &scopes[visible];
  for (Operation *op : visible) {
    auto declaration = cast<omp::DeclareMapperOp>(op);
    scope->userDefaults[declaration.getType()] = declaration;
  }
}

func::FuncOp Mappers::get(Type type, FlatSymbolRefAttr name) {
  if (name)
    if (auto named =
            builder.symbols.lookup<omp::DeclareMapperOp>(name.getAttr());
        named && isUserMapper(named))
      return getUsers(named);
  if (fir::RecordType record = getRecord(type))
    if (omp::DeclareMapperOp declaration = scope->userDefaults.lookup(record))
      return getUsers(declaration);
  return getStructural(type);
}

func::FuncOp Mappers::startFunction(Location loc, StringRef name) {
  Type address = builder.getAddressType();
  func::FuncOp function =
      builder.addFunction(loc, "__spruce_mapper_" + name,
                          {address, address, address, builder.getI64Type()});
  builder.setInsertionPointToStart(function.addEntryBlock());
  builder.setInsertionPoint(func::ReturnOp::create(builder, loc));
  return function;
}

func::FuncOp Mappers::getUsers(omp::DeclareMapperOp declaration) {
  if (func::FuncOp built = scope->users.lookup(declaration))
    return built;
  OpBuilder::InsertionGuard guard(builder);
  Location loc = declaration.getLoc();
  func::FuncOp function = startFunction(loc, declaration.getSymName());
  scope->users[declaration] = function;

  Block &body = declaration.getRegion().front();
  Value object = builder.createConvert(loc, body.getArgument(0).getType(),
                                       function.getArgument(Begin));
  IRMapping mapping;
  mapping.map(body.getArgument(0), object);
  for (Operation &op : body.without_terminator())
    builder.clone(op, mapping);
  Operation *clauses = builder.clone(body.back(), mapping);
  MapEmitter emitter(builder, *this, function.getArgument(List), object,
                     function.getArgument(MapFlags));
  for (Value map : clauses->getOperands())
    emitter.emit(map.getDefiningOp<omp::MapInfoOp>());
  eraseWithOperands(clauses);
  failed |= emitter.hasFailed();
  return function;
}

bool Mappers::needsMapper(Type component) {
  if (isa<fir::BaseBoxType>(component))
    return fir::isAllocatableType(component);
  return getRecord(component) && get(component);
}

func::FuncOp Mappers::getStructural(Type type, ArrayAttr movement) {
  fir::RecordType record = getRecord(type);
  if (!record)
    return nullptr;
  std::pair<Type, Attribute> key = {record, movement};
  if (auto built = scope->structural.find(key);
      built != scope->structural.end())
    return built->second;

  OpBuilder::InsertionGuard guard(builder);
  Location loc = builder.module.getLoc();
  // A recursive type finds its own mapper here while that is being built.
  func::FuncOp function = startFunction(loc, record.getName());
  scope->structural[key] = function;
  Value maps = function.getArgument(List),
        flags = function.getArgument(MapFlags);
  Value object = builder.createConvert(loc, builder.getRefType(record),
                                       function.getArgument(Begin));
  MapEmitter emitter(builder, *this, maps, object, flags);

  auto getFlags = [&](std::int64_t directions) -> Value {
    if (directions & runtime::From)
      return flags;
    return arith::OrIOp::create(builder, loc, flags,
                                builder.getInt(loc, runtime::Unchanged));
  };
  auto getNeed = [&](unsigned index) {
    return movement ? getDirections(movement[index])
                    : runtime::To | runtime::From;
  };
  std::int64_t ownNeed = 0;
  for (auto [index, field] : llvm::enumerate(record.getTypeList()))
    if (!movement || !needsMapper(field.second))
      ownNeed |= getNeed(index);
  Value ownFlags = getFlags(ownNeed);

  // A component with a mapper of its own decides which of its bytes move.
  Value firstByte = function.getArgument(Begin);
  auto mapBytesUpTo = [&](Value end) {
    builder.call(loc, "__spruce_map_bytes", {maps, firstByte, end, ownFlags});
  };
  bool followsAny = false;
  for (auto [index, field] : llvm::enumerate(record.getTypeList())) {
    Type component = field.second;
    if (!needsMapper(component))
      continue;
    followsAny = true;
    if (getNeed(index) == 0)
      continue;
    Value address = fir::CoordinateOp::create(
        builder, loc, builder.getRefType(component), object,
        ArrayRef<fir::IntOrValue>(builder.getI32IntegerAttr(index)));
    auto parts = movement ? dyn_cast<ArrayAttr>(movement[index]) : nullptr;
    func::FuncOp inner =
        parts ? getStructural(component, parts) : get(component);
    Value innerFlags = getFlags(getNeed(index));
    if (isa<fir::BaseBoxType>(component)) {
      builder.call(
          loc, "__spruce_map_component",
          {maps, builder.toAddress(loc, address),
           builder.getInt(loc, builder.getSize(component)), innerFlags,
           inner ? builder.addressOf(loc, inner) : builder.getNull(loc)});
      continue;
    }
    mapBytesUpTo(builder.toAddress(loc, address));
    emitter.emitWhole(loc, address, innerFlags, inner);
    firstByte = getEnd(builder, loc, address);
  }
  mapBytesUpTo(function.getArgument(End));

  if (!followsAny) {
    builder.symbols.erase(function);
    function = scope->structural[key] = nullptr;
  }
  return function;
}
