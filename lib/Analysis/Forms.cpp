//===- Forms.cpp - Integers as linear forms -------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "flang/Optimizer/Builder/HLFIRTools.h"
#include "flang/Optimizer/HLFIR/HLFIROps.h"
#include "mlir/IR/Matchers.h"
#include "spruce/Analysis/MemoryAnalysis.h"
#include "spruce/Analysis/Values.h"
#include "spruce/Dialect/SpruceOps.h"

using namespace mlir;
using namespace spruce;

SmallVector<Value> spruce::getShapeExtents(Value shape) {
  Operation *op = shape ? shape.getDefiningOp() : nullptr;
  if (auto plain = dyn_cast_or_null<fir::ShapeOp>(op))
    return plain.getExtents();
  if (auto shifted = dyn_cast_or_null<fir::ShapeShiftOp>(op))
    return SmallVector<Value>(ArrayRef<Value>(shifted.getExtents()));
  return {};
}

static unsigned getWidth(Type type) {
  if (type.isIndex())
    return 64;
  return type.isSignlessInteger() ? type.getIntOrFloatBitWidth() : 0;
}

/// How a value that the analysis cannot look into may vary.
static unsigned getOpaqueVariation(Value value) {
  return value.getParentRegion()->getParentOfType<SweepOp>() ? variesFreely : 0;
}

LinearForm MemoryAnalysis::getForm(Value integer) {
  if (auto known = forms.find(integer); known != forms.end())
    return known->second;
  LinearForm form = computeForm(integer);
  return forms[integer] = form;
}

/// If `select` is the greater of some value and zero, that value.
static Value getClampedValue(arith::SelectOp select) {
  auto compare = select.getCondition().getDefiningOp<arith::CmpIOp>();
  bool isClamp = compare &&
                 compare.getPredicate() == arith::CmpIPredicate::sgt &&
                 compare.getLhs() == select.getTrueValue() &&
                 matchPattern(compare.getRhs(), m_Zero()) &&
                 matchPattern(select.getFalseValue(), m_Zero());
  return isClamp ? select.getTrueValue() : nullptr;
}

std::optional<LinearForm> MemoryAnalysis::computeArithmetic(Operation *op) {
  auto operand = [&](unsigned number) {
    return getForm(op->getOperand(number));
  };
  unsigned width = getWidth(op->getResult(0).getType());
  if (isa<fir::ConvertOp, arith::IndexCastOp, hlfir::NoReassocOp>(op)) {
    unsigned from = getWidth(op->getOperand(0).getType());
    // SIZE and its kin must be able to hold their results.
    bool isInquiry =
        width >= 32 && stripConversions(op->getOperand(0)).getType().isIndex();
    if (from > 1 && (from <= width || isInquiry))
      return operand(0);
    return std::nullopt;
  }
  if (auto narrow = dyn_cast<arith::TruncIOp>(op);
      narrow && narrow.hasNoSignedWrap())
    return operand(0);
  // Overflow is an error, but programs do count on small kinds to wrap.
  if (width < 32)
    return std::nullopt;
  if (isa<arith::AddIOp>(op))
    return operand(0) + operand(1);
  if (isa<arith::SubIOp>(op))
    return operand(0) - operand(1);
  if (isa<arith::MulIOp>(op))
    return symbols.multiply(operand(0), operand(1));
  if (isa<arith::DivSIOp>(op))
    if (int64_t divisor = operand(1).getIfConstant().value_or(0);
        divisor == 1 || divisor == -1)
      return operand(0) * divisor;
  if (isa<arith::MaxSIOp>(op) && operand(1) == 0)
    return symbols.clampAtZero(operand(0));
  if (auto select = dyn_cast<arith::SelectOp>(op))
    if (Value clamped = getClampedValue(select))
      return symbols.clampAtZero(getForm(clamped));
  return std::nullopt;
}

/// Within a sweep, loads from one place all give one value. Returns a key for
/// that value, and how it varies.
static std::optional<std::pair<SymbolPool::Key, unsigned>>
identifyLoaded(fir::LoadOp load, MemoryAnalysis &analysis) {
  auto sweep = load ? load->getParentOfType<SweepOp>() : nullptr;
  if (!sweep || sweep.getOrdered())
    return std::nullopt;
  Access access = analysis.getAccess(load.getMemref());
  const Root &root = access.root;
  unsigned varies = access.getVariation();
  if (!root.name || root.isVolatile || (varies & variesFreely) ||
      getOpaqueVariation(root.view))
    return std::nullopt;

  SymbolPool::Key key;
  key << sweep.getOperation() << root.view.getAsOpaquePointer();
  for (const PathStep &step : access.path) {
    key << step.selector.getAsOpaquePointer();
    for (const Subscript &subscript : step.subscripts)
      key << *subscript.position;
  }
  return std::pair(key, varies);
}

