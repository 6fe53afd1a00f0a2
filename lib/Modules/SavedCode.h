//===- SavedCode.h - What saving and importing share ------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPRUCE_LIB_MODULES_SAVEDCODE_H
#define SPRUCE_LIB_MODULES_SAVEDCODE_H

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/LLVMIR/LLVMAttrs.h"
#include "spruce/Modules/Procedures.h"

namespace spruce {

/// One word of text, which depends on nothing but `symbol` itself.
std::string encodeSymbol(mlir::Operation *symbol);
/// Null if `code` cannot be read.
mlir::OwningOpRef<mlir::Operation *> decodeSymbol(llvm::StringRef code,
                                                  mlir::MLIRContext *context);

struct NeededSymbol {
  mlir::StringAttr name;
  /// Null if it describes a type, and need not exist.
  mlir::Operation *user;
};

/// All that must be in a module before `symbol` can be compiled there. That
/// leaves out the types of its arguments, which its callers have.
llvm::SmallVector<NeededSymbol> getNeededSymbols(mlir::Operation *symbol);

/// Those of `options` that matter to `body`.
std::string selectOptions(mlir::func::FuncOp body, const BodyOptions &options);
/// Whether `options` agree with those that were `selected` for a body.
bool haveOptions(const BodyOptions &options, llvm::StringRef selected);

mlir::LLVM::Linkage getLinkage(mlir::func::FuncOp procedure);
void setLinkage(mlir::func::FuncOp procedure, mlir::LLVM::Linkage linkage);
/// Whether other objects can call `procedure` by its name.
bool isLinkable(mlir::func::FuncOp procedure);
/// Leaves of a linkable `procedure` its declaration.
void dropBody(mlir::func::FuncOp procedure);

} // namespace spruce

#endif // SPRUCE_LIB_MODULES_SAVEDCODE_H
