//===- Copier.h - Copy runs of bytes in few transfers ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPRUCE_RUNTIME_HOST_COPIER_H
#define SPRUCE_RUNTIME_HOST_COPIER_H

#include "Libomptarget.h"
#include "Table.h"

namespace spruce::runtime {

/// What `runs` have outside `holes`, disjoint and in order. Either list may
/// overlap itself, and be in any order.
std::vector<Range> subtract(std::vector<Range> runs, std::vector<Range> holes);

/// Copies `size` bytes at once. An `address` is the device's.
void copyToDevice(int device, char *address, const char *source,
                  std::int64_t size);

/// Copies are complete when this is destroyed. Runs are disjoint and in order.
class Copier {
public:
  Copier(int device, const char *where) : device(device), where(where) {}
  Copier(const Copier &) = delete;
  ~Copier() { batch.submit(__tgt_target_data_update_mapper, device, where); }

  /// `mayFillGaps` says that the device has nothing of worth between the runs.
  void copyIn(const Mapping &mapping, const std::vector<Range> &all,
              bool mayFillGaps, const char *name);

  /// Never writes between the runs, where other threads may be reading.
  void copyOut(const Mapping &mapping, const std::vector<Range> &all,
               const char *name);

private:
  /// Copies the runs that gain from a Packer, and returns the rest.
  std::vector<Range> copyPacked(const Mapping &mapping,
                                const std::vector<Range> &runs,
                                MapFlag direction, bool hasWindows) const;
  void copy(const Mapping &mapping, Range run, MapFlag direction,
            const char *name);

  const int device;
  const char *const where;
  Batch batch;
};

} // namespace spruce::runtime

#endif // SPRUCE_RUNTIME_HOST_COPIER_H
