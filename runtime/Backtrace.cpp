//===- Backtrace.cpp - Say where a program died ---------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Signal handlers call this, so it formats text by hand and writes it directly.
// libbacktrace takes its memory from mmap.
//
//===----------------------------------------------------------------------===//

#include <backtrace.h>
#include <csignal>
#include <cstring>
#include <initializer_list>
#include <unistd.h>

namespace {
/// A runaway recursion has very many.
constexpr int maxFrames = 64;

void print(const char *text, size_t length) {
  [[maybe_unused]] ssize_t written = write(STDERR_FILENO, text, length);
}

void print(const char *text) { print(text, strlen(text)); }

void print(uintptr_t number, unsigned base) {
  char digits[24], *first = digits + sizeof digits;
  do
    *--first = "0123456789abcdef"[number % base];
  while (number /= base);
  print(first, digits + sizeof digits - first);
}

/// `_QMsolverFstepPrelax` is `solver::step::relax`: a capital starts each part.
void printProcedure(const char *name) {
  if (strcmp(name, "_QQmain") == 0)
    return print("the main program");
  if (strncmp(name, "_Q", 2) != 0)
    return print(name);
  const char *separator = "";
  for (name += 2; *name;) {
    size_t length = strcspn(++name, "ABCDEFGHIJKLMNOPQRSTUVWXYZ");
    if (length != 0) {
      print(separator);
      print(name, length);
      separator = "::";
    }
    name += length;
  }
}

struct Walk {
  backtrace_state *state;
  int printed = 0;
};

void ignoreError(void *, const char *, int) {}

int printFrame(void *data, uintptr_t address, const char *file, int line,
               const char *procedure) {
  Walk &walk = *static_cast<Walk *>(data);
  if (address == uintptr_t(-1))
    return 0;
  if (!procedure)
    backtrace_syminfo(
        walk.state, address,
        [](void *name, uintptr_t, const char *symbol, uintptr_t, uintptr_t) {
          *static_cast<const char **>(name) = symbol;
        },
        ignoreError, &procedure);
  if (procedure && strncmp(procedure, "__spruce_", 9) == 0)
    return 0;

  print("#");
  print(walk.printed++, 10);
  print("  0x");
  print(address, 16);
  if (procedure) {
    print(" in ");
    printProcedure(procedure);
  }
  if (file) {
    print(" at ");
    print(file);
    print(":");
    print(line, 10);
  }
  print("\n");
  return walk.printed == maxFrames ||
         (procedure && strcmp(procedure, "_QQmain") == 0);
}

/// Leaves out its own frame and `skipped` more.
[[gnu::noinline]] void printCalls(int skipped) {
  Walk walk{
      backtrace_create_state(nullptr, /*threaded=*/0, ignoreError, nullptr)};
  if (!walk.state)
    return;
  print("\nBacktrace:\n");
  backtrace_full(walk.state, skipped + 1, printFrame, ignoreError, &walk);
}

const char *describe(const siginfo_t &signal) {
  switch (signal.si_signo) {
  case SIGSEGV:
    return "SIGSEGV: segmentation fault, from a bad address or a full stack";
  case SIGBUS:
    return "SIGBUS: bad access to memory";
  case SIGILL:
    return "SIGILL: illegal instruction";
  case SIGABRT:
    return "SIGABRT: abort";
  }
  switch (signal.si_code) {
  case FPE_INTDIV:
    return "SIGFPE: integer division by zero";
  case FPE_FLTDIV:
    return "SIGFPE: floating-point division by zero";
  case FPE_FLTOVF:
    return "SIGFPE: floating-point overflow";
  case FPE_FLTUND:
    return "SIGFPE: floating-point underflow or denormal operand";
  case FPE_FLTRES:
    return "SIGFPE: inexact floating-point result";
  case FPE_FLTINV:
    return "SIGFPE: invalid floating-point operation";
  }
  return "SIGFPE: arithmetic exception";
}

void reportSignal(int number, siginfo_t *information, void *) {
  // Other threads that fail wait for the first to end the process.
  static bool isReporting = false;
  while (__atomic_test_and_set(&isReporting, __ATOMIC_ACQUIRE))
    pause();
  print("\nProgram received signal ");
  print(describe(*information));
  print("\n");
  // This handler, and the kernel's stub that called it.
  printCalls(2);
  signal(number, SIG_DFL);
  raise(number);
}

bool isWanted = false;
} // namespace

/// The main program calls this first, unless it has -fno-backtrace.
extern "C" void __spruce_catch_signals() {
  isWanted = true;
  static char spare[1 << 18];
  stack_t signalStack = {spare, 0, sizeof spare};
  sigaltstack(&signalStack, nullptr);

  struct sigaction action = {}, before = {};
  action.sa_sigaction = reportSignal;
  action.sa_flags = SA_SIGINFO | SA_ONSTACK;
  // A fault in the handler then ends the process.
  sigfillset(&action.sa_mask);
  for (int number : {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT})
    if (sigaction(number, nullptr, &before) == 0 &&
        before.sa_handler == SIG_DFL)
      sigaction(number, &action, nullptr);
}

/// The intrinsic BACKTRACE calls this.
extern "C" void __spruce_print_calls() { printCalls(0); }

/// A failed check calls this.
extern "C" void __spruce_print_backtrace() {
  if (isWanted)
    printCalls(0);
}
