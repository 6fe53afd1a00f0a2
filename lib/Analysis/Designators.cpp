//===- Designators.cpp - From an address to its root and path -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "flang/Optimizer/Builder/HLFIRTools.h"
#include "flang/Optimizer/HLFIR/HLFIROps.h"
#include "mlir/Dialect/OpenMP/OpenMPDialect.h"
#include "spruce/Analysis/MemoryAnalysis.h"
#include "spruce/Analysis/Values.h"
#include "spruce/Flang/Conventions/Names.h"
#include "spruce/Flang/Conventions/Unions.h"

using namespace mlir;
using namespace spruce;
using Flags = fir::FortranVariableFlagsEnum;

static unsigned getRank(Type type) {
  auto array =
      dyn_cast<fir::SequenceType>(hlfir::getFortranElementOrSequenceType(type));
  return array ? array.getDimension() : 0;
}

static bool isIntrinsic(Type type) {
  return fir::isa_trivial(type) || fir::isa_char(type);
}

/// Every array on a path has an Element step, even if it is used whole, so that
/// the steps of two paths from one view always correspond.
void MemoryAnalysis::Designator::enterObject(Type type) {
  if (fir::isBoxAddress(type)) {
    elementType = fir::unwrapRefType(type);
    return;
  }
  elementType = hlfir::getFortranElementType(type);
  unsigned rank = getRank(type);
  if (rank == 0)
    return;
  for (unsigned dimension = 0; dimension < rank; ++dimension)
    open.push_back({unsigned(access.path.size()), dimension});
  access.path.push_back({PathStep::Kind::Element});
  access.path.back().subscripts.resize(rank);
}

void MemoryAnalysis::Designator::restartAt(Value view) {
  access.root.view = view;
  access.path.clear();
  open.clear();
  enterObject(view.getType());
}

static Root makeRoot(Root::Kind kind, Value storage) {
  Root root{kind, storage.getAsOpaquePointer()};
  if (kind == Root::Kind::Local)
    root.allocation = storage;
  return root;
}

MemoryAnalysis::Designator
MemoryAnalysis::traceArgument(BlockArgument argument) {
  Operation *owner = argument.getOwner()->getParentOp();
  if (isa<func::FuncOp>(owner) && argument.getOwner()->isEntryBlock())
    return {{makeRoot(Root::Kind::Dummy, argument)}};
  if (isa<hlfir::EvaluateInMemoryOp, fir::DoConcurrentLoopOp>(owner))
    return {{makeRoot(Root::Kind::Local, argument)}};

  if (auto construct = dyn_cast<omp::BlockArgOpenMPOpInterface>(owner)) {
    SmallVector<std::pair<Value, BlockArgument>> pairs;
    construct.getBlockArgsPairs(pairs);
    for (auto [outside, inside] : pairs) {
      if (inside != argument)
        continue;
      // A private copy is one more view of its original, which is no worse.
      auto map = outside.getDefiningOp<omp::MapInfoOp>();
      Designator designator = trace(map ? map.getVarPtr() : outside);
      designator.access.root.allocation = {};
      designator.restartAt(argument);
      return designator;
    }
  }
  return {{makeRoot(Root::Kind::Unknown, argument)}};
}

/// `view` names the storage of `source`, perhaps as another type or shape.
MemoryAnalysis::Designator MemoryAnalysis::traceView(Value view, Value source,
                                                     Value shape) {
  Designator designator = trace(source);
  if (view.getDefiningOp<fir::ConvertOp>() &&
      isIntrinsic(fir::getFortranElementType(view.getType())) &&
      !fir::isBoxAddress(view.getType()))
    designator.isRetyped |=
        fir::isBoxAddress(source.getType()) ||
        (!fir::isPolymorphicType(source.getType()) &&
         !isIntrinsic(fir::getFortranElementType(source.getType())));
  if (!designator.access.root.view)
    return designator;

  Designator fresh;
  fresh.enterObject(view.getType());
  auto areBothCharacter = [&] {
    return fir::isa_char(fresh.elementType) && fresh.open.empty() &&
           fir::isa_char(designator.elementType);
  };
  bool isSame =
      fresh.open.size() == designator.open.size() &&
      (fresh.elementType == designator.elementType || areBothCharacter());
  // Sequence association can regroup the elements, or the characters.
  if (isSame && !fresh.open.empty() && !fir::isa_box_type(source.getType())) {
    SmallVector<Value> extents = getShapeExtents(shape);
    for (unsigned d = 0; d + 1 < extents.size(); ++d)
      isSame &= getForm(extents[d]) == getExtent(source, d);
    isSame &= !fir::characterWithDynamicLen(fresh.elementType) &&
              (!extents.empty() || fresh.open.size() == 1);
  }
  if (!isSame)
    designator.restartAt(view);
  return designator;
}

