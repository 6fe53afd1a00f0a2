//===- Maps.h - From map clauses to a map list ----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPRUCE_LIB_OPENMP_MAPS_H
#define SPRUCE_LIB_OPENMP_MAPS_H

#include "Support.h"
#include "spruce/Runtime/Offload.h"

namespace spruce::openmp {

class Mappers;

/// On an implicit map: what the device needs of the variable. It is an integer,
/// with To if it is used and From if it is written, or else an array with one
/// such attribute for each component.
constexpr llvm::StringLiteral movementAttribute = "spruce.movement";

/// On an implicit map: its bounds, or else the whole array, are assigned before
/// anything is read.
constexpr llvm::StringLiteral overwrittenAttribute = "spruce.overwritten";

/// On an ENTER DATA that the compiler made, and with its line on the maps that
/// it serves.
constexpr llvm::StringLiteral hoistedAttribute = "spruce.hoisted";

/// To and From, for all the parts of a movement together.
std::int64_t getDirections(mlir::Attribute movement);

/// Whether a copy of the variable at `address` is as good as a map.
bool isSmall(mlir::Value address);

/// Whether the list item is a kernel argument, and no map is made for it.
bool travelsByValue(mlir::omp::MapInfoOp map);

/// Whether the list item has subscripts at its end.
bool isSection(mlir::omp::MapInfoOp map);

/// Whether lowering added `map` for a descriptor that leads to a list item.
bool isOnPathToMember(mlir::omp::MapInfoOp map);

/// A TARGET DATA around `map` that maps the same variable whole.
mlir::Operation *findEnclosingData(mlir::omp::MapInfoOp map);

/// The variable that a map names: an address, or a descriptor of its data.
mlir::Value getMappedVariable(mlir::omp::MapInfoOp map);

bool mayBeAbsent(mlir::Value variable);

/// A position in the source, as libomptarget parses it.
mlir::Value describePosition(ModuleBuilder &builder, mlir::Location loc,
                             llvm::StringRef first, llvm::StringRef second);

/// Emits the calls that add list items to a `runtime::MapList`. Each method
/// that returns a value returns a witness, which stands for the mapped data.
class MapEmitter {
public:
  /// In a construct.
  MapEmitter(ModuleBuilder &builder, Mappers &mappers, mlir::Value maps,
             runtime::Construct construct)
      : builder(builder), mappers(mappers), maps(maps),
        needsParents(construct == runtime::Construct::Target) {}

  /// In the mapper that runs on `object`, for a list item with `outerFlags`.
  MapEmitter(ModuleBuilder &builder, Mappers &mappers, mlir::Value maps,
             mlir::Value object, mlir::Value outerFlags)
      : builder(builder), mappers(mappers), maps(maps), needsParents(true),
        object(object), outerFlags(outerFlags) {}

  /// Maps a list item, with its members.
  mlir::Value emit(mlir::omp::MapInfoOp map);

  /// Maps nothing: the item is to be present already.
  mlir::Value lookUp(mlir::omp::MapInfoOp map);

  /// Maps all of `variable`. `mapper` may be null.
  mlir::Value emitWhole(mlir::Location loc, mlir::Value variable,
                        mlir::Value flags, mlir::func::FuncOp mapper);

  /// Maps `variable` if `condition` holds, and returns null if not.
  mlir::Value emitIf(mlir::Location loc, mlir::Value condition,
                     mlir::Value variable);

  /// Whether a list item was beyond this class. An error has been given.
  bool hasFailed() const { return failed; }

private:
  mlir::Value describe(mlir::Location loc, mlir::Value variable);
  mlir::Value getSection(mlir::omp::MapInfoOp map, mlir::Value variable);
  mlir::Value getFlags(mlir::omp::MapInfoOp map);
  mlir::Value getPointerFlags(mlir::omp::MapInfoOp map, std::int64_t others);
  mlir::func::FuncOp getMapper(mlir::omp::MapInfoOp map);
  mlir::Value emitItem(mlir::Location loc, mlir::Value variable,
                       mlir::Value section, mlir::Value flags,
                       mlir::func::FuncOp mapper, mlir::Value name);
  mlir::Value emitItem(mlir::omp::MapInfoOp map);
  mlir::Value emitMembers(mlir::omp::MapInfoOp parent);
  void attach(mlir::Location loc, mlir::Value descriptor, mlir::Value witness,
              mlir::Value pointerFlags);
  void attachVariable(mlir::Location loc, mlir::Value variable,
                      mlir::Value witness, mlir::omp::MapInfoOp map);

  ModuleBuilder &builder;
  Mappers &mappers;
  mlir::Value maps;
  /// Whether code will reach a mapped component through its parent's copy.
  bool needsParents;
  mlir::Value object, outerFlags;
  bool failed = false;
};

} // namespace spruce::openmp

#endif // SPRUCE_LIB_OPENMP_MAPS_H
