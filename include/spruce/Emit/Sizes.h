//===- Sizes.h - The sizes of allocations -----------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPRUCE_EMIT_SIZES_H
#define SPRUCE_EMIT_SIZES_H

#include "spruce/Emit/CodeBuilder.h"

namespace spruce {

/// The bytes that a fir.alloca or fir.allocmem asks for, as an i64 that stays
/// at its maximum rather than overflow. Null for a type with length parameters.
mlir::Value emitByteCount(CodeBuilder &builder, mlir::Operation *allocation);

/// The bytes in a `type` of constant size, leaving out padding.
uint64_t estimateSize(mlir::Type type, const fir::KindMapping &kinds);

} // namespace spruce

#endif // SPRUCE_EMIT_SIZES_H
