//===- Pointers.cpp - Lead device pointers to device data -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// libomptarget is not asked to attach. It would copy the device's descriptor
// over the host's, and then put back what the host had when it was attached.
//
//===----------------------------------------------------------------------===//

#include "Pointers.h"
#include "Copier.h"

#include <cstring>

using namespace spruce::runtime;

static char *getValue(char *holder) {
  return *reinterpret_cast<char **>(holder);
}

/// The shift of the data that `target` is a witness of, if that is mapped.
static std::optional<std::intptr_t>
findTargetShift(Table &table, const MapList &maps, const Section &target) {
  if (target.isEmpty())
    return std::nullopt;
  Range start = {target.getHull().begin, target.getHull().begin + 1};
  if (target.isContiguous()) {
    auto block = std::partition_point(
        maps.blocks.begin(), maps.blocks.end(), [&](const Block &candidate) {
          return candidate.bytes.getHull().end <= start.begin;
        });
    if (block != maps.blocks.end() && block->bytes.contains(start))
      return block->shift;
  }
  if (Mapping *whole = table.findWhole(target))
    return whole->shift;
  if (std::vector<Mapping *> parts = table.findParts(target); !parts.empty())
    return parts.front()->shift;
  return table.askLibomptarget(start);
}

static void attach(Table &table, const MapList &maps,
                   const Attachment &attachment) {
  Range holder = attachment.holder;
  std::optional<std::intptr_t> holderShift = table.findShift(holder);
  if (!holderShift)
    return;
  const auto *descriptor =
      holder.size() > std::int64_t{sizeof(void *)}
          ? reinterpret_cast<const CFI_cdesc_t *>(holder.begin)
          : nullptr;
  auto old = table.attached.find(holder.begin);
  bool wasAttached = old != table.attached.end();
  bool isRefreshed = attachment.pointerFlags & Refreshed;

  char *value = getValue(holder.begin);
  if (!value) {
    // Device code may have allocated or associated its copy.
    if (!descriptor ||
        !(isRefreshed ||
          (wasAttached && descriptor->attribute == CFI_attribute_allocatable)))
      return;
    if (wasAttached)
      table.attached.erase(old);
    return copyToDevice(table.device, holder.begin + *holderShift, holder.begin,
                        holder.size());
  }
  // An array of no elements has nothing to map, but is allocated all the same.
  if (auto shift = findTargetShift(table, maps, attachment.target))
    value += *shift;
  else if (!descriptor || !Section(*descriptor, nullptr).isEmpty())
    return;

  Table::Attached now = {*holderShift, {holder.begin, holder.end}};
  std::memcpy(now.value.data(), &value, sizeof value);
  if (wasAttached && !isRefreshed && old->second.shift == now.shift &&
      old->second.value == now.value)
    return;
  copyToDevice(table.device, holder.begin + now.shift, now.value.data(),
               holder.size());
  table.attached[holder.begin] = std::move(now);
}

void spruce::runtime::translatePointers(Table &table, const MapList &maps) {
  for (const std::vector<Block> *blocks : {&maps.blocks, &maps.stridedBlocks})
    for (const Block &block : *blocks) {
      Range hull = block.bytes.getHull();
      for (auto next = table.waiting.lower_bound(hull.begin);
           next != table.waiting.end() && next->first < hull.end; ++next)
        if (const auto &[attachment, value] = next->second;
            block.bytes.contains(attachment.holder) &&
            getValue(next->first) == value)
          attach(table, maps, attachment);
    }
  for (const Attachment &attachment : maps.attachments) {
    attach(table, maps, attachment);
    if (char *holder = attachment.holder.begin;
        attachment.pointerFlags & Remembered && !attachment.target.isEmpty())
      table.waiting.insert_or_assign(
          holder, Table::Waiting{{attachment.holder, attachment.target, 0},
                                 getValue(holder)});
  }
  for (const Argument &argument : maps.arguments)
    *argument.address +=
        findTargetShift(table, maps, argument.target).value_or(0);
}

void spruce::runtime::forgetPointers(Table &table, const MapList &maps) {
  for (const Attachment &attachment : maps.attachments)
    if (attachment.pointerFlags & Remembered && !attachment.target.isEmpty() &&
        !table.findShift(attachment.target))
      table.waiting.erase(attachment.holder.begin);
}

void spruce::runtime::addAttached(const Table &table, Range range,
                                  std::vector<Range> &pointers) {
  for (auto next = table.attached.lower_bound(range.begin);
       next != table.attached.end() && next->first < range.end; ++next)
    pointers.push_back({next->first, next->first + next->second.value.size()});
}
