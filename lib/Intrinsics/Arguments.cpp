//===- Arguments.cpp - The shapes of arguments, and views of them ---------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "spruce/Intrinsics/Intrinsic.h"

using namespace mlir;
using namespace spruce;

Values spruce::getExtents(CodeBuilder &builder, Value array) {
  if (auto parentheses = array.getDefiningOp<hlfir::NoReassocOp>())
    return getExtents(builder, parentheses.getVal());
  if (auto op = array.getDefiningOp<IntrinsicOp>();
      op && getIntrinsic(op).shape && hasShape(array) &&
      !Entity(op.getOperand(0)).isAssumedRank()) {
    CodeBuilder atReference(op);
    return getIntrinsic(op).shape(atReference, op);
  }
  return builder.extentsOf(
      hlfir::derefPointersAndAllocatables(builder.loc, builder, Entity(array)));
}

Values spruce::dropDimension(CodeBuilder &builder, ValueRange extents,
                             Value dim) {
  dim = builder.toIndex(dim);
  Values kept;
  for (size_t d = 0; d + 1 < extents.size(); ++d)
    kept.push_back(builder.select(builder.less(builder.index(d + 1), dim),
                                  extents[d], extents[d + 1]));
  return kept;
}

bool spruce::hasShape(Value entity) {
  return entity && Entity(entity).isArray() && !Entity(entity).isAssumedRank();
}

std::string spruce::describeOperand(Value entity, const Twine &role) {
  std::string name = getVariableName(entity);
  return (name.empty() ? role : role + " '" + name + "'").str();
}

void spruce::requireExtents(Checker &builder, ValueRange extents,
                            const Twine &what, ValueRange expected,
                            const Twine &other) {
  for (auto [d, pair] : llvm::enumerate(llvm::zip(extents, expected)))
    builder.requireEqual(std::get<0>(pair), std::get<1>(pair),
                         "shapes differ in dimension " + Twine(d + 1) + ": " +
                             what + " has extent {0}, and " + other +
                             " has extent {1}");
}

void spruce::checkConforms(Checker &builder, IntrinsicOp op, StringRef keyword,
                           Value array, Value dim) {
  Value argument = op.get(keyword);
  if (!hasShape(argument) || !hasShape(array))
    return;
  builder.when(builder.isPresent(argument), [&] {
    Values expected = getExtents(builder, array);
    if (dim)
      expected = dropDimension(builder, expected, dim);
    requireExtents(builder, getExtents(builder, argument),
                   describeOperand(argument, keyword.upper()) + " of " +
                       op.getFunction().upper(),
                   expected, describeOperand(array, "its array"));
  });
}

void spruce::checkDim(Checker &builder, IntrinsicOp op) {
  if (Value dim = op.get("dim"), array = op.get("array");
      dim && hasShape(array))
    builder.requireWithin(
        dim, builder.index(1), builder.index(Entity(array).getRank()),
        "DIM of " + op.getFunction().upper() + " is {0}, outside {1}:{2}");
}

void spruce::checkFactors(Checker &builder, IntrinsicOp op) {
  Value a = op.getOperand(0), b = op.getOperand(1);
  Value terms = getExtents(builder, a).back();
  builder.requireEqual(
      terms, getExtents(builder, b).front(),
      "shapes differ in " + op.getFunction().upper() + ": " +
          describeOperand(a, "the first argument") + " has extent {0}, and " +
          describeOperand(b, "the second") + " has extent {1}");
}

void spruce::tellDecision(IntrinsicOp op, const Twine &text) {
  tellDecision(op.getLoc(), op.getFunction().upper() + " " + text);
}

Value spruce::decline(IntrinsicOp op, const Twine &reason) {
  tellMissed(op.getLoc(),
             op.getFunction().upper() + " is left to the runtime, " + reason);
  return nullptr;
}

bool spruce::isViewable(IntrinsicOp op, const Expansion &expansion) {
  Type type = op.getOperand(0).getType();
  if (expansion.facts.isPlainAssignment(type, type))
    return true;
  decline(op, "since its type is not plain data");
  return false;
}

Value spruce::makeView(CodeBuilder &builder, IntrinsicOp op, ValueRange extents,
                       CodeBuilder::ElementFunction element) {
  tellDecision(op, "is a view of its operand");
  return builder.makeElemental(op.getType(), extents,
                               builder.lengthOf(op.getOperand(0)), element);
}

Values spruce::withoutIndex(ValueRange indices, unsigned dimension) {
  Values rest = indices;
  rest.erase(rest.begin() + dimension);
  return rest;
}

Values spruce::withIndex(ValueRange indices, unsigned dimension, Value index) {
  Values all = indices;
  all.insert(all.begin() + dimension, index);
  return all;
}
