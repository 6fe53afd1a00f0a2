//===- Items.h - Data as compiled code describes it -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The layouts here are those that Flang's lowering emits, so they are part of
// the format of objects. test/Files/derived_types.f90 exercises each field.
//
//===----------------------------------------------------------------------===//

#ifndef SPRUCE_RUNTIME_IO_ITEMS_H
#define SPRUCE_RUNTIME_IO_ITEMS_H

#include "Buffer.h"
#include "flang/Common/Fortran-consts.h"
#include "flang/ISO_Fortran_binding.h"

namespace spruce::io {

using Category = Fortran::common::TypeCategory;
using Int128 = __int128;
using UInt128 = unsigned __int128;
struct DerivedType;

/// A descriptor of known rank, with the addendum that gives a derived type.
template <int Rank>
struct Box {
  _CFI_CDESC_T_HEADER_MEMBERS
  CFI_dim_t dim[Rank];
};
template <>
struct Box<0> {
  _CFI_CDESC_T_HEADER_MEMBERS
};
template <int Rank>
struct DerivedBox : Box<Rank> {
  const DerivedType *derived;
  int64_t lengthParameter;
};

/// A contiguous pointer to an array of a derived type.
template <typename T>
struct Table : DerivedBox<1> {
  const T *begin() const { return static_cast<const T *>(base_addr); }
  const T *end() const { return begin() + (base_addr ? dim[0].extent : 0); }
};

struct Name : Box<0> {
  std::string_view text() const {
    return {static_cast<const char *>(base_addr), elem_len};
  }
};

// The types of the intrinsic module __fortran_type_info.

struct TypeValue {
  uint8_t genre;
  int64_t value;
};

struct Component {
  Name name;
  uint8_t genre, category, kind, rank;
  int64_t offset;
  TypeValue characterLength;
  DerivedBox<0> derived;
  Table<TypeValue> lengthValues;
  DerivedBox<2> bounds;
  void *initialization;
};

struct Binding {
  void (*procedure)();
  Name name;
};

struct SpecialBinding {
  uint8_t which, descriptorArguments;
  /// The place among the type's bindings, from one; zero for an interface.
  uint8_t binding;
  uint8_t takesInteger8;
  void (*procedure)();
};

struct DerivedType {
  Table<Binding> bindings;
  Name name;
  int64_t bytes;
  DerivedBox<0> uninstantiated;
  Box<1> kindParameters, lengthParameterKinds;
  Table<Component> components;
  DerivedBox<1> procedurePointers;
  Table<SpecialBinding> specials;
  uint32_t specialSet;
  bool hasParent;
};

/// The generic interfaces for defined I/O that are in a statement's scope.
struct InterfaceTable {
  struct Entry {
    const DerivedType *type;
    void (*procedure)();
    Fortran::common::DefinedIo kind;
    bool isPolymorphic : 1, takesInteger8 : 1;
  };
  size_t count;
  const Entry *entries;
  /// Whether interfaces that the type itself lists are out of scope.
  bool isComplete;
};

struct NamelistGroup {
  struct Object {
    const char *name;
    const CFI_cdesc_t *descriptor;
  };
  const char *name;
  size_t count;
  const Object *objects;
  const InterfaceTable *interfaces;
};

struct Type {
  Category category;
  int kind;
  size_t bytes;
  const DerivedType *derived = nullptr;

  /// The type of each part of a complex number.
  Type getPart() const { return {Category::Real, kind, bytes / 2}; }
  const char *getName() const;
};

Type getNumericType(Category category, int kind);

struct Scalar {
  Type type;
  char *address;

  size_t getLength() const { return type.bytes / type.kind; }
  char32_t getCharacter(size_t index) const;
  void setCharacter(size_t index, char32_t code) const;
  /// Of an integer, unsigned or logical.
  Int128 getInteger() const;
  void setInteger(Int128 value) const;
  Scalar getPart(int index) const {
    return {type.getPart(), address + index * type.bytes / 2};
  }
};

/// A scalar or an array.
struct Item {
  Item(Type type, const void *address)
      : type(type), address(static_cast<char *>(const_cast<void *>(address))) {}
  explicit Item(const CFI_cdesc_t &descriptor);
  /// A component of the structure at `base`.
  Item(const Component &component, char *base);

  Type type;
  char *address;
  int rank = 0;
  CFI_dim_t dim[CFI_MAX_RANK];

  size_t getCount() const;
  /// The element at a place in array element order.
  char *getElement(size_t index) const;

  /// Calls `visit(address, count, stride)` on runs of elements, in order, for
  /// as long as it returns true.
  template <typename Visit>
  bool forEachRun(Visit visit) const {
    if (rank == 0)
      return visit(address, 1, type.bytes);
    if (getCount() == 0)
      return true;
    // A run takes in each leading dimension that keeps its stride.
    CFI_index_t run = 1, stride = type.bytes;
    int outer = 0;
    for (; outer < rank; run *= dim[outer++].extent)
      if (run == 1)
        stride = dim[outer].sm;
      else if (dim[outer].extent > 1 && dim[outer].sm != run * stride)
        break;
    CFI_index_t places[CFI_MAX_RANK] = {};
    for (char *first = address; visit(first, run, stride);) {
      int d = outer;
      for (; d < rank && ++places[d] == dim[d].extent; places[d++] = 0)
        first -= (dim[d].extent - 1) * dim[d].sm;
      if (d == rank)
        return true;
      first += dim[d].sm;
    }
    return false;
  }
};

} // namespace spruce::io

#endif // SPRUCE_RUNTIME_IO_ITEMS_H
