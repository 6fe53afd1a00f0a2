//===- Symbols.h - Names on which host and device agree -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPRUCE_LIB_OPENMP_SYMBOLS_H
#define SPRUCE_LIB_OPENMP_SYMBOLS_H

#include "flang/Optimizer/Dialect/FIROps.h"
#include "mlir/Dialect/OpenMP/OpenMPDialect.h"

namespace spruce::openmp {

/// The host's function that stands for a kernel, and the device's kernel.
constexpr llvm::StringLiteral kernelPrefix = "__spruce_kernel_";

/// Before the same name: the region's code, and what reads its arguments.
constexpr llvm::StringLiteral regionPrefix = "__spruce_region_";
constexpr llvm::StringLiteral unpackerPrefix = "__spruce_unpack_";

/// Before a variable's name: the pointer through which device code finds it.
constexpr llvm::StringLiteral linkPrefix = "__spruce_link_";

/// Before a variable's name: a symbol that exists if the variable is DECLARE
/// TARGET. Module files do not say, so other files ask the linker.
constexpr llvm::StringLiteral declaredPrefix = "__spruce_declared_";

/// On a target region that may print.
constexpr llvm::StringLiteral printsAttribute = "spruce.prints";

inline std::string getLinkName(fir::GlobalOp variable) {
  return (linkPrefix + variable.getSymName()).str();
}

inline std::string getDeclaredName(fir::GlobalOp variable) {
  return (declaredPrefix + variable.getSymName()).str();
}

constexpr llvm::StringLiteral declareTargetAttribute = "omp.declare_target";

inline mlir::omp::DeclareTargetAttr getDeclareTarget(mlir::Operation *symbol) {
  return symbol->getAttrOfType<mlir::omp::DeclareTargetAttr>(
      declareTargetAttribute);
}

inline bool isHostOnly(mlir::Operation *symbol) {
  mlir::omp::DeclareTargetAttr declared = getDeclareTarget(symbol);
  return declared && declared.getDeviceType().getValue() ==
                         mlir::omp::DeclareTargetDeviceType::host;
}

inline bool isDeclaredForDevice(mlir::Operation *symbol) {
  return getDeclareTarget(symbol) && !isHostOnly(symbol);
}

/// Whether `global` is a variable of the program's, not a constant or a table.
inline bool isVariable(fir::GlobalOp global) {
  return !global.getConstant() && !global.getSymName().contains('.') &&
         !global.getSymName().starts_with(linkPrefix);
}

/// Whether other files may name `variable`.
inline bool isExported(fir::GlobalOp variable) {
  return variable.getLinkName() != "internal";
}

inline mlir::omp::ClauseRequires getRequirements(mlir::ModuleOp module) {
  auto clauses =
      module->getAttrOfType<mlir::omp::ClauseRequiresAttr>("omp.requires");
  return clauses ? clauses.getValue() : mlir::omp::ClauseRequires::none;
}

} // namespace spruce::openmp

#endif // SPRUCE_LIB_OPENMP_SYMBOLS_H
