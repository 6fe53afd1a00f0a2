//===- Residence.h - The runtime of -fparallel=device -----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The compiler and the runtime both include this file. A kernel's data stays on
// the device until the host says that it needs it. Each of the host's threads
// has its own record of what is there.
//
//===----------------------------------------------------------------------===//

#ifndef SPRUCE_RUNTIME_RESIDENCE_H
#define SPRUCE_RUNTIME_RESIDENCE_H

#include "spruce/Runtime/Offload.h"

namespace spruce::runtime {

/// What the host is about to do with some data. Each includes those before.
enum class HostUse : std::int64_t {
  Read,
  /// It may write some of it.
  Write,
  /// Its values are no longer needed.
  Free,
  /// It is new, and has no values that a kernel would need.
  Allocate,
};

extern "C" {

/// A descriptor may be null, or have no data.
void __spruce_host_uses(const void *descriptor, HostUse use);
/// The same, under a name that takes the address of a descriptor in Fortran.
void __spruce_host_uses_described(const void *descriptor, HostUse use);
void __spruce_host_uses_all(HostUse use);

/// Precedes a call. A callee that is no keeper gets all data back.
void __spruce_before_call(std::int64_t isKeeper);
/// Returns whether the caller is a keeper.
std::int64_t __spruce_enter_keeper();
void __spruce_leave_keeper(std::int64_t isForKeeper);

std::int64_t __spruce_device_holds_data();

/// Returns room for the arguments of a kernel. `where` is as for a map list.
std::int64_t *__spruce_start_launch(const char *where, std::int64_t words);
/// Says that the argument `word` is an address through which the kernel reaches
/// `used`. That is a part of `home`, for all of which the device gets room.
void __spruce_add_operand(std::int64_t word, const void *used, const void *home,
                          std::int64_t isWritten);
/// Runs the device's twin of `kernel` if it is large, or if its data is on the
/// device. Returns whether it has.
std::int64_t __spruce_launch(Kernel kernel, std::int64_t iterations,
                             std::int64_t isLarge);
}

} // namespace spruce::runtime

#endif // SPRUCE_RUNTIME_RESIDENCE_H
