//===- Reducer.cpp - One step of a reduction ------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Where the standard leaves a result open, these agree with Flang's runtime: a
// number beats a NaN, and the first of equal elements stands.
//
//===----------------------------------------------------------------------===//

#include "spruce/Emit/Reducer.h"
#include "mlir/Dialect/Math/IR/Math.h"

using namespace mlir;
using namespace spruce;
using Real = arith::CmpFPredicate;

Value spruce::emitSum(CodeBuilder &builder, Value a, Value b) {
  if (isa<ComplexType>(a.getType()))
    return builder.make<fir::AddcOp>(a, b);
  if (isa<FloatType>(a.getType()))
    return builder.make<arith::AddFOp>(a, b);
  return builder.make<arith::AddIOp>(a, b);
}

Value spruce::emitProduct(CodeBuilder &builder, Value a, Value b) {
  if (isa<ComplexType>(a.getType()))
    return builder.make<fir::MulcOp>(a, b);
  if (isa<FloatType>(a.getType()))
    return builder.make<arith::MulFOp>(a, b);
  return builder.make<arith::MulIOp>(a, b);
}

Value spruce::emitEqual(CodeBuilder &builder, Value a, Value b) {
  if (isa<ComplexType>(a.getType()))
    return builder.make<fir::CmpcOp>(Real::OEQ, a, b);
  if (isa<FloatType>(a.getType()))
    return builder.make<arith::CmpFOp>(Real::OEQ, a, b);
  if (isa<fir::LogicalType>(a.getType())) {
    a = builder.toBoolean(a);
    b = builder.toBoolean(b);
  }
  return builder.equal(a, b);
}

Value spruce::emitExponentPower(CodeBuilder &builder, Type type, int thirds) {
  const llvm::fltSemantics &format = cast<FloatType>(type).getFloatSemantics();
  int third = APFloat::semanticsMaxExponent(format) / 3 + 1;
  return builder.createRealConstant(builder.loc, type,
                                    scalbn(APFloat::getOne(format),
                                           third * thirds,
                                           APFloat::rmNearestTiesToEven));
}

static Value isNaN(CodeBuilder &builder, Value x) {
  if (!isa<FloatType>(x.getType()))
    return builder.boolean(false);
  return builder.make<arith::CmpFOp>(Real::UNO, x, x);
}

Value Reducer::beats(CodeBuilder &builder, Value a, Value b) const {
  if (kind == Kind::Minimum)
    std::swap(a, b);
  if (isa<FloatType>(type))
    return builder.make<arith::CmpFOp>(Real::OGT, a, b);
  return builder.less(b, a);
}

Value Reducer::getWorst(CodeBuilder &builder) const {
  bool isNegative = kind == Kind::Maximum;
  if (auto real = dyn_cast<FloatType>(type)) {
    const llvm::fltSemantics &format = real.getFloatSemantics();
    bool isFinite = bitEnumContainsAll(builder.getFastMathFlags(),
                                       arith::FastMathFlags::ninf);
    return builder.createRealConstant(
        builder.loc, type,
        isFinite ? APFloat::getLargest(format, isNegative)
                 : APFloat::getInf(format, isNegative));
  }
  unsigned width = type.getIntOrFloatBitWidth();
  return builder.make<arith::ConstantOp>(builder.getIntegerAttr(
      type, isNegative ? APInt::getSignedMinValue(width)
                       : APInt::getSignedMaxValue(width)));
}

Values Reducer::start(CodeBuilder &builder) const {
  auto zero = [&] {
    return fir::factory::createZeroValue(builder, builder.loc, type);
  };
  switch (kind) {
  case Kind::Sum:
    return {zero()};
  case Kind::Product:
    return {fir::factory::createOneValue(builder, builder.loc, type)};
  case Kind::Count:
  case Kind::Find:
    return {builder.index(0)};
  case Kind::All:
  case Kind::Any:
    // Whether an element has settled the answer.
    return {
        builder.createIntegerConstant(builder.loc, builder.getI32Type(), 0)};
  case Kind::Norm2:
    // Sums of the squares of small, ordinary and large elements, each scaled.
    return {zero(), zero(), zero()};
  case Kind::Maximum:
  case Kind::Minimum:
    break;
  }
  auto real = dyn_cast<FloatType>(type);
  if (!real)
    return givesPosition ? Values{getWorst(builder), builder.index(0)}
                         : Values{getWorst(builder)};
  // The result for no elements, and the position of the best so far.
  return {
      builder.createRealConstant(
          builder.loc, type,
          APFloat::getLargest(real.getFloatSemantics(), kind == Kind::Maximum)),
      builder.index(0)};
}

