//===- Dialect.h - The language that the options choose ---------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPRUCE_DRIVER_OPTIONS_DIALECT_H
#define SPRUCE_DRIVER_OPTIONS_DIALECT_H

#include <cstdint>
#include <optional>

namespace spruce {

struct Dialect {
  /// The year of the standard that -std= holds a program to, or zero.
  int standard = 0;
  bool hasAllIntrinsics = false;
  /// Zero for no limit. By default the standard decides.
  std::optional<unsigned> freeFormColumns;

  bool rangeCheck = true;
  bool isModulePrivate = false;
  bool alignsCommons = true;
  bool signsZero = true;

  /// The kinds that INTEGER(4), REAL(4) and REAL(8) are made.
  int integer4 = 4, real4 = 4, real8 = 8;
  /// Zero unless an option sets what the front end's options cannot.
  int defaultReal = 0;
  bool keepsDouble = false;

  /// Each of these has an option of its own, and -fdec turns all on.
  bool convertsCharacters = false, hasStatic = false, continuesInclude = false,
       hasIntegerNames = false, hasDefaultWidths = false;
  /// What only -fdec gives.
  bool isDEC = false;

  bool promotesKinds() const {
    return integer4 != 4 || real4 != 4 || real8 != 8;
  }
};

/// That of this process, for the same reason as getOptions.
Dialect &getDialect();

} // namespace spruce

#endif // SPRUCE_DRIVER_OPTIONS_DIALECT_H
