//===- AtomicForms.h - What the statements of an ATOMIC construct do ------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPRUCE_DIRECTIVES_ATOMICFORMS_H
#define SPRUCE_DIRECTIVES_ATOMICFORMS_H

#include "../Walk/Nodes.h"

namespace spruce::seam {

/// Every form reads one variable, `atom`, perhaps gives it a function of that
/// value, and perhaps stores other functions of it.
struct AtomicForm {
  MaybeExpr atom;
  /// The atom gets the value `update` if `condition` holds, or is null.
  const SomeExpr *condition = nullptr, *update = nullptr;
  /// The variable that keeps the condition's value.
  const SomeExpr *outcome = nullptr;
  const Fortran::evaluate::Assignment *capture = nullptr;
  enum { Before, After, OnFailure } captures = Before;
};

/// Flang checks and lowers a construct that has no such form. Most are wrong.
std::optional<AtomicForm>
recognizeAtomic(const parser::OpenMPAtomicConstruct &construct);

} // namespace spruce::seam

#endif // SPRUCE_DIRECTIVES_ATOMICFORMS_H