static Values stepNorm2(CodeBuilder &builder, ValueRange sums, Value element) {
  Type type = element.getType();
  Value size = builder.make<math::AbsFOp>(element);
  Value isSmall = builder.make<arith::CmpFOp>(
      Real::OLT, size, emitExponentPower(builder, type, -1));
  Value isLarge = builder.make<arith::CmpFOp>(
      Real::OGT, size, emitExponentPower(builder, type, 1));
  Values belongs = {isSmall, builder.negate(builder.either(isSmall, isLarge)),
                    isLarge};
  Value zero = builder.createRealZeroConstant(builder.loc, type);
  constexpr int scales[] = {2, 0, -2};
  Values next;
  for (auto [sum, isHere, thirds] : llvm::zip(sums, belongs, scales)) {
    Value part = builder.select(isHere, size, zero);
    part = emitProduct(builder, part, emitExponentPower(builder, type, thirds));
    next.push_back(emitSum(builder, sum, emitProduct(builder, part, part)));
  }
  return next;
}

static Value finishNorm2(CodeBuilder &builder, ValueRange sums) {
  Type type = sums[0].getType();
  Value zero = builder.createRealZeroConstant(builder.loc, type);
  Value down = emitExponentPower(builder, type, -2);
  // A lesser sum below this would underflow as it is scaled down, and is less
  // than a rounding error of any sum of the next kind.
  Value least = emitProduct(builder, emitExponentPower(builder, type, 1),
                            builder.createRealConstant(builder.loc, type, 16));
  // Only the largest kind of element that occurs, and the next, can matter.
  Value sum = sums[0], scale = down;
  for (int kind : {1, 2}) {
    Value occurs = builder.make<arith::CmpFOp>(Real::UNE, sums[kind], zero);
    Value matters =
        builder.make<arith::CmpFOp>(Real::UGT, sums[kind - 1], least);
    Value lesser = builder.select(matters, sums[kind - 1], zero);
    lesser = emitProduct(builder, emitProduct(builder, lesser, down), down);
    sum = builder.select(occurs, emitSum(builder, sums[kind], lesser), sum);
    scale = builder.select(
        occurs, emitExponentPower(builder, type, 2 * kind - 2), scale);
  }
  return emitProduct(builder, builder.make<math::SqrtOp>(sum), scale);
}

Values Reducer::step(CodeBuilder &builder, ValueRange state, Value element,
                     Value position) const {
  auto oneIf = [&](Value condition) {
    Type counter = state[0].getType();
    Value one = builder.createIntegerConstant(builder.loc, counter, 1);
    return builder.select(
        condition, one, builder.createIntegerConstant(builder.loc, counter, 0));
  };
  switch (kind) {
  case Kind::Sum:
    return {emitSum(builder, state[0], element)};
  case Kind::Product:
    return {emitProduct(builder, state[0], element)};
  case Kind::Count:
    return {builder.add(state[0], oneIf(builder.toBoolean(element)))};
  case Kind::All:
    return {builder.either(state[0],
                           oneIf(builder.negate(builder.toBoolean(element))))};
  case Kind::Any:
    return {builder.either(state[0], oneIf(builder.toBoolean(element)))};
  case Kind::Find: {
    Value isOpen =
        builder.either(back, builder.equal(state[0], builder.index(0)));
    Value matches = builder.both(emitEqual(builder, element, wanted), isOpen);
    return {builder.select(matches, position, state[0])};
  }
  case Kind::Norm2:
    return stepNorm2(builder, state, element);
  case Kind::Maximum:
  case Kind::Minimum:
    break;
  }

  Value best = state[0], takes = beats(builder, element, best);
  if (state.size() == 1)
    return {builder.select(takes, element, best)};
  takes = builder.either(takes, builder.equal(state[1], builder.index(0)));
  Value replacesNaN = isNaN(builder, best);
  if (givesPosition) {
    takes = builder.either(
        takes, builder.both(back, emitEqual(builder, element, best)));
    Value isNumber = builder.negate(isNaN(builder, element));
    replacesNaN = builder.both(replacesNaN, builder.either(back, isNumber));
  }
  takes = builder.either(takes, replacesNaN);
  Value value = builder.select(takes, element, best);
  return {value, givesPosition ? builder.select(takes, position, state[1])
                               : builder.index(1)};
}

Value Reducer::finish(CodeBuilder &builder, ValueRange state) const {
  if (kind == Kind::Norm2)
    return finishNorm2(builder, state);
  if (kind == Kind::All || kind == Kind::Any) {
    Value isOpen = builder.equal(state[0], start(builder)[0]);
    return kind == Kind::All ? isOpen : builder.negate(isOpen);
  }
  return givesPosition ? state.back() : state.front();
}
