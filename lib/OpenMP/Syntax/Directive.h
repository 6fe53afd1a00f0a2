//===- Directive.h - A directive as text ----------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPRUCE_LIB_OPENMP_SYNTAX_DIRECTIVE_H
#define SPRUCE_LIB_OPENMP_SYNTAX_DIRECTIVE_H

#include "llvm/ADT/STLExtras.h"
#include "llvm/Frontend/OpenMP/OMP.h"

#include <optional>
#include <string>

namespace spruce::openmp {

using Texts = llvm::SmallVector<llvm::StringRef>;

/// The trimmed parts of `text` between the `separator`s that are in no brackets
/// or quotes. Blank text has none.
Texts splitList(llvm::StringRef text, char separator = ',');

/// Takes `(inside)` from the front of `text`, if it is there.
std::optional<llvm::StringRef> takeParentheses(llvm::StringRef &text);
llvm::StringRef takeName(llvm::StringRef &text);
bool isNameCharacter(char letter);

/// `name` and `inside` of `name(inside)`. Either may be empty.
std::pair<llvm::StringRef, llvm::StringRef> splitCall(llvm::StringRef text);

/// Statements that run `body` for each value of some iterators.
std::string iterate(llvm::StringRef iterators, llvm::StringRef body);

struct Clause {
  /// Removes the ITERATOR modifier, if any, and returns what it holds.
  std::string takeIterators();

  std::string name, argument;
};

/// A directive, split as far as its clauses.
struct Directive {
  /// `text` follows the sentinel. Gives nothing for what is ill-formed.
  static std::optional<Directive> parse(llvm::StringRef text);

  /// With the sentinel.
  std::string spell() const;
  std::string spellEnd() const;

  llvm::ArrayRef<llvm::omp::Directive> getLeaves() const {
    return llvm::omp::getLeafConstructsOrSelf(id);
  }
  bool takesLoop() const;
  /// Whether it starts a structured block, and so may have an END directive.
  bool takesBlock() const;

  Clause *find(llvm::StringRef name);
  /// Removes the clauses with these names, and returns them.
  llvm::SmallVector<Clause> take(llvm::ArrayRef<llvm::StringRef> names);
  /// Whether a data-sharing clause lists `variable`.
  bool lists(llvm::StringRef variable) const;

  llvm::omp::Directive id = llvm::omp::OMPD_unknown;
  bool isBegin = false, isEnd = false;
  std::string argument;
  llvm::SmallVector<Clause> clauses;
};

constexpr llvm::StringLiteral sentinel = "!$omp";
/// A structured block that started with BLOCK would end with END BLOCK.
constexpr llvm::StringLiteral blockStart = "continue\nblock\n";

} // namespace spruce::openmp

#endif // SPRUCE_LIB_OPENMP_SYNTAX_DIRECTIVE_H
