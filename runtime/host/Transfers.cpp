//===- Transfers.cpp - Carry out a map list -------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// libomptarget allocates what it lists, and counts its references too. It is
// given neither a mapper nor a pointer to attach.
//
//===----------------------------------------------------------------------===//

#include "Transfers.h"
#include "Copier.h"
#include "Pointers.h"

#include <atomic>
#include <deque>

using namespace spruce::runtime;
using Kind = Mapping::Kind;

/// Whether no other thread has mapped anything so far. One that has may have
/// changed data to which this one holds the last reference.
static bool isOnlyThread() {
  static std::atomic<int> threads;
  [[maybe_unused]] static thread_local int number = ++threads;
  return threads == 1;
}

namespace {
/// One of a block's lists of what to copy.
using Parts = std::vector<Range> Block::*;

/// The blocks of a construct that one mapping holds, whole or in part. They
/// count as one reference.
struct Use {
  struct Member {
    Block *block;
    /// The block's bytes, or the mapping's if it holds only a part.
    const Section *bytes;
  };

  Mapping *mapping;
  std::vector<Member> members = {};
  std::int64_t flags = 0;
  bool isNew = false;

  const char *getName() const { return members.front().block->name; }

  void addRuns(Parts parts, std::vector<Range> &runs) const {
    for (Member member : members)
      for (Range part : member.block->*parts)
        member.bytes->addRuns(part, runs);
  }

  std::vector<Range> getRuns(Parts parts) const {
    std::vector<Range> runs;
    addRuns(parts, runs);
    return runs;
  }
};

/// The entry to a construct, the exit from it, or an update.
class Step {
public:
  Step(MapList &maps, bool isEntry)
      : maps(maps), table(Table::get(maps.device)), lock(table.mutex),
        isEntry(isEntry), mayCopyOnlyChanges(isOnlyThread()) {
    std::vector<Block *> order;
    for (std::vector<Block> *blocks : {&maps.blocks, &maps.stridedBlocks})
      for (Block &block : *blocks)
        order.push_back(&block);
    // A block must find the one that holds it in the table.
    auto getRank = [](Block *block) {
      return std::pair(-block->bytes.getHull().size(),
                       block->bytes.getStride());
    };
    if (!maps.stridedBlocks.empty())
      std::sort(order.begin(), order.end(),
                [&](Block *a, Block *b) { return getRank(a) < getRank(b); });
    for (Block *block : order)
      resolve(*block);
  }

  void enter() {
    std::unordered_set<Mapping *> fresh = allocate();
    {
      Copier copier(table.device, maps.where);
      for (const Use &use : uses) {
        std::vector<Range> runs;
        if (use.isNew) {
          fillWithZeros(use);
          runs = dropHeldByOthers(use, use.getRuns(&Block::to));
        }
        use.addRuns(&Block::alwaysTo, runs);
        copyIn(copier, use, std::move(runs), fresh.count(use.mapping));
      }
    }
    // A block in several mappings is reached through the first.
    for (auto use = uses.rbegin(); use != uses.rend(); ++use) {
      ++(use->flags & Hold ? use->mapping->holds : use->mapping->references);
      for (Use::Member member : use->members)
        member.block->shift = use->mapping->shift;
    }
    translatePointers(table, maps);
  }

  void leave() {
    for (const Use &use : uses) {
      std::int64_t &count =
          use.flags & Hold ? use.mapping->holds : use.mapping->references;
      count = use.flags & Delete ? 0 : std::max<std::int64_t>(count - 1, 0);
    }
    {
      Copier copier(table.device, maps.where);
      for (const Use &use : uses) {
        std::vector<Range> runs;
        if (isLast(use))
          runs = dropHeldByOthers(
              use,
              use.getRuns(mayCopyOnlyChanges ? &Block::changed : &Block::from));
        use.addRuns(&Block::alwaysFrom, runs);
        copyOut(copier, use, std::move(runs));
      }
    }
    countInLibomptarget();
    for (const Use &use : uses)
      if (isLast(use))
        table.remove(*use.mapping);
    forgetPointers(table, maps);
  }

  void update() {
    Batch missing;
    for (const Use &use : uses)
      if (Range hull = use.mapping->bytes.getHull();
          use.flags & Present && !isPresent(use))
        missing.add(hull.begin, hull.begin, hull.size(), Present,
                    use.getName());
    // libomptarget stops the program with its usual message.
    missing.submit(__tgt_target_data_update_mapper, table.device, maps.where);
    Copier copier(table.device, maps.where);
    for (const Use &use : uses) {
      copyIn(copier, use, use.getRuns(&Block::alwaysTo), /*isFresh=*/false);
      copyOut(copier, use, use.getRuns(&Block::alwaysFrom));
    }
  }

private:
  Use &addUse(Mapping &mapping, Block &block, bool holdsAll) {
    auto [known, isFirst] = positions.try_emplace(&mapping, uses.size());
    if (isFirst)
      uses.push_back({&mapping});
    Use &use = uses[known->second];
    use.members.push_back({&block, holdsAll ? &block.bytes : &mapping.bytes});
    use.flags |= block.flags;
    return use;
  }

