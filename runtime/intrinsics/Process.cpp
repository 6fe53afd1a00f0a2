//===- Process.cpp - gfortran's intrinsics for the process ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Argument.h"

#pragma GCC visibility push(default)
#include "flang/Runtime/extensions.h"
#pragma GCC visibility pop

#include <csignal>
#include <unistd.h>

using namespace spruce::intrinsics;

/// A handler is a procedure, or the number of SIG_DFL or SIG_IGN. It comes as
/// an address either way.
SPRUCE_INTRINSIC(alarm)(Argument seconds, Argument handler, Argument status) {
  auto action = reinterpret_cast<void (*)(int)>(handler.get());
  status.set(signal(SIGALRM, action) == SIG_ERR ? -1
                                                : int(alarm(seconds.get())));
}

SPRUCE_INTRINSIC(kill)(Argument process, Argument number, Argument status) {
  status.setStatus(kill(process.get(), number.get()));
}

SPRUCE_INTRINSIC(ierrno)(Argument result) { result.set(errno); }

SPRUCE_INTRINSIC(gerror)(Argument message) {
  message.setText(std::strerror(errno));
}

// Flang's runtime has these as external procedures, for default kinds.

SPRUCE_INTRINSIC(iargc)(Argument result) {
  result.set(FORTRAN_PROCEDURE_NAME(iargc)());
}

SPRUCE_INTRINSIC(getarg)(Argument position, Argument value) {
  int32_t number = std::clamp<int64_t>(position.get(), -1, INT32_MAX);
  value.setText("");
  FORTRAN_PROCEDURE_NAME(getarg)
  (number, static_cast<char *>(value.getAddress()), value.getText().size());
}

SPRUCE_INTRINSIC(getlog)(Argument name) {
  FORTRAN_PROCEDURE_NAME(getlog)
  (static_cast<char *>(name.getAddress()), name.getText().size());
}

SPRUCE_INTRINSIC(srand)(Argument seed) {
  int number = seed.get();
  FORTRAN_PROCEDURE_NAME(srand)(&number);
}

/// From runtime/Backtrace.cpp, which programs have and shared libraries lack.
extern "C" [[gnu::weak, gnu::visibility("default")]] void
__spruce_print_calls();
extern "C"
    [[gnu::visibility("default")]] void FORTRAN_PROCEDURE_NAME(backtrace)();

SPRUCE_INTRINSIC(backtrace)() {
  if (__spruce_print_calls)
    __spruce_print_calls();
  else
    FORTRAN_PROCEDURE_NAME(backtrace)();
}
