//===- Descriptors.h - Flang's descriptors and type tables ------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPRUCE_RUNTIME_EMBEDDED_DESCRIPTORS_H
#define SPRUCE_RUNTIME_EMBEDDED_DESCRIPTORS_H

#include "Embedded.h"

namespace objects {

struct TypeTable;

struct Dimension {
  Word lowerBound, extent, stride;
};

/// From Flang's ISO_Fortran_binding.h.
constexpr signed char recordCode = 42, unknownCode = -1;
constexpr unsigned char allocatableAttribute = 2, addendumFlag = 1;

/// The members of CFI_cdesc_t that come before the dimensions.
struct Header {
  char *data;
  Word elementBytes;
  int version;
  unsigned char rank;
  signed char typeCode;
  unsigned char attribute, flags;
};

/// Only `rank` of the dimensions exist. If the object is polymorphic or of
/// derived type, an addendum follows those, and starts with its type's table.
struct Descriptor : Header {
  Dimension dimensions[16];

  const TypeTable *&addendum() {
    return reinterpret_cast<const TypeTable *&>(dimensions[rank]);
  }
  /// The dynamic type; null for an intrinsic one.
  const TypeTable *getType() const {
    return typeCode == recordCode && (flags & addendumFlag)
               ? reinterpret_cast<const TypeTable *const &>(dimensions[rank])
               : nullptr;
  }
};

/// The runtime knows what ALLOCATE gave to a pointer by the word that follows
/// it, which holds the complement of its address.
inline Word &getSeal(char *data, Word bytes) {
  return reinterpret_cast<Word *>(data)[(bytes + 7) / 8];
}

// The tables are the types of Flang's module __fortran_type_info.

/// A pointer to a table, or to a contiguous array of them.
template <typename Target, int arrayRank>
struct Pointer : Header {
  Dimension dimensions[arrayRank];
  Word addendum[2];

  const Target *begin() const { return reinterpret_cast<Target *>(data); }
  const Target *end() const { return begin() + dimensions[0].extent; }
};

struct Value {
  Word genre, value;
};

struct Component {
  enum Genre : unsigned char { Data = 1, Allocatable = 3 };

  /// From Flang's TypeCategory. CLASS(*) has this one too.
  static constexpr unsigned char recordCategory = 6;

  Header name;
  Genre genre;
  unsigned char category, kind, rank;
  Word offset;
  Value length;
  /// The declared type; null for an intrinsic one and for CLASS(*).
  const TypeTable *type;
  Word restOfTypePointer[4];
  Pointer<Value, 1> lengthParameters;
  /// The lower and the upper bound of each dimension, unless they are deferred.
  Pointer<Value, 2> bounds;
  void *initialization;
};

struct Binding {
  void *procedure;
  Header name;
};

/// A final subroutine, or a defined assignment.
struct Special {
  /// The final subroutine for each rank comes after that for a scalar.
  enum Role : unsigned char {
    ScalarAssignment = 1,
    ElementalAssignment = 2,
    ElementalFinal = 7,
    AssumedRankFinal = 8,
    ScalarFinal = 9
  };

  Role role;
  /// One bit for each argument.
  unsigned char takesDescriptor;
  /// Its place among the type's bindings, from one; zero if it is not bound.
  unsigned char binding;
  bool needsContiguity;
  void *procedure;
};

struct TypeTable {
  Pointer<Binding, 1> bindings;
  Header name;
  Word bytes;
  Word uninstantiated[5], kindParameters[6], lengthParameterKinds[6];
  /// In the order of their offsets, and so the parent first.
  Pointer<Component, 1> components;
  Word procedurePointers[8];
  Pointer<Special, 1> specials;
  /// One bit for the role of each of `specials`.
  unsigned roles;
  bool hasParent, noInitialization, noDestruction, noFinalization,
      noDefinedAssignment;
};

static_assert(sizeof(Component) == 256 && sizeof(TypeTable) == 440);

} // namespace objects

#endif // SPRUCE_RUNTIME_EMBEDDED_DESCRIPTORS_H
