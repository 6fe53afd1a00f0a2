//===- Scalars.cpp - Where a scalar is defined and read -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Scalars.h"

using namespace mlir;
using namespace spruce;
using namespace spruce::openacc;

ScalarUses::ScalarUses(Variable variable, Operation *scope,
                       const ModuleFacts &facts, DominanceInfo &dominance)
    : scope(scope), dominance(dominance) {
  for (OpOperand &use : variable->getUses()) {
    Operation *user = use.getOwner();
    if (!scope->isProperAncestor(user))
      continue;
    auto call = dyn_cast<fir::CallOp>(user);
    if (getAssignedScalar(user) == use.get()) {
      assignments.push_back(user);
    } else if (openmp::isAtomic(user) && use.getOperandNumber() != 0) {
      Operation *parent = user->getParentOp();
      assignments.push_back(openmp::isAtomic(parent) ? parent : user);
    } else {
      reads.push_back(user);
      if (openmp::isAtomic(user))
        isAtomic = true;
      else if (call && call.getCallee())
        isPassed |= !facts.onlyReads(call, use.getOperandNumber());
      else
        isPassed |= !isa<fir::LoadOp, fir::IsPresentOp>(user);
    }
  }
  definitions.insert_range(assignments);
  for (size_t i = 0; i < definitions.size(); ++i)
    if (auto branch = dyn_cast<fir::IfOp>(definitions[i]->getParentOp());
        branch && llvm::all_of(branch->getRegions(), [&](Region &side) {
          return !side.empty() && isAlwaysAssigned(&side.front());
        }))
      definitions.insert(branch);
}

bool ScalarUses::isAlwaysAssigned(Block *block) const {
  return llvm::any_of(definitions, [&](Operation *definition) {
    return definition->getBlock() == block;
  });
}

/// Whether every way from `writer` to `read` leads through `definition`.
bool ScalarUses::hides(Operation *definition, Operation *writer,
                       Operation *read) const {
  if (!dominance.properlyDominates(definition, read, /*enclosingOpOk=*/false))
    return false;
  if (!definition->getParentRegion()->findAncestorOpInRegion(*writer))
    return true;
  Block *block = definition->getBlock();
  Operation *reader = block->findAncestorOpInBlock(*read);
  Operation *rival = block->findAncestorOpInBlock(*writer);
  return reader && (!rival || rival->isBeforeInBlock(definition) ||
                    reader->isBeforeInBlock(rival));
}

ScalarUses::Operations ScalarUses::findReadsAfter(Operation *writer) const {
  Operations exposed;
  for (Operation *read : reads)
    if (llvm::none_of(definitions, [&](Operation *definition) {
          return hides(definition, writer, read);
        }))
      exposed.push_back(read);
  return exposed;
}

bool ScalarUses::feedsAssignment(ArrayRef<Operation *> sources) const {
  llvm::SetVector<Operation *> causes(llvm::from_range, assignments);
  for (size_t i = 0; i < causes.size(); ++i) {
    if (llvm::is_contained(sources, causes[i]))
      return true;
    for (Value operand : causes[i]->getOperands())
      if (Operation *producer = operand.getDefiningOp();
          producer && scope->isProperAncestor(producer))
        causes.insert(producer);
    if (Operation *parent = causes[i]->getParentOp(); parent != scope)
      causes.insert(parent);
  }
  return false;
}
