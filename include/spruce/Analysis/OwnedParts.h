//===- OwnedParts.h - What a derived type owns ------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPRUCE_ANALYSIS_OWNEDPARTS_H
#define SPRUCE_ANALYSIS_OWNEDPARTS_H

#include "flang/Optimizer/Dialect/FIRType.h"

namespace spruce {

/// A component that is copied and destroyed with its parent, and is more than
/// bytes: an allocatable, or a record or a fixed-size array of records.
/// runtime/Embedded/OwnedParts.cpp finds the same parts in the table of a
/// dynamic type.
struct OwnedPart {
  /// Its place among all the components.
  unsigned field;
  mlir::Type type, elementType;
  bool isAllocatable;
  /// How many elements lie in the parent itself.
  uint64_t count;
};

/// None unless `type` is a record.
llvm::SmallVector<OwnedPart> getOwnedParts(mlir::Type type);

/// Whether a `type` has an allocatable part, at any depth.
bool ownsStorage(mlir::Type type);

} // namespace spruce

#endif // SPRUCE_ANALYSIS_OWNEDPARTS_H
