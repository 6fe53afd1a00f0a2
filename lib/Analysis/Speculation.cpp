//===- Speculation.cpp - What may run where the source does not -----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "flang/Optimizer/HLFIR/HLFIROps.h"
#include "spruce/Analysis/MemoryAnalysis.h"
#include "spruce/Analysis/Values.h"

using namespace mlir;
using namespace spruce;

/// Whether `address` is a variable that always exists, or a component of one.
static bool isAlwaysThere(const Access &access) {
  const Root &root = access.root;
  return root.kind < Root::Kind::Pointee && !root.isOptional &&
         !root.isVolatile && root.view &&
         root.view.getDefiningOp<hlfir::DeclareOp>() &&
         llvm::all_of(
             access.path,
             [](const PathStep &step) {
               return step.kind == PathStep::Kind::Component;
             });
}

bool MemoryAnalysis::canSpeculate(Operation *op) {
  // A descriptor that is no copy of a variable's may be an absent argument.
  auto canRead = [&](Value box) {
    Operation *maker = stripConversions(box).getDefiningOp();
    return !isa<fir::BaseBoxType>(box.getType()) ||
           isa_and_nonnull<fir::LoadOp, fir::EmboxOp>(maker) ||
           (isa_and_nonnull<hlfir::DeclareOp, hlfir::DesignateOp, fir::ReboxOp>(
                maker) &&
            !getAccess(box).root.isOptional);
  };
  if (auto load = dyn_cast<fir::LoadOp>(op))
    return isAlwaysThere(getAccess(load.getMemref()));
  if (isa<hlfir::DesignateOp, fir::BoxAddrOp, fir::BoxDimsOp,
          fir::BoxEleSizeOp>(op))
    return canRead(op->getOperand(0));
  if (isa<arith::ConstantOp, hlfir::NoReassocOp, fir::ShapeOp,
          fir::ShapeShiftOp, fir::ShiftOp>(op))
    return true;
  if (auto division = dyn_cast<arith::DivSIOp>(op))
    if (auto divisor = division.getRhs().getDefiningOp<arith::MaxSIOp>();
        divisor && fir::getIntIfConstant(divisor.getRhs()).value_or(0) > 0)
      return true;

  // MLIR takes these for pure, whatever their divisors.
  if (isa<arith::RemSIOp, arith::RemUIOp, arith::FloorDivSIOp>(op))
    return fir::getIntIfConstant(op->getOperand(1)).value_or(0) > 0;

  // Arithmetic on reals may raise a flag, or trap.
  auto isReal = [](Type type) { return isa<FloatType, ComplexType>(type); };
  if (llvm::any_of(op->getOperandTypes(), isReal) ||
      llvm::any_of(op->getResultTypes(), isReal))
    return false;
  return isa<fir::ConvertOp>(op) ||
         (isa_and_nonnull<arith::ArithDialect>(op->getDialect()) && isPure(op));
}
