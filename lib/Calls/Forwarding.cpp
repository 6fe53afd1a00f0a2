//===- Forwarding.cpp - Read an expression, not its copy ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Forwarding.h"
#include "spruce/Analysis/Values.h"
#include "spruce/Analysis/Walks.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace spruce;

Values spruce::getOrigins(CodeBuilder &builder, Value shape, unsigned rank) {
  Operation *op = shape ? shape.getDefiningOp() : nullptr;
  Values origins;
  if (auto shifted = dyn_cast_or_null<fir::ShapeShiftOp>(op))
    llvm::append_range(origins, shifted.getOrigins());
  else if (auto shift = dyn_cast_or_null<fir::ShiftOp>(op))
    llvm::append_range(origins, shift.getOrigins());
  else
    origins.assign(rank, builder.index(1));
  for (Value &origin : origins)
    origin = builder.toIndex(origin);
  return origins;
}

bool spruce::isOnlySubscripted(hlfir::DesignateOp part) {
  return !part.getComponent() && !part.getComplexPart() &&
         part.getSubstring().empty() && !part.getIndices().empty();
}

Values spruce::getSubscriptsInBase(CodeBuilder &builder,
                                   hlfir::DesignateOp section,
                                   ValueRange indices) {
  Values subscripts;
  ValueRange operands = section.getIndices();
  for (bool isTriplet : section.getIsTriplet()) {
    Value subscript = builder.toIndex(operands.front());
    if (isTriplet) {
      Value before = builder.add(builder.toIndex(indices.front()), -1);
      subscript = builder.add(
          subscript, builder.multiply(before, builder.toIndex(operands[2])));
      indices = indices.drop_front();
    }
    operands = operands.drop_front(isTriplet ? 3 : 1);
    subscripts.push_back(subscript);
  }
  return subscripts;
}

Value spruce::getFixedLength(CodeBuilder &builder, Type type) {
  auto string = dyn_cast<fir::CharacterType>(type);
  return string ? builder.index(string.getLen()) : Value();
}

Entity spruce::makeLocal(CodeBuilder &builder, Type type) {
  Value storage = builder.make<fir::AllocaOp>(type);
  return builder.declareArray(storage, type, {}, getFixedLength(builder, type));
}

void spruce::setBounds(CodeBuilder &builder, Value descriptor, Value shape) {
  Value old = builder.load(descriptor);
  Value data = builder.make<fir::BoxAddrOp>(old);
  builder.store(builder.make<fir::EmboxOp>(old.getType(), data, shape),
                descriptor);
}

void spruce::postponeDestruction(Value expression, Operation *end) {
  llvm::SmallSetVector<Value, 8> needed;
  needed.insert(expression);
  for (size_t next = 0; next < needed.size(); ++next) {
    for (Operation *user : needed[next].getUsers())
      if (isa<hlfir::DestroyOp>(user) && user->getBlock() == end->getBlock() &&
          user->isBeforeInBlock(end))
        user->moveBefore(end);
    if (Operation *producer = needed[next].getDefiningOp())
      producer->walk([&](Operation *op) {
        for (Value operand : op->getOperands())
          if (isa<hlfir::ExprType>(operand.getType()))
            needed.insert(operand);
      });
  }
}

/// The shape or shift that `view` gives its array, if it gives one.
static Value getOwnShape(Operation *view) {
  return llvm::TypeSwitch<Operation *, Value>(view)
      .Case<hlfir::DeclareOp, hlfir::DesignateOp, fir::EmboxOp, fir::ReboxOp>(
          [](auto op) -> Value { return op.getShape(); })
      .Default(Value());
}

static unsigned countDimensions(Value array) {
  auto type =
      dyn_cast<fir::SequenceType>(fir::unwrapPassByRefType(array.getType()));
  return type ? type.getDimension() : 0;
}

/// The array that has the shape of `view`, under any changes of its type.
static Value stripAddressing(Value view) {
  while (isa_and_nonnull<fir::ConvertOp, fir::BoxAddrOp>(view.getDefiningOp()))
    view = view.getDefiningOp()->getOperand(0);
  return view;
}

/// An explicit shape takes the elements in their order, whatever their own was.
bool ElementReads::regroups(Operation *view) {
  Value source = stripAddressing(view->getOperand(0));
  if (countDimensions(source) != countDimensions(view->getResult(0)))
    return true;
  SmallVector<Value> extents = getShapeExtents(getOwnShape(view));
  MemoryAnalysis analysis(facts);
  for (unsigned d = 0; d + 1 < extents.size(); ++d)
    if (analysis.getForm(extents[d]) != analysis.getExtent(source, d))
      return true;
  return false;
}

