//===- GPU.h - What the compiler and runtime/gpu agree on -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPRUCE_RUNTIME_GPU_H
#define SPRUCE_RUNTIME_GPU_H

namespace spruce::runtime {

/// The size of the table of locks. It is prime, so that any stride spreads.
constexpr int addressLocks = 1021;

/// The team memory through which threads pass the parts of a reduction.
constexpr int exchangeBytes = 8192;

} // namespace spruce::runtime

#endif // SPRUCE_RUNTIME_GPU_H
