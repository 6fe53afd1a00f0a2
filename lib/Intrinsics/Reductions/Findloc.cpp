//===- Findloc.cpp - FINDLOC ----------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "spruce/Intrinsics/Reductions.h"

using namespace mlir;
using namespace spruce;

namespace {
/// The elements say whether the array's match. The parameter is BACK.
class Finder : public Reducer {
public:
  explicit Finder(const Reduction &reduction)
      : Reducer(reduction, /*givesPosition=*/true) {}
  Method getMethod() const override { return Method::OfItsOwn; }
  Value reduce() override { return isSearch() ? search(1) : reduceInOrder(); }

private:
  bool isSearch() const override {
    return matchPattern(parameters[0], m_Zero());
  }
  Values start() override { return {builder.index(0)}; }
  Values step(ValueRange state, Value element, Value position) override {
    Value isOpen = builder.either(parameters[0],
                                  builder.equal(state[0], builder.index(0)));
    Value matches = builder.both(builder.toBoolean(element), isOpen);
    return {builder.select(matches, position, state[0])};
  }
};
} // namespace

/// The type in which two numbers are compared, or null if neither has it.
static Type getCommonType(Type a, Type b) {
  auto getRank = [](Type type) {
    auto complex = dyn_cast<ComplexType>(type);
    Type part = complex ? complex.getElementType() : type;
    return std::pair(isa<FloatType>(part), part.getIntOrFloatBitWidth());
  };
  if (a == b || isa<fir::LogicalType>(a))
    return a;
  if (isa<ComplexType>(b) || (!isa<ComplexType>(a) && getRank(a) < getRank(b)))
    std::swap(a, b);
  return getRank(b) <= getRank(a) ? a : Type();
}

static Value expandFindloc(CodeBuilder &builder, IntrinsicOp op,
                           const Expansion &) {
  Value array = op.get("array"), value = op.get("value");
  if (Entity(array).isCharacter() && hasShape(array))
    return expandReduction(builder, op, [&](Value element) -> Value {
      return builder.make<hlfir::CmpCharOp>(arith::CmpIPredicate::eq, element,
                                            value);
    });
  if (!canReduce(op, array))
    return nullptr;
  Type type = getCommonType(hlfir::getFortranElementType(array.getType()),
                            hlfir::getFortranElementType(value.getType()));
  if (!type)
    return decline(op, "since VALUE has another type");
  value =
      builder.convertWithSemantics(builder.loc, type, builder.valueOf(value));
  return expandReduction(builder, op, [&](Value element) {
    return emitEqual(builder,
                     builder.convertWithSemantics(builder.loc, type, element),
                     value);
  });
}

void intrinsics::addFindloc(Registry &registry) {
  registry.push_back(describeReduction<Finder>("findloc"));
  registry.back().expand = expandFindloc;
}
