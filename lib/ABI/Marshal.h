//===- Marshal.h - Between a value and the pieces it travels in -----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPRUCE_LIB_ABI_MARSHAL_H
#define SPRUCE_LIB_ABI_MARSHAL_H

#include "flang/Optimizer/Builder/FIRBuilder.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "spruce/ABI/Classifier.h"

namespace spruce::abi {

/// Emits both directions of a Passing at the builder's insertion point.
class Marshaller {
public:
  Marshaller(fir::FirOpBuilder &builder, mlir::Location loc)
      : builder(builder), loc(loc) {}

  /// The pieces that carry `value`.
  llvm::SmallVector<mlir::Value> send(mlir::Value value,
                                      const Passing &passing);

  /// Replaces the uses of `value` with what `pieces` carry.
  void receive(mlir::Value value, const Passing &passing,
               mlir::ValueRange pieces);

  /// Stack storage for a `type` that travels InMemory, as its one piece.
  mlir::Value allocate(mlir::Type type, const Passing &passing);

  /// Puts a result that travels InMemory where the caller asked for it.
  void sendTo(mlir::Value address, mlir::Value value, const Passing &passing);

  /// A function returns several pieces as one LLVM structure.
  llvm::SmallVector<mlir::Value> packResult(mlir::ValueRange pieces,
                                            mlir::TypeRange types);
  llvm::SmallVector<mlir::Value> unpackResult(mlir::ValueRange results,
                                              const Passing &passing);

  /// The address and the length of a CHARACTER dummy or dummy function.
  std::pair<mlir::Value, mlir::Value> splitCharacter(mlir::Value value,
                                                     mlir::Type addressType,
                                                     mlir::Type lengthType);
  mlir::Value joinCharacter(mlir::Type type, mlir::Value address,
                            mlir::Value length);

private:
  mlir::Value createBuffer(mlir::Type type, const Passing &passing);
  mlir::Value castPointer(mlir::Value pointer, mlir::Type type);
  mlir::Value getPieceAddress(mlir::Value buffer, Piece piece);
  void copy(mlir::Value to, mlir::Value from, uint64_t size);
  void store(mlir::Value value, mlir::Value buffer, uint64_t size);
  void replaceWithLoad(mlir::Value value, mlir::Value buffer, uint64_t size);
  mlir::Value convert(mlir::Value value, mlir::Type type);
  mlir::Value extract(mlir::Value aggregate, mlir::Type type, int index);
  mlir::Value assemble(mlir::Type type, mlir::ValueRange fields);

  fir::FirOpBuilder &builder;
  mlir::Location loc;
  mlir::Type pointerType =
      mlir::LLVM::LLVMPointerType::get(builder.getContext());
};

} // namespace spruce::abi

#endif // SPRUCE_LIB_ABI_MARSHAL_H
