//===- ResidentKernels.cpp - The entry points of -fparallel=device --------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "MapList.h"
#include "Residence.h"

#include <omp.h>

#include <memory>
#include <utility>

namespace spruce::runtime {

namespace {
struct Operand {
  std::int64_t word;
  Range used, home;
  bool isWritten;
};

/// The launch that a thread is preparing.
struct Launch {
  const char *where;
  std::vector<std::int64_t> words;
  std::vector<Operand> operands;
};
} // namespace

static thread_local Launch next;
static thread_local bool isCallerKeeper = false;

/// From the first byte that `descriptor` describes to its last.
static Range getHull(const void *descriptor) {
  const auto *array = static_cast<const CFI_cdesc_t *>(descriptor);
  if (!array || !array->base_addr)
    return {};
  Section bytes(*array, nullptr);
  return bytes.isEmpty() ? Range{} : bytes.getHull();
}

void __spruce_host_uses(const void *descriptor, HostUse use) {
  Residence &residence = Residence::get();
  if (!residence.isIdle() || use == HostUse::Allocate)
    if (Range hull = getHull(descriptor); hull.size() > 0)
      residence.giveToHost(hull, use);
}

void __spruce_host_uses_described(const void *descriptor, HostUse use) {
  __spruce_host_uses(descriptor, use);
}

void __spruce_host_uses_all(HostUse use) {
  Residence::get().giveAllToHost(use);
}

void __spruce_before_call(std::int64_t isKeeper) {
  isCallerKeeper = isKeeper;
  if (!isKeeper)
    __spruce_host_uses_all(HostUse::Write);
}

std::int64_t __spruce_enter_keeper() {
  return std::exchange(isCallerKeeper, false);
}

void __spruce_leave_keeper(std::int64_t isForKeeper) {
  if (!isForKeeper)
    __spruce_host_uses_all(HostUse::Write);
}

std::int64_t __spruce_device_holds_data() {
  return Residence::get().holdsData();
}

std::int64_t *__spruce_start_launch(const char *where, std::int64_t words) {
  next.where = where;
  next.words.assign(words, 0);
  next.operands.clear();
  return next.words.data();
}

void __spruce_add_operand(std::int64_t word, const void *used, const void *home,
                          std::int64_t isWritten) {
  Range part = getHull(used), whole = getHull(home);
  if (part.size() > 0)
    next.operands.push_back(
        {word, part, whole.contains(part) ? whole : part, isWritten != 0});
}

std::int64_t __spruce_launch(Kernel kernel, std::int64_t iterations,
                             std::int64_t isLarge) {
  Residence &residence = Residence::get();
  auto wouldMove = [&](const Operand &operand) {
    return residence.wouldMove(operand.used, operand.isWritten);
  };
  // Other threads of a team may be using the same arrays.
  if (iterations == 0 || omp_in_parallel() ||
      (!isLarge &&
       std::none_of(next.operands.begin(), next.operands.end(), wouldMove)))
    return false;
  std::unique_ptr<MapList> maps(
      __spruce_maps_create(Construct::Target, defaultDevice, next.where));
  if (maps->device == hostDevice)
    return false;

  for (const Operand &operand : next.operands)
    residence.reserve(operand.home, maps->device);
  for (const Operand &operand : next.operands)
    next.words[operand.word] +=
        residence.giveToDevice(operand.used, operand.isWritten);
  maps->words = next.words;
  maps->iterations = iterations;
  __spruce_target(maps.release(), kernel);
  return true;
}

} // namespace spruce::runtime
