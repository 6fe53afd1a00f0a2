//===- OptionTable.h - The rows of the option table -------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPRUCE_DRIVER_OPTIONS_OPTIONTABLE_H
#define SPRUCE_DRIVER_OPTIONS_OPTIONTABLE_H

#include "spruce/Driver/Options/Options.h"

namespace spruce {

/// One option on the command line, as its row sees it.
struct OptionUse {
  Options &options;
  llvm::StringRef argument, value;
  /// False for the `no-` form.
  bool isOn;

  /// What to give Flang's driver in its place.
  std::vector<std::string> replacement = {};
  /// The same, for what any other option may take back.
  std::vector<std::string> defaults = {};
  /// Set to drop the replacements of this row's earlier uses.
  bool isLastToCount = false;
  /// Set to what the value should have been, to refuse it.
  std::string expected = {};
  /// Set to leave the option to Flang after all.
  bool isDeclined = false;

  void pass(const llvm::Twine &argument) {
    replacement.push_back(argument.str());
  }
};

struct OptionRow {
  /// Separated by `, `. In each, `[no-]` marks a negative form and `<name>` a
  /// value, which after a space may also be the next argument. Of the spellings
  /// that match, that with the longest fixed part wins.
  llvm::StringLiteral spellings;
  /// Empty for an option that the reference leaves out.
  llvm::StringLiteral help;
  /// Null if the option has no effect.
  void (*apply)(OptionUse &use) = nullptr;
};

struct OptionSection {
  enum Kind {
    Own,
    /// Flang's driver reads these; they are here for the reference.
    Borrowed,
    /// Warnings that are never given.
    Absent,
    Refused
  };
  llvm::StringLiteral title, introduction;
  llvm::ArrayRef<OptionRow> rows;
  Kind kind = Own;
};

llvm::ArrayRef<OptionSection> getOptionTable();

/// The actions of the rows that do more than set a member.
namespace actions {
void selectChecks(OptionUse &use);
void selectTraps(OptionUse &use);
void selectSummary(OptionUse &use);
void initializeAll(OptionUse &use);
void initializeInteger(OptionUse &use);
void initializeReal(OptionUse &use);
void initializeLogical(OptionUse &use);
void initializeCharacter(OptionUse &use);
void selectLevel(OptionUse &use);
void selectStandard(OptionUse &use);
void selectWarning(OptionUse &use);
void selectX86Feature(OptionUse &use);
void selectRemarks(OptionUse &use);
void selectParallelism(OptionUse &use);
void selectThreadCount(OptionUse &use);
void protectStack(OptionUse &use);
void protectControlFlow(OptionUse &use);
void selectVisibility(OptionUse &use);
void limitFreeFormLines(OptionUse &use);
void promoteKind(OptionUse &use);
void selectLanguage(OptionUse &use);
void selectDEC(OptionUse &use);
void selectRecordMarker(OptionUse &use);
void selectSanitizers(OptionUse &use);
void passToPreprocessor(OptionUse &use);
void readSpecs(OptionUse &use);
void mapPrefix(OptionUse &use, bool isForDebugInfoOnly);
} // namespace actions

} // namespace spruce

#endif // SPRUCE_DRIVER_OPTIONS_OPTIONTABLE_H
