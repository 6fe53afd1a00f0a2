//===- Offload.cpp - What OpenMP needs of the driver ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "spruce/Driver/Offload.h"
#include "clang/Driver/Action.h"
#include "clang/Driver/Compilation.h"
#include "clang/Driver/Job.h"
#include "clang/Driver/ToolChain.h"
#include "clang/Options/Options.h"
#include "llvm/Option/ArgList.h"
#include "llvm/Option/OptTable.h"
#include "llvm/Support/Path.h"

using namespace spruce;
namespace options = clang::options;

static bool deviceJob = false;

bool spruce::isDeviceJob() { return deviceJob; }

void spruce::linkOffloadRuntime(clang::driver::Compilation &compilation,
                                llvm::StringRef spruce) {
  const llvm::opt::ArgList &strings = compilation.getArgs();
  std::string folder =
      (llvm::sys::path::parent_path(spruce) + "/../lib/").str();
  for (clang::driver::Command &job : compilation.getJobs()) {
    if (!llvm::isa<clang::driver::LinkerWrapperJobAction>(job.getSource()))
      continue;
    llvm::opt::ArgStringList arguments = job.getArguments();
    auto *libraries = llvm::find(arguments, llvm::StringRef("-lomptarget"));
    if (libraries == arguments.end())
      continue;
    arguments.insert(libraries,
                     {strings.MakeArgString(folder + "libspruce_offload.a"),
                      "-lstdc++", "-lomp"});

    // The device's threads sleep in the image, so it must stay loaded.
    std::string device = folder + "libspruce_cpu_device.a";
    for (const char *option : {"--whole-archive", device.c_str(),
                               "--no-whole-archive", "-lstdc++", "-znodelete"})
      arguments.push_back(strings.MakeArgString(
          "--device-linker=" +
          compilation.getDefaultToolChain().getTripleString() + "=" + option));
    job.replaceArguments(arguments);
  }
}

bool spruce::adaptOpenMPArguments(
    llvm::SmallVectorImpl<const char *> &arguments) {
  unsigned missingIndex, missingCount;
  llvm::opt::InputArgList parsed = clang::getDriverOptTable().ParseArgs(
      arguments, missingIndex, missingCount,
      llvm::opt::Visibility(options::FC1Option));
  if (missingCount != 0 ||
      !parsed.hasArg(options::OPT_fopenmp, options::OPT_fopenmp_simd))
    return false;

  std::string defaultVersion = std::to_string(defaultOpenMPVersion);
  bool useDefault = parsed.getLastArgValue(options::OPT_fopenmp_version_EQ,
                                           defaultVersion) == defaultVersion;
  deviceJob = parsed.hasArg(options::OPT_fopenmp_is_target_device);
  for (const llvm::opt::Arg *argument : parsed) {
    const llvm::opt::Option &option = argument->getOption();
    // The front end warns when it is given this version.
    if ((useDefault && option.matches(options::OPT_fopenmp_version_EQ)) ||
        option.matches(options::OPT_fopenmp_is_target_device))
      arguments[argument->getIndex()] = nullptr;
  }
  llvm::erase(arguments, nullptr);

  // Makes lowering accept PRIVATE and FIRSTPRIVATE on TARGET.
  arguments.append({"-mmlir", "--enable-delayed-privatization-staging"});
  // The host's job has given the warnings.
  if (deviceJob)
    arguments.push_back("-w");
  return useDefault;
}
