//===- Maps.cpp - From map clauses to a map list --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Maps.h"
#include "Mappers.h"
#include "Symbols.h"

using namespace mlir;
using namespace spruce;
using openmp::MapEmitter;

Value openmp::getMappedVariable(omp::MapInfoOp map) {
  auto data = map.getVarPtr().getDefiningOp<fir::BoxAddrOp>();
  return data && isa<fir::BaseBoxType>(data.getVal().getType())
             ? data.getVal()
             : map.getVarPtr();
}

std::int64_t openmp::getDirections(Attribute movement) {
  if (auto whole = dyn_cast<IntegerAttr>(movement))
    return whole.getInt();
  std::int64_t directions = 0;
  for (Attribute component : cast<ArrayAttr>(movement))
    directions |= getDirections(component);
  return directions;
}

bool openmp::isSmall(Value address) {
  Type type = fir::dyn_cast_ptrEleTy(address.getType());
  return type && (fir::isa_trivial(type) ||
                  isa<fir::BoxCharType, fir::BoxProcType>(type));
}

bool openmp::travelsByValue(omp::MapInfoOp map) {
  Value variable = getMappedVariable(map);
  return isSmall(variable) &&
         (map.getMapCaptureType() == omp::VariableCaptureKind::ByCopy ||
          isa<fir::BoxCharType>(fir::unwrapRefType(variable.getType())));
}

bool openmp::isSection(omp::MapInfoOp map) {
  return map.getName().value_or("").ends_with(")");
}

Operation *openmp::findEnclosingData(omp::MapInfoOp map) {
  for (auto data = map->getParentOfType<omp::TargetDataOp>(); data;
       data = data->getParentOfType<omp::TargetDataOp>())
    for (Value operand : data.getMapVars())
      if (auto outer = operand.getDefiningOp<omp::MapInfoOp>();
          getMappedVariable(outer) == getMappedVariable(map) &&
          !outer.getPartialMap() && !isSection(outer))
        return data;
  return nullptr;
}

bool openmp::mayBeAbsent(Value variable) {
  Operation *producer = variable.getDefiningOp();
  if (auto declared =
          dyn_cast_if_present<fir::FortranVariableOpInterface>(producer))
    return declared.isOptional();
  return !isa_and_present<fir::AllocaOp, fir::AddrOfOp, fir::CoordinateOp,
                          fir::EmboxOp>(producer);
}

Value openmp::describePosition(ModuleBuilder &builder, Location loc,
                               StringRef first, StringRef second) {
  auto place = loc->findInstanceOf<FileLineColLoc>();
  std::string text;
  for (StringRef field : {first, second}) {
    std::string clean = field.str();
    std::replace(clean.begin(), clean.end(), ';', '_');
    text += ";" + clean;
  }
  return builder.getCString(
      loc, text + ";" + Twine(place ? place.getLine() : 0) + ";" +
               Twine(place ? place.getColumn() : 0) + ";;");
}

/// The runtime takes each list item as a descriptor.
Value MapEmitter::describe(Location loc, Value variable) {
  Type anyBox = fir::BoxType::get(builder.getNoneType());
  auto erase = [&](Value box) {
    return builder.createConvertWithVolatileCast(loc, anyBox, box);
  };
  if (isa<fir::BaseBoxType>(variable.getType()))
    return erase(variable);

  if (isDescriptorAddress(variable.getType())) {
    auto load = [&] {
      return erase(fir::LoadOp::create(builder, loc, variable));
    };
    if (!mayBeAbsent(variable))
      return load();
    return builder
        .genIfOp(loc, anyBox, builder.genIsNotNullAddr(loc, variable),
                 /*withElseRegion=*/true)
        .genThen([&] { fir::ResultOp::create(builder, loc, load()); })
        .genElse([&] {
          Value absent = fir::AbsentOp::create(builder, loc, anyBox);
          fir::ResultOp::create(builder, loc, absent);
        })
        .getResults()
        .front();
  }

  Value shape;
  SmallVector<Value> lengths;
  Type type = fir::unwrapRefType(variable.getType());
  if (auto string = dyn_cast<fir::BoxCharType>(type)) {
    type = string.getEleTy();
    auto parts =
        fir::UnboxCharOp::create(builder, loc, builder.getRefType(type),
                                 builder.getIndexType(), variable);
    variable = parts.getResult(0);
    lengths.push_back(parts.getResult(1));
  } else if (fir::hasDynamicSize(type)) {
    auto declared = variable.getDefiningOp<fir::FortranVariableOpInterface>();
    if (!declared) {
      emitError(loc, "cannot find the size of this list item");
      failed = true;
      return fir::AbsentOp::create(builder, loc, anyBox);
    }
    shape = declared.getShape();
    if (fir::characterWithDynamicLen(fir::unwrapSequenceType(type)))
      lengths = declared.getExplicitTypeParams();
  } else if (isa<TupleType, fir::BoxProcType>(type)) {
    // A COMMON block with initial values, or a procedure pointer.
    type = fir::SequenceType::get({builder.getSize(type)}, builder.getI8Type());
  }
  if (auto array = dyn_cast<fir::SequenceType>(type); array && !shape) {
    SmallVector<Value> extents;
    for (std::int64_t extent : array.getShape())
      extents.push_back(
          builder.createIntegerConstant(loc, builder.getIndexType(), extent));
    shape = fir::ShapeOp::create(builder, loc, extents);
  }
  return erase(
      fir::EmboxOp::create(builder, loc, fir::BoxType::get(type),
                           builder.createConvertWithVolatileCast(
                               loc, builder.getRefType(type), variable),
                           shape, /*slice=*/Value(), lengths));
}

