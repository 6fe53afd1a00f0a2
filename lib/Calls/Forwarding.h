//===- Forwarding.h - Read an expression, not its copy --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPRUCE_LIB_CALLS_FORWARDING_H
#define SPRUCE_LIB_CALLS_FORWARDING_H

#include "spruce/Analysis/MemoryAnalysis.h"
#include "spruce/Support/CodeBuilder.h"

namespace spruce {

/// The uses of an array, if they only read its shape and its elements:
/// directly, through sections, or under the names of inlined dummy arguments.
class ElementReads {
public:
  explicit ElementReads(const ModuleFacts &facts) : facts(facts) {}

  /// Adds the uses of `array`. Returns false if one of them does anything else.
  bool add(mlir::Value array);
  /// Has them all read `expression`, the array's value, instead. Without
  /// `lowerBounds`, those of the array are one.
  void forward(mlir::Value expression, mlir::ValueRange lowerBounds = {});
  /// Whether an assignment passes the lower bounds on to its left side.
  bool passesBoundsOn() const { return copiesBounds; }

private:
  bool addUses(mlir::Value view);
  bool addUse(mlir::OpOperand &use);
  bool regroups(mlir::Operation *view);
  Values getExtents(CodeBuilder &builder, mlir::Value view);
  Values getLowerBounds(CodeBuilder &builder, mlir::Value view);
  Values countFromOne(CodeBuilder &builder, mlir::Value view,
                      mlir::ValueRange subscripts);
  mlir::Value read(CodeBuilder &builder, mlir::Value view, Values indices);
  void forwardWhole(mlir::OpOperand &use);

  const ModuleFacts &facts;
  llvm::SmallVector<mlir::Value, 2> arrays;
  llvm::SmallVector<fir::LoadOp> loads;
  /// The elements that are records or strings, and so are read in place.
  llvm::SmallVector<hlfir::DesignateOp> elements;
  llvm::SmallVector<mlir::OpOperand *> wholeUses;
  llvm::SmallVector<fir::BoxDimsOp> inquiries;
  /// What leads to those, each after its operands.
  llvm::SmallVector<mlir::Operation *> views;
  llvm::SmallPtrSet<mlir::Operation *, 2> regroupings;
  bool copiesBounds = false;
  mlir::Value expression;
  Values lowerBounds;
};

/// The lower bounds that a shape or a shift gives, or else `rank` ones.
Values getOrigins(CodeBuilder &builder, mlir::Value shape, unsigned rank);

/// Whether `part` has subscripts and triplets, and selects nothing else.
bool isOnlySubscripted(hlfir::DesignateOp part);

/// The subscripts, in its base, of the element of `section` at `indices`.
Values getSubscriptsInBase(CodeBuilder &builder, hlfir::DesignateOp section,
                           mlir::ValueRange indices);

/// The constant length of a CHARACTER `type`; null for any other type.
mlir::Value getFixedLength(CodeBuilder &builder, mlir::Type type);

/// A scalar of constant size, which is private to a trip of any loop around it.
hlfir::Entity makeLocal(CodeBuilder &builder, mlir::Type type);

/// Gives an allocated array the bounds of `shape`, whose extents are its own.
void setBounds(CodeBuilder &builder, mlir::Value descriptor, mlir::Value shape);

/// Has `expression`, and those that it is made of, live until `end`.
void postponeDestruction(mlir::Value expression, mlir::Operation *end);

} // namespace spruce

#endif
