//===- ReductionBlocks.cpp - Reductions in independent blocks -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The blocks depend on the extents alone, and their results are combined in
// order. So the answer is the same for any number of threads.
//
//===----------------------------------------------------------------------===//

#include "ReductionBlocks.h"
#include "spruce/Intrinsics/Intrinsic.h"
#include "spruce/Support/Parallelism.h"
#include "spruce/Tuning/Parallel.h"

using namespace mlir;
using namespace spruce;
using hlfir::Entity;

namespace {
/// The elements that one block takes.
struct Part {
  Values extents;
  /// The indices in the whole of the element that has these in the block.
  std::function<Values(ValueRange)> locate;
};

/// What the blocks of one reduction leave: a value each and, if they give the
/// position of that, a position or zero.
struct Partials {
  Entity values;
  std::optional<Entity> positions;
};

/// Takes a group through one level of blocks.
class Blocker {
public:
  Blocker(CodeBuilder &builder, const ReductionGroup &group,
          SmallVectorImpl<ReductionGroup> &made)
      : builder(builder), group(group),
        extents(ReduceOp(group.front()).getExtents()), made(made) {}

  /// Reduces `count` blocks, and then their results, for which `after` gets
  /// the group.
  Values run(Value count, function_ref<Part(Value)> getPart,
             function_ref<void(const ReductionGroup &)> after);

  Part getRun(Value number, Value count);

private:
  void reduceBlock(Value slot, const Part &part);
  ReduceOp combine(ReduceOp op, const Partials &partials, Value count);

  CodeBuilder &builder;
  const ReductionGroup &group;
  Values extents;
  SmallVector<Partials> partials;
  SmallVectorImpl<ReductionGroup> &made;
};
} // namespace

static Reducer::Blocking getBlocking(ReduceOp op) {
  CodeBuilder builder(op);
  Elements elements = {op.getExtents(), nullptr};
  if (!op.getMask().empty())
    elements.mask = [](ValueRange) { return Value(); };
  Reducer::Blocking blocking =
      findIntrinsic(op.getCombiner())
          ->combine({builder, getYielded(op.getValue()).getType(), elements,
                     op.getParameters(), LanePolicy()})
          ->getBlocking();
  for (StringRef *name : {&blocking.inBlocks, &blocking.ofBlocks})
    if (name->empty())
      *name = op.getCombiner();
  return blocking;
}

/// Some of the last dimension, with all of the others.
static Part getSlab(CodeBuilder &builder, ValueRange extents, Span span) {
  Part part = {extents, [&builder, span](ValueRange within) {
                 Values at = within;
                 at.back() = builder.add(at.back(), span.before);
                 return at;
               }};
  part.extents.back() = span.count;
  return part;
}

/// Some of the elements, in array element order. Where the order is free,
/// neighbouring blocks take neighbouring elements, as suits a GPU's threads.
Part Blocker::getRun(Value number, Value count) {
  Value size = builder.product(extents), step = builder.index(1);
  Span span;
  if (llvm::all_of(group,
                   [](ReduceOp op) { return getBlocking(op).isOrderFree; })) {
    step = count;
    span = {number, builder.tripCount(number, builder.add(size, -1), step)};
  } else {
    span = getPiece(builder, size, number, count);
  }
  return {{span.count}, [this, span, step](ValueRange within) {
            Value offset = builder.multiply(builder.add(within[0], -1), step);
            return builder.delinearize(builder.add(span.before, offset),
                                       extents);
          }};
}

static Value evaluate(CodeBuilder &builder, Region &region, ValueRange at) {
  IRMapping mapping;
  return builder.evaluate(region, at, mapping);
}

/// What a block makes of `part` of the elements of `op`.
static ReduceOp reducePart(CodeBuilder &builder, ReduceOp op,
                           const Part &part) {
  Reducer::Blocking blocking = getBlocking(op);
  auto own = builder.make<ReduceOp>(
      blocking.givesPosition ? builder.getIndexType()
                             : op.getResult().getType(),
      blocking.inBlocks, part.extents, op.getParameters(), /*into=*/Value(),
      /*dimension=*/nullptr, /*ordered=*/false);
  for (auto [from, to] : llvm::zip(op->getRegions(), own->getRegions()))
    if (!from.empty())
      builder.fill(to, part.extents.size(), [&, &from = from](ValueRange at) {
        return evaluate(builder, from, part.locate(at));
      });
  return own;
}

