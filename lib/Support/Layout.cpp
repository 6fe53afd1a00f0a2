//===- Layout.cpp - Where a variable lies in memory -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "spruce/Support/Layout.h"

using namespace mlir;
using namespace spruce;

Layout::Layout(CodeBuilder &builder, Value variable) {
  Entity box = hlfir::genVariableBox(builder.loc, builder, Entity(variable));
  Type index = builder.getIndexType();
  address = builder.convert(index, builder.make<fir::BoxAddrOp>(box));
  elementSize = builder.make<fir::BoxEleSizeOp>(index, box);
  for (int d = 0; d < box.getRank(); ++d) {
    fir::BoxDimsOp dimension = builder.dimensionOf(box, d);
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

/// Whether `variable` seems to leave out the start of dimension `d`. A lower
/// bound that is not known is seldom above one.
static bool skipsStart(Value variable, unsigned d) {
  auto section = variable.getDefiningOp<hlfir::DesignateOp>();
  if (!section || section.getComponent() ||
      section.getIsTriplet().size() <= d ||
      llvm::is_contained(section.getIsTriplet().take_front(d + 1), false))
    return false;
  return fir::getIntIfConstant(section.getIndices()[3 * d]).value_or(1) > 1;
}

Values spruce::collapseExtents(CodeBuilder &builder, ValueRange extents,
                               ValueRange variables) {
  Values collapsed = extents;
  Value joins = builder.boolean(true);
  for (unsigned d = 0; d + 1 < extents.size(); ++d) {
    if (llvm::any_of(variables, [&](Value each) {
          return skipsStart(each, d) || isRow(each);
        }))
      break;
    for (Value variable : variables) {
      auto test = [&] {
        if (isContiguous(variable))
          return builder.equal(builder.extentsOf(variable)[d], extents[d]);
        Values strides = Layout(builder, variable).strides;
        return builder.equal(builder.multiply(strides[d], extents[d]),
                             strides[d + 1]);
      };
      Value hasNoGap =
          builder.chooseOne(builder.isPresent(variable), builder.getI1Type(),
                            test, [&] { return builder.boolean(true); });
      joins = builder.both(joins, hasNoGap);
    }
    // A loop of constant length is worth more than a chance of a longer one.
    if (matchPattern(collapsed[0], m_Constant()) &&
        !matchPattern(joins, m_One()))
      break;
    Value outer = extents[d + 1];
    collapsed[0] = builder.select(joins, builder.multiply(collapsed[0], outer),
                                  collapsed[0]);
    collapsed[d + 1] = builder.select(joins, builder.index(1), outer);
  }
  return collapsed;
}
