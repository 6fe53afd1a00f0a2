//===- Sites.h - The places where a signature occurs ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPRUCE_LIB_ABI_SITES_H
#define SPRUCE_LIB_ABI_SITES_H

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/IR/BuiltinOps.h"
#include "spruce/ABI/Plan.h"

namespace spruce::abi {

/// An operation, with the signature that it had when it was found.
struct Site {
  mlir::Operation *op;
  Signature signature;
};

/// Every procedure, call and procedure address in a module, including those in
/// initializers and OpenMP declarations. A direct call and an address follow
/// the convention of the procedure that they name.
struct Sites {
  explicit Sites(mlir::ModuleOp module);

  llvm::SmallVector<Site, 0> procedures;
  llvm::SmallVector<Site, 0> calls;
  llvm::SmallVector<Site, 0> addresses;
};

/// A call's actual arguments, without its callee or dispatch object.
mlir::OperandRange getArguments(mlir::Operation *call);
mlir::ArrayAttr getArgumentAttributes(mlir::Operation *call);
mlir::ArrayAttr getResultAttributes(mlir::Operation *call);

/// What differs between a call and the one that replaces it.
struct CallChanges {
  mlir::ValueRange arguments;
  mlir::TypeRange results;
  llvm::ArrayRef<mlir::DictionaryAttr> argumentAttributes;
  llvm::ArrayRef<mlir::DictionaryAttr> resultAttributes;
  /// Where an argument went, given its old position.
  llvm::function_ref<unsigned(unsigned)> getNewPosition;
};

/// Makes a call to the same procedure, with all other attributes of `call`.
mlir::Operation *recreateCall(mlir::OpBuilder &builder, mlir::Operation *call,
                              const CallChanges &changes);

/// Gives a procedure's address its new type. Users still see the old one; an
/// indirect call converts it again.
void retypeAddress(mlir::Operation *address, mlir::FunctionType type);

} // namespace spruce::abi

#endif // SPRUCE_LIB_ABI_SITES_H
