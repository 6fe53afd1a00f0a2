//===- Fields.cpp - The dot in `record.field` -----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The parser takes a dot for `%` only before the name of a field that the same
// file has declared, and so not before one from a module.
//
//===----------------------------------------------------------------------===//

#include "../Wrap.h"
#include "Repairs.h"
#include "flang/Parser/parse-state.h"
#include "flang/Parser/user-state.h"

using namespace Fortran::parser;
using llvm::StringRef;

using ParseField = std::optional<Name>(ParseState &);
SPRUCE_WRAP(
    ParseField, flangsParseField, parseField,
    "_ZN7Fortran6parser25OldStructureComponentName5ParseERNS0_10ParseStateE");

static bool isOperator(StringRef word) {
  return llvm::is_contained(
      {"and", "eq", "eqv", "ge", "gt", "le", "lt", "ne", "neqv", "or", "xor"},
      word);
}

/// A defined operator is of letters alone, and a second dot closes it.
std::optional<Name> parseField(ParseState &state) {
  StringRef text =
      StringRef(state.GetLocation(), state.BytesRemaining()).ltrim(' ');
  StringRef name = text.take_while(IsLegalInIdentifier);
  StringRef rest = text.substr(name.size()).ltrim(' ');
  if (state.userState() && !name.empty() && !isOperator(name) &&
      (!llvm::all_of(name, IsLetter) || !rest.consume_front(".") ||
       isOperator(rest.take_while(IsLegalInIdentifier))))
    state.userState()->NoteOldStructureComponent(
        CharBlock(name.data(), name.size()));
  return flangsParseField(state);
}
