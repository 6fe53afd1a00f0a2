//===- Table.h - What one device holds ------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// libomptarget lists data without gaps, for C and for DECLARE TARGET too. This
// table mirrors those of its entries that Spruce made, to know when data comes
// and goes. It alone holds strided sections, since two that share no element
// may interleave.
//
//===----------------------------------------------------------------------===//

#ifndef SPRUCE_RUNTIME_HOST_TABLE_H
#define SPRUCE_RUNTIME_HOST_TABLE_H

#include "MapList.h"

#include <list>
#include <map>
#include <mutex>
#include <optional>

namespace spruce::runtime {

/// Device memory that libomptarget does not list, laid out as the host's.
struct Memory;

/// Data that is present, with its reference counts.
struct Mapping {
  enum class Kind {
    /// In this table and in libomptarget's.
    Mirrored,
    /// In this table alone: it is strided, or overlaps a mapping that is.
    Unlisted,
    /// In libomptarget's table alone, or nowhere.
    Foreign,
  };

  Section bytes;
  Kind kind;
  /// The device address less the host address.
  std::intptr_t shift = 0;
  /// OMPX_HOLD has a count of its own.
  std::int64_t references = 0, holds = 0;
  std::shared_ptr<Memory> memory = nullptr;

  /// False while a construct is adding or removing it.
  bool isReferenced() const { return references + holds != 0; }
};

class Table {
public:
  static Table &get(int device);

  /// The mapping that holds all of `bytes`, or null.
  Mapping *findWhole(const Section &bytes);
  /// The mappings that hold parts of `bytes`.
  std::vector<Mapping *> findParts(const Section &bytes);
  std::vector<Mapping *> findUnlistedOverlapping(const Section &bytes);

  /// The shift of `bytes`, if libomptarget has both its ends in one place.
  std::optional<std::intptr_t> askLibomptarget(Range bytes) const;
  /// The shift of `bytes`, if either table has all of them.
  std::optional<std::intptr_t> findShift(const Section &bytes);

  /// Whether the device works on the host's memory. `where` is the construct.
  bool sharesMemory(const char *where);

  Mapping &add(const Section &bytes, Mapping::Kind kind);
  void remove(Mapping &mapping);
  /// Gives new unlisted mappings their memory and shifts. Returns those whose
  /// memory holds nothing yet.
  std::vector<Mapping *> allocate(std::vector<Mapping *> added);

  const int device;
  /// A construct's entry or exit holds this throughout, and so is atomic.
  std::mutex mutex;

  /// What was last written to the device's copy of a pointer or descriptor.
  struct Attached {
    std::intptr_t shift;
    std::vector<char> value;
  };
  /// By the host's address.
  std::map<char *, Attached> attached;

  /// A pointer component whose target was mapped before its parent.
  struct Waiting {
    Attachment attachment;
    char *value;
  };
  std::map<char *, Waiting> waiting;

private:
  explicit Table(int device) : device(device) {}

  /// The mirrored mappings that overlap `range`.
  std::vector<Mapping *> findMirrored(Range range);

  std::map<char *, Mapping> mirrored;
  std::list<Mapping> unlisted;
  std::optional<bool> isShared;
};

} // namespace spruce::runtime

#endif // SPRUCE_RUNTIME_HOST_TABLE_H
