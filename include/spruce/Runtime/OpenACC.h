//===- OpenACC.h - What directives ask of the runtime ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The compiler and the runtime both include this file.
//
//===----------------------------------------------------------------------===//

#ifndef SPRUCE_RUNTIME_OPENACC_H
#define SPRUCE_RUNTIME_OPENACC_H

#include <cstdint>

namespace spruce::runtime {

/// The values of `acc_device_kind`, as in openacc_lib.h.
enum class DeviceType : std::int32_t {
  Current = -1,
  None = 0,
  Default = 1,
  Host = 2,
  NotHost = 4,
  Nvidia = 5,
  Radeon = 8,
};

/// The number that leaves the choice of a device to the runtime.
constexpr std::int32_t anyDevice = -1;

extern "C" {
/// Each object that is compiled for a GPU defines this, weakly.
// NOLINTNEXTLINE(readability-identifier-naming)
[[gnu::weak]] extern const DeviceType __spruce_acc_gpu_type;

/// Makes a device the current one, for INIT and SET.
void __spruce_acc_select(DeviceType type, std::int32_t number);
void __spruce_acc_set_async(std::int32_t queue);
}

} // namespace spruce::runtime

#endif // SPRUCE_RUNTIME_OPENACC_H
