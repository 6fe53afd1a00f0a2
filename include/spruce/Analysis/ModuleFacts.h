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
#include "mlir/Pass/AnalysisManager.h"
#include "spruce/Analysis/CallSummaries.h"

namespace spruce {

/// Facts about procedures, globals and types, which passes get from
/// `getAnalysis`. Rewriting a procedure keeps its meaning, so they last until a
/// definition is added to the module, removed from it or renamed.
class ModuleFacts {
public:
  explicit ModuleFacts(mlir::Operation *module);

  bool isInvalidated(const mlir::AnalysisManager::PreservedAnalyses &) const;
  /// For a pass that gives procedures new effects. It takes hold afterwards.
  void invalidate() { isOutdated = true; }

  /// The procedure that `call` names, if it names one.
  mlir::func::FuncOp getCallee(fir::CallOp call) const;
  /// Whether `call` goes to Flang's runtime, the C library or an intrinsic.
  bool callsRuntime(fir::CallOp call) const;
  /// The worst that the call's interface allows, if the callee is not known.
  const CallSummary &getSummary(fir::CallOp call) const;
  const CallSummary &getSummary(mlir::func::FuncOp procedure) const;
  /// Whether `call` does nothing that its accesses do not show: it is PURE, or
  /// a mathematical function.
  bool isPureCall(fir::CallOp call) const;
  /// Whether `call` is certain to leave its argument `number` as it is.
  bool onlyReads(fir::CallOp call, unsigned number) const;

  fir::GlobalOp getGlobal(mlir::StringAttr name) const;
  /// Whether a pointer may be associated with some part of a global.
  bool isTarget(mlir::StringAttr global) const {
    return targets.contains(global);
  }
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
  mlir::Operation *lookUp(mlir::StringAttr name) const;
  void noteVariables();
  void summarizeProcedures();
  CallSummary summarizeBody(mlir::func::FuncOp procedure) const;
  const CallSummary *getSummaryOfInterface(fir::CallOp call) const;
  fir::GlobalOp getTypeTable(fir::RecordType type) const;
  bool isSimple(mlir::Type type, bool asAssigned) const;

  mlir::ModuleOp module;
  bool isOutdated = false;
  /// It takes in the declarations that passes add, when they are asked for.
  mutable llvm::DenseMap<mlir::StringAttr, mlir::Operation *> symbols;
  llvm::DenseMap<mlir::Operation *, CallSummary> summaries;
  llvm::DenseSet<mlir::StringAttr> equivalenced, targets;
  mutable llvm::DenseMap<mlir::Type, bool> simple[2];
};

} // namespace spruce

#endif // SPRUCE_ANALYSIS_MODULEFACTS_H
