//===- Unions.h - How a UNION is declared -----------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// FIR has no overlapping components. So the seam makes each MAP a nested
// STRUCTURE, in an array of no elements, between an empty array of integers
// that aligns them and another that is as large as the largest. A reference to
// a field names the first element of its map's array. Module files hold these
// names, so they cannot change.
//
//===----------------------------------------------------------------------===//

#ifndef SPRUCE_FLANG_CONVENTIONS_UNIONS_H
#define SPRUCE_FLANG_CONVENTIONS_UNIONS_H

#include "mlir/IR/BuiltinAttributes.h"

namespace spruce::flang {

constexpr llvm::StringLiteral unionMapPrefix = "__map",
                              unionBytesPrefix = "__union";

inline bool isUnionMap(llvm::StringRef component) {
  return component.starts_with(unionMapPrefix);
}

inline bool isUnionMap(mlir::StringAttr component) {
  return component && isUnionMap(component.getValue());
}

} // namespace spruce::flang

#endif // SPRUCE_FLANG_CONVENTIONS_UNIONS_H
