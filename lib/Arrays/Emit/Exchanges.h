//===- Exchanges.h - Loops that exchange elements ---------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPRUCE_LIB_ARRAYS_EMIT_EXCHANGES_H
#define SPRUCE_LIB_ARRAYS_EMIT_EXCHANGES_H

#include "spruce/Arrays/Plan/Plan.h"
#include "spruce/Support/CodeBuilder.h"

namespace spruce {

/// For a Mirrored or a Together plan: loops that give `visit` each set of
/// indices whose elements use only one another. A set may name one twice.
void forEachExchange(CodeBuilder &builder, const Statement &statement,
                     const StatementPlan &plan,
                     llvm::function_ref<void(llvm::ArrayRef<Values>)> visit);

} // namespace spruce

#endif // SPRUCE_LIB_ARRAYS_EMIT_EXCHANGES_H