void Blocker::reduceBlock(Value slot, const Part &part) {
  ReductionGroup block;
  for (ReduceOp op : group)
    block.push_back(reducePart(builder, op, part));
  for (auto [whole, own, results] : llvm::zip(group, block, partials)) {
    auto keep = [&](Value value, Entity array) {
      builder.assign(value, builder.elementOf(array, slot));
    };
    Value result = own.getResult();
    if (!results.positions) {
      keep(result, results.values);
      continue;
    }
    keep(builder.index(0), *results.positions);
    builder.when(builder.less(builder.index(0), result), [&, op = whole,
                                                          &results = results] {
      Values at = part.locate(
          builder.delinearize(builder.add(result, -1), part.extents));
      keep(evaluate(builder, ReduceOp(op).getValue(), at), results.values);
      keep(builder.add(builder.linearize(at, extents), 1), *results.positions);
    });
  }
  made.push_back(block);
}

ReduceOp Blocker::combine(ReduceOp op, const Partials &results, Value count) {
  auto total = builder.make<ReduceOp>(
      op.getResult().getType(), getBlocking(op).ofBlocks, count,
      op.getParameters(), /*into=*/Value(), /*dimension=*/nullptr,
      /*ordered=*/true);
  builder.fill(total.getValue(), 1, [&](ValueRange at) -> Value {
    return builder.valueOf(results.values, at);
  });
  if (results.positions)
    builder.fill(total.getMask(), 1, [&](ValueRange at) {
      return builder.less(builder.index(0),
                          builder.valueOf(*results.positions, at));
    });
  return total;
}

Values Blocker::run(Value count, function_ref<Part(Value)> getPart,
                    function_ref<void(const ReductionGroup &)> after) {
  auto makeArray = [&](Type type) {
    if (type.isInteger(1))
      type = fir::LogicalType::get(builder.getContext(), 1);
    return builder.makeTemporary(type, count, nullptr, "");
  };
  for (ReduceOp op : group) {
    if (getBlocking(op).givesPosition)
      partials.push_back({makeArray(getYielded(op.getValue()).getType()),
                          makeArray(builder.getIndexType())});
    else
      partials.push_back({makeArray(op.getResult().getType()), std::nullopt});
  }
  forEachPiece(builder, count, [&](Value number) {
    reduceBlock(builder.add(number, 1), getPart(number));
  });

  ReductionGroup totals;
  for (auto [op, results] : llvm::zip(group, partials))
    totals.push_back(combine(op, results, count));
  Values answers;
  for (auto [total, results] : llvm::zip(totals, partials)) {
    Value answer = total.getResult();
    // The position among the blocks leads to that in the whole.
    if (getBlocking(total).inBlocks == total.getCombiner() &&
        results.positions) {
      Value block = builder.toIndex(answer), zero = builder.index(0);
      Value position = builder.valueOf(*results.positions,
                                       builder.max(block, builder.index(1)));
      answer = builder.convert(
          answer.getType(),
          builder.select(builder.less(zero, block), position, zero));
    }
    answers.push_back(answer);
  }
  for (const Partials &results : partials) {
    builder.release(results.values);
    if (results.positions)
      builder.release(*results.positions);
  }
  // The answers must have a user that follows any replacement of `totals`.
  auto holder = builder.make<UnrealizedConversionCastOp>(
      ValueRange(answers).getTypes(), answers);
  after(totals);
  answers = holder.getInputs();
  holder.erase();
  return answers;
}

/// Has `group` run only where it is not large, and `inBlocks` in its place.
static void addVersion(const ReductionGroup &group, CodeBuilder &builder,
                       Value isLarge, function_ref<Values()> inBlocks) {
  Values own = llvm::map_to_vector<4>(
      group, [](ReduceOp op) -> Value { return op.getResult(); });
  Values results = chooseIfLarge(builder, isLarge, ValueRange(own).getTypes(),
                                 inBlocks, [&] { return own; });
  auto branch = results.front().getDefiningOp<fir::IfOp>();
  Operation *end = branch.getElseRegion().front().getTerminator();
  for (auto [op, result] : llvm::zip(group, results)) {
    op->moveBefore(end);
    op->getResult(0).replaceAllUsesExcept(result, end);
  }
}

/// A kernel leaves many results, and a second one takes those down to a few.
static void blockForDevice(const ReductionGroup &group, int64_t most,
                           const ParallelRequest &request,
                           SmallVectorImpl<ReductionGroup> &made) {
  made.push_back(group);
  CodeBuilder builder(group.back());
  Value size = builder.product(ReduceOp(group.front()).getExtents());
  Value isLarge = builder.atMost(
      builder.index(request.unlessForced(tuning::leastDeviceElements, 2)),
      size);
  if (matchPattern(isLarge, m_Zero()))
    return;
  addVersion(group, builder, isLarge, [&] {
    Value count = builder.min(builder.divide(size, builder.index(2)),
                              builder.index(most));
    Blocker blocker(builder, group, made);
    return blocker.run(
        count, [&](Value number) { return blocker.getRun(number, count); },
        [&](const ReductionGroup &totals) {
          if (most == tuning::blocksForHost)
            return made.push_back(totals);
          blockForDevice(totals, tuning::blocksForHost, request, made);
        });
  });
}

