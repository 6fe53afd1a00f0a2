//===- Marks.h - Attributes that passes leave for one another -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPRUCE_DIALECT_MARKS_H
#define SPRUCE_DIALECT_MARKS_H

#include "llvm/ADT/StringRef.h"

namespace spruce::marks {

/// On what makes a temporary: why it is needed.
constexpr llvm::StringLiteral reason = "spruce.reason";
/// On an hlfir.apply: it may ask for one element many times.
constexpr llvm::StringLiteral repeats = "spruce.repeats";
/// On an hlfir.apply: a view or reduction made it, and may skip elements.
constexpr llvm::StringLiteral view = "spruce.view";
/// On an hlfir.forall: assignment to a whole allocatable may reallocate it.
constexpr llvm::StringLiteral reallocates = "spruce.reallocates";

/// On a fir.store: it is a statement of the nearest nest, whose `vector` covers
/// it. Other stores, to scratch space or to scalars, are not covered.
constexpr llvm::StringLiteral statement = "spruce.statement";
/// On a comparison or division of a loop index: its result changes so seldom
/// that the loop is best cut where it does.
constexpr llvm::StringLiteral split = "spruce.split";
/// On a fir.if: its condition is worth a version of the sweep or the nest
/// around it, if that is known beforehand.
constexpr llvm::StringLiteral versions = "spruce.versions";
/// On what computes a statement's guard: that holds if the arrays that the
/// statement reaches under different names are disjoint.
constexpr llvm::StringLiteral holdsIfApart = "spruce.holds_if_apart";
/// On a fir.if: it only skips a nest, and what follows that, where an outer
/// index of the nest has no trips, and the indices are in their first order.
constexpr llvm::StringLiteral hasTrips = "spruce.has_trips";
/// On a nest: its innermost index may run on into the next columns, so its
/// subscripts do not show which elements it touches.
constexpr llvm::StringLiteral joined = "spruce.joined";
/// On a nest: its trips were found not to jam, and the user has been told.
constexpr llvm::StringLiteral unjammed = "spruce.unjammed";
/// On a loop or a nest: it seldom runs, and deserves no second version.
constexpr llvm::StringLiteral cold = "spruce.cold";

/// On an hlfir.associate or an hlfir.copy_in: it served a call that is inlined.
constexpr llvm::StringLiteral inlined = "spruce.inlined";
/// On a call to an embedded routine: it writes through its last argument alone.
constexpr llvm::StringLiteral writesLast = "spruce.writes_last";
/// On a call to the runtime: it runs only where Spruce's own code declines.
constexpr llvm::StringLiteral fallback = "spruce.fallback";

/// On a procedure: the source says RECURSIVE.
constexpr llvm::StringLiteral declaredRecursive = "spruce.declared_recursive";
/// On a procedure: its summary's `isRecursive`, for passes that run once
/// bindings are lowered.
constexpr llvm::StringLiteral recursive = "spruce.recursive";
/// On a procedure of another file: the summary that its module saved.
constexpr llvm::StringLiteral summary = "spruce.summary";
/// On a pure subroutine: for each argument, whether it is INTENT(IN).
constexpr llvm::StringLiteral readsOnly = "spruce.reads_only";

} // namespace spruce::marks

#endif // SPRUCE_DIALECT_MARKS_H
