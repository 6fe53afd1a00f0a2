//===- Values.h - Simple questions about values and types -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPRUCE_ANALYSIS_VALUES_H
#define SPRUCE_ANALYSIS_VALUES_H

#include "flang/Optimizer/Builder/HLFIRTools.h"
#include "flang/Optimizer/Dialect/FIROps.h"

namespace spruce {

using hlfir::Entity;

inline mlir::Value stripConversions(mlir::Value value) {
  while (auto convert = value.getDefiningOp<fir::ConvertOp>())
    value = convert.getValue();
  return value;
}

/// The derived type of the elements of `type`, or null.
inline fir::RecordType getRecord(mlir::Type type) {
  return mlir::dyn_cast<fir::RecordType>(fir::getFortranElementType(type));
}

/// The global in whose own storage the variable at `address` lies, if any.
mlir::StringAttr getGlobalName(mlir::Value address);

/// The variable's name, as in `grid%depth`. Empty if the user gave it none.
std::string getVariableName(mlir::Value entity);

/// Whether `variable` is certain to be contiguous.
bool isContiguous(mlir::Value variable);

/// Whether `variable` is a section that plainly steps over elements.
bool isRow(mlir::Value variable);

bool isAssumedSize(mlir::Value variable);

/// Whether the storage at `address` is only ever loaded and stored, so that a
/// local variable can live in a register.
bool isPromotable(mlir::Value address);

/// The variable to which `op` assigns a number or a logical value, if it does.
mlir::Value getAssignedScalar(mlir::Operation *op);

/// If `op` ends the left side of an assignment in WHERE or FORALL, the
/// variable.
mlir::Value getVariableOfOrderedAssignment(mlir::Operation *op);

} // namespace spruce

#endif // SPRUCE_ANALYSIS_VALUES_H
