//===- Frontend.cpp - Run Flang's front end on one job --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "flang/Frontend/CompilerInstance.h"
#include "flang/Frontend/CompilerInvocation.h"
#include "flang/Frontend/TextDiagnosticBuffer.h"
#include "flang/Frontend/TextDiagnosticPrinter.h"
#include "flang/FrontendTool/Utils.h"
#include "flang/Parser/parsing.h"
#include "spruce/ABI/Target.h"
#include "spruce/Driver/Diagnostics.h"
#include "spruce/Driver/Driver.h"
#include "spruce/Driver/Instruments.h"
#include "spruce/Driver/LLVMOptions.h"
#include "spruce/Driver/ModuleFiles.h"
#include "spruce/Driver/Offload.h"
#include "spruce/Driver/Options/Dependencies.h"
#include "spruce/Driver/Options/Dialect.h"
#include "spruce/Driver/Options/Options.h"
#include "spruce/Driver/Options/Warnings.h"
#include "spruce/Driver/Procedures.h"
#include "spruce/Driver/Sources.h"
#include "spruce/LLVM/Passes.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Signals.h"
#include "llvm/Support/TargetSelect.h"
#include "llvm/Support/WithColor.h"

using namespace spruce;
using namespace Fortran::frontend;
using llvm::Error;
using llvm::StringRef;

static bool selects(const CodeGenOptions::OptRemark &remarks, StringRef pass) {
  return remarks.Kind == CodeGenOptions::RemarkKind::RK_Enabled ||
         remarks.patternMatches(pass);
}

/// A warning about the command line itself.
static Error warnOfOptions(StringRef name, const llvm::Twine &text) {
  const Warnings &warnings = getWarnings();
  std::string message = text.str() + warnings.getTag(name);
  if (warnings.isOn(name) && warnings.isError(name))
    return llvm::createStringError(message);
  if (warnings.isOn(name))
    llvm::WithColor::warning(llvm::errs(), "spruce") << message << '\n';
  return Error::success();
}

static Error applyWarningOptions(CompilerInvocation &invocation,
                                 const spruce::Options &options) {
  auto &features = invocation.getFrontendOpts().features;
  Warnings &warnings = getWarnings();
  if (getDialect().standard) {
    invocation.setEnableConformanceChecks();
    features.WarnOnAllNonstandard();
  }
  for (const Warnings::Setting &setting : warnings.named)
    for (StringRef name : expandWarning(setting.name))
      if (!features.EnableWarning((warnings.isOn(name) ? "" : "no-") +
                                  name.str()) &&
          setting.isOn && !isKnownWarning(name))
        return llvm::createStringError("unknown warning option '-W" + name +
                                       "'");
  // The front end's own is also for a variable that is set and not read.
  features.EnableWarning(Fortran::common::UsageWarning::UnusedVariable, false);
  if (invocation.getDisableWarnings()) {
    features.DisableAllWarnings();
    warnings.named.clear();
  }
  if (warnings.maxErrors)
    invocation.setMaxErrors(warnings.maxErrors);
  // The front end can only make errors of all its warnings or of none.
  invocation.setWarnAsErr(
      warnings.areAllErrors &&
      llvm::all_of(warnings.errors, [](auto &error) { return error.isOn; }));

  for (const Warnings::Setting &error : warnings.errors)
    if (error.isOn && isAbsentWarning(error.name))
      llvm::WithColor::warning(llvm::errs(), "spruce")
          << "'-Werror=" << error.name
          << "' checks nothing: Spruce does not have that warning\n";
  for (StringRef folder :
       invocation.getPreprocessorOpts().searchDirectoriesFromDashI)
    if (!llvm::sys::fs::is_directory(folder))
      if (Error error = warnOfOptions("missing-include-dirs",
                                      "there is no folder '" + folder + "'"))
        return error;
  if (options.isRecursive &&
      features.IsEnabled(Fortran::common::LanguageFeature::DefaultSave))
    return warnOfOptions("overwrite-recursive",
                         "'-fno-automatic' overrides '-frecursive'");
  return Error::success();
}

