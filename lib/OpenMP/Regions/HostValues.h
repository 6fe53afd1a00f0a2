//===- HostValues.h - A region's values, computed on the host -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPRUCE_LIB_OPENMP_REGIONS_HOSTVALUES_H
#define SPRUCE_LIB_OPENMP_REGIONS_HOSTVALUES_H

#include "Effects.h"

namespace spruce::openmp {

/// Repeats, at the builder's place before a target region, what the region will
/// compute. A null result means that the host cannot.
class HostValues {
public:
  HostValues(CodeBuilder &builder, Effects &effects,
             mlir::omp::TargetOp target);

  /// The clause's operand for one of the region's arguments.
  mlir::Value getOperand(mlir::Value parameter) const {
    return operands.lookup(parameter);
  }

  /// The very value that the region will have, unless `getDoubt` says not.
  mlir::Value evaluate(mlir::Value value) { return compute(value, exact); }

  /// Also reads the host's copy of mapped data, which may be out of date.
  mlir::Value estimate(mlir::Value value) { return compute(value, estimated); }

  /// A condition under which a value from `evaluate` may be wrong, or null.
  /// Only the link shows whether another file's variable is DECLARE TARGET.
  mlir::Value getDoubt() const { return doubt; }

private:
  mlir::Value compute(mlir::Value value, mlir::IRMapping &known);
  mlir::Value getVariable(mlir::Value inside) const;
  mlir::Value getUnchanged(mlir::Value inside);
  mlir::Value getHostCopy(mlir::Value inside) const;

  CodeBuilder &builder;
  Effects &effects;
  mlir::omp::TargetOp target;
  llvm::DenseMap<mlir::Value, mlir::Value> operands;
  mlir::IRMapping exact, estimated;
  mlir::Value doubt;
};

} // namespace spruce::openmp

#endif // SPRUCE_LIB_OPENMP_REGIONS_HOSTVALUES_H
