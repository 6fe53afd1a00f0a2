//===- Findloc.cpp - FINDLOC ----------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "spruce/Intrinsics/Reductions.h"

using namespace mlir;
using namespace spruce;

namespace {
/// The parameters are VALUE and BACK.
class Finder : public Reducer {
public:
  explicit Finder(const Reduction &reduction)
      : Reducer(reduction, /*givesPosition=*/true) {}
  Value reduce() override {
    return matchPattern(parameters[1], m_Zero()) ? search(1) : reduceInOrder();
  }

private:
  Values start() override { return {builder.index(0)}; }
  Values step(ValueRange state, Value element, Value position) override {
    Value isOpen = builder.either(parameters[1],
                                  builder.equal(state[0], builder.index(0)));
    Value matches =
        builder.both(emitEqual(builder, element, parameters[0]), isOpen);
    return {builder.select(matches, position, state[0])};
  }
};
} // namespace

static Value expandFindloc(CodeBuilder &builder, IntrinsicOp op,
                           const Expansion &) {
  Value array = op.get("array"), value = op.get("value");
  Type type = hlfir::getFortranElementType(array.getType());
  if (!canReduce(op, array))
    return nullptr;
  if (hlfir::getFortranElementType(value.getType()) != type &&
      !isa<fir::LogicalType>(type)) {
    tellDecision(op, "is left to the runtime, since VALUE has another type");
    return nullptr;
  }
  return expandReduction(builder, op,
                         {builder.convert(type, builder.valueOf(value))});
}

void intrinsics::addFindloc(Registry &registry) {
  registry.push_back(describeReduction<Finder>("findloc"));
  registry.back().expand = expandFindloc;
}
