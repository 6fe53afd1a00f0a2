//===- Rounding.cpp - NINT, FLOOR and CEILING -----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Each truncates, and then corrects by what truncation dropped. That is exact
// in every rounding mode, vectorizes, and needs no instruction that a baseline
// processor lacks.
//
//===----------------------------------------------------------------------===//

#include "spruce/Intrinsics/Intrinsic.h"

using namespace mlir;
using namespace spruce;

static Value expandRounding(CodeBuilder &builder, IntrinsicOp op,
                            const Expansion &) {
  using Real = arith::CmpFPredicate;
  // Contracted with a product, the subtraction would see it unrounded.
  builder.setFastMathFlags(arith::FastMathFlags::none);
  Type type = op.getType();
  Value real = op.get("a"), whole = builder.make<arith::FPToSIOp>(type, real);
  Value dropped = builder.make<arith::SubFOp>(
      real, builder.make<arith::SIToFPOp>(real.getType(), whole));
  auto oneIf = [&](Real predicate, double bound) -> Value {
    Value constant = builder.make<arith::ConstantOp>(
        builder.getFloatAttr(real.getType(), bound));
    return builder.make<arith::ExtUIOp>(
        type, builder.make<arith::CmpFOp>(predicate, dropped, constant));
  };
  bool isNearest = op.getFunction() == "nint";
  if (op.getFunction() != "floor")
    whole = builder.make<arith::AddIOp>(whole, isNearest ? oneIf(Real::OGE, 0.5)
                                                         : oneIf(Real::OGT, 0));
  if (op.getFunction() != "ceiling")
    whole = builder.make<arith::SubIOp>(
        whole, isNearest ? oneIf(Real::OLE, -0.5) : oneIf(Real::OLT, 0));
  // An argument out of range gives some integer, not undefined behaviour.
  return builder.make<LLVM::FreezeOp>(whole);
}

void intrinsics::addRounding(Registry &registry) {
  for (StringRef name : {"nint", "floor", "ceiling"})
    registry.push_back({name, {"a"}, expandRounding});
}
