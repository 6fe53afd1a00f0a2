//===- Guards.cpp - Code for run-time tests -------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Guards.h"
#include "spruce/Support/Layout.h"

using namespace mlir;
using namespace spruce;

static Value emitSymbol(CodeBuilder &builder, const Symbol &symbol) {
  auto operand = [&](unsigned i) {
    return emitForm(builder, symbol.operands[i]);
  };
  switch (symbol.kind) {
  case Symbol::Kind::Product: {
    Value left = operand(0);
    return builder.multiply(left, operand(1));
  }
  case Symbol::Kind::Clamp: {
    Value inner = operand(0);
    return builder.max(inner, builder.index(0));
  }
  case Symbol::Kind::LowerBound:
    return builder.dimensionOf(symbol.value, symbol.dimension).getLowerBound();
  case Symbol::Kind::Extent:
    return builder.extentsOf(symbol.value)[symbol.dimension];
  case Symbol::Kind::Value:
    return builder.toIndex(symbol.value);
  case Symbol::Kind::Index:
    break;
  }
  llvm_unreachable("an index is not known before its statement");
}

Value spruce::emitForm(CodeBuilder &builder, const LinearForm &form) {
  Value sum = builder.index(form.getConstantTerm());
  for (auto [symbol, coefficient] : form.getTerms()) {
    Value factor = emitSymbol(builder, *symbol);
    sum =
        builder.add(sum, builder.multiply(factor, builder.index(coefficient)));
  }
  return sum;
}

static Value emitIdentical(CodeBuilder &builder, const Layout &a,
                           const Layout &b) {
  Value same = builder.equal(a.address, b.address);
  for (auto [aStride, bStride] : llvm::zip(a.strides, b.strides))
    same = builder.both(same, builder.equal(aStride, bStride));
  return same;
}

Value spruce::emitGuard(CodeBuilder &builder, const Guard &guard) {
  llvm::SmallDenseMap<Value, Layout> layouts;
  auto getLayout = [&](Value variable) {
    return layouts.try_emplace(variable, builder, variable).first->second;
  };
  auto emitTest = [&](const RuntimeTest &test) {
    if (test.kind == RuntimeTest::Kind::Positive) {
      Value gap = emitForm(builder, test.gap);
      return builder.less(builder.index(0), gap);
    }
    Layout first = getLayout(test.first), second = getLayout(test.second);
    return test.kind == RuntimeTest::Kind::Disjoint
               ? emitDisjoint(builder, first, second)
               : emitIdentical(builder, first, second);
  };

  Value all = builder.boolean(true);
  for (const auto &clause : guard) {
    Value any = builder.boolean(false);
    for (const RuntimeTest &test : clause)
      any = builder.either(any, emitTest(test));
    all = builder.both(all, any);
  }
  return all;
}

void spruce::emitGuarded(CodeBuilder &builder, const Guard &guard,
                         Value condition, function_ref<void()> usual,
                         function_ref<void()> otherwise) {
  Value holds = builder.both(emitGuard(builder, guard), condition);
  builder.whenUsually(holds, usual, otherwise);
  auto allowsDisjoint = [](const auto &clause) {
    return llvm::any_of(clause, [](const RuntimeTest &test) {
      return test.kind == RuntimeTest::Kind::Disjoint;
    });
  };
  if (matchPattern(holds, m_Constant()))
    return;
  Operation *branch = builder.getInsertionPoint()->getPrevNode();
  if (guard.empty())
    branch->setAttr(marks::versions, builder.getUnitAttr());
  else if (matchPattern(condition, m_One()) &&
           llvm::all_of(guard, allowsDisjoint))
    branch->setAttr(marks::holdsIfApart, builder.getUnitAttr());
}
