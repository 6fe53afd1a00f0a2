//===- Offload.h - What OpenMP needs of the driver ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPRUCE_DRIVER_OFFLOAD_H
#define SPRUCE_DRIVER_OFFLOAD_H

#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringRef.h"

namespace clang::driver {
class Compilation;
} // namespace clang::driver

namespace spruce {

/// The version of OpenMP that -fopenmp means.
constexpr unsigned defaultOpenMPVersion = 52;

/// Adds Spruce's offload runtimes, which lie in ../lib from the executable
/// `spruce`, to the jobs that need them. Reports what is not installed.
void linkOffloadRuntime(clang::driver::Compilation &compilation,
                        llvm::StringRef spruce);

/// Fits the arguments of `spruce -fc1` to Spruce's OpenMP passes. Returns
/// whether the job is to use the default version.
bool adaptOpenMPArguments(llvm::SmallVectorImpl<const char *> &arguments);

/// What `adaptOpenMPArguments` found.
struct OpenMPJob {
  bool isEnabled = false;
  /// -fopenmp-simd alone, under which the program has no OpenMP runtime.
  bool isSimdOnly = false;
  /// The front end is not told, so that host and device start from the same
  /// HLFIR and find the same kernels.
  bool isDevice = false, isGPU = false;
  /// -Rpass and -Rpass-missed, for `spruce-offload`.
  bool reportsTransfers = false, reportsMissed = false;
  /// The indices of LOOP constructs that are PRIVATE. The IR does not
  /// tell them from the others, so the seam adds them.
  llvm::SmallVector<std::string> privateIndices;
};

OpenMPJob &getOpenMPJob();

} // namespace spruce

#endif // SPRUCE_DRIVER_OFFLOAD_H
