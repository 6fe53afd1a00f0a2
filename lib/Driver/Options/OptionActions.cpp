//===- OptionActions.cpp - Options that have a value to read --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "flang/Runtime/magic-numbers.h"
#include "spruce/Driver/Options/OptionTable.h"
#include "clang/Options/Options.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Option/ArgList.h"
#include "llvm/Option/OptTable.h"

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
  choose(use, use.value,
         {"f95", "f2003", "f2008", "f2008ts", "f2018", "f2023", "f202y", "gnu",
          "legacy"});
  use.options.strictStandard = use.value.starts_with("f");
  if (use.value == "legacy")
    use.options.errors.push_back({"argument-mismatch", false});
}

void actions::selectWarning(OptionUse &use) {
  StringRef name = use.value.empty() ? "extra" : use.value;
  // These carry options for other tools, or are the front end's to read.
  use.isDeclined = name.contains(',') || name == "fatal-errors";
  if (use.isDeclined)
    return;
  bool isOn = !name.consume_front("no-");
  bool isError = name.consume_front("error=");
  if (isError)
    use.options.errors.push_back({name.str(), isOn});
  if (isOn || !isError)
    use.options.warnings.push_back({name.str(), isOn});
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
  use.value.split(words, '-', /*MaxSplit=*/-1, /*KeepEmpty=*/false);
  for (StringRef word : words) {
    choose(use, word,
           {"vec", "loop", "inline", "ipa", "omp", "optall", "optimized",
            "missed", "note", "all"});
    if (word == "vec")
      passes.push_back("vectorize");
    else if (word == "loop")
      passes.push_back("loop|spruce-array");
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
  for (auto [kind, option] : {std::pair{"optimized", "-Rpass="},
                              {"missed", "-Rpass-missed="},
                              {"note", "-Rpass-analysis="}})
    if (is_contained(kinds, kind) || is_contained(kinds, "all"))
      use.pass(option + (passes.empty() ? ".*" : join(passes, "|")));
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
  if (unsigned length;
      use.value != "none" && use.value.getAsInteger(10, length))
    use.expected = "a number or 'none'";
}

void actions::mapPrefix(OptionUse &use, bool isForDebugInfoOnly) {
  if (!use.value.contains('='))
    use.expected = "the form 'old=new'";
  auto [from, to] = use.value.rsplit('=');
  use.options.prefixMaps.push_back({from.str(), to.str(), isForDebugInfoOnly});
}
