//===- Reductions.cpp - The loops of a reduction --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Lanes are a small array of states, with an inner loop over them that LLVM
// turns into one vector operation. Their number does not depend on the target,
// so neither does the order of a sum.
//
//===----------------------------------------------------------------------===//

#include "spruce/Emit/Reductions.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/IR/Matchers.h"
#include "spruce/Emit/Environment.h"

using namespace mlir;
using namespace spruce;
using hlfir::Entity;
using Kind = Reducer::Kind;

static constexpr int64_t laneCount = 16;
/// ALL and ANY look at this many elements between chances to stop.
static constexpr int64_t searchStride = 128;
/// The states of this many lines stay in the first-level cache.
static constexpr int64_t stripLength = 1024;
/// A sum takes this many columns, in order, in one pass over the states.
static constexpr int64_t columnsAtOnce = 4;

static Values withIndex(ValueRange others, unsigned dimension, Value index) {
  Values indices = others;
  indices.insert(indices.begin() + dimension, index);
  return indices;
}

Elements Elements::getLine(unsigned dimension, ValueRange across) const {
  auto along = [&](const Function &element) -> Function {
    if (!element)
      return nullptr;
    return [element, dimension, across = Values(across)](ValueRange at) {
      return element(withIndex(across, dimension, at[0]));
    };
  };
  return {{extents[dimension]}, along(value), along(mask)};
}

