//===- OptionActions.cpp - Options that have a value to read --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "flang/Runtime/magic-numbers.h"
#include "spruce/Driver/Options/Dialect.h"
#include "spruce/Driver/Options/OptionTable.h"
#include "spruce/Driver/Options/Parallelism.h"
#include "spruce/Driver/Options/Warnings.h"
#include "clang/Options/Options.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Option/ArgList.h"
#include "llvm/Option/OptTable.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace spruce;

/// The index of `word` among `choices`. If it is not there, refuses the option.
static std::optional<size_t> choose(OptionUse &use, StringRef word,
                                    ArrayRef<StringRef> choices) {
  const StringRef *found = find(choices, word);
  if (found != choices.end())
    return found - choices.begin();
  use.expected = "one of '" + join(choices, "', '") + "'";
  return std::nullopt;
}

void actions::selectChecks(OptionUse &use) {
  Options &options = use.options;
  for (StringRef word : split(use.value, ',')) {
    bool isOn = !word.consume_front("no-");
    choose(use, word,
           {"all", "array-temps", "bits", "bounds", "do", "mem", "pointer",
            "recursion"});
    for (auto [name, flag] : {std::pair{"bounds", &options.checkBounds},
                              {"pointer", &options.checkPointers},
                              {"do", &options.checkLoops},
                              {"array-temps", &options.checkTemporaries}})
      if (word == name || word == "all")
        *flag = isOn;
  }
}

/// As in gfortran, a list adds to those before it, and `none` starts afresh.
static void addExceptions(OptionUse &use, unsigned &set) {
  constexpr unsigned bits[] = {_FORTRAN_RUNTIME_IEEE_INVALID,
                               _FORTRAN_RUNTIME_IEEE_DIVIDE_BY_ZERO,
                               _FORTRAN_RUNTIME_IEEE_OVERFLOW,
                               _FORTRAN_RUNTIME_IEEE_UNDERFLOW,
                               _FORTRAN_RUNTIME_IEEE_INEXACT,
                               _FORTRAN_RUNTIME_IEEE_INEXACT,
                               _FORTRAN_RUNTIME_IEEE_DENORM,
                               _FORTRAN_RUNTIME_IEEE_ALL,
                               0};
  for (StringRef word : split(use.value, ','))
    if (auto index =
            choose(use, word,
                   {"invalid", "zero", "overflow", "underflow", "inexact",
                    "precision", "denormal", "all", "none"}))
      set = bits[*index] ? set | bits[*index] : 0;
}

void actions::selectTraps(OptionUse &use) {
  addExceptions(use, use.options.trappedExceptions);
}

void actions::selectSummary(OptionUse &use) {
  unsigned set = use.options.summarizedExceptions.value_or(0);
  addExceptions(use, set);
  use.options.summarizedExceptions = set;
}

/// As in gfortran, this takes the place of the `-finit-` options before it.
void actions::initializeAll(OptionUse &use) {
  Options &options = use.options;
  options.initInteger = options.initCharacter = use.isOn ? "0" : "";
  options.initReal = use.isOn ? "zero" : "";
  options.initLogical = use.isOn ? "false" : "";
}

void actions::initializeInteger(OptionUse &use) {
  if (int64_t number; use.value.getAsInteger(10, number))
    use.expected = "an integer";
  use.options.initInteger = use.value.str();
}

void actions::initializeReal(OptionUse &use) {
  use.options.initReal = use.value.lower();
  choose(use, use.options.initReal, {"zero", "inf", "-inf", "nan", "snan"});
}

void actions::initializeLogical(OptionUse &use) {
  use.options.initLogical = use.value.lower();
  choose(use, use.options.initLogical, {"true", "false"});
}

void actions::initializeCharacter(OptionUse &use) {
  if (unsigned code; use.value.getAsInteger(10, code) || code > 127)
    use.expected = "a number from 0 to 127";
  use.options.initCharacter = use.value.str();
}

void actions::selectLevel(OptionUse &use) {
  StringRef word = use.value;
  unsigned level = 0;
  if (word.getAsInteger(10, level))
    level = StringSwitch<unsigned>(word)
                .Cases({"", "g"}, 1)
                .Cases({"s", "z"}, 2)
                .Default(3);
  if (!all_of(word, isDigit) && !is_contained({"g", "s", "z", "fast"}, word))
    use.expected = "a number, 'g', 's', 'z' or 'fast'";
  use.options.sizeLevel = word == "s" ? 1 : word == "z" ? 2 : 0;
  use.options.fastLevel = word == "fast";
  use.pass("-O" + Twine(std::min(level, 3u)));
}

