//===- Data.cpp - OpenACC's routines for data -----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Each argument comes as a descriptor. One that is left out is null.
//
//===----------------------------------------------------------------------===//

#include "Devices.h"
#include "flang/ISO_Fortran_binding.h"

#include <cstdlib>
#include <cstring>

using namespace spruce::runtime;
using namespace spruce::runtime::openacc;
using std::int64_t;
using Argument = const CFI_cdesc_t *;

static char *getAddress(Argument data) {
  return static_cast<char *>(data->base_addr);
}

static int64_t getCount(Argument bytes) {
  if (bytes->rank == 0 && bytes->elem_len == sizeof(int64_t))
    return *static_cast<int64_t *>(bytes->base_addr);
  if (bytes->rank != 0 || bytes->elem_len != sizeof(std::int32_t))
    fail("a count of bytes for OpenACC must be an integer of kind 4 or 8");
  return *static_cast<std::int32_t *>(bytes->base_addr);
}

/// The value of a C_PTR, or else the address of a variable in HOST_DATA.
static void *getDeviceAddress(Argument data) {
  bool isPointer =
      data->rank == 0 && data->elem_len == sizeof(void *) &&
      (data->type == CFI_type_cptr || data->type == CFI_type_struct);
  return isPointer ? *static_cast<void **>(data->base_addr) : data->base_addr;
}

static void move(Construct construct, int64_t flags, Argument data,
                 Argument bytes) {
  int device = getDevice();
  if (device == hostDevice)
    return;
  MapList *maps =
      __spruce_maps_create(construct, device, ";;an OpenACC routine;0;0;;");
  if (bytes)
    __spruce_map_bytes(maps, getAddress(data),
                       getAddress(data) + getCount(bytes), flags);
  else
    __spruce_map(maps, data, nullptr, flags, nullptr, nullptr);
  __spruce_data_move(maps);
}

static void copy(void *to, bool toDevice, const void *from, bool fromDevice,
                 Argument bytes) {
  int device = getDevice();
  if (getCount(bytes) <= 0)
    return;
  if (device == hostDevice) {
    std::memmove(to, from, getCount(bytes));
    return;
  }
  int host = omp_get_num_devices();
  if (omp_target_memcpy(to, from, getCount(bytes), 0, 0,
                        toDevice ? device : host, fromDevice ? device : host))
    fail("acc_memcpy failed on device %d", device);
}

/// Defines a routine that acts as a directive does, and its form with a queue.
/// The queue takes the place of the count if that is left out.
#define DATA_ROUTINE(name, construct, flags)                                   \
  void acc_##name##_(Argument data, Argument bytes) {                          \
    move(Construct::construct, flags, data, bytes);                            \
  }                                                                            \
  void acc_##name##_async_(Argument data, Argument bytes, Argument queue) {    \
    acc_##name##_(data, queue ? bytes : nullptr);                              \
  }

#define SYNONYM(name, routine)                                                 \
  [[gnu::alias(#routine "_")]] decltype(routine##_) name##_

extern "C" {

DATA_ROUTINE(copyin, Enter, To)
DATA_ROUTINE(create, Enter, 0)
DATA_ROUTINE(copyout, Exit, From)
DATA_ROUTINE(copyout_finalize, Exit, From | Delete)
DATA_ROUTINE(delete, Exit, 0)
DATA_ROUTINE(delete_finalize, Exit, Delete)
DATA_ROUTINE(update_device, Update, To | Present)
DATA_ROUTINE(update_self, Update, From | Present)
SYNONYM(acc_pcopyin, acc_copyin);
SYNONYM(acc_present_or_copyin, acc_copyin);
SYNONYM(acc_pcreate, acc_create);
SYNONYM(acc_present_or_create, acc_create);

/// Whether the first and the last byte lie in one mapping.
std::int32_t acc_is_present_(Argument data, Argument bytes) {
  int device = getDevice();
  if (device == hostDevice)
    return true;
  int64_t last = (bytes ? getCount(bytes) : data->elem_len) - 1;
  bool isEmpty = last < 0;
  for (int i = 0; !bytes && i < data->rank; ++i) {
    isEmpty |= data->dim[i].extent <= 0;
    last += (data->dim[i].extent - 1) * data->dim[i].sm;
  }
  auto *first =
      static_cast<char *>(omp_get_mapped_ptr(data->base_addr, device));
  return first && (isEmpty || omp_get_mapped_ptr(getAddress(data) + last,
                                                 device) == first + last);
}

void *acc_deviceptr_(Argument data) {
  int device = getDevice();
  return device == hostDevice ? data->base_addr
                              : omp_get_mapped_ptr(data->base_addr, device);
}

void *acc_malloc_(Argument bytes) {
  int device = getDevice();
  if (getCount(bytes) <= 0)
    return nullptr;
  return device == hostDevice ? std::malloc(getCount(bytes))
                              : omp_target_alloc(getCount(bytes), device);
}

void acc_free_(Argument data) {
  if (int device = getDevice(); device != hostDevice)
    omp_target_free(getDeviceAddress(data), device);
  else
    std::free(getDeviceAddress(data));
}

void acc_map_data_(Argument data, Argument onDevice, Argument bytes) {
  int device = getDevice();
  if (device == hostDevice)
    fail("acc_map_data needs a device with a memory of its own");
  if (omp_target_associate_ptr(data->base_addr, getDeviceAddress(onDevice),
                               getCount(bytes), 0, device))
    fail("acc_map_data was given data that is present");
}

void acc_unmap_data_(Argument data) {
  int device = getDevice();
  if (device == hostDevice ||
      omp_target_disassociate_ptr(data->base_addr, device))
    fail("acc_unmap_data was given data that acc_map_data did not map");
}

void acc_memcpy_to_device_(Argument to, Argument from, Argument bytes,
                           const std::int32_t *) {
  copy(getDeviceAddress(to), true, from->base_addr, false, bytes);
}
void acc_memcpy_from_device_(Argument to, Argument from, Argument bytes,
                             const std::int32_t *) {
  copy(to->base_addr, false, getDeviceAddress(from), true, bytes);
}
void acc_memcpy_device_(Argument to, Argument from, Argument bytes,
                        const std::int32_t *) {
  copy(getDeviceAddress(to), true, getDeviceAddress(from), true, bytes);
}
SYNONYM(acc_memcpy_to_device_async, acc_memcpy_to_device);
SYNONYM(acc_memcpy_from_device_async, acc_memcpy_from_device);
SYNONYM(acc_memcpy_device_async, acc_memcpy_device);
}
