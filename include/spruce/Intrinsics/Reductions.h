//===- Reductions.h - What the reduction intrinsics have in common --------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPRUCE_INTRINSICS_REDUCTIONS_H
#define SPRUCE_INTRINSICS_REDUCTIONS_H

#include "spruce/Intrinsics/Intrinsic.h"
#include "spruce/Intrinsics/Reducer.h"

namespace spruce {

/// The entry for a function that reduces ARRAY, under MASK and along DIM. BACK,
/// if it is given, becomes the parameter, as an i1.
Intrinsic describeReduction(llvm::StringRef name,
                            decltype(Intrinsic::combine) combine);
/// The same, for a reducer that needs no more than the reduction.
template <typename Kind, auto... arguments>
Intrinsic describeReduction(llvm::StringRef name) {
  return describeReduction(
      name, [](const Reduction &reduction) -> std::unique_ptr<Reducer> {
        return std::make_unique<Kind>(reduction, arguments...);
      });
}

/// The expansion of such an entry. With `test`, what is reduced is its result
/// for each element, which may then be of any type.
mlir::Value
expandReduction(CodeBuilder &builder, IntrinsicOp op,
                llvm::function_ref<mlir::Value(mlir::Value)> test = nullptr);
/// Whether a spruce.reduce can take the elements of `array`. If not, this tells
/// the user.
bool canReduce(IntrinsicOp op, mlir::Value array);

/// The sum of `products`, or for logical ones whether any holds. Unless it is
/// `ordered`, it may run in lanes.
mlir::Value makeDotProduct(CodeBuilder &builder, mlir::Type type,
                           const Elements &products, bool ordered);

} // namespace spruce

#endif // SPRUCE_INTRINSICS_REDUCTIONS_H
