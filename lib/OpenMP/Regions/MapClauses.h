//===- MapClauses.h - What a map clause names -----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPRUCE_LIB_OPENMP_REGIONS_MAPCLAUSES_H
#define SPRUCE_LIB_OPENMP_REGIONS_MAPCLAUSES_H

#include "Constructs.h"
#include "spruce/Runtime/Offload.h"

namespace spruce::openmp {

/// On an implicit map: what the device needs of the variable. The value is an
/// integer, with To if the variable is used and From if it is written, or else
/// an array with one such attribute for each component.
constexpr llvm::StringLiteral movementAttribute = "spruce.movement";

/// On an implicit map: its bounds, or else the whole array, are assigned before
/// anything is read.
constexpr llvm::StringLiteral overwrittenAttribute = "spruce.overwritten";

/// On an ENTER DATA that the compiler made. On the maps that this serves, the
/// value is the ENTER DATA's line.
constexpr llvm::StringLiteral hoistedAttribute = "spruce.hoisted";

/// On a map for an OpenACC clause, which follows no component and maps no
/// parent. The value has further `runtime::MapFlag`s.
constexpr llvm::StringLiteral openACCAttribute = "spruce.openacc";

/// The map that is a clause's `operand`, or null.
inline mlir::omp::MapInfoOp getMap(mlir::Value operand) {
  return operand.getDefiningOp<mlir::omp::MapInfoOp>();
}

/// To and From, for all the parts of a movement together.
int64_t getDirections(mlir::Attribute movement);

/// Whether a copy of the variable at `address` is as good as a map.
bool isSmall(mlir::Value address);

/// Whether the list item is a kernel argument, and no map is made for it.
bool travelsByValue(mlir::omp::MapInfoOp map);

/// Whether the list item has subscripts at its end.
bool isSection(mlir::omp::MapInfoOp map);

/// The descriptors that lead to a member, from the nearest to the variable's.
Values getDescriptorsOnPath(mlir::omp::MapInfoOp member);

/// The members that the program lists, without those that lowering adds for the
/// descriptors on a path.
llvm::SmallVector<mlir::omp::MapInfoOp>
getListedMembers(mlir::omp::MapInfoOp parent);

/// A TARGET DATA around `map` that maps the same variable whole.
mlir::Operation *findEnclosingData(mlir::omp::MapInfoOp map);

/// The variable that a map names: an address, or a descriptor of its data.
mlir::Value getMappedVariable(mlir::omp::MapInfoOp map);

bool mayBeAbsent(mlir::Value variable);

/// Whether the program declares this mapper, and not lowering.
bool isUserMapper(mlir::omp::DeclareMapperOp declaration);
/// The mangled name of a mapper's variable. Lowering's own mappers have none.
llvm::StringRef getMapperVariable(mlir::omp::DeclareMapperOp declaration);

} // namespace spruce::openmp

#endif // SPRUCE_LIB_OPENMP_REGIONS_MAPCLAUSES_H
