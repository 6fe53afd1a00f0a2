//===- SpruceOps.cpp - Spruce's own operations ----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "spruce/Dialect/SpruceOps.h"
#include "flang/Optimizer/HLFIR/HLFIRDialect.h"
#include "mlir/IR/Matchers.h"

using namespace mlir;
using namespace spruce;

#include "spruce/Dialect/SpruceDialect.cpp.inc"
#define GET_OP_CLASSES
#include "spruce/Dialect/SpruceOps.cpp.inc"

void SpruceDialect::initialize() {
  addOperations<CheckOp, IntrinsicOp, NestOp, ReduceOp, SweepOp, YieldOp>();
}

static bool isArrayType(Type type) {
  return isa<fir::SequenceType>(hlfir::getFortranElementOrSequenceType(type));
}

OpOperand *IntrinsicOp::find(StringRef keyword) {
  for (auto [name, argument] : llvm::zip(
           getKeywords().getAsValueRange<StringAttr>(), getArgumentsMutable()))
    if (name == keyword)
      return &argument;
  return nullptr;
}

void IntrinsicOp::getEffects(
    SmallVectorImpl<MemoryEffects::EffectInstance> &effects) {
  if (isa<hlfir::ExprType>(getType()))
    effects.emplace_back(MemoryEffects::Allocate::get(),
                         (*this)->getOpResult(0));
  for (OpOperand &argument : getArgumentsMutable())
    if (Type type = argument.get().getType();
        fir::isa_ref_type(type) || fir::isa_box_type(type))
      effects.emplace_back(MemoryEffects::Read::get(), &argument);
}

LogicalResult IntrinsicOp::verify() {
  if (getKeywords().size() != getArguments().size() ||
      DenseSet<Attribute>(llvm::from_range, getKeywords()).size() !=
          getArguments().size())
    return emitOpError("needs a keyword of its own for each argument");
  if (!isa<hlfir::ExprType>(getType()) && !fir::isa_trivial(getType()))
    return emitOpError("must give a value, not a variable");
  return success();
}

/// What holds for the regions of a sweep and of a reduction alike.
static LogicalResult verifyElements(Operation *op, ValueRange extents,
                                    Region &mask) {
  if (extents.empty())
    return op->emitOpError("needs an extent");
  for (Region &region : op->getRegions()) {
    if (region.empty())
      continue;
    if (!llvm::equal(region.getArgumentTypes(), extents.getTypes()))
      return op->emitOpError("needs an index for each extent, in each region");
    if (!isa<YieldOp>(region.front().back()) ||
        isArrayType(getYielded(region).getType()))
      return op->emitOpError("needs each region to yield a scalar");
  }
  if (mask.empty())
    return success();
  Type type = hlfir::getFortranElementType(getYielded(mask).getType());
  if (!type.isInteger(1) && !isa<fir::LogicalType>(type))
    return op->emitOpError("needs a logical mask");
  return success();
}

LogicalResult SweepOp::verifyRegions() {
  if (failed(verifyElements(*this, getExtents(), getMask())))
    return failure();
  Type variable = getYielded(getAddress()).getType();
  if (!hlfir::isFortranVariableType(variable))
    return emitOpError("must assign to a variable");
  if (fir::isa_char(hlfir::getFortranElementType(variable)) != !!getLength())
    return emitOpError("needs a length for strings, and for nothing else");
  if ((*this)->getParentOfType<SweepOp>())
    return emitOpError("must not lie in another sweep");
  return success();
}

LogicalResult ReduceOp::verifyRegions() {
  if (failed(verifyElements(*this, getExtents(), getMask())))
    return failure();
  if (!fir::isa_trivial(getYielded(getValue()).getType()))
    return emitOpError("must combine numbers or logical values");
  if (!getInto() == !getResult() || !getInto() != !getDimension())
    return emitOpError("needs either a result, or a variable and a dimension");
  if (getInto() &&
      (*getDimension() == 0 || *getDimension() >= getExtents().size() ||
       !isArrayType(getInto().getType())))
    return emitOpError("needs a later dimension than the first, and an array");
  return success();
}

void NestOp::build(OpBuilder &builder, OperationState &state, ValueRange firsts,
                   ValueRange lasts, ValueRange steps, ValueRange inits,
                   TypeRange types) {
  auto *size =
      state.getOrAddProperties<Properties>().operandSegmentSizes.data();
  for (ValueRange operands : {firsts, lasts, steps, inits}) {
    state.addOperands(operands);
    *size++ = operands.size();
  }
  state.addTypes(inits.getTypes());
  Block &body = state.addRegion()->emplaceBlock();
  for (TypeRange arguments :
       {types.empty() ? TypeRange(firsts) : types, TypeRange(inits)})
    for (Type type : arguments)
      body.addArgument(type, state.location);
}

SmallVector<Region *> NestOp::getLoopRegions() { return {&getRegion()}; }

void NestOp::permute(ArrayRef<unsigned> order) {
  for (MutableOperandRange bounds :
       {getFirstsMutable(), getLastsMutable(), getStepsMutable()})
    bounds.assign(llvm::map_to_vector(
        order, [&](unsigned from) { return bounds[from].get(); }));
  Block *body = getBody();
  for (auto [place, from] : llvm::enumerate(order)) {
    BlockArgument index = body->getArgument(from);
    index.replaceAllUsesWith(body->insertArgument(
        order.size() + place, index.getType(), index.getLoc()));
  }
  body->eraseArguments(0, order.size());
}

LogicalResult NestOp::verifyRegions() {
  size_t rank = getRank();
  if (rank == 0 || getLasts().size() != rank || getSteps().size() != rank)
    return emitOpError("needs a first value, a last and a step for each index");
  if (getBody()->getNumArguments() != rank + getInits().size() ||
      !llvm::all_of(getIndices(), [](Value index) {
        return index.getType().isSignlessIntOrIndex();
      }))
    return emitOpError("needs a body that takes integer indices and its state");
  if (!isa<YieldOp>(getBody()->back()))
    return emitOpError("must end with spruce.yield");
  for (ValueRange state : {ValueRange(getState()), ValueRange(getResults()),
                           ValueRange(getBody()->back().getOperands())})
    if (!llvm::equal(state.getTypes(), getInits().getTypes()))
      return emitOpError("must keep the types of its state");
  if (!getInits().empty() && getUnordered())
    return emitOpError("cannot carry state through unordered iterations");
  if (auto tiles = getTiles();
      tiles && (tiles->size() != rank || !getUnordered() ||
                !llvm::all_of(getSteps(), [](Value step) {
                  return matchPattern(step, m_One());
                })))
    return emitOpError("needs unordered steps of one, and a size for each "
                       "index, to be tiled");
  return success();
}

LogicalResult YieldOp::verify() {
  if (!isa<NestOp>((*this)->getParentOp()) && getValues().size() != 1)
    return emitOpError("must give one element");
  return success();
}

LogicalResult CheckOp::verify() {
  return getMessage().empty() ? emitOpError("needs a message")
                              : LogicalResult(success());
}
