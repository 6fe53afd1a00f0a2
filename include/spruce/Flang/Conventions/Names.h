//===- Names.h - What the names that Flang makes up mean ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPRUCE_FLANG_CONVENTIONS_NAMES_H
#define SPRUCE_FLANG_CONVENTIONS_NAMES_H

#include "flang/Optimizer/Dialect/FIROps.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"

namespace spruce::flang {

/// Whether lowering made `name` from a Fortran name, or for one of its own
/// symbols. That of a COMMON block or a BIND(C) entity is not mangled.
bool isMangled(llvm::StringRef name);
/// Whether `name` is a symbol of the compiler's own, such as a literal's.
bool isGenerated(llvm::StringRef name);
/// A name for what Spruce makes once for each type, and for `purpose`.
std::string makeGeneratedName(llvm::StringRef purpose, fir::RecordType type);
/// The name as the user wrote it, in lower case.
std::string getSourceName(llvm::StringRef name);
bool isMainProgram(llvm::StringRef name);

/// Whether `name` is that of a variable of a procedure or of the main program.
bool isLocalVariable(llvm::StringRef name);
/// Whether a BLOCK declares the variable.
bool isInBlock(llvm::StringRef name);
/// A key for the procedure itself, as a scope.
std::string getScope(mlir::func::FuncOp procedure);
/// The same key for the module or procedure that declares a variable.
llvm::StringRef getScopeOfVariable(llvm::StringRef name);
/// How many procedures a scope lies in, itself included.
size_t getScopeDepth(llvm::StringRef scope);
/// Whether `inner` is the procedure `outer`, or lies in it.
bool isWithinScope(llvm::StringRef inner, llvm::StringRef outer);

/// If `name` is that of the storage that ALLOCATE gives a variable, the
/// variable's name, which may be empty.
std::optional<llvm::StringRef> getAllocatedVariable(llvm::StringRef name);

/// What a temporary holds.
enum class Temporary {
  None,
  Constructor,
  /// A mask or a side of an assignment in WHERE or FORALL.
  SavedOperand,
  /// The storage for a function's result, and the variable that names it.
  ResultStorage,
  Result,
  /// The result of a routine of the runtime.
  IntrinsicResult,
  Other,
};
Temporary classifyTemporary(llvm::StringRef name);
llvm::StringRef getTemporaryName(Temporary kind = Temporary::Other);

/// Whether the global is one of the tables that describe a type.
bool isTypeTable(llvm::StringRef name);
/// The same, for the list of components, once names are fit for the assembler.
bool isComponentTable(llvm::StringRef name);
std::string getTypeTableName(fir::RecordType type);
/// The table of a type's final procedures and defined assignments.
std::string getSpecialProceduresName(fir::RecordType type);
/// Whether the global holds the default value of a type.
bool isDefaultValue(llvm::StringRef name);
/// Whether an omp.declare_mapper is the default one for its type.
bool isDefaultMapper(llvm::StringRef name);

enum class TypeFlag { NoInitialization, NoFinalization, NoDefinedAssignment };
/// Reads a flag from a type's main table. It is false if `table` is null.
bool hasTypeFlag(fir::GlobalOp table, TypeFlag flag);

/// The defined assignment in a table of special procedures that serves for a
/// scalar, or for an array's elements. Null if there is none.
mlir::SymbolRefAttr findAssignment(fir::GlobalOp table, bool isArray);

/// Whether an intrinsic module defines `type`.
bool isBuiltinType(fir::RecordType type);
/// Whether `type` stands for an IEEE flag, rounding mode or feature.
bool isEnvironmentType(fir::RecordType type);

} // namespace spruce::flang

#endif // SPRUCE_FLANG_CONVENTIONS_NAMES_H
