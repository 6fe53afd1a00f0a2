//===- Options.h - Options that Flang does not have -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPRUCE_DRIVER_OPTIONS_H
#define SPRUCE_DRIVER_OPTIONS_H

#include "llvm/ADT/SmallVector.h"
#include "llvm/Support/raw_ostream.h"

#include <string>

namespace spruce {

struct Options {
  /// -Warray-temporaries.
  bool warnArrayTemporaries = false;
  /// -Werror.
  bool warningsAreErrors = false;
  /// Whether -Rpass selects `spruce-array`.
  bool remarkOnArrays = false;
  /// -mabi=.
  std::string abiName;
  /// -fordered-reductions.
  bool orderedReductions = false;
  /// -fexternal-blas.
  bool externalBlas = false;
  /// Cleared by -fveclib=none.
  bool vectorMath = true;
  /// -fspruce-array-plan=, with which tests force a plan.
  std::string arrayPlan = "cheapest";
};

/// The options of this process. They are global because Flang asks for the pass
/// pipeline through free functions that carry no state of Spruce's.
Options &getOptions();

/// Moves Spruce's own options out of `arguments` and into `options`. Returns
/// them as they were spelled, to be passed on to `spruce -fc1`.
llvm::SmallVector<const char *>
takeOwnOptions(llvm::SmallVectorImpl<const char *> &arguments,
               Options &options);

void printOwnOptions(llvm::raw_ostream &os);

} // namespace spruce

#endif // SPRUCE_DRIVER_OPTIONS_H