std::optional<LinearForm> MemoryAnalysis::computeLoad(fir::LoadOp load) {
  auto loaded = identifyLoaded(load, *this);
  if (!loaded)
    return std::nullopt;
  return symbols.intern(loaded->first,
                        {Symbol::Kind::Value, loaded->second, 0, load});
}

LinearForm MemoryAnalysis::computeForm(Value integer) {
  auto opaque = [&] {
    return symbols.getUnique(
        {Symbol::Kind::Value, getOpaqueVariation(integer), 0, integer});
  };
  if (auto argument = dyn_cast<BlockArgument>(integer))
    return isa<SweepOp>(argument.getOwner()->getParentOp())
               ? symbols.getIndex(argument.getArgNumber())
               : opaque();
  if (APInt constant; matchPattern(integer, m_ConstantInt(&constant)) &&
                      constant.isSignedIntN(28))
    return constant.getSExtValue();

  Operation *op = integer.getDefiningOp();
  unsigned result = cast<OpResult>(integer).getResultNumber();
  if (auto dims = dyn_cast<fir::BoxDimsOp>(op)) {
    std::optional<int64_t> dimension = getForm(dims.getDim()).getIfConstant();
    if (dimension && result == 0)
      return getDescriptorField(Symbol::Kind::LowerBound, dims.getVal(),
                                *dimension);
    if (dimension && result == 1)
      return getExtent(dims.getVal(), *dimension);
  }
  if (auto load = dyn_cast<fir::LoadOp>(op)) {
    std::optional<LinearForm> form = computeLoad(load);
    return form ? *form : opaque();
  }
  if (op->getNumRegions() != 0 || !isMemoryEffectFree(op))
    return opaque();
  if (std::optional<LinearForm> form = computeArithmetic(op))
    if (form->isSmall())
      return *form;

  // The same operation on the same operands gives the same result.
  SymbolPool::Key key;
  key << op->getName().getAsOpaquePointer()
      << op->getAttrDictionary().getAsOpaquePointer()
      << integer.getType().getAsOpaquePointer();
  unsigned varies = 0;
  for (Value operand : op->getOperands()) {
    if (getWidth(operand.getType())) {
      key << getForm(operand);
      varies |= getForm(operand).getVariation();
    } else {
      key << operand.getAsOpaquePointer();
      varies |= getOpaqueVariation(operand);
    }
  }
  return symbols.intern(key, {Symbol::Kind::Value, varies, result, integer});
}

LinearForm MemoryAnalysis::getDescriptorField(Symbol::Kind field, Value box,
                                              unsigned dimension) {
  if (auto loaded = identifyLoaded(box.getDefiningOp<fir::LoadOp>(), *this))
    return symbols.intern(loaded->first,
                          {field, loaded->second, dimension, box});
  return symbols.intern(SymbolPool::Key() << box.getAsOpaquePointer(),
                        {field, getOpaqueVariation(box), dimension, box});
}

LinearForm MemoryAnalysis::getLowerBound(Value array, unsigned dimension) {
  if (!hlfir::Entity(array).mayHaveNonDefaultLowerBounds())
    return 1;
  if (auto variable = array.getDefiningOp<fir::FortranVariableOpInterface>()) {
    Value shape = variable.getShape();
    Operation *op = shape ? shape.getDefiningOp() : nullptr;
    if (auto shifted = dyn_cast_or_null<fir::ShapeShiftOp>(op))
      return getForm(shifted.getOrigins()[dimension]);
    if (auto shift = dyn_cast_or_null<fir::ShiftOp>(op))
      return getForm(shift.getOrigins()[dimension]);
  }
  return getDescriptorField(Symbol::Kind::LowerBound, array, dimension);
}

LinearForm MemoryAnalysis::getExtent(Value array, unsigned dimension) {
  if (auto variable = array.getDefiningOp<fir::FortranVariableOpInterface>()) {
    SmallVector<Value> extents = getShapeExtents(variable.getShape());
    if (dimension < extents.size())
      return getForm(extents[dimension]);
    if (auto declare = array.getDefiningOp<hlfir::DeclareOp>())
      return getExtent(declare.getMemref(), dimension);
  }
  if (auto data = array.getDefiningOp<fir::BoxAddrOp>())
    return getExtent(data.getVal(), dimension);
  if (auto convert = array.getDefiningOp<fir::ConvertOp>();
      convert && isa<fir::BaseBoxType>(convert.getValue().getType()))
    return getExtent(convert.getValue(), dimension);
  if (auto embox = array.getDefiningOp<fir::EmboxOp>();
      embox && !embox.getSlice())
    if (SmallVector<Value> extents = getShapeExtents(embox.getShape());
        dimension < extents.size())
      return getForm(extents[dimension]);
  return getDescriptorField(Symbol::Kind::Extent, array, dimension);
}
