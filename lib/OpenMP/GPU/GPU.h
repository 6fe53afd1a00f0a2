//===- GPU.h - Lower OpenMP constructs for a GPU --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPRUCE_LIB_OPENMP_GPU_GPU_H
#define SPRUCE_LIB_OPENMP_GPU_GPU_H

#include "../Regions/Copies.h"
#include "../Regions/Symbols.h"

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

/// On a kernel: its `Mode`.
constexpr llvm::StringLiteral modeAttribute = "spruce.gpu_mode";
/// On a worksharing loop that stands for its DISTRIBUTE too.
constexpr llvm::StringLiteral acrossTeamsAttribute = "spruce.across_teams";

/// Emits calls to runtime/gpu about the current team.
struct Team {
  mlir::Value isPlain() const {
    return builder.integer(builder.getI32Type(), mode == Mode::Plain);
  }
  mlir::Value getThread() const { return ask("__spruce_gpu_thread", 0); }
  mlir::Value getSize() const { return ask("__spruce_gpu_threads", 1); }
  void wait() const {
    if (!isAlone)
      builder.callOpaque("__spruce_gpu_barrier", isPlain());
  }
  /// Emits code that only the thread of that i32 `number` runs.
  void onThread(mlir::Value number, llvm::function_ref<void()> emit) const {
    builder.when(builder.equal(getThread(), number), emit);
  }
  void onFirstThread(llvm::function_ref<void()> emit) const {
    onThread(builder.integer(builder.getI32Type(), 0), emit);
  }

  CodeBuilder &builder;
  Mode mode;
  /// Whether the team is one thread, in a region that LLVM's runtime is not
  /// told of.
  bool isAlone = false;

private:
  mlir::Value ask(llvm::StringRef routine, int answerIfAlone) const {
    mlir::Type i32 = builder.getI32Type();
    return isAlone ? builder.integer(i32, answerIfAlone)
                   : builder.call(routine, isPlain(), i32);
  }
};

/// Whether `parallel`, which is in `function`, may get more than one thread.
/// Only a region's own code forks: a procedure's variables may be on any
/// caller's stack.
inline bool mayFork(mlir::omp::ParallelOp parallel, llvm::StringRef function) {
  return !parallel->getParentOfType<mlir::omp::ParallelOp>() &&
         (function.starts_with(regionPrefix) ||
          function.starts_with(unpackerPrefix));
}

/// Whether a GPU can run this function of C's library.
bool hasMathFunction(llvm::StringRef name);

/// Emits code that one thread of the device at a time runs, for each `name`.
void underLock(CodeBuilder &builder, const llvm::Twine &name,
               llvm::function_ref<void()> emit);

/// Whether each thread may have a variable of `type` on its stack.
bool fitsStack(CodeBuilder &builder, mlir::Type type);
/// Has the code of `function` use the descriptor of each private array as a
/// value, so that analyses see which storage it describes.
void forwardDescriptors(mlir::func::FuncOp function);
/// Moves those arrays to the stack, if they are small enough.
void placePrivateArrays(CodeBuilder &builder, mlir::func::FuncOp function);

/// Whether all that `construct` reduces fits the stack, and owns no memory.
bool hasSmallReductions(CodeBuilder &builder, mlir::Operation *construct);

/// Combines the threads' copies into the original. All the team must run this.
void combineThreads(const Team &team, const Reductions &reductions);
/// Combines the teams' copies. Unless the mode is generic, a team's copy is
/// that of its first thread.
void combineTeams(const Team &team, const Reductions &reductions);

/// Starts a loop that stops before `end`, leaves the builder in its body, and
/// returns its index. Unlike `fir.do_loop`, it needs no division.
mlir::Value enterLoop(CodeBuilder &builder, mlir::Value first, mlir::Value end,
                      mlir::Value step);

/// Whether `loop` keeps its meaning only if one thread runs all of it.
bool needsOneThread(mlir::omp::WsloopOp loop);

/// Replaces `loop`, which has no PRIVATE clause, with each thread's part of it.
void lowerLoop(const Team &team, mlir::omp::WsloopOp loop);

} // namespace spruce::openmp::gpu

#endif // SPRUCE_LIB_OPENMP_GPU_GPU_H
