//===- Copier.cpp - Copy runs of bytes in few transfers -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Copier.h"
#include "Packer.h"

#include <omp.h>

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

void spruce::runtime::copyToDevice(int device, char *address,
                                   const char *source, std::int64_t size) {
  transfer(address, device, source, omp_get_initial_device(), size);
}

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

/// What the runs cost, in bytes, if each window or else each run is one copy.
static std::int64_t getDirectCost(RunIterator first, RunIterator end,
                                  bool hasWindows) {
  std::int64_t cost = 0;
  for (RunIterator next; first != end; first = next) {
    next = hasWindows ? getWindowEnd(first, end) : first + 1;
    cost += next[-1].end - first->begin + widestGap;
  }
  return cost;
}

std::vector<Range> Copier::copyPacked(const Mapping &mapping,
                                      const std::vector<Range> &runs,
                                      MapFlag direction,
                                      bool hasWindows) const {
  // A buffer, a launch and two copies.
  constexpr std::int64_t overhead = 6 * widestGap;
  if (mapping.kind == Mapping::Kind::Foreign && mapping.shift == 0)
    return runs;
  std::vector<Range> rest;
  for (auto first = runs.begin(), end = first; first != runs.end();
       first = end) {
    for (std::int64_t bytes = 0; end != runs.end() && bytes < largestWindow;
         ++end)
      bytes += end->size();
    // The packed bytes are copied on the host and on the device, too.
    if (Packer packer(first, end, mapping.shift);
        overhead + 2 * packer.getSize() >=
            getDirectCost(first, end, hasWindows) ||
        !packer.copy(device, direction == To, where))
      rest.insert(rest.end(), first, end);
  }
  return rest;
}

void Copier::copyIn(const Mapping &mapping, const std::vector<Range> &all,
                    bool mayFillGaps, const char *name) {
  const std::vector<Range> runs = copyPacked(mapping, all, To, mayFillGaps);
  for (auto first = runs.begin(), end = first; first != runs.end();
       first = end) {
    end = mayFillGaps ? getWindowEnd(first, runs.end()) : first + 1;
    copy(mapping, {first->begin, end[-1].end}, To, name);
  }
}

void Copier::copyOut(const Mapping &mapping, const std::vector<Range> &all,
                     const char *name) {
  const std::vector<Range> runs =
      copyPacked(mapping, all, From, /*hasWindows=*/true);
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
