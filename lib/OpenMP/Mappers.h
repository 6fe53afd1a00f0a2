//===- Mappers.h - Functions that map one object --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPRUCE_LIB_OPENMP_MAPPERS_H
#define SPRUCE_LIB_OPENMP_MAPPERS_H

#include "Support.h"

#include <map>

namespace spruce::openmp {

/// Whether the program declares this mapper, and not lowering.
bool isUserMapper(mlir::omp::DeclareMapperOp declaration);

/// Builds each `runtime::Mapper` on first use. A null result means that the
/// objects move as one block. Types may be those of arrays or descriptors.
class Mappers {
public:
  explicit Mappers(ModuleBuilder &builder);

  /// Selects the user's default mappers that `function` can see.
  void setScope(mlir::func::FuncOp function);

  /// The user's mapper that a clause names, or else the type's default.
  mlir::func::FuncOp get(mlir::Type type, mlir::FlatSymbolRefAttr name = {});

  /// The mapper that copies an object whole and follows its allocatable
  /// components, whatever the user declared for the type itself. `movement`, if
  /// given, says what the device needs of each component.
  mlir::func::FuncOp getStructural(mlir::Type type,
                                   mlir::ArrayAttr movement = {});

  bool hasFailed() const { return failed; }

private:
  struct Scope {
    llvm::DenseMap<mlir::Type, mlir::omp::DeclareMapperOp> userDefaults;
    llvm::DenseMap<std::pair<mlir::Type, mlir::Attribute>, mlir::func::FuncOp>
        structural;
    llvm::DenseMap<mlir::Operation *, mlir::func::FuncOp> users;
  };

  mlir::func::FuncOp getUsers(mlir::omp::DeclareMapperOp declaration);
  mlir::func::FuncOp startFunction(mlir::Location loc, llvm::StringRef name);
  bool needsMapper(mlir::Type component);

  ModuleBuilder &builder;
  llvm::SmallVector<mlir::omp::DeclareMapperOp> userDefaults;
  /// Procedures that see the same declarations share their mappers.
  std::map<std::vector<mlir::Operation *>, Scope> scopes;
  Scope *scope = nullptr;
  bool failed = false;
};

} // namespace spruce::openmp

#endif // SPRUCE_LIB_OPENMP_MAPPERS_H
