//===- Options.cpp - Read the command line by the option table ------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "clang/Options/Options.h"
#include "spruce/Driver/Options/Dialect.h"
#include "spruce/Driver/Options/OptionTable.h"
#include "spruce/Driver/Options/Parallelism.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Option/ArgList.h"
#include "llvm/Option/OptTable.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace spruce;

/// On the command line of a front-end job, what follows this is Flang's.
static constexpr StringLiteral endOfOwnOptions = "-fspruce-end";

namespace {
struct Match {
  const OptionRow *row = nullptr;
  bool isRefused = false, isOn = true, needsNextArgument = false;
  StringRef value;
  size_t fixedLength = 0;
};
} // namespace

static std::optional<Match> matchSpelling(StringRef spelling,
                                          StringRef argument) {
  Match match;
  bool hasValue = spelling.ends_with(">");
  StringRef fixed = spelling.split('<').first;
  bool mayBeSeparate = fixed.consume_back(" ");
  auto [prefix, name] = fixed.split("[no-]");
  match.value = argument;
  if (!match.value.consume_front(prefix))
    return std::nullopt;
  match.isOn = name.empty() || !match.value.consume_front("no-");
  if (!match.value.consume_front(name) || (!hasValue && !match.value.empty()))
    return std::nullopt;
  match.needsNextArgument = mayBeSeparate && match.value.empty();
  match.fixedLength = argument.size() - match.value.size();
  return match;
}

static Match findRow(StringRef argument) {
  Match best;
  for (const OptionSection &section : getOptionTable()) {
    if (section.kind == OptionSection::Borrowed)
      continue;
    for (const OptionRow &row : section.rows) {
      // Such a row only names warnings, for `-W<name>`.
      if (!row.apply && row.spellings.starts_with("-W"))
        continue;
      for (StringRef spelling : split(row.spellings, ", ")) {
        std::optional<Match> match = matchSpelling(spelling, argument);
        if (!match || match->fixedLength <= best.fixedLength)
          continue;
        best = *match;
        best.row = &row;
        best.isRefused = section.kind == OptionSection::Refused;
      }
    }
  }
  return best;
}

/// Whether `later` is the opposite of `option`, or gives it another value.
static bool overrides(StringRef later, StringRef option) {
  auto getName = [](StringRef argument) {
    if (!argument.consume_front("-f"))
      return StringRef();
    argument.consume_front("no-");
    return argument.split('=').first;
  };
  return later != option && getName(later) == getName(option);
}

/// Flang's driver would take these files for objects.
static bool hasRareFortranSuffix(StringRef file) {
  std::string suffix = sys::path::extension(file).lower();
  return is_contained({".ftn", ".f77", ".f18", ".f23", ".fii"}, suffix);
}

namespace {
class Parser {
public:
  Parser(ArrayRef<const char *> arguments, Options &options,
         StringSaver &strings)
      : arguments(arguments), list(arguments.begin(), arguments.end()),
        options(options), strings(strings) {}

  /// A front-end job gets what the driver has made of the options.
  Error run(bool isDriver);

  SmallVector<const char *> own, others;

private:
  Expected<bool> takeOwnOption();
  void takeOtherArgument();
  Error implyOpenMP();

  ArrayRef<const char *> arguments;
  opt::InputArgList list;
  Options &options;
  StringSaver &strings;
  MapVector<const OptionRow *, SmallVector<const char *>> lastReplacements;
  unsigned next = 0;
  SmallVector<const char *> defaults;
  bool isLanguageGiven = false, links = true;
  bool hasOpenMP = false, hasDevice = false;
};
} // namespace

Expected<bool> Parser::takeOwnOption() {
  StringRef argument = arguments[next];
  Match match = findRow(argument);
  if (!match.row)
    return false;
  if (match.isRefused &&
      none_of(arguments.drop_front(next + 1),
              [&](StringRef later) { return overrides(later, argument); }))
    return createStringError("option '" + argument + "' is not implemented. " +
                             match.row->help);
  unsigned count = match.needsNextArgument ? 2 : 1;
  if (next + count > arguments.size())
    return createStringError("option '" + argument + "' needs a value");

  OptionUse use{options, argument,
                count == 2 ? arguments[next + 1] : match.value, match.isOn};
  if (match.row->apply)
    match.row->apply(use);
  if (use.isDeclined)
    return false;
  if (!use.expected.empty())
    return createStringError("invalid value in '" + argument + "': expected " +
                             use.expected);
  append_range(own, arguments.slice(next, count));
  if (use.isLastToCount)
    lastReplacements[match.row].clear();
  auto &words = use.isLastToCount ? lastReplacements[match.row] : others;
  for (const std::string &word : use.replacement)
    words.push_back(strings.save(word).data());
  for (const std::string &word : use.defaults)
    defaults.push_back(strings.save(word).data());
  next += count;
  return true;
}

