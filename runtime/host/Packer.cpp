//===- Packer.cpp - Copy scattered runs through one buffer ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Packer.h"
#include "Libomptarget.h"

#include <omp.h>

#include <cstdio>
#include <cstdlib>
#include <cstring>

using namespace spruce::runtime;

/// The addresses by which libomptarget knows the image's two symbols.
static std::int32_t kernel, hasKernel;
[[gnu::section("llvm_offload_entries"), gnu::used, gnu::retain,
  gnu::aligned(8)]] static const OffloadEntry entries[] = {
    {0, 1, 1, 0, &kernel, "__spruce_pack", 0, 0, nullptr},
    {0, 1, 1, 0, &hasKernel, "__spruce_has_pack", sizeof hasKernel, 0,
     nullptr}};

void spruce::runtime::transfer(char *to, int toDevice, const char *from,
                               int fromDevice, std::int64_t size) {
  if (omp_target_memcpy(to, from, size, 0, 0, toDevice, fromDevice) == 0)
    return;
  std::fprintf(stderr, "spruce: a copy from device %d to device %d failed\n",
               fromDevice, toDevice);
  std::abort();
}

Packer::Packer(RunIterator first, RunIterator end, std::intptr_t shift)
    : first(first), end(end) {
  for (auto run = first; run != end; bytes += run++->size()) {
    char *address = run->begin + shift;
    if ((reinterpret_cast<std::intptr_t>(address) | run->size()) % unit != 0)
      unit = 1;
    if (run != first && run->size() == groups.back().size) {
      std::int64_t &stride = groups.back().stride,
                   distance = run->begin - run[-1].begin;
      if (stride == 0)
        stride = distance;
      if (stride == distance)
        continue;
    }
    groups.push_back({bytes, address, run->size(), 0});
  }
}

bool Packer::copy(int device, bool isToDevice, const char *where) const {
  // A shared library's image may be the only one for this device.
  if (!__real_omp_get_mapped_ptr(&hasKernel, device))
    return false;
  auto *remote = static_cast<char *>(omp_target_alloc(getSize(), device));
  if (!remote)
    return false;
  int host = omp_get_initial_device();
  std::vector<char> buffer(getSize());
  std::memcpy(buffer.data(), groups.data(), getTableSize());
  char *packed = buffer.data() + getTableSize();
  if (isToDevice)
    for (auto run = first; run != end; ++run)
      packed = std::copy(run->begin, run->end, packed);
  transfer(remote, device, buffer.data(), host, packed - buffer.data());

  std::vector<std::int64_t> arguments = {
      reinterpret_cast<std::intptr_t>(remote),
      static_cast<std::int64_t>(groups.size()), bytes, unit, isToDevice};
  launchKernel(device, &kernel, arguments, {0, 0, bytes / unit}, where);

  if (!isToDevice) {
    transfer(packed, host, remote + getTableSize(), device, bytes);
    for (auto run = first; run != end; packed += run++->size())
      std::memcpy(run->begin, packed, run->size());
  }
  omp_target_free(remote, device);
  return true;
}
