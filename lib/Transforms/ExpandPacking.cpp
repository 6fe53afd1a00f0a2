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

static Value pack(CodeBuilder &builder, Type type, Value array, Value mask) {
  Values extents = builder.extentsOf(array);
  Value size = countSelected(builder, mask, extents);
  return builder.makeInMemory(
      type, size, "it holds the result of PACK", [&](Entity result) {
        // An element that is left out goes here, which spares a branch that no
        // processor could predict.
        Value discarded =
            builder.make<fir::AllocaOp>(result.getFortranElementType());
        builder.foldNest(
            extents, builder.index(1), [&](ValueRange at, ValueRange next) {
              Value isSelected = builder.toBoolean(builder.viewOf(mask, at));
              Value slot = builder.elementOf(result, next);
              builder.assign(builder.viewOf(array, at),
                             builder.select(isSelected, slot, discarded));
              return Values{builder.add(
                  next[0], builder.select(isSelected, builder.index(1),
                                          builder.index(0)))};
            });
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

static void expand(fir::CallOp call) {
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
    llvm::for_each(collect<fir::CallOp>(getOperation()), expand);
  }
};
} // namespace
