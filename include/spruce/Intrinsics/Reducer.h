//===- Reducer.h - How a reduction combines its elements ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPRUCE_INTRINSICS_REDUCER_H
#define SPRUCE_INTRINSICS_REDUCER_H

#include "spruce/Support/CodeBuilder.h"

namespace spruce {

/// The elements to reduce.
struct Elements {
  using Function = std::function<mlir::Value(mlir::ValueRange)>;

  Values extents;
  Function value;
  /// Gives an i1. Null if every element counts.
  Function mask = nullptr;
};

/// Which reductions may run in vector lanes.
struct LanePolicy {
  /// Those whose result does not depend on it.
  bool exact = false;
  /// Sums and products of real numbers too, which then round differently.
  bool reassociated = false;
};

/// A spruce.reduce, as its combiner sees it.
struct Reduction {
  CodeBuilder &builder;
  /// That of the elements.
  mlir::Type type;
  Elements elements;
  Values parameters;
  LanePolicy lanes;
};

/// A state, and how an element changes it. From those come the nests that take
/// the elements in order, and a subclass may pick quicker ones.
class Reducer : protected Reduction {
public:
  /// With `givesPosition`, the result is the one-based place of an element in
  /// array element order, or zero.
  explicit Reducer(const Reduction &reduction, bool givesPosition = false)
      : Reduction(reduction), givesPosition(givesPosition) {}
  virtual ~Reducer() = default;

  /// How the elements are gone through.
  enum class Method { InOrder, InLanes, OfItsOwn };
  virtual Method getMethod() const { return Method::InOrder; }

  /// Whether the result depends on where the columns end. If not, `regroup` may
  /// give the same elements, in the same order, other extents.
  virtual bool roundsByColumn() const { return false; }
  void regroup(mlir::ValueRange extents) { elements.extents = extents; }

  /// How blocks of the elements are reduced apart, and their results combined.
  struct Blocking {
    /// The combiners for a block and for the results; empty for this one.
    llvm::StringRef inBlocks = {}, ofBlocks = {};
    /// A block gives the position of an element, which then stands for it.
    bool givesPosition = false;
    /// A block may take any of the elements, and not only a run of them.
    bool isOrderFree = false;
    /// The result is rounded otherwise than in order.
    bool rounds = false;
    /// In order, the elements after the first find are not looked at.
    bool stopsEarly = false;
  };
  virtual Blocking getBlocking() const {
    return {{}, {}, givesPosition, !givesPosition, false, isSearch()};
  }

  /// Reduces all the elements to one value.
  virtual mlir::Value reduce() { return reduceTogether(this)[0]; }

  /// The same in one pass, for reducers with equal extents and one method that
  /// is not their own.
  static Values reduceTogether(llvm::ArrayRef<Reducer *> reducers);
  /// Stores the result for each line along `dimension`, which is not the first.
  /// It visits the elements in memory order, up to `strip` lines at a time.
  /// Threads share the lines if that much work for each element pays.
  void reduceAlong(unsigned dimension, hlfir::Entity result, int64_t strip,
                   int64_t elementWork);

protected:
  virtual Values start() = 0;
  virtual Values step(mlir::ValueRange state, mlir::Value element,
                      mlir::Value position) = 0;
  virtual mlir::Value finish(mlir::ValueRange state) {
    return givesPosition ? state.back() : state.front();
  }
  /// Whether the state is one integer, which is final once it leaves its start.
  virtual bool isSearch() const { return false; }

  /// Whether a step is so short that several columns are best taken at once.
  virtual bool hasShortStep() const { return false; }

  // In lanes, each of which has a state.
  virtual Values startLane() { return start(); }
  virtual Values updateLane(mlir::ValueRange state, mlir::ValueRange at) {
    return step(state, elements.value(at), {});
  }
  virtual Values combineLanes(mlir::ValueRange a, mlir::ValueRange b) {
    return step(a, b[0], {});
  }
  /// Whether an element may be taken twice. If so, the lanes cover each column
  /// that is long enough for them. If not, they leave out its last few
  /// elements.
  virtual bool mayRepeat() const { return false; }
  /// The result, given the lanes' combined state.
  virtual mlir::Value finishLanes(mlir::ValueRange state);

  /// Whether the first extent is a constant, and too small for lanes.
  bool isShort() const;
  mlir::Value getPosition(mlir::ValueRange at);
  mlir::Value reduceInOrder();
  /// `result`, unless the elements must be gone through again, in order.
  mlir::Value orElseInOrder(mlir::Value isConclusive, mlir::Value result);
  /// Stops within `stride` elements of the state's leaving its start.
  mlir::Value search(int64_t stride);
  bool givesPosition;

private:
  /// The states of several reducers, end to end.
  class Joint;

  void reduceLines(unsigned dimension, hlfir::Entity result, int64_t strip,
                   mlir::Value skipped, mlir::Value length);
  Values ifSelected(mlir::ValueRange state, mlir::ValueRange at,
                    llvm::function_ref<Values()> next);
  Values takeIn(mlir::ValueRange state, mlir::ValueRange at,
                mlir::Value position);
};

/// A reduction by one associative operation, such as SUM.
class Accumulator : public Reducer {
public:
  using Operator = mlir::Value (*)(CodeBuilder &, mlir::Value, mlir::Value);

  Accumulator(const Reduction &reduction, mlir::Value identity, Operator apply)
      : Reducer(reduction), identity(identity), apply(apply) {}
  Method getMethod() const override;
  bool roundsByColumn() const override {
    return lanes.reassociated && (type.isF32() || type.isF64());
  }
  Blocking getBlocking() const override {
    Blocking blocking = Reducer::getBlocking();
    blocking.rounds = !type.isIntOrIndex();
    return blocking;
  }

private:
  Values start() override { return {identity}; }
  Values step(mlir::ValueRange state, mlir::Value element,
              mlir::Value) override {
    return {apply(builder, state[0], element)};
  }
  bool hasShortStep() const override { return true; }

  mlir::Value identity;
  Operator apply;
};

/// Arithmetic on two numbers of one type. Logical values multiply as by AND.
mlir::Value emitSum(CodeBuilder &builder, mlir::Value a, mlir::Value b);
mlir::Value emitProduct(CodeBuilder &builder, mlir::Value a, mlir::Value b);
mlir::Value emitEqual(CodeBuilder &builder, mlir::Value a, mlir::Value b);

} // namespace spruce

#endif // SPRUCE_INTRINSICS_REDUCER_H
