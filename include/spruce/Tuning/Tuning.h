//===- Tuning.h - The thresholds of all passes ----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPRUCE_TUNING_TUNING_H
#define SPRUCE_TUNING_TUNING_H

#include <cstddef>
#include <cstdint>

/// Thresholds that hold for every target. Those that follow the processor come
/// from the CostModel.
namespace spruce::tuning {

// Limits on the growth of code, in operations.

/// A procedure that is inlined before fusion.
constexpr size_t maxInlinedSize = 300;
/// What inlining adds for one call, with the calls in it, and to one procedure.
constexpr size_t maxCallGrowth = 3000;
constexpr size_t maxInlinedGrowth = 30000;
/// A procedure that gets a twin for strided arguments, or for constant ones.
constexpr size_t maxTwinSize = 3000;
/// A constant argument is followed through this many calls.
constexpr unsigned maxConstantDepth = 4;
/// What the twins for constant arguments add for one procedure.
constexpr size_t maxTwinGrowth = 6000;
/// An innermost loop that is jammed fully. A longer one is jammed in pairs, and
/// only if it has a chain.
constexpr size_t maxJammedBodySize = 160;
/// A loop once its trips are jammed.
constexpr size_t maxJammedSize = 4000;
/// A loop that is distributed. In a longer one the costly values matter little.
constexpr size_t maxDistributedSize = 250;
/// Two nests that come to share their outer loop, or all their loops.
constexpr size_t maxFusedNestSize = 1500;
constexpr size_t maxFusedBodySize = 400;
/// What computing an expression at several places adds.
constexpr size_t maxCopiedOperations = 2000;
/// A loop nest that gets a version for unit strides.
constexpr size_t maxStridedNestSize = 4000;
/// A loop that has been cut, and gets up to so many versions for its branches.
constexpr size_t maxUnswitchedSize = 200;
constexpr size_t maxUnswitchedCopies = 8;
/// A DO nest that gets a version with one of its loops moved inside.
constexpr size_t maxSunkNestSize = 2000;
/// A loop that gets a version without checks.
constexpr size_t maxCheckedLoopSize = 3000;
/// What second versions of either kind add to one procedure.
constexpr size_t maxVersionGrowth = 30000;
/// About how many times a reduction repeats the code for its elements.
constexpr size_t copiesInReduction = 3;
/// A guard of more clauses costs more code than it saves time.
constexpr size_t maxGuardClauses = 24;
/// This many like components of a record are visited in a loop.
constexpr size_t shortestComponentRun = 8;

// What crosses from a module's file to its users.

/// A body is saved if Spruce or LLVM may inline it, but never with more
/// operations than this, free ones included.
constexpr size_t maxSavedSize = 3 * maxInlinedSize;
/// The bytes of a constant that is saved with a body.
constexpr uint64_t maxSavedConstantBytes = 4096;
/// Through this many imported bodies, a file still imports what they call.
constexpr unsigned maxImportDepth = 4;
/// LLVM would not inline an imported body of more operations.
constexpr size_t maxSizeLeftToLLVM = 300;

// Limits that keep compile time linear.

/// The globals that a procedure's summary names.
constexpr size_t maxNamedGlobals = 64;
/// The loads that are kept for reuse. A statement needs only its neighbours'.
constexpr size_t maxAvailableLoads = 32;
/// How many operations back an assignment looks for a descriptor's load.
constexpr int maxLookBack = 200;
/// The pairs of accesses that one nest's dependence graph compares.
constexpr size_t maxAccessPairs = 20000;
/// The pairs that are compared to follow one trip, most of them in one step.
constexpr size_t maxForwardedPairs = 200000;
/// The elements of an initial value that LLVM is left to insert one by one.
constexpr size_t maxInsertedElements = 64;
/// A procedure with more loops, counting all their versions, is cut into parts
/// of about this many LLVM instructions.
constexpr size_t maxLoopsInProcedure = 300;
constexpr size_t procedurePartSize = 5000;
/// The alias scopes in a domain. More lengthen each access's list of scopes.
constexpr unsigned scopeRadix = 4;

// Fusion.

/// An element with no more arithmetic than this is computed again, not stored.
constexpr unsigned maxRepeatedArithmetic = 6;
/// A loop with more statements or places runs out of registers and prefetch
/// streams.
constexpr size_t maxFusedStatements = 12;
constexpr size_t maxFusedPlaces = 48;
/// A constructor of more scalars, or more pieces, is quicker to store than to
/// pick from.
constexpr size_t maxConstructorScalars = 16;
constexpr size_t maxConstructorPieces = 8;

// Loops.

/// LLVM unrolls a loop of up to this many trips whole.
constexpr int64_t longestUnrolled = 16;
/// Spruce itself unrolls an inner loop of up to this many trips and operations,
/// so that the loop around it counts as innermost.
constexpr int64_t maxOwnUnrolledTrips = 8;
constexpr size_t maxOwnUnrolledSize = 800;
/// A shorter loop is unrolled or is one vector, and is not worth splitting.
constexpr int64_t shortestSplit = 32;
/// An innermost loop of up to this many tiles stays in the cache, and is not
/// cut.
constexpr int64_t mostUncutTiles = 6;
/// A DO nest is reordered only if its innermost loop gets this much cheaper.
constexpr double leastInterchangeGain = 1.25;
/// A loop of fewer trips gains nothing from running innermost.
constexpr int64_t fewestSunkTrips = 8;
/// This many trips of an outer loop share one run of an inner loop. That covers
/// the latency of an addition, and leaves few enough streams to prefetch.
constexpr int64_t jammedTrips = 4;
/// Jamming pays if those trips share this much of the inner loop's accesses.
constexpr double leastJammedShare = 0.4;
/// The most trips of the inner loop by which a jammed trip lags behind another.
constexpr int64_t maxSkew = 2;
/// LLVM hoists no load out of a loop with many more accesses than this.
constexpr size_t crowdedLoopAccesses = 64;
/// The most trips by which a fused nest lags behind the one before it.
constexpr int64_t maxFusionLag = 8;
/// Nests of fewer iterations find their arrays in the cache without fusion.
constexpr int64_t fewestFusedIterations = 16384;
/// A serial loop keeps up to this many elements in registers for its next trip.
constexpr size_t maxCarriedElements = 12;
/// A distributed loop computes its costly values for this many trips at a time.
constexpr int64_t distributedStrip = 128;
/// A DO nest goes to the kernel for products if each index has this many trips.
constexpr int64_t fewestProductTrips = 16;
/// Up to this many elements are computed into registers, and then stored.
constexpr int64_t maxHeldTogether = 4;
/// A shorter run is quicker to copy in a loop than by a call.
constexpr int64_t shortestMovedBytes = 96;
/// A window on a vector moves in steps long enough for vector loops.
constexpr int64_t thinnestVectorSlice = 256;
constexpr int64_t thickestSlice = 4096;

// Reductions and products.

/// The partial results of a reduction. This fixes the order of a sum, and so
/// must not follow the target.
constexpr int64_t laneCount = 16;
/// More reductions in one pass have more lanes than there are registers.
constexpr size_t maxJointReductions = 4;
/// ALL and ANY look at this many elements between chances to stop.
constexpr int64_t searchStride = 256;
/// One pass over partial results takes in this many columns, in order.
constexpr int64_t columnsAtOnce = 4;
/// Across this few columns, one line at a time is as good as memory order.
constexpr int64_t fewColumns = 8;
/// Up to this rank, a DIM that is no constant gets code for each value.
constexpr size_t maxRankForAnyDim = 4;
/// A matrix product of up to this many multiplications is unrolled.
constexpr int64_t maxUnrolledProduct = 512;

// Strings and records.

/// Strings of constant length up to this are tested for equality by words.
constexpr int64_t longestComparedByWords = 32;
/// An element of up to this size is quicker to copy than to branch around.
constexpr uint64_t largestBlindCopy = 32;

// Unformatted I/O.

/// A block of an implied DO's items stays in the first-level cache.
constexpr int64_t listBlockBytes = 8192;
/// A trip of more bytes hides the cost of its calls, and one of more items is
/// too much code to copy.
constexpr int64_t maxListTripBytes = 1024;
constexpr size_t maxListTripItems = 64;

// Storage.

/// A buffer of this few elements ends up in registers, and beats any test.
constexpr int64_t registerBufferSize = 16;
/// Room for an argument's copy is always made, if no extent is above this.
constexpr int64_t shortCopyExtent = 8;

struct StackShare {
  /// A temporary of constant size up to this is simply on the stack.
  uint64_t maxFixedBytes;
  /// One of unknown size has this much stack, and beyond it a pooled block.
  int64_t spareBytes;
};
constexpr StackShare usualShare = {16384, 2048};
/// A recursion may go many thousands of frames deep.
constexpr StackShare recursiveShare = {128, 128};
/// The largest variable on the stack of a procedure that recurs.
constexpr uint64_t maxRecursiveBytes = 512;
/// The most stack that LLVM may inline into such a procedure.
constexpr unsigned maxInlinedStackBytes = 1024;
/// A temporary of up to this size stays on the stack, whatever the limit for
/// variables is, since its lifetime may be marked.
constexpr uint64_t maxStackTemporaryBytes = 65536;
/// A GPU kernel may have 48 KiB of team memory, and the runtimes need some.
constexpr uint64_t maxTeamBytes = 32 * 1024;
/// Arrays start on this boundary, as the heap's blocks of runtime/Embedded do.
constexpr uint64_t arrayAlignment = 64;
/// A shorter array is not worth the padding.
constexpr uint64_t smallestAlignedBytes = 512;

// Hints to LLVM's loop passes.

/// Filling a vector one element at a time costs as much as this many operations
/// on each element.
constexpr unsigned operationsPerAccess = 4;
/// Up to this many elements apart, the vectorizer loads all and shuffles.
constexpr uint64_t widestInterleaving = 8;
/// A longer body hides the cost of its own counting and branching.
constexpr unsigned longestUnrolledBody = 32;
/// Below this many trips, the vectorizer may mask lanes off.
constexpr unsigned fewTrips = 16;
/// About as many instructions issue while one addition completes.
constexpr size_t instructionsPerAddition = 16;

// Prefetching of tiles.

/// The processor's own prefetcher catches on to a longer run.
constexpr uint64_t maxPrefetchedRunBytes = 1024;
/// Shorter columns share pages, and their arrays tend to fit the cache.
constexpr uint64_t minPrefetchedColumnBytes = 4096;
/// The next tiles of more arrays would push the present ones out of the cache.
constexpr size_t maxPrefetchedArrays = 8;

// The cost model's guesses, where LLVM knows nothing of a target.

constexpr int64_t usualVectorBytes = 16;
constexpr unsigned usualRegisters = 16;
constexpr int64_t usualLineBytes = 64;
constexpr int64_t usualCacheBytes = 32 * 1024;
/// A line of the cache costs as much to fetch as this many loads.
constexpr double lineCost = 4;
/// Each further dimension that an access strides across adds this, for the TLB.
constexpr double dimensionCost = 0.5;

} // namespace spruce::tuning

#endif // SPRUCE_TUNING_TUNING_H
