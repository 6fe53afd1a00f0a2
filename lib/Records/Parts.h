//===- Parts.h - Free and duplicate the parts of records ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPRUCE_LIB_RECORDS_PARTS_H
#define SPRUCE_LIB_RECORDS_PARTS_H

#include "spruce/Support/CodeBuilder.h"

namespace spruce {

/// Whether code in `module` may use what is declared here.
bool canUseRecordRoutines(mlir::ModuleOp module);

/// Frees the allocatable parts of `count` contiguous objects of `type`, which
/// must need no finalization.
void emitFreeParts(CodeBuilder &builder, mlir::Type type, mlir::Value address,
                   mlir::Value count);
/// Makes a deep copy of objects whose bytes have been copied.
void emitDuplicateParts(CodeBuilder &builder, mlir::Type type,
                        mlir::Value address, mlir::Value count);

/// Runs `finish` in place of `call` if `isHandled`. Otherwise `afterRuntime`
/// follows the call, if that succeeds.
void guardRuntimeCall(CodeBuilder &builder, fir::CallOp call,
                      mlir::Value isHandled,
                      llvm::function_ref<void()> finish = nullptr,
                      llvm::function_ref<void()> afterRuntime = nullptr);

/// A contiguous object, as the routines of runtime/Embedded/Objects.cpp see it.
struct Described {
  /// `descriptor` is a box, or the address of one, of a known rank and type.
  Described(CodeBuilder &builder, mlir::Value descriptor);

  mlir::Value getData();
  /// Zero if it is not allocated.
  mlir::Value getCount();
  void freeParts();
  void duplicateParts();
  /// Frees it and its parts, if it is allocated.
  void free();

  CodeBuilder &builder;
  mlir::Type elementType;
  mlir::Value address, rank;
};

} // namespace spruce

#endif // SPRUCE_LIB_RECORDS_PARTS_H
