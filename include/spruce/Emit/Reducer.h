//===- Reducer.h - One step of a reduction --------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPRUCE_EMIT_REDUCER_H
#define SPRUCE_EMIT_REDUCER_H

#include "spruce/Emit/CodeBuilder.h"

namespace spruce {

/// A reduction in array element order: a state, and how an element changes it.
struct Reducer {
  enum class Kind {
    Sum,
    Product,
    Count,
    All,
    Any,
    Maximum,
    Minimum,
    Find,
    Norm2
  };

  Kind kind;
  /// That of the elements.
  mlir::Type type;
  /// The result is the one-based position of an element, or zero.
  bool givesPosition = false;
  /// For a position: an i1 that asks for the last of equals.
  mlir::Value back = {};
  /// For Find: what to look for.
  mlir::Value wanted = {};

  bool isExtremum() const {
    return kind == Kind::Maximum || kind == Kind::Minimum;
  }

  Values start(CodeBuilder &builder) const;
  Values step(CodeBuilder &builder, mlir::ValueRange state, mlir::Value element,
              mlir::Value position) const;
  mlir::Value finish(CodeBuilder &builder, mlir::ValueRange state) const;

  /// For an extremum: whether `a` is strictly better than `b`.
  mlir::Value beats(CodeBuilder &builder, mlir::Value a, mlir::Value b) const;
  /// For an extremum: the value that beats no other.
  mlir::Value getWorst(CodeBuilder &builder) const;
};

/// Arithmetic on two numbers of one type.
mlir::Value emitSum(CodeBuilder &builder, mlir::Value a, mlir::Value b);
mlir::Value emitProduct(CodeBuilder &builder, mlir::Value a, mlir::Value b);
mlir::Value emitEqual(CodeBuilder &builder, mlir::Value a, mlir::Value b);

/// Two to the power of `thirds` thirds of the real type's largest exponent. The
/// squares of numbers between the powers for -1 and 1 can be summed safely.
mlir::Value emitExponentPower(CodeBuilder &builder, mlir::Type type,
                              int thirds);

} // namespace spruce

#endif // SPRUCE_EMIT_REDUCER_H
