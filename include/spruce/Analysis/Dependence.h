//===- Dependence.h - When two accesses meet ------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPRUCE_ANALYSIS_DEPENDENCE_H
#define SPRUCE_ANALYSIS_DEPENDENCE_H

#include "spruce/Analysis/Access.h"

namespace spruce {

/// The values that one component of a distance vector can take.
struct Distance {
  std::optional<int64_t> least, greatest;
  /// Its one value, where only run time knows it.
  std::optional<LinearForm> symbolic;

  bool isZero() const { return least == 0 && greatest == 0; }
};

/// A condition that run time can check.
struct RuntimeTest {
  enum class Kind {
    /// `gap` is positive.
    Positive,
    /// The variables `first` and `second` share no byte.
    Disjoint,
    /// They have the same address and strides.
    Identical,
  };

  Kind kind;
  LinearForm gap = 0;
  mlir::Value first = {}, second = {};

  bool operator==(const RuntimeTest &other) const {
    return kind == other.kind && gap == other.gap && first == other.first &&
           second == other.second;
  }
};

struct Dependence {
  enum class Kind { Independent, SameElement, Carried };

  Kind kind = Kind::Independent;
  /// For each dimension, the index at which the second access touches an
  /// element less the index at which the first does.
  llvm::SmallVector<Distance, 0> distances = {};
  /// If any one of these holds, nothing is carried after all.
  llvm::SmallVector<RuntimeTest, 0> tests = {};
  /// Why something may be carried.
  std::string reason = {};
};

/// The dependence between two accesses whose indices run from one to `extents`.
/// `isOneToOne` promises that one of them names a new element at each
/// index, as the left side of an assignment must.
Dependence getDependence(const Access &first, const Access &second,
                         llvm::ArrayRef<LinearForm> extents, bool isOneToOne);

} // namespace spruce

#endif // SPRUCE_ANALYSIS_DEPENDENCE_H
