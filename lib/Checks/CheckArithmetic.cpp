//===- CheckArithmetic.cpp - Integer overflow and division by zero --------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#define GEN_PASS_DEF_CHECKARITHMETIC
#include "spruce/Checks/Passes.h"
#include "spruce/Support/Checker.h"

using namespace mlir;
using namespace spruce;

/// Whether the user wrote `op`, on signed integers.
static bool isUsersArithmetic(Operation *op) {
  // An atomic region has a fixed form, and a loop's last step may wrap.
  if (!isa<IntegerType>(op->getResult(0).getType()) ||
      op->hasAttr("spruce.wraps") || op->getParentOfType<omp::AtomicUpdateOp>())
    return false;
  return llvm::none_of(op->getUsers(), [](Operation *user) {
    auto conversion = dyn_cast<fir::ConvertOp>(user);
    return (conversion && conversion.getType().isUnsignedInteger()) ||
           (isa<fir::DoLoopOp>(user->getParentOp()) &&
            isa<fir::ResultOp>(user));
  });
}

/// Repeats `op` with twice the bits.
static Value overflows(Checker &builder, Operation *op) {
  Type wide = builder.getIntegerType(
      2 * op->getResult(0).getType().getIntOrFloatBitWidth());
  Operation *exact = builder.create(op->getLoc(), op->getName().getIdentifier(),
                                    {builder.convert(wide, op->getOperand(0)),
                                     builder.convert(wide, op->getOperand(1))},
                                    wide);
  Value narrowed = builder.make<arith::TruncIOp>(op->getResult(0).getType(),
                                                 exact->getResult(0));
  return builder.compare(arith::CmpIPredicate::ne, exact->getResult(0),
                         builder.make<arith::ExtSIOp>(wide, narrowed));
}

namespace {
struct CheckArithmetic : spruce::impl::CheckArithmeticBase<CheckArithmetic> {
  using Base::Base;

  void runOnOperation() override {
    for (auto procedure : getOperation().getOps<func::FuncOp>()) {
      MemoryAnalysis analysis(getAnalysis<ModuleFacts>());
      for (Operation *op : collect<arith::AddIOp, arith::SubIOp, arith::MulIOp,
                                   arith::DivSIOp, arith::RemSIOp>(procedure)) {
        if (!isUsersArithmetic(op))
          continue;
        Checker builder(op, analysis);
        bool divides = isa<arith::DivSIOp, arith::RemSIOp>(op);
        if (divides && division)
          builder.requireNonzero(op->getOperand(1), "integer division by zero");
        if (!divides && overflow)
          builder.forbid(overflows(builder, op), "integer overflow", recovers);
      }
    }
  }
};
} // namespace