static int64_t getElementWork(const ReductionGroup &group) {
  int64_t each = 0;
  for (ReduceOp op : group)
    each += estimateTripWork(op);
  return each;
}

static void blockForThreads(const ReductionGroup &group,
                            const ParallelRequest &request,
                            SmallVectorImpl<ReductionGroup> &made,
                            bool mayStopEarly);

/// Goes through twice as many elements in each round, until one has a find. Two
/// threads then never take longer than one, wherever that is.
static Value searchInRounds(CodeBuilder &builder, ReduceOp op, Value work,
                            const ParallelRequest &request,
                            SmallVectorImpl<ReductionGroup> &made) {
  Values extents = op.getExtents();
  Value length = extents.back(), zero = builder.index(0);
  Value slabWork = builder.max(builder.divide(work, length), builder.index(1));
  Value first = builder.add(
      builder.divide(builder.index(request.getLeastWork()), slabWork), 1);
  ReduceOp ofNothing =
      reducePart(builder, op, getSlab(builder, extents, {zero, zero}));
  Value nothing = ofNothing.getResult();
  ReduceOp round;
  Value answer = builder.foldWhile(
      zero, length, 1, {builder.boolean(true), nothing, zero},
      [&](Value, ValueRange state) {
        Value before = state[2];
        Value count = builder.min(builder.max(before, first),
                                  builder.subtract(length, before));
        round =
            reducePart(builder, op, getSlab(builder, extents, {before, count}));
        Value result = round.getResult(),
              isOpen = emitEqual(builder, result, nothing);
        if (getBlocking(op).givesPosition) {
          Value skipped = builder.multiply(
              before, builder.product(ArrayRef(extents).drop_back()));
          result = builder.select(isOpen, result, builder.add(result, skipped));
        }
        Value end = builder.add(before, count);
        return Values{builder.both(isOpen, builder.less(end, length)), result,
                      end};
      })[1];
  made.push_back({ofNothing});
  blockForThreads({round}, request, made, /*mayStopEarly=*/false);
  return builder.convert(op.getResult().getType(), answer);
}

static void blockForThreads(const ReductionGroup &group,
                            const ParallelRequest &request,
                            SmallVectorImpl<ReductionGroup> &made,
                            bool mayStopEarly) {
  made.push_back(group);
  CodeBuilder builder(group.back());
  Values extents = ReduceOp(group.front()).getExtents();
  Value work = scaleWork(builder, builder.product(extents),
                         builder.index(getElementWork(group)));
  int64_t grain =
      extents.size() == 1 ? request.unlessForced(tuning::sharingGrain) : 1;
  Value most = builder.divide(extents.back(), builder.index(grain));
  Value isLarge = builder.both(
      builder.atMost(
          builder.index(std::max<int64_t>(request.getLeastWork(), 1)), work),
      builder.less(builder.index(1), most));
  if (matchPattern(isLarge, m_Zero()))
    return tellSerial(builder.loc, "it has too little work");
  addVersion(group, builder, isLarge, [&]() -> Values {
    if (mayStopEarly && llvm::all_of(group, [](ReduceOp op) {
          return getBlocking(op).stopsEarly;
        }))
      return llvm::map_to_vector<4>(group, [&](ReduceOp op) {
        return searchInRounds(builder, op, work, request, made);
      });
    Value count = countPieces(builder, request, work, most);
    return Blocker(builder, group, made)
        .run(
            count,
            [&](Value number) {
              return getSlab(
                  builder, extents,
                  getPiece(builder, extents.back(), number, count, grain));
            },
            [&](const ReductionGroup &totals) { made.push_back(totals); });
  });
}

SmallVector<ReductionGroup>
spruce::reduceInBlocks(const ReductionGroup &group) {
  ParallelRequest request = getStatementRequest(group.front());
  if (!request || llvm::any_of(group, [](ReduceOp op) {
        const Intrinsic *intrinsic = findIntrinsic(op.getCombiner());
        return !intrinsic || !intrinsic->combine || op.getInto() ||
               op.getOrdered();
      }))
    return {group};
  for (ReduceOp op : group)
    if (request.keepsSumsInOrder && getBlocking(op).rounds) {
      tellSerial(op.getLoc(), "-fordered-reductions keeps its terms in order");
      return {group};
    }
  SmallVector<ReductionGroup> made;
  if (request.place == Workplace::Device)
    blockForDevice(group, tuning::mostDeviceBlocks, request, made);
  else
    blockForThreads(group, request, made, /*mayStopEarly=*/true);
  return made;
}
