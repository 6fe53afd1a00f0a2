//===- Warnings.cpp - Which warnings are given ----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "spruce/Driver/Options/Warnings.h"
#include "spruce/Driver/Options/OptionTable.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace spruce;

/// Each group, and each name of gfortran's for warnings of the front end's.
static constexpr std::pair<StringLiteral, StringLiteral> groups[] = {
    {"all",
     "aliasing ampersand array-bounds character-truncation conversion "
     "integer-division intrinsic-shadow intrinsics-std line-truncation "
     "real-q-constant return-type surprising tabs target-lifetime "
     "undefined-do-loop uninitialized unused zerotrip pointer-to-undefinable "
     "pointer-to-possible-noncontiguous polymorphic-transfer-arg "
     "pointer-component-transfer-arg transfer-size-presence "
     "proc-dummy-arg-shapes"},
    {"extra", "compare-reals do-subscript uninitialized unused-parameter"},
    {"unused", "unused-variable unused-dummy-argument unused-function "
               "unused-label unused-forall-index"},
    {"uninitialized", "maybe-uninitialized"},
    {"conversion-extra", "real-constant-widening"},
    {"return-type", "undefined-function-result"},
    {"surprising", "empty-case ignored-intrinsic-function-type"},
    {"overflow", "folding-exception"},
    {"underflow", "folding-exception"},
    {"argument-mismatch", "incompatible-implicit-interfaces "
                          "known-bad-implicit-interface "
                          "external-interface-mismatch"},
    {"external-argument-mismatch", "argument-mismatch"},
    {"c-binding-type",
     "interoperability character-interoperability logical-vs-c-bool"},
    {"align-commons", "common-block-padding"}};

SmallVector<StringRef> spruce::expandWarning(StringRef name) {
  SmallVector<StringRef> names = {name};
  for (const auto &[group, members] : groups)
    if (group == name)
      for (StringRef member : split(members, ' '))
        names.append(expandWarning(member));
  return names;
}

/// The last setting of `name` itself, or else of a group that holds it.
static const Warnings::Setting *
findSetting(ArrayRef<Warnings::Setting> settings, StringRef name) {
  for (const Warnings::Setting &setting : reverse(settings))
    if (setting.name == name)
      return &setting;
  const Warnings::Setting *last = nullptr;
  for (const auto &[group, members] : groups)
    if (is_contained(split(members, ' '), name))
      last = std::max(last, findSetting(settings, group), std::less<>());
  return last;
}

void Warnings::add(StringRef name, bool isOn) {
  named.push_back({name.str(), isOn});
}

bool Warnings::isOn(StringRef name) const {
  const Setting *setting = findSetting(named, name);
  return setting && setting->isOn;
}

bool Warnings::isError(StringRef name) const {
  const Setting *setting = findSetting(errors, name);
  return setting ? setting->isOn : areAllErrors;
}

std::string Warnings::getTag(StringRef name) const {
  return ((isError(name) ? " [-Werror=" : " [-W") + name + "]").str();
}

Warnings &spruce::getWarnings() {
  static Warnings warnings;
  return warnings;
}

static const OptionSection *findSection(StringRef warning) {
  std::string spelling = "-W" + warning.str();
  for (const OptionSection &section : getOptionTable())
    for (const OptionRow &row : section.rows)
      if (is_contained(split(row.spellings, ", "), spelling))
        return &section;
  return nullptr;
}

bool spruce::isKnownWarning(StringRef name) { return findSection(name); }

bool spruce::isAbsentWarning(StringRef name) {
  // The section's other rows are for C, where builds pass them with -Werror=.
  const OptionSection *section = findSection(name);
  return section && section->kind == OptionSection::Absent &&
         is_contained(split(section->rows.front().spellings, ", "),
                      "-W" + name.str());
}
