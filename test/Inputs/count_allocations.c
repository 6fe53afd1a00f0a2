// Counts heap allocations for allocations.inc. The linker's --wrap sends here
// every call from the program and from the static runtime libraries.
// aligned_alloc is left out, since it only replaces a block that malloc has just
// given, by chance, at an address that does not suit.

#include <stdatomic.h>
#include <stddef.h>

static atomic_int count;

#define COUNTED(result, name, parameters, arguments)                           \
  result __real_##name parameters;                                             \
  result __wrap_##name parameters {                                            \
    ++count;                                                                   \
    return __real_##name arguments;                                            \
  }

COUNTED(void *, malloc, (size_t size), (size))
COUNTED(void *, calloc, (size_t n, size_t size), (n, size))
COUNTED(void *, realloc, (void *old, size_t size), (old, size))
COUNTED(int, posix_memalign, (void **out, size_t align, size_t size),
        (out, align, size))

int takeAllocationCount(void) { return atomic_exchange(&count, 0); }
