//===- Reducer.cpp - The nests of a reduction -----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Lanes are a small array of states, with an inner loop over them that LLVM
// turns into one vector operation.
//
//===----------------------------------------------------------------------===//

#include "spruce/Intrinsics/Reducer.h"
#include "spruce/Intrinsics/Intrinsic.h"

using namespace mlir;
using namespace spruce;
using tuning::laneCount;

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
  if (!isa<fir::LogicalType>(a.getType()))
    return builder.make<arith::MulIOp>(a, b);
  a = builder.toBoolean(a);
  return builder.both(a, builder.toBoolean(b));
}

Value spruce::emitEqual(CodeBuilder &builder, Value a, Value b) {
  if (isa<ComplexType>(a.getType()))
    return builder.make<fir::CmpcOp>(arith::CmpFPredicate::OEQ, a, b);
  if (isa<FloatType>(a.getType()))
    return builder.make<arith::CmpFOp>(arith::CmpFPredicate::OEQ, a, b);
  if (isa<fir::LogicalType>(a.getType())) {
    a = builder.toBoolean(a);
    b = builder.toBoolean(b);
  }
  return builder.equal(a, b);
}

namespace {
/// An array of states. More than the lanes' are a temporary, which a recursion
/// can keep off its stack.
class States {
public:
  States(CodeBuilder &builder, TypeRange types, int64_t count)
      : builder(builder), count(count) {
    for (Type type : types)
      arrays.push_back(
          count <= laneCount
              ? builder.makeScratch(type, count)
              : builder.makeTemporary(type, builder.index(count), nullptr, ""));
  }
  ~States() {
    if (count > laneCount)
      for (Value array : arrays)
        builder.release(Entity(array));
  }

  Values get(Value index) {
    return llvm::map_to_vector<4>(arrays, [&](Value array) -> Value {
      return builder.valueOf(array, index);
    });
  }
  void set(Value index, ValueRange state) {
    for (auto [array, value] : llvm::zip(arrays, state))
      builder.assign(value, builder.elementOf(array, index));
  }

private:
  CodeBuilder &builder;
  int64_t count;
  Values arrays;
};
} // namespace

bool Reducer::isShort() const {
  return fir::getIntIfConstant(elements.extents[0]).value_or(laneCount) <
         laneCount;
}

Value Reducer::getPosition(ValueRange at) {
  return givesPosition ? builder.add(builder.linearize(at, elements.extents), 1)
                       : nullptr;
}

Values Reducer::ifSelected(ValueRange state, ValueRange at,
                           function_ref<Values()> next) {
  if (!elements.mask)
    return next();
  return builder.choose(elements.mask(at), state.getTypes(), next,
                        [&] { return Values(state); });
}

Values Reducer::takeIn(ValueRange state, ValueRange at, Value position) {
  return ifSelected(state, at,
                    [&] { return step(state, elements.value(at), position); });
}

Values Reducer::foldFrom(Value first, ValueRange state) {
  return builder.foldNest(withoutIndex(elements.extents, 0), state,
                          [&](ValueRange column, ValueRange before) {
                            return builder.fold(
                                first, elements.extents[0], 1, before,
                                [&](Value i, ValueRange current) {
                                  Values at = withIndex(column, 0, i);
                                  return takeIn(current, at, getPosition(at));
                                });
                          });
}

Value Reducer::reduceInOrder() {
  return finish(foldFrom(builder.index(1), start()));
}

Value Reducer::orElseInOrder(Value isConclusive, Value result) {
  Value chosen = builder.chooseOne(
      isConclusive, result.getType(), [&] { return result; },
      [&] { return reduceInOrder(); });
  if (auto branch = chosen.getDefiningOp<fir::IfOp>())
    markCold(branch);
  return chosen;
}

Value Reducer::search(int64_t stride) {
  Values at(elements.extents.size());
  // LLVM unrolls a short loop whole.
  if (isShort() && at.size() == 1)
    return reduceInOrder();
  Value one = builder.index(1), open = start()[0];
  std::function<Value(unsigned)> along = [&](unsigned d) {
    Value extent = elements.extents[d];
    auto body = [&](Value index, ValueRange) {
      Value state;
      at[d] = index;
      if (d > 0) {
        state = along(d - 1);
      } else {
        Value last = stride == 1
                         ? index
                         : builder.min(builder.add(index, stride - 1), extent);
        state = builder.fold(index, last, 1, open,
                             [&](Value i, ValueRange current) {
                               at[0] = i;
                               return takeIn(current, at, getPosition(at));
                             })[0];
      }
      return Values{builder.equal(state, open), state};
    };
    return builder.foldWhile(one, extent, d == 0 ? stride : 1,
                             {builder.boolean(true), open}, body)[1];
  };
  return finish(along(at.size() - 1));
}

