//===- Libomptarget.h - The parts of libomptarget in use ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// LLVM installs no header for these. They are the calls that Clang emits.
//
//===----------------------------------------------------------------------===//

#ifndef SPRUCE_RUNTIME_HOST_LIBOMPTARGET_H
#define SPRUCE_RUNTIME_HOST_LIBOMPTARGET_H

#include <cstdint>

namespace spruce::runtime {

/// `ident_t`.
struct SourcePosition {
  std::int32_t reserved[4];
  const char *text;
};

/// `KernelArgsTy`, version 3.
struct KernelArguments {
  std::uint32_t version, count;
  void **bases, **begins;
  std::int64_t *sizes, *flags;
  const char **names;
  void **mappers;
  std::uint64_t tripCount, launchFlags;
  std::uint32_t teams[3], threadLimit[3];
  std::uint32_t sharedMemory;
};

/// The map types that only the runtime uses.
enum InternalMapFlag : std::int64_t {
  KernelParameter = 0x20,
  ReturnAddress = 0x40,
  Literal = 0x100,
  Attach = 0x4000,
};

/// A member names its parent's position, from one, in the top 16 bits.
constexpr int memberOfShift = 48;

using DataRoutine = void(SourcePosition *where, std::int64_t device,
                         std::int32_t count, void **bases, void **begins,
                         std::int64_t *sizes, std::int64_t *flags,
                         const char **names, void **mappers);

extern "C" {
DataRoutine __tgt_target_data_begin_mapper, __tgt_target_data_end_mapper,
    __tgt_target_data_update_mapper;
int __tgt_target_kernel(SourcePosition *where, std::int64_t device,
                        std::int32_t teams, std::int32_t threadLimit,
                        void *hostTwin, KernelArguments *arguments);
}

} // namespace spruce::runtime

#endif // SPRUCE_RUNTIME_HOST_LIBOMPTARGET_H
