//===- Classifier.h - How C passes the values of a signature --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The only interface to the targets' rules. Clang implements it.
//
//===----------------------------------------------------------------------===//

#ifndef SPRUCE_ABI_CLASSIFIER_H
#define SPRUCE_ABI_CLASSIFIER_H

#include "mlir/IR/Attributes.h"
#include "mlir/IR/Types.h"
#include "spruce/ABI/Target.h"
#include <memory>

namespace spruce::abi {

/// Some of a value's bytes, taken as a type that LLVM puts in the right place.
struct Piece {
  mlir::Type type;
  uint64_t offset = 0;
};

/// How one argument or result travels.
struct Passing {
  enum Kind {
    /// As its own type. It has no pieces.
    Unchanged,
    /// As one piece with the same meaning: a truth value, or an address.
    Converted,
    /// As its bytes, cut into pieces. An empty type has none.
    InPieces,
    /// In memory that the caller provides. The one piece is the address.
    InMemory
  };
  enum Extension { NotExtended, SignExtended, ZeroExtended };

  Kind kind = Unchanged;
  Extension extension = NotExtended;
  llvm::SmallVector<Piece, 2> pieces;
  /// The other LLVM attributes of each piece, such as `llvm.byval`.
  llvm::SmallVector<mlir::NamedAttribute, 2> attributes;
  /// The size of the value, in bytes.
  uint64_t size = 0;
  /// The alignment that memory must have, for InMemory.
  uint64_t alignment = 1;
};

struct Classification {
  Passing result;
  llvm::SmallVector<Passing, 0> arguments;
};

class Classifier {
public:
  static llvm::Expected<std::unique_ptr<Classifier>>
  create(const Target &target, mlir::MLIRContext *context);

  virtual ~Classifier() = default;

  /// Classifies a whole signature, since an argument's place depends on the
  /// registers that those before it took. `result` is null for a subroutine.
  /// A type that C lacks, such as a tuple or a vector, stays Unchanged.
  virtual llvm::Expected<Classification>
  classify(mlir::Type result, llvm::ArrayRef<mlir::Type> arguments) = 0;

  /// The target's data layout, in LLVM's notation.
  virtual llvm::StringRef getDataLayout() const = 0;
};

} // namespace spruce::abi

#endif // SPRUCE_ABI_CLASSIFIER_H
