//===- Packing.cpp - The CPU device's kernel for scattered bytes ----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "spruce/Runtime/Packing.h"

using namespace spruce::runtime;

#pragma GCC visibility push(default)
extern "C" {
/// The host looks for this before it launches the kernel.
int32_t __spruce_has_pack;

void __spruce_pack(void *, RunGroup *table, int64_t groups, int64_t bytes,
                   int64_t unit, int64_t isScatter) {
  PackRequest{table, groups, bytes, unit, isScatter}.run(0, 1);
}
}
#pragma GCC visibility pop
