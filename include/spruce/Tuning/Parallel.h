//===- Parallel.h - The thresholds of automatic parallelism -----*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Work is counted in loads from the cache, in a vector loop: about thirty to a
// nanosecond.
//
//===----------------------------------------------------------------------===//

#ifndef SPRUCE_TUNING_PARALLEL_H
#define SPRUCE_TUNING_PARALLEL_H

#include <cstddef>
#include <cstdint>

namespace spruce::tuning {

/// Starting and joining threads takes a microsecond or two, and their data may
/// be in another core's cache.
constexpr int64_t leastThreadedWork = 100'000;
/// A launch takes ten microseconds, and its operands must be copied.
constexpr int64_t leastKernelWork = 400'000;

/// The work of a load or a store, of a division or a root, and of a call.
constexpr int64_t accessWork = 2, divisionWork = 10, callWork = 40;
/// That of a call of a user's procedure whose body is out of sight.
constexpr int64_t unseenCallWork = 4'000;
/// The trips of an inner loop whose bounds are not known ahead.
constexpr int64_t assumedTrips = 50;

/// Threads cut an innermost loop at multiples of this. Each element then goes
/// through vector or scalar code alike for any number of threads.
constexpr int64_t sharingGrain = 64;
/// With this many trips for each thread, one trip more hardly matters.
constexpr int64_t tripsForBalance = 8;
/// Each nest that joins a region is compared with all those before it.
constexpr size_t mostNestsInRegion = 16;
/// Work whose result depends on its cuts has at most this many pieces, each
/// with at least this fraction of the least work.
constexpr int64_t mostPieces = 256, piecesInLeastWork = 4;
/// A rolling window takes the first and last slices of each piece apart.
constexpr int64_t leastSlicesInPiece = 24;

/// On a device, a reduction has at most this many partial results, which a
/// second kernel reduces to a few for the host.
constexpr int64_t mostDeviceBlocks = 32768, blocksForHost = 128;
/// Each of a GPU's many threads has its own copy of a kernel's variable.
constexpr uint64_t maxKernelVariableBytes = 1024;
/// A statement with fewer elements gets no other plan for a device's sake.
constexpr int64_t leastDeviceElements = 256;

/// A loop with more operations gets no version for where nothing in it is
/// large.
constexpr size_t maxSerialVersionSize = 1500;

} // namespace spruce::tuning

#endif // SPRUCE_TUNING_PARALLEL_H
