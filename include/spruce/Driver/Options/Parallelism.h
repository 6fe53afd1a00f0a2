//===- Parallelism.h - The options for threads and devices ------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPRUCE_DRIVER_OPTIONS_PARALLELISM_H
#define SPRUCE_DRIVER_OPTIONS_PARALLELISM_H

#include <string>

namespace spruce {

struct Parallelism {
  /// Where -fparallel runs statements: `threads`, `device`, or empty.
  std::string place;
  /// Zero leaves the number to OpenMP's settings.
  unsigned threads = 0;
  /// -fspruce-parallel-work=, with which tests send small statements there.
  int leastWork = -1;
  /// In a device's job, the bitcode that the host's job has written.
  std::string hostFile;

  /// Set by an option that needs OpenMP's passes and its offloading jobs. The
  /// driver then gives Flang -fopenmp.
  bool needsOpenMP = false;
  /// The user did not ask for that, so OpenMP's directives stay comments.
  bool ignoresOpenMP = false;
};

Parallelism &getParallelism();

} // namespace spruce

#endif // SPRUCE_DRIVER_OPTIONS_PARALLELISM_H
