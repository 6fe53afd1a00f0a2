//===- MapList.cpp - All that one construct maps --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "MapList.h"

using namespace spruce::runtime;

static bool reachesBounds(const CFI_cdesc_t &array,
                          const std::int64_t *positions) {
  for (int i = 0; i < array.rank; ++i)
    if (positions[2 * i] > 0 || positions[2 * i + 1] < array.dim[i].extent - 1)
      return false;
  return true;
}

char *MapList::addItem(const void *descriptor, const std::int64_t *positions,
                       std::int64_t flags, Mapper mapper, const char *name) {
  const auto *array = static_cast<const CFI_cdesc_t *>(descriptor);
  if (!array || !array->base_addr)
    return nullptr;
  if (flags & Overwritten) {
    if (!positions || reachesBounds(*array, positions))
      flags &= ~To;
    positions = nullptr;
  }
  Section section(*array, positions);
  if (section.isEmpty())
    return static_cast<char *>(array->base_addr);
  if (!name)
    name = currentName;

  if (flags & LookUp)
    return makeWitness(section);
  Range hull = section.getHull();
  char *witness = section.isContiguous() ? hull.begin : makeWitness(section);
  Piece piece = {hull, flags, name,
                 flags & From ? getTypeWithPointers(*array) : nullptr,
                 static_cast<std::int64_t>(array->elem_len)};
  if (mapper) {
    if (array->attribute == CFI_attribute_pointer &&
        !pointerTargets.emplace(hull.begin, hull.end, mapper, flags).second)
      return witness;
    piece.flags &= ~(To | From);
    section.findRun(hull, [&](Range run) {
      unvisited.push_back({run, piece.elementSize, flags, mapper, name});
      return false;
    });
  }
  if (section.isContiguous()) {
    pieces.push_back(piece);
  } else {
    stridedBlocks.push_back({section, Implicit, name});
    addToBlock(stridedBlocks.back(), piece, section);
  }
  return witness;
}

char *MapList::makeWitness(const Section &bytes) {
  auto description = std::make_unique<Section>(bytes);
  auto *witness = reinterpret_cast<char *>(description.get());
  witnesses[witness] = std::move(description);
  return witness;
}

Section MapList::getWitnessed(char *witness) const {
  if (auto found = witnesses.find(witness); found != witnesses.end())
    return *found->second;
  return Range{witness, witness ? witness + 1 : witness};
}

void MapList::addBytes(Range range, std::int64_t flags) {
  if (range.size() > 0)
    pieces.push_back({range, flags, currentName});
}

void MapList::addHolder(Range holder) {
  if (construct != Construct::Update)
    pieces.push_back({holder, To | Implicit, currentName});
}

void MapList::addComponent(Range descriptor, std::int64_t flags,
                           Mapper mapper) {
  if (listedHolders.count(descriptor.begin))
    return;
  size_t before = pieces.size();
  char *witness = addItem(descriptor.begin, nullptr, flags, mapper, nullptr);
  // Attaching sends the descriptor. Without data, it must go even under ALLOC.
  if (pieces.size() == before)
    addHolder(descriptor);
  attachments.push_back({descriptor, getWitnessed(witness), 0});
}

void MapList::addPointer(Range holder, char *witness,
                         std::int64_t pointerFlags) {
  if (pointerFlags & MapHolder)
    addHolder(holder);
  if (pointerFlags & Listed)
    listedHolders.insert(holder.begin);
  attachments.push_back({holder, getWitnessed(witness), pointerFlags});
}

void MapList::addMember(char *owner, char *member) {
  if (!owner || !member || construct == Construct::Update)
    return;
  Range hull = getWitnessed(member).getHull();
  Range &span = membersByOwner.try_emplace(owner, hull).first->second;
  span = {std::min(span.begin, hull.begin), std::max(span.end, hull.end)};
}

void MapList::addArgument(char **address, char *witness) {
  if (*address && witness)
    arguments.push_back({address, getWitnessed(witness)});
}

/// `range` starts no earlier than any range in `ranges`.
static void unite(std::vector<Range> &ranges, Range range) {
  if (!ranges.empty() && range.begin <= ranges.back().end)
    ranges.back().end = std::max(ranges.back().end, range.end);
  else
    ranges.push_back(range);
}

void MapList::addToBlock(Block &block, const Piece &piece,
                         const Section &bytes) const {
  block.flags |= piece.flags & (Delete | Close | Present | Hold);
  if (!(piece.flags & Implicit))
    block.flags &= ~Implicit;
  if (!block.name)
    block.name = piece.name;
  bool always = piece.flags & Always || construct == Construct::Update;
  if (piece.flags & To)
    unite(always ? block.alwaysTo : block.to, piece.range);
  if (piece.flags & From)
    unite(always ? block.alwaysFrom : block.from, piece.range);
  if (piece.flags & From && !(piece.flags & Unchanged) && !always)
    unite(block.changed, piece.range);
  if (piece.flags & Zeroed)
    unite(block.zeroed, piece.range);
  if (piece.type)
    block.records.push_back({bytes, piece.elementSize, piece.type});
}

void MapList::finish() {
  while (!unvisited.empty()) {
    Objects objects = unvisited.back();
    unvisited.pop_back();
    currentName = objects.name;
    for (char *object = objects.range.begin; object != objects.range.end;
         object += objects.objectSize)
      objects.mapper(this, object, object + objects.objectSize, objects.flags);
  }
  for (auto &[owner, span] : membersByOwner)
    pieces.push_back({span, Implicit, nullptr});

  std::sort(pieces.begin(), pieces.end(), [](const Piece &a, const Piece &b) {
    return a.range.begin < b.range.begin;
  });
  Range merged = {};
  for (const Piece &piece : pieces) {
    if (merged.end <= piece.range.begin) {
      merged = piece.range;
      blocks.push_back({merged, Implicit, nullptr});
    }
    merged.end = std::max(merged.end, piece.range.end);
    blocks.back().bytes = merged;
    addToBlock(blocks.back(), piece, piece.range);
  }
}