static void applyDialect(CompilerInvocation &invocation) {
  using Fortran::common::LanguageFeature;
  using Fortran::common::TypeCategory;
  const Dialect &dialect = getDialect();
  auto &kinds = invocation.getDefaultKinds();
  if (dialect.defaultReal)
    kinds.set_defaultRealKind(dialect.defaultReal).set_doublePrecisionKind(16);
  if (dialect.keepsDouble)
    kinds.set_doublePrecisionKind(8);
  if (kinds.GetDefaultKind(TypeCategory::Real) == 4)
    kinds.set_defaultRealKind(dialect.real4);
  if (kinds.doublePrecisionKind() == 8)
    kinds.set_doublePrecisionKind(dialect.real8);
  if (dialect.integer4 != 4)
    kinds.set_defaultIntegerKind(8).set_sizeIntegerKind(8);

  auto &features = invocation.getFrontendOpts().features;
  if (dialect.isDEC || !dialect.standard)
    features.Enable(LanguageFeature::XOROperator);
  if (dialect.isDEC)
    features.Enable(LanguageFeature::LogicalIntegerAssignment);
}

/// The front end does not know all the suffixes that gfortran does.
static void applySuffix(CompilerInvocation &invocation, StringRef file) {
  StringRef suffix = llvm::sys::path::extension(file);
  FortranForm &form = invocation.getFrontendOpts().fortranForm;
  if (form == FortranForm::Unknown &&
      llvm::is_contained({".ftn", ".f77"}, suffix.lower()))
    form = FortranForm::FixedForm;
  PPMacrosFlag &macros = invocation.getPreprocessorOpts().macrosFlag;
  if (macros == PPMacrosFlag::Unknown && suffix.starts_with(".F"))
    macros = PPMacrosFlag::Include;
}

/// Passes on what each side's options mean for the other.
static Error exchangeOptions(CompilerInvocation &invocation,
                             spruce::Options &options) {
  // Flang carries on after a failed pass, and would bury this message.
  TargetOptions &target = invocation.getTargetOpts();
  llvm::Triple triple(target.triple);
  if (Error error = spruce::abi::checkTarget(triple))
    return error;
  if (triple.isX86())
    llvm::append_range(target.featuresAsWritten, options.x86Features);
  else if (!options.x86Features.empty() && !triple.isGPU())
    return llvm::createStringError("target '" + target.triple +
                                   "' has no feature '" +
                                   options.x86Features.front().substr(1) + "'");
  options.abiName = target.abi;
  options.hasUnderscores = invocation.getCodeGenOpts().Underscoring;
  if (Error error = applyWarningOptions(invocation, options))
    return error;
  applyDialect(invocation);

  // The front end itself only looks beside the running executable.
  const char *intrinsic = SPRUCE_LLVM_PREFIX "/include/flang";
  PreprocessorOptions &preprocessor = invocation.getPreprocessorOpts();
  llvm::append_range(preprocessor.searchDirectoriesFromDashI,
                     options.systemFolders);
  options.systemFolders.push_back(intrinsic);
  invocation.getFortranOpts().intrinsicModuleDirectories.push_back(intrinsic);
  // For omp_lib.h.
  preprocessor.searchDirectoriesFromIntrModPath.push_back(intrinsic);
  for (const FrontendInputFile &input : invocation.getFrontendOpts().inputs)
    applySuffix(invocation, input.getFile());

  const CodeGenOptions &codeGen = invocation.getCodeGenOpts();
  options.recordsRemarks = !codeGen.OptRecordFile.empty();
  options.showsRemarks = [&codeGen](StringRef pass) {
    return selects(codeGen.OptimizationRemark, pass);
  };
  options.showsMissed = [&codeGen](StringRef pass) {
    return selects(codeGen.OptimizationRemarkMissed, pass);
  };
  return Error::success();
}

/// The path, less its suffix, of what is written beside the object.
static std::string getCompanionStem(const FrontendOptions &job) {
  llvm::SmallString<128> path(job.outputFile);
  if (getOptions().links || path.empty() || path == "-")
    path = llvm::sys::path::filename(job.inputs.front().getFile());
  llvm::sys::path::replace_extension(path, "");
  (void)llvm::sys::fs::make_absolute(path);
  return path.str().str();
}

