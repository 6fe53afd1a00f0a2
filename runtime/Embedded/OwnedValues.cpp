//===- OwnedValues.cpp - Expressions of types that own storage ------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "OwnedParts.h"

using namespace objects;

namespace {
/// The elements that REDUCE combines into one.
struct Sequence {
  Word first, step, count;
};

struct Reduction {
  void run(char *result, Sequence sequence) const {
    Elements value = getOne(result);
    char *operand = resize(nullptr, array.bytes, place);
    Word taken = 0;
    for (Word k = 0; k < sequence.count; ++k) {
      Word number = sequence.first + k * sequence.step;
      if (mask && !*getElements(*mask).at(mask->rank ? number : 0))
        continue;
      if (taken++ == 0) {
        copyDeeply(value, getOne(array.at(number)), place);
        continue;
      }
      __builtin_memcpy(operand, result, array.bytes);
      operation(result, operand, array.at(number));
      // The first operand is a mere copy; the later ones are function results.
      if (taken > 2)
        finalize(getOne(operand), place);
      freeParts(getOne(operand), place);
    }
    free(operand);
    if (taken > 0)
      return;
    if (!identity)
      __spruce_stop(place.file, place.line,
                    "REDUCE has no elements and no IDENTITY");
    copyDeeply(value, getOne(identity), place);
  }

  Elements getOne(char *address) const {
    return {address, 1, array.bytes, array.type, &scalar, nullptr};
  }

  Elements array;
  void (*operation)(char *result, char *, char *);
  const Descriptor *mask;
  char *identity;
  Place place;
  Descriptor scalar = {};
};
} // namespace

extern "C" {
void __spruce_reduce(char *result, const Descriptor &array,
                     void (*operation)(char *, char *, char *),
                     const Descriptor *mask, char *identity, const char *file,
                     Word line) {
  Reduction reduction = {
      getElements(array), operation, mask, identity, {file, line}};
  reduction.run(result, {0, 1, reduction.array.count});
}

void __spruce_reduce_along(Descriptor &result, const Descriptor &array,
                           void (*operation)(char *, char *, char *),
                           const Descriptor *mask, char *identity, Word dim,
                           const char *file, Word line) {
  if (dim < 1 || dim > array.rank)
    __spruce_stop(file, line, "DIM of REDUCE is not a dimension of its array");
  Reduction reduction = {
      getElements(array), operation, mask, identity, {file, line}};
  Word step = 1, count = array.dimensions[dim - 1].extent;
  for (Word d = 0; d < result.rank; ++d) {
    result.dimensions[d] = {1, array.dimensions[d + (d >= dim - 1)].extent, 0};
    step *= d < dim - 1 ? result.dimensions[d].extent : 1;
  }
  takeType(result, array);
  setStrides(result);
  Word size = getElements(result).count;
  result.data = resize(nullptr, size * result.elementBytes, reduction.place);
  for (Word number = 0; number < size; ++number)
    reduction.run(result.data + number * result.elementBytes,
                  {number % step + number / step * step * count, step, count});
}

/// An array constructor under way. Lowering sets aside 80 bytes for it.
struct Constructor {
  /// Allocatable if its size was not known beforehand.
  Descriptor *array;
  Word size, capacity;
};

void __spruce_start_constructor(Constructor &constructor, Descriptor &array,
                                const char *, Word) {
  constructor = {&array, 0, getAllocated(array).count};
}

void __spruce_add_elements(Constructor &constructor, const Descriptor &value,
                           const char *file, Word line) {
  Place place = {file, line};
  Descriptor &array = *constructor.array;
  Elements source = getElements(value);
  Word first = constructor.size, bytes = array.elementBytes;
  constructor.size += source.count;
  if (array.attribute == allocatableAttribute) {
    if (!array.data || constructor.size > constructor.capacity) {
      constructor.capacity = first + constructor.size;
      array.data = resize(array.data, constructor.capacity * bytes, place);
    }
    array.dimensions[0] = {1, constructor.size, bytes};
  }
  copyDeeply({array.data + first * bytes, source.count, bytes, array.getType(),
              nullptr, nullptr},
             source, place);
}

// WHERE and FORALL keep the values of their right sides in a list, which is
// read by number.

void *__spruce_create_values(const char *file, Word line) {
  auto *values = reinterpret_cast<Stack<Descriptor *> *>(
      resize(nullptr, sizeof(Stack<Descriptor *>), {file, line}));
  *values = {};
  return values;
}

void __spruce_add_value(Stack<Descriptor *> &values, const Descriptor &value,
                        const char *file, Word line) {
  Place place = {file, line};
  Elements source = getElements(value);
  auto &copy = *reinterpret_cast<Descriptor *>(resize(
      nullptr, sizeof(Header) + (value.rank + 1) * sizeof(Dimension), place));
  copyDescriptor(copy, value);
  copy.data = resize(nullptr, source.count * source.bytes, place);
  setStrides(copy);
  copyDeeply(getElements(copy), source, place);
  values.push(&copy, place);
}

void __spruce_get_value(const Stack<Descriptor *> &values, Word number,
                        Descriptor &result, const char *, Word) {
  // Only some descriptors have room for an addendum.
  const Descriptor &value = *values.items[number];
  __builtin_memcpy(&result, &value,
                   sizeof(Header) + value.rank * sizeof(Dimension));
  if (value.flags & addendumFlag)
    result.addendum() = value.getType();
}

void __spruce_destroy_values(Stack<Descriptor *> &values, const char *file,
                             Word line) {
  for (Word number = 0; number < values.size; ++number) {
    Elements value = getElements(*values.items[number]);
    freeParts(value, {file, line});
    free(value.data);
    free(values.items[number]);
  }
  values.release();
  free(&values);
}
}
