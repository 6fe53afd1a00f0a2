//===- Maps.cpp - From map clauses to a map list --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Maps.h"
#include "../Regions/Symbols.h"
#include "spruce/Support/Sizes.h"

using namespace mlir;
using namespace spruce;
using namespace spruce::openmp;

/// Lowering computes the bounds of an optional variable under a `fir.if`.
static bool describesMap(Operation *op) {
  return isa<omp::MapInfoOp>(op) ||
         llvm::any_of(op->getResultTypes(), llvm::IsaPred<omp::MapBoundsType>);
}

void openmp::eraseWithOperands(Operation *op) {
  llvm::SetVector<Operation *> dead;
  dead.insert(op);
  while (!dead.empty()) {
    Operation *next = dead.pop_back_val();
    llvm::SetVector<Operation *> producers;
    for (Value operand : next->getOperands())
      if (Operation *producer = operand.getDefiningOp())
        producers.insert(producer);
    next->erase();
    for (Operation *producer : producers)
      if (producer->use_empty() &&
          (describesMap(producer) || wouldOpBeTriviallyDead(producer)) &&
          !isa<hlfir::DeclareOp>(producer))
        dead.insert(producer);
  }
}

Value openmp::describePosition(CodeBuilder &builder, StringRef first,
                               StringRef second) {
  std::string text;
  for (StringRef field : {first, second}) {
    text += ';';
    llvm::replace_copy(field, std::back_inserter(text), ';', '_');
  }
  Place place = getPlace(builder.loc);
  return builder.makeCString(text + ";" + Twine(place.line) + ";" +
                             Twine(place.column) + ";;");
}

/// The runtime takes each list item as a descriptor.
Value MapEmitter::describe(Value variable) {
  Type anyBox = fir::BoxType::get(builder.getNoneType());
  if (isa<fir::BaseBoxType>(variable.getType()))
    return builder.recast(anyBox, variable);
  if (fir::isBoxAddress(variable.getType()))
    return builder.chooseOne(
        mayBeAbsent(variable) ? builder.isNotNull(variable)
                              : builder.boolean(true),
        anyBox, [&] { return builder.recast(anyBox, builder.load(variable)); },
        [&] { return builder.make<fir::AbsentOp>(anyBox); });

  Value shape;
  SmallVector<Value> lengths;
  Type type = fir::unwrapRefType(variable.getType());
  if (auto string = dyn_cast<fir::BoxCharType>(type)) {
    type = string.getEleTy();
    auto parts = builder.make<fir::UnboxCharOp>(
        builder.getRefType(type), builder.getIndexType(), variable);
    variable = parts.getResult(0);
    lengths.push_back(parts.getResult(1));
  } else if (fir::hasDynamicSize(type)) {
    auto declared = variable.getDefiningOp<fir::FortranVariableOpInterface>();
    if (!declared) {
      emitError(builder.loc, "cannot find the size of this list item");
      mappers.hasFailed = true;
      return builder.make<fir::AbsentOp>(anyBox);
    }
    shape = declared.getShape();
    if (fir::characterWithDynamicLen(fir::unwrapSequenceType(type)))
      lengths = declared.getExplicitTypeParams();
  } else if (isa<TupleType, fir::BoxProcType>(type)) {
    // A COMMON block with initial values, or a procedure pointer.
    type =
        fir::SequenceType::get({getSize(builder, type)}, builder.getI8Type());
  }
  if (auto array = dyn_cast<fir::SequenceType>(type); array && !shape)
    shape = builder.shapeOf(llvm::map_to_vector(
        array.getShape(), [&](int64_t n) { return builder.index(n); }));
  Value address = builder.recast(builder.getRefType(type), variable);
  return builder.recast(
      anyBox, builder.make<fir::EmboxOp>(fir::BoxType::get(type), address,
                                         shape, /*slice=*/Value(), lengths));
}

