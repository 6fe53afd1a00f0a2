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
#include "spruce/Driver/Jobs/Jobs.h"
#include "spruce/Driver/Offload.h"
#include "spruce/Driver/Options/Options.h"
#include "clang/Basic/Diagnostic.h"
#include "clang/Basic/DiagnosticDriver.h"
#include "clang/Basic/DiagnosticOptions.h"
#include "clang/Driver/Compilation.h"
#include "clang/Driver/Driver.h"
#include "clang/Driver/Job.h"
#include "clang/Driver/ToolChain.h"
#include "clang/Options/Options.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/PrettyStackTrace.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/Signals.h"
#include "llvm/Support/VirtualFileSystem.h"
#include "llvm/Support/WithColor.h"
#include "llvm/Support/thread.h"
#include "llvm/TargetParser/Host.h"

#include <csignal>
#include <cstdlib>
#include <sys/prctl.h>

using namespace spruce;

/// Makes every `flang -fc1` job a `spruce -fc1` job, with Spruce's own options.
static void takeOverFrontendJobs(clang::driver::Compilation &compilation,
                                 const char *spruce,
                                 llvm::ArrayRef<const char *> ownOptions) {
  for (clang::driver::Command &job : compilation.getJobs()) {
    llvm::opt::ArgStringList arguments = job.getArguments();
    llvm::StringRef tool = arguments.empty() ? "" : arguments.front();
    // Flang's driver would hand C and assembly files to Flang, which refuses.
    if (tool.starts_with("-cc1"))
      job.replaceExecutable(SPRUCE_LLVM_PREFIX "/bin/clang");
    if (tool != "-fc1")
      continue;
    arguments.insert(arguments.begin() + 1, ownOptions.begin(),
                     ownOptions.end());
    job.replaceArguments(arguments);
    job.replaceExecutable(spruce);
  }
}

static constexpr char howToReport[] =
    "This is a fault in Spruce. Please report it to Spruce's issue tracker, "
    "with the source file, the command line and the output of `spruce "
    "--version`.\n";

static int reportError(llvm::Error error) {
  llvm::WithColor::error(llvm::errs(), "spruce")
      << llvm::toString(std::move(error)) << '\n';
  return 1;
}

/// The library removes the outputs of a job that fails.
static int runJobs(clang::driver::Driver &driver,
                   clang::driver::Compilation &compilation) {
  for (const char *file : compilation.getTempFiles())
    llvm::sys::RemoveFileOnSignal(file);
  llvm::SmallVector<std::pair<int, const clang::driver::Command *>> failures;
  int status = driver.ExecuteCompilation(compilation, failures);
  // A job that a signal ended has a negative status.
  return failures.empty() ? status : std::max(failures.front().first, 1);
}

static int compileAndLink(const std::string &self, llvm::StringRef libraries,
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
  // Builds for gfortran pass one set of options to every step.
  for (auto warning :
       {clang::diag::warn_drv_unused_argument, clang::diag::warn_drv_unused_x})
    diagnostics.setSeverity(warning, clang::diag::Severity::Ignored, {});

  // From Flang's path the library finds the runtime and the other tools.
  const char *flang = SPRUCE_LLVM_PREFIX "/bin/flang";
  clang::driver::Driver driver(flang, llvm::sys::getDefaultTargetTriple(),
                               diagnostics, "Spruce, a Fortran compiler");
  driver.Name = "spruce";
  driver.setTargetAndMode(
      clang::driver::ToolChain::getTargetAndModeFromProgramName(flang));
  llvm::SmallVector<const char *> commandLine = {flang};
  commandLine.append(arguments.begin(), arguments.end());
  llvm::BumpPtrAllocator allocator;
  llvm::StringSaver strings(allocator);
  answerCMake(commandLine);
  addMPIModules(commandLine, libraries, strings);
  // For openacc.mod, which a module that uses it needs under any options.
  commandLine.append({"-fintrinsic-modules-path",
                      strings.save(libraries + "/spruce/modules").data()});
  llvm::FileRemover mergedProfile;
  if (llvm::Error error =
          addProfileOptions(commandLine, strings, mergedProfile))
    return reportError(std::move(error));

  // Meson chooses its options by the first number.
  if (llvm::is_contained(arguments, llvm::StringRef("--version")))
    llvm::outs() << "Spruce (Flang " LLVM_VERSION_STRING ") " SPRUCE_VERSION
                    "\n";
  std::unique_ptr<clang::driver::Compilation> compilation(
      driver.BuildCompilation(commandLine));
  if (!compilation || compilation->containsError())
    return 1;

  takeOverFrontendJobs(*compilation, self.c_str(), ownOptions);
  linkOffloadRuntime(*compilation, self);
  completeLink(*compilation, libraries);
  return runJobs(driver, *compilation);
}