  /// Finds the mappings of `block`. On entry, adds one if there is none.
  void resolve(Block &block) {
    const Section &bytes = block.bytes;
    Mapping *whole = table.findWhole(bytes);
    for (Mapping *mapping : foreignHulls)
      if (!whole && mapping->bytes.contains(bytes))
        whole = mapping;
    if (whole) {
      addUse(*whole, block, /*holdsAll=*/true);
      return;
    }

    // An implicit map of what is partly present means that part. A clause
    // cannot extend an entry of libomptarget's, but may cover strided sections.
    bool isPartial = false;
    for (Mapping *part : table.findParts(bytes))
      if (block.flags & Implicit || maps.construct == Construct::Update ||
          (!isEntry && part->kind == Kind::Unlisted)) {
        addUse(*part, block, /*holdsAll=*/false);
        isPartial = true;
      }
    if (isPartial)
      return;

    Range hull = bytes.getHull();
    auto isListed = [&](char *byte) {
      return table.askLibomptarget({byte, byte + 1}).has_value();
    };
    bool isForeign =
        bytes.isContiguous()
            ? isListed(hull.begin) || isListed(hull.end - 1)
            : table.askLibomptarget(hull) || table.sharesMemory(maps.where);
    if (isEntry && !isForeign && !(block.flags & Present)) {
      bool isUnlisted = !bytes.isContiguous() || crossesStrided(bytes);
      addUse(table.add(bytes, isUnlisted ? Kind::Unlisted : Kind::Mirrored),
             block, /*holdsAll=*/true)
          .isNew = true;
    } else if (isForeign || block.flags & Present) {
      Mapping &mapping = addForeign(hull);
      if (!bytes.isContiguous())
        foreignHulls.push_back(&mapping);
      addUse(mapping, block, /*holdsAll=*/true);
    }
  }

  /// Whether `bytes` must share memory with a strided section.
  bool crossesStrided(const Section &bytes) {
    return !table.findUnlistedOverlapping(bytes).empty() ||
           std::any_of(maps.stridedBlocks.begin(), maps.stridedBlocks.end(),
                       [&](const Block &strided) {
                         return strided.bytes.overlaps(bytes) &&
                                !bytes.contains(strided.bytes);
                       });
  }

  Mapping &addForeign(Range range) {
    foreign.push_back({range, Kind::Foreign});
    foreign.back().shift = table.askLibomptarget(range).value_or(0);
    return foreign.back();
  }

  bool isPresent(const Use &use) const {
    return use.mapping->kind != Kind::Foreign ||
           table.askLibomptarget(use.mapping->bytes.getHull());
  }

  static bool isLast(const Use &use) {
    return use.mapping->kind != Kind::Foreign && !use.mapping->isReferenced();
  }

  /// Gives all mappings their shifts. Returns those in new memory.
  std::unordered_set<Mapping *> allocate() {
    countInLibomptarget();
    std::unordered_set<Mapping *> fresh;
    std::vector<Mapping *> unlisted;
    for (Use &use : uses) {
      Mapping &mapping = *use.mapping;
      if (!use.isNew)
        continue;
      Range hull = mapping.bytes.getHull();
      if (mapping.kind == Kind::Unlisted) {
        unlisted.push_back(&mapping);
      } else if (table.askLibomptarget({hull.begin, hull.begin + 1})) {
        fresh.insert(&mapping);
      } else {
        // libomptarget used the host's memory, or an entry for a part.
        use.mapping = &addForeign(hull);
        use.mapping->shift = mapping.shift;
        use.isNew = false;
        for (Use::Member &member : use.members)
          member.bytes = &member.block->bytes;
        table.remove(mapping);
      }
    }
    for (Mapping *mapping : table.allocate(std::move(unlisted)))
      fresh.insert(mapping);
    return fresh;
  }

  /// Raises or lowers libomptarget's count of each mapping that it lists.
  void countInLibomptarget() {
    constexpr std::int64_t lastParent = 0x7ffe;
    for (auto next = uses.begin(); next != uses.end();) {
      Batch batch;
      std::vector<std::pair<Mapping *, std::int64_t>> parents;
      for (; next != uses.end() && batch.size() <= lastParent; ++next)
        if (next->mapping->kind != Kind::Unlisted) {
          parents.emplace_back(next->mapping, batch.size());
          addToBatch(*next, batch);
        }
      batch.submit(isEntry ? __tgt_target_data_begin_mapper
                           : __tgt_target_data_end_mapper,
                   table.device, maps.where);
      if (isEntry)
        for (auto [mapping, position] : parents)
          mapping->shift = batch.getBase(position) - getAlignedBase(*mapping);
    }
  }