/// Lowering gives whole arrays bounds too, and reads absent descriptors for
/// some of them. So only the list item's text tells a section apart.
Value MapEmitter::getSection(omp::MapInfoOp map) {
  auto array = dyn_cast<fir::SequenceType>(
      hlfir::getFortranElementOrSequenceType(getMappedVariable(map).getType()));
  if (!(isSection(map) || map->hasAttr(overwrittenAttribute)) || !array ||
      array.getDimension() != map.getBounds().size())
    return builder.nullAddress();

  Type i64 = builder.getI64Type();
  Value section = builder.createTemporary(
      builder.loc, fir::SequenceType::get({2 * array.getDimension()}, i64));
  int64_t next = 0;
  for (Value dimension : map.getBounds()) {
    auto bounds = dimension.getDefiningOp<omp::MapBoundsOp>();
    if (!bounds || !bounds.getLowerBound() || !bounds.getUpperBound())
      return builder.nullAddress();
    for (Value position : {bounds.getLowerBound(), bounds.getUpperBound()})
      builder.store(builder.toWord(position),
                    builder.addressAt(section, i64, next++));
  }
  return builder.toAddress(section);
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
  int64_t flags = 0;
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
  if (auto more = map->getAttrOfType<IntegerAttr>(openACCAttribute))
    flags |= more.getInt();
  if (!outerFlags)
    return builder.word(flags);

  // Data moves where both the mapper and the construct say so. Modifiers add.
  int64_t modifiers = ~(runtime::To | runtime::From);
  Value both = builder.both(outerFlags, builder.word(flags | modifiers));
  return builder.either(both, builder.word(flags & modifiers));
}

/// With ALWAYS, the device takes the host's allocation status and bounds.
Value MapEmitter::getPointerFlags(omp::MapInfoOp map, int64_t others) {
  Value always = builder.word(runtime::Always);
  return builder.select(
      builder.equal(builder.both(getFlags(map), always), always),
      builder.word(others | runtime::Refreshed), builder.word(others));
}

func::FuncOp MapEmitter::getMapper(omp::MapInfoOp map) {
  if (map->hasAttr(openACCAttribute))
    return nullptr;
  Value variable = getMappedVariable(map);
  auto declare = variable.getDefiningOp<hlfir::DeclareOp>();
  if (object && declare && declare.getMemref() == object)
    return mappers.getStructural(variable.getType());
  if (auto components = map->getAttrOfType<ArrayAttr>(movementAttribute))
    return mappers.getStructural(variable.getType(), components);
  return mappers.get(variable.getType(), map.getMapperIdAttr());
}

Value MapEmitter::emitItem(Value variable, Value section, Value flags,
                           func::FuncOp mapper, Value name) {
  return builder.call("__spruce_map",
                      {maps, describe(variable), section, flags,
                       builder.addressOf(mapper), name},
                      builder.getAddressType());
}

Value MapEmitter::emitItem(omp::MapInfoOp map) {
  Value name = describePosition(builder, map.getName().value_or(""),
                                getPlace(builder.loc).file);
  return emitItem(getMappedVariable(map), getSection(map), getFlags(map),
                  getMapper(map), name);
}

Value MapEmitter::emitWhole(Value variable, Value flags, func::FuncOp mapper) {
  Value null = builder.nullAddress();
  return emitItem(variable, null, flags, mapper, null);
}

Value MapEmitter::lookUp(omp::MapInfoOp map) {
  llvm::SaveAndRestore atClause(builder.loc, map.getLoc());
  return emitItem(getMappedVariable(map), getSection(map),
                  builder.word(runtime::LookUp), nullptr,
                  builder.nullAddress());
}

Value MapEmitter::emitIf(Value condition, Value variable) {
  auto map = [&] {
    Value flags = builder.word(runtime::To | runtime::From | runtime::Implicit);
    attachVariable(variable, emitWhole(variable, flags, nullptr), nullptr);
    return Values{builder.toAddress(variable)};
  };
  return builder.choose(condition, builder.getAddressType(), map,
                        [&] { return Values{builder.nullAddress()}; })[0];
}

void MapEmitter::attach(Value descriptor, Value witness, Value pointerFlags) {
  int64_t size = getSize(builder, fir::unwrapRefType(descriptor.getType()));
  builder.call("__spruce_map_pointer",
               {maps, builder.toAddress(descriptor), builder.word(size),
                witness, pointerFlags});
}