/// Lowering gives whole arrays bounds too, and reads absent descriptors for
/// some of them. Only the name tells a section apart.
Value MapEmitter::getSection(omp::MapInfoOp map, Value variable) {
  Location loc = map.getLoc();
  auto array = dyn_cast<fir::SequenceType>(
      hlfir::getFortranElementOrSequenceType(variable.getType()));
  if (!(isSection(map) || map->hasAttr(overwrittenAttribute)) || !array ||
      array.getDimension() != map.getBounds().size())
    return builder.getNull(loc);

  Type i64 = builder.getI64Type();
  Value section = builder.createTemporary(
      loc, fir::SequenceType::get({2 * array.getDimension()}, i64));
  std::int64_t next = 0;
  for (Value dimension : map.getBounds()) {
    auto bounds = dimension.getDefiningOp<omp::MapBoundsOp>();
    if (!bounds || !bounds.getLowerBound() || !bounds.getUpperBound())
      return builder.getNull(loc);
    for (Value position : {bounds.getLowerBound(), bounds.getUpperBound()})
      fir::StoreOp::create(
          builder, loc, builder.createConvert(loc, i64, position),
          fir::CoordinateOp::create(builder, loc, builder.getRefType(i64),
                                    section, builder.getInt(loc, next++)));
  }
  return builder.toAddress(loc, section);
}

Value MapEmitter::getFlags(omp::MapInfoOp map) {
  using Clause = omp::ClauseMapFlags;
  static constexpr std::pair<Clause, runtime::MapFlag> meanings[] = {
      {Clause::to, runtime::To},
      {Clause::from, runtime::From},
      {Clause::always, runtime::Always},
      {Clause::del, runtime::Delete},
      {Clause::close, runtime::Close},
      {Clause::implicit, runtime::Implicit},
      {Clause::present, runtime::Present},
      {Clause::ompx_hold, runtime::Hold}};
  std::int64_t flags = 0;
  for (auto [clause, flag] : meanings)
    if (omp::bitEnumContainsAll(map.getMapType(), clause))
      flags |= flag;
  if (Attribute movement = map->getAttr(movementAttribute);
      movement && !(getDirections(movement) & runtime::From))
    flags |= runtime::Unchanged;
  // The actual argument may be a constant, which cannot be written.
  if (auto dummy = getMappedVariable(map)
                       .getDefiningOp<fir::FortranVariableOpInterface>();
      flags & runtime::Implicit && dummy && dummy.isIntentIn() &&
      !dummy.isPointer() && !fir::isa_derived(dummy.getElementType()))
    flags &= ~runtime::From;
  // The host cannot call a procedure of the device's.
  if (isa<fir::BoxProcType>(fir::unwrapRefType(map.getVarPtr().getType())))
    flags &= ~runtime::From;
  if (map->hasAttr(overwrittenAttribute))
    flags |= runtime::Overwritten;
  Location loc = map.getLoc();
  if (!outerFlags)
    return builder.getInt(loc, flags);

  // Data moves where both the mapper and the construct say so. Modifiers add.
  std::int64_t modifiers = ~(runtime::To | runtime::From);
  Value both = arith::AndIOp::create(builder, loc, outerFlags,
                                     builder.getInt(loc, flags | modifiers));
  return arith::OrIOp::create(builder, loc, both,
                              builder.getInt(loc, flags & modifiers));
}

