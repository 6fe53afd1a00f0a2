//===- Pointers.h - Lead device pointers to device data -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPRUCE_RUNTIME_HOST_POINTERS_H
#define SPRUCE_RUNTIME_HOST_POINTERS_H

#include "Table.h"

namespace spruce::runtime {

/// Once the blocks of `maps` are mapped, attaches its pointers and translates
/// its arguments.
void translatePointers(Table &table, const MapList &maps);

/// Once they are unmapped, forgets the pointers that waited for their parents.
void forgetPointers(Table &table, const MapList &maps);

/// Appends the attached pointers in `range`, which no copy may change.
void addAttached(const Table &table, Range range, std::vector<Range> &pointers);

} // namespace spruce::runtime

#endif // SPRUCE_RUNTIME_HOST_POINTERS_H
