//===- Layout.cpp - Where an object holds descriptors ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The structures are those of the intrinsic module __fortran_type_info.
//
//===----------------------------------------------------------------------===//

#include "Layout.h"

using namespace spruce::runtime;

namespace {
/// The descriptor of a POINTER component. One for a derived type has an
/// addendum of two words.
template <typename Element, int Rank>
struct Pointer {
  const Element *address;
  std::int64_t header[2];
  std::int64_t rest[3 * Rank + (std::is_class_v<Element> ? 2 : 0)];

  const Element *begin() const { return address; }
  const Element *end() const { return address ? address + rest[1] : nullptr; }
};

struct Name {
  std::int64_t descriptor[3];
};

struct Value {
  std::int8_t genre;
  std::int64_t value;
};

struct Component {
  static constexpr std::int8_t dataGenre = 1;

  Name name;
  std::int8_t genre, category, kind, rank;
  std::int64_t offset;
  Value length;
  Pointer<DerivedType, 0> derived;
  Pointer<Value, 1> lengthParameters;
  /// The lower and upper bound of each dimension.
  Pointer<Value, 2> bounds;
  void *initialization;
};

struct ProcedurePointer {
  Name name;
  std::int64_t offset;
  void *initialization;
};

struct Binding;
} // namespace

struct spruce::runtime::DerivedType {
  Pointer<Binding, 1> bindings;
  Name name;
  std::int64_t size;
  Pointer<DerivedType, 0> uninstantiated;
  Pointer<std::int64_t, 1> kindParameters;
  Pointer<std::int8_t, 1> lengthKinds;
  /// The parent component is among them.
  Pointer<Component, 1> components;
  Pointer<ProcedurePointer, 1> procedurePointers;
};

static bool hasPointers(const DerivedType *type) {
  return type &&
         (type->procedurePointers.begin() != type->procedurePointers.end() ||
          std::any_of(type->components.begin(), type->components.end(),
                      [](const Component &component) {
                        return component.genre != Component::dataGenre ||
                               hasPointers(component.derived.address);
                      }));
}

const DerivedType *
spruce::runtime::getTypeWithPointers(const CFI_cdesc_t &descriptor) {
  constexpr unsigned char hasAddendum = 1;
  if (!(descriptor.extra & hasAddendum) || descriptor.type != CFI_type_struct)
    return nullptr;
  const DerivedType *type = *reinterpret_cast<const DerivedType *const *>(
      &descriptor.dim[0] + descriptor.rank);
  return hasPointers(type) ? type : nullptr;
}

void spruce::runtime::addPointers(const DerivedType &type, char *object,
                                  std::vector<Range> &pointers) {
  constexpr std::int64_t word = sizeof(void *);
  for (const ProcedurePointer &pointer : type.procedurePointers)
    pointers.push_back(
        {object + pointer.offset, object + pointer.offset + word});
  for (const Component &component : type.components) {
    char *part = object + component.offset;
    if (component.genre != Component::dataGenre) {
      // CLASS(*) has no table, but the category of a derived type.
      constexpr std::int8_t derivedCategory = 6;
      int addendum = component.category == derivedCategory ? 2 : 0;
      pointers.push_back(
          {part, part + (3 + 3 * component.rank + addendum) * word});
    } else if (const DerivedType *inner = component.derived.address;
               hasPointers(inner)) {
      std::int64_t count = 1;
      const Value *bounds = component.bounds.address;
      for (int i = 0; i < component.rank; ++i)
        count *= std::max<std::int64_t>(
            bounds[2 * i + 1].value - bounds[2 * i].value + 1, 0);
      for (std::int64_t i = 0; i < count; ++i)
        addPointers(*inner, part + i * inner->size, pointers);
    }
  }
}
