//===- Bodies.h - Procedures, made ready for inlining ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPRUCE_LIB_CALLS_INLINE_BODIES_H
#define SPRUCE_LIB_CALLS_INLINE_BODIES_H

#include "spruce/Analysis/ModuleFacts.h"
#include "spruce/Support/CodeBuilder.h"

#include <map>

namespace spruce {

/// A procedure's code as one block, with no name or storage that ties it to a
/// frame of its own.
struct Body {
  /// What the terminator is given.
  enum class Result {
    /// A scalar, or nothing.
    Value,
    /// The fir.alloca of the result variable.
    Storage,
    /// The array that the function returns, as an expression.
    Expression,
  };

  mlir::Value getReturned() const {
    return mlir::func::FuncOp(code).front().back().getOperand(0);
  }

  mlir::func::FuncOp code;
  Result result = Result::Value;
  /// What only frees local storage, which an `Expression` may read, starts
  /// here.
  mlir::Operation *cleanup = nullptr;
  size_t size = 0;
  /// A debugger is to see it as a call still.
  bool keepsFrame = false;
  bool isPiecewise = false;
  /// It has a loop that is not part of an expression.
  bool hasDoLoops = false;
  /// It has any loop, or works on arrays that are too long for registers.
  bool hasLoops = false;
  bool hasArrayStatements = false;
  bool hasLocalArrays = false;
  /// Analyses take it to write anything.
  bool isOpaque = false;
};

/// Prepares each procedure once for each set of optional arguments. The bodies
/// lie in the module for as long as this object lives.
class Bodies {
public:
  /// `inlineCalls` is to inline what gains from it in a body, and to say
  /// whether all of that fits.
  Bodies(const ModuleFacts &facts, bool keepsFrames,
         std::function<bool(mlir::func::FuncOp)> inlineCalls)
      : keepsFrames(keepsFrames), inlineCalls(std::move(inlineCalls)),
        facts(facts) {}
  Bodies(const Bodies &) = delete;
  ~Bodies();

  /// Why `call` cannot be inlined; nothing if it can.
  llvm::StringRef findObstacle(fir::CallOp call);
  /// Null if there is an obstacle, or if the body turns out too long.
  const Body *get(fir::CallOp call);
  /// Keeps `procedure` as it is now for its callers, since it is about to grow.
  void keep(mlir::func::FuncOp procedure);

  const bool keepsFrames;
  const std::function<bool(mlir::func::FuncOp)> inlineCalls;

private:
  llvm::StringRef findObstacle(mlir::func::FuncOp procedure);

  const ModuleFacts &facts;
  llvm::DenseMap<mlir::Operation *, llvm::StringRef> obstacles;
  llvm::DenseMap<mlir::Operation *, mlir::OwningOpRef<mlir::func::FuncOp>> kept;
  using Presence = std::vector<std::optional<bool>>;
  std::map<std::pair<mlir::Operation *, Presence>, std::optional<Body>> bodies;
};

} // namespace spruce

#endif