static std::optional<uint64_t> getByteSize(Type type) {
  if (auto array = dyn_cast<fir::SequenceType>(type)) {
    std::optional<uint64_t> element = getByteSize(array.getEleTy());
    if (!element || array.hasDynamicExtents())
      return std::nullopt;
    return *element * array.getConstantArraySize();
  }
  if (auto complex = dyn_cast<ComplexType>(type))
    return 2 * *getByteSize(complex.getElementType());
  if (auto logical = dyn_cast<fir::LogicalType>(type))
    return logical.getFKind();
  if (type.isIntOrFloat())
    return llvm::PowerOf2Ceil(type.getIntOrFloatBitWidth()) / 8;
  return std::nullopt;
}

MemoryAnalysis::Designator MemoryAnalysis::traceDeclare(Operation *op) {
  auto declare = cast<hlfir::DeclareOp>(op);
  Flags flags = declare.getFortranAttrs().value_or(Flags::None);
  auto has = [&](Flags flag) { return bitEnumContainsAny(flags, flag); };
  Value variable = declare.getBase();

  Designator designator;
  Root &root = designator.access.root;
  if (has(Flags::host_assoc) &&
      trace(declare.getMemref()).access.root.kind == Root::Kind::Unknown) {
    root = {Root::Kind::Host, declare.getUniqName().getAsOpaquePointer()};
    root.isEquivalenced = facts.isEquivalenced(declare.getUniqName());
  } else {
    designator = traceView(variable, declare.getMemref(), declare.getShape());
    if (root.kind == Root::Kind::Unknown && declare.getDummyScope())
      root = makeRoot(Root::Kind::Dummy, variable);
  }
  if (declare.getStorage()) {
    uint64_t first = declare.getStorageOffset();
    if (auto size =
            getByteSize(fir::unwrapRefType(declare.getMemref().getType())))
      root.bytes = {first, first + *size};
    root.view = {};
    designator.isRetyped = false;
  }
  if (!root.view)
    designator.restartAt(variable);
  if (!root.name)
    root.name = declare.getUniqName();
  root.isTarget |= has(Flags::target);
  root.isCaptured |= has(Flags::internal_assoc | Flags::host_assoc);
  // The results of a function's entries share storage, but not that flag.
  root.isCaptured |=
      !declare.getStorage() && facts.isEquivalenced(declare.getUniqName());
  root.isOptional |= has(Flags::optional);
  root.isConstant |= has(Flags::parameter);
  root.isVolatile |= has(Flags::fortran_volatile | Flags::asynchronous);
  return designator;
}

/// Whether `descriptor` describes a thread's private copy of an array.
static bool describesPrivateCopy(Value descriptor) {
  auto declare = descriptor.getDefiningOp<hlfir::DeclareOp>();
  auto copy = declare ? dyn_cast<BlockArgument>(declare.getMemref()) : nullptr;
  auto construct = copy ? dyn_cast<omp::BlockArgOpenMPOpInterface>(
                              copy.getOwner()->getParentOp())
                        : nullptr;
  return construct && !isa<omp::TargetOp>(*construct) &&
         !fir::isPointerType(descriptor.getType()) &&
         (llvm::is_contained(construct.getPrivateBlockArgs(), copy) ||
          llvm::is_contained(construct.getReductionBlockArgs(), copy));
}

/// Whether `descriptor` is a temporary that starts unallocated and is never
/// assigned, as are those in which the runtime allocates its results.
static bool isOwningTemporary(Value descriptor) {
  auto isUnallocated = [](Value box) {
    auto embox = box.getDefiningOp<fir::EmboxOp>();
    return embox && embox.getMemref().getDefiningOp<fir::ZeroOp>();
  };
  bool isCleared = false;
  if (descriptor.getDefiningOp<fir::AllocaOp>() &&
      fir::isAllocatableType(descriptor.getType()))
    for (Operation *user : descriptor.getUsers())
      if (auto store = dyn_cast<fir::StoreOp>(user)) {
        if (!isUnallocated(store.getValue()))
          return false;
        isCleared = true;
      }
  return isCleared;
}

