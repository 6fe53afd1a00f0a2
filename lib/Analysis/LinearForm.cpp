//===- LinearForm.cpp - Sums of symbols -----------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "spruce/Analysis/LinearForm.h"

using namespace spruce;

const Symbol *LinearForm::getIfSymbol() const {
  bool alone = constant == 0 && terms.size() == 1 && terms[0].second == 1;
  return alone ? terms[0].first : nullptr;
}

unsigned LinearForm::getVariation() const {
  unsigned varies = 0;
  for (const Term &term : terms)
    varies |= term.first->varies;
  return varies;
}

bool LinearForm::isSmall() const {
  auto fits = [](int64_t number) { return llvm::isInt<28>(number); };
  return fits(constant) && terms.size() <= 16 &&
         llvm::all_of(llvm::make_second_range(terms), fits);
}

LinearForm LinearForm::operator+(const LinearForm &other) const {
  LinearForm sum = *this;
  sum.constant += other.constant;
  for (const Term &term : other.terms) {
    auto *place = llvm::partition_point(sum.terms, [&](const Term &existing) {
      return existing.first->number < term.first->number;
    });
    if (place == sum.terms.end() || place->first != term.first)
      sum.terms.insert(place, term);
    else if ((place->second += term.second) == 0)
      sum.terms.erase(place);
  }
  return sum;
}

LinearForm LinearForm::operator*(int64_t factor) const {
  if (factor == 0)
    return 0;
  LinearForm product = *this;
  product.constant *= factor;
  for (Term &term : product.terms)
    term.second *= factor;
  return product;
}

SymbolPool::Key &SymbolPool::Key::operator<<(const void *pointer) {
  words.push_back(reinterpret_cast<intptr_t>(pointer));
  return *this;
}

SymbolPool::Key &SymbolPool::Key::operator<<(const LinearForm &form) {
  words.append({form.getConstantTerm(), int64_t(form.getTerms().size())});
  for (auto [symbol, coefficient] : form.getTerms())
    words.append({symbol->number, coefficient});
  return *this;
}

LinearForm SymbolPool::intern(Key key, Symbol symbol) {
  key.words.append({int64_t(symbol.kind), symbol.dimension});
  const Symbol *&known = byKey[key.words];
  if (!known)
    known = getUnique(std::move(symbol)).getIfSymbol();
  return LinearForm(known);
}

LinearForm SymbolPool::getUnique(Symbol symbol) {
  symbol.number = symbols.size();
  return LinearForm(&symbols.emplace_back(std::move(symbol)));
}

LinearForm SymbolPool::getIndex(unsigned dimension) {
  return intern({}, {Symbol::Kind::Index, 1U << dimension, dimension});
}

LinearForm SymbolPool::multiply(const LinearForm &left,
                                const LinearForm &right) {
  auto productOf = [&](const LinearForm &a, const LinearForm &b) {
    unsigned varies = a.getVariation() | b.getVariation();
    return intern(Key() << a << b,
                  {Symbol::Kind::Product, varies, 0, {}, {a, b}});
  };
  if (!left.isSmall() || !right.isSmall())
    return productOf(left, right);

  LinearForm product = right * left.getConstantTerm();
  for (auto [a, aFactor] : left.getTerms()) {
    product = product + LinearForm(a) * (aFactor * right.getConstantTerm());
    for (auto [b, bFactor] : right.getTerms()) {
      bool inOrder = a->number <= b->number;
      product = product + productOf(LinearForm(inOrder ? a : b),
                                    LinearForm(inOrder ? b : a)) *
                              (aFactor * bFactor);
    }
  }
  return product.isSmall() ? product : productOf(left, right);
}

LinearForm SymbolPool::clampAtZero(const LinearForm &form) {
  if (std::optional<int64_t> constant = form.getIfConstant())
    return std::max<int64_t>(*constant, 0);
  const Symbol *symbol = form.getIfSymbol();
  if (symbol && (symbol->kind == Symbol::Kind::Clamp ||
                 symbol->kind == Symbol::Kind::Extent))
    return form;
  return intern(Key() << form,
                {Symbol::Kind::Clamp, form.getVariation(), 0, {}, {form}});
}

LinearForm spruce::assumePositive(const LinearForm &extent) {
  const Symbol *symbol = extent.getIfSymbol();
  bool isClamped = symbol && symbol->kind == Symbol::Kind::Clamp;
  return isClamped ? symbol->operands[0] : extent;
}
