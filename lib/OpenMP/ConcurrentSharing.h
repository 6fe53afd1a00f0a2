//===- ConcurrentSharing.h - What the threads of a loop share -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPRUCE_LIB_OPENMP_CONCURRENTSHARING_H
#define SPRUCE_LIB_OPENMP_CONCURRENTSHARING_H

#include "Effects.h"

namespace spruce::openmp {

/// How threads can run the iterations of a DO CONCURRENT.
struct Sharing {
  /// A write that keeps the loop serial, if there is one.
  std::optional<Access> obstacle;
  /// The outer scalars of which each thread needs a copy.
  llvm::SmallVector<hlfir::DeclareOp> scalars;
};

Sharing findSharing(fir::DoConcurrentOp construct, const ModuleFacts &facts);

} // namespace spruce::openmp

#endif // SPRUCE_LIB_OPENMP_CONCURRENTSHARING_H
