//===- Objects.cpp - ALLOCATE and its kin, without type tables ------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A routine that returns a word does its work only if nothing can go wrong.
// Otherwise it changes nothing and returns zero, and Flang's runtime is called,
// which also reports every error. Ranks are passed as constants, so that the
// loops over them unroll.
//
//===----------------------------------------------------------------------===//

#include "Descriptors.h"

using namespace objects;

extern "C" void free(void *);

/// An element as the runtime once initialized it. Later ones are copies.
struct Prototype {
  /// Zero before it is written, and negative meanwhile.
  Word bytes;
  /// The compiler sets aside this much for each type.
  char image[1016];
};

namespace {
Word countElements(const Descriptor &object, Word rank) {
  Word count = 1;
  for (Word d = 0; d < rank; ++d)
    count *= object.dimensions[d].extent;
  return count;
}

bool isContiguous(const Descriptor &object, Word rank) {
  Word stride = object.elementBytes;
  for (Word d = 0; d < rank; stride *= object.dimensions[d++].extent)
    if (object.dimensions[d].stride != stride)
      return false;
  return true;
}

bool allocate(Descriptor &object, Word rank, bool isPointer) {
  Word bytes = object.elementBytes;
  if ((object.data && !isPointer) || bytes < 0)
    return false;
  for (Word d = 0; d < rank; ++d)
    if (object.dimensions[d].extent < 0 ||
        __builtin_mul_overflow(bytes, object.dimensions[d].extent, &bytes))
      return false;
  if (bytes > Word(1) << 62)
    return false;
  Word needed = isPointer ? (bytes + 15) / 8 * 8 : bytes ? bytes : 1;
  auto *data = static_cast<char *>(__spruce_malloc(needed));
  if (!data)
    return false;
  if (isPointer)
    getSeal(data, bytes) = ~reinterpret_cast<Word>(data);
  object.data = data;
  Word stride = object.elementBytes;
  for (Word d = 0; d < rank; stride *= object.dimensions[d++].extent)
    object.dimensions[d].stride = stride;
  return true;
}

/// Copies from the start of the array, in steps that double while that start
/// still fits the first-level cache.
void fill(const Descriptor &object, Word rank, const char *element) {
  Word total = countElements(object, rank) * object.elementBytes;
  if (total == 0)
    return;
  __builtin_memcpy(object.data, element, object.elementBytes);
  for (Word done = object.elementBytes, step = done; done < total;) {
    __builtin_memcpy(object.data + done, object.data,
                     step < total - done ? step : total - done);
    done += step;
    step = step < 4096 ? done : step;
  }
}

bool isReady(const Prototype &prototype, const Descriptor &object) {
  Word bytes = __atomic_load_n(&prototype.bytes, __ATOMIC_ACQUIRE);
  return bytes > 0 && bytes == object.elementBytes;
}
} // namespace

extern "C" {
char *__spruce_data(const Descriptor &object) { return object.data; }

Word __spruce_count(const Descriptor &object, Word rank) {
  return object.data ? countElements(object, rank) : 0;
}

/// `prototype` is null for a type without default initialization.
Word __spruce_allocate(Descriptor &object, Word rank, Word isPointer,
                       const Prototype *prototype) {
  if ((prototype && !isReady(*prototype, object)) ||
      !allocate(object, rank, isPointer))
    return 0;
  if (prototype)
    fill(object, rank, prototype->image);
  return 1;
}

/// The copy is shallow.
Word __spruce_allocate_from(Descriptor &object, Word rank, Word isPointer,
                            const Descriptor &source, Word sourceRank) {
  for (Word d = 0; d < sourceRank; ++d)
    if (source.dimensions[d].extent != object.dimensions[d].extent)
      return 0;
  const char *values = source.data;
  if (!values || source.elementBytes != object.elementBytes ||
      !isContiguous(source, sourceRank) || !allocate(object, rank, isPointer))
    return 0;
  if (sourceRank == 0)
    fill(object, rank, values);
  else
    __builtin_memcpy(object.data, values,
                     countElements(object, rank) * object.elementBytes);
  return 1;
}

Word __spruce_initialize(const Descriptor &object, Word rank,
                         const Prototype &prototype) {
  if (!isReady(prototype, object) || !isContiguous(object, rank))
    return 0;
  fill(object, rank, prototype.image);
  return 1;
}

/// Called on an object that the runtime has just initialized.
[[gnu::noinline]] void __spruce_remember(const Descriptor &object, Word rank,
                                         Prototype &prototype) {
  Word unwritten = 0;
  if (object.elementBytes > Word(sizeof prototype.image) ||
      __spruce_count(object, rank) <= 0 ||
      !__atomic_compare_exchange_n(&prototype.bytes, &unwritten, -1, false,
                                   __ATOMIC_RELAXED, __ATOMIC_RELAXED))
    return;
  __builtin_memcpy(prototype.image, object.data, object.elementBytes);
  __atomic_store_n(&prototype.bytes, object.elementBytes, __ATOMIC_RELEASE);
}

Word __spruce_can_free(const Descriptor &object, Word rank, Word isPointer) {
  Word bytes = countElements(object, rank) * object.elementBytes;
  return object.data &&
         (!isPointer ||
          getSeal(object.data, bytes) == ~reinterpret_cast<Word>(object.data));
}

void __spruce_nullify(Descriptor &pointer) { pointer.data = nullptr; }

void __spruce_free(Descriptor &object) {
  // In a ring of one node, the descriptor lies in the block that it describes.
  if (char *data = object.data) {
    object.data = nullptr;
    free(data);
  }
}

/// Gives a component, whose descriptor has been copied, data of its own.
Word __spruce_duplicate(Descriptor &object, Word rank) {
  if (!object.data)
    return 1;
  Word bytes = countElements(object, rank) * object.elementBytes;
  void *copy = __spruce_malloc(bytes ? bytes : 1);
  if (!copy)
    return 0;
  __builtin_memcpy(copy, object.data, bytes);
  object.data = static_cast<char *>(copy);
  return 1;
}

void __spruce_hand_over(void *owner) {
  asm volatile("" : : "r"(owner) : "memory");
}

/// MOVE_ALLOC between variables of one type, once `to` has been freed.
void __spruce_move(Descriptor &to, Descriptor &from, Word rank) {
  if (!from.data)
    return;
  to.data = from.data;
  to.elementBytes = from.elementBytes;
  for (Word d = 0; d < rank; ++d)
    to.dimensions[d] = from.dimensions[d];
  from.data = nullptr;
  __spruce_hand_over(&to);
}
}
