//===- Source.h - What is done to text before it is parsed ------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPRUCE_SOURCE_SOURCE_H
#define SPRUCE_SOURCE_SOURCE_H

#include "flang/Parser/message.h"
#include "flang/Parser/token-sequence.h"
#include "llvm/ADT/StringRef.h"

namespace spruce::seam {

struct SourceForm {
  const Fortran::parser::AllSources *sources;
  bool isFixed;
  unsigned fixedColumns;
  /// False for the output of -E.
  bool hasOwnLines;
};

/// What the front end is to read in place of a file's `text`, if anything.
std::optional<std::string> adaptFile(llvm::StringRef path,
                                     llvm::StringRef text);

// IntrinsicModules.cpp
bool lacksQuadPrecision(llvm::StringRef path);
std::optional<std::string> addQuadPrecision(llvm::StringRef path,
                                            llvm::StringRef text);

// Lines.cpp
std::optional<std::string> joinIncludeLines(const SourceForm &form,
                                            llvm::StringRef text);
/// Checks the lines of the file that `tokens` came from.
void checkLines(const SourceForm &form,
                const Fortran::parser::TokenSequence &tokens,
                Fortran::parser::Messages &messages);

// Statements.cpp: syntax that the parser lacks is respelled in syntax it has.
void rewriteStatements(const SourceForm &form,
                       Fortran::parser::TokenSequence &line);

/// `(c ? a : b)` becomes a call of this. As an actual argument it loses its
/// parentheses, and the end of its name.
constexpr llvm::StringLiteral conditionalValue = "__spruce_conditional_value",
                              conditionalArgument = "__spruce_conditional";
/// The first name of an ASYNCHRONOUS statement that was AUTOMATIC. In a type
/// declaration, that attribute becomes ASYNCHRONOUS twice.
constexpr llvm::StringLiteral automaticMark = "__automatic";

} // namespace spruce::seam

#endif // SPRUCE_SOURCE_SOURCE_H
