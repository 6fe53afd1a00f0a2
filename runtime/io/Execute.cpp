//===- Execute.cpp - EXECUTE_COMMAND_LINE ---------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Items.h"
#include "Statement.h"

#pragma GCC visibility push(default)
#include "flang/Runtime/execute.h"
extern "C" void __spruce_flush_units();
#pragma GCC visibility pop

#include <cerrno>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

using namespace spruce::io;
using Fortran::runtime::Descriptor;

/// The values of CMDSTAT=, which are gfortran's.
enum CommandStatus { Ran = 0, NotStarted = 1, InvalidCommand = 3 };

static std::optional<Scalar> getScalar(const Descriptor *descriptor) {
  if (!descriptor)
    return std::nullopt;
  Item item(*reinterpret_cast<const CFI_cdesc_t *>(descriptor));
  return item.address ? std::optional<Scalar>({item.type, item.address})
                      : std::nullopt;
}

/// A shell starts the command and exits, so that no zombie is left. It gets the
/// command as an argument, never as part of its script.
static int startInBackground(const char *command) {
  const char *arguments[] = {"sh", "-c", "/bin/sh -c -- \"$0\" &", command,
                             nullptr};
  pid_t shell;
  if (posix_spawn(&shell, "/bin/sh", nullptr, nullptr,
                  const_cast<char **>(arguments), environ) != 0)
    return -1;
  int status = 0;
  while (waitpid(shell, &status, 0) < 0 && errno == EINTR)
    ;
  return status == 0 ? 0 : -1;
}

extern "C" void Fortran::runtime::RTNAME(ExecuteCommandLine)(
    const Descriptor &command, bool waits, const Descriptor *exitStatus,
    const Descriptor *commandStatus, const Descriptor *commandMessage,
    const char *file, int line) {
  Buffer<char> text;
  if (std::optional<Scalar> string = getScalar(&command))
    text.append(trimmed({string->address, string->type.bytes}));
  text.push('\0');
  // The command may read what the program has written.
  __spruce_flush_units();
  int status =
      waits ? std::system(text.data()) : startInBackground(text.data());

  CommandStatus result = status == -1 ? NotStarted : Ran;
  if (waits && result == Ran) {
    int code = WIFEXITED(status) ? WEXITSTATUS(status) : WTERMSIG(status);
    if (std::optional<Scalar> variable = getScalar(exitStatus))
      variable->setInteger(code);
    // The shell says so of a command that it cannot run, or cannot find.
    if (code == 126 || code == 127)
      result = InvalidCommand;
  }
  std::optional<Scalar> variable = getScalar(commandStatus);
  if (variable)
    variable->setInteger(result);
  if (result == Ran)
    return;
  const char *message = result == InvalidCommand
                            ? "Invalid command line"
                            : "The command could not be started";
  if (!variable)
    die({file, line}, message);
  if (std::optional<Scalar> string = getScalar(commandMessage))
    assignText(string->address, string->type.bytes, message);
}
