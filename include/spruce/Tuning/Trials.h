//===- Trials.h - The thresholds of the runtime's trials --------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The embedded routines include this, so it includes nothing. Work is counted
// as in Parallel.h.
//
//===----------------------------------------------------------------------===//

#ifndef SPRUCE_TUNING_TRIALS_H
#define SPRUCE_TUNING_TRIALS_H

namespace spruce::tuning {

/// With less than this, what threads gain depends on the machine and on the
/// code around. So the runtime times such regions with threads and without.
constexpr long surelyThreadedWork = 3'000'000;
/// The least length of each of those timings, and of the lead-in to one.
constexpr double timingSeconds = 200e-6, leadInSeconds = 50e-6;
/// The work after which a trial first gives up waiting for a region to recur.
constexpr long leastPatience = 8'000'000;
/// A choice holds for this many times the work of its trial, and for longer
/// each time that it is confirmed.
constexpr long shortestRest = 8, longestRest = 512;

} // namespace spruce::tuning

#endif // SPRUCE_TUNING_TRIALS_H
