//===- CostModel.h - What code costs on the target ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPRUCE_TUNING_COSTMODEL_H
#define SPRUCE_TUNING_COSTMODEL_H

#include "mlir/IR/BuiltinOps.h"
#include "mlir/Pass/AnalysisManager.h"
#include "spruce/Tuning/Tuning.h"

namespace spruce {

/// Answers from the vector width and the caches of a module's target, which
/// LLVM's description of the processor gives. Passes get it from `getAnalysis`.
class CostModel {
public:
  explicit CostModel(mlir::Operation *module)
      : module(llvm::cast<mlir::ModuleOp>(module)) {}
  bool isInvalidated(const mlir::AnalysisManager::PreservedAnalyses &) const {
    return false;
  }

  /// The side of a square tile, of which two fill half the first-level cache.
  int64_t getTileSize() const;
  /// How many partial results of a reduction stay in that cache.
  int64_t getStripLength() const;

  /// How many lines a loop may stride across, and find in that cache next time.
  int64_t getCrossingLength() const;

  /// How many vector registers there are.
  unsigned getRegisterCount() const { return getProcessor().registers; }

  /// What an access to `bytes` adds to each trip of an innermost loop, counted
  /// in loads. It moves by `stride` elements, or by whole columns across
  /// `dimensions` faster subscripts.
  double getAccessCost(int64_t bytes, std::optional<int64_t> stride,
                       unsigned dimensions) const;

private:
  struct Processor {
    int64_t vectorBytes = tuning::usualVectorBytes;
    int64_t lineBytes = tuning::usualLineBytes;
    int64_t cacheBytes = tuning::usualCacheBytes;
    unsigned registers = tuning::usualRegisters;
  };
  /// Asks LLVM on first use, since most files have no such question.
  const Processor &getProcessor() const;

  mlir::ModuleOp module;
  mutable std::optional<Processor> processor;
};

/// Lets tests force a plan wherever it is legal.
enum class PlanChoice {
  Cheapest,
  Temporary,
  Window,
  Guard,
  /// A DO nest runs in some other order than the source's.
  Reordered,
  /// DO nests are jammed, or go to the kernel for products.
  Jammed,
  /// Neighbouring nests are fused, loops are distributed, and elements are
  /// carried from trip to trip.
  Fused,
  /// A planted fault: a sweep's loops run the wrong way, and a DO nest's
  /// dependences are ignored.
  Flipped,
};

/// Gives an error, and nothing, for an unknown name.
std::optional<PlanChoice> parsePlanChoice(mlir::MLIRContext *context,
                                          llvm::StringRef name);

} // namespace spruce

#endif // SPRUCE_TUNING_COSTMODEL_H
