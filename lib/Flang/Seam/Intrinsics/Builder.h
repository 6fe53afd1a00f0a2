//===- Builder.h - Building expressions that are analyzed -------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPRUCE_INTRINSICS_BUILDER_H
#define SPRUCE_INTRINSICS_BUILDER_H

#include "Intrinsics.h"

namespace spruce::seam {

/// The operands must suit their operations.
class Builder {
public:
  explicit Builder(FoldingContext &context) : context(context) {}

  static SomeExpr integer(int64_t value);
  /// A vector of INTEGER(8).
  static SomeExpr vector(llvm::ArrayRef<SomeExpr> integers);
  static SomeExpr toExpression(Fortran::evaluate::SpecificCall call);
  static int kindOf(const SomeExpr &value) { return value.GetType()->kind(); }

  /// An intrinsic function of Flang's. An empty argument is absent.
  SomeExpr call(const std::string &name, llvm::ArrayRef<MaybeExpr> arguments) {
    return toExpression(*match(name, arguments));
  }
  Match match(const std::string &name, llvm::ArrayRef<MaybeExpr> arguments);
  SomeExpr toReal(SomeExpr value, int kind) {
    return call("real", {value, integer(kind)});
  }
  SomeExpr add(SomeExpr a, SomeExpr b);
  SomeExpr subtract(SomeExpr a, SomeExpr b);
  SomeExpr multiply(SomeExpr a, SomeExpr b);
  SomeExpr divide(SomeExpr a, SomeExpr b);
  SomeExpr compare(Fortran::common::RelationalOperator relation, SomeExpr a,
                   SomeExpr b);
  SomeExpr equal(SomeExpr a, SomeExpr b) {
    return compare(Fortran::common::RelationalOperator::EQ, a, b);
  }

  /// The front end wants a call where the source has one. This is a conversion
  /// of the number `value`, which folding takes away.
  Match asCall(SomeExpr value, int kind);

private:
  FoldingContext &context;
};

} // namespace spruce::seam

#endif // SPRUCE_INTRINSICS_BUILDER_H
