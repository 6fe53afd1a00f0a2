//===- Frames.h - Where inlined code was written --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPRUCE_LIB_CALLS_INLINE_FRAMES_H
#define SPRUCE_LIB_CALLS_INLINE_FRAMES_H

#include "mlir/IR/Location.h"

namespace spruce {

/// The location of what is written at `place` in `procedure`, and is inlined at
/// `call`. To all but spruce-describe-frames it is that of the call.
mlir::Location getInlinedLocation(mlir::Location call, mlir::Location procedure,
                                  mlir::Location place);

} // namespace spruce

#endif
