//===- Nesting.cpp - The limit on nesting ---------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Prescanned source has one statement on each line, no comments, and capitals
// only in literals.
//
//===----------------------------------------------------------------------===//

#include "spruce/Driver/Nesting.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

/// 1 for a statement that opens a construct, and -1 for one that ends it. The
/// outline is the statement without blanks, literals, or what parentheses hold.
static int getChangeOfDepth(StringRef outline) {
  outline = outline.drop_while(isDigit);
  if (outline.count(':') == 1)
    outline = outline.split(':').second;
  if (outline.consume_front("end")) {
    for (StringRef construct : {"if", "do", "select", "block", "associate",
                                "where", "forall", "critical"})
      if (outline.starts_with(construct) && !outline.contains('='))
        return -1;
    return 0;
  }
  if (is_contained({"if()then", "do", "dowhile()", "selectcase()",
                    "selecttype()", "selectrank()", "block", "associate()",
                    "where()", "forall()", "critical"},
                   outline))
    return 1;
  if (outline.starts_with("doconcurrent()") && !outline.contains('='))
    return 1;
  // A loop with a label may end with any statement, and is not counted.
  return outline.consume_front("do") && !outline.empty() &&
         isAlpha(outline.front()) && outline.split('=').second.contains(',') &&
         !outline.contains("::");
}

const char *spruce::findTooDeepNesting(StringRef source) {
  int constructs = 0;
  for (StringRef line : split(source, '\n')) {
    std::string outline;
    unsigned depth = 0;
    char quote = 0;
    for (const char &c : line) {
      if (quote) {
        quote = c == quote ? 0 : quote;
      } else if (c == '\'' || c == '"') {
        quote = c;
      } else if (c == '(' || c == '[') {
        if (depth == 0)
          outline += "()";
        if (++depth > maxNesting)
          return &c;
      } else if (c == ')' || c == ']') {
        depth -= depth > 0;
      } else if (depth == 0 && c != ' ') {
        outline += c;
      }
    }
    for (StringRef statement : split(outline, ';')) {
      constructs = std::max(0, constructs + getChangeOfDepth(statement));
      if (constructs > int(maxNesting))
        return line.data();
    }
  }
  return nullptr;
}
