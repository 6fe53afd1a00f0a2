//===- Guards.cpp - Code for run-time tests -------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "spruce/Emit/Guards.h"

using namespace mlir;
using namespace spruce;

static fir::BoxDimsOp emitDimension(CodeBuilder &builder, Value box,
                                    unsigned dimension) {
  Type index = builder.getIndexType();
  return builder.make<fir::BoxDimsOp>(index, index, index, box,
                                      builder.index(dimension));
}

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
    return emitDimension(builder, symbol.value, symbol.dimension)
        .getLowerBound();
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

Layout::Layout(CodeBuilder &builder, Value variable) {
  hlfir::Entity box =
      hlfir::genVariableBox(builder.loc, builder, hlfir::Entity(variable));
  Type index = builder.getIndexType();
  address = builder.convert(index, builder.make<fir::BoxAddrOp>(box));
  elementSize = builder.make<fir::BoxEleSizeOp>(index, box);
  for (int d = 0; d < box.getRank(); ++d) {
    fir::BoxDimsOp dimension = emitDimension(builder, box, d);
    extents.push_back(dimension.getExtent());
    strides.push_back(dimension.getByteStride());
  }
}

/// The first byte, and the one after the last. For an empty array they mean
/// nothing, but then either answer is right.
static std::pair<Value, Value> emitSpan(CodeBuilder &builder,
                                        const Layout &layout) {
  Value zero = builder.index(0);
  Value low = layout.address;
  Value high = builder.add(low, layout.elementSize);
  for (auto [extent, stride] : llvm::zip(layout.extents, layout.strides)) {
    Value reach = builder.multiply(builder.add(extent, -1), stride);
    low = builder.add(low, builder.min(reach, zero));
    high = builder.add(high, builder.max(reach, zero));
  }
  return {low, high};
}

Value spruce::emitDisjoint(CodeBuilder &builder, const Layout &a,
                           const Layout &b) {
  auto [aLow, aHigh] = emitSpan(builder, a);
  auto [bLow, bHigh] = emitSpan(builder, b);
  Value below = builder.compare(CodeBuilder::Predicate::ule, aHigh, bLow);
  return builder.either(
      below, builder.compare(CodeBuilder::Predicate::ule, bHigh, aLow));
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
