//===- Residence.cpp - Data that stays on a device ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Residence.h"
#include "Libomptarget.h"

#include <omp.h>

#include <cstdio>
#include <cstdlib>
#include <cstring>

using namespace spruce::runtime;

/// A copy keeps the alignment of its original, up to this.
static constexpr std::int64_t alignment = 64;
/// A result this small is written straight to the host's memory, which spares
/// the wait for a copy.
static constexpr std::int64_t mostPinnedBytes = 2048;
/// Allocating on a GPU takes longer than most kernels.
static constexpr size_t mostSpares = 8;

void RangeSet::add(Range range) {
  if (range.size() <= 0)
    return;
  auto next = ends.upper_bound(range.begin);
  if (next != ends.begin() && std::prev(next)->second >= range.begin)
    --next;
  for (; next != ends.end() && next->first <= range.end;
       next = ends.erase(next))
    range = {std::min(range.begin, next->first),
             std::max(range.end, next->second)};
  ends.emplace(range.begin, range.end);
}

void RangeSet::remove(Range range) {
  for (Range part : findWithin(range)) {
    auto holder = std::prev(ends.upper_bound(part.begin));
    if (holder->second > part.end)
      ends.emplace(part.end, holder->second);
    if (holder->first < part.begin)
      holder->second = part.begin;
    else
      ends.erase(holder);
  }
}

std::vector<Range> RangeSet::findWithin(Range range) const {
  std::vector<Range> parts;
  auto next = ends.upper_bound(range.begin);
  if (next != ends.begin())
    --next;
  for (; next != ends.end() && next->first < range.end; ++next)
    if (Range part = range.intersect({next->first, next->second});
        part.size() > 0)
      parts.push_back(part);
  return parts;
}

Residence &Residence::get() {
  // Never destroyed: a procedure may run while the program exits.
  static thread_local auto *own = new Residence;
  return *own;
}

Residence::Blocks::iterator Residence::findFirstBlock(Range range) {
  auto next = blocks.upper_bound(range.begin);
  return next != blocks.begin() &&
                 std::prev(next)->second.range.end > range.begin
             ? std::prev(next)
             : next;
}

void Residence::freeSpares() {
  for (const Block &spare : spares)
    (spare.isPinned ? llvm_omp_target_free_host : omp_target_free)(spare.memory,
                                                                   device);
  spares.clear();
}

Residence::Block Residence::allocate(Range range) {
  std::vector<Range> fresh = undefined.findWithin(range);
  bool isPinned = range.size() <= mostPinnedBytes && !fresh.empty() &&
                  fresh.front().contains(range);
  auto spare =
      std::find_if(spares.begin(), spares.end(), [&](const Block &each) {
        return each.range.size() == range.size() && each.isPinned == isPinned;
      });
  void *memory = nullptr;
  if (spare != spares.end()) {
    memory = spare->memory;
    spares.erase(spare);
  }
  auto *obtain = isPinned ? llvm_omp_target_alloc_host : omp_target_alloc;
  if (!memory)
    memory = obtain(range.size() + alignment, device);
  if (!memory) {
    freeSpares();
    memory = obtain(range.size() + alignment, device);
  }
  if (!memory) {
    std::fprintf(stderr, "spruce: device %d cannot allocate %lld bytes\n",
                 device, static_cast<long long>(range.size()));
    std::abort();
  }
  char *first = static_cast<char *>(memory);
  return {range, first, first + ((range.begin - first) & (alignment - 1)),
          isPinned};
}

void Residence::retire(const Block &block) {
  if (spares.size() == mostSpares) {
    std::vector<Block> younger(spares.begin() + 1, spares.end());
    spares.resize(1);
    freeSpares();
    spares = younger;
  }
  spares.push_back(block);
}

void Residence::copy(Range range, bool toDevice) {
  for (auto next = findFirstBlock(range);
       next != blocks.end() && next->first < range.end; ++next) {
    const Block &block = next->second;
    Range part = range.intersect(block.range);
    char *to = part.begin,
         *from = block.copy + (part.begin - block.range.begin);
    int toPlace = omp_get_initial_device(), fromPlace = device;
    if (toDevice) {
      std::swap(to, from);
      std::swap(toPlace, fromPlace);
    }
    if (block.isPinned) {
      std::memcpy(to, from, part.size());
    } else if (omp_target_memcpy(to, from, part.size(), 0, 0, toPlace,
                                 fromPlace) != 0) {
      std::fprintf(stderr, "spruce: a copy for device %d has failed\n", device);
      std::abort();
    }
  }
}

bool Residence::wouldMove(Range range, bool isWritten) const {
  return !(isWritten ? current : newer).findWithin(range).empty();
}

void Residence::giveToHost(Range range, HostUse use) {
  if (use < HostUse::Free)
    for (Range part : newer.findWithin(range))
      copy(part, /*toDevice=*/false);
  newer.remove(range);
  if (use == HostUse::Read)
    return;
  current.remove(range);
  undefined.remove(range);
  for (auto next = findFirstBlock(range);
       next != blocks.end() && next->first < range.end;) {
    if (!current.findWithin(next->second.range).empty()) {
      ++next;
      continue;
    }
    retire(next->second);
    next = blocks.erase(next);
  }
  if (use == HostUse::Allocate)
    undefined.add(range);
}

void Residence::giveAllToHost(HostUse use) {
  if (!blocks.empty())
    giveToHost({blocks.begin()->first, blocks.rbegin()->second.range.end}, use);
  if (use != HostUse::Read)
    undefined = {};
}

void Residence::reserve(Range home, int wanted) {
  if (wanted != device) {
    giveAllToHost(HostUse::Write);
    freeSpares();
    device = wanted;
  }
  auto next = findFirstBlock(home);
  if (next != blocks.end() && next->second.range.contains(home))
    return;
  // The blocks that hold parts of it give way to one for them all.
  while (next != blocks.end() && next->first < home.end) {
    Range taken = (next++)->second.range;
    home = {std::min(home.begin, taken.begin), std::max(home.end, taken.end)};
    giveToHost(taken, HostUse::Write);
  }
  blocks.emplace(home.begin, allocate(home));
}

std::intptr_t Residence::giveToDevice(Range used, bool isWritten) {
  RangeSet missing;
  missing.add(used);
  for (const RangeSet *spared : {&current, &undefined})
    for (Range part : spared->findWithin(used))
      missing.remove(part);
  for (Range part : missing.findWithin(used))
    copy(part, /*toDevice=*/true);
  current.add(used);
  undefined.remove(used);
  if (isWritten)
    newer.add(used);
  const Block &block = findFirstBlock(used)->second;
  return block.copy - block.range.begin;
}
