//===- InlineRounding.cpp - NINT, FLOOR and CEILING, inline ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Each truncates, and then corrects by what truncation dropped. That is exact
// in every rounding mode, and needs no instruction that a baseline processor
// lacks.
//
//===----------------------------------------------------------------------===//

#include "spruce/Emit/CodeBuilder.h"
#include "spruce/Transforms/Passes.h"

namespace spruce {
#define GEN_PASS_DEF_INLINEROUNDING
#include "spruce/Transforms/Passes.h.inc"
} // namespace spruce

using namespace mlir;
using namespace spruce;

using Real = arith::CmpFPredicate;

static void
replace(Operation *op, Value real,
        function_ref<std::pair<Value, Value>(CodeBuilder &, Value)> getSteps) {
  Type type = op->getResult(0).getType();
  if (!(real.getType().isF32() || real.getType().isF64()) ||
      !(type.isSignlessInteger(32) || type.isSignlessInteger(64)))
    return;
  CodeBuilder builder(op);
  // Contracted with a product, the subtraction would see it unrounded.
  builder.setFastMathFlags(arith::FastMathFlags::none);
  Value whole = builder.make<arith::FPToSIOp>(type, real);
  Value dropped = builder.make<arith::SubFOp>(
      real, builder.make<arith::SIToFPOp>(real.getType(), whole));
  auto [goesUp, goesDown] = getSteps(builder, dropped);
  whole = builder.make<arith::AddIOp>(
      whole, builder.make<arith::ExtUIOp>(type, goesUp));
  whole = builder.make<arith::SubIOp>(
      whole, builder.make<arith::ExtUIOp>(type, goesDown));
  // An argument out of range gives some integer, not undefined behaviour.
  op->replaceAllUsesWith(
      ValueRange(builder.make<LLVM::FreezeOp>(whole).getResult()));
  op->erase();
}

static Value compareWith(CodeBuilder &builder, Real predicate, Value x,
                         double bound) {
  Value constant =
      builder.make<arith::ConstantOp>(builder.getFloatAttr(x.getType(), bound));
  return builder.make<arith::CmpFOp>(predicate, x, constant);
}

static void inlineNearest(fir::CallOp call) {
  StringRef name =
      call.getCallee() ? call.getCalleeAttr().getLeafReference().strref() : "";
  if (name.starts_with("llvm.lround.") || name.starts_with("llvm.llround."))
    replace(call, call.getOperand(0), [](CodeBuilder &builder, Value dropped) {
      return std::pair{compareWith(builder, Real::OGE, dropped, 0.5),
                       compareWith(builder, Real::OLE, dropped, -0.5)};
    });
}

static void inlineDirected(fir::ConvertOp convert) {
  Operation *rounding = convert.getValue().getDefiningOp();
  if (!isa_and_nonnull<math::FloorOp, math::CeilOp>(rounding))
    return;
  replace(convert, rounding->getOperand(0),
          [&](CodeBuilder &builder, Value dropped) {
            Value never = builder.boolean(false);
            return isa<math::CeilOp>(rounding)
                       ? std::pair{compareWith(builder, Real::OGT, dropped, 0),
                                   never}
                       : std::pair{never,
                                   compareWith(builder, Real::OLT, dropped, 0)};
          });
}

namespace {
struct InlineRounding : spruce::impl::InlineRoundingBase<InlineRounding> {
  void runOnOperation() override {
    llvm::for_each(collect<fir::CallOp>(getOperation()), inlineNearest);
    llvm::for_each(collect<fir::ConvertOp>(getOperation()), inlineDirected);
  }
};
} // namespace
