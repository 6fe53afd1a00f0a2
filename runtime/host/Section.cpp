//===- Section.cpp - The bytes of a list item -----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Section.h"

#include <numeric>

using namespace spruce::runtime;

Section::Section(const CFI_cdesc_t &array, const std::int64_t *positions)
    : first(static_cast<char *>(array.base_addr)), runSize(array.elem_len) {
  Dimension given[CFI_MAX_RANK];
  Dimension *end = given;
  for (int i = 0; i < array.rank; ++i) {
    std::int64_t start = positions ? positions[2 * i] : 0;
    // The last extent of an assumed-size array is -1.
    std::int64_t count =
        positions ? positions[2 * i + 1] - start + 1 : array.dim[i].extent;
    std::int64_t stride = array.dim[i].sm;
    first += start * stride;
    if (count <= 0) {
      runSize = 0;
    } else if (count > 1 && stride != 0) {
      if (stride < 0)
        first += (count - 1) * stride;
      *end++ = {count, std::abs(stride)};
    }
  }
  std::sort(given, end,
            [](Dimension a, Dimension b) { return a.stride < b.stride; });
  for (Dimension *next = given; next != end; ++next) {
    if (isContiguous() && next->stride == runSize)
      runSize *= next->count;
    else if (!isContiguous() &&
             next->stride == dimensions.back().count * dimensions.back().stride)
      dimensions.back().count *= next->count;
    else
      dimensions.push_back(*next);
  }
}

std::int64_t Section::getSpan(size_t rank) const {
  std::int64_t span = runSize;
  for (size_t i = 0; i < rank; ++i)
    span += (dimensions[i].count - 1) * dimensions[i].stride;
  return span;
}

void Section::addRuns(Range within, std::vector<Range> &runs) const {
  findRun(within, [&](Range run) {
    runs.push_back(run);
    return false;
  });
}

bool Section::contains(const Section &other) const {
  if (!getHull().contains(other.getHull()))
    return false;
  auto lacks = [&](Range run) {
    return !findRun(run, [&](Range part) { return part.contains(run); });
  };
  // Where the two keep in step, the first run decides for all.
  if (isContiguous() || dimensions == other.dimensions ||
      (dimensions.size() == 1 && other.dimensions.size() == 1 &&
       other.getStride() % getStride() == 0))
    return !lacks(other.getFirstRun());
  return !other.findRun(other.getHull(), lacks);
}

bool Section::overlaps(const Section &other) const {
  if (!getHull().overlaps(other.getHull()))
    return false;
  // Two rows of a matrix lie at different places within its stride.
  std::int64_t period = 0;
  for (const Section *section : {this, &other})
    for (Dimension dimension : section->dimensions)
      period = std::gcd(period, dimension.stride);
  if (period != 0) {
    std::int64_t phase = ((other.first - first) % period + period) % period;
    if (phase >= runSize && phase + other.runSize <= period)
      return false;
  }
  return findRun(other.getHull(), [&](Range run) {
    return other.findRun(run, [](Range) { return true; });
  });
}
