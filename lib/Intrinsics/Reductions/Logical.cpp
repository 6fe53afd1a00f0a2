//===- Logical.cpp - ALL, ANY, COUNT and PARITY ---------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "spruce/Intrinsics/Reductions.h"

using namespace mlir;
using namespace spruce;

static Value oneIf(CodeBuilder &builder, Value condition, Type type) {
  Value one = builder.integer(type, 1);
  return builder.select(condition, one, builder.integer(type, 0));
}

namespace {
/// COUNT, or with `isParity` whether the count is odd.
class Count : public Reducer {
public:
  Count(const Reduction &reduction, bool isParity)
      : Reducer(reduction), isParity(isParity) {}
  Blocking getBlocking() const override {
    Blocking blocking = Reducer::getBlocking();
    blocking.ofBlocks = isParity ? "" : "sum";
    return blocking;
  }

private:
  Values start() override { return {builder.index(0)}; }
  Values step(ValueRange state, Value element, Value) override {
    return {builder.add(state[0], oneIf(builder, builder.toBoolean(element),
                                        state[0].getType()))};
  }
  Value finish(ValueRange state) override {
    if (!isParity)
      return state[0];
    Value one = builder.index(1);
    return builder.equal(builder.both(state[0], one), one);
  }

  bool isParity;
};

/// ALL and ANY. The state says whether an element has settled the answer.
class Quantifier : public Reducer {
public:
  Quantifier(const Reduction &reduction, bool isAll)
      : Reducer(reduction), isAll(isAll) {}
  Method getMethod() const override { return Method::OfItsOwn; }
  Value reduce() override { return search(tuning::searchStride); }

private:
  bool isSearch() const override { return true; }
  Values start() override { return {builder.integer(builder.getI32Type(), 0)}; }
  Values step(ValueRange state, Value element, Value) override {
    Value settles = builder.toBoolean(element);
    if (isAll)
      settles = builder.negate(settles);
    return {
        builder.either(state[0], oneIf(builder, settles, state[0].getType()))};
  }
  Value finish(ValueRange state) override {
    Value isOpen = builder.equal(state[0], start()[0]);
    return isAll ? isOpen : builder.negate(isOpen);
  }

  bool isAll;
};
} // namespace

void intrinsics::addLogical(Registry &registry) {
  registry.push_back(describeReduction<Quantifier, true>("all"));
  registry.push_back(describeReduction<Quantifier, false>("any"));
  registry.push_back(describeReduction<Count, false>("count"));
  registry.push_back(describeReduction<Count, true>("parity"));
}
