//===- Warnings.h - Which warnings are given --------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPRUCE_DRIVER_OPTIONS_WARNINGS_H
#define SPRUCE_DRIVER_OPTIONS_WARNINGS_H

#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringRef.h"

#include <string>
#include <vector>

namespace spruce {

struct Warnings {
  struct Setting {
    std::string name;
    bool isOn;
  };
  /// The -W options and the -Werror= options. A later one wins.
  std::vector<Setting> named = {{"missing-include-dirs", true},
                                {"openmp", true},
                                {"overwrite-recursive", true}},
                       errors;
  bool areAllErrors = false;
  unsigned maxErrors = 0;

  /// As in gfortran, a group yields to the names in it, wherever they stand.
  void add(llvm::StringRef name, bool isOn);
  bool isOn(llvm::StringRef name) const;
  bool isError(llvm::StringRef name) const;
  /// What ends a message, such as ` [-Werror=conversion]`.
  std::string getTag(llvm::StringRef name) const;
};

/// Those of this process, for the same reason as getOptions.
Warnings &getWarnings();

/// The warnings, Spruce's and the front end's, that a name stands for.
llvm::SmallVector<llvm::StringRef> expandWarning(llvm::StringRef name);

/// Whether this is a warning of Spruce's own or of gfortran's.
bool isKnownWarning(llvm::StringRef name);
/// Whether this is a warning of gfortran's that Spruce never gives.
bool isAbsentWarning(llvm::StringRef name);

} // namespace spruce

#endif // SPRUCE_DRIVER_OPTIONS_WARNINGS_H
