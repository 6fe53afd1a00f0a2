//===- ExpandPacking.cpp - PACK and UNPACK as loops -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "spruce/Emit/RuntimeIntrinsic.h"
#include "spruce/Transforms/Passes.h"

namespace spruce {
#define GEN_PASS_DEF_EXPANDPACKING
#include "spruce/Transforms/Passes.h.inc"
} // namespace spruce

using namespace mlir;
using namespace spruce;
using hlfir::Entity;

static Value countSelected(CodeBuilder &builder, Value mask,
                           ValueRange extents) {
  return builder.foldNest(
      extents, builder.index(0), [&](ValueRange at, ValueRange count) {
        Value isSelected =
            builder.toBoolean(builder.viewOf(mask, at, /*repeats=*/true));
        return Values{
            builder.add(count[0], builder.select(isSelected, builder.index(1),
                                                 builder.index(0)))};
      })[0];
}

/// Stores every element, and moves on only past those that are selected. That
/// spares a branch that no processor could predict. It stops once `result` is
/// full, and returns the next place in that.
static Value compress(CodeBuilder &builder, Entity result, Value size,
                      Value array, Value mask, ValueRange extents, Values &at,
                      Value next) {
  Value one = builder.index(1), extent = extents.back();
  Value &index = at[extents.size() - 1];
  if (extents.size() > 1)
    return builder.foldWhile(
        one, extent, 1, {builder.atMost(next, size), next},
        [&](Value column, ValueRange state) {
          index = column;
          Value after = compress(builder, result, size, array, mask,
                                 extents.drop_back(), at, state[1]);
          return Values{builder.atMost(after, size), after};
        })[1];

  auto take = [&](Value i, ValueRange place) {
    index = i;
    Value isSelected = builder.toBoolean(builder.viewOf(mask, at));
    Value element = builder.viewOf(array, at);
    builder.assign(element, builder.elementOf(result, place));
    return Values{
        builder.add(place[0], builder.toIndex(builder.make<arith::ExtUIOp>(
                                  builder.getI64Type(), isSelected)))};
  };
  // As many elements as there is room for need no test between them.
  return builder.foldWhile(
      one, extent, 1, {builder.atMost(next, size), next, one},
      [&](Value, ValueRange state) {
        Value room = builder.subtract(size, state[1]);
        Value last = builder.min(builder.add(state[2], room), extent);
        Value after = builder.fold(state[2], last, 1, state[1], take)[0];
        Value hasRoom = builder.atMost(after, size);
        return Values{builder.both(hasRoom, builder.less(last, extent)), after,
                      builder.add(last, 1)};
      })[1];
}

static Value pack(CodeBuilder &builder, Type type, Value array, Value mask) {
  Values extents = builder.extentsOf(array), at(extents.size());
  Value size = countSelected(builder, mask, extents);
  return builder.makeInMemory(type, size, "it holds the result of PACK",
                              [&](Entity result) {
                                compress(builder, result, size, array, mask,
                                         extents, at, builder.index(1));
                              });
}

static Value unpack(CodeBuilder &builder, Type type, Value vector, Value mask,
                    Value field) {
  Values extents = builder.extentsOf(mask);
  if (Entity(field).isScalar())
    field = builder.valueOf(field);
  return builder.makeInMemory(
      type, extents, "it holds the result of UNPACK", [&](Entity result) {
        builder.foldNest(
            extents, builder.index(1), [&](ValueRange at, ValueRange next) {
              Value slot = builder.elementOf(result, at);
              return builder.choose(
                  builder.toBoolean(builder.viewOf(mask, at)), next.getTypes(),
                  [&] {
                    builder.assign(builder.viewOf(vector, next), slot);
                    return Values{builder.add(next[0], 1)};
                  },
                  [&] {
                    builder.assign(builder.viewOf(field, at), slot);
                    return Values(next);
                  });
            });
      });
}

static void expandPacking(fir::CallOp call) {
  StringRef name = getRuntimeName(call);
  if (name != "Pack" && name != "Unpack")
    return;
  std::optional<AllocatedResult> result = AllocatedResult::match(call);
  Values operands =
      llvm::map_to_vector<4>(call.getArgs().slice(1, 3), recoverOperand);
  if (!result || (name == "Pack" && operands[2]) ||
      !llvm::all_of(operands, [](Value operand) {
        return !operand || (fir::isa_trivial(hlfir::getFortranElementType(
                                operand.getType())) &&
                            !fir::isa_volatile_type(operand.getType()));
      }))
    return;
  CodeBuilder builder(call);
  tellDecision(builder.loc, name.upper() + " is inline");
  result->replace(
      name == "Pack"
          ? pack(builder, result->getType(), operands[0], operands[1])
          : unpack(builder, result->getType(), operands[0], operands[1],
                   operands[2]));
}

namespace {
struct ExpandPacking : spruce::impl::ExpandPackingBase<ExpandPacking> {
  void runOnOperation() override {
    llvm::for_each(collect<fir::CallOp>(getOperation()), expandPacking);
  }
};
} // namespace
