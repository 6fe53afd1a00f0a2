//===- Procedures.h - Procedures that cross files ---------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Bodies are saved as lowering leaves them. An imported one thus goes through
// the same passes as the procedures of the file that calls it.
//
//===----------------------------------------------------------------------===//

#ifndef SPRUCE_MODULES_PROCEDURES_H
#define SPRUCE_MODULES_PROCEDURES_H

#include "spruce/Modules/SavedData.h"
#include "llvm/ADT/ArrayRef.h"

namespace mlir {
class ModuleOp;
} // namespace mlir

namespace spruce {

class ModuleFacts;

/// The options of a compilation that change what a body does. Each is a list of
/// words, with commas between.
struct BodyOptions {
  /// These matter to every body.
  std::string general;
  /// These matter to one that computes with reals, or calls anything.
  std::string arithmetic;
  /// These matter to one that also has a sum, a product or a math function.
  std::string library;
};

struct SaveOptions {
  /// Null if only summaries are to be saved.
  const BodyOptions *bodies = nullptr;
  /// The object may become part of a shared library.
  bool mayBeShared = false;
};

/// What users of the procedures with these `names` need. Makes visible to other
/// objects each SAVE variable that a saved body uses.
SavedData saveProcedures(mlir::ModuleOp module, const ModuleFacts &facts,
                         llvm::ArrayRef<std::string> names,
                         const SaveOptions &options);

/// Gives each procedure that `module` calls, and that one of `sources` offers,
/// its summary; and its body too, if that was saved under the same `options`.
void importProcedures(mlir::ModuleOp module,
                      llvm::ArrayRef<const SavedData *> sources,
                      const BodyOptions *options);

/// Drops the imported bodies that nothing calls any more, or that are too large
/// for LLVM to inline.
void dropImportedBodies(mlir::ModuleOp module);

} // namespace spruce

#endif // SPRUCE_MODULES_PROCEDURES_H
