//===- TagStorage.cpp - Tell LLVM which accesses are apart ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Accesses get the same number if they may overlap at any time in one call of
// their procedure, and lie in one variable. An access that may lie in any of
// several gets none. An allocation counts as part of the variable that holds
// it, so whatever moves one to another variable or component must be followed
// by a barrier, `__spruce_hand_over`.
//
//===----------------------------------------------------------------------===//

#define GEN_PASS_DEF_TAGSTORAGE
#include "spruce/Analysis/MemoryAnalysis.h"
#include "spruce/Memory/Passes.h"
#include "spruce/Memory/StorageTag.h"
#include "spruce/Support/CodeBuilder.h"

using namespace mlir;
using namespace spruce;
using Reach = StorageTag::Reach;

namespace {
/// The numbers of one procedure's storage.
class Numbering {
public:
  Numbering(func::FuncOp procedure, MemoryAnalysis &analysis);

  /// Every root must be added before any tag is asked for.
  void add(const Root &root);
  StorageTag getTag(const Root &root);

private:
  using Range = std::pair<uint64_t, uint64_t>;
  struct Storage {
    bool isTarget = false;
    /// The parts of a COMMON block or an EQUIVALENCE set that are used, with
    /// those that overlap joined.
    SmallVector<Range, 0> ranges;
  };

  bool isIdentified(const Root &root) const;

  DenseMap<const void *, Storage> storages;
  DenseMap<std::tuple<const void *, StringAttr, uint64_t>, unsigned> numbers;
  /// The heap temporaries that no variable takes over.
  DenseSet<Value> freed;
};
} // namespace

Numbering::Numbering(func::FuncOp procedure, MemoryAnalysis &analysis) {
  procedure.walk([&](fir::FreeMemOp free) {
    Value allocation = analysis.getAccess(free.getHeapref()).root.allocation;
    if (allocation && allocation.getParentBlock() == free->getBlock())
      freed.insert(allocation);
  });
}

/// Whether no other root can stand for the storage of `root`, unless by way of
/// a pointer.
bool Numbering::isIdentified(const Root &root) const {
  if (root.isVolatile || root.isEquivalenced || root.isInUnknownAllocation)
    return false;
  if (root.isUserVariable())
    return root.kind <= Root::Kind::Pointee;
  // A temporary may hold the descriptors of a variable's allocations.
  return root.allocation && !root.isInAllocation &&
         (root.allocation.getDefiningOp<fir::AllocaOp>() ||
          freed.contains(root.allocation));
}

void Numbering::add(const Root &root) {
  Storage &storage = storages[root.storage];
  storage.isTarget |= root.isTarget;
  if (!root.bytes)
    return;
  Range joined = *root.bytes;
  llvm::erase_if(storage.ranges, [&](Range other) {
    if (other.second <= joined.first || joined.second <= other.first)
      return false;
    joined = {std::min(joined.first, other.first),
              std::max(joined.second, other.second)};
    return true;
  });
  storage.ranges.push_back(joined);
}

StorageTag Numbering::getTag(const Root &root) {
  if (!isIdentified(root))
    return {};
  const Storage &storage = storages[root.storage];
  // An argument that is a target may be any other target (Fortran 2018,
  // 15.5.2.13), and a host's variable may be an argument.
  if (storage.isTarget && root.kind != Root::Kind::Local &&
      root.kind != Root::Kind::Global)
    return {Reach::Target};

  uint64_t start = 0;
  if (!storage.ranges.empty()) {
    const Range *range = llvm::find_if(storage.ranges, [&](Range each) {
      return root.bytes && each.first <= root.bytes->first &&
             root.bytes->first < each.second;
    });
    if (range == storage.ranges.end())
      return {};
    start = range->first;
  }
  auto number = numbers.try_emplace({root.storage, root.component, start},
                                    numbers.size() + 1);
  return {storage.isTarget ? Reach::Target : Reach::NoTarget,
          number.first->second};
}

static ArrayAttr toAttribute(StorageTag tag, MLIRContext *context) {
  auto root =
      LLVM::TBAARootAttr::get(context, StringAttr::get(context, tag.encode()));
  auto type = LLVM::TBAATypeDescriptorAttr::get(
      context, "data", LLVM::TBAAMemberAttr::get(root, 0));
  return ArrayAttr::get(context, {LLVM::TBAATagAttr::get(type, type, 0)});
}

static void tagAccesses(func::FuncOp procedure, const ModuleFacts &facts) {
  MemoryAnalysis analysis(facts);
  Numbering numbering(procedure, analysis);
  SmallVector<std::pair<Operation *, Root>, 0> accesses;
  DenseMap<Value, bool> promotable;
  for (Operation *op : collect<fir::LoadOp, fir::StoreOp>(procedure)) {
    Value address = op->getOperands().back();
    Type type = fir::unwrapRefType(address.getType());
    if (!fir::isa_trivial(type) && !fir::isa_char(type))
      continue;
    Access access = analysis.getAccess(address);
    Value local = access.root.allocation;
    if (local && local.getDefiningOp<fir::AllocaOp>()) {
      auto [known, isNew] = promotable.try_emplace(local);
      if (isNew)
        known->second = isPromotable(local);
      if (known->second)
        continue;
    }
    if (!access.isIntrinsicData || access.root.kind == Root::Kind::Unknown)
      continue;
    numbering.add(access.root);
    accesses.emplace_back(op, access.root);
  }
  for (auto &[op, root] : accesses)
    cast<fir::FirAliasTagOpInterface>(op).setTBAATags(
        toAttribute(numbering.getTag(root), op->getContext()));
}

namespace {
struct TagStorage : spruce::impl::TagStorageBase<TagStorage> {
  void runOnOperation() override {
    for (auto procedure : getOperation().getOps<func::FuncOp>())
      tagAccesses(procedure, getAnalysis<ModuleFacts>());
  }
};
} // namespace