static bool isOnlyRead(Value part) {
  return llvm::all_of(part.getUses(), [](OpOperand &use) {
    Operation *user = use.getOwner();
    if (isa<hlfir::DesignateOp, hlfir::DeclareOp>(user))
      return llvm::all_of(user->getResults(), isOnlyRead);
    if (isa<hlfir::AssignOp, fir::CopyOp>(user))
      return use.getOperandNumber() == 0;
    return isa<fir::LoadOp, hlfir::YieldElementOp, hlfir::CmpCharOp,
               hlfir::ConcatOp, IntrinsicOp>(user);
  });
}

bool ElementReads::addUse(OpOperand &use) {
  Operation *user = use.getOwner();
  Value view = use.get();
  if (isa<hlfir::EndAssociateOp>(user))
    return true;
  if (isa<hlfir::DeclareOp, fir::EmboxOp, fir::ReboxOp, fir::ConvertOp,
          fir::BoxAddrOp>(user)) {
    Type type = user->getResult(0).getType();
    views.push_back(user);
    if (!isa<fir::ConvertOp, fir::BoxAddrOp>(user) && regroups(user)) {
      if (getShapeExtents(getOwnShape(user)).empty())
        return false;
      regroupings.insert(user);
    }
    return countDimensions(user->getResult(0)) != 0 &&
           fir::getFortranElementType(type) ==
               fir::getFortranElementType(view.getType()) &&
           llvm::none_of(user->getOperandTypes(),
                         llvm::IsaPred<fir::SliceType>) &&
           llvm::all_of(user->getResults(),
                        [&](Value result) { return addUses(result); });
  }
  if (countDimensions(view) != countDimensions(stripAddressing(view)))
    return false;
  if (auto dims = dyn_cast<fir::BoxDimsOp>(user)) {
    inquiries.push_back(dims);
    return dims.getByteStride().use_empty() &&
           fir::getIntIfConstant(dims.getDim());
  }
  // A function's result is lent to the statement so.
  if (auto lent = dyn_cast<hlfir::AsExprOp>(user)) {
    wholeUses.push_back(&use);
    return lent.isMove() && llvm::is_contained(arrays, view) &&
           llvm::none_of(lent->getUsers(), [](Operation *reader) {
             return reader->hasTrait<OpTrait::IsTerminator>();
           });
  }
  Type type = fir::getFortranElementType(view.getType());
  if (!facts.isPlain(type) || fir::hasDynamicSize(type))
    return false;
  if (auto part = dyn_cast<hlfir::DesignateOp>(user)) {
    views.push_back(part);
    if (!isOnlySubscripted(part))
      return false;
    if (Entity(part.getResult()).isArray())
      return !getShapeExtents(part.getShape()).empty() && addUses(part);
    if (!fir::isa_trivial(type)) {
      elements.push_back(part);
      return isOnlyRead(part);
    }
    return llvm::all_of(part->getUsers(), [&](Operation *reader) {
      loads.push_back(dyn_cast<fir::LoadOp>(reader));
      return bool(loads.back());
    });
  }
  wholeUses.push_back(&use);
  auto assign = dyn_cast<hlfir::AssignOp>(user);
  if (!assign || use.getOperandNumber() != 0)
    return isa<IntrinsicOp>(user);
  if (!assign.isAllocatableAssignment() ||
      !Entity(view).mayHaveNonDefaultLowerBounds())
    return true;
  copiesBounds = true;
  return llvm::is_contained(arrays, view);
}

bool ElementReads::addUses(Value view) {
  return llvm::all_of(view.getUses(),
                      [&](OpOperand &use) { return addUse(use); });
}

bool ElementReads::add(Value array) {
  arrays.push_back(array);
  return addUses(array);
}

Values ElementReads::getExtents(CodeBuilder &builder, Value view) {
  if (llvm::is_contained(arrays, view))
    return builder.extentsOf(expression);
  Operation *op = view.getDefiningOp();
  Values extents;
  for (Value extent : getShapeExtents(getOwnShape(op)))
    extents.push_back(builder.toIndex(extent));
  return extents.empty() ? getExtents(builder, op->getOperand(0)) : extents;
}

Values ElementReads::getLowerBounds(CodeBuilder &builder, Value view) {
  unsigned rank = countDimensions(view);
  if (llvm::is_contained(arrays, view))
    return lowerBounds.empty() ? getOrigins(builder, {}, rank) : lowerBounds;
  Operation *op = view.getDefiningOp();
  // These keep the descriptor that they are given.
  if (isa<fir::BaseBoxType>(view.getType()) &&
      (isa<fir::ConvertOp>(op) || view != op->getResult(0)))
    return getLowerBounds(builder, op->getOperand(0));
  return getOrigins(builder, getOwnShape(op), rank);
}

