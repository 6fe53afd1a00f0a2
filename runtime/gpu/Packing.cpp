//===- Packing.cpp - A GPU's kernel for scattered bytes -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The driver links this bitcode once into each image.
//
//===----------------------------------------------------------------------===//

#include "spruce/Runtime/Packing.h"

#include <gpuintrin.h>

using namespace spruce::runtime;

/// libomptarget's `KernelEnvironmentTy`, for a kernel whose threads all run.
struct Environment {
  uint8_t usesStateMachine = 0, mayNest = 0, mode = 2;
  int32_t limits[6] = {};
  void *addresses[2] = {};
};

#pragma GCC visibility push(protected)
extern "C" {
/// The host looks for this before it launches the kernel.
int32_t __spruce_has_pack;
Environment __spruce_pack_kernel_environment;

__gpu_kernel void __spruce_pack(void *, RunGroup *table, int64_t groups,
                                int64_t bytes, int64_t unit,
                                int64_t isScatter) {
  int64_t threads = __gpu_num_threads_x();
  PackRequest{table, groups, bytes, unit, isScatter}.run(
      __gpu_block_id_x() * threads + __gpu_thread_id_x(),
      __gpu_num_blocks_x() * threads);
}
}
#pragma GCC visibility pop
