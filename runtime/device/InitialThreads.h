//===- InitialThreads.h - Threads that belong to no team ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A target region, and each team of a league, starts on an initial thread. To
// libomp, any thread that it did not create is one.
//
//===----------------------------------------------------------------------===//

#ifndef SPRUCE_RUNTIME_DEVICE_INITIALTHREADS_H
#define SPRUCE_RUNTIME_DEVICE_INITIALTHREADS_H

#include <functional>

namespace spruce::runtime {

/// Calls `job(0)` to `job(count - 1)`, each on an initial thread of its own
/// that has the device's control variables, and waits for them. The caller
/// takes the first if it is such a thread itself.
void runOnInitialThreads(int count, const std::function<void(int)> &job);

/// How many threads the device uses when a program does not say.
int getDefaultThreadCount();

} // namespace spruce::runtime

#endif // SPRUCE_RUNTIME_DEVICE_INITIALTHREADS_H
