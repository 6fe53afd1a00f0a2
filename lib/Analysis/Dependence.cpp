//===- Dependence.cpp - When two accesses meet ----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Two accesses meet only if all their subscripts do. So each pair of subscripts
// either proves independence or narrows the distance vector.
//
//===----------------------------------------------------------------------===//

#include "spruce/Analysis/Dependence.h"

#include <numeric>

using namespace spruce;

namespace {
/// A subscript that is `offset + stride * index`, for the index of `dimension`.
struct Progression {
  LinearForm offset = 0;
  int64_t stride = 0;
  unsigned dimension = 0;
};

struct Interval {
  LinearForm least, greatest;
};

class SubscriptSolver {
public:
  SubscriptSolver(llvm::ArrayRef<LinearForm> extents, Dependence &result)
      : extents(extents), result(result) {}

  /// Returns false if the two can never be equal.
  bool require(const Subscript &first, const Subscript &second);

private:
  bool isAtLeast(const LinearForm &form, int64_t bound) const;
  std::optional<Interval> getRange(const Subscript &subscript) const;
  bool rangesMayMeet(const Subscript &first, const Subscript &second);
  bool narrowDistance(const Progression &first, const Progression &second);
  bool pin(const Progression &first, const Progression &second);

  llvm::ArrayRef<LinearForm> extents;
  Dependence &result;
  /// For each access, the only value that an index can have where the two meet.
  llvm::SmallDenseMap<unsigned, LinearForm, 2> pinned[2];
};
} // namespace

static std::optional<Progression> getProgression(const Subscript &subscript) {
  if (!subscript.position)
    return std::nullopt;
  Progression progression{*subscript.position};
  for (auto [symbol, coefficient] : subscript.position->getTerms()) {
    if (!symbol->varies)
      continue;
    if (symbol->kind != Symbol::Kind::Index || progression.stride != 0)
      return std::nullopt;
    progression = {*subscript.position - LinearForm(symbol) * coefficient,
                   coefficient, symbol->dimension};
  }
  return progression;
}

/// Accesses meet only if the statement runs, so each extent is at least one.
bool SubscriptSolver::isAtLeast(const LinearForm &form, int64_t bound) const {
  auto holds = [&](const LinearForm &rest) {
    std::optional<int64_t> constant = rest.getIfConstant();
    return constant && *constant >= bound;
  };
  return holds(form) || llvm::any_of(extents, [&](const LinearForm &extent) {
           return holds(form - (assumePositive(extent) - 1));
         });
}

std::optional<Interval>
SubscriptSolver::getRange(const Subscript &subscript) const {
  std::optional<Progression> progression = getProgression(subscript);
  if (progression && progression->stride == 0)
    return Interval{progression->offset, progression->offset};
  if (subscript.least && subscript.greatest &&
      !subscript.least->getVariation() && !subscript.greatest->getVariation())
    return Interval{*subscript.least, *subscript.greatest};
  if (!progression)
    return std::nullopt;
  LinearForm first = progression->offset + progression->stride;
  LinearForm last =
      progression->offset +
      assumePositive(extents[progression->dimension]) * progression->stride;
  return progression->stride > 0 ? Interval{first, last}
                                 : Interval{last, first};
}

bool SubscriptSolver::rangesMayMeet(const Subscript &first,
                                    const Subscript &second) {
  std::optional<Interval> a = getRange(first), b = getRange(second);
  if (!a || !b)
    return true;
  for (const LinearForm &gap :
       {b->least - a->greatest, a->least - b->greatest}) {
    if (isAtLeast(gap, 1))
      return false;
    if (!isAtLeast(gap * -1, 0))
      result.tests.push_back({RuntimeTest::Kind::Positive, gap});
  }
  return true;
}

static bool narrow(Distance &distance, std::optional<int64_t> least,
                   std::optional<int64_t> greatest) {
  if (least)
    distance.least = std::max(*least, distance.least.value_or(*least));
  if (greatest)
    distance.greatest =
        std::min(*greatest, distance.greatest.value_or(*greatest));
  return !distance.least || !distance.greatest ||
         *distance.least <= *distance.greatest;
}

/// A subscript that moves meets one that stands still at one index only, as in
/// `a(i, k)` and `a(k, i)`.
bool SubscriptSolver::pin(const Progression &first, const Progression &second) {
  bool isSecond = second.stride != 0;
  const Progression &moving = isSecond ? second : first,
                    &still = isSecond ? first : second;
  if (std::abs(moving.stride) != 1)
    return true;
  unsigned d = moving.dimension;
  pinned[isSecond][d] = (still.offset - moving.offset) * moving.stride;
  if (!pinned[!isSecond].contains(d))
    return true;
  std::optional<int64_t> apart = (pinned[1][d] - pinned[0][d]).getIfConstant();
  return !apart || narrow(result.distances[d], apart, apart);
}

