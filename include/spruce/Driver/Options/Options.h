//===- Options.h - What the command line asks of Spruce ---------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPRUCE_DRIVER_OPTIONS_OPTIONS_H
#define SPRUCE_DRIVER_OPTIONS_OPTIONS_H

#include "llvm/ADT/SmallVector.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/StringSaver.h"
#include "llvm/Support/raw_ostream.h"

#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace spruce {

/// What the options of lib/Driver/Options/OptionTable.cpp set.
struct Options {
  // The array optimizer.
  bool orderedReductions = false;
  bool externalBlas = false;
  bool vectorMath = true;
  bool optimizeTransfers = true;
  bool savesProcedures = true, importsProcedures = true;
  /// -fspruce-array-plan=, with which tests force a plan.
  std::string arrayPlan = "cheapest";
  /// -fspruce-verify-phases: check what each phase of the pipeline leaves.
  bool verifyPhases = false;

  // Messages.
  /// Whether -Rpass, or -Rpass-missed, selects the remarks of a pass. The front
  /// end sets these.
  std::function<bool(llvm::StringRef pass)> showsRemarks, showsMissed;
  bool recordsRemarks = false;
  /// Where -fopt-info= sends them.
  std::string remarksFile;
  /// -frecursive, which only matters to a warning.
  bool isRecursive = false;

  // Run-time checks.
  bool checkBounds = false, checkPointers = false, checkLoops = false,
       checkTemporaries = false;
  bool trapsOverflow = false;
  struct Sanitizers {
    bool address = false, thread = false, leak = false, overflow = false,
         division = false;
    /// Whether the program goes on after an overflow.
    bool recovers = true;
  } sanitize;
  bool checksAnything() const {
    return checkBounds || checkPointers || checkLoops || checkTemporaries ||
           checksOverflow() || sanitize.division;
  }
  bool checksOverflow() const { return trapsOverflow || sanitize.overflow; }
  bool backtrace = true;
  /// Sets of IEEE exceptions, in the bits of Flang's runtime.
  unsigned trappedExceptions = 0;
  std::optional<unsigned> summarizedExceptions;
  bool trappingMath = false, roundingMath = false, signalingNaNs = false;
  bool hasStrictArithmetic() const {
    return trappedExceptions || trappingMath || roundingMath || signalingNaNs;
  }

  // Coverage and profiles.
  bool countsArcs = false, writesNotes = false, countsCalls = false,
       reportsStack = false;
  /// Empty for the current folder.
  std::optional<std::string> profileToWrite, profileToUse;
  /// Whether what LLVM adds to the code must name its lines.
  bool needsLines() const {
    return sanitize.address || sanitize.thread || sanitize.leak || countsArcs ||
           writesNotes;
  }

  // Unformatted files.
  unsigned markerBytes = 4, subrecordBytes = 0;

  // Local variables.
  bool initDerived = false;
  std::string initInteger, initReal, initLogical, initCharacter;
  uint64_t maxStackVariable = 65536;

  // Code generation.
  /// 1 for -Os and 2 for -Oz.
  unsigned sizeLevel = 0;
  /// Whether the last level is -Ofast.
  bool fastLevel = false;
  std::optional<bool> protectParentheses;
  bool functionSections = false, dataSections = false;
  bool protectBranches = false, protectReturns = false;
  bool probeStack = false, realignStack = false;
  /// The LLVM attribute that -fstack-protector and its kin give a procedure.
  std::string stackProtector;
  std::string visibility;
  /// As in `+avx2`.
  std::vector<std::string> x86Features;
  /// The front end sets these two.
  std::string abiName;
  bool hasUnderscores = true;
  struct PrefixMap {
    std::string from, to;
    bool isForDebugInfoOnly;
  };
  std::vector<PrefixMap> prefixMaps;

  // Files.
  std::vector<std::string> systemFolders;
  struct Dependencies {
    bool isWanted = false, isOnlyOutput = false, listsSystemFiles = false,
         addsPhonyTargets = false;
    std::string file;
    /// As they are to be written.
    std::vector<std::string> targets;
  } dependencies;
  /// The value of -o, which a front-end job may not be given.
  std::string output;
  /// Whether that is a program, and the objects are temporary.
  bool links = false;
  bool hasStaticLibgcc = false;

  /// What to print instead of compiling: the value of --help=, or the like.
  std::string query;
};

/// The options of this process. They are global because Flang asks for the pass
/// pipeline through free functions that carry no state of Spruce's.
Options &getOptions();

/// Applies to `options` those of `arguments` that are in Spruce's table, and
/// leaves in their place what Flang's driver needs. Returns the arguments that
/// give `spruce -fc1` the same options, to go first on its command line.
llvm::Expected<llvm::SmallVector<const char *>>
takeOwnOptions(llvm::SmallVectorImpl<const char *> &arguments, Options &options,
               llvm::StringSaver &strings);

enum class ReferenceFormat { Text, Markdown, Man };
void printOptionReference(llvm::raw_ostream &os, ReferenceFormat format);

} // namespace spruce

#endif // SPRUCE_DRIVER_OPTIONS_OPTIONS_H
