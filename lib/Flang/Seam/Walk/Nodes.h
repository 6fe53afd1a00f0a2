//===- Nodes.h - Reading and making nodes of a parse tree -------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPRUCE_WALK_NODES_H
#define SPRUCE_WALK_NODES_H

#include "../Messages.h"
#include "Walker.h"
#include "flang/Semantics/semantics.h"
#include "flang/Semantics/tools.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/SmallVectorExtras.h"

namespace spruce::seam {

namespace parser = Fortran::parser;
using Fortran::semantics::MaybeExpr;
using Fortran::semantics::SemanticsContext;
using Fortran::semantics::SomeExpr;
using Fortran::semantics::Symbol;

inline llvm::StringRef toText(parser::CharBlock source) {
  return {source.begin(), source.size()};
}

/// Null for a node that was never analyzed.
template <typename Node>
const SomeExpr *getTyped(const Node &node) {
  return Fortran::semantics::GetExpr(nullptr, node);
}
bool hasCategory(const SomeExpr *value, Fortran::common::TypeCategory category);
/// The value of an integer constant expression.
std::optional<int64_t> getConstant(SemanticsContext &context,
                                   const SomeExpr *expression);

/// The procedure, array or type that `call` names; null for a binding.
const Symbol *getCallee(const parser::Call &call);
parser::Expr *getExpression(parser::ActualArgSpec &argument);

/// Whether `makeTyped` made it.
bool isOnlyTyped(const parser::Expr &expression);
/// What `expression` means. The tree keeps no trace of the answer, which may
/// lack context, such as an enclosing implied DO.
MaybeExpr analyzeEarly(SemanticsContext &context, parser::Expr &expression);
template <typename Node>
void forgetAnalysis(Node &node) {
  Walker walker;
  walker.after<parser::Expr>([](parser::Expr &part) {
    if (!isOnlyTyped(part))
      part.typedExpr = {};
  });
  walker.walk(node);
}

parser::Expr makeInteger(parser::CharBlock source, llvm::StringLiteral digits);
parser::Name nameIntrinsic(SemanticsContext &context, parser::CharBlock source,
                           llvm::StringLiteral name);
/// An expression that is never analyzed, since it has its meaning already.
parser::Expr makeTyped(parser::CharBlock source, SomeExpr meaning);
parser::ExecutionPartConstruct makeStatement(parser::CharBlock source,
                                             parser::ActionStmt action);

/// Calls `visit` on `scope` and on each scope within it.
void forEachScope(Fortran::semantics::Scope &scope,
                  llvm::function_ref<void(Fortran::semantics::Scope &)> visit);

} // namespace spruce::seam

#endif // SPRUCE_WALK_NODES_H
