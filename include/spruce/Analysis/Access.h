//===- Access.h - Which memory an operation touches -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPRUCE_ANALYSIS_ACCESS_H
#define SPRUCE_ANALYSIS_ACCESS_H

#include "mlir/IR/BuiltinAttributes.h"
#include "spruce/Analysis/LinearForm.h"

namespace spruce {

/// The object that an access lies in.
struct Root {
  enum class Kind {
    Local,
    Dummy,
    /// A variable of the host procedure.
    Host,
    Global,
    /// Whatever a pointer is associated with.
    Pointee,
    /// What a call can reach without being given it.
    AnyGlobal,
    AnyCaptured,
    Unknown,
  };

  Kind kind = Kind::Unknown;
  /// Equal for roots in the same storage.
  const void *storage = nullptr;
  /// The value that made the storage, if it is local.
  mlir::Value allocation = {};
  /// The variable from which a path starts. Paths through different views of
  /// one storage cannot be compared.
  mlir::Value view = {};
  /// The name in the source, for messages.
  mlir::StringAttr name = {};
  /// The bytes that the view takes of a COMMON block or EQUIVALENCE set.
  std::optional<std::pair<uint64_t, uint64_t>> bytes = {};

  /// Where the access lies in an allocation of an intrinsic type: the name of
  /// the allocatable component, or null for that of the variable itself.
  mlir::StringAttr component = {};

  /// The access lies behind the descriptor of an allocatable.
  bool isInAllocation = false;
  /// Which allocatable that is, is not known.
  bool isInUnknownAllocation = false;
  bool isTarget = false;
  /// An internal procedure uses it.
  bool isCaptured = false;
  bool isEquivalenced = false;
  bool isConstant = false;
  bool isOptional = false;
  /// It may change at any time: VOLATILE or ASYNCHRONOUS.
  bool isVolatile = false;

  /// Whether the program declares it. The compiler's own temporaries change in
  /// ways that no rule of Fortran restricts.
  bool isUserVariable() const;
};

/// What is known of a subscript, counted from zero at the lower bound.
struct Subscript {
  std::optional<LinearForm> position;
  /// The bounds of the section that it lies in.
  std::optional<LinearForm> least, greatest;

  bool operator==(const Subscript &other) const {
    return position && position == other.position;
  }
};

/// One step from an object to a part of it.
struct PathStep {
  enum class Kind {
    Element,
    Component,
    /// From an allocatable's descriptor to its data.
    Allocation,
    ComplexPart,
    Substring,
  };

  Kind kind;
  /// Which component or part.
  mlir::Attribute selector = {};
  llvm::SmallVector<Subscript, 0> subscripts = {};

  bool operator==(const PathStep &other) const {
    return kind == other.kind && selector == other.selector &&
           subscripts == other.subscripts;
  }
};

struct Access {
  Root root;
  llvm::SmallVector<PathStep, 2> path = {};
  /// The address or variable that is used; null for a call's hidden accesses.
  mlir::Value address = {};
  mlir::Operation *op = nullptr;
  bool isWrite = false;
  /// It touches a descriptor, but not the data that this describes.
  bool isDescriptor = false;
  /// It touches data of an intrinsic type, which holds no descriptor.
  bool isIntrinsicData = false;

  /// The indices that the subscripts depend on, as in `Symbol::varies`.
  unsigned getVariation() const;
  /// Widens it to all the elements of each array on its path.
  void forgetSubscripts();
  /// Whether both name one object whenever the indices are the same.
  bool hasSamePlaceAs(const Access &other) const;
  /// A phrase for messages, such as `'a'`.
  std::string describe() const;
};

/// Whether two roots can share memory, by Fortran's rules.
bool mayShareStorage(const Root &a, const Root &b);

/// Whether two accesses can touch the same byte, whatever their indices.
bool mayOverlap(const Access &a, const Access &b);

/// Whether a write in one list may overlap any access in the other.
bool mayConflict(llvm::ArrayRef<Access> a, llvm::ArrayRef<Access> b);

} // namespace spruce

#endif // SPRUCE_ANALYSIS_ACCESS_H
