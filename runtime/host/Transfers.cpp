//===- Transfers.cpp - Carry out a map list -------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// libomptarget keeps the table of mapped data and its reference counts. It is
// given disjoint blocks, and never a mapper.
//
//===----------------------------------------------------------------------===//

#include "Transfers.h"
#include "Libomptarget.h"

#include <omp.h>

#include <algorithm>
#include <atomic>
#include <cstring>
#include <map>
#include <mutex>

using namespace spruce::runtime;

namespace {
/// The arguments of one call to libomptarget.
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

  void submit(DataRoutine *routine, const MapList &maps) {
    SourcePosition where = {{}, maps.where};
    if (size() != 0)
      routine(&where, maps.device, size(), bases.data(), begins.data(),
              sizes.data(), flags.data(), names.data(), nullptr);
  }

  std::int64_t size() const { return bases.size(); }
  char *getBase(std::int64_t i) const { return static_cast<char *>(bases[i]); }

private:
  std::vector<void *> bases, begins;
  std::vector<std::int64_t> sizes, flags;
  std::vector<const char *> names;
};

/// Pointer components whose targets were mapped before their parents.
class RememberedPointers {
public:
  /// Never destroyed: a construct may run while the program exits.
  static RememberedPointers &get() {
    static auto *instance = new RememberedPointers;
    return *instance;
  }

  void remember(const Attachment &attachment) {
    std::lock_guard lock(mutex);
    byHolder[attachment.holder.begin] = {attachment,
                                         getTarget(attachment.holder.begin)};
  }

  void forget(const Attachment &attachment) {
    std::lock_guard lock(mutex);
    byHolder.erase(attachment.holder.begin);
  }

  /// Finds those that lie in `blocks` and have not been reassociated.
  std::vector<Attachment> findIn(const std::vector<Block> &blocks) {
    std::lock_guard lock(mutex);
    std::vector<Attachment> found;
    for (const Block &block : blocks)
      for (auto it = byHolder.lower_bound(block.range.begin);
           it != byHolder.end() &&
           it->second.attachment.holder.end <= block.range.end;
           ++it)
        if (getTarget(it->first) == it->second.target)
          found.push_back(it->second.attachment);
    return found;
  }

private:
  static char *getTarget(char *holder) {
    return *reinterpret_cast<char **>(holder);
  }

  struct Entry {
    Attachment attachment;
    char *target;
  };
  std::mutex mutex;
  std::map<char *, Entry> byHolder;
};

/// Keeps a copy from the device from changing the host's allocatables.
/// libomptarget puts back a descriptor as it was when first attached, which is
/// stale if the host has since deallocated it.
class AllocationGuard {
public:
  explicit AllocationGuard(const MapList &maps) : maps(maps) {
    for (Range descriptor : maps.allocatables)
      saved.insert(saved.end(), descriptor.begin, descriptor.end);
  }

  ~AllocationGuard() {
    const char *next = saved.data();
    for (Range descriptor : maps.allocatables) {
      if (std::memcmp(descriptor.begin, next, descriptor.size()) != 0)
        std::memcpy(descriptor.begin, next, descriptor.size());
      next += descriptor.size();
    }
  }

private:
  const MapList &maps;
  std::vector<char> saved;
};
} // namespace

/// Whether no other thread has mapped anything so far. One that has may have
/// changed data to which this one holds the last reference.
static bool isOnlyThread() {
  static std::atomic<int> threads;
  [[maybe_unused]] static thread_local int number = ++threads;
  return threads == 1;
}

/// libomptarget keeps a block's alignment relative to its base.
static char *getAlignedBase(const Block &block) {
  return block.range.begin -
         reinterpret_cast<std::uintptr_t>(block.range.begin) % 16;
}

