//===- Plan.h - One plan for each signature -------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A plan is plain data. Callers and callees read the same one, so they agree.
//
//===----------------------------------------------------------------------===//

#ifndef SPRUCE_ABI_PLAN_H
#define SPRUCE_ABI_PLAN_H

#include "mlir/IR/BuiltinAttributes.h"
#include "mlir/IR/BuiltinTypes.h"
#include "spruce/ABI/Classifier.h"
#include <optional>

namespace spruce::abi {

/// All that a plan depends on, besides the target.
struct Signature {
  mlir::FunctionType type;
  /// BIND(C), or part of a run-time library.
  bool isC = false;
  /// The argument through which an internal procedure reaches its host.
  std::optional<unsigned> hostLink;
};

struct ArgumentPlan {
  /// The dummy's type, or that of its address if its length is split off.
  mlir::Type type;
  Passing passing;
  /// Where its pieces start in the lowered signature.
  unsigned position = 0;
  /// The type of the length that is split off, if one is.
  mlir::Type lengthType;
  /// Where that length goes. C passes none: it is always 1.
  std::optional<unsigned> lengthPosition;

  unsigned getParameterCount() const {
    return passing.kind == Passing::Unchanged ? 1 : passing.pieces.size();
  }
};

/// A declaration takes the caller's side.
enum class Side { Caller, Callee };

struct Plan {
  Signature signature;
  mlir::FunctionType loweredType;
  llvm::SmallVector<ArgumentPlan, 0> arguments;
  /// A result InMemory has its address as the first parameter.
  Passing result;

  /// The attributes for the lowered parameters or results. `original`, which
  /// may be null, has those for the signature as it was.
  llvm::SmallVector<mlir::DictionaryAttr>
  getParameterAttributes(Side side, mlir::ArrayAttr original) const;
  llvm::SmallVector<mlir::DictionaryAttr>
  getResultAttributes(Side side, mlir::ArrayAttr original) const;

  bool changesNothing() const;
  bool usesMemory() const;
};

/// Makes each plan once, and starts the classifier only when one needs it.
class Planner {
public:
  Planner(Target target, bool splitCharacter, mlir::MLIRContext *context)
      : target(std::move(target)), splitCharacter(splitCharacter),
        context(context) {}

  /// The plan lives as long as the planner.
  llvm::Expected<const Plan &> getPlan(const Signature &signature);
  llvm::Expected<Classifier &> getClassifier();

private:
  ArgumentPlan splitOffLength(mlir::Type type) const;
  llvm::Error classify(Plan &plan);

  Target target;
  bool splitCharacter;
  mlir::MLIRContext *context;
  std::unique_ptr<Classifier> classifier;
  llvm::DenseMap<std::tuple<mlir::Type, int, int>, std::unique_ptr<Plan>> plans;
};

} // namespace spruce::abi

#endif // SPRUCE_ABI_PLAN_H