namespace {
/// Sends LLVM's remarks to the file of -fopt-info=.
class RemarkDiverter : public TextDiagnosticPrinter {
public:
  explicit RemarkDiverter(clang::DiagnosticOptions &options)
      : TextDiagnosticPrinter(llvm::errs(), options),
        remarks(getRemarkStream(), options) {}

  void HandleDiagnostic(clang::DiagnosticsEngine::Level level,
                        const clang::Diagnostic &message) override {
    if (level == clang::DiagnosticsEngine::Remark)
      remarks.HandleDiagnostic(level, message);
    else
      TextDiagnosticPrinter::HandleDiagnostic(level, message);
  }

private:
  TextDiagnosticPrinter remarks;
};

struct ApplyOptions : llvm::PassInfoMixin<ApplyOptions> {
  CompilerInstance *compiler;

  llvm::PreservedAnalyses run(llvm::Module &module,
                              llvm::ModuleAnalysisManager &) {
    const spruce::Options &options = getOptions();
    llvm::TargetOptions &target = compiler->getTargetMachine().Options;
    target.FunctionSections = options.functionSections;
    target.DataSections = options.dataSections;
    std::string stem = getCompanionStem(compiler->getFrontendOpts());
    if (options.reportsStack)
      target.StackUsageOutput = stem + ".su";
    prepareInstruments(module, options, stem);
    recordRemarks(module);
    applyOptions(module, options,
                 options.prefixMaps.empty()
                     ? std::vector<std::string>()
                     : listFiles(compiler->getAllSources()));
    return llvm::PreservedAnalyses::none();
  }
  static bool isRequired() { return true; }
};
} // namespace

static bool usesVectorMath(const CodeGenOptions &codeGen) {
  return getOptions().vectorMath && codeGen.OptimizationLevel > 2 &&
         codeGen.getVecLib() == llvm::driver::VectorLibrary::NoLibrary;
}

static Error addOwnPlugin(CompilerInstance &compiler) {
  const CodeGenOptions &codeGen = compiler.getInvocation().getCodeGenOpts();
  llvm::Expected<llvm::PassPlugin> plugin = loadOwnPlugin(
      codeGen.VectorizeLoop, usesVectorMath(codeGen),
      [&](llvm::ModulePassManager &passes) {
        passes.addPass(ApplyOptions{{}, &compiler});
        addCoverage(passes, getOptions());
      },
      [](llvm::ModulePassManager &passes) {
        addSanitizers(passes, getOptions());
      });
  if (!plugin)
    return plugin.takeError();
  compiler.addPassPlugin(std::make_unique<llvm::PassPlugin>(*plugin));
  return Error::success();
}

static bool makesCode(const FrontendOptions &job) {
  return llvm::is_contained({EmitObj, EmitAssembly, EmitLLVM, EmitLLVMBitcode},
                            job.programAction);
}

/// The names of the settings that are on, with commas between.
static std::string
listSettings(std::initializer_list<std::pair<std::string, bool>> settings) {
  std::vector<StringRef> names;
  for (const auto &[name, isOn] : settings)
    if (isOn)
      names.push_back(name);
  return llvm::join(names, ",");
}

