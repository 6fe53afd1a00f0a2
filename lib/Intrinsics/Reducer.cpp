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
#include "spruce/Support/Parallelism.h"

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

class Reducer::Joint {
public:
  Joint(ArrayRef<Reducer *> members, bool inLanes)
      : members(members), builder(members.front()->builder),
        extents(members.front()->elements.extents) {
    for (Reducer *member : members) {
      Values own = inLanes ? member->startLane() : member->start();
      sizes.push_back(own.size());
      initial.append(own);
    }
  }

  /// Calls `visit` on each member and its part of `state`, and on the place
  /// where that part starts. Joins the results.
  Values map(ValueRange state,
             function_ref<Values(Reducer &, ValueRange, size_t)> visit) const {
    Values joined;
    size_t place = 0;
    for (auto [member, size] : llvm::zip(members, sizes)) {
      joined.append(visit(*member, state.slice(place, size), place));
      place += size;
    }
    return joined;
  }

  /// Takes in the elements from index `first` on, in each column.
  Values foldFrom(Value first, ValueRange state) const;
  /// Gives the lanes the elements of each column in turn, in blocks, and then
  /// combines them in halves. Columns that are too short change nothing.
  Values foldLanes() const;

  Values initial;

private:
  ArrayRef<Reducer *> members;
  CodeBuilder &builder;
  Values extents;
  SmallVector<size_t> sizes;
};

Values Reducer::Joint::foldFrom(Value first, ValueRange state) const {
  auto takeColumn = [&](ValueRange column, ValueRange before) {
    return builder.fold(
        first, extents[0], 1, before, [&](Value i, ValueRange now) {
          Values at = withIndex(column, 0, i);
          return map(now, [&](Reducer &member, ValueRange own, size_t) {
            return member.takeIn(own, at, member.getPosition(at));
          });
        });
  };
  return builder.foldNest(withoutIndex(extents, 0), state, takeColumn);
}

Values Reducer::reduceTogether(ArrayRef<Reducer *> reducers) {
  bool inLanes = reducers.front()->getMethod() == Method::InLanes;
  Joint joint(reducers, inLanes);
  Values state = inLanes ? joint.foldLanes()
                         : joint.foldFrom(reducers.front()->builder.index(1),
                                          joint.initial);
  return joint.map(state, [&](Reducer &member, ValueRange own, size_t) {
    return Values{inLanes ? member.finishLanes(own) : member.finish(own)};
  });
}

Value Reducer::reduceInOrder() {
  Reducer *self = this;
  Joint alone(self, /*inLanes=*/false);
  return finish(alone.foldFrom(builder.index(1), alone.initial));
}

