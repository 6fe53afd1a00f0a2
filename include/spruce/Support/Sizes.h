//===- Sizes.h - The sizes of allocations -----------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPRUCE_SUPPORT_SIZES_H
#define SPRUCE_SUPPORT_SIZES_H

#include "spruce/Support/CodeBuilder.h"

namespace spruce {

/// The distance between the elements of an array of `element`, which has a
/// constant size, as an i64.
mlir::Value emitElementSize(CodeBuilder &builder, mlir::Type element);

/// The bytes that a fir.alloca or fir.allocmem asks for, as an i64 that stays
/// at its maximum rather than overflow. Null for a type with length parameters.
mlir::Value emitByteCount(CodeBuilder &builder, mlir::Operation *allocation);

/// The exact bytes in a scalar, an address, a descriptor or a COMMON block.
int64_t getSize(CodeBuilder &builder, mlir::Type type);

/// The bytes in a `type` of constant size, leaving out padding.
uint64_t estimateSize(mlir::Type type, const fir::KindMapping &kinds);

} // namespace spruce

#endif // SPRUCE_SUPPORT_SIZES_H
