//===- Allocators.cpp - Memory from OpenMP's allocators -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Descriptors.h"

// NOLINTBEGIN(readability-identifier-naming)
extern "C" {
void *omp_aligned_alloc(Word alignment, Word bytes, Word allocator);
Word omp_init_allocator(Word space, int count, const void *traits);
/// libgomp has no such variable.
[[gnu::weak]] extern const Word omp_default_mem_space;
void omp_free(void *block, Word allocator);
int posix_memalign(void **block, Word alignment, Word bytes);
void free(void *);
}
// NOLINTEND(readability-identifier-naming)

using objects::Descriptor;

namespace {
/// What malloc gives, and compiled code may assume.
constexpr Word leastAlignment = 16;

Word countBytes(const Descriptor &object) {
  Word bytes = object.elementBytes;
  for (int i = 0; i < object.rank; ++i)
    bytes *= object.dimensions[i].extent;
  return bytes;
}

[[noreturn]] void failAllocation(Word bytes) {
  __spruce_out_of_memory("OpenMP ALLOCATE", 0, "a variable", bytes);
}

char *askAllocator(Word allocator, Word alignment, Word bytes) {
  void *block =
      omp_aligned_alloc(alignment < leastAlignment ? leastAlignment : alignment,
                        bytes > 0 ? bytes : 1, allocator);
  if (!block)
    failAllocation(bytes);
  return static_cast<char *>(block);
}
} // namespace

extern "C" {
/// Stands in for the Fortran routine. The module OMP_LIB has LLVM 22's handle
/// for the default memory space, and the installed libomp may be older.
Word __spruce_init_allocator(const Word *space, const int *count,
                             const void *traits) {
  constexpr Word defaultSpace = 99;
  Word handle = *space;
  if (handle == defaultSpace)
    handle = &omp_default_mem_space ? omp_default_mem_space : 0;
  return omp_init_allocator(handle, *count, traits);
}

/// Returns the address that `object` had.
Word __spruce_move_to_allocator(Descriptor *object, Word allocator,
                                Word alignment) {
  Word bytes = countBytes(*object);
  char *old = object->data;
  object->data = askAllocator(allocator, alignment, bytes);
  __builtin_memcpy(object->data, old, bytes);
  return reinterpret_cast<Word>(old);
}

void __spruce_move_from_allocator(Descriptor *object, Word old,
                                  Word allocator) {
  __builtin_memcpy(reinterpret_cast<char *>(old), object->data,
                   countBytes(*object));
  omp_free(object->data, allocator);
}

/// Any procedure may deallocate `object`, and does so with free. So it stays on
/// the heap, as well aligned as a trial block from the allocator: OpenMP has no
/// routine that tells an allocator's traits.
[[gnu::noinline]] void
__spruce_align_allocation(Descriptor *object, Word allocator, Word alignment) {
  if (!object->data)
    return;
  Word bytes = countBytes(*object);
  char *trial = askAllocator(allocator, alignment, bytes);
  alignment = reinterpret_cast<Word>(trial) & -reinterpret_cast<Word>(trial);
  omp_free(trial, allocator);
  if (reinterpret_cast<Word>(object->data) % alignment == 0)
    return;
  void *block = nullptr;
  if (posix_memalign(&block, alignment, bytes + 2 * sizeof(Word)) != 0)
    failAllocation(bytes);
  __builtin_memcpy(block, object->data, bytes);
  free(object->data);
  object->data = static_cast<char *>(block);
  objects::getSeal(object->data, bytes) = ~reinterpret_cast<Word>(block);
}
}
