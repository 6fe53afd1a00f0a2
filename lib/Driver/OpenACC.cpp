//===- OpenACC.cpp - What OpenACC needs of the driver ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "spruce/Driver/OpenACC.h"
#include "spruce/OpenACC/Passes.h"

using namespace spruce;

OpenACCJob &spruce::getOpenACCJob() {
  static OpenACCJob job;
  return job;
}

void spruce::enableOpenACC(llvm::SmallVectorImpl<const char *> &arguments) {
  getOpenACCJob().isEnabled = true;
  // For `-mmlir -mlir-print-ir-after=`.
  registerOpenACCPasses();
  // With these on, lowering refuses OPTIONAL variables, components of
  // components, and a DO loop with an EXIT.
  for (const char *option :
       {"-openacc-remap-symbols=false", "-openacc-do-loop-to-acc-loop=false",
        "-openacc-generate-default-bounds=false"})
    arguments.append({"-mllvm", option});
}
