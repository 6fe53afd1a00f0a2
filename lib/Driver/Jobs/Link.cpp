//===- Link.cpp - The libraries of a link ---------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "spruce/Driver/Jobs/Jobs.h"
#include "spruce/Driver/Options/Options.h"
#include "clang/Driver/Compilation.h"
#include "clang/Driver/Job.h"
#include "clang/Driver/ToolChain.h"
#include "clang/Options/Options.h"
#include "llvm/Support/Path.h"
#include "llvm/TargetParser/Host.h"

using namespace spruce;
using llvm::StringRef;

namespace {
/// Copies the linker's arguments, and replaces some.
class Link {
public:
  Link(const clang::driver::Compilation &compilation, StringRef libraries)
      : tools(compilation.getDefaultToolChain()), given(compilation.getArgs()),
        libraries(libraries),
        isProgram(
            !given.hasArg(clang::options::OPT_shared, clang::options::OPT_r)) {}

  void copy(const char *argument);

  llvm::opt::ArgStringList arguments;

private:
  void add(const llvm::Twine &argument) {
    arguments.push_back(given.MakeArgString(argument));
  }
  void addRuntime();
  void addSanitizer();
  void addStaticOpenMP();

  const Options &options = getOptions();
  const clang::driver::ToolChain &tools;
  const llvm::opt::ArgList &given;
  StringRef libraries;
  bool isProgram;
};
} // namespace

/// A main program refers weakly to the library that prints backtraces, so that
/// its object can be linked without. A sanitizer prints its own.
void Link::addRuntime() {
  if (isProgram && !options.sanitize.address && !options.sanitize.thread) {
    add("--undefined=__spruce_catch_signals");
    add(libraries + "/libspruce_backtrace.a");
    add("-lbacktrace");
  }
  // That member of the library reads ACC_DEVICE_TYPE as the program starts.
  if (isProgram && given.hasArg(clang::options::OPT_fopenacc))
    add("--undefined=__spruce_acc_select");
  add(libraries + "/libspruce_runtime.a");
  // Any object may have been compiled with -fparallel.
  if (given.hasArg(clang::options::OPT_static))
    addStaticOpenMP();
  else if (!given.hasArg(clang::options::OPT_r))
    arguments.append({"--push-state", "--as-needed",
                      SPRUCE_LLVM_PREFIX "/lib/libomp.so", "--pop-state"});
  // This tells the sanitizer how libomp synchronizes threads.
  if (isProgram && options.sanitize.thread)
    arguments.append({"--push-state", "--whole-archive",
                      SPRUCE_LLVM_PREFIX "/lib/libarcher_static.a",
                      "--pop-state", "-lstdc++"});
  if (options.countsArcs)
    add(tools.getCompilerRT(given, "profile"));
}

/// Its runtime replaces functions of the C library's, for shared libraries too.
void Link::addSanitizer() {
  const Options::Sanitizers &sanitize = options.sanitize;
  StringRef name = sanitize.address  ? "asan"
                   : sanitize.thread ? "tsan"
                   : sanitize.leak   ? "lsan"
                                     : "";
  if (name.empty())
    return;
  add("--push-state");
  add("--whole-archive");
  if (sanitize.address)
    add(tools.getCompilerRT(given, "asan_static"));
  if (isProgram)
    add(tools.getCompilerRT(given, name));
  add("--pop-state");
  if (isProgram)
    arguments.append({"--export-dynamic", "-lresolv"});
}

/// Debian has no static libomp, so runtime/static puts its entry points on
/// GCC's.
void Link::addStaticOpenMP() {
  add(libraries + "/libspruce_static_openmp.a");
  add("-lgomp");
  for (StringRef verb : {"init", "destroy", "set", "unset", "test"})
    add("--wrap=omp_" + verb + "_nest_lock");
}

void Link::copy(const char *argument) {
  StringRef name = llvm::sys::path::filename(argument);
  if (name == "-lflang_rt.runtime" || name == "libflang_rt.runtime.a")
    return addRuntime();
  if (name == "-lomp" && given.hasArg(clang::options::OPT_static))
    return addStaticOpenMP();
  if (name == "-lgcc_s" && options.hasStaticLibgcc)
    return add("-lgcc_eh");
  if (options.countsCalls && (name == "crt1.o" || name == "Scrt1.o"))
    return add(tools.GetFilePath("gcrt1.o"));
  // This has the conversions of REAL(3), which libgcc lacks.
  if (name.starts_with("crtend") && name.ends_with(".o"))
    add(tools.getCompilerRT(given, "builtins"));
  arguments.push_back(argument);
  if (name.starts_with("crtbegin") && name.ends_with(".o"))
    addSanitizer();
}

void spruce::completeLink(clang::driver::Compilation &compilation,
                          StringRef libraries) {
  // Spruce's libraries are built for the host only.
  const llvm::Triple &target = compilation.getDefaultToolChain().getTriple();
  llvm::Triple host(llvm::sys::getProcessTriple());
  if (target.getArch() != host.getArch() || target.getOS() != host.getOS())
    return;
  for (clang::driver::Command &job : compilation.getJobs()) {
    Link link(compilation, libraries);
    for (const char *argument : job.getArguments())
      link.copy(argument);
    job.replaceArguments(link.arguments);
  }
}
