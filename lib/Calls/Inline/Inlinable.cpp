//===- Inlinable.cpp - Which procedures can be inlined --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "spruce/Calls/Inlinable.h"
#include "Branches.h"
#include "spruce/Analysis/Values.h"
#include "spruce/Flang/Conventions/RuntimeCall.h"
#include "spruce/Tuning/Tuning.h"

using namespace mlir;
using namespace spruce;

/// The caller's names for the same storage would lack these attributes.
static bool hasOwnRules(hlfir::DeclareOp variable) {
  using Flags = fir::FortranVariableFlagsEnum;
  Flags flags = variable.getFortranAttrs().value_or(Flags::None);
  if (getGlobalName(variable.getMemref()) ||
      bitEnumContainsAny(flags, Flags::host_assoc))
    return false;
  return variable.getStorage() || Entity(variable.getBase()).isAssumedRank() ||
         bitEnumContainsAny(flags, Flags::target | Flags::fortran_volatile |
                                       Flags::asynchronous |
                                       Flags::internal_assoc |
                                       Flags::cray_pointer);
}

static StringRef findObstacleIn(Operation *op) {
  if (auto variable = dyn_cast<hlfir::DeclareOp>(op);
      variable && hasOwnRules(variable))
    return "it has a variable that can change under another name";
  if (flang::RuntimeCall(op).has(flang::DoesIO))
    return "it does input or output";
  if (!isa<fir::FIROpsDialect, hlfir::hlfirDialect, arith::ArithDialect,
           math::MathDialect, SpruceDialect>(op->getDialect()) &&
      op->getDialect()->getNamespace() != "complex" &&
      !isa<LLVM::StackSaveOp, LLVM::StackRestoreOp>(op))
    return "it has a directive, or uses the floating-point flags or modes";
  return {};
}

/// These become no code. Lowering has some for every variable in scope.
static bool isFree(Operation *op) {
  return isa<arith::ConstantOp, fir::AddrOfOp, fir::ConvertOp,
             fir::CoordinateOp, fir::ShapeOp, fir::ShapeShiftOp,
             hlfir::DeclareOp>(op);
}

StringRef spruce::findObstacleToInlining(func::FuncOp procedure) {
  if (procedure.isDeclaration())
    return "its body is not at hand";
  std::optional<Branches> branches = Branches::match(procedure.getBody());
  if (!branches)
    return "it has a loop with a jump, or an unusual branch";
  StringRef obstacle;
  size_t size = 0;
  auto visit = [&](Operation *op) {
    size += !isFree(op);
    if (size > tuning::maxInlinedSize)
      obstacle = "it is too long";
    else if (op->getParentOp() != procedure ||
             !op->hasTrait<OpTrait::IsTerminator>())
      obstacle = findObstacleIn(op);
    return obstacle.empty() ? WalkResult::advance() : WalkResult::interrupt();
  };
  branches->forEachCopy(
      [&](Block &block) { return !block.walk(visit).wasInterrupted(); });
  return obstacle;
}
