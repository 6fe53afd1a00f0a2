//===- Messages.cpp - The seam's own errors and warnings ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Messages.h"
#include "spruce/Driver/Options/Warnings.h"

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
