//===- LinearForm.h - Sums of symbols -------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPRUCE_ANALYSIS_LINEARFORM_H
#define SPRUCE_ANALYSIS_LINEARFORM_H

#include "mlir/IR/Value.h"
#include "llvm/ADT/SmallVector.h"

#include <deque>
#include <map>
#include <optional>

namespace spruce {

struct Symbol;

/// An integer as a constant plus a constant multiple of each of some symbols.
class LinearForm {
public:
  using Term = std::pair<const Symbol *, int64_t>;

  LinearForm(int64_t constant = 0) : constant(constant) {}
  explicit LinearForm(const Symbol *symbol) : terms{{symbol, 1}} {}

  int64_t getConstantTerm() const { return constant; }
  llvm::ArrayRef<Term> getTerms() const { return terms; }
  std::optional<int64_t> getIfConstant() const {
    return terms.empty() ? std::optional(constant) : std::nullopt;
  }
  /// The symbol that the form consists of, if it is no more than that.
  const Symbol *getIfSymbol() const;
  /// The union of its symbols' `varies`.
  unsigned getVariation() const;
  /// Whether two such forms can be multiplied without overflow.
  bool isSmall() const;

  LinearForm operator+(const LinearForm &other) const;
  LinearForm operator-(const LinearForm &other) const {
    return *this + other * -1;
  }
  LinearForm operator*(int64_t factor) const;
  bool operator==(const LinearForm &other) const {
    return constant == other.constant && terms == other.terms;
  }
  bool operator!=(const LinearForm &other) const { return !(*this == other); }

private:
  int64_t constant = 0;
  /// In the order of the symbols' numbers, with no zero coefficient.
  llvm::SmallVector<Term, 2> terms;
};

/// The bit of `Symbol::varies` for a value that may change from one evaluation
/// to the next even when the indices do not.
constexpr unsigned variesFreely = 1U << 31;

/// An integer that the analysis does not look into.
struct Symbol {
  enum class Kind {
    /// The one-based index of dimension `dimension` of a statement.
    Index,
    /// `operands[0]` times `operands[1]`.
    Product,
    /// The greater of `operands[0]` and zero.
    Clamp,
    /// The lower bound or extent of `dimension` in the descriptor `value`.
    LowerBound,
    Extent,
    /// Whatever `value` holds.
    Value,
  };

  Kind kind = Kind::Value;
  /// Bit d is set if the symbol depends on the index of dimension d.
  unsigned varies = 0;
  unsigned dimension = 0;
  mlir::Value value = {};
  llvm::SmallVector<LinearForm, 0> operands = {};
  unsigned number = 0;
};

/// Owns symbols, and makes sure that equal ones are the same object.
class SymbolPool {
public:
  /// Symbols with equal keys stand for equal integers.
  class Key {
  public:
    Key &operator<<(const void *pointer);
    Key &operator<<(const LinearForm &form);

  private:
    friend SymbolPool;
    llvm::SmallVector<int64_t, 8> words;
  };

  /// The symbol for `key`, which is `symbol` if there is none yet.
  LinearForm intern(Key key, Symbol symbol);
  /// A symbol that equals no other.
  LinearForm getUnique(Symbol symbol);

  LinearForm getIndex(unsigned dimension);
  LinearForm multiply(const LinearForm &left, const LinearForm &right);
  LinearForm clampAtZero(const LinearForm &form);

private:
  std::deque<Symbol> symbols;
  std::map<llvm::SmallVector<int64_t, 8>, const Symbol *> byKey;
};

/// What `extent` equals, given that it is positive.
LinearForm assumePositive(const LinearForm &extent);

} // namespace spruce

#endif // SPRUCE_ANALYSIS_LINEARFORM_H
