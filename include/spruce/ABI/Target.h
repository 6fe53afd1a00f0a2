//===- Target.h - What a calling convention depends on --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPRUCE_ABI_TARGET_H
#define SPRUCE_ABI_TARGET_H

#include "llvm/Support/Error.h"
#include "llvm/TargetParser/Triple.h"
#include <string>
#include <vector>

namespace spruce::abi {

struct Target {
  llvm::Triple triple;
  std::string cpu;
  /// Each with its sign, as in "+d".
  std::vector<std::string> features;
  /// As for -mabi. Empty selects the target's usual one.
  std::string abiName;
};

/// Fails, with a one-line message, unless Spruce generates code for `triple`.
llvm::Error checkTarget(const llvm::Triple &triple);

} // namespace spruce::abi

#endif // SPRUCE_ABI_TARGET_H
