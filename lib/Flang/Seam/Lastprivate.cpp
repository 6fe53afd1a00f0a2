//===- Lastprivate.cpp - LASTPRIVATE on DISTRIBUTE ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Wrap.h"
#include "mlir/Dialect/OpenMP/OpenMPDialect.h"

using namespace mlir;

/// Lowering's DataSharingProcessor has no installed header.
using CopyOut = void(void *processor, Operation *construct, bool isLoop);
SPRUCE_WRAP(CopyOut, flangsCopyOut, copyOutOfAnyLoop,
            "_ZN7Fortran5lower3omp20DataSharingProcessor12processStep2EPN4mlir9"
            "OperationEb");

/// Lowering copies out in the last iteration by the source's bounds, which is
/// right for DISTRIBUTE too. But it does so only if it is shown a DO or a SIMD.
void copyOutOfAnyLoop(void *processor, Operation *construct, bool isLoop) {
  // A PARALLEL has nothing to copy out, and its recipes free its copies. That
  // of DISTRIBUTE PARALLEL DO comes here too, before its loop exists.
  if (isa<omp::ParallelOp>(construct))
    return;
  auto distribute = dyn_cast<omp::DistributeOp>(construct);
  if (!distribute)
    return flangsCopyOut(processor, construct, isLoop);
  Operation *inner = &distribute.getRegion().front().front();
  OpBuilder builder(inner);
  auto shown =
      omp::SimdOp::create(builder, distribute.getLoc(), omp::SimdOperands());
  Block *body = builder.createBlock(&shown.getRegion());
  inner->moveBefore(body, body->end());
  flangsCopyOut(processor, shown, isLoop);
  inner->moveBefore(shown);
  shown.erase();
}