/// With ALWAYS, the device takes the host's allocation status and bounds.
Value MapEmitter::getPointerFlags(omp::MapInfoOp map, std::int64_t others) {
  Location loc = map.getLoc();
  Value always = arith::AndIOp::create(builder, loc, getFlags(map),
                                       builder.getInt(loc, runtime::Always));
  Value isAlways = arith::CmpIOp::create(builder, loc, arith::CmpIPredicate::ne,
                                         always, builder.getInt(loc, 0));
  return arith::SelectOp::create(
      builder, loc, isAlways, builder.getInt(loc, others | runtime::Refreshed),
      builder.getInt(loc, others));
}

func::FuncOp MapEmitter::getMapper(omp::MapInfoOp map) {
  Value variable = getMappedVariable(map);
  auto declare = variable.getDefiningOp<hlfir::DeclareOp>();
  if (object && declare && declare.getMemref() == object)
    return mappers.getStructural(variable.getType());
  if (auto components = map->getAttrOfType<ArrayAttr>(movementAttribute))
    return mappers.getStructural(variable.getType(), components);
  return mappers.get(variable.getType(), map.getMapperIdAttr());
}

Value MapEmitter::emitItem(Location loc, Value variable, Value section,
                           Value flags, func::FuncOp mapper, Value name) {
  return builder.call(
      loc, "__spruce_map",
      {maps, describe(loc, variable), section, flags,
       mapper ? builder.addressOf(loc, mapper) : builder.getNull(loc), name},
      builder.getAddressType());
}

Value MapEmitter::emitItem(omp::MapInfoOp map) {
  Location loc = map.getLoc();
  Value variable = getMappedVariable(map);
  auto place = loc->findInstanceOf<FileLineColLoc>();
  Value name = describePosition(builder, loc, map.getName().value_or(""),
                                place ? place.getFilename().strref() : "");
  return emitItem(loc, variable, getSection(map, variable), getFlags(map),
                  getMapper(map), name);
}

Value MapEmitter::emitWhole(Location loc, Value variable, Value flags,
                            func::FuncOp mapper) {
  Value null = builder.getNull(loc);
  return emitItem(loc, variable, null, flags, mapper, null);
}

Value MapEmitter::lookUp(omp::MapInfoOp map) {
  Location loc = map.getLoc();
  Value variable = getMappedVariable(map);
  return emitItem(loc, variable, getSection(map, variable),
                  builder.getInt(loc, runtime::LookUp), nullptr,
                  builder.getNull(loc));
}

Value MapEmitter::emitIf(Location loc, Value condition, Value variable) {
  return builder
      .genIfOp(loc, builder.getAddressType(), condition,
               /*withElseRegion=*/true)
      .genThen([&] {
        Value flags = builder.getInt(loc, runtime::To | runtime::From |
                                              runtime::Implicit);
        Value witness = emitWhole(loc, variable, flags, nullptr);
        attachVariable(loc, variable, witness, nullptr);
        fir::ResultOp::create(builder, loc, builder.toAddress(loc, variable));
      })
      .genElse(
          [&] { fir::ResultOp::create(builder, loc, builder.getNull(loc)); })
      .getResults()
      .front();
}

void MapEmitter::attach(Location loc, Value descriptor, Value witness,
                        Value pointerFlags) {
  std::int64_t size = builder.getSize(fir::unwrapRefType(descriptor.getType()));
  builder.call(loc, "__spruce_map_pointer",
               {maps, builder.toAddress(loc, descriptor),
                builder.getInt(loc, size), witness, pointerFlags});
}

/// The descriptor of a whole variable is on the device only if the variable is
/// DECLARE TARGET or linked, or is a dummy for a mapped object's component.
void MapEmitter::attachVariable(Location loc, Value variable, Value witness,
                                omp::MapInfoOp map) {
  Value link;
  if (fir::GlobalOp global = getGlobal(variable, builder.symbols);
      global && isVariable(global) &&
      (isExported(global) || builder.symbols.lookup(getLinkName(global))))
    link = builder.addressOfOptional(loc, getLinkName(global));

  Value none = builder.getInt(loc, 0);
  if (isDescriptorAddress(variable.getType())) {
    Value pointerFlags = map ? getPointerFlags(map, 0) : none;
    if (link)
      pointerFlags = arith::OrIOp::create(
          builder, loc, pointerFlags,
          arith::SelectOp::create(
              builder, loc, builder.genIsNotNullAddr(loc, link),
              builder.getInt(loc, runtime::MapHolder), none));
    attach(loc, variable, witness, pointerFlags);
    witness = builder.toAddress(loc, variable);
  }
  if (link)
    builder.call(loc, "__spruce_map_pointer",
                 {maps, link,
                  builder.getInt(loc, builder.getSize(link.getType())), witness,
                  none});
}