Values Reducer::foldLanes(Value limit, ValueRange start,
                          CodeBuilder::NestStep update,
                          CodeBuilder::NestStep combine) {
  MLIRContext *context = builder.getContext();
  auto asOneVector = LLVM::LoopAnnotationAttr::get(
      context, {},
      LLVM::LoopVectorizeAttr::get(context, {}, {}, {},
                                   builder.getI32IntegerAttr(laneCount), {}, {},
                                   {}),
      {},
      LLVM::LoopUnrollAttr::get(context, /*disable=*/builder.getBoolAttr(true),
                                {}, {}, {}, {}, {}, {}),
      {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {});
  Value one = builder.index(1), count = builder.index(laneCount),
        length = elements.extents[0];
  auto inLanes = [&] {
    States lanes(builder, start.getTypes(), laneCount);
    builder.forEach(one, count, 1, [&](Value lane) { lanes.set(lane, start); });
    Value lastBlock = builder.subtract(length, count);
    auto takeColumn = [&](ValueRange column) {
      builder.forEach(one, limit, laneCount, [&](Value first) {
        Value before = builder.add(first, -1);
        if (limit == length)
          before = builder.min(before, lastBlock);
        NestOp block = builder.forEach(one, count, 1, [&](Value lane) {
          Values state = lanes.get(lane);
          Values at = withIndex(column, 0, builder.add(before, lane));
          lanes.set(lane,
                    ifSelected(state, at, [&] { return update(state, at); }));
        });
        block.setAnnotationAttr(asOneVector);
      });
    };
    builder.forEachElement(withoutIndex(elements.extents, 0), takeColumn);
    for (int64_t half = laneCount / 2; half > 0; half /= 2)
      builder.forEach(one, builder.index(half), 1, [&](Value lane) {
        Values low = lanes.get(lane);
        lanes.set(lane, combine(low, lanes.get(builder.add(lane, half))));
      });
    return lanes.get(one);
  };
  return builder.choose(builder.atMost(count, length), start.getTypes(),
                        inLanes, [&] { return Values(start); });
}

void Reducer::reduceAlong(unsigned dimension, Entity result, int64_t strip) {
  Value zero = builder.index(0), one = builder.index(1);
  Value length = elements.extents[0], extent = elements.extents[dimension];
  Values initial = start();
  strip = std::clamp<int64_t>(fir::getIntIfConstant(length).value_or(strip), 1,
                              strip);
  States states(builder, ValueRange(initial).getTypes(), strip);

  auto reduceStrip = [&](ValueRange across, Value before) {
    Value count =
        builder.min(builder.index(strip), builder.subtract(length, before));
    auto forEachLine = [&](function_ref<void(Value, ValueRange)> body) {
      builder.forEach(one, count, 1, [&](Value line) {
        body(line, withIndex(across, 0, builder.add(before, line)));
      });
    };
    auto takeColumns = [&](Value first, Value last, int64_t atOnce) {
      builder.forEach(first, last, atOnce, [&](Value block) {
        forEachLine([&](Value line, ValueRange at) {
          Values state = states.get(line);
          for (int64_t i = 0; i < atOnce; ++i) {
            Value k = builder.add(block, i);
            state = takeIn(state, withIndex(at, dimension, k), k);
          }
          states.set(line, state);
        });
      });
    };
    forEachLine([&](Value line, ValueRange) { states.set(line, initial); });
    Value inBlocks = zero;
    if (hasShortStep() && !elements.mask) {
      inBlocks = builder.both(extent, builder.index(-tuning::columnsAtOnce));
      takeColumns(one, inBlocks, tuning::columnsAtOnce);
    }
    takeColumns(builder.add(inBlocks, 1), extent, 1);
    forEachLine([&](Value line, ValueRange at) {
      Value value = finish(states.get(line));
      builder.assign(value, builder.elementOf(result, at));
    });
  };
  Values others = withoutIndex(withoutIndex(elements.extents, dimension), 0);
  builder.forEachElement(others, [&](ValueRange across) {
    builder.forEach(zero, builder.add(length, -1), strip,
                    [&](Value before) { reduceStrip(across, before); });
  });
}

Value Accumulator::reduce() {
  // LLVM vectorizes the loops on integers by itself.
  if (!lanes.reassociated || isShort() || !(type.isF32() || type.isF64()))
    return reduceInOrder();
  Value inBlocks = builder.make<arith::AndIOp>(elements.extents[0],
                                               builder.index(-laneCount));
  Values state = foldLanes(
      inBlocks, start(),
      [&](ValueRange sum, ValueRange at) {
        return step(sum, elements.value(at), {});
      },
      [&](ValueRange a, ValueRange b) { return step(a, b[0], {}); });
  return foldFrom(builder.add(inBlocks, 1), state)[0];
}
