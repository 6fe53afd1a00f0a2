//===- ModuleFacts.h - What a whole file tells ----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPRUCE_ANALYSIS_MODULEFACTS_H
#define SPRUCE_ANALYSIS_MODULEFACTS_H

#include "flang/Optimizer/Dialect/FIROps.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/IR/BuiltinOps.h"
#include "llvm/ADT/SetVector.h"

namespace spruce {

/// What a procedure can read or write, beside its own arguments.
struct CallSummary {
  struct Reach {
    llvm::SetVector<mlir::StringAttr> globals;
    bool pointees = false;
    /// Every global, pointee and variable that an internal procedure uses.
    bool everything = false;

    /// Returns whether that added anything.
    bool include(const Reach &other);
  };

  /// What it reads or writes, and the part of that which it may write.
  Reach touched, written;
};

/// Facts about procedures, globals and types. They outlast the array passes'
/// rewrites, which change none of them.
class ModuleFacts {
public:
  explicit ModuleFacts(mlir::Operation *module);

  /// The procedure that `call` names, if it names one.
  mlir::func::FuncOp getCallee(fir::CallOp call) const;
  /// Whether `call` goes to Flang's runtime, the C library or an intrinsic.
  bool callsRuntime(fir::CallOp call) const;
  /// Null if the callee's body is not in this file.
  const CallSummary *getSummary(fir::CallOp call) const;

  fir::GlobalOp getGlobal(mlir::StringAttr name) const;
  /// Whether the host's variable of this name is in an EQUIVALENCE.
  bool isEquivalenced(mlir::StringAttr name) const {
    return equivalenced.contains(name);
  }

  /// Whether assignment of a `type` is no more than a copy of its bytes: it has
  /// no allocatable part, finalizer or defined assignment.
  bool isPlain(mlir::Type type) const;
  /// As `isPlain`, but allowing allocatable parts of such types.
  bool hasNoUserCode(mlir::Type type) const;
  /// As `hasNoUserCode`, but allowing defined assignment.
  bool needsNoFinalization(mlir::Type type) const;
  bool needsInitialization(mlir::Type type) const;

  /// Whether `variable = value` can be done by copying bytes, element by
  /// element.
  bool isPlainAssignment(mlir::Type variable, mlir::Type value) const;

private:
  void summarizeProcedures(mlir::ModuleOp module);
  fir::GlobalOp getTypeTable(fir::RecordType type) const;
  bool isSimple(mlir::Type type, bool asAssigned) const;

  llvm::DenseMap<mlir::StringAttr, mlir::Operation *> symbols;
  llvm::DenseMap<mlir::Operation *, CallSummary> summaries;
  llvm::DenseSet<mlir::StringAttr> equivalenced;
  mutable llvm::DenseMap<mlir::Type, bool> simple[2];
};

/// Those that call themselves, directly or within the file. Lowering does not
/// keep the RECURSIVE attribute.
llvm::DenseSet<mlir::Operation *>
findRecursiveProcedures(mlir::ModuleOp module);

} // namespace spruce

#endif // SPRUCE_ANALYSIS_MODULEFACTS_H
