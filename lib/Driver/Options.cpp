//===- Options.cpp - Options that Flang does not have ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "spruce/Driver/Options.h"
#include "clang/Options/Options.h"
#include "llvm/Option/ArgList.h"
#include "llvm/Option/OptTable.h"
#include "llvm/Support/FormatVariadic.h"

using namespace spruce;

namespace {
struct OwnOption {
  /// A spelling that ends in `=` takes a value.
  llvm::StringLiteral spelling;
  /// Empty for an option that `--help` leaves out.
  llvm::StringLiteral help;
  void (*apply)(Options &options, llvm::StringRef value);
};
} // namespace

template <bool Options::*flag, bool value>
static void set(Options &options, llvm::StringRef) {
  options.*flag = value;
}

static constexpr OwnOption ownOptions[] = {
    {"-Warray-temporaries", "Warn of each array temporary, with its reason",
     set<&Options::warnArrayTemporaries, true>},
    {"-Wno-array-temporaries", "", set<&Options::warnArrayTemporaries, false>},
    {"-fordered-reductions", "Keep source order in SUM and its kin at -O3",
     set<&Options::orderedReductions, true>},
    {"-fno-ordered-reductions", "", set<&Options::orderedReductions, false>},
    {"-fexternal-blas", "Send large matrix products to the BLAS that is linked",
     set<&Options::externalBlas, true>},
    {"-fno-external-blas", "", set<&Options::externalBlas, false>},
    {"-fveclib=none", "Call no vector math library at -O3",
     set<&Options::vectorMath, false>},
    {"-fspruce-array-plan=", "",
     [](Options &options, llvm::StringRef value) {
       options.arrayPlan = value.str();
     }},
};

static bool applyOwnOption(llvm::StringRef argument, Options &options) {
  for (const OwnOption &option : ownOptions) {
    llvm::StringRef value = argument;
    if (value.consume_front(option.spelling) &&
        (value.empty() || option.spelling.ends_with("="))) {
      option.apply(options, value);
      return true;
    }
  }
  return false;
}

Options &spruce::getOptions() {
  static Options options;
  return options;
}

llvm::SmallVector<const char *>
spruce::takeOwnOptions(llvm::SmallVectorImpl<const char *> &arguments,
                       Options &options) {
  // Flang's table tells where each option starts, so that the value in
  // `-o -Warray-temporaries` stays a file name.
  llvm::opt::InputArgList list(arguments.begin(), arguments.end());
  llvm::opt::Visibility visibility(clang::options::FlangOption |
                                   clang::options::FC1Option);
  llvm::SmallVector<const char *> own, others;
  for (unsigned next = 0; next < arguments.size();) {
    unsigned first = next;
    if (applyOwnOption(arguments[first], options)) {
      own.push_back(arguments[next++]);
      continue;
    }
    if (*arguments[first])
      clang::getDriverOptTable().ParseOneArg(list, next, visibility);
    next = std::clamp<unsigned>(next, first + 1, arguments.size());
    others.append(arguments.begin() + first, arguments.begin() + next);
  }
  arguments = others;
  return own;
}

void spruce::printOwnOptions(llvm::raw_ostream &os) {
  os << "\nSPRUCE OPTIONS:\n";
  for (const OwnOption &option : ownOptions)
    if (!option.help.empty())
      os << llvm::formatv("  {0,-23} {1}\n", option.spelling, option.help);
}
