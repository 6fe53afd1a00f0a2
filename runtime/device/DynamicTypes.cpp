//===- DynamicTypes.cpp - Tell the device's types from the host's ---------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "spruce/Runtime/Offload.h"

#include <cinttypes>
#include <cstdio>
#include <cstdlib>

// The linker defines these as the two ends of the device image.
[[gnu::visibility("hidden")]] extern const char imageStart asm("__ehdr_start");
[[gnu::visibility("hidden")]] extern const char imageEnd asm("_end");

void spruce::runtime::__spruce_require_device_type(const void *table,
                                                   const char *file,
                                                   std::int64_t line) {
  // An intrinsic type has no table.
  if (!table || (table >= &imageStart && table < &imageEnd))
    return;
  std::fprintf(stderr,
               "%s:%" PRId64 ": Fortran runtime error: device code cannot use "
               "the dynamic type of an object that is mapped from the host\n",
               file, line);
  // Exit handlers would wait for the kernel that is running this.
  std::_Exit(2);
}