/// The descriptor of a whole variable is on the device only if the variable is
/// DECLARE TARGET or linked, or is a dummy for a mapped object's component.
void MapEmitter::attachVariable(Value variable, Value witness,
                                omp::MapInfoOp map) {
  Value link;
  if (fir::GlobalOp global = getGlobal(builder, variable);
      global && isVariable(global) &&
      (isExported(global) || builder.symbols->lookup(getLinkName(global))))
    link = addressOfOptional(builder, getLinkName(global));

  Value none = builder.word(0);
  if (fir::isBoxAddress(variable.getType())) {
    Value pointerFlags = map ? getPointerFlags(map, 0) : none;
    if (link)
      pointerFlags = builder.either(
          pointerFlags, builder.select(builder.isNotNull(link),
                                       builder.word(runtime::MapHolder), none));
    attach(variable, witness, pointerFlags);
    witness = builder.toAddress(variable);
  }
  if (link)
    builder.call("__spruce_map_pointer",
                 {maps, link, builder.word(getSize(builder, link.getType())),
                  witness, none});
}

/// A data construct that names only allocatable and pointer components maps
/// their data alone, so that their parent can be mapped whole before or after.
Value MapEmitter::emitMembers(omp::MapInfoOp parent) {
  Value variable = getMappedVariable(parent);
  bool hasOwnDescriptor = fir::isBoxAddress(variable.getType());
  SmallVector<omp::MapInfoOp> members = getListedMembers(parent);
  auto isPointer = [](Value descriptor) {
    return fir::isPointerType(descriptor.getType());
  };
  bool withParents =
      needsParents || !parent.getPartialMap() ||
      llvm::any_of(members, [&](omp::MapInfoOp member) {
        Values path = getDescriptorsOnPath(member);
        return !fir::isBoxAddress(getMappedVariable(member).getType()) ||
               llvm::any_of(ArrayRef(path).drop_back(hasOwnDescriptor),
                            isPointer);
      });
  int64_t holder = withParents ? runtime::MapHolder : 0;

  Value inParent;
  for (omp::MapInfoOp member : members) {
    llvm::SaveAndRestore atClause(builder.loc, member.getLoc());
    Value inOwner = emitItem(member);
    auto joinOwner = [&](Value owner) {
      if (fir::isBoxAddress(owner.getType()))
        owner = builder.load(owner);
      if (withParents)
        builder.call("__spruce_map_member",
                     {maps, builder.toAddress(owner), inOwner});
    };
    auto stepOutOf = [&](Value descriptor, Value pointerFlags) {
      attach(descriptor, inOwner, pointerFlags);
      inOwner = builder.toAddress(descriptor);
    };

    if (Value item = getMappedVariable(member);
        fir::isBoxAddress(item.getType()))
      stepOutOf(item,
                getPointerFlags(member, holder | runtime::Listed |
                                            (!withParents && isPointer(item)
                                                 ? runtime::Remembered
                                                 : 0)));
    Values path = getDescriptorsOnPath(member);
    for (Value descriptor : ArrayRef(path).drop_back(hasOwnDescriptor)) {
      joinOwner(descriptor);
      stepOutOf(descriptor, builder.word(holder));
    }
    joinOwner(variable);
    inParent = inOwner;
  }
  return inParent;
}

Value MapEmitter::emit(omp::MapInfoOp map) {
  llvm::SaveAndRestore atClause(builder.loc, map.getLoc());
  Value witness = emitMembers(map);
  if (!witness || !map.getPartialMap())
    witness = emitItem(map);
  Value variable = getMappedVariable(map);
  if (!map->hasAttr(openACCAttribute) ||
      !variable.getDefiningOp<hlfir::DesignateOp>())
    attachVariable(variable, witness, map);
  else if (Type type = variable.getType(); fir::isBoxAddress(type))
    attach(variable, witness,
           builder.word(fir::isPointerType(type) ? runtime::Remembered : 0));
  return witness;
}
