//===- OwnedParts.h - Copy and destroy by the dynamic type ------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPRUCE_RUNTIME_EMBEDDED_OWNEDPARTS_H
#define SPRUCE_RUNTIME_EMBEDDED_OWNEDPARTS_H

#include "Descriptors.h"

extern "C" {
void *realloc(void *, __SIZE_TYPE__);
void free(void *);
}

namespace objects {

/// The statement that an error is reported for.
struct Place {
  const char *file;
  Word line;
};

/// The elements of an array or a scalar, in array element order.
struct Elements {
  char *data;
  Word count, bytes;
  const TypeTable *type;
  /// What gives their shape: one or the other.
  const Descriptor *descriptor;
  const Component *component;
  /// How far apart they lie, if there is no descriptor. That is more than
  /// `bytes` for the parents of an array's elements.
  Word spacing = bytes;

  char *at(Word number) const {
    if (!descriptor)
      return data + number * spacing;
    char *address = data;
    for (Word d = 0; d < descriptor->rank && number; ++d) {
      const Dimension &dimension = descriptor->dimensions[d];
      bool isLast = number < dimension.extent;
      address +=
          (isLast ? number : number % dimension.extent) * dimension.stride;
      number = isLast ? 0 : number / dimension.extent;
    }
    return address;
  }

  bool isContiguous() const {
    if (!descriptor)
      return spacing == bytes;
    Word stride = bytes;
    for (Word d = 0; d < descriptor->rank; ++d) {
      const Dimension &dimension = descriptor->dimensions[d];
      if (dimension.stride != stride && dimension.extent > 1)
        return false;
      stride *= dimension.extent;
    }
    return true;
  }

  /// As many contiguous elements, at `address`.
  Elements placedAt(char *address) const {
    return {address, count, bytes, type, nullptr, nullptr};
  }
};

/// Allocates if `block` is null, and stops the program if memory runs out.
inline char *resize(char *block, Word bytes, const Place &place) {
  void *resized =
      block ? realloc(block, bytes + !bytes) : __spruce_malloc(bytes + !bytes);
  if (!resized)
    __spruce_out_of_memory(place.file, place.line, "a value of derived type",
                           bytes);
  return static_cast<char *>(resized);
}

inline Elements getElements(const Descriptor &object) {
  Word count = 1;
  for (Word d = 0; d < object.rank; ++d)
    count *= object.dimensions[d].extent > 0 ? object.dimensions[d].extent : 0;
  return {object.data,      count,   object.elementBytes,
          object.getType(), &object, nullptr};
}

/// The bounds of what is not allocated are not defined.
inline Elements getAllocated(const Descriptor &object) {
  return object.data ? getElements(object) : Elements{};
}

inline void setStrides(Descriptor &object) {
  Word stride = object.elementBytes;
  for (Word d = 0; d < object.rank; stride *= object.dimensions[d++].extent)
    object.dimensions[d].stride = stride;
}

/// Gives a polymorphic `object` the dynamic type of `model`.
inline void takeType(Descriptor &object, const Descriptor &model) {
  object.typeCode = model.typeCode;
  object.elementBytes = model.elementBytes;
  if (model.getType())
    object.flags |= addendumFlag;
  if (object.flags & addendumFlag)
    object.addendum() = model.getType();
}

/// `to` must have room for an addendum.
inline void copyDescriptor(Descriptor &to, const Descriptor &from) {
  __builtin_memcpy(&to, &from, sizeof(Header) + from.rank * sizeof(Dimension));
  to.addendum() = from.getType();
}

template <typename Item>
struct Stack {
  void push(const Item &item, const Place &place) {
    if (size == capacity) {
      capacity = 2 * capacity + 8;
      items = reinterpret_cast<Item *>(resize(reinterpret_cast<char *>(items),
                                              capacity * sizeof(Item), place));
    }
    items[size++] = item;
  }

  void release() {
    if (items)
      free(items);
  }

  Item *items = nullptr;
  Word size = 0, capacity = 0;
};

void finalize(const Elements &elements, const Place &place);
void freeParts(const Elements &elements, const Place &place);

/// Fills `to`, which owns nothing, with a deep copy of `from`. Returns whether
/// a component has a defined assignment, which was not called.
bool copyDeeply(const Elements &to, const Elements &from, const Place &place);

} // namespace objects

#endif // SPRUCE_RUNTIME_EMBEDDED_OWNEDPARTS_H
