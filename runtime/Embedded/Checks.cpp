//===- Checks.cpp - Report a failed check ---------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Embedded.h"

extern "C" {
int dprintf(int file, const char *format, ...);
int snprintf(char *buffer, __SIZE_TYPE__ size, const char *format, ...);
[[noreturn]] void exit(int status);
int pause();
void *malloc(__SIZE_TYPE__);
void free(void *);
int fegetenv(void *);
int fesetenv(const void *);

// From runtime/Backtrace.cpp, if the program is linked with that.
[[gnu::weak]] void __spruce_catch_signals();
[[gnu::weak]] void __spruce_print_backtrace();
}

namespace {
constexpr int standardError = 2;
/// That of gfortran's programs.
constexpr int failureStatus = 2;

/// CFI_cdesc_t, as Flang's ISO_Fortran_binding.h has it.
struct Descriptor {
  void *address;
  Word elementBytes;
  int version;
  unsigned char rank, type, attribute, extra;
  struct {
    Word lowerBound, extent, stride;
  } dimensions[15];
};
/// CFI_ERROR_BASE_ADDR_NOT_NULL and CFI_ERROR_MEM_ALLOCATION, from there too.
constexpr Word alreadyAllocated = 12, outOfMemory = 19;

/// Stays at the largest word rather than overflow.
Word countBytes(const Descriptor &object, Word copies = 1) {
  Word bytes = object.elementBytes < 0 ? 0 : object.elementBytes;
#pragma clang loop unroll(disable) vectorize(disable)
  for (int d = 0; d <= object.rank; ++d) {
    Word factor = d < object.rank ? object.dimensions[d].extent : copies;
    // A negative extent is one that has wrapped around.
    if (__builtin_mul_overflow(bytes, factor < 0 ? __INT64_MAX__ : factor,
                               &bytes))
      bytes = __INT64_MAX__;
  }
  return bytes;
}
} // namespace

/// `exit` lets the Fortran runtime flush its files. Backtraces leave out a
/// routine with such a name.
extern "C" [[noreturn]] void __spruce_stop(const char *file, Word line,
                                           const char *message) {
  static bool isStopping = false;
  while (__atomic_test_and_set(&isStopping, __ATOMIC_ACQUIRE))
    pause();
  dprintf(standardError, "%s:%ld: Fortran runtime error: %s\n", file, line,
          message);
  if (__spruce_print_backtrace)
    __spruce_print_backtrace();
  exit(failureStatus);
}

#define SPRUCE_FAILURE noreturn, gnu::cold, gnu::noinline

extern "C" {
/// `{0}`, `{1}` and `{2}` in `text` stand for the values, of which the largest
/// means no bound.
[[SPRUCE_FAILURE]] void __spruce_fail(const char *file, Word line,
                                      const char *text, Word first, Word second,
                                      Word third) {
  constexpr int size = 1024, longestNumber = 24;
  char message[size];
  int length = 0;
#pragma nounroll
  for (; *text && length < size - longestNumber; ++text) {
    if (*text != '{') {
      message[length++] = *text;
      continue;
    }
    Word value = text[1] == '0' ? first : text[1] == '1' ? second : third;
    bool isBound = text[1] == '2' && value == __INT64_MAX__;
    length +=
        snprintf(message + length, longestNumber, isBound ? "*" : "%ld", value);
    text += 2;
  }
  message[length] = 0;
  __spruce_stop(file, line, message);
}

[[gnu::cold, gnu::noinline]] void
__spruce_note(const char *file, Word line, const char *text, bool *isPrinted) {
  if (!__atomic_test_and_set(isPrinted, __ATOMIC_RELAXED))
    dprintf(standardError, "%s:%ld: Fortran runtime warning: %s\n", file, line,
            text);
}

[[SPRUCE_FAILURE]] void __spruce_out_of_memory(const char *file, Word line,
                                               const char *what, Word bytes) {
  char message[256];
  snprintf(message, sizeof message,
           "cannot allocate %s%ld bytes of memory for %s",
           bytes == __INT64_MAX__ ? "more than " : "", bytes, what);
  __spruce_stop(file, line, message);
}

/// A size that overflowed may have become a small one.
[[gnu::always_inline]] void __spruce_check_address(const char *file, Word line,
                                                   const char *what,
                                                   void *address, Word bytes) {
  if (!address || bytes == __INT64_MAX__)
    __spruce_out_of_memory(file, line, what, bytes);
}

/// Before the runtime's ALLOCATE, which lets a size wrap around. With STAT=,
/// the request becomes one that is sure to be refused in the usual way.
[[gnu::noinline]] void __spruce_check_size(const char *file, Word line,
                                           const char *what,
                                           Descriptor *variable, Word hasStat) {
  constexpr Word tooMuch = Word(1) << 62;
  Word bytes = countBytes(*variable);
  if (bytes <= tooMuch)
    return;
  if (!hasStat)
    __spruce_out_of_memory(file, line, what, bytes);
#pragma clang loop unroll(disable) vectorize(disable)
  for (int d = 0; d < variable->rank; ++d)
    variable->dimensions[d].extent = d == 0 && variable->elementBytes < tooMuch
                                         ? tooMuch / variable->elementBytes
                                         : 1;
}

/// Before the runtime makes `copies` of `source`.
void __spruce_check_copies(const char *file, Word line, const char *what,
                           const Descriptor *source, Word copies) {
  if (copies > 0 && countBytes(*source, copies) == __INT64_MAX__)
    __spruce_out_of_memory(file, line, what, __INT64_MAX__);
}

/// After the runtime's ALLOCATE, which leaves the bounds in the descriptor.
[[gnu::noinline]] void __spruce_check_status(const char *file, Word line,
                                             const char *what,
                                             const Descriptor *variable,
                                             Word status) {
  if (status == outOfMemory)
    __spruce_out_of_memory(file, line, what, countBytes(*variable));
  if (status == 0)
    return;
  char message[256];
  snprintf(message, sizeof message,
           status == alreadyAllocated ? "%s is already allocated"
                                      : "cannot allocate %s: status %ld",
           what, status);
  __spruce_stop(file, line, message);
}

[[gnu::always_inline]] void __spruce_check_copy(const char *file, Word line,
                                                const char *what,
                                                const Descriptor *component,
                                                Word isCopied) {
  if (!isCopied)
    __spruce_check_status(file, line, what, component, outOfMemory);
}

/// Before a routine of the runtime that assumes it will get its memory. Only a
/// large block is worth the trial.
void __spruce_check_room(const char *file, Word line, const char *what,
                         Word bytes) {
  if (bytes < 1 << 20)
    return;
  void *volatile trial = malloc(bytes);
  __spruce_check_address(file, line, what, trial, bytes);
  free(trial);
}

void __spruce_start_backtraces() {
  if (__spruce_catch_signals)
    __spruce_catch_signals();
}

/// feenableexcept leaves this one out. glibc's fenv_t ends with MXCSR.
void __spruce_trap_x86_denormals() {
  constexpr unsigned denormalMask = 1 << 8;
  unsigned environment[8];
  fegetenv(environment);
  environment[7] &= ~denormalMask;
  fesetenv(environment);
}
}
