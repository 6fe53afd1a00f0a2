//===- Frontend.cpp - Run Flang's front end on one job --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The front end's headers are slow to compile, so only this file includes them.
//
//===----------------------------------------------------------------------===//

#include "flang/Frontend/CompilerInstance.h"
#include "flang/Frontend/CompilerInvocation.h"
#include "flang/Frontend/TextDiagnosticBuffer.h"
#include "flang/FrontendTool/Utils.h"
#include "spruce/ABI/Target.h"
#include "spruce/Driver/Driver.h"
#include "spruce/Driver/Offload.h"
#include "spruce/Driver/Options.h"
#include "spruce/LLVM/Passes.h"
#include "llvm/Support/TargetSelect.h"

using namespace spruce;
using Fortran::frontend::CodeGenOptions;
using Fortran::frontend::CompilerInvocation;

static bool selects(const CodeGenOptions::OptRemark &remarks,
                    llvm::StringRef pass) {
  return remarks.Kind == CodeGenOptions::RemarkKind::RK_Enabled ||
         remarks.patternMatches(pass);
}

/// Passes on what each side's options mean for the other.
static void exchangeOptions(CompilerInvocation &invocation, Options &options) {
  // The front end itself only looks beside the running executable.
  invocation.getFortranOpts().intrinsicModuleDirectories.push_back(
      SPRUCE_LLVM_PREFIX "/include/flang");
  // For omp_lib.h.
  invocation.getPreprocessorOpts().searchDirectoriesFromIntrModPath.push_back(
      SPRUCE_LLVM_PREFIX "/include/flang");

  options.remarkOnArrays =
      selects(invocation.getCodeGenOpts().OptimizationRemark, "spruce-array");
  options.abiName = invocation.getTargetOpts().abi;
  options.warningsAreErrors = invocation.getWarnAsErr();
  if (invocation.getDisableWarnings())
    options.warnArrayTemporaries = false;
}

int spruce::runFrontend(llvm::ArrayRef<const char *> arguments,
                        const char *argv0) {
  llvm::InitializeAllTargets();
  llvm::InitializeAllTargetMCs();
  llvm::InitializeAllAsmPrinters();
  llvm::InitializeAllAsmParsers();

  // How messages look depends on the options, so those about the options wait.
  Fortran::frontend::TextDiagnosticBuffer optionMessages;
  clang::DiagnosticOptions defaults;
  clang::DiagnosticsEngine optionDiagnostics(clang::DiagnosticIDs::create(),
                                             defaults, &optionMessages,
                                             /*ShouldOwnClient=*/false);
  Fortran::frontend::CompilerInstance compiler;
  compiler.createDiagnostics();
  llvm::SmallVector<const char *> adapted(arguments);
  bool useDefaultOpenMP = adaptOpenMPArguments(adapted);
  bool understood = CompilerInvocation::createFromArgs(
      compiler.getInvocation(), adapted, optionDiagnostics, argv0);
  optionMessages.flushDiagnostics(compiler.getDiagnostics());
  if (!understood)
    return 1;

  // Flang carries on after a failed pass, and would bury this message.
  llvm::Triple triple(compiler.getInvocation().getTargetOpts().triple);
  if (llvm::Error error = spruce::abi::checkTarget(triple)) {
    clang::DiagnosticsEngine &diagnostics = compiler.getDiagnostics();
    diagnostics.Report(
        diagnostics.getCustomDiagID(clang::DiagnosticsEngine::Error, "%0"))
        << llvm::toString(std::move(error));
    return 1;
  }

  if (useDefaultOpenMP)
    compiler.getInvocation().getLangOpts().OpenMPVersion = defaultOpenMPVersion;
  exchangeOptions(compiler.getInvocation(), getOptions());
  const CodeGenOptions &codeGen = compiler.getInvocation().getCodeGenOpts();
  bool usesVectorMath =
      getOptions().vectorMath && codeGen.OptimizationLevel > 2 &&
      codeGen.getVecLib() == llvm::driver::VectorLibrary::NoLibrary;
  compiler.addPassPlugin(std::make_unique<llvm::PassPlugin>(
      llvm::ExitOnError("spruce: ")(loadOwnPlugin(usesVectorMath))));
  bool succeeded = Fortran::frontend::executeCompilerInvocation(&compiler);
  compiler.clearOutputFiles(/*eraseFiles=*/!succeeded);
  return succeeded ? 0 : 1;
}
