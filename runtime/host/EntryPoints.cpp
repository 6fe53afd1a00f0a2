//===- EntryPoints.cpp - The calls that host code makes -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Libomptarget.h"
#include "Table.h"
#include "Transfers.h"

#include <omp.h>

#include <cstdio>
#include <cstdlib>
#include <memory>

namespace spruce::runtime {

static bool isOnHost(const MapList &maps) { return maps.device == hostDevice; }

MapList *__spruce_maps_create(Construct construct, std::int64_t device,
                              const char *where) {
  if (device == defaultDevice) {
    device = omp_get_default_device();
    // Lets libomptarget stop the program if offloading is mandatory.
    if (omp_get_num_devices() == 0) {
      SourcePosition position = {{}, where};
      __tgt_target_data_update_mapper(&position, /*device=*/-1, 0, nullptr,
                                      nullptr, nullptr, nullptr, nullptr,
                                      nullptr);
      device = hostDevice;
    }
  }
  if (device == omp_get_initial_device())
    device = hostDevice;
  return new MapList(construct, device, where);
}

std::int64_t *__spruce_maps_arguments(MapList *maps, std::int64_t count) {
  maps->words.resize(count);
  return maps->words.data();
}

char *__spruce_map(MapList *maps, const void *descriptor,
                   const std::int64_t *section, std::int64_t flags,
                   Mapper mapper, const char *name) {
  if (isOnHost(*maps))
    return nullptr;
  return maps->addItem(descriptor, section, flags, mapper, name);
}

void __spruce_map_bytes(MapList *maps, char *begin, char *end,
                        std::int64_t flags) {
  maps->addBytes({begin, end}, flags);
}

void __spruce_map_component(MapList *maps, void *descriptor, std::int64_t size,
                            std::int64_t flags, Mapper mapper) {
  char *begin = static_cast<char *>(descriptor);
  maps->addComponent({begin, begin + size}, flags, mapper);
}

void __spruce_map_pointer(MapList *maps, void *holder, std::int64_t size,
                          char *witness, std::int64_t pointerFlags) {
  if (char *begin = static_cast<char *>(holder))
    maps->addPointer({begin, begin + size}, witness, pointerFlags);
}

void __spruce_map_member(MapList *maps, char *owner, char *member) {
  maps->addMember(owner, member);
}

void __spruce_map_argument(MapList *maps, char **argument, char *witness) {
  maps->addArgument(argument, witness);
}

void __spruce_launch_size(MapList *maps, std::int64_t teams,
                          std::int64_t threads, std::int64_t iterations) {
  maps->teams = teams;
  maps->threads = threads;
  maps->iterations = iterations;
}

void __spruce_data_move(MapList *maps) {
  std::unique_ptr<MapList> owner(maps);
  if (isOnHost(*maps))
    return;
  maps->finish();
  if (maps->construct == Construct::Enter)
    enter(*maps);
  else if (maps->construct == Construct::Exit)
    leave(*maps);
  else
    update(*maps);
}

void __spruce_data_begin(MapList *maps) {
  if (isOnHost(*maps))
    return;
  maps->finish();
  enter(*maps);
}

void __spruce_data_end(MapList *maps) {
  std::unique_ptr<MapList> owner(maps);
  if (!isOnHost(*maps))
    leave(*maps);
}

void launchKernel(std::int64_t device, void *hostTwin,
                  const std::vector<std::int64_t> &words, LaunchSize size,
                  const char *where) {
  std::vector<void *> values;
  values.reserve(words.size());
  for (std::int64_t word : words)
    values.push_back(reinterpret_cast<void *>(word));
  std::vector<std::int64_t> sizes(values.size(), sizeof(std::int64_t));
  std::vector<std::int64_t> flags(values.size(), KernelParameter | Literal);

  KernelArguments arguments = {};
  arguments.version = 3;
  arguments.count = values.size();
  arguments.bases = arguments.begins = values.data();
  arguments.sizes = sizes.data();
  arguments.flags = flags.data();
  arguments.tripCount = size.iterations;
  arguments.teams[0] = size.teams;
  arguments.threadLimit[0] = size.threads;
  SourcePosition position = {{}, where};
  if (__tgt_target_kernel(&position, device, size.teams, size.threads, hostTwin,
                          &arguments) != 0) {
    // The data is on the device by now, so the host cannot stand in.
    std::fprintf(stderr,
                 "spruce: device %d cannot run the target region at %s\n",
                 static_cast<int>(device), where);
    std::abort();
  }
}

static void launch(const MapList &maps, Kernel kernel) {
  std::vector<std::int64_t> words = {maps.device};
  words.insert(words.end(), maps.words.begin(), maps.words.end());
  launchKernel(maps.device, reinterpret_cast<void *>(kernel), words,
               {maps.teams, maps.threads, maps.iterations}, maps.where);
}

void __spruce_target(MapList *maps, Kernel kernel) {
  __spruce_data_begin(maps);
  if (isOnHost(*maps))
    kernel(maps->words.data());
  else
    launch(*maps, kernel);
  __spruce_data_end(maps);
}

// libomptarget does not know of strided sections. The linker sends a program's
// questions here.
extern "C" void *__wrap_omp_get_mapped_ptr(void *address, int device) {
  if (!address || device < 0 || device >= omp_get_num_devices())
    return __real_omp_get_mapped_ptr(address, device);
  Table &table = Table::get(device);
  std::lock_guard lock(table.mutex);
  char *byte = static_cast<char *>(address);
  std::optional<std::intptr_t> shift = table.findShift(Range{byte, byte + 1});
  return shift ? byte + *shift : nullptr;
}

extern "C" int __wrap_omp_target_is_present(void *address, int device) {
  return __wrap_omp_get_mapped_ptr(address, device) != nullptr;
}

} // namespace spruce::runtime
