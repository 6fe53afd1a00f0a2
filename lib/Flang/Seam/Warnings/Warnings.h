//===- Warnings.h - gfortran's warnings, and its standards ------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPRUCE_WARNINGS_WARNINGS_H
#define SPRUCE_WARNINGS_WARNINGS_H

#include "../Walk/Nodes.h"

namespace spruce::seam {

/// These two are for a tree as it was parsed.
void addStandardGates(SemanticsContext &context, Walker &walker);
void addUnusedLabels(SemanticsContext &context, Walker &walker);

/// For a tree that has been checked. It calls the rest.
void giveWarnings(SemanticsContext &context, parser::Program &program);
void gateSymbols(SemanticsContext &context);
void addValueWarnings(SemanticsContext &context, Walker &walker);
void addCallWarnings(SemanticsContext &context, Walker &walker);
void addLoopWarnings(SemanticsContext &context, Walker &walker);
void warnOfUnused(SemanticsContext &context, parser::Program &program);
void warnOfUninitialized(SemanticsContext &context, parser::Program &program);

/// The known values of some integer variables.
using Integers = std::map<const Symbol *, int64_t>;
/// The value of a sum or product of constants and `known` variables.
std::optional<int64_t> evaluateInteger(SemanticsContext &context,
                                       const parser::Expr &expression,
                                       const Integers &known);
/// Warns if `known` puts a subscript of `element` out of its constant bounds.
void checkSubscripts(SemanticsContext &context, llvm::StringRef warning,
                     const parser::ArrayElement &element,
                     const Integers &known);

inline void warn(SemanticsContext &context, llvm::StringRef name,
                 parser::CharBlock at, const llvm::Twine &text) {
  warn(context.messages(), name, at, text);
}
inline std::string quote(const Symbol &symbol) {
  return "'" + symbol.name().ToString() + "'";
}
/// Calls `visit` on each scope of the file that is compiled.
void forEachOwnScope(
    SemanticsContext &context,
    llvm::function_ref<void(Fortran::semantics::Scope &)> visit);

} // namespace spruce::seam

#endif // SPRUCE_WARNINGS_WARNINGS_H