static int askGCC(llvm::StringRef query) {
  llvm::ErrorOr<std::string> gcc = llvm::sys::findProgramByName("gcc");
  if (!gcc)
    return reportError(llvm::createStringError("'" + query + "' needs gcc"));
  return llvm::sys::ExecuteAndWait(*gcc, {*gcc, query});
}

static int answerQuery(llvm::StringRef query, llvm::StringRef libraries) {
  llvm::StringRef name = query;
  bool isFile = name.consume_front("-print-file-name=");
  if (std::string own = (libraries + "/" + name).str();
      isFile && llvm::sys::fs::is_regular_file(own))
    llvm::outs() << own << '\n';
  else if (query.starts_with("-"))
    return askGCC(query);
  else if (query == "search-dirs")
    llvm::outs() << "programs: =" SPRUCE_LLVM_PREFIX "/bin\nlibraries: ="
                 << libraries << ":" SPRUCE_LLVM_PREFIX "/lib\n";
  else
    printOptionReference(llvm::outs(),
                         query == "markdown" ? ReferenceFormat::Markdown
                         : query == "man"    ? ReferenceFormat::Man
                                             : ReferenceFormat::Text);
  return 0;
}

/// The front end recurses on long and on nested expressions, and needs far more
/// stack than a process is given.
static int runFrontendOnLargeStack(llvm::ArrayRef<const char *> arguments,
                                   const char *argv0) {
  constexpr unsigned stackBytes = 512 << 20;
  llvm::setBugReportMsg(howToReport);
  // A job that outlived its driver would leave a file that nobody removes.
  prctl(PR_SET_PDEATHSIG, SIGTERM);
  int status = 1;
  llvm::thread(std::optional(stackBytes), [&] {
    // A handler for the overflow of this stack needs another.
    std::vector<char> spare(1 << 18);
    stack_t signalStack = {spare.data(), 0, spare.size()};
    sigaltstack(&signalStack, nullptr);
    llvm::PrettyStackTraceString doing("Compiling Fortran");
    status = runFrontend(arguments, argv0);
  }).join();
  return status;
}

int spruce::runDriver(llvm::ArrayRef<const char *> commandLine) {
  const char *argv0 = commandLine.front();
  llvm::SmallVector<const char *> arguments(commandLine.drop_front());
  llvm::BumpPtrAllocator allocator;
  llvm::cl::ExpansionContext responseFiles(allocator,
                                           llvm::cl::TokenizeGNUCommandLine);
  if (llvm::Error error = responseFiles.expandResponseFiles(arguments))
    return reportError(std::move(error));

  bool isFrontend =
      !arguments.empty() && llvm::StringRef(arguments.front()) == "-fc1";
  if (isFrontend)
    arguments.erase(arguments.begin());
  llvm::StringSaver strings(allocator);
  auto own = takeOwnOptions(arguments, getOptions(), strings);
  if (!own)
    return reportError(own.takeError());
  if (isFrontend)
    return runFrontendOnLargeStack(arguments, argv0);

  std::string self = llvm::sys::fs::getMainExecutable(
      argv0, reinterpret_cast<void *>(&runDriver));
  namespace path = llvm::sys::path;
  std::string libraries =
      (path::parent_path(path::parent_path(self)) + "/lib").str();
  if (!getOptions().query.empty())
    return answerQuery(getOptions().query, libraries);

  // The front end takes COMPILER_OPTIONS() from this variable.
  llvm::SmallVector<llvm::StringRef> words(commandLine);
  setenv("FLANG_COMPILER_OPTIONS_STRING", llvm::join(words, " ").c_str(), 1);
  // The jobs make millions of small objects, and this saves a tenth of their
  // time.
  setenv("GLIBC_TUNABLES",
         "glibc.malloc.arena_max=1:glibc.malloc.top_pad=4194304:"
         "glibc.malloc.tcache_count=2000",
         /*replace=*/0);
  return compileAndLink(self, libraries, arguments, *own);
}
