//===- Offload.cpp - What OpenMP needs of the driver ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "spruce/Driver/Offload.h"
#include "spruce/Directives/Passes.h"
#include "spruce/Driver/OpenACC.h"
#include "spruce/Driver/Options/Parallelism.h"
#include "spruce/OpenMP/Passes.h"
#include "spruce/OpenMP/Selectors.h"
#include "spruce/Reductions/Passes.h"
#include "spruce/Synchronization/Passes.h"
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
#include "llvm/TargetParser/Host.h"

using namespace spruce;
namespace options = clang::options;

using clang::driver::Command;
using clang::driver::Compilation;

static OpenMPJob thisJob;

OpenMPJob &spruce::getOpenMPJob() { return thisJob; }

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
                      "cuda-toolkit package, or put its ptxas on the PATH");
      link(libdevice);
    }
    job.replaceArguments(arguments);
  }
}

/// Leaves NVIDIA's code as bitcode until the link, as AMD's is. There it is
/// optimized with LLVM's device runtime, and with the code of other files.
static void deferPTX(Compilation &compilation) {
  Command *compiler = nullptr;
  for (Command &job : compilation.getJobs()) {
    if (!job.getCreator().getToolChain().getTriple().isNVPTX())
      continue;
    if (!llvm::isa<clang::driver::AssembleJobAction>(job.getSource())) {
      compiler = &job;
      continue;
    }
    if (!compiler)
      continue;
    llvm::opt::ArgStringList arguments = compiler->getArguments();
    for (const char *&argument : arguments)
      if (llvm::StringRef(argument) == "-S")
        argument = "-emit-llvm-bc";
    compiler->replaceArguments(arguments);
    // A job cannot be removed, so the assembler's becomes a copy.
    job.replaceExecutable(compilation.getArgs().MakeArgString(
        compilation.getDriver().Dir + "/llvm-link"));
    job.replaceArguments({compiler->getOutputFilenames().front().c_str(), "-o",
                          job.getOutputFilenames().front().c_str()});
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
  deferPTX(compilation);
  for (Command &job : compilation.getJobs()) {
    if (!llvm::isa<clang::driver::LinkerWrapperJobAction>(job.getSource()))
      continue;
    llvm::opt::ArgStringList arguments = job.getArguments();
    auto *libraries = llvm::find(arguments, llvm::StringRef("-lomptarget"));
    if (libraries == arguments.end())
      continue;
    arguments.insert(libraries,
                     {strings.MakeArgString(folder + "libspruce_offload.a"),
                      // OpenACC's routines refer to that library weakly.
                      "--undefined=__spruce_maps_create",
                      "--wrap=omp_get_mapped_ptr",
                      "--wrap=omp_target_is_present", "-lstdc++", "-lomp"});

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
        addFor(triple, "compiler", "-flto");
        // A runtime's bitcode may ask for it. FinishGPUCode says why not.
        addFor(triple, "linker", "--plugin-opt=-openmp-opt-disable");
        addFor(triple, "linker",
               folder + "libspruce_packing_" + triple.getArchName() + ".bc");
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

static void findDevices(const llvm::opt::InputArgList &parsed) {
  openmp::Devices &devices = openmp::getDevices();
  devices.own.triple = llvm::Triple(parsed.getLastArgValue(
      options::OPT_triple, llvm::sys::getDefaultTargetTriple()));
  devices.own.isHost = !thisJob.isDevice;
  devices.hasRuntime = !thisJob.isSimdOnly;
  if (thisJob.isDevice)
    devices.offload = {devices.own};
  else
    for (const std::string &triple :
         parsed.getAllArgValues(options::OPT_offload_targets_EQ))
      devices.offload.push_back({llvm::Triple(triple), /*isHost=*/false, {}});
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
  // For `-mmlir -mlir-print-ir-after=`.
  registerOpenMPPasses();
  registerReductionsPasses();
  registerSynchronizationPasses();
  registerDirectivesPasses();
  thisJob.isEnabled = true;
  thisJob.isSimdOnly = !parsed.hasArg(options::OPT_fopenmp);
  thisJob.isDevice = parsed.hasArg(options::OPT_fopenmp_is_target_device);
  getParallelism().hostFile =
      parsed.getLastArgValue(options::OPT_fopenmp_host_ir_file_path);
  thisJob.isGPU =
      llvm::Triple(parsed.getLastArgValue(options::OPT_triple)).isGPU();
  findDevices(parsed);
  thisJob.reportsTransfers = selectsOffload(parsed, options::OPT_Rpass_EQ);
  thisJob.reportsMissed = selectsOffload(parsed, options::OPT_Rpass_missed_EQ);
  for (const llvm::opt::Arg *argument : parsed) {
    const llvm::opt::Option &option = argument->getOption();
    // The front end warns when it is given this version.
    if ((useDefault && option.matches(options::OPT_fopenmp_version_EQ)) ||
        (thisJob.isGPU && option.matches(options::OPT_debug_info_kind_EQ)))
      arguments[argument->getIndex()] = nullptr;
  }
  llvm::erase(arguments, nullptr);

  if (parsed.hasArg(options::OPT_fopenacc))
    enableOpenACC(arguments);
  // The host's job has given the warnings.
  if (thisJob.isDevice)
    arguments.push_back("-w");
  // Without these, array statements and C's complex division need libraries.
  if (thisJob.isGPU) {
    if (parsed.getLastArgValue(options::OPT_O) != "3")
      arguments.push_back("-O2");
    arguments.push_back("-complex-range=improved");
  }
  return useDefault;
}
