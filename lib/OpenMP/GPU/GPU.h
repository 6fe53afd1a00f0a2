//===- GPU.h - Lower OpenMP constructs for a GPU ----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPRUCE_OPENMP_GPU_GPU_H
#define SPRUCE_OPENMP_GPU_GPU_H

#include "../ReductionCopies.h"

namespace spruce::openmp::gpu {

/// How the threads of a kernel run. The values are stored in `modeAttribute`.
enum class Mode {
  /// One thread of each team runs the serial code, and wakes the others for
  /// each parallel region. Procedures are compiled for this mode, and suit
  /// SPMD.
  Generic,
  /// All threads run the serial code, which changes nothing that they share.
  SPMD,
  /// As SPMD, but nothing needs LLVM's runtime, so it is not started.
  Plain,
};

/// On a kernel.
constexpr llvm::StringLiteral modeAttribute = "spruce.gpu_mode";
/// On a region's argument that is the address of the kernel's own copy.
constexpr llvm::StringLiteral copiedAttribute = "spruce.copied";
/// On a worksharing loop that stands for its DISTRIBUTE too.
constexpr llvm::StringLiteral acrossTeamsAttribute = "spruce.across_teams";

/// Emits calls to runtime/gpu about the current team.
class Team {
public:
  Team(ModuleBuilder &builder, Mode mode) : builder(builder), mode(mode) {}

  mlir::Value isPlain(mlir::Location loc) const {
    return builder.createIntegerConstant(loc, builder.getI32Type(),
                                         mode == Mode::Plain);
  }
  mlir::Value getThread(mlir::Location loc) const {
    return builder.call(loc, "__spruce_gpu_thread", isPlain(loc),
                        builder.getI32Type());
  }
  mlir::Value getSize(mlir::Location loc) const {
    return builder.call(loc, "__spruce_gpu_threads", isPlain(loc),
                        builder.getI32Type());
  }
  void wait(mlir::Location loc) const {
    builder.callWithAnyEffect(loc, "__spruce_gpu_barrier", isPlain(loc));
  }
  /// Emits code that only the thread of that number runs.
  void onThread(mlir::Location loc, mlir::Value number,
                llvm::function_ref<void()> emit) const;
  void onFirstThread(mlir::Location loc,
                     llvm::function_ref<void()> emit) const {
    onThread(loc, builder.getInt(loc, 0), emit);
  }

  ModuleBuilder &builder;
  Mode mode;
};

/// Emits code that one thread of the device at a time runs, for each `name`.
void underLock(ModuleBuilder &builder, mlir::Location loc,
               const llvm::Twine &name, llvm::function_ref<void()> emit);

/// Whether all that `construct` reduces fits a word that atomics can change.
bool reducesOnlyWords(ModuleBuilder &builder, mlir::Operation *construct);

/// Every thread of the team must run this code.
void combineThreads(const Team &team, mlir::Location loc,
                    const Reductions &reductions);
/// In a mode other than generic, the team's part is its first thread's copy.
void combineTeams(const Team &team, mlir::Location loc,
                  const Reductions &reductions);

/// Starts a loop that stops before `end`, leaves the builder in its body, and
/// returns its index. Unlike `fir.do_loop`, it needs no division.
mlir::Value enterLoop(mlir::OpBuilder &builder, mlir::Location loc,
                      mlir::Value first, mlir::Value end, mlir::Value step);

/// Whether `loop` keeps its meaning only if one thread runs all of it.
bool needsOneThread(mlir::omp::WsloopOp loop);

/// Replaces `loop`, which has no PRIVATE clause, with each thread's part of it.
void lowerLoop(const Team &team, mlir::omp::WsloopOp loop);

/// In the LLVM dialect: calls a C function, and declares it on first use.
mlir::LLVM::CallOp callRoutine(mlir::OpBuilder &builder,
                               mlir::SymbolTable &symbols, mlir::Location loc,
                               llvm::StringRef name, mlir::ValueRange arguments,
                               mlir::Type result);

} // namespace spruce::openmp::gpu

#endif // SPRUCE_OPENMP_GPU_GPU_H
