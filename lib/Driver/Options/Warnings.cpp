//===- Warnings.cpp - Names of warnings -----------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "spruce/Driver/Options/OptionTable.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"

using namespace llvm;
using namespace spruce;

SmallVector<StringRef> spruce::getFrontendWarnings(StringRef name) {
  StringRef names =
      StringSwitch<StringRef>(name)
          .Case("all", "unused-variable used-undefined-variable "
                       "real-constant-widening pointer-to-undefinable "
                       "non-target-passed-to-target "
                       "pointer-to-possible-noncontiguous "
                       "polymorphic-transfer-arg "
                       "pointer-component-transfer-arg transfer-size-presence "
                       "proc-dummy-arg-shapes")
          .Case("extra", "portability optional-must-be-present "
                         "f202-x-allocatable-breaking-change")
          .Case("unused", "unused-variable unused-forall-index")
          .Case("uninitialized", "used-undefined-variable")
          .Case("return-type", "undefined-function-result")
          .Case("surprising", "empty-case ignored-intrinsic-function-type")
          .Cases({"overflow", "underflow"}, "folding-exception")
          .Cases({"argument-mismatch", "external-argument-mismatch"},
                 "incompatible-implicit-interfaces "
                 "known-bad-implicit-interface external-interface-mismatch")
          .Case("c-binding-type",
                "interoperability character-interoperability logical-vs-c-bool")
          .Case("align-commons", "common-block-padding")
          .Default(name);
  return to_vector(split(names, ' '));
}

bool spruce::isKnownWarning(StringRef name) {
  std::string spelling = "-W" + name.str();
  for (const OptionSection &section : getOptionTable())
    for (const OptionRow &row : section.rows)
      if (is_contained(split(row.spellings, ", "), spelling))
        return true;
  return false;
}

static std::optional<bool> findLast(ArrayRef<Options::Warning> settings,
                                    StringRef name) {
  for (const Options::Warning &setting : reverse(settings))
    if (is_contained(getFrontendWarnings(setting.name), name))
      return setting.isOn;
  return std::nullopt;
}

bool Options::warns(StringRef name) const {
  return findLast(warnings, name).value_or(false);
}

bool Options::isError(StringRef name) const {
  return findLast(errors, name).value_or(warningsAreErrors);
}
