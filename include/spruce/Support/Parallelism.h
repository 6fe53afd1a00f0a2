//===- Parallelism.h - Code that may run in parallel ------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The passes that emit array statements give large ones a form whose trips are
// independent. lib/Parallel then sends those trips to threads or to a device.
//
//===----------------------------------------------------------------------===//

#ifndef SPRUCE_SUPPORT_PARALLELISM_H
#define SPRUCE_SUPPORT_PARALLELISM_H

#include "spruce/Support/CodeBuilder.h"

namespace spruce {

namespace marks {
/// On the module: what -fparallel asks for.
constexpr llvm::StringLiteral parallelism = "spruce.parallelism";
/// On a fir.if: its branches do the same, in parallel and in order.
constexpr llvm::StringLiteral ifLarge = "spruce.if_large";
/// On a nest in such a branch: each trip is an independent piece of work.
constexpr llvm::StringLiteral pieces = "spruce.pieces";
/// On a nest: it is a DO CONCURRENT with REDUCE.
constexpr llvm::StringLiteral reduces = "spruce.reduces";
/// On a memmove or a memset: each address stays in the string that it is from.
constexpr llvm::StringLiteral withinString = "spruce.within_string";
/// On a conversion that nothing uses: the statements that follow assign all of
/// its array before they read any.
constexpr llvm::StringLiteral overwritten = "spruce.overwritten";
} // namespace marks

enum class Workplace { Serial, Threads, Device };

/// What the options ask for.
struct ParallelRequest {
  /// The request for the code at `op`. That is serial inside an OpenMP
  /// construct.
  static ParallelRequest at(mlir::Operation *op);
  void attachTo(mlir::ModuleOp module) const;

  explicit operator bool() const { return place != Workplace::Serial; }
  int64_t getLeastWork() const;
  /// `usual`, or `least` if tests want the smallest statements shared.
  int64_t unlessForced(int64_t usual, int64_t least = 1) const {
    return forcedWork < 0 ? usual : least;
  }

  Workplace place = Workplace::Serial;
  /// Zero leaves the number to OpenMP's settings.
  int64_t threads = 0;
  /// Takes the place of the least work, unless it is negative.
  int64_t forcedWork = -1;
  bool keepsSumsInOrder = false;
};

/// The same, but serial inside an array expression, whose outer loops come
/// first.
ParallelRequest getStatementRequest(mlir::Operation *op);

/// Whether a statement that `builder` makes is to become a kernel.
inline bool isForDevice(CodeBuilder &builder) {
  return ParallelRequest::at(builder.getBlock()->getParentOp()).place ==
         Workplace::Device;
}

/// Tells the user where a statement runs, under -Rpass=spruce-parallel.
void tellParallel(mlir::Location loc, const llvm::Twine &text);
/// The same, and under -Rpass-missed=, for one that stays on one thread.
void tellSerial(mlir::Location loc, const llvm::Twine &reason);

/// The work of `op` itself, in the units of Tuning/Parallel.h.
int64_t getOwnWork(mlir::Operation *op);
/// The work of one run through the regions of `op`, as far as constants tell.
int64_t estimateTripWork(mlir::Operation *op);
/// `count * work`, which may wrap around for a loop that would never end.
mlir::Value scaleWork(CodeBuilder &builder, mlir::Value count,
                      mlir::Value work);

/// Builds both forms of some work, in a branch that is marked `ifLarge`. If
/// `isLarge` is the constant false, there is only the serial one.
Values chooseIfLarge(CodeBuilder &builder, mlir::Value isLarge,
                     mlir::TypeRange types,
                     llvm::function_ref<Values()> inParallel,
                     llvm::function_ref<Values()> inOrder);
void whenLarge(CodeBuilder &builder, mlir::Value isLarge,
               llvm::function_ref<void()> inParallel,
               llvm::function_ref<void()> inOrder);
/// Leaves only the serial form of each such branch inside `root`.
void keepSerialForms(mlir::Operation *root);

/// Some of the numbers from zero to a length.
struct Span {
  mlir::Value before, count;
};
/// Piece `number`, from zero, of `pieces` nearly equal ones, which start at
/// multiples of `grain`.
Span getPiece(CodeBuilder &builder, mlir::Value length, mlir::Value number,
              mlir::Value pieces, int64_t grain = 1);
/// How many pieces `work` is worth, of at most `most`, and at least one. It is
/// a power of two, and does not depend on the number of threads.
mlir::Value countPieces(CodeBuilder &builder, const ParallelRequest &request,
                        mlir::Value work, mlir::Value most);
/// A nest that is marked `pieces`, over the numbers from zero below `count`.
NestOp forEachPiece(CodeBuilder &builder, mlir::Value count,
                    llvm::function_ref<void(mlir::Value)> body);

/// How many threads would share a statement here.
mlir::Value countThreads(CodeBuilder &builder, const ParallelRequest &request);
/// Has `body` cover `length` at once or, if `work` is large, in a piece for
/// each thread. Its results must not depend on the cuts.
void shareSpans(CodeBuilder &builder, mlir::Value length, mlir::Value work,
                int64_t grain, llvm::function_ref<void(Span)> body);

} // namespace spruce

#endif // SPRUCE_SUPPORT_PARALLELISM_H
