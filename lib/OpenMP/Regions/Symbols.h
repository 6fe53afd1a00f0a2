//===- Symbols.h - Names on which host and device agree -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPRUCE_LIB_OPENMP_REGIONS_SYMBOLS_H
#define SPRUCE_LIB_OPENMP_REGIONS_SYMBOLS_H

#include "spruce/Flang/Conventions/Names.h"
#include "spruce/Support/CodeBuilder.h"

namespace spruce::openmp {

/// The host's function that stands for a kernel, and the device's kernel.
constexpr llvm::StringLiteral kernelPrefix = "__spruce_kernel_";

/// The function with a region's code, and the one that reads its arguments.
constexpr llvm::StringLiteral regionPrefix = "__spruce_region_";
constexpr llvm::StringLiteral unpackerPrefix = "__spruce_unpack_";

/// Before a variable's name: the pointer through which device code finds it.
constexpr llvm::StringLiteral linkPrefix = "__spruce_link_";

/// Before a variable's name: a symbol that exists if the variable is DECLARE
/// TARGET. Module files do not say, so other files ask the linker.
constexpr llvm::StringLiteral declaredPrefix = "__spruce_declared_";

/// On a region's argument that is the address of the GPU kernel's own copy.
constexpr llvm::StringLiteral copiedAttribute = "spruce.copied";
/// On a target region that may print.
constexpr llvm::StringLiteral printsAttribute = "spruce.prints";

inline std::string getLinkName(fir::GlobalOp variable) {
  return (linkPrefix + variable.getSymName()).str();
}

/// The address of a symbol that may be in no object, and is null then.
inline mlir::Value addressOfOptional(CodeBuilder &builder,
                                     llvm::StringRef name) {
  namespace LLVM = mlir::LLVM;
  if (auto defined = builder.symbols->lookup<fir::GlobalOp>(name))
    return builder.toAddress(builder.addressOf(defined));
  auto weak = builder.symbols->lookup<LLVM::GlobalOp>(name);
  if (!weak)
    weak = builder.makeSymbol<LLVM::GlobalOp>(
        builder.getI64Type(), /*isConstant=*/false, LLVM::Linkage::ExternWeak,
        name, mlir::Attribute());
  return builder.toAddress(builder.make<LLVM::AddressOfOp>(weak));
}

/// Tests at run time whether some file makes `variable` DECLARE TARGET.
inline mlir::Value testDeclared(CodeBuilder &builder, fir::GlobalOp variable) {
  std::string name = (declaredPrefix + variable.getSymName()).str();
  return builder.isNotNull(addressOfOptional(builder, name));
}

/// The static variable whose storage holds the variable at `address`, if any.
inline fir::GlobalOp getGlobal(CodeBuilder &builder, mlir::Value address) {
  mlir::StringAttr name = getGlobalName(address);
  return name ? builder.symbols->lookup<fir::GlobalOp>(name) : nullptr;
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
  return !global.getConstant() && !flang::isTypeTable(global.getSymName()) &&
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

inline bool hasUnifiedMemory(mlir::ModuleOp module) {
  return bitEnumContainsAny(getRequirements(module),
                            mlir::omp::ClauseRequires::unified_shared_memory);
}

/// Whether the host's module is compiled with -fopenmp-targets.
inline bool hasOffloadTargets(mlir::ModuleOp module) {
  auto triples = module->getAttrOfType<mlir::ArrayAttr>("omp.target_triples");
  return triples && !triples.empty();
}

inline bool isForGPU(mlir::ModuleOp module) {
  return fir::getTargetTriple(module).isGPU();
}

/// Drops the declarations that lowering makes of variables merely in scope.
inline void eraseWithUsers(mlir::Operation *op) {
  while (!op->use_empty())
    eraseWithUsers(*op->user_begin());
  op->erase();
}

} // namespace spruce::openmp

#endif // SPRUCE_LIB_OPENMP_REGIONS_SYMBOLS_H