MemoryAnalysis::Designator MemoryAnalysis::traceLoad(fir::LoadOp load) {
  Type type = load.getType();
  Designator designator = trace(load.getMemref());
  if (isOwningTemporary(load.getMemref()))
    designator.restartAt(load.getMemref());
  if (fir::isa_box_type(type) && designator.access.root.view &&
      (fir::isAllocatableType(type) ||
       describesPrivateCopy(load.getMemref()))) {
    Root &root = designator.access.root;
    auto &path = designator.access.path;
    root.isInAllocation = true;
    if (isIntrinsic(fir::getFortranElementType(type))) {
      if (!path.empty() && path.back().kind == PathStep::Kind::Component)
        root.component = cast<StringAttr>(path.back().selector);
      else
        root.isInUnknownAllocation = designator.isComponent;
    }
    path.push_back({PathStep::Kind::Allocation});
    designator.enterObject(type);
    return designator;
  }

  // A Cray pointer can point at anything, as can one that lowering has made.
  auto declare =
      load.getMemref().getDefiningOp<fir::FortranVariableOpInterface>();
  bool isPointer = fir::isa_box_type(type) && fir::isPointerType(type) &&
                   !(declare && declare.isCrayPointee()) &&
                   !load.getMemref().getDefiningOp<fir::AllocaOp>();
  Root root =
      makeRoot(isPointer ? Root::Kind::Pointee : Root::Kind::Unknown, load);
  root.isTarget = isPointer;
  root.isVolatile = designator.access.root.isVolatile;
  root.name = designator.access.root.name;
  designator = {{root}};
  designator.restartAt(load);
  return designator;
}

MemoryAnalysis::Designator MemoryAnalysis::traceDesignate(Operation *op) {
  auto designate = cast<hlfir::DesignateOp>(op);
  Value base = designate.getMemref();
  Designator designator = trace(base);
  if (!designator.access.root.view ||
      designator.open.size() != getRank(base.getType()))
    designator.restartAt(base);
  auto &path = designator.access.path;

  // The subscripts after a component are that component's.
  unsigned outerRank = 0;
  if (StringAttr component = designate.getComponentAttr()) {
    auto record =
        cast<fir::RecordType>(hlfir::getFortranElementType(base.getType()));
    path.push_back({PathStep::Kind::Component, component});
    designator.isComponent = true;
    outerRank = designator.open.size();
    designator.enterObject(fir::ReferenceType::get(record.getType(component)));
  }
  auto getLower = [&](unsigned dimension) -> LinearForm {
    if (!designate.getComponent())
      return getLowerBound(base, dimension);
    Value shape = designate.getComponentShape();
    auto shifted = shape ? shape.getDefiningOp<fir::ShapeShiftOp>() : nullptr;
    return shifted ? getForm(shifted.getOrigins()[dimension]) : 1;
  };

  if (!designate.getIndices().empty()) {
    auto dimensions = designator.open;
    designator.open.truncate(outerRank);
    auto index = designate.getIndices().begin();
    for (auto [d, isTriplet] : llvm::enumerate(designate.getIsTriplet())) {
      OpenDimension along = dimensions[outerRank + d];
      Subscript &subscript = path[along.step].subscripts[along.subscript];
      LinearForm lower = getLower(d);
      auto nextPosition = [&] {
        return along.first +
               symbols.multiply(getForm(*index++) - lower, along.stride);
      };
      LinearForm first = nextPosition();
      if (!isTriplet) {
        subscript.position = first;
        continue;
      }
      LinearForm limit = nextPosition();
      along.first = first;
      along.stride = symbols.multiply(along.stride, getForm(*index++));
      designator.open.push_back(along);
      if (std::optional<int64_t> stride = along.stride.getIfConstant()) {
        subscript.least = *stride > 0 ? first : limit;
        subscript.greatest = *stride > 0 ? limit : first;
      }
    }
  }

  // A substring of a substring lies within the first.
  if (ValueRange ends = designate.getSubstring();
      !ends.empty() &&
      (path.empty() || path.back().kind != PathStep::Kind::Substring))
    path.push_back({PathStep::Kind::Substring,
                    {},
                    {{std::nullopt, getForm(ends[0]), getForm(ends[1])}}});
  if (BoolAttr part = designate.getComplexPartAttr())
    path.push_back({PathStep::Kind::ComplexPart, part});
  if (!fir::isBoxAddress(designate.getType()))
    designator.elementType = hlfir::getFortranElementType(designate.getType());
  // The MAPs of a UNION overlap, so no path tells their fields apart.
  if (flang::isUnionMap(designate.getComponentAttr())) {
    designator = trace(base);
    designator.isComponent = true;
    designator.restartAt(designate);
  }
  return designator;
}

