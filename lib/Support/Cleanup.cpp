//===- Cleanup.cpp - Erasing an operation with what served it -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "spruce/Support/Cleanup.h"
#include "flang/Optimizer/HLFIR/HLFIROps.h"
#include "spruce/Flang/Conventions/Names.h"

using namespace mlir;
using namespace spruce;

/// Whether nothing reads the storage that `op` makes.
static bool isUnreadStorage(Operation *op) {
  if (isa<hlfir::AssociateOp>(op))
    return llvm::all_of(op->getUsers(), llvm::IsaPred<hlfir::EndAssociateOp>);
  auto name = op->getAttrOfType<StringAttr>("uniq_name");
  return isa<fir::AllocaOp, fir::AllocMemOp>(op) && (!name || name.empty()) &&
         llvm::all_of(op->getUses(), [](OpOperand &use) {
           return isa<fir::FreeMemOp>(use.getOwner()) ||
                  (isa<fir::StoreOp>(use.getOwner()) &&
                   use.getOperandNumber() == 1);
         });
}

void spruce::eraseWithPreparation(Operation *op) {
  llvm::SmallSetVector<Operation *, 8> candidates;
  auto erase = [&](Operation *dead) {
    for (Value operand : dead->getOperands())
      if (Operation *definition = operand.getDefiningOp())
        candidates.insert(definition);
    candidates.remove(dead);
    dead->erase();
  };
  erase(op);
  while (!candidates.empty()) {
    Operation *next = candidates.pop_back_val();
    auto declare = dyn_cast<hlfir::DeclareOp>(next);
    if (isUnreadStorage(next)) {
      while (!next->use_empty())
        erase(*next->user_begin());
      erase(next);
    } else if (next->use_empty() &&
               (isa<fir::ConvertOp, fir::EmboxOp, fir::ReboxOp, fir::BoxAddrOp,
                    fir::BoxDimsOp, fir::ShapeShiftOp, hlfir::DesignateOp,
                    hlfir::GetExtentOp, hlfir::ShapeOfOp>(next) ||
                (isa<fir::LoadOp>(next) &&
                 isa<fir::BaseBoxType>(next->getResult(0).getType())) ||
                (declare && flang::classifyTemporary(declare.getUniqName()) !=
                                flang::Temporary::None))) {
      erase(next);
    }
  }
}
