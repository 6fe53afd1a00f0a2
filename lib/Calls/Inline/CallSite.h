//===- CallSite.h - Put a body in the place of a call ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPRUCE_LIB_CALLS_INLINE_CALLSITE_H
#define SPRUCE_LIB_CALLS_INLINE_CALLSITE_H

#include "Bodies.h"

namespace spruce {

/// A call, with the operations that take its result.
class CallSite {
public:
  /// Fails if `body` cannot stand there, or if the result is taken in a way
  /// that is not known.
  static std::optional<CallSite> match(fir::CallOp call, const Body &body,
                                       const ModuleFacts &facts);

  /// Whether an array result does nothing but get assigned.
  bool isOnlyAssigned() const;
  /// Erases the call. Returns the calls that the body brought with it.
  llvm::SmallVector<fir::CallOp> substitute();

private:
  CallSite(fir::CallOp call, const Body &body, const ModuleFacts &facts)
      : call(call), body(&body), facts(&facts) {}

  bool canStandHere() const;
  bool findReadersOfDescriptor();
  void copyCode(CodeBuilder &builder, mlir::Operation *first,
                mlir::Operation *end);
  void bindHostVariables();
  void mapResultStorage(CodeBuilder &builder);
  void replaceArray(CodeBuilder &builder);
  void replaceAllocatable(CodeBuilder &builder);

  fir::CallOp call;
  const Body *body;
  const ModuleFacts *facts;
  fir::SaveResultOp save;
  /// What holds the call and nothing else, if the result is an array.
  hlfir::EvaluateInMemoryOp array;
  /// For an allocatable result: the loads of its descriptor, and what frees it.
  llvm::SmallVector<fir::LoadOp> loads;
  fir::IfOp deallocation;
  mlir::IRMapping mapping;
  llvm::SmallVector<fir::CallOp> calls;
  llvm::SmallVector<hlfir::DeclareOp> dummies;
};

/// To analyses and to debuggers, `variable` is then none of the program's.
void makeNameless(hlfir::DeclareOp variable);

inline bool isHostVariable(hlfir::DeclareOp variable) {
  return mlir::cast<fir::FortranVariableOpInterface>(*variable).isHostAssoc();
}

} // namespace spruce

#endif
