//===- Devices.h - What OpenACC's routines stand on -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// One library serves programs with and without a device, so it refers weakly to
// what only the first are linked with.
//
//===----------------------------------------------------------------------===//

#ifndef SPRUCE_RUNTIME_OPENACC_DEVICES_H
#define SPRUCE_RUNTIME_OPENACC_DEVICES_H

#include "spruce/Runtime/Offload.h"

#include <cstddef>

extern "C" {
int omp_get_num_devices();
int omp_get_default_device();
void omp_set_default_device(int device);
void *omp_get_mapped_ptr(const void *address, int device);
void *omp_target_alloc(std::size_t size, int device);
void omp_target_free(void *address, int device);
int omp_target_memcpy(void *to, const void *from, std::size_t size,
                      std::size_t toOffset, std::size_t fromOffset,
                      int toDevice, int fromDevice);
int omp_target_associate_ptr(const void *host, const void *onDevice,
                             std::size_t size, std::size_t offset, int device);
int omp_target_disassociate_ptr(const void *host, int device);
}
#pragma weak omp_get_num_devices
#pragma weak omp_get_default_device
#pragma weak omp_set_default_device
#pragma weak omp_get_mapped_ptr
#pragma weak omp_target_alloc
#pragma weak omp_target_free
#pragma weak omp_target_memcpy
#pragma weak omp_target_associate_ptr
#pragma weak omp_target_disassociate_ptr

namespace spruce::runtime {
extern "C" [[gnu::weak]] decltype(__spruce_maps_create) __spruce_maps_create;
extern "C" [[gnu::weak]] decltype(__spruce_map) __spruce_map;
extern "C" [[gnu::weak]] decltype(__spruce_map_bytes) __spruce_map_bytes;
extern "C" [[gnu::weak]] decltype(__spruce_data_move) __spruce_data_move;
} // namespace spruce::runtime

namespace spruce::runtime::openacc {

/// OpenMP's number for the current device, or `hostDevice`.
int getDevice();

/// Prints the message, and stops the program.
[[noreturn, gnu::format(printf, 1, 2)]] void fail(const char *format, ...);

} // namespace spruce::runtime::openacc

#endif // SPRUCE_RUNTIME_OPENACC_DEVICES_H