void actions::selectStandard(OptionUse &use) {
  const int years[] = {1995, 2003, 2008, 2018, 2018, 2023, 0, 0, 0};
  if (auto index = choose(use, use.value,
                          {"f95", "f2003", "f2008", "f2008ts", "f2018", "f2023",
                           "f202y", "gnu", "legacy"}))
    getDialect().standard = years[*index];
  if (use.value == "legacy")
    getWarnings().errors.push_back({"argument-mismatch", false});
}

void actions::selectWarning(OptionUse &use) {
  StringRef name = use.value.empty() ? "extra" : use.value;
  // These carry options for other tools, or are the front end's to read.
  use.isDeclined = name.contains(',') || name == "fatal-errors";
  if (use.isDeclined)
    return;
  bool isOn = !name.consume_front("no-");
  bool isError = name.consume_front("error=");
  // Some take a level or a size.
  auto [stem, level] = name.split('=');
  if (isError)
    getWarnings().errors.push_back({stem.str(), isOn});
  if (isOn || !isError)
    getWarnings().add(stem, isOn && level != "0");
  if (name == "pedantic" && isOn)
    use.pass("-pedantic");
}

void actions::selectX86Feature(OptionUse &use) {
  std::string spelling = "-m" + use.value.str();
  const char *argument = spelling.c_str();
  opt::InputArgList list(&argument, &argument + 1);
  unsigned index = 0;
  std::unique_ptr<opt::Arg> parsed = clang::getDriverOptTable().ParseOneArg(
      list, index, opt::Visibility(clang::options::ClangOption));
  use.isDeclined =
      !parsed || parsed->getNumValues() != 0 ||
      !parsed->getOption().matches(clang::options::OPT_m_x86_Features_Group);
  if (use.isDeclined)
    return;
  // An alias, such as -msse4, has become the option that it stands for.
  StringRef feature = parsed->getOption().getName().drop_front();
  bool isOn = !feature.consume_front("no-");
  use.options.x86Features.push_back((isOn ? "+" : "-") + feature.str());
}

void actions::selectRemarks(OptionUse &use) {
  SmallVector<StringRef> words, passes, kinds;
  auto [kind, file] = use.value.split('=');
  if (!file.empty() && file != "stderr")
    use.options.remarksFile = file == "stdout" ? "-" : file.str();
  kind.split(words, '-', /*MaxSplit=*/-1, /*KeepEmpty=*/false);
  for (StringRef word : words) {
    choose(use, word,
           {"vec", "loop", "inline", "ipa", "omp", "optall", "optimized",
            "missed", "note", "all"});
    if (word == "vec")
      passes.push_back("vectorize");
    else if (word == "loop")
      passes.push_back("loop|spruce-array|spruce-parallel");
    else if (word == "inline" || word == "ipa")
      passes.push_back("inline");
    else if (word == "omp")
      passes.push_back("openmp|spruce-offload");
    else if (word == "optall")
      passes.push_back(".*");
    else
      kinds.push_back(word);
  }
  if (kinds.empty())
    kinds.push_back("optimized");
  for (auto [name, option] : {std::pair{"optimized", "-Rpass="},
                              {"missed", "-Rpass-missed="},
                              {"note", "-Rpass-analysis="}})
    if (is_contained(kinds, name) || is_contained(kinds, "all"))
      use.pass(option + (passes.empty() ? ".*" : join(passes, "|")));
}

void actions::selectParallelism(OptionUse &use) {
  StringRef place = use.argument.contains('=') ? use.value : "threads";
  if (place != "threads" && place != "device")
    use.expected = "threads or device";
  getParallelism().place = use.isOn ? place : "";
  if (use.isOn)
    use.defaults.push_back("-O2");
}

void actions::selectThreadCount(OptionUse &use) {
  Parallelism &parallelism = getParallelism();
  uint16_t count = 0;
  if (use.value.getAsInteger(10, count))
    use.expected = "a number of threads";
  parallelism.threads = count;
  if (parallelism.place != "device")
    parallelism.place = count > 1 ? "threads" : "";
}

void actions::protectStack(OptionUse &use) {
  const char *attributes[] = {"ssp", "sspstrong", "sspreq"};
  if (auto index = choose(use, use.value, {"", "-strong", "-all"}))
    use.options.stackProtector = use.isOn ? attributes[*index] : "";
}

