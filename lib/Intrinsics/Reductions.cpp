//===- Reductions.cpp - What the reduction intrinsics share ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "spruce/Intrinsics/Reductions.h"
#include "spruce/Support/Parallelism.h"

using namespace mlir;
using namespace spruce;

namespace {
/// Makes the spruce.reduce operations for one reference.
struct ReductionExpander {
  ReduceOp make(Type result, const Elements &over, bool ordered,
                Value into = {}, unsigned dimension = 0);
  Value reduceAll(Type type);
  Value reduceLine(unsigned dimension, ValueRange across, Type type);
  Value reduceAlong(Type type, Value dim);

  CodeBuilder &builder;
  StringRef combiner;
  Elements elements;
  Values parameters = {};
};
} // namespace

ReduceOp ReductionExpander::make(Type result, const Elements &over,
                                 bool ordered, Value into, unsigned dimension) {
  auto op = builder.make<ReduceOp>(
      result, combiner, over.extents, parameters, into,
      into ? builder.getI32IntegerAttr(dimension) : nullptr, ordered);
  if (over.mask)
    builder.fill(op.getMask(), over.extents.size(), over.mask);
  builder.fill(op.getValue(), over.extents.size(), over.value);
  return op;
}

Value ReductionExpander::reduceAll(Type type) {
  if (!isa<hlfir::ExprType>(type))
    return make(type, elements, /*ordered=*/false).getResult();
  // An array result is the subscripts of a position.
  Value position =
      make(builder.getIndexType(), elements, /*ordered=*/false).getResult();
  Value isFound = builder.less(builder.index(0), position);
  Values subscripts =
      builder.delinearize(builder.add(position, -1), elements.extents);
  for (Value &subscript : subscripts)
    subscript = builder.select(isFound, subscript, builder.index(0));
  return builder.makeList(type, subscripts);
}

Value ReductionExpander::reduceLine(unsigned dimension, ValueRange across,
                                    Type type) {
  auto along = [&](const Elements::Function &element) -> Elements::Function {
    if (!element)
      return nullptr;
    return [&](ValueRange at) {
      return element(withIndex(across, dimension, at[0]));
    };
  };
  Elements line = {{elements.extents[dimension]},
                   along(elements.value),
                   along(elements.mask)};
  // Lanes would not pay for gathering a line from several columns.
  return make(hlfir::getFortranElementType(type), line, dimension != 0)
      .getResult();
}

Value ReductionExpander::reduceAlong(Type type, Value dim) {
  ArrayRef<Value> extents = elements.extents;
  dim = builder.toIndex(dim);
  std::optional<int64_t> known = fir::getIntIfConstant(dim);
  if (known ? *known < 1 || size_t(*known) > extents.size()
            : extents.size() > tuning::maxRankForAnyDim)
    return nullptr;

  Values kept = dropDimension(builder, extents, dim);
  // On a device, each line has a thread.
  if (known &&
      (*known == 1 || isForDevice(builder) ||
       fir::getIntIfConstant(extents[*known - 1]).value_or(INT64_MAX) <=
           tuning::fewColumns))
    return builder.makeElemental(type, kept, nullptr, [&](ValueRange across) {
      return reduceLine(*known - 1, across, type);
    });
  return builder.makeInMemory(
      type, kept, "it holds the result of a reduction along DIM",
      [&](Entity result) {
        builder.when(builder.equal(dim, builder.index(1)), [&] {
          builder.forEachElement(kept, [&](ValueRange across) {
            Value value = reduceLine(0, across, type);
            builder.assign(value, builder.elementOf(result, across));
          });
        });
        for (size_t d = 1; d < extents.size(); ++d)
          builder.when(builder.equal(dim, builder.index(d + 1)), [&] {
            make(Type(), elements, /*ordered=*/true, result, d);
          });
      });
}

bool spruce::canReduce(IntrinsicOp op, Value array) {
  Type type = hlfir::getFortranElementType(array.getType());
  bool isSupported = fir::isa_trivial(type) && !type.isUnsignedInteger() &&
                     !type.isF16() && !type.isBF16() && hasShape(array);
  if (!isSupported)
    decline(op, "for its type");
  return isSupported;
}

Value spruce::expandReduction(CodeBuilder &builder, IntrinsicOp op,
                              function_ref<Value(Value)> test) {
  Entity array(op.get("array"));
  if (!test && !canReduce(op, array))
    return nullptr;

  // An absent MASK is true, and an absent BACK false.
  auto getOptional = [&](Value operand, ValueRange at, bool ifAbsent) {
    return builder.chooseOne(
        builder.isPresent(operand), builder.getI1Type(),
        [&] { return builder.toBoolean(builder.viewOf(operand, at)); },
        [&] { return builder.boolean(ifAbsent); });
  };
  Values parameters;
  if (Value back = op.get("back"))
    parameters.push_back(getOptional(back, {}, false));

  // Fast math must not mix an element's own terms into the running total.
  bool encloses =
      array.isValue() && bitEnumContainsAll(builder.getFastMathFlags(),
                                            arith::FastMathFlags::reassoc);
  Elements elements = {builder.extentsOf(array), [&](ValueRange at) -> Value {
                         Value value = builder.viewOf(array, at);
                         if (test)
                           return test(value);
                         value = builder.convert(array.getFortranElementType(),
                                                 value);
                         if (encloses)
                           value = builder.make<fir::NoReassocOp>(value);
                         return value;
                       }};
  if (Value mask = op.get("mask"); mask && Entity(mask).isArray())
    elements.mask = [&, mask](ValueRange at) {
      return getOptional(mask, at, true);
    };
  else if (mask)
    elements.mask = [isOn = getOptional(mask, {}, true)](ValueRange) {
      return isOn;
    };

  ReductionExpander expander{builder, op.getFunction(), elements, parameters};
  Value result = op.get("dim") && array.getRank() > 1
                     ? expander.reduceAlong(op.getType(), op.get("dim"))
                     : expander.reduceAll(op.getType());
  if (!result)
    return decline(op, "for its DIM");
  tellDecision(op, "is a loop, fused with its operands");
  return result;
}

Intrinsic spruce::describeReduction(StringRef name,
                                    decltype(Intrinsic::combine) combine) {
  return {name,
          {"array"},
          [](CodeBuilder &builder, IntrinsicOp op, const Expansion &) {
            return expandReduction(builder, op);
          },
          [](CodeBuilder &builder, IntrinsicOp op) -> Values {
            Value array = op.get("array"), dim = op.get("dim");
            if (!dim)
              return {builder.index(Entity(array).getRank())};
            return dropDimension(builder, getExtents(builder, array), dim);
          },
          [](Checker &builder, IntrinsicOp op) {
            checkDim(builder, op);
            checkConforms(builder, op, "mask", op.get("array"));
          },
          combine};
}

Value spruce::makeDotProduct(CodeBuilder &builder, Type type,
                             const Elements &products, bool ordered) {
  StringRef combiner = isa<fir::LogicalType>(type) ? "any" : "sum";
  return ReductionExpander{builder, combiner, products}
      .make(type, products, ordered)
      .getResult();
}
