//===- Counter.h - Arithmetic on the iterations of a loop nest --*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPRUCE_OPENMP_COUNTER_H
#define SPRUCE_OPENMP_COUNTER_H

#include "Support.h"

namespace spruce::openmp {

/// Signed 64-bit arithmetic on counts of iterations.
class Counter {
public:
  Counter(ModuleBuilder &builder, mlir::Location loc)
      : builder(builder), loc(loc) {}

  mlir::Value constant(std::int64_t value) {
    return builder.getInt(loc, value);
  }
  mlir::Value add(mlir::Value a, mlir::Value b) {
    return apply<mlir::arith::AddIOp>(a, b);
  }
  mlir::Value subtract(mlir::Value a, mlir::Value b) {
    return apply<mlir::arith::SubIOp>(a, b);
  }
  mlir::Value multiply(mlir::Value a, mlir::Value b) {
    return apply<mlir::arith::MulIOp>(a, b);
  }
  mlir::Value divide(mlir::Value a, mlir::Value b) {
    return apply<mlir::arith::DivSIOp>(a, b);
  }
  mlir::Value remainder(mlir::Value a, mlir::Value b) {
    return apply<mlir::arith::RemSIOp>(a, b);
  }
  mlir::Value min(mlir::Value a, mlir::Value b) {
    return apply<mlir::arith::MinSIOp>(a, b);
  }
  mlir::Value max(mlir::Value a, mlir::Value b) {
    return apply<mlir::arith::MaxSIOp>(a, b);
  }

  mlir::Value getTripCount(mlir::omp::LoopNestOp nest, unsigned i) {
    return getTripCount(nest.getLoopLowerBounds()[i],
                        nest.getLoopUpperBounds()[i], nest.getLoopSteps()[i]);
  }

  mlir::Value getTripCount(mlir::Value lower, mlir::Value upper,
                           mlir::Value step) {
    return max(divide(add(subtract(upper, lower), step), step), constant(0));
  }

  /// The value of index `i` in its iteration number `trip`.
  mlir::Value getIndex(mlir::omp::LoopNestOp nest, unsigned i,
                       mlir::Value trip) {
    mlir::Value lower = nest.getLoopLowerBounds()[i];
    return builder.createConvert(
        loc, lower.getType(),
        add(lower, multiply(trip, nest.getLoopSteps()[i])));
  }

  /// The iterations of all the loops together.
  mlir::Value getTripCount(mlir::omp::LoopNestOp nest) {
    mlir::Value total = constant(1);
    for (unsigned i = 0; i < nest.getNumLoops(); ++i)
      total = multiply(total, getTripCount(nest, i));
    return total;
  }

  /// The values of all the indices in one of those iterations.
  llvm::SmallVector<mlir::Value> getIndices(mlir::omp::LoopNestOp nest,
                                            mlir::Value iteration) {
    llvm::SmallVector<mlir::Value> indices(nest.getNumLoops());
    for (unsigned i = indices.size() - 1; i > 0; --i) {
      mlir::Value trips = getTripCount(nest, i);
      indices[i] = getIndex(nest, i, remainder(iteration, trips));
      iteration = divide(iteration, trips);
    }
    indices[0] = getIndex(nest, 0, iteration);
    return indices;
  }

  /// The number of the iteration that the body of `nest` is in.
  mlir::Value getIteration(mlir::omp::LoopNestOp nest) {
    mlir::Value iteration = constant(0);
    for (auto [i, index] : llvm::enumerate(nest.getIVs()))
      iteration = add(multiply(iteration, getTripCount(nest, i)),
                      divide(subtract(index, nest.getLoopLowerBounds()[i]),
                             nest.getLoopSteps()[i]));
    return iteration;
  }

private:
  template <typename Op>
  mlir::Value apply(mlir::Value a, mlir::Value b) {
    mlir::Type i64 = builder.getI64Type();
    return Op::create(builder, loc, builder.createConvert(loc, i64, a),
                      builder.createConvert(loc, i64, b));
  }

  ModuleBuilder &builder;
  mlir::Location loc;
};

} // namespace spruce::openmp

#endif // SPRUCE_OPENMP_COUNTER_H
