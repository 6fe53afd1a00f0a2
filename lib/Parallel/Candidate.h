//===- Candidate.h - A nest that is to run in parallel ----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPRUCE_PARALLEL_CANDIDATE_H
#define SPRUCE_PARALLEL_CANDIDATE_H

#include "Sharing.h"
#include "Work.h"

namespace spruce::parallel {

/// What is known of it, and has been computed just ahead of it.
struct Candidate {
  NestOp nest;
  Sharing sharing;
  Work work;
  /// Whether run time finds what `sharing` assumes, and more than one trip.
  mlir::Value isPossible;
  /// Why it is no kernel, where kernels are asked for.
  std::string hostReason = {};
};

/// Gives neighbouring `members` one region of threads, and keeps them as they
/// are for where that does not pay.
void shareAmongThreads(CodeBuilder &builder, llvm::ArrayRef<Candidate> members,
                       const ModuleFacts &facts);

/// Moves what lies between `group` and `next` ahead of the group, if they can
/// then share a region. Returns whether they can.
bool tryJoining(llvm::ArrayRef<Candidate> group, const Candidate &next,
                const ModuleFacts &facts);

} // namespace spruce::parallel

#endif // SPRUCE_PARALLEL_CANDIDATE_H
