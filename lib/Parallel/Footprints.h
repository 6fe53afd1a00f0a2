//===- Footprints.h - The memory that a value can reach ---------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPRUCE_PARALLEL_FOOTPRINTS_H
#define SPRUCE_PARALLEL_FOOTPRINTS_H

#include "spruce/Support/CodeBuilder.h"

namespace spruce::parallel {

/// Whether a value of `type` locates data.
bool locatesData(mlir::Type type);

/// Whether data of this type holds no address, and so means the same on a
/// device.
bool isSelfContained(mlir::Type type);

/// What `value` is a view or a part of; null if it is none.
mlir::Value getViewed(mlir::Value value);

/// `value`, or else the nearest variable that holds it, if the extent of that
/// can be asked for. With `asSequence`, an element stands for all of its array.
mlir::Value findBounded(mlir::Value value, bool asSequence = false);

/// The whole variable that a bounded `value` is a part of, as far as it is
/// bounded.
mlir::Value findHome(mlir::Value value);

/// An untyped descriptor for a bounded `value`, for the runtime.
mlir::Value describeData(CodeBuilder &builder, mlir::Value value);

} // namespace spruce::parallel

#endif // SPRUCE_PARALLEL_FOOTPRINTS_H
