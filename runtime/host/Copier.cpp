//===- Copier.cpp - Copy runs of bytes in few transfers -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Copier.h"

#include <omp.h>

#include <cstdio>
#include <cstdlib>
#include <cstring>

using namespace spruce::runtime;

/// Moving a gap of this size costs about as much as starting another transfer.
constexpr std::int64_t widestGap = 32 << 10;
/// Bounds the buffer through which runs with gaps come back.
constexpr std::int64_t largestWindow = 4 << 20;

std::vector<Range> spruce::runtime::subtract(std::vector<Range> runs,
                                             std::vector<Range> holes) {
  std::sort(runs.begin(), runs.end());
  std::sort(holes.begin(), holes.end());
  std::vector<Range> rest;
  auto keep = [&](Range part) {
    if (part.size() <= 0)
      return;
    if (!rest.empty() && rest.back().end == part.begin)
      rest.back().end = part.end;
    else
      rest.push_back(part);
  };
  // All below this address has been kept or left out.
  char *done = nullptr;
  auto hole = holes.begin();
  for (Range run : runs) {
    done = std::max(done, run.begin);
    for (; hole != holes.end() && hole->begin < run.end; ++hole) {
      keep({done, hole->begin});
      done = std::max(done, hole->end);
    }
    keep({done, run.end});
    done = std::max(done, run.end);
  }
  return rest;
}

static void transfer(char *to, int toDevice, const char *from, int fromDevice,
                     std::int64_t size) {
  if (omp_target_memcpy(to, from, size, 0, 0, toDevice, fromDevice) == 0)
    return;
  std::fprintf(stderr, "spruce: a copy from device %d to device %d failed\n",
               fromDevice, toDevice);
  std::abort();
}

void spruce::runtime::copyToDevice(int device, char *address,
                                   const char *source, std::int64_t size) {
  transfer(address, device, source, omp_get_initial_device(), size);
}

using RunIterator = std::vector<Range>::const_iterator;

/// Just past the runs that are worth moving together with `first`.
static RunIterator getWindowEnd(RunIterator first, RunIterator end) {
  auto next = first + 1;
  while (next != end && next->begin - next[-1].end <= widestGap &&
         next->end - first->begin <= largestWindow)
    ++next;
  return next;
}

void Copier::copy(const Mapping &mapping, Range run, MapFlag direction,
                  const char *name) {
  // In a batch, copies overlap in time, and libomptarget's log names them.
  if (mapping.kind != Mapping::Kind::Unlisted)
    batch.add(run.begin, run.begin, run.size(), direction, name);
  else if (direction == To)
    copyToDevice(device, run.begin + mapping.shift, run.begin, run.size());
  else
    transfer(run.begin, omp_get_initial_device(), run.begin + mapping.shift,
             device, run.size());
}

void Copier::copyIn(const Mapping &mapping, const std::vector<Range> &runs,
                    bool mayFillGaps, const char *name) {
  for (auto first = runs.begin(), end = first; first != runs.end();
       first = end) {
    end = mayFillGaps ? getWindowEnd(first, runs.end()) : first + 1;
    copy(mapping, {first->begin, end[-1].end}, To, name);
  }
}

void Copier::copyOut(const Mapping &mapping, const std::vector<Range> &runs,
                     const char *name) {
  std::vector<char> buffer;
  for (auto first = runs.begin(), end = first; first != runs.end();
       first = end) {
    end = getWindowEnd(first, runs.end());
    if (end == first + 1) {
      copy(mapping, *first, From, name);
      continue;
    }
    buffer.resize(end[-1].end - first->begin);
    transfer(buffer.data(), omp_get_initial_device(),
             first->begin + mapping.shift, device, buffer.size());
    for (auto run = first; run != end; ++run)
      std::memcpy(run->begin, &buffer[run->begin - first->begin], run->size());
  }
}
