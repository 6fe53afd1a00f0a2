//===- Components.h - Name a component of a record ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPRUCE_SUPPORT_COMPONENTS_H
#define SPRUCE_SUPPORT_COMPONENTS_H

#include "spruce/Support/CodeBuilder.h"

namespace spruce {

/// All of the component `name` of a scalar `record`, with lower bounds of one.
mlir::Value getComponent(CodeBuilder &builder, mlir::Value record,
                         llvm::StringRef name);

/// Copies the bytes of one such component to another.
void copyComponent(CodeBuilder &builder, mlir::Value from, mlir::Value to);

} // namespace spruce

#endif
