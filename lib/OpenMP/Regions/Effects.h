//===- Effects.h - What host code and target regions touch ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPRUCE_LIB_OPENMP_REGIONS_EFFECTS_H
#define SPRUCE_LIB_OPENMP_REGIONS_EFFECTS_H

#include "MapClauses.h"
#include "spruce/Analysis/MemoryAnalysis.h"

namespace spruce::openmp {

using Accesses = llvm::SmallVector<Access, 0>;

/// Applies the array optimizer's analysis to code with OpenMP constructs in it.
class Effects {
public:
  /// What an operation does on the host, and the constructs that it holds.
  struct Summary {
    /// The host's accesses, without inquiries.
    Accesses accesses;
    llvm::SmallVector<mlir::omp::TargetOp, 0> regions;
    /// The list items of its device constructs, target regions included.
    llvm::SmallVector<mlir::omp::MapInfoOp, 0> maps;
    /// The first operation that could notice what is on the device, and how.
    mlir::Operation *obstacle = nullptr;
    llvm::StringRef reason;
  };

  Effects(mlir::ModuleOp module, const ModuleFacts &facts);

  MemoryAnalysis &getMemory() { return memory; }

  const Summary &summarize(mlir::Operation *op);

  /// The accesses of a region in order, in terms of the host's variables and
  /// without subscripts.
  const Accesses &getRegionAccesses(mlir::omp::TargetOp target);

  /// The accesses of all that is in `region`, in order.
  Accesses getSubscriptedAccesses(mlir::Region &region);
  /// The same, without subscripts.
  Accesses getAccesses(mlir::Region &region);

  /// Whether `call` may run a construct or an OpenMP routine.
  bool mayUseOpenMP(fir::CallOp call) const {
    return !facts.callsRuntime(call) && facts.getSummary(call).usesOpenMP;
  }

  /// The memory that mapping `variable` may move.
  Accesses getFootprint(mlir::Value variable);

  /// Those of `accesses` that may touch the footprint of `variable`.
  Accesses select(llvm::ArrayRef<Access> accesses, mlir::Value variable);

  /// Whether a mapper of the user's may apply to some part of a `type`.
  bool hasUserMapper(mlir::Type type);

  /// What must move of `variable`, in the form of `movementAttribute`.
  mlir::Attribute getMovement(mlir::Value variable,
                              llvm::ArrayRef<Access> accesses);

private:
  void addAccesses(mlir::Operation *op, Accesses &list);
  void addToSummary(mlir::Operation *op, Summary &summary);

  const ModuleFacts &facts;
  MemoryAnalysis memory;
  llvm::DenseSet<mlir::Type> typesWithMappers;
  llvm::DenseMap<mlir::Operation *, std::unique_ptr<Summary>> summaries;
  llvm::DenseMap<mlir::Operation *, std::unique_ptr<Accesses>> regionAccesses;
};

/// Whether `access` only reads a descriptor, which the device never changes.
inline bool isInquiry(const Access &access) {
  return access.isDescriptor && !access.isWrite;
}

inline bool mayOverlapAny(const Access &access, llvm::ArrayRef<Access> others) {
  return llvm::any_of(
      others, [&](const Access &other) { return mayOverlap(access, other); });
}

} // namespace spruce::openmp

#endif // SPRUCE_LIB_OPENMP_REGIONS_EFFECTS_H