Value Reducer::finishLanes(ValueRange state) {
  Reducer *self = this;
  Value inBlocks = builder.both(elements.extents[0], builder.index(-laneCount));
  Values total =
      Joint(self, /*inLanes=*/false).foldFrom(builder.add(inBlocks, 1), state);
  // Unrolling would only slow these few trips.
  markCold(total.front().getDefiningOp());
  return finish(total);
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

Values Reducer::Joint::foldLanes() const {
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
        length = extents[0];
  size_t repeating = llvm::count_if(members, std::mem_fn(&Reducer::mayRepeat));
  bool allRepeat = repeating == members.size();

  auto inLanes = [&] {
    States lanes(builder, ValueRange(initial).getTypes(), laneCount);
    builder.forEach(one, count, 1,
                    [&](Value lane) { lanes.set(lane, initial); });
    auto takeBlock = [&](ValueRange column, Value before, bool isRepeat) {
      NestOp block = builder.forEach(one, count, 1, [&](Value lane) {
        Values at = withIndex(column, 0, builder.add(before, lane));
        lanes.set(lane, map(lanes.get(lane),
                            [&](Reducer &member, ValueRange own, size_t) {
                              if (isRepeat && !member.mayRepeat())
                                return Values(own);
                              return member.ifSelected(own, at, [&] {
                                return member.updateLane(own, at);
                              });
                            }));
      });
      block.setAnnotationAttr(asOneVector);
    };
    // A block that would pass the end of a column is moved back.
    Value lastBlock = builder.subtract(length, count);
    Value limit =
        allRepeat ? length : builder.both(length, builder.index(-laneCount));
    builder.forEachElement(withoutIndex(extents, 0), [&](ValueRange column) {
      builder.forEach(one, limit, laneCount, [&](Value first) {
        Value before = builder.add(first, -1);
        takeBlock(column, allRepeat ? builder.min(before, lastBlock) : before,
                  /*isRepeat=*/false);
      });
      if (repeating && !allRepeat)
        takeBlock(column, lastBlock, /*isRepeat=*/true);
    });
    for (int64_t half = laneCount / 2; half > 0; half /= 2)
      builder.forEach(one, builder.index(half), 1, [&](Value lane) {
        Values low = lanes.get(lane), high = lanes.get(builder.add(lane, half));
        lanes.set(lane,
                  map(low, [&](Reducer &member, ValueRange own, size_t place) {
                    return member.combineLanes(
                        own, ArrayRef(high).slice(place, own.size()));
                  }));
      });
    return lanes.get(one);
  };
  return builder.choose(builder.atMost(count, length),
                        ValueRange(initial).getTypes(), inLanes,
                        [&] { return initial; });
}

void Reducer::reduceAlong(unsigned dimension, Entity result, int64_t strip,
                          int64_t elementWork) {
  Value work = scaleWork(builder, builder.product(elements.extents),
                         builder.index(elementWork));
  shareSpans(builder, elements.extents[0], work, laneCount, [&](Span lines) {
    reduceLines(dimension, result, strip, lines.before, lines.count);
  });
}

void Reducer::reduceLines(unsigned dimension, Entity result, int64_t strip,
                          Value skipped, Value length) {
  Value zero = builder.index(0), one = builder.index(1);
  Value end = builder.add(skipped, length),
        extent = elements.extents[dimension];
  Values initial = start();
  strip = std::clamp<int64_t>(fir::getIntIfConstant(length).value_or(strip), 1,
                              strip);
  States states(builder, ValueRange(initial).getTypes(), strip);

  auto reduceStrip = [&](ValueRange across, Value before) {
    Value count =
        builder.min(builder.index(strip), builder.subtract(end, before));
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
    if (!isSearch()) {
      takeColumns(builder.add(inBlocks, 1), extent, 1);
    } else {
      Value none = builder.zero(initial[0].getType());
      builder.foldWhile(
          one, extent, 1, builder.boolean(true), [&](Value k, ValueRange) {
            Value open = builder.fold(
                one, count, 1, none, [&](Value line, ValueRange soFar) {
                  Values at = withIndex(across, 0, builder.add(before, line));
                  Values state =
                      takeIn(states.get(line), withIndex(at, dimension, k), k);
                  states.set(line, state);
                  return Values{builder.either(
                      soFar[0], builder.select(
                                    builder.equal(state[0], initial[0]),
                                    builder.integer(none.getType(), 1), none))};
                })[0];
            return Values{builder.less(none, open)};
          });
    }
    forEachLine([&](Value line, ValueRange at) {
      Value value = finish(states.get(line));
      builder.assign(value, builder.elementOf(result, at));
    });
  };
  Values others = withoutIndex(withoutIndex(elements.extents, dimension), 0);
  builder.forEachElement(others, [&](ValueRange across) {
    builder.forEach(skipped, builder.add(end, -1), strip,
                    [&](Value before) { reduceStrip(across, before); });
  });
}

Reducer::Method Accumulator::getMethod() const {
  // LLVM vectorizes the loops on integers by itself.
  return roundsByColumn() && !isShort() ? Method::InLanes : Method::InOrder;
}
