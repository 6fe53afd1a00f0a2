//===- Procedures.h - What lowering does not keep -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPRUCE_DRIVER_PROCEDURES_H
#define SPRUCE_DRIVER_PROCEDURES_H

#include <functional>
#include <memory>
#include <set>
#include <string>
#include <vector>

namespace Fortran::semantics {
class SemanticsContext;
} // namespace Fortran::semantics

namespace mlir {
class Pass;
} // namespace mlir

namespace spruce {

/// `source` gives the job's symbols, or null if its input is not Fortran.
void setSemanticsSource(
    std::function<Fortran::semantics::SemanticsContext *()> source);

/// A pass that marks each func.func with what only its symbol tells: RECURSIVE,
/// and the INTENT(IN) arguments of a pure subroutine.
std::unique_ptr<mlir::Pass> createDescribeProcedures();

/// What the users of a module, or the descendants of a submodule, can call.
struct ModuleOutline {
  /// That of its file, less the suffix.
  std::string name;
  /// The mangled names of its own procedures.
  std::vector<std::string> procedures;
  /// The modules that have the others.
  std::set<std::string> passedOn;
};

/// The job's own modules, each after those that it uses.
std::vector<ModuleOutline> outlineModules();

} // namespace spruce

#endif // SPRUCE_DRIVER_PROCEDURES_H
