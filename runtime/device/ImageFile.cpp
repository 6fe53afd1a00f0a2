//===- ImageFile.cpp - Remove the CPU device's temporary file -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include <dlfcn.h>
#include <unistd.h>

#include <string_view>

/// libomptarget loads the device image from a temporary file, and leaves that
/// behind. It stays until the program ends, since a debugger reads it.
[[gnu::destructor]] static void removeImageFile() {
  Dl_info image;
  if (dladdr(reinterpret_cast<void *>(&removeImageFile), &image) &&
      std::string_view(image.dli_fname).rfind("/tmp/tmpfile_", 0) == 0)
    unlink(image.dli_fname);
}
