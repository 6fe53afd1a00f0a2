//===- Compute.h - A compute construct, and its plan ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A construct has one gang. Its threads, which stand for workers and vector
// lanes alike, share each outermost loop that is independent, and wait for each
// other after it. One thread runs the rest.
//
//===----------------------------------------------------------------------===//

#ifndef SPRUCE_LIB_OPENACC_COMPUTE_H
#define SPRUCE_LIB_OPENACC_COMPUTE_H

#include "Reductions.h"
#include "spruce/Analysis/ModuleFacts.h"

namespace spruce::openacc {

/// What a directive, or the lack of one, says of a `fir.do_loop`.
struct LoopClauses {
  enum class Mode { Sequential, Automatic, Independent };

  Mode mode = Mode::Sequential;
  /// Whether gangs may share it. What is private to a gang is shared by the
  /// iterations of any other loop.
  bool isGang = true;
  /// Whether COLLAPSE or TILE joins it to the loop around it.
  bool isCollapsed = false;
  Reductions reductions = {};
};

/// A construct whose code has moved into a TARGET DATA with its data clauses.
struct Compute {
  enum class Kind { Parallel, Kernels, Serial };

  Kind kind;
  mlir::omp::TargetDataOp data = {};
  /// DEFAULT(PRESENT) and NUM_GANGS(1).
  bool requiresPresence = false, hasOneGang = false;
  /// The variables that a visible data clause names, and those of them that are
  /// in DEVICEPTR and in NO_CREATE.
  llvm::DenseSet<mlir::Operation *> listed = {}, onDevice = {}, uncreated = {};
  /// The copies for PRIVATE and its kin, and the originals of those in loops.
  llvm::DenseSet<mlir::Operation *> copies = {}, molds = {};
  Reductions reductions = {};
  llvm::DenseMap<mlir::Operation *, LoopClauses> loops{0};
};

/// A scalar of which each thread needs a copy.
struct ThreadScalar {
  Variable variable;
  /// Whether the copy starts with the variable's value.
  bool keepsValue = false;
  /// Which threads give the variable their copy's value at the end.
  enum class Writers { None, LastTrip, Assigners } writers = Writers::None;
  llvm::SmallVector<mlir::Operation *, 2> assignments = {};
};

/// Perfectly nested loops whose iterations threads share.
struct SharedNest {
  llvm::SmallVector<fir::DoLoopOp, 2> loops;
  Reductions reductions = {};
  llvm::SmallVector<ThreadScalar, 2> scalars = {};
  /// The other variables of which each thread needs a copy.
  llvm::SmallVector<Variable, 0> aggregates = {};
};

struct Plan {
  llvm::SmallVector<SharedNest, 0> nests;
  /// The outermost loops that might have been shared, and why each is not.
  llvm::SmallVector<std::pair<mlir::Location, std::string>, 0> missed;
  /// The scalars whose values do not go back to the host.
  llvm::DenseSet<mlir::Operation *> ownScalars;
};

/// Never changes IR. A GPU needs all the iterations that it can get, whereas a
/// CPU keeps an inner loop for its vectors.
Plan planCompute(const Compute &compute, const ModuleFacts &facts, bool forGPU);

/// The store of the DO variable that starts each trip, if `loop` is a DO loop.
fir::StoreOp getIndexStore(fir::DoLoopOp loop);

/// Replaces the loops with OpenMP's, among teams too if `usesTeams`.
void shareNest(CodeBuilder &builder, const SharedNest &nest, bool usesTeams);

/// Cuts the construct into target regions, and carries out the plan.
mlir::LogicalResult emitKernels(CodeBuilder &builder, const Compute &compute,
                                const Plan &plan, bool forGPU);

/// A map of `variable` that follows no component. `more` are further
/// `runtime::MapFlag`s.
mlir::omp::MapInfoOp makeMap(CodeBuilder &builder, mlir::Value variable,
                             llvm::StringRef name,
                             mlir::omp::ClauseMapFlags flags,
                             mlir::ValueRange bounds = {}, int64_t more = 0);
/// Adds a map of all of `variable` to the construct's TARGET DATA.
void addMap(CodeBuilder &builder, const Compute &compute, Variable variable,
            mlir::omp::ClauseMapFlags flags);

} // namespace spruce::openacc

#endif // SPRUCE_LIB_OPENACC_COMPUTE_H
