//===- Driver.cpp - Turn a command line into jobs -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Clang's driver library plans the jobs and the link, as it does for Flang.
// Spruce then puts itself in Flang's place in each front-end job.
//
//===----------------------------------------------------------------------===//

#include "spruce/Driver/Driver.h"
#include "flang/Frontend/TextDiagnosticPrinter.h"
#include "spruce/Driver/Offload.h"
#include "spruce/Driver/Options.h"
#include "clang/Basic/Diagnostic.h"
#include "clang/Basic/DiagnosticOptions.h"
#include "clang/Driver/Compilation.h"
#include "clang/Driver/Driver.h"
#include "clang/Driver/Job.h"
#include "clang/Driver/ToolChain.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/VirtualFileSystem.h"
#include "llvm/Support/WithColor.h"
#include "llvm/TargetParser/Host.h"

#include <cstdlib>

using namespace spruce;

/// Makes every `flang -fc1` job a `spruce -fc1` job, with Spruce's own options.
static void takeOverFrontendJobs(clang::driver::Compilation &compilation,
                                 const char *spruce,
                                 llvm::ArrayRef<const char *> ownOptions) {
  for (clang::driver::Command &job : compilation.getJobs()) {
    llvm::opt::ArgStringList arguments = job.getArguments();
    if (arguments.empty() || llvm::StringRef(arguments.front()) != "-fc1")
      continue;
    arguments.insert(arguments.begin() + 1, ownOptions.begin(),
                     ownOptions.end());
    job.replaceArguments(arguments);
    job.replaceExecutable(spruce);
  }
}

static int runJobs(clang::driver::Driver &driver,
                   clang::driver::Compilation &compilation) {
  llvm::SmallVector<std::pair<int, const clang::driver::Command *>> failures;
  int status = driver.ExecuteCompilation(compilation, failures);
  // A job that a signal ended has a negative status.
  if (!failures.empty())
    return std::max(failures.front().first, 1);
  return status;
}

static int compileAndLink(const char *argv0,
                          llvm::ArrayRef<const char *> arguments,
                          llvm::ArrayRef<const char *> ownOptions) {
  clang::DiagnosticOptions diagnosticOptions;
  diagnosticOptions.ShowColors = llvm::sys::Process::StandardErrHasColors();
  Fortran::frontend::TextDiagnosticPrinter printer(llvm::errs(),
                                                   diagnosticOptions);
  printer.setPrefix("spruce");
  clang::DiagnosticsEngine diagnostics(clang::DiagnosticIDs::create(),
                                       diagnosticOptions, &printer,
                                       /*ShouldOwnClient=*/false);

  // From Flang's path the library finds the runtime and the other tools.
  const char *flang = SPRUCE_LLVM_PREFIX "/bin/flang";
  clang::driver::Driver driver(flang, llvm::sys::getDefaultTargetTriple(),
                               diagnostics, "Spruce, a Fortran compiler");
  driver.Name = "spruce";
  driver.setTargetAndMode(
      clang::driver::ToolChain::getTargetAndModeFromProgramName(flang));
  llvm::SmallVector<const char *> commandLine = {flang};
  commandLine.append(arguments.begin(), arguments.end());

  auto isGiven = [&](llvm::StringRef option) {
    return llvm::is_contained(arguments, option);
  };
  if (isGiven("--version"))
    llvm::outs() << "Spruce " SPRUCE_VERSION ", built on ";
  std::unique_ptr<clang::driver::Compilation> compilation(
      driver.BuildCompilation(commandLine));
  if (isGiven("--help") || isGiven("-help"))
    printOwnOptions(llvm::outs());
  if (!compilation || compilation->containsError())
    return 1;

  std::string self = llvm::sys::fs::getMainExecutable(
      argv0, reinterpret_cast<void *>(&runDriver));
  takeOverFrontendJobs(*compilation, self.c_str(), ownOptions);
  linkOffloadRuntime(*compilation, self);
  return runJobs(driver, *compilation);
}

int spruce::runDriver(llvm::ArrayRef<const char *> commandLine) {
  const char *argv0 = commandLine.front();
  llvm::SmallVector<const char *> arguments(commandLine.drop_front());
  llvm::BumpPtrAllocator allocator;
  llvm::cl::ExpansionContext responseFiles(allocator,
                                           llvm::cl::TokenizeGNUCommandLine);
  if (llvm::Error error = responseFiles.expandResponseFiles(arguments)) {
    llvm::WithColor::error(llvm::errs(), "spruce") << std::move(error) << '\n';
    return 1;
  }

  if (!arguments.empty() && llvm::StringRef(arguments.front()) == "-fc1") {
    takeOwnOptions(arguments, getOptions());
    return runFrontend(llvm::ArrayRef(arguments).drop_front(), argv0);
  }

  // The front end takes COMPILER_OPTIONS() from this variable.
  llvm::SmallVector<llvm::StringRef> words(commandLine);
  setenv("FLANG_COMPILER_OPTIONS_STRING", llvm::join(words, " ").c_str(), 1);
  llvm::SmallVector<const char *> own = takeOwnOptions(arguments, getOptions());
  return compileAndLink(argv0, arguments, own);
}
