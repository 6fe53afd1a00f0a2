//===- RuntimeIntrinsic.h - Intrinsics that arrive as calls ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// HLFIR has no operation for some intrinsic functions. Lowering calls the
// runtime for them, with descriptors of operands that it has put in memory.
//
//===----------------------------------------------------------------------===//

#ifndef SPRUCE_EMIT_RUNTIMEINTRINSIC_H
#define SPRUCE_EMIT_RUNTIMEINTRINSIC_H

#include "spruce/Analysis/Values.h"
#include "spruce/Emit/CodeBuilder.h"

namespace spruce {

/// The name of the runtime entry that `call` calls, without `_FortranA`.
llvm::StringRef getRuntimeName(fir::CallOp call);

/// The Fortran entity behind a descriptor that is passed to the runtime: the
/// expression, if it was stored only for that. Null if it is absent.
mlir::Value recoverOperand(mlir::Value descriptor);

/// Erases `op`, and what only served to prepare its operands.
void eraseWithPreparation(mlir::Operation *op);

/// A runtime call that allocates its result, through its first argument.
class AllocatedResult {
public:
  /// Fails unless the result is used just as lowering uses it.
  static std::optional<AllocatedResult> match(fir::CallOp call);

  /// That of an expression, or of a scalar number.
  mlir::Type getType() { return result.getType(); }
  /// Puts `value`, built before the call, in the result's place.
  void replace(mlir::Value value);

private:
  fir::CallOp call;
  fir::LoadOp descriptor;
  mlir::Value result;
};

} // namespace spruce

#endif // SPRUCE_EMIT_RUNTIMEINTRINSIC_H
