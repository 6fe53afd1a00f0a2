//===- Mappers.cpp - Functions that map one object ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Maps.h"
#include "spruce/Flang/Conventions/Names.h"
#include "spruce/Support/Sizes.h"

using namespace mlir;
using namespace spruce;
using namespace spruce::openmp;

/// The parameters of a `runtime::Mapper`.
enum Parameter { List, Begin, End, MapFlags };

/// The address just past an array or a scalar of derived type.
static Value getEnd(CodeBuilder &builder, Value address) {
  Type type = fir::unwrapRefType(address.getType());
  auto array = dyn_cast<fir::SequenceType>(type);
  return builder.toAddress(
      builder.addressAt(address, fir::unwrapSequenceType(type),
                        array ? array.getConstantArraySize() : 1));
}

static StringRef getOwner(omp::DeclareMapperOp declaration) {
  return flang::getScopeOfVariable(getMapperVariable(declaration));
}

Mappers::Mappers(CodeBuilder &builder) : builder(builder) {
  for (auto declaration : builder.getModule().getOps<omp::DeclareMapperOp>())
    if (flang::isDefaultMapper(declaration.getSymName()) &&
        isUserMapper(declaration))
      userDefaults.push_back(declaration);
  // A declaration in an inner scope comes later, and so wins.
  llvm::sort(userDefaults, [](omp::DeclareMapperOp a, omp::DeclareMapperOp b) {
    return flang::getScopeDepth(getOwner(a)) <
           flang::getScopeDepth(getOwner(b));
  });
}

void Mappers::setScope(func::FuncOp function) {
  std::string here = flang::getScope(function);
  std::vector<Operation *> visible;
  for (omp::DeclareMapperOp declaration : userDefaults)
    if (StringRef owner = getOwner(declaration);
        flang::getScopeDepth(owner) == 0 || flang::isWithinScope(here, owner))
      visible.push_back(declaration);
  scope = &scopes[visible];
  for (Operation *op : visible) {
    auto declaration = cast<omp::DeclareMapperOp>(op);
    scope->userDefaults[declaration.getType()] = declaration;
  }
}

func::FuncOp Mappers::get(Type type, FlatSymbolRefAttr name) {
  if (name)
    if (auto named =
            builder.symbols->lookup<omp::DeclareMapperOp>(name.getAttr());
        named && isUserMapper(named))
      return getUsers(named);
  if (fir::RecordType record = getRecord(type))
    if (omp::DeclareMapperOp declaration = scope->userDefaults.lookup(record))
      return getUsers(declaration);
  return getStructural(type);
}

func::FuncOp Mappers::startFunction(StringRef name) {
  Type address = builder.getAddressType();
  return builder.enterFunction(
      "__spruce_mapper_" + name,
      {address, address, address, builder.getI64Type()});
}

func::FuncOp Mappers::getUsers(omp::DeclareMapperOp declaration) {
  if (func::FuncOp built = scope->users.lookup(declaration))
    return built;
  CodeBuilder::Detour detour(builder);
  builder.loc = declaration.getLoc();
  func::FuncOp function = startFunction(declaration.getSymName());
  scope->users[declaration] = function;

  Block &body = declaration.getRegion().front();
  Value object = builder.convert(body.getArgument(0).getType(),
                                 function.getArgument(Begin));
  IRMapping mapping;
  mapping.map(body.getArgument(0), object);
  for (Operation &op : body.without_terminator())
    builder.clone(op, mapping);
  Operation *clauses = builder.clone(body.back(), mapping);
  MapEmitter emitter(builder, *this, function.getArgument(List),
                     /*needsParents=*/true, object,
                     function.getArgument(MapFlags));
  for (Value map : clauses->getOperands())
    emitter.emit(getMap(map));
  eraseWithOperands(clauses);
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

  CodeBuilder::Detour detour(builder);
  builder.loc = builder.getModule().getLoc();
  // A recursive type finds its own mapper here while that is being built.
  func::FuncOp function = startFunction(record.getName());
  scope->structural[key] = function;
  Value maps = function.getArgument(List),
        flags = function.getArgument(MapFlags);
  Value object =
      builder.convert(builder.getRefType(record), function.getArgument(Begin));
  MapEmitter emitter(builder, *this, maps, /*needsParents=*/true, object,
                     flags);

  auto getFlags = [&](int64_t directions) {
    return directions & runtime::From
               ? flags
               : builder.either(flags, builder.word(runtime::Unchanged));
  };
  auto getNeed = [&](unsigned index) {
    return movement ? getDirections(movement[index])
                    : runtime::To | runtime::From;
  };
  int64_t ownNeed = 0;
  for (auto [index, field] : llvm::enumerate(record.getTypeList()))
    if (!movement || !needsMapper(field.second))
      ownNeed |= getNeed(index);
  Value ownFlags = getFlags(ownNeed);

  // A component with a mapper of its own decides which of its bytes move.
  Value firstByte = function.getArgument(Begin);
  auto mapBytesUpTo = [&](Value end) {
    builder.call("__spruce_map_bytes", {maps, firstByte, end, ownFlags});
  };
  bool followsAny = false;
  for (auto [index, field] : llvm::enumerate(record.getTypeList())) {
    Type component = field.second;
    if (!needsMapper(component))
      continue;
    followsAny = true;
    if (getNeed(index) == 0)
      continue;
    Value address = builder.make<fir::CoordinateOp>(
        builder.getRefType(component), object,
        ArrayRef<fir::IntOrValue>(builder.getI32IntegerAttr(index)));
    auto parts = movement ? dyn_cast<ArrayAttr>(movement[index]) : nullptr;
    func::FuncOp inner =
        parts ? getStructural(component, parts) : get(component);
    Value innerFlags = getFlags(getNeed(index));
    if (isa<fir::BaseBoxType>(component)) {
      builder.call("__spruce_map_component",
                   {maps, builder.toAddress(address),
                    builder.word(getSize(builder, component)), innerFlags,
                    builder.addressOf(inner)});
      continue;
    }
    mapBytesUpTo(builder.toAddress(address));
    emitter.emitWhole(address, innerFlags, inner);
    firstByte = getEnd(builder, address);
  }
  mapBytesUpTo(function.getArgument(End));

  if (!followsAny) {
    builder.symbols->erase(function);
    function = scope->structural[key] = nullptr;
  }
  return function;
}