/// If `op` picks between an optional argument and its absence, the argument.
static Value getPresentChoice(Operation *op, unsigned result) {
  SmallVector<Value, 2> choices;
  if (auto select = dyn_cast<arith::SelectOp>(op))
    choices = {select.getTrueValue(), select.getFalseValue()};
  if (isa<fir::IfOp>(op))
    for (Region &branch : op->getRegions())
      choices.push_back(branch.front().getTerminator()->getOperand(result));
  llvm::erase_if(choices, [](Value choice) {
    return bool(choice.getDefiningOp<fir::AbsentOp>());
  });
  return choices.size() == 1 ? choices.front() : nullptr;
}

MemoryAnalysis::Designator MemoryAnalysis::computeTrace(Value address) {
  if (auto argument = dyn_cast<BlockArgument>(address))
    return traceArgument(argument);
  Operation *op = address.getDefiningOp();
  if (isa<hlfir::ExprType>(address.getType()))
    return {{makeRoot(Root::Kind::Local, address)}};
  if (isa<fir::AllocaOp, fir::AllocMemOp, fir::AbsentOp, fir::ZeroOp,
          hlfir::AssociateOp, hlfir::ForallIndexOp>(op))
    return {{makeRoot(Root::Kind::Local, op->getResult(0))}};
  if (auto global = dyn_cast<fir::AddrOfOp>(op)) {
    StringAttr name = global.getSymbol().getLeafReference();
    Root root{Root::Kind::Global, name.getAsOpaquePointer()};
    fir::GlobalOp definition = facts.getGlobal(name);
    root.isConstant = definition && definition.getConstant();
    // The members of a COMMON block speak for themselves.
    root.isTarget = flang::isMangled(name) && facts.isTarget(name);
    return {{root}};
  }
  if (auto declare = dyn_cast<hlfir::DeclareOp>(op))
    return address == declare.getBase() ? traceDeclare(op)
                                        : trace(declare.getBase());
  if (isa<hlfir::DesignateOp>(op))
    return traceDesignate(op);
  if (auto load = dyn_cast<fir::LoadOp>(op))
    return traceLoad(load);
  if (Value present =
          getPresentChoice(op, cast<OpResult>(address).getResultNumber()))
    return trace(present);

  Value source = op->getNumOperands() ? op->getOperand(0) : nullptr;
  if (isa<fir::ConvertOp>(op) && fir::isa_trivial(source.getType()))
    return {{makeRoot(Root::Kind::Unknown, address)}};
  if (auto embox = dyn_cast<fir::EmboxOp>(op); embox && !embox.getSlice())
    return traceView(address, source, embox.getShape());
  if (auto rebox = dyn_cast<fir::ReboxOp>(op);
      rebox && !rebox.getSlice() && getShapeExtents(rebox.getShape()).empty())
    return traceView(address, source, {});
  if (isa<fir::ConvertOp, fir::BoxAddrOp, fir::EmboxCharOp, fir::UnboxCharOp,
          fir::VolatileCastOp, hlfir::NoReassocOp>(op))
    return traceView(address, source, {});
  // Somewhere in the same storage, or in a copy of it.
  if (isa<fir::EmboxOp, fir::ReboxOp, fir::CoordinateOp, fir::ArrayCoorOp,
          fir::PackArrayOp, fir::ReboxAssumedRankOp, hlfir::CopyInOp,
          hlfir::ParentComponentOp, omp::ThreadprivateOp>(op)) {
    Designator designator = trace(source);
    designator.isComponent |=
        isa<fir::CoordinateOp>(op) && getRecord(source.getType());
    designator.restartAt(address);
    return designator;
  }
  return {{makeRoot(Root::Kind::Unknown, address)}};
}

MemoryAnalysis::Designator MemoryAnalysis::trace(Value address) {
  if (auto known = designators.find(address); known != designators.end())
    return known->second;
  Designator designator = computeTrace(address);
  return designators[address] = designator;
}

Access MemoryAnalysis::getAccess(Value address) {
  Designator designator = trace(address);
  Access &access = designator.access;
  access.address = address;
  // A pointer that is an argument may be associated anew under another name, as
  // a target may be defined (Fortran 2018, 15.5.2.13).
  if (fir::isBoxAddress(address.getType()) &&
      fir::isPointerType(address.getType()) &&
      access.root.kind != Root::Kind::Local)
    access.root.isTarget = true;
  access.isIntrinsicData = designator.elementType &&
                           isIntrinsic(designator.elementType) &&
                           !designator.isRetyped;
  return access;
}
