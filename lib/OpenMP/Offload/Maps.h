//===- Maps.h - From map clauses to a map list ----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPRUCE_LIB_OPENMP_OFFLOAD_MAPS_H
#define SPRUCE_LIB_OPENMP_OFFLOAD_MAPS_H

#include "../Regions/MapClauses.h"

#include <map>

namespace spruce::openmp {

/// Builds each `runtime::Mapper` on first use. A null result means that the
/// objects move as one block. Types may be those of arrays or descriptors.
class Mappers {
public:
  explicit Mappers(CodeBuilder &builder);

  /// Selects the user's default mappers that `function` can see.
  void setScope(mlir::func::FuncOp function);

  /// The user's mapper that a clause names, or else the type's default.
  mlir::func::FuncOp get(mlir::Type type, mlir::FlatSymbolRefAttr name = {});

  /// The mapper that copies an object whole and follows its allocatable
  /// components, whatever the user declared for the type itself. `movement`, if
  /// given, says what the device needs of each component.
  mlir::func::FuncOp getStructural(mlir::Type type,
                                   mlir::ArrayAttr movement = {});

  /// Whether some list item could not be mapped. An error has been given.
  bool hasFailed = false;

private:
  struct Scope {
    llvm::DenseMap<mlir::Type, mlir::omp::DeclareMapperOp> userDefaults;
    llvm::DenseMap<std::pair<mlir::Type, mlir::Attribute>, mlir::func::FuncOp>
        structural;
    llvm::DenseMap<mlir::Operation *, mlir::func::FuncOp> users;
  };

  mlir::func::FuncOp getUsers(mlir::omp::DeclareMapperOp declaration);
  mlir::func::FuncOp startFunction(llvm::StringRef name);
  bool needsMapper(mlir::Type component);

  CodeBuilder &builder;
  llvm::SmallVector<mlir::omp::DeclareMapperOp> userDefaults;
  /// Procedures that see the same declarations share their mappers.
  std::map<std::vector<mlir::Operation *>, Scope> scopes;
  Scope *scope = nullptr;
};

/// Erases a construct or a map, and what was computed for it alone.
void eraseWithOperands(mlir::Operation *op);

/// The builder's position in the source, as libomptarget parses it.
mlir::Value describePosition(CodeBuilder &builder, llvm::StringRef first,
                             llvm::StringRef second);

/// Emits the calls that add list items to a `runtime::MapList`. Each method
/// that returns a value returns a witness, which stands for the mapped data.
class MapEmitter {
public:
  /// In a mapper, `object` is what it runs on, and `outerFlags` are the flags
  /// of the construct's list item.
  MapEmitter(CodeBuilder &builder, Mappers &mappers, mlir::Value maps,
             bool needsParents, mlir::Value object = {},
             mlir::Value outerFlags = {})
      : builder(builder), mappers(mappers), maps(maps),
        needsParents(needsParents), object(object), outerFlags(outerFlags) {}

  /// Maps a list item, with its members.
  mlir::Value emit(mlir::omp::MapInfoOp map);

  /// Maps nothing: the item is to be present already.
  mlir::Value lookUp(mlir::omp::MapInfoOp map);

  /// Maps all of `variable`. `mapper` may be null.
  mlir::Value emitWhole(mlir::Value variable, mlir::Value flags,
                        mlir::func::FuncOp mapper);

  /// Maps `variable` if `condition` holds, and returns null if not.
  mlir::Value emitIf(mlir::Value condition, mlir::Value variable);

private:
  mlir::Value describe(mlir::Value variable);
  mlir::Value getSection(mlir::omp::MapInfoOp map);
  mlir::Value getFlags(mlir::omp::MapInfoOp map);
  mlir::Value getPointerFlags(mlir::omp::MapInfoOp map, int64_t others);
  mlir::func::FuncOp getMapper(mlir::omp::MapInfoOp map);
  mlir::Value emitItem(mlir::Value variable, mlir::Value section,
                       mlir::Value flags, mlir::func::FuncOp mapper,
                       mlir::Value name);
  mlir::Value emitItem(mlir::omp::MapInfoOp map);
  mlir::Value emitMembers(mlir::omp::MapInfoOp parent);
  void attach(mlir::Value descriptor, mlir::Value witness,
              mlir::Value pointerFlags);
  void attachVariable(mlir::Value variable, mlir::Value witness,
                      mlir::omp::MapInfoOp map);

  CodeBuilder &builder;
  Mappers &mappers;
  mlir::Value maps;
  /// Whether code will reach a mapped component through its parent's copy.
  bool needsParents;
  mlir::Value object, outerFlags;
};

} // namespace spruce::openmp

#endif // SPRUCE_LIB_OPENMP_OFFLOAD_MAPS_H
