//===- Wrap.h - Standing in for a function of Flang's -----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPRUCE_WRAP_H
#define SPRUCE_WRAP_H

/// Declares `original` as the function of `Type` that has the mangled name
/// `symbol`, and `standIn` as what Flang calls in its place. The build gives
/// the linker `--wrap` for each. Calls within the function's own file are not
/// seen.
#define SPRUCE_WRAP(Type, original, standIn, symbol)                           \
  Type original asm("__real_" symbol);                                         \
  Type standIn asm("__wrap_" symbol)

#endif // SPRUCE_WRAP_H