namespace {
/// An array of states in scratch space.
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
  /// More states than lanes are a temporary, which a recursion can keep off its
  /// stack.
  ~States() {
    if (count > laneCount)
      for (Value array : arrays)
        builder.release(hlfir::Entity(array));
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

class ReductionEmitter {
public:
  ReductionEmitter(CodeBuilder &builder, const Reducer &reducer,
                   const Elements &elements)
      : builder(builder), reducer(reducer), elements(elements),
        length(elements.extents.front()),
        outer(llvm::drop_begin(elements.extents)) {}

  Value emitInOrder();
  Value emitSearch();
  Value emitSumInLanes();
  Value emitExtremumInLanes();
  Value emitNorm2(LanePolicy lanes);
  Value emitShortNorm2();
  Values step(ValueRange state, ValueRange at, Value position);

private:
  using Update = function_ref<Values(ValueRange state, ValueRange at)>;
  using Combine = function_ref<Values(ValueRange, ValueRange)>;

  Value getPosition(ValueRange at) {
    return reducer.givesPosition
               ? builder.add(builder.linearize(at, elements.extents), 1)
               : nullptr;
  }
  Values ifSelected(ValueRange state, ValueRange at,
                    function_ref<Values()> next);
  Values foldFrom(Value first, ValueRange state);
  Values foldLanes(Value limit, ValueRange start, Update update,
                   Combine combine);
  Value orElseInOrder(Value isConclusive, Value result);

  CodeBuilder &builder;
  const Reducer &reducer;
  const Elements &elements;
  /// The extent of the first dimension, and those of the others.
  Value length;
  Values outer;
};
} // namespace

Values ReductionEmitter::ifSelected(ValueRange state, ValueRange at,
                                    function_ref<Values()> next) {
  if (!elements.mask)
    return next();
  return builder.choose(elements.mask(at), state.getTypes(), next,
                        [&] { return Values(state); });
}

Values ReductionEmitter::step(ValueRange state, ValueRange at, Value position) {
  return ifSelected(state, at, [&] {
    return reducer.step(builder, state, elements.value(at), position);
  });
}

/// Takes in the elements from index `first` on, in each column.
Values ReductionEmitter::foldFrom(Value first, ValueRange state) {
  return builder.foldNest(
      outer, state, [&](ValueRange column, ValueRange before) {
        return builder.fold(first, length, 1, before,
                            [&](Value i, ValueRange current) {
                              Values at = withIndex(column, 0, i);
                              return step(current, at, getPosition(at));
                            });
      });
}

Value ReductionEmitter::emitInOrder() {
  return reducer.finish(builder,
                        foldFrom(builder.index(1), reducer.start(builder)));
}

/// Stops soon after the state has left zero.
Value ReductionEmitter::emitSearch() {
  Value one = builder.index(1), open = reducer.start(builder)[0];
  int64_t stride = reducer.kind == Kind::Find ? 1 : searchStride;
  Values at(elements.extents.size());
  std::function<Value(unsigned)> search = [&](unsigned d) {
    Value extent = elements.extents[d];
    auto body = [&](Value index, ValueRange) {
      Value state;
      at[d] = index;
      if (d > 0) {
        state = search(d - 1);
      } else {
        Value last = stride == 1
                         ? index
                         : builder.min(builder.add(index, stride - 1), extent);
        state = builder.fold(index, last, 1, open,
                             [&](Value i, ValueRange current) {
                               at[0] = i;
                               return step(current, at, getPosition(at));
                             })[0];
      }
      return Values{builder.equal(state, open), state};
    };
    return builder.foldWhile(one, extent, d == 0 ? stride : 1,
                             {builder.boolean(true), open}, body)[1];
  };
  return reducer.finish(builder, search(at.size() - 1));
}

/// Gives each lane every sixteenth element of each column, in blocks that start
/// at or before `limit`. A block that would pass the end is moved back. The
/// lanes are then combined in halves.
Values ReductionEmitter::foldLanes(Value limit, ValueRange start, Update update,
                                   Combine combine) {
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
  Value one = builder.index(1), count = builder.index(laneCount);
  States lanes(builder, start.getTypes(), laneCount);
  builder.forEach(one, count, 1, [&](Value lane) { lanes.set(lane, start); });

  Value lastBlock = builder.subtract(length, count);
  builder.foldNest(outer, {}, [&](ValueRange column, ValueRange) {
    builder.forEach(one, limit, laneCount, [&](Value first) {
      Value before = builder.add(first, -1);
      if (limit == length)
        before = builder.min(before, lastBlock);
      builder
          .forEach(one, count, 1,
                   [&](Value lane) {
                     Values state = lanes.get(lane);
                     Values at =
                         withIndex(column, 0, builder.add(before, lane));
                     lanes.set(lane, ifSelected(state, at, [&] {
                                 return update(state, at);
                               }));
                   })
          .setLoopAnnotationAttr(asOneVector);
    });
    return Values();
  });

  for (int64_t half = laneCount / 2; half > 0; half /= 2)
    builder.forEach(one, builder.index(half), 1, [&](Value lane) {
      Values low = lanes.get(lane);
      lanes.set(lane, combine(low, lanes.get(builder.add(lane, half))));
    });
  return lanes.get(one);
}

Value ReductionEmitter::emitSumInLanes() {
  Values start = reducer.start(builder);
  Value count = builder.index(laneCount);
  Value inBlocks =
      builder.make<arith::AndIOp>(length, builder.index(-laneCount));
  Values state = builder.choose(
      builder.atMost(count, length), reducer.type,
      [&] {
        return foldLanes(
            inBlocks, start,
            [&](ValueRange sum, ValueRange at) {
              return reducer.step(builder, sum, elements.value(at), {});
            },
            [&](ValueRange a, ValueRange b) {
              return reducer.step(builder, a, b[0], {});
            });
      },
      [&] { return start; });
  return foldFrom(builder.add(inBlocks, 1), state)[0];
}

Value ReductionEmitter::orElseInOrder(Value isConclusive, Value result) {
  Value chosen = builder.choose(
      isConclusive, result.getType(), [&] { return Values{result}; },
      [&] { return Values{emitInOrder()}; })[0];
  if (auto branch = chosen.getDefiningOp<fir::IfOp>())
    markCold(branch);
  return chosen;
}

/// The lanes ignore NaNs, and cannot tell which zero came first. If that could
/// matter, the elements are gone through again.
Value ReductionEmitter::emitExtremumInLanes() {
  Values start = {reducer.getWorst(builder)};
  if (reducer.givesPosition)
    start.push_back(builder.index(0));
  bool isBack = reducer.givesPosition && matchPattern(reducer.back, m_One());
  auto keep = [&](Value takes, ValueRange challenger, ValueRange holder) {
    Values kept;
    for (auto [a, b] : llvm::zip(challenger, holder))
      kept.push_back(builder.select(takes, a, b));
    return kept;
  };
  auto update = [&](ValueRange best, ValueRange at) {
    Value element = elements.value(at);
    Value takes = reducer.beats(builder, element, best[0]);
    if (isBack)
      takes = builder.either(takes, emitEqual(builder, element, best[0]));
    return keep(takes, Values{element, getPosition(at)}, best);
  };
  auto combine = [&](ValueRange a, ValueRange b) {
    Value takes = reducer.beats(builder, b[0], a[0]);
    if (reducer.givesPosition) {
      Value comesFirst =
          isBack ? builder.less(a[1], b[1]) : builder.less(b[1], a[1]);
      takes = builder.either(
          takes, builder.both(emitEqual(builder, a[0], b[0]), comesFirst));
    }
    return keep(takes, b, a);
  };
  Values best = builder.choose(
      builder.atMost(builder.index(laneCount), length),
      ValueRange(start).getTypes(),
      [&] { return foldLanes(length, start, update, combine); },
      [&] { return start; });

  Value isConclusive = reducer.beats(builder, best[0], start[0]);
  if (!reducer.givesPosition) {
    Value zero = builder.createRealZeroConstant(builder.loc, reducer.type);
    isConclusive = builder.both(
        isConclusive, builder.negate(emitEqual(builder, best[0], zero)));
  }
  return orElseInOrder(isConclusive, best.back());
}

/// Sums plain squares, capped so that they cannot overflow. Only if the cap or
/// underflow may have mattered are the elements gone through again, with
/// scaling.
Value ReductionEmitter::emitNorm2(LanePolicy lanes) {
  using Real = arith::CmpFPredicate;
  auto power = [&](int thirds) {
    return emitExponentPower(builder, reducer.type, thirds);
  };
  Elements squares = elements;
  squares.value = [&](ValueRange at) {
    Value size = builder.make<math::AbsFOp>(elements.value(at)), cap = power(1);
    size = builder.select(builder.make<arith::CmpFOp>(Real::OGT, size, cap),
                          cap, size);
    return emitProduct(builder, size, size);
  };
  Value sum = emitReduction(builder, {Kind::Sum, reducer.type}, squares, lanes);
  Value isNotTiny = builder.make<arith::CmpFOp>(Real::OGT, sum, power(-2));
  Value isNotCapped = builder.make<arith::CmpFOp>(Real::OLT, sum, power(2));
  return orElseInOrder(builder.both(isNotTiny, isNotCapped),
                       builder.make<math::SqrtOp>(sum));
}

/// Scales by the largest element. Having no branch, this lets a loop around it
/// vectorize.
Value ReductionEmitter::emitShortNorm2() {
  using Real = arith::CmpFPredicate;
  auto power = [&](int thirds) {
    return emitExponentPower(builder, reducer.type, thirds);
  };
  Value one = builder.index(1),
        zero = builder.createRealZeroConstant(builder.loc, reducer.type);
  States sizes(builder, reducer.type, laneCount);
  Value largest =
      builder.fold(one, length, 1, zero, [&](Value i, ValueRange best) {
        Value size = builder.make<math::AbsFOp>(elements.value(i));
        sizes.set(i, size);
        return Values{builder.select(
            builder.make<arith::CmpFOp>(Real::OGT, size, best[0]), size,
            best[0])};
      })[0];
  Value isLarge = builder.make<arith::CmpFOp>(Real::OGT, largest, power(1));
  Value isSmall = builder.make<arith::CmpFOp>(Real::OLT, largest, power(-1));
  auto scaleBy = [&](int thirds) {
    Value forSmall = power(thirds), forLarge = power(-thirds);
    return builder.select(isLarge, forLarge,
                          builder.select(isSmall, forSmall, power(0)));
  };
  Value scale = scaleBy(2);
  Value sum =
      builder.fold(one, length, 1, zero, [&](Value i, ValueRange before) {
        Value scaled = emitProduct(builder, sizes.get(i)[0], scale);
        return Values{
            emitSum(builder, before[0], emitProduct(builder, scaled, scaled))};
      })[0];
  Value root = builder.make<math::SqrtOp>(sum);
  return emitProduct(builder, root, scaleBy(-2));
}

Value spruce::emitReduction(CodeBuilder &builder, const Reducer &reducer,
                            const Elements &elements, LanePolicy lanes) {
  ReductionEmitter emitter(builder, reducer, elements);

  // LLVM unrolls a short loop, and vectorizes those on integers by itself.
  std::optional<int64_t> length = fir::getIntIfConstant(elements.extents[0]);
  bool isShort = length && *length < laneCount;
  // The quicker forms let the squares of negligible elements underflow.
  if (reducer.kind == Kind::Norm2 &&
      isInStrictProcedure(builder.getBlock()->getParentOp()))
    return emitter.emitInOrder();
  if (reducer.kind == Kind::Norm2)
    return isShort && elements.extents.size() == 1 ? emitter.emitShortNorm2()
                                                   : emitter.emitNorm2(lanes);
  bool isReal = reducer.type.isF32() || reducer.type.isF64();
  bool hasFixedEnd =
      !reducer.givesPosition || matchPattern(reducer.back, m_Constant());
  if (reducer.isExtremum() && lanes.exact && !isShort && hasFixedEnd &&
      (isReal || (reducer.givesPosition && isa<IntegerType>(reducer.type))))
    return emitter.emitExtremumInLanes();
  if ((reducer.kind == Kind::Sum || reducer.kind == Kind::Product) &&
      lanes.reassociated && !isShort && isReal)
    return emitter.emitSumInLanes();
  bool canStop =
      reducer.kind == Kind::All || reducer.kind == Kind::Any ||
      (reducer.kind == Kind::Find && matchPattern(reducer.back, m_Zero()));
  return canStop && !(isShort && elements.extents.size() == 1)
             ? emitter.emitSearch()
             : emitter.emitInOrder();
}

void spruce::emitReductionAlong(CodeBuilder &builder, const Reducer &reducer,
                                const Elements &elements, unsigned dimension,
                                Entity result) {
  Value one = builder.index(1), length = elements.extents.front();
  Values others(llvm::drop_begin(elements.extents));
  others.erase(others.begin() + dimension - 1);
  Values start = reducer.start(builder);
  int64_t strip = std::clamp<int64_t>(
      fir::getIntIfConstant(length).value_or(stripLength), 1, stripLength);
  States states(builder, ValueRange(start).getTypes(), strip);
  ReductionEmitter emitter(builder, reducer, elements);

  builder.foldNest(others, {}, [&](ValueRange across, ValueRange) {
    builder.forEach(
        builder.index(0), builder.add(length, -1), strip, [&](Value before) {
          Value count = builder.min(builder.index(strip),
                                    builder.subtract(length, before));
          auto forEachLine = [&](function_ref<void(Value, ValueRange)> body) {
            builder.forEach(one, count, 1, [&](Value line) {
              body(line, withIndex(across, 0, builder.add(before, line)));
            });
          };
          forEachLine([&](Value line, ValueRange) { states.set(line, start); });
          auto takeIn = [&](Value first, Value last, int64_t atOnce) {
            builder.forEach(first, last, atOnce, [&](Value block) {
              forEachLine([&](Value line, ValueRange at) {
                Values state = states.get(line);
                for (int64_t i = 0; i < atOnce; ++i) {
                  Value k = builder.add(block, i);
                  state = emitter.step(state, withIndex(at, dimension, k), k);
                }
                states.set(line, state);
              });
            });
          };
          Value extent = elements.extents[dimension],
                inBlocks = builder.index(0);
          if (reducer.kind == Kind::Sum && !elements.mask) {
            inBlocks = builder.make<arith::AndIOp>(
                extent, builder.index(-columnsAtOnce));
            takeIn(one, inBlocks, columnsAtOnce);
          }
          takeIn(builder.add(inBlocks, 1), extent, 1);
          forEachLine([&](Value line, ValueRange at) {
            Value value = reducer.finish(builder, states.get(line));
            builder.assign(value, builder.elementOf(result, at));
          });
        });
    return Values();
  });
}
