//===- CallSummaries.h - What calls may do --------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPRUCE_ANALYSIS_CALLSUMMARIES_H
#define SPRUCE_ANALYSIS_CALLSUMMARIES_H

#include "mlir/IR/Operation.h"
#include "spruce/Dialect/Marks.h"
#include "llvm/ADT/SetVector.h"

namespace spruce {

/// What a procedure may do, beside using its own arguments.
struct CallSummary {
  struct Reach {
    llvm::SetVector<mlir::StringAttr> globals;
    bool pointees = false;
    /// Every global, pointee and variable that an internal procedure uses.
    bool everything = false;

    /// Returns whether that added anything.
    bool include(const Reach &other);
  };

  /// What it reads or writes, and the part of that which it may write.
  Reach touched, written;
  /// It may run an OpenMP construct or routine.
  bool usesOpenMP = false;
  /// It may wait for other threads, and so bring in their stores.
  bool synchronizes = false;
  /// A call of it may start while another is under way, in the same thread.
  bool isRecursive = false;
};

/// One word, for `marks::summary`. It is empty if anything may happen.
std::string printSummary(const CallSummary &summary);

/// Whether `op` itself, apart from what it calls, may wait for other threads.
bool synchronizes(mlir::Operation *op);

} // namespace spruce

#endif // SPRUCE_ANALYSIS_CALLSUMMARIES_H
