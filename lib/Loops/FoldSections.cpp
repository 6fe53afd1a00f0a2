//===- FoldSections.cpp - Address elements without descriptors ------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#define GEN_PASS_DEF_FOLDSECTIONS
#include "spruce/Loops/Passes.h"
#include "spruce/Support/CodeBuilder.h"

using namespace mlir;
using namespace spruce;
using hlfir::DesignateOp;

static bool isPlainElement(DesignateOp op) {
  return !op.getComponent() && !op.getComplexPart() &&
         op.getSubstring().empty() && !op.getIndices().empty() &&
         !llvm::is_contained(op.getIsTriplet(), true);
}

/// Rewrites an element of a section as an element of the section's base.
/// Returns the element designator that this makes, to be folded in turn.
static DesignateOp fold(DesignateOp element) {
  auto section = element.getMemref().getDefiningOp<DesignateOp>();
  if (!section || !isPlainElement(element))
    return nullptr;
  Entity base(section.getMemref());
  bool hasTriplets = llvm::is_contained(section.getIsTriplet(), true);
  if ((!hasTriplets && base.isScalar()) || base.isPolymorphic() ||
      Entity(section.getResult()).mayHaveNonDefaultLowerBounds())
    return nullptr;

  CodeBuilder builder(element);
  Values indices;
  for (Value index : element.getIndices())
    indices.push_back(builder.toIndex(index));
  // Without triplets, the rank comes from the base.
  if (!hasTriplets)
    base = builder.elementOf(base, indices);

  DesignateOp::Subscripts subscripts;
  auto operand = section.getIndices().begin();
  const Value *index = indices.begin();
  for (bool isTriplet : section.getIsTriplet()) {
    Value subscript = *operand++;
    if (isTriplet) {
      Value stride = builder.toIndex(operand[1]);
      operand += 2;
      Value offset = builder.multiply(builder.add(*index++, -1), stride);
      subscript = builder.add(builder.toIndex(subscript), offset);
    }
    subscripts.push_back(subscript);
  }
  auto folded = builder.make<DesignateOp>(
      element.getType(), base,
      section.getComponent() ? section.getComponentAttr().strref() : "",
      section.getComponentShape(), subscripts, section.getSubstring(),
      section.getComplexPart(), /*shape=*/Value(), element.getTypeparams());
  element.replaceAllUsesWith(folded.getResult());
  element.erase();
  return hasTriplets ? folded : base.getDefiningOp<DesignateOp>();
}

namespace {
struct FoldSections : spruce::impl::FoldSectionsBase<FoldSections> {
  void runOnOperation() override {
    for (DesignateOp element : collect<DesignateOp>(getOperation()))
      while (element)
        element = fold(element);
  }
};
} // namespace
