//===- Sums.cpp - SUM, PRODUCT and DOT_PRODUCT ----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "flang/Optimizer/Builder/Complex.h"
#include "spruce/Intrinsics/Reductions.h"

using namespace mlir;
using namespace spruce;

static std::unique_ptr<Reducer> combineSum(const Reduction &sum) {
  return std::make_unique<Accumulator>(sum, sum.builder.zero(sum.type),
                                       emitSum);
}

static std::unique_ptr<Reducer> combineProduct(const Reduction &of) {
  Value one = fir::factory::createOneValue(of.builder, of.builder.loc, of.type);
  return std::make_unique<Accumulator>(of, one, emitProduct);
}

static Value expandDotProduct(CodeBuilder &builder, IntrinsicOp op,
                              const Expansion &) {
  Value left = op.get("vector_a"), right = op.get("vector_b");
  if (!canReduce(op, left) || !canReduce(op, right))
    return nullptr;
  Type type = op.getType();
  auto multiply = [&](ValueRange at) {
    Value a = builder.convertWithSemantics(builder.loc, type,
                                           builder.viewOf(left, at));
    Value b = builder.convertWithSemantics(builder.loc, type,
                                           builder.viewOf(right, at));
    if (isa<ComplexType>(type)) {
      fir::factory::Complex parts(builder, builder.loc);
      Value imaginary = parts.extractComplexPart(a, /*isImagPart=*/true);
      a = parts.insertComplexPart(a, builder.make<arith::NegFOp>(imaginary),
                                  /*isImagPart=*/true);
    }
    return emitProduct(builder, a, b);
  };
  // A constant extent tells LLVM most.
  Values extents = builder.extentsOf(right);
  if (!fir::getIntIfConstant(extents[0]))
    extents = builder.extentsOf(left);
  tellDecision(op, "is a loop, fused with its operands");
  return makeDotProduct(builder, type, {extents, multiply}, /*ordered=*/false);
}

void intrinsics::addSums(Registry &registry) {
  registry.push_back(describeReduction("sum", combineSum));
  registry.push_back(describeReduction("product", combineProduct));
  registry.push_back({"dot_product",
                      {"vector_a", "vector_b"},
                      expandDotProduct,
                      /*shape=*/nullptr,
                      checkFactors});
}
