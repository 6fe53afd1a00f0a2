//===- Layout.h - Where an object holds descriptors -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPRUCE_RUNTIME_HOST_LAYOUT_H
#define SPRUCE_RUNTIME_HOST_LAYOUT_H

#include "Section.h"

namespace spruce::runtime {

/// Flang's table for a derived type.
struct DerivedType;

/// The dynamic type of what `descriptor` describes, if that is a derived type
/// with an allocatable, pointer or procedure pointer component at any depth.
const DerivedType *getTypeWithPointers(const CFI_cdesc_t &descriptor);

/// Appends the bytes that those components take in the object at `object`.
void addPointers(const DerivedType &type, char *object,
                 std::vector<Range> &pointers);

} // namespace spruce::runtime

#endif // SPRUCE_RUNTIME_HOST_LAYOUT_H
