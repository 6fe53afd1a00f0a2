//===- Values.h - Simple questions about values and types -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPRUCE_ANALYSIS_VALUES_H
#define SPRUCE_ANALYSIS_VALUES_H

#include "flang/Optimizer/Dialect/FIROps.h"

namespace spruce {

inline mlir::Value stripConversions(mlir::Value value) {
  while (auto convert = value.getDefiningOp<fir::ConvertOp>())
    value = convert.getValue();
  return value;
}

/// The derived type of the elements of `type`, or null.
inline fir::RecordType getRecord(mlir::Type type) {
  return mlir::dyn_cast<fir::RecordType>(fir::getFortranElementType(type));
}

} // namespace spruce

#endif // SPRUCE_ANALYSIS_VALUES_H
