//===- Constructs.h - Inspecting and building constructs ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPRUCE_LIB_OPENMP_REGIONS_CONSTRUCTS_H
#define SPRUCE_LIB_OPENMP_REGIONS_CONSTRUCTS_H

#include "spruce/Support/Recipes.h"

namespace spruce::openmp {

/// A position in the source. The fields that a location lacks are empty.
struct Place {
  llvm::StringRef file = "";
  unsigned line = 0, column = 0;
};
Place getPlace(mlir::Location location);

/// The clauses for whose operands `construct` has arguments in its region.
inline auto getClauses(mlir::Operation *construct) {
  return llvm::cast<mlir::omp::BlockArgOpenMPOpInterface>(construct);
}

bool isAtomic(mlir::Operation *op);

/// The TEAMS directly in a target region, or null.
mlir::omp::TeamsOp getLeague(mlir::Region &region);
/// The PARALLEL directly in a region or its TEAMS, if there is no other.
mlir::omp::ParallelOp getSoleParallel(mlir::Region &region);

/// The fixed-size stack slots that are made outside `op` and used only in it.
/// Lowering puts the temporaries of a statement at the start of the procedure.
llvm::SetVector<mlir::Operation *> getHoistedTemporaries(mlir::Operation *op);

/// Gives a construct its block and terminator, and leaves the builder there.
mlir::Block *enterConstruct(CodeBuilder &builder, mlir::Operation *op,
                            mlir::TypeRange arguments = {});
/// Runs `emit` at each way out of a construct.
void atExits(CodeBuilder &builder, mlir::Operation *construct,
             llvm::function_ref<void()> emit);
/// Moves the code of a construct to the insertion point, and erases the rest.
void inlineConstruct(CodeBuilder &builder, mlir::Operation *construct,
                     mlir::ValueRange arguments = {});
/// Ends with `Exit`s a construct's code, which has moved into `holder`.
template <typename Exit>
void replaceExits(CodeBuilder &builder, mlir::Region &holder) {
  for (auto exit : llvm::to_vector(holder.getOps<mlir::omp::TerminatorOp>())) {
    builder.moveTo(exit);
    builder.make<Exit>(mlir::ValueRange());
    exit.erase();
  }
}

} // namespace spruce::openmp

#endif // SPRUCE_LIB_OPENMP_REGIONS_CONSTRUCTS_H
