//===- Constructs.cpp - Inspecting and building constructs ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Constructs.h"

using namespace mlir;
using namespace spruce;
using namespace spruce::openmp;

Place openmp::getPlace(Location location) {
  auto place = location->findInstanceOf<FileLineColLoc>();
  return place ? Place{place.getFilename(), place.getLine(), place.getColumn()}
               : Place();
}

bool openmp::isAtomic(Operation *op) {
  return isa<omp::AtomicReadOp, omp::AtomicWriteOp, omp::AtomicUpdateOp,
             omp::AtomicCaptureOp>(op);
}

omp::TeamsOp openmp::getLeague(Region &region) {
  auto leagues = region.getOps<omp::TeamsOp>();
  return leagues.empty() ? nullptr : *leagues.begin();
}

omp::ParallelOp openmp::getSoleParallel(Region &region) {
  omp::TeamsOp teams = getLeague(region);
  SmallVector<omp::ParallelOp> outermost;
  region.walk<WalkOrder::PreOrder>([&](omp::ParallelOp parallel) {
    outermost.push_back(parallel);
    return WalkResult::skip();
  });
  Region &home = teams ? teams.getRegion() : region;
  return outermost.size() == 1 && outermost[0]->getParentRegion() == &home &&
                 home.hasOneBlock() && region.hasOneBlock()
             ? outermost[0]
             : nullptr;
}

llvm::SetVector<Operation *> openmp::getHoistedTemporaries(Operation *op) {
  llvm::SetVector<Operation *> slots;
  op->walk([&](Operation *user) {
    for (Value operand : user->getOperands())
      if (auto slot = operand.getDefiningOp<fir::AllocaOp>();
          slot && slot->getNumOperands() == 0 && !op->isAncestor(slot))
        slots.insert(slot);
  });
  slots.remove_if([&](Operation *slot) {
    return llvm::any_of(slot->getUsers(), [&](Operation *user) {
      return !op->isProperAncestor(user);
    });
  });
  return slots;
}

Block *openmp::enterConstruct(CodeBuilder &builder, Operation *op,
                              TypeRange arguments) {
  Block *block =
      builder.createBlock(&op->getRegion(0), {}, arguments,
                          SmallVector<Location>(arguments.size(), builder.loc));
  if (!op->hasTrait<OpTrait::NoTerminator>())
    builder.setInsertionPoint(builder.make<omp::TerminatorOp>());
  return block;
}

void openmp::atExits(CodeBuilder &builder, Operation *construct,
                     function_ref<void()> emit) {
  for (auto exit :
       llvm::to_vector(construct->getRegion(0).getOps<omp::TerminatorOp>())) {
    builder.setInsertionPoint(exit);
    emit();
  }
}

void openmp::inlineConstruct(CodeBuilder &builder, Operation *construct,
                             ValueRange arguments) {
  inlineRegion(builder, construct->getRegion(0), arguments);
  construct->erase();
}
