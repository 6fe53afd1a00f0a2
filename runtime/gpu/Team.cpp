//===- Team.cpp - The routines that GPU code calls ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// This file is compiled to bitcode for NVIDIA and for AMD. Where `isPlain` is
// true, the kernel has not started LLVM's runtime, and its team is the block.
//
//===----------------------------------------------------------------------===//

#include "spruce/Runtime/GPU.h"

#include <gpuintrin.h>

using namespace spruce::runtime;

using Bits = uint64_t;
using Combiner = Bits (*)(Bits, Bits);
using Microtask = void (*)(int32_t *thread, int32_t *boundThread, void *data);
using Wrapper = void (*)(uint32_t level, uint32_t thread);

// LLVM's device runtime.
extern "C" {
int omp_get_thread_num();
int omp_get_num_threads();
void __kmpc_barrier(void *where, int32_t thread);
void __kmpc_parallel_60(void *where, int32_t thread, int32_t isParallel,
                        int32_t threads, int32_t binding, Microtask body,
                        Wrapper wrapper, void **arguments, int64_t count,
                        int32_t isStrict);
void __kmpc_get_shared_variables(void ***arguments);
void __kmpc_target_deinit();
void __kmpc_free_shared(void *block, uint64_t bytes);
}
/// The runtime allocates this table of a team's threads when one of them first
/// needs a state of its own, as in a nested region. It never frees it.
extern __gpu_local void *threadStates asm("_ZN4ompx5state12ThreadStatesE");

/// CUDA's routine for a failed assertion, which the driver reports.
extern "C" void __assertfail(const char *message, const char *file,
                             uint32_t line, const char *function,
                             uint64_t characterSize);

constexpr int maxThreads = 1024;
[[clang::loader_uninitialized,
  gnu::aligned(16)]] static __gpu_local Bits partials[maxThreads];
static_assert(sizeof partials == exchangeBytes);

template <typename Word>
[[gnu::always_inline]] static void copyWords(void *to, const void *from,
                                             int64_t bytes) {
  for (uint64_t i = 0; i < bytes / sizeof(Word); ++i)
    __builtin_memcpy(
        __builtin_assume_aligned(static_cast<Word *>(to) + i, sizeof(Word)),
        __builtin_assume_aligned(static_cast<const Word *>(from) + i,
                                 sizeof(Word)),
        sizeof(Word));
}

template <typename Word>
[[gnu::always_inline]] static void combineAtomically(void *address, Bits part,
                                                     Combiner combine) {
  auto *word = static_cast<Word *>(address);
  Word seen = __atomic_load_n(word, __ATOMIC_RELAXED), result;
  // A part that changes nothing, as is usual for MAX, needs no exchange.
  do
    result = combine(seen, part);
  while (result != seen &&
         !__atomic_compare_exchange_n(word, &seen, result, /*weak=*/false,
                                      __ATOMIC_RELAXED, __ATOMIC_RELAXED));
}

template <typename Real>
static Real modulo(Real remainder, Real divisor) {
  return remainder != 0 && (remainder < 0) != (divisor < 0)
             ? remainder + divisor
             : remainder;
}

#define INLINE extern "C" [[gnu::always_inline]]

INLINE int32_t __spruce_gpu_thread(int32_t isPlain) {
  return isPlain ? __gpu_thread_id_x() : omp_get_thread_num();
}

INLINE int32_t __spruce_gpu_threads(int32_t isPlain) {
  return isPlain ? __gpu_num_threads_x() : omp_get_num_threads();
}

INLINE int32_t __spruce_gpu_team() { return __gpu_block_id_x(); }
INLINE int32_t __spruce_gpu_teams() { return __gpu_num_blocks_x(); }

INLINE void __spruce_gpu_barrier(int32_t isPlain) {
  if (isPlain)
    __gpu_sync_threads();
  // In a nested region, LLVM's barrier would wait for the outer team.
  else if (omp_get_num_threads() > 1)
    __kmpc_barrier(nullptr, 0);
}