void actions::protectControlFlow(OptionUse &use) {
  choose(use, use.value, {"", "=full", "=branch", "=return", "=none"});
  bool isFull = use.value.empty() || use.value == "=full";
  use.options.protectBranches = isFull || use.value == "=branch";
  use.options.protectReturns = isFull || use.value == "=return";
}

void actions::selectVisibility(OptionUse &use) {
  choose(use, use.value, {"default", "hidden", "internal", "protected"});
  use.options.visibility = use.value.str();
}

void actions::limitFreeFormLines(OptionUse &use) {
  unsigned length = 0;
  if (use.value != "none" && use.value.getAsInteger(10, length))
    use.expected = "a number or 'none'";
  getDialect().freeFormColumns = length;
}

void actions::promoteKind(OptionUse &use) {
  Dialect &dialect = getDialect();
  bool isInteger = use.argument.starts_with("-finteger");
  if (isInteger)
    choose(use, use.value, {"8"});
  else
    choose(use, use.value, {"4", "8", "10", "16"});
  use.value.getAsInteger(10, isInteger ? dialect.integer4
                             : use.argument.starts_with("-freal-4")
                                 ? dialect.real4
                                 : dialect.real8);
}

void actions::selectLanguage(OptionUse &use) {
  use.isDeclined = !use.value.consume_front("f77");
  use.defaults.push_back("-ffixed-form");
  use.pass("-xf95" + use.value);
}

void actions::selectDEC(OptionUse &use) {
  Dialect &dialect = getDialect();
  dialect.isDEC = dialect.convertsCharacters = dialect.hasStatic =
      dialect.continuesInclude = dialect.hasIntegerNames =
          dialect.hasDefaultWidths = use.isOn;
}

void actions::selectRecordMarker(OptionUse &use) {
  if (auto index = choose(use, use.value, {"4", "8"}))
    use.options.markerBytes = 4 << *index;
}

void actions::selectSanitizers(OptionUse &use) {
  Options::Sanitizers &sanitize = use.options.sanitize;
  for (StringRef word : split(use.value, ',')) {
    if (use.isOn)
      choose(use, word,
             {"address", "thread", "leak", "undefined", "bounds", "null",
              "signed-integer-overflow", "integer-divide-by-zero"});
    for (auto [name, flag] : {std::pair{"address", &sanitize.address},
                              {"thread", &sanitize.thread},
                              {"leak", &sanitize.leak},
                              {"undefined", &sanitize.overflow},
                              {"undefined", &sanitize.division},
                              {"signed-integer-overflow", &sanitize.overflow},
                              {"integer-divide-by-zero", &sanitize.division},
                              {"bounds", &use.options.checkBounds},
                              {"null", &use.options.checkPointers}})
      if (word == name || word == "all")
        *flag = use.isOn;
  }
  if (sanitize.thread && (sanitize.address || sanitize.leak))
    use.expected = "'thread' without 'address' or 'leak'";
}

void actions::passToPreprocessor(OptionUse &use) {
  SmallVector<StringRef> words = {use.value};
  if (use.argument.starts_with("-Wp"))
    words = to_vector(split(use.value, ','));
  for (StringRef word : words) {
    if (word.size() < 3 ||
        !is_contained({"-D", "-U", "-I"}, word.take_front(2)))
      use.expected = "'-D', '-U' or '-I', each joined to its value";
    use.pass(word);
  }
}

void actions::readSpecs(OptionUse &use) {
  auto file = MemoryBuffer::getFileAsStream(use.value);
  StringRef name = sys::path::filename(use.value);
  if (name == "redhat-hardened-ld")
    use.pass("-Wl,-z,now");
  else if (!is_contained({"redhat-hardened-cc1", "redhat-hardened-ld-errors",
                          "redhat-annobin-cc1", "redhat-package-notes"},
                         name) &&
           (!file || !(*file)->getBuffer().trim().empty()))
    use.expected = "an empty file, since Spruce does not read GCC's specs";
}

void actions::mapPrefix(OptionUse &use, bool isForDebugInfoOnly) {
  if (!use.value.contains('='))
    use.expected = "the form 'old=new'";
  auto [from, to] = use.value.rsplit('=');
  use.options.prefixMaps.push_back({from.str(), to.str(), isForDebugInfoOnly});
}
