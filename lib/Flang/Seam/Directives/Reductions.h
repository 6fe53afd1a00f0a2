//===- Reductions.h - Reduction clauses, and TASKLOOP SIMD ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPRUCE_DIRECTIVES_REDUCTIONS_H
#define SPRUCE_DIRECTIVES_REDUCTIONS_H

#include "flang/Lower/AbstractConverter.h"
#include "flang/Parser/parse-tree.h"

namespace spruce::seam {

/// The statements of a DECLARE REDUCTION for one of its types.
struct ReductionStatements {
  const Fortran::parser::OmpStylizedInstance *combiner, *initializer;
};

/// Calls `resolve`, which resolves the names of `program`, and gives each item
/// of a reduction clause the declaration for its type.
void resolveWithReductions(Fortran::semantics::SemanticsContext &context,
                           Fortran::parser::Program &program,
                           llvm::function_ref<void()> resolve);

/// What a clause's identifier stands for, unless it is one of OpenMP's own.
const ReductionStatements *
findDeclaredReduction(const Fortran::semantics::Symbol &identifier);

/// The symbol of OMP_OUT, OMP_IN, OMP_PRIV or OMP_ORIG in `statement`.
Fortran::semantics::Symbol *
findSpecialVariable(const Fortran::parser::OmpStylizedInstance &statement,
                    llvm::StringRef name);

/// Has the symbol of `object` stand for the calling thread's copy of it in a
/// task reduction.
void bindTaskCopy(Fortran::lower::AbstractConverter &converter,
                  Fortran::semantics::SemanticsContext &context,
                  const Fortran::parser::OmpObject &object);

/// Calls `lower`, which lowers `construct`, with TASKLOOP SIMD and IN_REDUCTION
/// on TARGET put in terms that lowering has.
void lowerTaskingForms(Fortran::lower::AbstractConverter &converter,
                       Fortran::semantics::SemanticsContext &context,
                       const Fortran::parser::OpenMPConstruct &construct,
                       llvm::function_ref<void()> lower);

} // namespace spruce::seam

#endif // SPRUCE_DIRECTIVES_REDUCTIONS_H