Values ElementReads::countFromOne(CodeBuilder &builder, Value view,
                                  ValueRange subscripts) {
  Values indices = getLowerBounds(builder, view);
  for (auto [index, subscript] : llvm::zip(indices, subscripts))
    index =
        builder.subtract(builder.toIndex(subscript), builder.add(index, -1));
  return indices;
}

/// How many indices run between the definition of `value` and `block`.
static size_t countIndicesAround(Block *block, Value value) {
  size_t count = 0;
  for (; block->getParent() != value.getParentRegion();
       block = block->getParentOp()->getBlock())
    if (!isa<hlfir::EvaluateInMemoryOp>(block->getParentOp()))
      count += block->getNumArguments();
  return count;
}

Value ElementReads::read(CodeBuilder &builder, Value view, Values indices) {
  size_t rank = indices.size();
  while (!llvm::is_contained(arrays, view = stripAddressing(view))) {
    Operation *op = view.getDefiningOp();
    Value source = op->getOperand(0);
    if (auto section = dyn_cast<hlfir::DesignateOp>(op)) {
      indices = countFromOne(builder, source,
                             getSubscriptsInBase(builder, section, indices));
    } else if (regroupings.contains(op)) {
      Value offset = builder.linearize(indices, getExtents(builder, view));
      indices = builder.delinearize(offset, getExtents(builder, source));
    }
    view = source;
  }
  bool repeats = loads.size() + elements.size() + wholeUses.size() > 1 ||
                 countIndicesAround(builder.getBlock(), expression) >
                     std::max(rank, indices.size());
  Type type = fir::getFortranElementType(view.getType());
  Value element = builder.viewOf(expression, indices, repeats);
  return fir::isa_trivial(type) ? builder.convert(type, element) : element;
}

void ElementReads::forwardWhole(OpOperand &use) {
  Operation *user = use.getOwner();
  if (isa<hlfir::AsExprOp>(user)) {
    for (Operation *reader : llvm::to_vector(user->getUsers()))
      if (isa<hlfir::DestroyOp>(reader))
        reader->erase();
    user->replaceAllUsesWith(ValueRange(expression));
    return user->erase();
  }
  CodeBuilder builder(user);
  Value view = use.get();
  auto array =
      cast<fir::SequenceType>(fir::unwrapPassByRefType(view.getType()));
  Value value = builder.makeElemental(
      hlfir::ExprType::get(builder.getContext(), array.getShape(),
                           array.getEleTy(), /*polymorphic=*/false),
      getExtents(builder, view), getFixedLength(builder, array.getEleTy()),
      [&](ValueRange at) { return read(builder, view, at); });
  use.set(value);
  // The user's own result may be computed as late as it is used.
  Operation *last = user;
  for (Operation *reader : user->getUsers())
    if (isa<hlfir::DestroyOp>(reader) && reader->getBlock() == user->getBlock())
      last = reader;
  builder.setInsertionPointAfter(last);
  builder.make<hlfir::DestroyOp>(value);
}

void ElementReads::forward(Value value, ValueRange origins) {
  expression = value;
  lowerBounds = origins;
  for (fir::BoxDimsOp dims : inquiries) {
    CodeBuilder builder(dims);
    int64_t d = *fir::getIntIfConstant(dims.getDim());
    dims.getLowerBound().replaceAllUsesWith(
        getLowerBounds(builder, dims.getVal())[d]);
    dims.getExtent().replaceAllUsesWith(getExtents(builder, dims.getVal())[d]);
    dims.erase();
  }
  for (fir::LoadOp load : loads) {
    CodeBuilder builder(load);
    auto element = load.getMemref().getDefiningOp<hlfir::DesignateOp>();
    Value view = element.getMemref();
    load.replaceAllUsesWith(
        read(builder, view, countFromOne(builder, view, element.getIndices())));
    load.erase();
  }
  for (hlfir::DesignateOp element : elements) {
    CodeBuilder builder(element);
    Value view = element.getMemref();
    Value value =
        read(builder, view, countFromOne(builder, view, element.getIndices()));
    Value copy = makeLocal(builder, fir::getFortranElementType(view.getType()));
    builder.assign(value, copy);
    element.replaceAllUsesWith(copy);
  }
  for (OpOperand *use : wholeUses)
    forwardWhole(*use);
  for (Operation *view : llvm::reverse(views))
    view->erase();
}