bool SubscriptSolver::narrowDistance(const Progression &first,
                                     const Progression &second) {
  LinearForm apart = first.offset - second.offset;
  std::optional<int64_t> constant = apart.getIfConstant();
  int64_t divisor = std::gcd(first.stride, second.stride);
  if (divisor == 0)
    return true;
  // A symbol's multiples of the divisor do not change the remainder.
  if (llvm::all_of(llvm::make_second_range(apart.getTerms()),
                   [&](int64_t factor) { return factor % divisor == 0; }) &&
      apart.getConstantTerm() % divisor != 0)
    return false;
  if (first.stride == 0 || second.stride == 0)
    return pin(first, second);
  if (first.dimension != second.dimension || first.stride * second.stride <= 0)
    return true;

  Distance &distance = result.distances[first.dimension];
  if (first.stride == second.stride && constant)
    return narrow(distance, *constant / first.stride, *constant / first.stride);

  // The second access trails where the first is ahead from the first index on,
  // and moves at least as fast.
  int64_t sign = first.stride > 0 ? 1 : -1;
  int64_t gain = (first.stride - second.stride) * sign;
  LinearForm lead = apart * sign + gain;
  if (gain == 0 && first.stride == sign)
    distance.symbolic = lead;
  if (gain >= 0 && isAtLeast(lead, 0))
    return narrow(distance, isAtLeast(lead, 1) ? 1 : 0, std::nullopt);
  if (gain <= 0 && isAtLeast(lead * -1, 0))
    return narrow(distance, std::nullopt, isAtLeast(lead * -1, 1) ? -1 : 0);
  return true;
}

bool SubscriptSolver::require(const Subscript &first, const Subscript &second) {
  if (!rangesMayMeet(first, second))
    return false;
  std::optional<Progression> a = getProgression(first);
  std::optional<Progression> b = getProgression(second);
  return !a || !b || narrowDistance(*a, *b);
}

/// Whether the accesses agree in every subscript that either has, and so stay
/// within the same element of some array.
static bool walkInStep(const Access &first, const Access &second) {
  unsigned varies = 0;
  for (auto [a, b] : llvm::zip(first.path, second.path)) {
    if (!(a == b))
      break;
    for (const Subscript &subscript : a.subscripts)
      varies |= subscript.position->getVariation();
  }
  // What follows the common steps must not be what tells the indices apart.
  auto restIsFixed = [&](const Access &access) {
    bool differs = false;
    const Access &other = &access == &first ? second : first;
    for (auto [depth, step] : llvm::enumerate(access.path)) {
      differs |= depth >= other.path.size() || !(step == other.path[depth]);
      if (differs && llvm::any_of(step.subscripts, [](const Subscript &s) {
            return !s.position || s.position->getVariation();
          }))
        return false;
    }
    return true;
  };
  return varies && !(varies & variesFreely) && restIsFixed(first) &&
         restIsFixed(second);
}

Dependence spruce::getDependence(const Access &first, const Access &second,
                                 llvm::ArrayRef<LinearForm> extents,
                                 bool isOneToOne) {
  if (!mayOverlap(first, second))
    return {};
  Dependence result{Dependence::Kind::Carried};
  result.distances.resize(extents.size());
  for (auto [extent, distance] : llvm::zip(extents, result.distances))
    if (extent == 1)
      distance = {0, 0, std::nullopt};

  bool isComparable = first.root.view && first.root.view == second.root.view;
  if (isComparable) {
    SubscriptSolver solver(extents, result);
    for (auto [a, b] : llvm::zip(first.path, second.path)) {
      if (a.kind != b.kind || a.subscripts.size() != b.subscripts.size())
        break;
      for (auto [x, y] : llvm::zip(a.subscripts, b.subscripts))
        if (!solver.require(x, y))
          return {};
    }
  }
  if (llvm::all_of(result.distances, std::mem_fn(&Distance::isZero)) ||
      (isComparable && isOneToOne && walkInStep(first, second)))
    return {Dependence::Kind::SameElement};

  result.reason = isComparable
                      ? "other elements of " + first.describe() + " are used"
                      : first.describe() + " may overlap " + second.describe();
  return result;
}
