//===- Guards.cpp - Code for run-time tests -------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "spruce/Support/Guards.h"
#include "spruce/Support/Layout.h"

using namespace mlir;
using namespace spruce;

static Value emitSymbol(CodeBuilder &builder, const Symbol &symbol,
                        TripPreview *ahead) {
  Value value = ahead && symbol.value ? ahead->get(symbol.value) : symbol.value;
  auto operand = [&](unsigned i) {
    return emitForm(builder, symbol.operands[i], ahead);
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
    return builder.dimensionOf(value, symbol.dimension).getLowerBound();
  case Symbol::Kind::Extent:
    return builder.extentsOf(value)[symbol.dimension];
  case Symbol::Kind::Value:
    return builder.toIndex(value);
  case Symbol::Kind::Index:
    break;
  }
  llvm_unreachable("an index is not known before its statement");
}

Value spruce::emitForm(CodeBuilder &builder, const LinearForm &form,
                       TripPreview *ahead) {
  Value sum = builder.index(form.getConstantTerm());
  for (auto [symbol, coefficient] : form.getTerms()) {
    Value factor = emitSymbol(builder, *symbol, ahead);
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

Value spruce::emitGuard(CodeBuilder &builder, const Guard &guard,
                        TripPreview *ahead) {
  llvm::SmallDenseMap<Value, Layout> layouts;
  auto getLayout = [&](Value variable) {
    return layouts.try_emplace(variable, builder, variable).first->second;
  };
  auto emitTest = [&](const RuntimeTest &test) {
    if (test.kind == RuntimeTest::Kind::Positive) {
      Value gap = emitForm(builder, test.gap, ahead);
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
  auto allowsDisjoint = [](const auto &clause) {
    return llvm::any_of(clause, [](const RuntimeTest &test) {
      return test.kind == RuntimeTest::Kind::Disjoint;
    });
  };
  Value passes = emitGuard(builder, guard);
  if (!matchPattern(passes, m_Constant()) &&
      llvm::all_of(guard, allowsDisjoint))
    passes.getDefiningOp()->setAttr(marks::holdsIfApart, builder.getUnitAttr());
  Value holds = builder.both(passes, condition);
  builder.whenUsually(holds, usual, otherwise);
  if (!matchPattern(holds, m_Constant()))
    builder.getInsertionPoint()->getPrevNode()->setAttr(marks::versions,
                                                        builder.getUnitAttr());
}
