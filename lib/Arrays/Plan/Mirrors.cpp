//===- Mirrors.cpp - Statements that exchange elements --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Mirrors.h"

using namespace spruce;

namespace {
/// A subscript as `offset + stride * index`, for the index of `dimension`.
struct Line {
  LinearForm offset;
  int64_t stride = 0;
  unsigned dimension = 0;
};
using Lines = llvm::SmallVector<Line, 3>;
} // namespace

static std::optional<Lines> getLines(const Access &access) {
  Lines lines;
  for (const PathStep &step : access.path)
    for (const Subscript &subscript : step.subscripts) {
      if (!subscript.position)
        return std::nullopt;
      Line &line = lines.emplace_back(Line{*subscript.position});
      for (auto [symbol, factor] : subscript.position->getTerms()) {
        if (!symbol->varies)
          continue;
        if (symbol->kind != Symbol::Kind::Index || line.stride != 0)
          return std::nullopt;
        line = {line.offset - LinearForm(symbol) * factor, factor,
                symbol->dimension};
      }
    }
  return lines;
}

/// The subscripts of the object that holds both `access` and `store`.
static std::optional<Lines> getCommonLines(Access access, const Access &store) {
  if (access.path.size() > store.path.size())
    access.path.truncate(store.path.size());
  auto isAlike = [](const PathStep &a, const PathStep &b) {
    return a.kind == b.kind && a.selector == b.selector &&
           a.subscripts.size() == b.subscripts.size();
  };
  if (!llvm::equal(access.path, store.path, isAlike))
    return std::nullopt;
  return getLines(access);
}

void spruce::requireZero(const LinearForm &form, Guard &guard) {
  for (int64_t sign : {1, -1}) {
    Guard::value_type clause = {{RuntimeTest::Kind::Positive, form * sign + 1}};
    if (!llvm::is_contained(guard, clause))
      guard.push_back(clause);
  }
}

bool spruce::findMirror(const Statement &statement,
                        llvm::ArrayRef<const StatementAccess *> uses,
                        StatementPlan &plan) {
  unsigned rank = statement.extents.size();
  std::optional<Lines> stored = getLines(statement.store);
  // Each index must pick a new element, even where it is masked off.
  if (!stored || !llvm::all_of(llvm::seq(rank), [&](unsigned d) {
        return llvm::any_of(*stored, [&](const Line &line) {
          return line.stride != 0 && line.dimension == d;
        });
      }))
    return false;

  // The first use proposes the mirror, and all are then held to it.
  std::optional<Lines> first = getCommonLines(*uses.front(), statement.store);
  if (!first)
    return false;
  llvm::SmallSetVector<unsigned, 2> reversed, exchanged;
  for (auto [to, from] : llvm::zip(*stored, *first)) {
    if (to.stride != 0 && to.stride == -from.stride)
      reversed.insert(to.dimension);
    if (to.stride != 0 && to.dimension != from.dimension)
      exchanged.insert(to.dimension);
  }
  if (reversed.empty() ? exchanged.size() != 2 : !exchanged.empty())
    return false;

  llvm::SmallVector<LinearForm> zeros;
  if (reversed.empty())
    zeros.push_back(statement.extents[exchanged[0]] -
                    statement.extents[exchanged[1]]);
  for (const StatementAccess *use : uses) {
    std::optional<Lines> used = getCommonLines(*use, statement.store);
    if (!used)
      return false;
    for (auto [own, from] : llvm::zip(*stored, *used)) {
      Line image = own;
      if (own.stride != 0 && reversed.contains(own.dimension)) {
        image.offset =
            own.offset +
            (assumePositive(statement.extents[own.dimension]) + 1) * own.stride;
        image.stride = -own.stride;
      } else if (own.stride != 0 && exchanged.contains(own.dimension)) {
        image.dimension = exchanged[own.dimension == exchanged[0]];
      }
      if (image.stride != from.stride || image.dimension != from.dimension)
        return false;
      zeros.push_back(image.offset - from.offset);
    }
  }

  Guard tests;
  for (const LinearForm &zero : zeros) {
    if (zero == 0)
      continue;
    if (zero.getIfConstant() || !isKnownBeforehand(zero))
      return false;
    requireZero(zero, tests);
  }
  plan.exchanges = std::move(tests);
  plan.isTransposed = reversed.empty();
  plan.dimensions = (plan.isTransposed ? exchanged : reversed).takeVector();
  llvm::sort(plan.dimensions);
  return true;
}
