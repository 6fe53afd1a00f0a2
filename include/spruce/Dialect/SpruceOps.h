//===- SpruceOps.h - Spruce's operations ----------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPRUCE_DIALECT_SPRUCEOPS_H
#define SPRUCE_DIALECT_SPRUCEOPS_H

#include "mlir/Bytecode/BytecodeOpInterface.h"
#include "mlir/IR/Builders.h"
#include "mlir/IR/Dialect.h"
#include "mlir/IR/OpImplementation.h"
#include "mlir/Interfaces/SideEffectInterfaces.h"

#include "spruce/Dialect/SpruceDialect.h.inc"
#define GET_OP_CLASSES
#include "spruce/Dialect/SpruceOps.h.inc"

/// Attributes with which one pass tells a later one about another dialect's
/// operation.
namespace spruce::marks {

/// On what makes a temporary: why it is needed.
constexpr llvm::StringLiteral reason = "spruce.reason";
/// On an hlfir.apply: it may ask for one element many times.
constexpr llvm::StringLiteral repeats = "spruce.repeats";
/// On an hlfir.apply: a view or reduction made it, and may skip elements.
constexpr llvm::StringLiteral view = "spruce.view";
/// On a comparison or division of a loop index: its result changes so seldom
/// that the loop is best cut where it does.
constexpr llvm::StringLiteral split = "spruce.split";
/// On a call to an embedded routine: it writes through its last argument alone.
constexpr llvm::StringLiteral writesLast = "spruce.writes_last";
/// On a loop: it seldom runs, and deserves no second version.
constexpr llvm::StringLiteral cold = "spruce.cold";

} // namespace spruce::marks

#endif // SPRUCE_DIALECT_SPRUCEOPS_H