  /// libomptarget keeps an entry's alignment relative to its base.
  static char *getAlignedBase(const Mapping &mapping) {
    char *begin = mapping.bytes.getHull().begin;
    return begin - reinterpret_cast<std::uintptr_t>(begin) % 16;
  }

  void addToBatch(const Use &use, Batch &batch) const {
    Range hull = use.mapping->bytes.getHull();
    char *base = getAlignedBase(*use.mapping);
    std::int64_t flags = use.flags;
    if (isEntry)
      flags = (flags & ~Delete) | ReturnAddress;
    // PRESENT is checked on entry to a region only.
    else if (maps.construct != Construct::Exit)
      flags &= ~Present;
    batch.add(base, hull.begin, hull.size(), flags, use.getName());

    std::int64_t member =
        batch.size() << memberOfShift | (flags & (Implicit | Delete | Hold));
    // Only an entry that has a member is padded.
    if (use.isNew && base != hull.begin)
      batch.add(base, hull.begin, hull.size(), member, use.getName());
    // Only libomptarget knows whether this reference is the last.
    if (use.mapping->kind == Kind::Foreign && maps.construct == Construct::Exit)
      for (Range run : dropPointers(use, use.getRuns(&Block::from)))
        batch.add(base, run.begin, run.size(), member | From, use.getName());
  }

  /// Bytes that another mapping holds in the same memory do not come or go.
  std::vector<Range> dropHeldByOthers(const Use &use, std::vector<Range> runs) {
    const Mapping &mapping = *use.mapping;
    if (mapping.kind != Kind::Unlisted || runs.empty())
      return runs;
    std::vector<Range> held;
    for (Mapping *other : table.findUnlistedOverlapping(mapping.bytes))
      if (other->isReferenced() && other->memory == mapping.memory)
        other->bytes.addRuns(mapping.bytes.getHull(), held);
    return subtract(std::move(runs), std::move(held));
  }

  /// A copy back leaves alone all of the host's allocatables and pointers.
  std::vector<Range> dropPointers(const Use &use,
                                  std::vector<Range> runs) const {
    if (runs.empty())
      return runs;
    std::vector<Range> pointers, inFirst;
    addAttached(table, use.mapping->bytes.getHull(), pointers);
    for (Use::Member member : use.members)
      for (const Records &records : member.block->records) {
        Range hull = records.bytes.getHull();
        inFirst.clear();
        addPointers(*records.type, hull.begin, inFirst);
        records.bytes.findRun(hull, [&](Range run) {
          for (char *object = run.begin; object < run.end;
               object += records.size)
            for (Range pointer : inFirst)
              pointers.push_back({object + (pointer.begin - hull.begin),
                                  object + (pointer.end - hull.begin)});
          return false;
        });
      }
    return subtract(std::move(runs), std::move(pointers));
  }

  void fillWithZeros(const Use &use) {
    for (Range run : dropHeldByOthers(use, use.getRuns(&Block::zeroed)))
      copyToDevice(table.device, run.begin + use.mapping->shift,
                   std::vector<char>(run.size()).data(), run.size());
  }

  void copyIn(Copier &copier, const Use &use, std::vector<Range> runs,
              bool isFresh) const {
    if (runs.empty() || !isPresent(use))
      return;
    std::vector<Range> attached;
    addAttached(table, use.mapping->bytes.getHull(), attached);
    copier.copyIn(*use.mapping, subtract(std::move(runs), std::move(attached)),
                  isFresh, use.getName());
  }

  void copyOut(Copier &copier, const Use &use, std::vector<Range> runs) const {
    if (!runs.empty() && isPresent(use))
      copier.copyOut(*use.mapping, dropPointers(use, std::move(runs)),
                     use.getName());
  }

  MapList &maps;
  Table &table;
  std::lock_guard<std::mutex> lock;
  const bool isEntry, mayCopyOnlyChanges;
  std::vector<Use> uses;
  std::unordered_map<Mapping *, size_t> positions;
  std::deque<Mapping> foreign;
  /// Those of `foreign` that stand for strided blocks.
  std::vector<Mapping *> foreignHulls;
};
} // namespace

void spruce::runtime::enter(MapList &maps) {
  Step(maps, /*isEntry=*/true).enter();
}

void spruce::runtime::leave(MapList &maps) {
  Step(maps, /*isEntry=*/false).leave();
}

void spruce::runtime::update(MapList &maps) {
  Step(maps, /*isEntry=*/false).update();
}
