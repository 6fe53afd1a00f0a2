//===- Offload.cpp - What OpenMP needs of the driver ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "spruce/Driver/Offload.h"
#include "clang/Driver/Action.h"
#include "clang/Driver/Compilation.h"
#include "clang/Driver/CudaInstallationDetector.h"
#include "clang/Driver/Driver.h"
#include "clang/Driver/Job.h"
#include "clang/Driver/Tool.h"
#include "clang/Driver/ToolChain.h"
#include "clang/Options/Options.h"
#include "llvm/Option/ArgList.h"
#include "llvm/Option/OptTable.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"

using namespace spruce;
namespace options = clang::options;

using clang::driver::Command;
using clang::driver::Compilation;

static OpenMPJob thisJob;

const OpenMPJob &spruce::getOpenMPJob() { return thisJob; }

void spruce::addOffloadOptions(
    llvm::SmallVectorImpl<const char *> &commandLine) {
  // LLVM's device runtime is bitcode, and must be optimized with its callers.
  if (llvm::any_of(commandLine, [](llvm::StringRef argument) {
        return argument.starts_with("--offload-arch=") ||
               (argument.contains("-targets=") && argument.contains("nvptx"));
      }))
    commandLine.insert(commandLine.begin() + 1, "-foffload-lto");
}

static void report(Compilation &compilation, const llvm::Twine &message) {
  clang::DiagnosticsEngine &diagnostics = compilation.getDriver().getDiags();
  diagnostics.Report(
      diagnostics.getCustomDiagID(clang::DiagnosticsEngine::Error, "%0"))
      << message.str();
}

/// The file of NVIDIA's mathematical functions, or nothing.
static std::string findLibdevice(Compilation &compilation) {
  clang::driver::CudaInstallationDetector toolkit(
      compilation.getDriver(), compilation.getDefaultToolChain().getTriple(),
      compilation.getInputArgs());
  // One file serves every architecture.
  return toolkit.isValid() ? toolkit.getLibDeviceFile("sm_90") : "";
}

static void addGPULibraries(Compilation &compilation, llvm::StringRef folder) {
  const llvm::opt::ArgList &strings = compilation.getArgs();
  for (Command &job : compilation.getJobs()) {
    const llvm::Triple &triple = job.getCreator().getToolChain().getTriple();
    llvm::opt::ArgStringList arguments = job.getArguments();
    if (!triple.isGPU() || arguments.empty() ||
        llvm::StringRef(arguments.front()) != "-fc1")
      continue;
    auto link = [&](const llvm::Twine &file) {
      arguments.append({"-mlink-builtin-bitcode", strings.MakeArgString(file)});
    };
    link(folder + "libspruce_" + triple.getArchName() + ".bc");
    if (triple.isNVPTX()) {
      std::string libdevice = findLibdevice(compilation);
      if (libdevice.empty())
        return report(compilation,
                      "cannot find the CUDA toolkit: install NVIDIA's "
                      "cuda-toolkit package, or name its folder with "
                      "--cuda-path=");
      link(libdevice);
    }
    job.replaceArguments(arguments);
  }
}

/// LLVM's runtime for a GPU: the installation's own, or else the one that
/// `spruce-setup-gpu` has adapted.
static std::string findDeviceRuntime(Compilation &compilation,
                                     llvm::StringRef folder,
                                     const llvm::Triple &triple) {
  for (const std::string &place :
       {compilation.getDriver().Dir + "/../lib/", folder.str() + "spruce/"})
    if (std::string file = place + triple.str() + "/libompdevice.a";
        llvm::sys::fs::exists(file))
      return file;
  report(compilation,
         "there is no OpenMP device runtime for " + triple.str() + ": " +
             (triple.isNVPTX()
                  ? "run spruce-setup-gpu once to install it"
                  : "install a build of LLVM 22 that has its libompdevice.a"));
  return "";
}

void spruce::linkOffloadRuntime(clang::driver::Compilation &compilation,
                                llvm::StringRef spruce) {
  const llvm::opt::ArgList &strings = compilation.getArgs();
  std::string folder =
      (llvm::sys::path::parent_path(spruce) + "/../lib/").str();
  addGPULibraries(compilation, folder);
  for (Command &job : compilation.getJobs()) {
    if (!llvm::isa<clang::driver::LinkerWrapperJobAction>(job.getSource()))
      continue;
    llvm::opt::ArgStringList arguments = job.getArguments();
    auto *libraries = llvm::find(arguments, llvm::StringRef("-lomptarget"));
    if (libraries == arguments.end())
      continue;
    arguments.insert(libraries,
                     {strings.MakeArgString(folder + "libspruce_offload.a"),
                      "-lstdc++", "-lomp"});

    auto addFor = [&](const llvm::Triple &triple, llvm::StringRef tool,
                      const llvm::Twine &option) {
      arguments.push_back(strings.MakeArgString("--device-" + tool + "=" +
                                                triple.str() + "=" + option));
    };

    // The device's threads sleep in the image, so it must stay loaded.
    std::string device = folder + "libspruce_cpu_device.a";
    for (const char *option : {"--whole-archive", device.c_str(),
                               "--no-whole-archive", "-lstdc++", "-znodelete"})
      addFor(compilation.getDefaultToolChain().getTriple(), "linker", option);

    llvm::erase_if(arguments, [](llvm::StringRef argument) {
      return argument.ends_with("=-lompdevice");
    });
    for (auto [kind, tools] : llvm::make_range(
             compilation
                 .getOffloadToolChains<clang::driver::Action::OFK_OpenMP>()))
      if (const llvm::Triple &triple = tools->getTriple(); triple.isGPU()) {
        addFor(triple, "compiler", "-O3");
        addFor(triple, "linker",
               findDeviceRuntime(compilation, folder, triple));
      }
    job.replaceArguments(arguments);
  }
}

static bool selectsOffload(const llvm::opt::ArgList &arguments,
                           options::ID id) {
  const llvm::opt::Arg *pattern = arguments.getLastArg(id);
  return pattern && llvm::Regex(pattern->getValue()).match("spruce-offload");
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
  thisJob.isDevice = parsed.hasArg(options::OPT_fopenmp_is_target_device);
  thisJob.isGPU =
      llvm::Triple(parsed.getLastArgValue(options::OPT_triple)).isGPU();
  thisJob.reportsTransfers = selectsOffload(parsed, options::OPT_Rpass_EQ);
  thisJob.reportsMissed = selectsOffload(parsed, options::OPT_Rpass_missed_EQ);
  for (const llvm::opt::Arg *argument : parsed) {
    const llvm::opt::Option &option = argument->getOption();
    // The front end warns when it is given this version.
    if ((useDefault && option.matches(options::OPT_fopenmp_version_EQ)) ||
        option.matches(options::OPT_fopenmp_is_target_device) ||
        (thisJob.isGPU && option.matches(options::OPT_debug_info_kind_EQ)))
      arguments[argument->getIndex()] = nullptr;
  }
  llvm::erase(arguments, nullptr);

  // Makes lowering accept PRIVATE and FIRSTPRIVATE on TARGET.
  arguments.append({"-mmlir", "--enable-delayed-privatization-staging"});
  // The host's job has given the warnings.
  if (thisJob.isDevice)
    arguments.push_back("-w");
  // Without these, array statements and complex division need libraries.
  if (thisJob.isGPU) {
    if (parsed.getLastArgValue(options::OPT_O) != "3")
      arguments.push_back("-O2");
    arguments.push_back("-complex-range=improved");
  }
  return useDefault;
}
