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
#include <vector>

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

/// `EntryTy`: a kernel or a variable of the device's image.
struct OffloadEntry {
  std::uint64_t reserved;
  /// Both are 1 for OpenMP.
  std::uint16_t version, kind;
  std::uint32_t flags;
  void *address;
  const char *name;
  /// Zero for a kernel.
  std::uint64_t size, data;
  void *auxiliary;
};

/// The map types that only the runtime uses.
enum InternalMapFlag : std::int64_t {
  KernelParameter = 0x20,
  ReturnAddress = 0x40,
  Literal = 0x100,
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
/// The host's memory, pinned so that the device can reach it.
void *llvm_omp_target_alloc_host(std::size_t bytes, int device);
void llvm_omp_target_free_host(void *memory, int device);
/// libomptarget's own routine, which the linker hides from the program.
void *__real_omp_get_mapped_ptr(const void *address, int device);
}

/// Zero leaves a number to libomptarget.
struct LaunchSize {
  std::int64_t teams, threads, iterations;
};

/// Runs a kernel whose parameters are `words`, or stops the program.
void launchKernel(std::int64_t device, void *hostTwin,
                  const std::vector<std::int64_t> &words, LaunchSize size,
                  const char *where);

/// The arguments of one call of a DataRoutine.
class Batch {
public:
  void add(char *base, char *begin, std::int64_t size, std::int64_t flag,
           const char *name) {
    bases.push_back(base);
    begins.push_back(begin);
    sizes.push_back(size);
    flags.push_back(flag);
    names.push_back(name);
  }

  void submit(DataRoutine *routine, std::int64_t device, const char *where) {
    SourcePosition position = {{}, where};
    if (size() != 0)
      routine(&position, device, size(), bases.data(), begins.data(),
              sizes.data(), flags.data(), names.data(), nullptr);
  }

  std::int64_t size() const { return bases.size(); }
  /// After ReturnAddress, the device's address.
  char *getBase(std::int64_t i) const { return static_cast<char *>(bases[i]); }

private:
  std::vector<void *> bases, begins;
  std::vector<std::int64_t> sizes, flags;
  std::vector<const char *> names;
};

} // namespace spruce::runtime

#endif // SPRUCE_RUNTIME_HOST_LIBOMPTARGET_H