/// Flang's table tells where the next option starts, so that the value in
/// `-o -Warray-temporaries` stays a file name.
void Parser::takeOtherArgument() {
  namespace flang = clang::options;
  unsigned first = next;
  std::unique_ptr<opt::Arg> parsed;
  if (*arguments[first])
    parsed = clang::getDriverOptTable().ParseOneArg(
        list, next, opt::Visibility(flang::FlangOption | flang::FC1Option));
  next = std::clamp<unsigned>(next, first + 1, arguments.size());
  auto is = [&](flang::ID id) {
    return parsed && parsed->getOption().matches(id);
  };

  if (is(flang::OPT_x))
    isLanguageGiven = StringRef(parsed->getValue()) != "none";
  if (is(flang::OPT_o))
    options.output = parsed->getValue();
  if (is(flang::OPT_fopenmp) || is(flang::OPT_fno_openmp))
    hasOpenMP = is(flang::OPT_fopenmp);
  getParallelism().needsOpenMP |= is(flang::OPT_fopenacc);
  hasDevice |=
      is(flang::OPT_offload_targets_EQ) || is(flang::OPT_offload_arch_EQ);
  links &= !is(flang::OPT_c) && !is(flang::OPT_S);
  if (is(flang::OPT_INPUT) && !isLanguageGiven &&
      hasRareFortranSuffix(arguments[first]))
    others.append({"-x", "f95", arguments[first], "-x", "none"});
  else
    append_range(others, arguments.slice(first, next - first));
}

Error Parser::implyOpenMP() {
  bool offloads = getParallelism().place == "device";
  if (offloads && !hasDevice)
    return createStringError("'-fparallel=device' needs a device: add "
                             "'--offload-arch=' or '-fopenmp-targets='");
  if ((offloads || getParallelism().needsOpenMP) && !hasOpenMP) {
    others.push_back("-fopenmp");
    own.push_back("-fspruce-ignore-openmp");
  }
  return Error::success();
}

Error Parser::run(bool isDriver) {
  while (next < arguments.size()) {
    Expected<bool> isOwn = takeOwnOption();
    if (!isOwn)
      return isOwn.takeError();
    if (!*isOwn)
      takeOtherArgument();
  }
  for (const auto &[row, words] : lastReplacements)
    others.insert(others.begin(), words.begin(), words.end());
  if (options.fastLevel)
    defaults.push_back("-ffast-math");
  if (options.needsLines())
    defaults.append({"-g1", "-fno-omit-frame-pointer"});
  others.insert(others.begin(), defaults.begin(), defaults.end());
  if (Error error = isDriver ? implyOpenMP() : Error::success())
    return error;
  if (links)
    own.push_back("-fspruce-links");
  if (options.dependencies.isWanted)
    own.push_back(strings.save("-fspruce-output=" + options.output).data());
  own.push_back(endOfOwnOptions.data());
  return Error::success();
}

Options &spruce::getOptions() {
  static Options options;
  return options;
}

Parallelism &spruce::getParallelism() {
  static Parallelism parallelism;
  return parallelism;
}

Dialect &spruce::getDialect() {
  static Dialect dialect;
  return dialect;
}

Expected<SmallVector<const char *>>
spruce::takeOwnOptions(SmallVectorImpl<const char *> &arguments,
                       Options &options, StringSaver &strings) {
  const char **end = find(arguments, endOfOwnOptions);
  Parser parser(ArrayRef(arguments.begin(), end), options, strings);
  if (Error error = parser.run(/*isDriver=*/end == arguments.end()))
    return error;
  if (end == arguments.end())
    arguments = parser.others;
  else
    arguments.erase(arguments.begin(), end + 1);
  return parser.own;
}
