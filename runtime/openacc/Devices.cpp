//===- Devices.cpp - Choosing a device, and its queues --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// OpenACC's current device is OpenMP's default device.
//
//===----------------------------------------------------------------------===//

#include "Devices.h"
#include "spruce/Runtime/OpenACC.h"

#include <strings.h>
#include <unistd.h>

#include <algorithm>
#include <cstdarg>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <iterator>

using namespace spruce::runtime;
using namespace spruce::runtime::openacc;
using std::int32_t;

void openacc::fail(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  std::fputs("spruce: ", stderr);
  std::vfprintf(stderr, format, arguments);
  std::fputc('\n', stderr);
  va_end(arguments);
  std::exit(EXIT_FAILURE);
}

static int countDevices() {
  return __spruce_maps_create ? omp_get_num_devices() : 0;
}

int openacc::getDevice() {
  int count = countDevices();
  int device = count == 0 ? count : omp_get_default_device();
  return 0 <= device && device < count ? device : hostDevice;
}

static DeviceType getOffloadType() {
  return &__spruce_acc_gpu_type ? __spruce_acc_gpu_type : DeviceType::NotHost;
}

/// The type of device that `type` stands for.
static DeviceType resolve(DeviceType type) {
  switch (type) {
  case DeviceType::None:
  case DeviceType::Current:
    return getDevice() == hostDevice ? DeviceType::Host : getOffloadType();
  case DeviceType::Default:
    return countDevices() == 0 ? DeviceType::Host : getOffloadType();
  case DeviceType::NotHost:
    return getOffloadType();
  default:
    return type;
  }
}

static int countDevices(DeviceType type) {
  type = resolve(type);
  if (type == DeviceType::Host)
    return 1;
  return type == getOffloadType() ? countDevices() : 0;
}

/// The device to go back to after the host.
static thread_local int lastDevice = 0;

static int getNumber(DeviceType type) {
  if (resolve(type) == DeviceType::Host)
    return 0;
  return getDevice() == hostDevice ? lastDevice : getDevice();
}

namespace {
struct TypeName {
  DeviceType type;
  const char *name;
};
} // namespace

static constexpr TypeName typeNames[] = {{DeviceType::Host, "host"},
                                         {DeviceType::NotHost, "not_host"},
                                         {DeviceType::Nvidia, "nvidia"},
                                         {DeviceType::Radeon, "radeon"},
                                         {DeviceType::Default, "default"}};

static const char *getName(DeviceType type) {
  for (TypeName each : typeNames)
    if (each.type == type)
      return each.name;
  return "unknown";
}

void spruce::runtime::__spruce_acc_select(DeviceType type, int32_t number) {
  type = resolve(type);
  if (number < 0)
    number = getNumber(type);
  if (number >= countDevices(type))
    fail("there is no OpenACC device %d of type %s", number, getName(type));
  if (countDevices() == 0)
    return;
  lastDevice = getNumber(DeviceType::NotHost);
  // OpenMP numbers the host after its devices.
  omp_set_default_device(type == DeviceType::Host ? countDevices() : number);
}

/// The device's code has been registered by now.
[[gnu::constructor]] static void readEnvironment() {
  const char *name = std::getenv("ACC_DEVICE_TYPE");
  const char *number = std::getenv("ACC_DEVICE_NUM");
  DeviceType type = DeviceType::Current;
  if (name && *name) {
    const TypeName *found = std::find_if(
        std::begin(typeNames), std::end(typeNames),
        [&](TypeName each) { return strcasecmp(each.name, name) == 0; });
    if (found == std::end(typeNames))
      fail("ACC_DEVICE_TYPE is '%s', which is no type of device", name);
    type = found->type;
  }
  if (name || number)
    __spruce_acc_select(type, number ? std::atoi(number) : anyDevice);
}

static thread_local int32_t defaultQueue = 0;

void spruce::runtime::__spruce_acc_set_async(int32_t queue) {
  constexpr int32_t noValue = -1, initial = -3;
  if (queue != noValue)
    defaultQueue = queue == initial ? 0 : queue;
}

namespace {
/// The values of `acc_device_property_kind`.
enum class Property : int32_t {
  Memory = 1,
  FreeMemory,
  SharedMemory,
  Name = 0x10001,
  Vendor,
};
} // namespace

extern "C" {

int32_t acc_get_num_devices_(const DeviceType &type) {
  return type == DeviceType::None ? 0 : countDevices(type);
}
DeviceType acc_get_device_type_() { return resolve(DeviceType::Current); }
int32_t acc_get_device_num_(const DeviceType &type) { return getNumber(type); }

void acc_set_device_num_(const int32_t &number, const DeviceType &type) {
  __spruce_acc_select(type, std::max(number, 0));
}
void acc_set_device_type_(const DeviceType &type) {
  __spruce_acc_select(type, anyDevice);
}
void acc_init_(const DeviceType &type) { acc_set_device_type_(type); }
void acc_init_device_(const int32_t &number, const DeviceType &type) {
  acc_set_device_num_(number, type);
}

// libomptarget keeps a device open until the program ends.
void acc_shutdown_(const DeviceType &) {}
void acc_shutdown_device_(const int32_t &, const DeviceType &) {}

/// A file that is compiled for OpenACC has its own answer.
int32_t acc_on_device_(const DeviceType &type) {
  return type == DeviceType::Host;
}

/// Zero says that the value is not known.
std::int64_t acc_get_property_(const int32_t &number, const DeviceType &given,
                               const Property &property) {
  DeviceType type = resolve(given);
  if (number >= countDevices(type) ||
      (type != DeviceType::Host && type != DeviceType::NotHost))
    return 0;
  if (property == Property::Memory || property == Property::FreeMemory)
    return sysconf(_SC_PAGESIZE) * sysconf(property == Property::Memory
                                               ? _SC_PHYS_PAGES
                                               : _SC_AVPHYS_PAGES);
  return property == Property::SharedMemory && type == DeviceType::Host;
}

void acc_get_property_string_(const int32_t &number, const DeviceType &given,
                              const Property &property, char *string,
                              std::size_t length) {
  DeviceType type = resolve(given);
  const char *text = "";
  if (number < countDevices(type) && property == Property::Name)
    text = getName(type);
  else if (number < countDevices(type) && property == Property::Vendor)
    text = type == DeviceType::Nvidia   ? "NVIDIA"
           : type == DeviceType::Radeon ? "AMD"
                                        : "";
  std::fill_n(string, length, ' ');
  std::copy_n(text, std::min(length, std::strlen(text)), string);
}

int32_t acc_get_default_async_() { return defaultQueue; }
void acc_set_default_async_(const int32_t &queue) {
  __spruce_acc_set_async(queue);
}

// Each construct and routine waits for its own work, so every queue is empty.
int32_t acc_async_test_(const int32_t &) { return true; }
int32_t acc_async_test_all_() { return true; }
void acc_wait_(const int32_t &) {}
void acc_async_wait_(const int32_t &) {}
void acc_wait_async_(const int32_t &, const int32_t &) {}
void acc_wait_all_() {}
void acc_async_wait_all_() {}
void acc_wait_all_async_(const int32_t &) {}
}