/// Nothing if code is checked or counted, which takes its file and lines.
static std::optional<BodyOptions>
getBodyOptions(const CompilerInvocation &invocation,
               const spruce::Options &options) {
  using Fortran::common::LangOptions;
  const CodeGenOptions &codeGen = invocation.getCodeGenOpts();
  const LangOptions &language = invocation.getLangOpts();
  if (options.checksAnything() || options.needsLines() || options.countsCalls ||
      codeGen.InstrumentFunctions || codeGen.hasProfileIRInstr())
    return std::nullopt;
  auto text = [](StringRef name, const std::string &value) {
    return std::pair(name.str() + "=" + value, !value.empty());
  };
  auto number = [](StringRef name, auto value, auto usual) {
    return std::pair(name.str() + "=" + std::to_string(uint64_t(value)),
                     value != usual);
  };
  return BodyOptions{
      listSettings({{"wrapv", language.getSignedOverflowBehavior() ==
                                  LangOptions::SOB_Defined},
                    {"no-underscoring", !codeGen.Underscoring},
                    {"stack-arrays", codeGen.StackArrays != 0},
                    number("max-stack-var-size", options.maxStackVariable,
                           spruce::Options().maxStackVariable),
                    {"init-derived", options.initDerived},
                    text("init-integer", options.initInteger),
                    text("init-real", options.initReal),
                    text("init-logical", options.initLogical),
                    text("init-character", options.initCharacter)}),
      listSettings({{"no-contract",
                     language.getFPContractMode() == LangOptions::FPM_Off},
                    {"no-infinities", language.NoHonorInfs != 0},
                    {"no-nans", language.NoHonorNaNs != 0},
                    {"no-signed-zeros", language.NoSignedZeros != 0},
                    {"approximate", language.ApproxFunc != 0},
                    {"associative", language.AssociativeMath != 0},
                    {"reciprocal", language.ReciprocalMath != 0},
                    {"no-parentheses",
                     !options.protectParentheses.value_or(!options.fastLevel)},
                    number("complex", codeGen.getComplexRange(),
                           CodeGenOptions::ComplexRangeKind::CX_Improved)}),
      listSettings({{"lanes", codeGen.OptimizationLevel > 2 &&
                                  !options.orderedReductions},
                    {"vector-math", usesVectorMath(codeGen)},
                    number("veclib", codeGen.getVecLib(),
                           llvm::driver::VectorLibrary::NoLibrary),
                    {"blas", options.externalBlas}})};
}

static ModuleFiles::Job describeJob(const CompilerInvocation &invocation,
                                    const spruce::Options &options) {
  const FrontendOptions &frontend = invocation.getFrontendOpts();
  const CodeGenOptions &codeGen = invocation.getCodeGenOpts();
  ModuleFiles::Job job;
  // One input of several may use the modules of another.
  job.holdsFiles = frontend.inputs.size() == 1;
  if (getOpenMPJob().isDevice)
    job.oldData = ModuleFiles::OldData::Keep;
  else if (makesCode(frontend))
    job.oldData = ModuleFiles::OldData::Replace;
  if (!job.holdsFiles || job.oldData != ModuleFiles::OldData::Replace ||
      codeGen.OptimizationLevel == 0)
    return job;
  job.saves = options.savesProcedures;
  job.imports = options.importsProcedures;
  job.mayBeShared = codeGen.PICLevel != 0 && !codeGen.IsPIE;
  job.target = invocation.getTargetOpts().triple;
  job.bodyOptions = getBodyOptions(invocation, options);
  return job;
}

/// The results of semantic analysis, if the job went that far.
static Fortran::semantics::SemanticsContext *
getSemantics(CompilerInstance &compiler) {
  const FrontendOptions &job = compiler.getFrontendOpts();
  bool analyzes = job.programAction == ParseSyntaxOnly || makesCode(job);
  return analyzes && compiler.getParsing().parseTree()
             ? &compiler.getSemanticsContext()
             : nullptr;
}

/// Fails if the front end gave a warning that is to be an error.
static Error promoteWarnings(CompilerInstance &compiler) {
  const auto &features = compiler.getFrontendOpts().features;
  std::vector<Fortran::parser::Messages *> lists = {
      &compiler.getParsing().messages()};
  if (auto *semantics = getSemantics(compiler))
    lists.push_back(&semantics->messages());
  for (Fortran::parser::Messages *list : lists)
    for (const Fortran::parser::Message &message : list->messages()) {
      StringRef name;
      if (auto usage = message.usageWarning())
        name = features.getDefaultCliSpelling(*usage);
      else if (auto extension = message.languageFeature())
        name = features.getDefaultCliSpelling(*extension);
      // Spruce's own warnings are errors already, if they are to be.
      if (Fortran::parser::IsWarningSeverity(message.severity()) &&
          getWarnings().isError(name) &&
          !(name.empty() && StringRef(message.ToString()).contains(" [-W")))
        return llvm::createStringError(
            "a warning is treated as an error" +
            (name.empty() ? "" : " [-Werror=" + name.str() + "]"));
    }
  return Error::success();
}

