//===- Messages.cpp - The seam's own errors and warnings ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Messages.h"
#include "Wrap.h"
#include "spruce/Driver/Options/Warnings.h"
#include "llvm/Support/Regex.h"

using namespace Fortran::parser;
using namespace spruce;

static void say(Messages &messages, seam::Place place,
                const MessageFixedText &form, const llvm::Twine &text) {
  std::visit([&](auto at) { messages.Say(at, form, text.str()); }, place);
}

void seam::refuse(Messages &messages, Place place, const llvm::Twine &text) {
  say(messages, place, "%s"_err_en_US, text);
}

void seam::warn(Messages &messages, llvm::StringRef name, Place place,
                const llvm::Twine &text) {
  const Warnings &warnings = getWarnings();
  if (warnings.isOn(name))
    say(messages, place,
        warnings.isError(name) ? "%s"_err_en_US : "%s"_warn_en_US,
        text + warnings.getTag(name));
}

using AnyError = bool(Messages &, bool warningsAreErrors);
SPRUCE_WRAP(AnyError, flangsAnyError, anyErrorOfGfortrans,
            "_ZNK7Fortran6parser8Messages13AnyFatalErrorEb");

/// Whether gfortran lets this error pass, and lowering can take it. Working
/// programs have these, if only in code that is never run.
static bool isTolerated(const Message &error) {
  static const llvm::Regex text(
      "^(Invalid STATUS value|"
      "(VOLATILE|ASYNCHRONOUS) argument .* requires an explicit interface|"
      "subscript .* is (greater than upper|less than lower) bound|"
      "'.*' in DEPEND clause is a zero size array section)");
  return text.match(error.ToString()) ||
         (error.attachment() && llvm::StringRef(error.attachment()->ToString())
                                    .contains("has an impure FINAL procedure"));
}

/// Whether OpenMP allows what this message is about. Where a part of the rule
/// holds, Directives/DataSharing.cpp checks that.
static bool isMistaken(const Message &error) {
  static const llvm::Regex text(
      "^(REQUIRES directive with .* found lexically after device construct|"
      "At most one DEFAULTMAP clause|"
      "DEFAULT clause is not allowed on directive TARGET TEAMS DISTRIBUTE SIMD|"
      "The syntax .FLUSH clause|"
      "Modifier 'TASK' on REDUCTION clause is only allowed|"
      "Variable .* in IS_DEVICE_PTR clause must be a dummy argument|"
      "ALLOCATE clause is not allowed on the ([A-Z ]* )?DO( SIMD)? directive|"
      "`BIND\\(TEAMS\\)` must be specified|"
      "Variable .* may not appear on both MAP and (FIRST)?PRIVATE)");
  return text.match(error.ToString());
}

bool anyErrorOfGfortrans(Messages &messages, bool warningsAreErrors) {
  messages.messages().remove_if(isMistaken);
  // After any other error, there is no need to look further.
  for (Message &message : messages.messages()) {
    if (message.IsFatal() && !isTolerated(message))
      break;
    if (message.IsFatal())
      message.set_severity(Severity::Warning);
  }
  return flangsAnyError(messages, warningsAreErrors);
}