/// The descriptors that lead to a member, from the nearest to the variable's.
static SmallVector<Value> getDescriptorsOnPath(omp::MapInfoOp member) {
  SmallVector<Value> descriptors;
  for (Operation *step = member.getVarPtr().getDefiningOp();
       isa_and_present<fir::LoadOp, fir::CoordinateOp, fir::ArrayCoorOp,
                       fir::BoxAddrOp, fir::ConvertOp, hlfir::DesignateOp>(
           step);
       step = step->getOperand(0).getDefiningOp())
    if (isa<fir::LoadOp>(step))
      descriptors.push_back(step->getOperand(0));
  return descriptors;
}

/// Leaves out the maps that lowering adds for the descriptors on a path. They
/// bear the name of the member at its end.
static SmallVector<omp::MapInfoOp> getListedMembers(omp::MapInfoOp parent) {
  SmallVector<omp::MapInfoOp> members;
  DenseSet<std::pair<Value, Attribute>> onPaths;
  for (Value operand : parent.getMembers()) {
    members.push_back(operand.getDefiningOp<omp::MapInfoOp>());
    for (Value descriptor : getDescriptorsOnPath(members.back()))
      onPaths.insert({descriptor, members.back().getNameAttr()});
  }
  llvm::erase_if(members, [&](omp::MapInfoOp member) {
    return onPaths.contains({member.getVarPtr(), member.getNameAttr()});
  });
  return members;
}

bool openmp::isOnPathToMember(omp::MapInfoOp map) {
  return llvm::any_of(map->getUsers(), [&](Operation *user) {
    auto parent = dyn_cast<omp::MapInfoOp>(user);
    return parent && !llvm::is_contained(getListedMembers(parent), map);
  });
}

/// A data construct that names only allocatable and pointer components maps
/// their data alone, so that their parent can be mapped whole before or after.
Value MapEmitter::emitMembers(omp::MapInfoOp parent) {
  Value variable = getMappedVariable(parent);
  bool hasOwnDescriptor = isDescriptorAddress(variable.getType());
  SmallVector<omp::MapInfoOp> members = getListedMembers(parent);
  auto isPointer = [](Value descriptor) {
    return fir::isPointerType(descriptor.getType());
  };
  bool withParents =
      needsParents || !parent.getPartialMap() ||
      llvm::any_of(members, [&](omp::MapInfoOp member) {
        SmallVector<Value> path = getDescriptorsOnPath(member);
        return !isDescriptorAddress(getMappedVariable(member).getType()) ||
               llvm::any_of(ArrayRef(path).drop_back(hasOwnDescriptor),
                            isPointer);
      });
  std::int64_t holder = withParents ? runtime::MapHolder : 0;

  Value inParent;
  for (omp::MapInfoOp member : members) {
    Location loc = member.getLoc();
    Value inOwner = emitItem(member);
    auto joinOwner = [&](Value owner) {
      if (isDescriptorAddress(owner.getType()))
        owner = fir::LoadOp::create(builder, loc, owner);
      if (withParents)
        builder.call(loc, "__spruce_map_member",
                     {maps, builder.toAddress(loc, owner), inOwner});
    };
    auto stepOutOf = [&](Value descriptor, Value pointerFlags) {
      attach(loc, descriptor, inOwner, pointerFlags);
      inOwner = builder.toAddress(loc, descriptor);
    };

    if (Value item = getMappedVariable(member);
        isDescriptorAddress(item.getType()))
      stepOutOf(item,
                getPointerFlags(member, holder | runtime::Listed |
                                            (!withParents && isPointer(item)
                                                 ? runtime::Remembered
                                                 : 0)));
    SmallVector<Value> path = getDescriptorsOnPath(member);
    for (Value descriptor : ArrayRef(path).drop_back(hasOwnDescriptor)) {
      joinOwner(descriptor);
      stepOutOf(descriptor, builder.getInt(loc, holder));
    }
    joinOwner(variable);
    inParent = inOwner;
  }
  return inParent;
}

Value MapEmitter::emit(omp::MapInfoOp map) {
  Value witness = emitMembers(map);
  if (!witness || !map.getPartialMap())
    witness = emitItem(map);
  attachVariable(map.getLoc(), getMappedVariable(map), witness, map);
  return witness;
}
