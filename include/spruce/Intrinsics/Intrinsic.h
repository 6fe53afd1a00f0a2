//===- Intrinsic.h - What Spruce knows of an intrinsic function -----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPRUCE_INTRINSICS_INTRINSIC_H
#define SPRUCE_INTRINSICS_INTRINSIC_H

#include "spruce/Support/Checker.h"

namespace spruce {

class Reducer;
struct Reduction;

/// What an expansion may ask, beyond its own arguments.
struct Expansion {
  const ModuleFacts &facts;
  bool usesBlas;
};

/// Only the name and the expansion are required. Each function is given a
/// builder that stands just before the reference.
struct Intrinsic {
  llvm::StringRef name;
  /// Effects: the arguments whose data it always reads, so that they must have
  /// storage. The others are optional, or give no more than a type.
  llvm::SmallVector<llvm::StringRef, 2> reads;
  /// The result. Null leaves the reference to Flang's runtime.
  mlir::Value (*expand)(CodeBuilder &, IntrinsicOp, const Expansion &);

  /// The result's extents, without computing the result.
  Values (*shape)(CodeBuilder &, IntrinsicOp) = nullptr;
  /// What -fcheck=bounds adds.
  void (*check)(Checker &, IntrinsicOp) = nullptr;
  /// For a reduction: what a spruce.reduce of this name does. Its operand is
  /// `array`, and is read only where `mask` holds.
  std::unique_ptr<Reducer> (*combine)(const Reduction &) = nullptr;
  /// A check that is made whatever the options.
  void (*guard)(Checker &, IntrinsicOp) = nullptr;
  /// The expansion looks for other intrinsics among its arguments, and so runs
  /// before theirs.
  bool expandsFirst = false;
};

/// Each file in a subfolder of lib/Intrinsics defines
/// `void intrinsics::addFILE(Registry &)`, which the build finds by that name.
using Registry = std::vector<Intrinsic>;

namespace intrinsics {
#define SPRUCE_INTRINSICS(File) void add##File(Registry &);
#include "spruce/Intrinsics/Files.def"
#undef SPRUCE_INTRINSICS
} // namespace intrinsics

/// Null if no file defines `name`.
const Intrinsic *findIntrinsic(llvm::StringRef name);
const Intrinsic &getIntrinsic(IntrinsicOp op);

// For shape rules and checks.

/// Goes by shape rules where it can, since a use of a result would keep that
/// from being computed in place.
Values getExtents(CodeBuilder &builder, mlir::Value array);
/// `extents` without dimension `dim`, which counts from one and may vary.
Values dropDimension(CodeBuilder &builder, mlir::ValueRange extents,
                     mlir::Value dim);
/// Whether `entity` is there, and an array of known rank.
bool hasShape(mlir::Value entity);
/// `role`, and the variable's name if it has one.
std::string describeOperand(mlir::Value entity, const llvm::Twine &role);
void requireExtents(Checker &builder, mlir::ValueRange extents,
                    const llvm::Twine &what, mlir::ValueRange expected,
                    const llvm::Twine &other);
/// Unless it is absent or a scalar, the argument `keyword` must have the shape
/// of `array`, less the dimension `dim` if that is given.
void checkConforms(Checker &builder, IntrinsicOp op, llvm::StringRef keyword,
                   mlir::Value array, mlir::Value dim = {});
/// DIM must be a dimension of ARRAY.
void checkDim(Checker &builder, IntrinsicOp op);
/// The last extent of the first argument must be the first of the second.
void checkFactors(Checker &builder, IntrinsicOp op);

// For expansions.

/// A remark that starts with the function's name.
void tellDecision(IntrinsicOp op, const llvm::Twine &text);
/// Says why `op` is left to the runtime, and returns null.
mlir::Value decline(IntrinsicOp op, const llvm::Twine &reason);

/// Whether the elements of the first argument can be copied as bytes. If not,
/// this tells the user.
bool isViewable(IntrinsicOp op, const Expansion &expansion);
/// The result of `op`, as an expression that only picks elements of its first
/// argument.
mlir::Value makeView(CodeBuilder &builder, IntrinsicOp op,
                     mlir::ValueRange extents,
                     CodeBuilder::ElementFunction element);
Values withoutIndex(mlir::ValueRange indices, unsigned dimension);
Values withIndex(mlir::ValueRange indices, unsigned dimension,
                 mlir::Value index);

} // namespace spruce

#endif // SPRUCE_INTRINSICS_INTRINSIC_H