/// Every thread of a team calls this, and the first gets the combined value.
INLINE Bits __spruce_gpu_reduce(int32_t isPlain, Bits value, Combiner combine) {
  int thread = __spruce_gpu_thread(isPlain);
  for (int count = __spruce_gpu_threads(isPlain); count > 1;) {
    int half = (count + 1) / 2;
    if (thread >= half && thread < count)
      partials[thread] = value;
    __spruce_gpu_barrier(isPlain);
    if (thread + half < count)
      value = combine(value, partials[thread + half]);
    count = half;
  }
  // The next reduction may now overwrite the parts.
  __spruce_gpu_barrier(isPlain);
  return value;
}

/// The same for `count` elements of any type, in place. At each level of the
/// tree half the threads send theirs, as many at a time as the team's memory
/// holds.
INLINE void
__spruce_gpu_reduce_elements(int32_t isPlain, char *data, int64_t count,
                             int64_t size, int64_t alignment,
                             void (*combine)(void *into, void *from)) {
  auto *buffer = reinterpret_cast<char *>((Bits *)partials);
  int thread = __spruce_gpu_thread(isPlain), slots = exchangeBytes / size;
  for (int active = __spruce_gpu_threads(isPlain); active > 1;) {
    int half = (active + 1) / 2, pairs = active - half;
    int pair = thread < half ? thread : thread - half;
    // A pair's element `i` is number `i * pairs + pair` of all that are sent.
    int64_t next = pair < pairs ? 0 : count;
    for (int64_t first = 0; first < count * pairs; first += slots) {
      auto forEachInBuffer = [&](auto visit) __attribute__((always_inline)) {
        int64_t i = next;
        for (; i < count && i * pairs + pair < first + slots; ++i)
          visit(data + i * size, buffer + (i * pairs + pair - first) * size);
        next = i;
      };
      if (thread >= half)
        forEachInBuffer([&](char *own, char *slot)
                            __attribute__((always_inline)) {
                              if (alignment >= 8)
                                copyWords<uint64_t>(slot, own, size);
                              else if (alignment == 4)
                                copyWords<uint32_t>(slot, own, size);
                              else
                                copyWords<uint8_t>(slot, own, size);
                            });
      __spruce_gpu_barrier(isPlain);
      if (thread < half)
        forEachInBuffer(combine);
      __spruce_gpu_barrier(isPlain);
    }
    active = half;
  }
}

/// Every thread of a team calls this, and gets the greatest `value`.
INLINE int64_t __spruce_gpu_team_maximum(int64_t value) {
  // In a nested region, the memory is the outer team's.
  if (omp_get_num_threads() == 1)
    return value;
  Combiner greater = [](Bits a, Bits b) {
    return static_cast<int64_t>(a) > static_cast<int64_t>(b) ? a : b;
  };
  value = __spruce_gpu_reduce(/*isPlain=*/false, value, greater);
  if (omp_get_thread_num() == 0)
    partials[0] = value;
  __spruce_gpu_barrier(/*isPlain=*/false);
  value = partials[0];
  __spruce_gpu_barrier(/*isPlain=*/false);
  return value;
}

INLINE void __spruce_gpu_combine(void *address, int64_t size, Bits part,
                                 Combiner combine) {
  if (size == sizeof(uint32_t))
    combineAtomically<uint32_t>(address, part, combine);
  else
    combineAtomically<uint64_t>(address, part, combine);
}

/// On AMD, only one thread of a wavefront may ask for a lock.
INLINE void __spruce_gpu_lock(int32_t *lock) {
  while (__atomic_exchange_n(lock, 1, __ATOMIC_RELAXED))
    ;
  __atomic_thread_fence(__ATOMIC_SEQ_CST);
}

INLINE void __spruce_gpu_unlock(int32_t *lock) {
  __atomic_thread_fence(__ATOMIC_SEQ_CST);
  __atomic_store_n(lock, 0, __ATOMIC_RELAXED);
}

/// Variables that no atomic instruction can change share these, by address.
/// FinishGPUCode defines the table, since all the files of a program share it.
extern "C" int32_t __spruce_gpu_locks[addressLocks];

