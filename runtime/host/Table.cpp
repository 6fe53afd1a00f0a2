//===- Table.cpp - What one device holds ----------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Table.h"
#include "Libomptarget.h"

#include <omp.h>

#include <cstdio>
#include <cstdlib>

using namespace spruce::runtime;

struct spruce::runtime::Memory {
  Memory(Range range, int device)
      : range(range), device(device),
        address(static_cast<char *>(omp_target_alloc(range.size(), device))) {
    if (address)
      return;
    std::fprintf(stderr, "spruce: device %d cannot allocate %lld bytes\n",
                 device, static_cast<long long>(range.size()));
    std::abort();
  }
  Memory(const Memory &) = delete;
  ~Memory() { omp_target_free(address, device); }

  /// The host addresses for which it has room.
  const Range range;
  const int device;
  char *const address;
};

Table &Table::get(int device) {
  // Never destroyed: a construct may run while the program exits.
  static auto *tables = new std::map<int, Table *>;
  static auto *guard = new std::mutex;
  std::lock_guard lock(*guard);
  Table *&table = (*tables)[device];
  if (!table)
    table = new Table(device);
  return *table;
}

std::optional<std::intptr_t> Table::askLibomptarget(Range bytes) const {
  auto *first =
      static_cast<char *>(__real_omp_get_mapped_ptr(bytes.begin, device));
  if (!first ||
      (bytes.size() > 1 && __real_omp_get_mapped_ptr(bytes.end - 1, device) !=
                               first + bytes.size() - 1))
    return std::nullopt;
  return first - bytes.begin;
}

std::vector<Mapping *> Table::findMirrored(Range range) {
  std::vector<Mapping *> found;
  auto next = mirrored.upper_bound(range.begin);
  if (next != mirrored.begin())
    --next;
  while (next != mirrored.end() && next->first < range.end) {
    Mapping &mapping = (next++)->second;
    Range hull = mapping.bytes.getHull();
    if (!hull.overlaps(range))
      continue;
    // Code from another compiler may have unmapped it.
    if (mapping.isReferenced() &&
        askLibomptarget({hull.begin, hull.begin + 1}) != mapping.shift)
      remove(mapping);
    else
      found.push_back(&mapping);
  }
  return found;
}

Mapping *Table::findWhole(const Section &bytes) {
  for (Mapping *mapping : findMirrored(bytes.getFirstRun()))
    if (mapping->bytes.contains(bytes))
      return mapping;
  for (Mapping &mapping : unlisted)
    if (mapping.bytes.contains(bytes))
      return &mapping;
  return nullptr;
}

std::vector<Mapping *> Table::findParts(const Section &bytes) {
  std::vector<Mapping *> parts;
  for (Mapping *mapping : findMirrored(bytes.getHull()))
    if (bytes.isContiguous() || bytes.contains(mapping->bytes))
      parts.push_back(mapping);
  for (Mapping &mapping : unlisted)
    if (bytes.contains(mapping.bytes))
      parts.push_back(&mapping);
  return parts;
}

std::vector<Mapping *> Table::findUnlistedOverlapping(const Section &bytes) {
  std::vector<Mapping *> found;
  for (Mapping &mapping : unlisted)
    if (mapping.bytes.overlaps(bytes))
      found.push_back(&mapping);
  return found;
}

std::optional<std::intptr_t> Table::findShift(const Section &bytes) {
  if (Mapping *mapping = findWhole(bytes))
    return mapping->shift;
  return askLibomptarget(bytes.getHull());
}

bool Table::sharesMemory(const char *where) {
  if (!isShared) {
    char probe = 0;
    Batch entry, exit;
    entry.add(&probe, &probe, 1, ReturnAddress, nullptr);
    exit.add(&probe, &probe, 1, 0, nullptr);
    entry.submit(__tgt_target_data_begin_mapper, device, where);
    exit.submit(__tgt_target_data_end_mapper, device, where);
    isShared = entry.getBase(0) == &probe;
  }
  return *isShared;
}

Mapping &Table::add(const Section &bytes, Mapping::Kind kind) {
  Mapping mapping = {bytes, kind};
  if (kind == Mapping::Kind::Unlisted)
    return unlisted.emplace_back(mapping);
  return mirrored.emplace(bytes.getHull().begin, mapping).first->second;
}

void Table::remove(Mapping &mapping) {
  Range hull = mapping.bytes.getHull();
  for (auto next = attached.lower_bound(hull.begin);
       next != attached.end() && next->first < hull.end;)
    next = mapping.bytes.contains(Range{next->first, next->first + 1})
               ? attached.erase(next)
               : std::next(next);
  if (mapping.kind == Mapping::Kind::Unlisted)
    unlisted.remove_if([&](Mapping &each) { return &each == &mapping; });
  else
    mirrored.erase(hull.begin);
}

std::vector<Mapping *> Table::allocate(std::vector<Mapping *> added) {
  std::sort(added.begin(), added.end(), [](Mapping *a, Mapping *b) {
    return a->bytes.getHull() < b->bytes.getHull();
  });
  std::vector<Mapping *> fresh;
  for (auto first = added.begin(), end = first; first != added.end();
       first = end) {
    // Mappings that cross or interleave get one memory.
    Range hull = (*first)->bytes.getHull();
    std::int64_t stride = 0;
    for (; end != added.end() && hull.overlaps((*end)->bytes.getHull());
         ++end) {
      hull.end = std::max(hull.end, (*end)->bytes.getHull().end);
      stride = std::max(stride, (*end)->bytes.getStride());
    }
    auto owner =
        std::find_if(unlisted.begin(), unlisted.end(), [&](Mapping &other) {
          return other.memory && other.memory->range.contains(hull);
        });
    std::shared_ptr<Memory> memory;
    if (owner != unlisted.end()) {
      memory = owner->memory;
    } else {
      // A stride at each end makes room for the other rows of a matrix.
      Range room = {hull.begin - stride, hull.end + stride};
      room.begin -= reinterpret_cast<std::uintptr_t>(room.begin) % 64;
      memory = std::make_shared<Memory>(room, device);
      fresh.insert(fresh.end(), first, end);
    }
    for (auto next = first; next != end; ++next) {
      (*next)->memory = memory;
      (*next)->shift = memory->address - memory->range.begin;
    }
  }
  return fresh;
}
