//===- Rewrites.h - The steps of scheduling a nest --------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPRUCE_LIB_LOOPS_NESTS_REWRITES_H
#define SPRUCE_LIB_LOOPS_NESTS_REWRITES_H

#include "Nests.h"

namespace spruce {

/// What each step is given. Where `choice` names a step, that is taken wherever
/// it is legal.
struct Scheduling {
  const ModuleFacts &facts;
  const CostModel &costs;
  PlanChoice choice;
};

/// The steps that must see a nest beside its neighbours, and so come before it
/// is shared: fusion, and the removal of work arrays.
void fuseBeforeSharing(mlir::Operation *root, const ModuleFacts &facts,
                       const CostModel &costs);

/// Replaces an inner loop of a few trips with copies of its body.
void unrollIfTiny(NestOp nest);

/// If an innermost `nest` adds up the terms of a matrix product, gives the
/// loops of that product a version that calls the kernel.
void recognizeProduct(NestOp nest, const Scheduling &scheduling);

/// If `nest` goes down the columns and the nests in it along the rows, gives it
/// a version in which one of its indices runs inside those. Returns whether it
/// did.
bool trySinking(NestOp nest, const Scheduling &scheduling);

/// Puts the indices of `nest` in memory order. Returns whether any moved.
bool tryReordering(NestOp nest, const Scheduling &scheduling);

/// Has `nest` run in tiles, if it goes along one array and across another.
void tileIfCrossing(NestOp nest, const Scheduling &scheduling);

/// Has several trips of the loops around an innermost `nest` share one run of
/// it. This may erase `nest` and those loops, with the other nests in them.
/// The innermost nests that are gone or done with join `settled`.
void jamAround(NestOp nest, const Scheduling &scheduling,
               llvm::DenseSet<mlir::Operation *> &settled);

/// Fuses neighbouring nests under `root`. With `keepsIndependence`, it ties no
/// trips together that threads could share.
void fuseNests(mlir::Operation *root, const Scheduling &scheduling,
               bool keepsIndependence = false);

/// Has the innermost loop of a DO nest run on through the next ones, wherever
/// its columns turn out to follow one another in memory. Returns whether it
/// may.
bool tryJoiningColumns(NestOp nest, const ModuleFacts &facts);

/// Whether the innermost index of `nest` carries nothing but scalars. With
/// `mayTest`, arrays that only may overlap are taken to be apart.
bool isVectorLoop(NestOp nest, const ModuleFacts &facts, bool mayTest = false);

/// Sets `vector` on an innermost `nest`, if need be behind a test.
void markForVectors(NestOp nest, const Scheduling &scheduling);

/// Within a trip of an innermost `nest`, uses the values that it has loaded or
/// stored in place of loading them again.
void forwardElements(NestOp nest, const ModuleFacts &facts);

/// The same from one trip to the next, if the loop is serial.
void carryElements(NestOp nest, const Scheduling &scheduling);

/// Erases the stores to each local array under `root` that nothing reads.
void contractArrays(mlir::Operation *root, const ModuleFacts &facts);

/// Computes the costly values of a serial loop ahead of it, in a vector loop.
void distribute(NestOp nest, const Scheduling &scheduling);

} // namespace spruce

#endif // SPRUCE_LIB_LOOPS_NESTS_REWRITES_H