static Error listDependencies(CompilerInstance &compiler) {
  std::vector<std::string> read = listFiles(compiler.getAllSources()), written;
  // Under -save-temps, later jobs read what the first one wrote.
  if (read.empty() || StringRef(read.front()).ends_with(".i"))
    return Error::success();
  auto addModules = [&](const Fortran::semantics::Scope &parent,
                        const std::string &prefix, auto &addInner) -> void {
    for (const Fortran::semantics::Scope &scope : parent.children()) {
      if (!scope.IsModule() && !scope.IsSubmodule())
        continue;
      std::string name = scope.symbol()->name().ToString();
      if (!scope.IsModuleFile())
        written.push_back(compiler.getInvocation().getModuleDir() + "/" +
                          prefix + name +
                          compiler.getInvocation().getModuleFileSuffix());
      addInner(scope, prefix.empty() ? name + "-" : prefix, addInner);
    }
  };
  if (auto *semantics = getSemantics(compiler))
    addModules(semantics->globalScope(), "", addModules);
  return writeDependencies(getOptions(), read, written);
}

int spruce::runFrontend(llvm::ArrayRef<const char *> arguments,
                        const char *argv0) {
  llvm::InitializeAllTargets();
  llvm::InitializeAllTargetMCs();
  llvm::InitializeAllAsmPrinters();
  llvm::InitializeAllAsmParsers();

  // How messages look depends on the options, so those about the options wait.
  TextDiagnosticBuffer optionMessages;
  clang::DiagnosticOptions defaults;
  clang::DiagnosticsEngine optionDiagnostics(clang::DiagnosticIDs::create(),
                                             defaults, &optionMessages,
                                             /*ShouldOwnClient=*/false);
  CompilerInstance compiler;
  compiler.createDiagnostics();
  llvm::SmallVector<const char *> adapted(arguments);
  // As in gfortran, complex division is Smith's unless a later option differs.
  adapted.insert(adapted.begin(), "-complex-range=improved");
  bool useDefaultOpenMP = adaptOpenMPArguments(adapted);
  bool understood = CompilerInvocation::createFromArgs(
      compiler.getInvocation(), adapted, optionDiagnostics, argv0);
  optionMessages.flushDiagnostics(compiler.getDiagnostics());
  if (!understood)
    return 1;
  if (!getOptions().remarksFile.empty() && !getOpenMPJob().isDevice)
    compiler.getDiagnostics().setClient(
        new RemarkDiverter(compiler.getDiagnosticOpts()));
  if (StringRef output = compiler.getFrontendOpts().outputFile;
      !output.empty() && output != "-")
    llvm::sys::RemoveFileOnSignal(output);
  auto &language = compiler.getInvocation().getLangOpts();
  if (useDefaultOpenMP)
    language.OpenMPVersion = defaultOpenMPVersion;
  // Host and device are to start from the same HLFIR.
  language.OpenMPIsTargetDevice = language.OpenMPIsGPU = false;
  language.OMPHostIRFile.clear();

  auto succeeds = [&](Error error) {
    if (!error)
      return true;
    clang::DiagnosticsEngine &diagnostics = compiler.getDiagnostics();
    diagnostics.Report(
        diagnostics.getCustomDiagID(clang::DiagnosticsEngine::Error, "%0"))
        << llvm::toString(std::move(error));
    return false;
  };
  setSemanticsSource([&] { return getSemantics(compiler); });
  spruce::Options &options = getOptions();
  getModuleFiles().job = describeJob(compiler.getInvocation(), options);
  bool succeeded =
      succeeds(exchangeOptions(compiler.getInvocation(), options)) &&
      succeeds(addOwnPlugin(compiler)) &&
      executeCompilerInvocation(&compiler) &&
      succeeds(promoteWarnings(compiler)) &&
      (!options.dependencies.isWanted || getOpenMPJob().isDevice ||
       succeeds(listDependencies(compiler))) &&
      succeeds(getModuleFiles().write(
          [&] { return listFiles(compiler.getAllSources()); }));
  compiler.clearOutputFiles(/*eraseFiles=*/!succeeded);
  llvm::sys::DontRemoveFileOnSignal(compiler.getFrontendOpts().outputFile);
  return succeeded ? 0 : 1;
}