[[gnu::always_inline]] static int32_t *getLock(const void *address) {
  return &__spruce_gpu_locks[reinterpret_cast<uintptr_t>(address) /
                             sizeof(Bits) % addressLocks];
}

INLINE void __spruce_gpu_lock_address(const void *address) {
  __spruce_gpu_lock(getLock(address));
}

INLINE void __spruce_gpu_unlock_address(const void *address) {
  __spruce_gpu_unlock(getLock(address));
}

/// `threads` is -1 for the default. In a generic kernel, the other threads come
/// in through `wrapper`, which calls `body` on `__spruce_gpu_shared_data()`.
INLINE void __spruce_gpu_parallel(Microtask body, Wrapper wrapper, void *data,
                                  int32_t isParallel, int32_t threads) {
  __kmpc_parallel_60(nullptr, 0, isParallel, threads, /*binding=*/-1, body,
                     wrapper, &data, 1, /*isStrict=*/false);
}

INLINE void *__spruce_gpu_shared_data() {
  void **arguments;
  __kmpc_get_shared_variables(&arguments);
  return arguments[0];
}

/// Ends a kernel that has started LLVM's runtime. In an SPMD kernel all threads
/// call this, and in a generic one the thread that runs the serial code.
INLINE void __spruce_gpu_end_kernel(int32_t isSPMD) {
  __kmpc_target_deinit();
  if (isSPMD)
    __gpu_sync_threads();
  if (threadStates && (!isSPMD || __gpu_thread_id_x() == 0))
    __kmpc_free_shared(threadStates, 0);
}

INLINE void __spruce_gpu_check_allocation(const void *block, int64_t bytes,
                                          [[maybe_unused]] const char *file,
                                          [[maybe_unused]] uint32_t line) {
  if (block || bytes == 0)
    return;
#ifdef __NVPTX__
  __assertfail("cannot allocate memory on the GPU; LIBOMPTARGET_HEAP_SIZE sets "
               "the size of its heap",
               file, line, "Fortran runtime error", 1);
#endif
  __builtin_trap();
}

/// Reading a type table of the host's faults, which stops the program. An
/// intrinsic type has no table.
INLINE void __spruce_gpu_require_device_type(const volatile char *table) {
  if (table) [[maybe_unused]]
    char byte = *table;
}

// The few routines of the host's libraries that a GPU has. CheckGPUCode lists
// them.
#ifdef __NVPTX__
#define VENDOR(single, name, suffix) __nv_##name##single
#else
#define VENDOR(single, name, suffix) __ocml_##name##_##suffix
#endif
extern "C" float VENDOR(f, fmod, f32)(float, float);
extern "C" double VENDOR(, fmod, f64)(double, double);

extern "C" float VENDOR(f, hypot, f32)(float, float);
extern "C" double VENDOR(, hypot, f64)(double, double);

INLINE float cabsf(__complex__ float z) {
  return VENDOR(f, hypot, f32)(__real__ z, __imag__ z);
}
INLINE double cabs(__complex__ double z) {
  return VENDOR(, hypot, f64)(__real__ z, __imag__ z);
}

// NOLINTBEGIN(readability-identifier-naming)
INLINE int _FortranACharacterCompareScalar1(const uint8_t *x, const uint8_t *y,
                                            uint64_t xSize, uint64_t ySize) {
  for (uint64_t i = 0; i < xSize || i < ySize; ++i)
    if (int order = (i < xSize ? x[i] : ' ') - (i < ySize ? y[i] : ' '))
      return order < 0 ? -1 : 1;
  return 0;
}
INLINE float _FortranAModReal4(float a, float p, const char *, int) {
  return VENDOR(f, fmod, f32)(a, p);
}
INLINE double _FortranAModReal8(double a, double p, const char *, int) {
  return VENDOR(, fmod, f64)(a, p);
}
INLINE float _FortranAModuloReal4(float a, float p, const char *, int) {
  return modulo(VENDOR(f, fmod, f32)(a, p), p);
}
INLINE double _FortranAModuloReal8(double a, double p, const char *, int) {
  return modulo(VENDOR(, fmod, f64)(a, p), p);
}
// NOLINTEND(readability-identifier-naming)
