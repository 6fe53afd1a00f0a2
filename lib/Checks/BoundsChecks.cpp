//===- BoundsChecks.cpp - Check subscripts, sections and substrings -------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Checks.h"
#include "spruce/Flang/Conventions/Unions.h"

using namespace mlir;
using namespace spruce;

/// The bounds of a dimension of what `designate` subscripts.
static std::pair<Value, Value>
getBounds(Checker &builder, hlfir::DesignateOp designate, unsigned dimension) {
  Value lower = builder.index(1), extent;
  bool mayBeAssumedSize = false;
  if (designate.getComponent()) {
    Value shape = designate.getComponentShape();
    extent = getShapeExtents(shape)[dimension];
    if (auto shifted = shape.getDefiningOp<fir::ShapeShiftOp>())
      lower = shifted.getOrigins()[dimension];
  } else {
    Entity array(designate.getMemref());
    lower = hlfir::genLBound(builder.loc, builder, array, dimension);
    extent = hlfir::genExtent(builder.loc, builder, array, dimension);
    // Lowering keeps a Cray pointee in a pointer's descriptor.
    mayBeAssumedSize = int(dimension) + 1 == array.getRank() &&
                       (!array.getDefiningOp<fir::LoadOp>() ||
                        fir::isPointerType(array.getType()));
  }
  lower = builder.toIndex(lower);
  extent = builder.toIndex(extent);
  Value upper = builder.add(builder.add(lower, -1), extent);
  // The last extent of an assumed-size array is -1.
  if (mayBeAssumedSize)
    upper = builder.select(builder.less(extent, builder.index(0)),
                           builder.index(INT64_MAX), upper);
  return {lower, upper};
}

static void checkTriplet(Checker &builder, ValueRange triplet, Value lower,
                         Value upper, const std::string &message) {
  Value first = builder.toIndex(triplet[0]),
        limit = builder.toIndex(triplet[1]),
        stride = builder.toIndex(triplet[2]);
  Value span = builder.subtract(limit, first), zero = builder.index(0);
  Value hasElements =
      builder.select(builder.less(zero, stride), builder.atMost(zero, span),
                     builder.atMost(span, zero));
  Value last =
      fir::getIntIfConstant(stride) == 1
          ? limit
          : builder.add(first,
                        builder.multiply(builder.divide(span, stride), stride));
  for (Value end : {first, last})
    builder.requireWithin(end, lower, upper, "section " + message, hasElements);
}

static void checkSubstring(Checker &builder, hlfir::DesignateOp designate,
                           const std::string &name) {
  Value length;
  if (std::optional<StringRef> component = designate.getComponent()) {
    auto record = cast<fir::RecordType>(
        hlfir::getFortranElementType(designate.getMemref().getType()));
    auto type = cast<fir::CharacterType>(
        hlfir::getFortranElementType(record.getType(*component)));
    length = builder.index(type.getLen());
  } else {
    length = builder.lengthOf(designate.getMemref());
  }
  Value first = builder.toIndex(designate.getSubstring()[0]),
        last = builder.toIndex(designate.getSubstring()[1]);
  Value hasCharacters = builder.atMost(first, last);
  for (Value end : {first, last})
    builder.requireWithin(end, builder.index(1), length,
                          "substring position {0} is outside the bounds "
                          "{1}:{2} of '" +
                              name + "'",
                          hasCharacters);
}

void spruce::checkSubscripts(hlfir::DesignateOp designate,
                             MemoryAnalysis &analysis) {
  std::string name = getVariableName(designate);
  if (name.empty() || flang::isUnionMap(designate.getComponentAttr()))
    return;
  Checker builder(designate, analysis);
  ValueRange indices = designate.getIndices();
  for (auto [dimension, isTriplet] :
       llvm::enumerate(designate.getIsTriplet())) {
    ValueRange subscript = indices.take_front(isTriplet ? 3 : 1);
    indices = indices.drop_front(subscript.size());
    if (!isTriplet && getSweptExtent(subscript[0]))
      continue;
    auto [lower, upper] = getBounds(builder, designate, dimension);
    std::string message = "subscript {0} is outside the bounds {1}:{2} of "
                          "dimension " +
                          std::to_string(dimension + 1) + " of '" + name + "'";
    if (isTriplet)
      checkTriplet(builder, subscript, lower, upper, message);
    else
      builder.requireWithin(subscript[0], lower, upper, message);
  }
  if (!designate.getSubstring().empty())
    checkSubstring(builder, designate, name);
}
