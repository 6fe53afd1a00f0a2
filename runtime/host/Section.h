//===- Section.h - The bytes of a list item -------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPRUCE_RUNTIME_HOST_SECTION_H
#define SPRUCE_RUNTIME_HOST_SECTION_H

#include <flang/ISO_Fortran_binding.h>

#include <algorithm>
#include <cstdint>
#include <vector>

namespace spruce::runtime {

struct Range {
  char *begin, *end;

  std::int64_t size() const { return end - begin; }
  bool contains(Range other) const {
    return begin <= other.begin && other.end <= end;
  }
  bool overlaps(Range other) const {
    return begin < other.end && other.begin < end;
  }
  /// The size of the result is negative if the two lie apart.
  Range intersect(Range other) const {
    return {std::max(begin, other.begin), std::min(end, other.end)};
  }
  bool operator<(const Range &other) const { return begin < other.begin; }
};

/// An array section, as runs of adjacent bytes in order of address.
class Section {
public:
  Section(Range run) : first(run.begin), runSize(run.size()) {}
  /// `positions`, unless null, holds the first and last position, from zero, in
  /// each dimension.
  Section(const CFI_cdesc_t &array, const std::int64_t *positions);

  bool isEmpty() const { return runSize == 0; }
  bool isContiguous() const { return dimensions.empty(); }
  Range getFirstRun() const { return {first, first + runSize}; }
  /// The least range that holds all the runs.
  Range getHull() const { return {first, first + getSpan(dimensions.size())}; }
  /// The distance between the first two runs, or zero.
  std::int64_t getStride() const {
    return isContiguous() ? 0 : dimensions.front().stride;
  }

  bool contains(const Section &other) const;
  bool overlaps(const Section &other) const;

  /// Visits the parts of the runs that lie in `within`, until `visit` returns
  /// true. Returns whether it did.
  template <typename Visit>
  bool findRun(Range within, Visit visit) const {
    return findRun(first, dimensions.size(), within, visit);
  }

  /// Appends the parts of the runs that lie in `within`.
  void addRuns(Range within, std::vector<Range> &runs) const;

private:
  struct Dimension {
    std::int64_t count, stride;
    bool operator==(const Dimension &other) const {
      return count == other.count && stride == other.stride;
    }
  };

  /// The size of the hull of one part with the first `rank` dimensions.
  std::int64_t getSpan(size_t rank) const;

  template <typename Visit>
  bool findRun(char *start, size_t rank, Range within, Visit &visit) const {
    if (rank == 0) {
      Range part = within.intersect({start, start + runSize});
      return part.size() > 0 && visit(part);
    }
    auto [count, stride] = dimensions[rank - 1];
    std::int64_t before = within.begin - start - getSpan(rank - 1);
    for (std::int64_t i = before < 0 ? 0 : before / stride + 1;
         i < count && start + i * stride < within.end; ++i)
      if (findRun(start + i * stride, rank - 1, within, visit))
        return true;
    return false;
  }

  char *first;
  std::int64_t runSize;
  /// In order of stride. None is a continuation of the one before.
  std::vector<Dimension> dimensions;
};

} // namespace spruce::runtime

#endif // SPRUCE_RUNTIME_HOST_SECTION_H
