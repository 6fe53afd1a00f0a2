//===- OpenACC.h - What OpenACC needs of the driver -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPRUCE_DRIVER_OPENACC_H
#define SPRUCE_DRIVER_OPENACC_H

#include "llvm/ADT/SmallVector.h"

#include <set>
#include <string>

namespace spruce {

struct OpenACCJob {
  bool isEnabled = false;
  /// The mangled names of the variables in DECLARE directives, from the seam.
  std::set<std::string> declared;
};

OpenACCJob &getOpenACCJob();

/// Turns OpenACC on for this job, and fits lowering to Spruce's pass.
void enableOpenACC(llvm::SmallVectorImpl<const char *> &arguments);

} // namespace spruce

#endif // SPRUCE_DRIVER_OPENACC_H