/// Raises or lowers the reference count of each block. Where that creates or
/// removes it, copies its parts that go in `direction`.
static void countReferences(MapList &maps, MapFlag direction) {
  constexpr std::int64_t lastParent = 0x7ffe;
  bool entering = direction == To;
  auto leaving = isOnlyThread() ? &Block::changed : &Block::from;
  for (auto next = maps.blocks.begin(); next != maps.blocks.end();) {
    Batch batch;
    std::vector<std::pair<Block *, std::int64_t>> positions;
    for (; next != maps.blocks.end() && batch.size() <= lastParent; ++next) {
      Block &block = *next;
      const std::vector<Range> &parts = entering ? block.to : block.*leaving;
      char *base = getAlignedBase(block);
      bool whole = parts.size() == 1 && parts.front() == block.range;
      std::int64_t flags =
          entering ? (block.flags & ~Delete) | ReturnAddress : block.flags;
      // PRESENT is checked on entry to a region only.
      if (!entering && maps.construct != Construct::Exit)
        flags &= ~Present;
      positions.emplace_back(&block, batch.size());
      // Only a block that has a member is padded.
      bool padded = entering && base != block.range.begin;
      batch.add(base, block.range.begin, block.range.size(),
                whole ? flags | direction : flags, block.name);
      std::int64_t member = batch.size() << memberOfShift |
                            (block.flags & (Implicit | Delete | Hold));
      if (!whole)
        for (Range part : parts)
          batch.add(base, part.begin, part.size(), member | direction,
                    block.name);
      if (padded && (whole || parts.empty()))
        batch.add(base, block.range.begin, block.range.size(), member,
                  block.name);
    }
    batch.submit(entering ? __tgt_target_data_begin_mapper
                          : __tgt_target_data_end_mapper,
                 maps);
    for (auto [block, position] : positions)
      block->shift = batch.getBase(position) - getAlignedBase(*block);
  }
}

/// ALWAYS is done as an update because only that keeps pointers attached.
static void copyAlways(const MapList &maps, MapFlag direction) {
  Batch batch;
  for (const Block &block : maps.blocks)
    for (Range part : direction == To ? block.alwaysTo : block.alwaysFrom)
      batch.add(part.begin, part.begin, part.size(),
                direction | (block.flags & Present), block.name);
  batch.submit(__tgt_target_data_update_mapper, maps);
}

/// libomptarget skips a pointer that is not mapped, or is already attached.
static void attach(const MapList &maps) {
  RememberedPointers &remembered = RememberedPointers::get();
  Batch batch;
  auto add = [&](const Attachment &attachment) {
    batch.add(attachment.holder.begin, attachment.witness,
              attachment.holder.size(), Attach | std::int64_t{Always}, nullptr);
  };
  for (const Attachment &attachment : remembered.findIn(maps.blocks))
    add(attachment);
  for (const Attachment &attachment : maps.attachments) {
    add(attachment);
    if (attachment.remembered)
      remembered.remember(attachment);
  }
  batch.submit(__tgt_target_data_begin_mapper, maps);
}

static std::intptr_t getShift(const MapList &maps, char *witness) {
  auto block = std::partition_point(
      maps.blocks.begin(), maps.blocks.end(),
      [&](const Block &candidate) { return candidate.range.end <= witness; });
  if (block != maps.blocks.end() && block->range.begin <= witness)
    return block->shift;
  auto *mapped = static_cast<char *>(omp_get_mapped_ptr(witness, maps.device));
  return mapped ? mapped - witness : 0;
}

void spruce::runtime::enter(MapList &maps) {
  countReferences(maps, To);
  copyAlways(maps, To);
  attach(maps);
  for (const Argument &argument : maps.arguments)
    *argument.address += getShift(maps, argument.witness);
}

void spruce::runtime::leave(MapList &maps) {
  AllocationGuard guard(maps);
  copyAlways(maps, From);
  countReferences(maps, From);
  for (const Attachment &attachment : maps.attachments)
    if (attachment.remembered &&
        !omp_target_is_present(attachment.witness, maps.device))
      RememberedPointers::get().forget(attachment);
}

void spruce::runtime::update(MapList &maps) {
  AllocationGuard guard(maps);
  copyAlways(maps, To);
  copyAlways(maps, From);
}
