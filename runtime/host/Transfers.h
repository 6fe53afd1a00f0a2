//===- Transfers.h - Carry out a map list ---------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPRUCE_RUNTIME_HOST_TRANSFERS_H
#define SPRUCE_RUNTIME_HOST_TRANSFERS_H

#include "MapList.h"

namespace spruce::runtime {

/// Maps the blocks, attaches the pointers and translates the arguments.
void enter(MapList &maps);

/// Unmaps the blocks.
void leave(MapList &maps);

/// Makes the copies that do not depend on reference counts.
void update(MapList &maps);

} // namespace spruce::runtime

#endif // SPRUCE_RUNTIME_HOST_TRANSFERS_H
