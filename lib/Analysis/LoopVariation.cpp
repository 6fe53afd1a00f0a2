//===- LoopVariation.cpp - How a value varies in a loop -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "spruce/Analysis/LoopVariation.h"
#include "spruce/Analysis/Values.h"
#include "spruce/Analysis/Walks.h"
#include "llvm/Support/CheckedArithmetic.h"

using namespace mlir;
using namespace spruce;

bool Variation::isInvariant() const {
  return isLinear && llvm::all_of(slopes, [](std::optional<int64_t> slope) {
           return slope == 0;
         });
}

/// Adds `factor` times `term` to `sum`. An empty factor is an invariant one.
static void addTerm(Variation &sum, const Variation &term,
                    std::optional<int64_t> factor) {
  sum.isLinear &= term.isLinear;
  sum.isAvailable &= term.isAvailable;
  for (auto [total, slope] : llvm::zip(sum.slopes, term.slopes))
    if (slope != 0) {
      total = total && slope && factor
                  ? llvm::checkedMulAdd(*slope, *factor, *total)
                  : std::nullopt;
      // Even where an index cancels out, the computation still needs it.
      if (total == 0)
        total.reset();
    }
}

LoopVariation::LoopVariation(Operation *loop, MemoryAnalysis &analysis,
                             Placement placement)
    : loop(loop), analysis(analysis), placement(placement) {
  if (auto plain = dyn_cast<fir::DoLoopOp>(loop))
    indices.push_back(plain.getInductionVar());
  else if (auto nest = dyn_cast<NestOp>(loop))
    llvm::append_range(indices, nest.getIndices());
  else if (auto concurrent = dyn_cast<fir::DoConcurrentLoopOp>(loop))
    llvm::append_range(indices, concurrent.getInductionVars());
  else
    loop->walk<WalkOrder::PreOrder>([&](hlfir::ForallOp forall) {
      indices.push_back(forall.getForallIndexValue());
    });
}

Variation LoopVariation::makeUniform(bool isLinear, bool isAvailable) const {
  return {decltype(Variation::slopes)(indices.size(), 0), isLinear,
          isAvailable};
}

ArrayRef<Access> LoopVariation::getWrites() {
  if (!writes) {
    writes = analysis.getAccesses(loop);
    // What a FORALL calls is pure, so only its left sides change.
    llvm::erase_if(*writes, [&](const Access &each) {
      return !each.isWrite ||
             (isa<hlfir::ForallOp>(loop) &&
              (!each.address || !isa<hlfir::YieldOp>(each.op)));
    });
  }
  return *writes;
}

static bool mayEndProgram(Operation &op) {
  return isa<CallOpInterface, fir::DispatchOp, CheckOp>(op) ||
         holds<CallOpInterface, fir::DispatchOp, CheckOp>(&op);
}

/// The record of which `address` is a component, or a component's component.
static Value getHolder(Value address) {
  Value holder;
  for (auto part = address.getDefiningOp<hlfir::DesignateOp>();
       part && part.getComponent() && part.getIndices().empty();
       part = holder.getDefiningOp<hlfir::DesignateOp>())
    holder = part.getMemref();
  return holder;
}

bool LoopVariation::canRunAhead(Operation *op) {
  if (analysis.canSpeculate(op))
    return true;
  // What the first trip is certain to do, it may as well do earlier.
  if (placement != Placement::Guarded)
    return false;
  if (op->getParentOp() != loop) {
    // If one component of a record is there, so are the others.
    Value holder =
        isa<fir::LoadOp>(op) ? getHolder(op->getOperand(0)) : nullptr;
    return holder && llvm::any_of(loop->getRegion(0).getOps<fir::LoadOp>(),
                                  [&](fir::LoadOp load) {
                                    Value other = getHolder(load.getMemref());
                                    return other && canRunAhead(load) &&
                                           areEqual(holder, other);
                                  });
  }
  if (!firstExit) {
    Block &body = *op->getBlock();
    auto exit = llvm::find_if(body, mayEndProgram);
    firstExit = exit == body.end() ? nullptr : &*exit;
  }
  return !*firstExit || op->isBeforeInBlock(*firstExit);
}

Operation *LoopVariation::findLastAssignment(fir::LoadOp load) {
  Operation *last = nullptr;
  for (const Access &write : getWrites())
    if (getAssignedScalar(write.op) == load.getMemref() &&
        write.op->getOperand(0).getType() == load.getType())
      if (Operation *user = write.op->getBlock()->findAncestorOpInBlock(*load);
          user && write.op->isBeforeInBlock(user))
        last = write.op;
  return last;
}

/// A loop carries its DO variable beside the index, and adds the step to it at
/// the end of each trip.
bool LoopVariation::isDoVariable(Value value) {
  auto plain = dyn_cast<fir::DoLoopOp>(loop);
  if (!plain || plain.getNumIterOperands() != 1 ||
      value != plain.getRegionIterArgs().front() ||
      !value.getType().isInteger())
    return false;
  auto isSame = [&](Value a, Value b) {
    return analysis.getForm(a) == analysis.getForm(b) ||
           stripConversions(a) == stripConversions(b);
  };
  auto next = plain.getBody()
                  ->getTerminator()
                  ->getOperands()
                  .back()
                  .getDefiningOp<arith::AddIOp>();
  return next && isSame(plain.getInitArgs().front(), plain.getLowerBound()) &&
         isSame(next.getRhs(), plain.getStep()) &&
         (next.getLhs() == value ||
          (next.getLhs().getDefiningOp<fir::LoadOp>() &&
           getOrigin(next.getLhs()) == value));
}

Value LoopVariation::getOrigin(Value value) {
  auto load = value.getDefiningOp<fir::LoadOp>();
  if (!load)
    return isDoVariable(value) ? indices.front() : nullptr;
  if (auto index = load.getMemref().getDefiningOp<hlfir::ForallIndexOp>())
    return index.getIndex();
  Operation *assignment = findLastAssignment(load);
  if (!assignment)
    return nullptr;
  Access variable = analysis.getAccess(load.getMemref());
  bool isSole = !variable.root.isVolatile &&
                llvm::all_of(getWrites(), [&](const Access &write) {
                  return write.op == assignment || !mayOverlap(variable, write);
                });
  return isSole ? assignment->getOperand(0) : nullptr;
}

Variation LoopVariation::computeLoad(fir::LoadOp load) {
  Variation result = makeUniform(false, false);
  if (Operation *assignment = findLastAssignment(load)) {
    addTerm(result, get(assignment->getOperand(0)), 1);
    return result;
  }
  Variation address = get(load.getMemref());
  result.isLinear = address.isInvariant() &&
                    !mayConflict(analysis.getAccesses(load), getWrites());
  result.isAvailable =
      result.isLinear && address.isAvailable && canRunAhead(load);
  return result;
}

static bool isNumber(Type type) {
  return type.isIntOrIndex() && !type.isInteger(1);
}

/// Whether equal operands give `op` equal results, which own no storage.
static bool isFunctionOfOperands(Operation *op) {
  return op->getNumRegions() == 0 && !isa<hlfir::ForallIndexOp>(op) &&
         isMemoryEffectFree(op);
}

Variation LoopVariation::computeResult(Operation *op) {
  Variation result = makeUniform(true, true);
  auto add = [&](unsigned number, std::optional<int64_t> factor) {
    addTerm(result, get(op->getOperand(number)), factor);
  };
  bool isOnNumbers = llvm::all_of(op->getOperandTypes(), isNumber) &&
                     llvm::all_of(op->getResultTypes(), isNumber);
  if (isOnNumbers && isa<arith::TruncIOp, arith::ExtSIOp, arith::IndexCastOp,
                         fir::ConvertOp, hlfir::NoReassocOp>(op)) {
    add(0, 1);
  } else if (isOnNumbers && isa<arith::AddIOp, arith::SubIOp>(op)) {
    add(0, 1);
    add(1, isa<arith::AddIOp>(op) ? 1 : -1);
  } else if (isOnNumbers && isa<arith::MulIOp>(op)) {
    unsigned fixed = get(op->getOperand(1)).isInvariant() ? 1 : 0;
    add(1 - fixed, fir::getIntIfConstant(op->getOperand(fixed)));
    add(fixed, std::nullopt);
    result.isLinear &= get(op->getOperand(fixed)).isInvariant();
  } else {
    for (unsigned number : llvm::seq(op->getNumOperands()))
      add(number, std::nullopt);
    result.isLinear = result.isInvariant() && isFunctionOfOperands(op);
    result.isAvailable &= result.isLinear && canRunAhead(op);
  }
  result.isAvailable &= result.isLinear;
  return result;
}

Variation LoopVariation::compute(Value value) {
  if (auto *index = llvm::find(indices, value); index != indices.end()) {
    Variation result = makeUniform(true, true);
    result.slopes[index - indices.begin()] = 1;
    return result;
  }
  if (Value origin = getOrigin(value))
    return get(origin);
  if (auto load = value.getDefiningOp<fir::LoadOp>())
    return computeLoad(load);
  if (Operation *op = value.getDefiningOp())
    return computeResult(op);
  // Whatever else the loop carries is likely to step with it.
  Variation result = makeUniform(false, false);
  if (isa<fir::DoLoopOp>(loop) &&
      value.getParentRegion()->getParentOp() == loop)
    result.slopes.front().reset();
  return result;
}

Variation LoopVariation::get(Value value) {
  if (!isInside(value))
    return makeUniform(true, true);
  // A value that depends on itself, through memory, finds this entry.
  auto [known, isNew] =
      variations.try_emplace(value, makeUniform(false, false));
  if (!isNew)
    return known->second;
  Variation variation = compute(value);
  return variations[value] = variation;
}

void LoopVariation::assumeInvariant(Value value) {
  variations[value] = makeUniform(true, true);
}

Variation LoopVariation::get(const Symbol &symbol) {
  if (symbol.kind == Symbol::Kind::Value)
    return get(symbol.value);
  Variation result = makeUniform(symbol.kind != Symbol::Kind::Index, false);
  if (symbol.value)
    addTerm(result, get(symbol.value), std::nullopt);
  for (const LinearForm &operand : symbol.operands)
    addTerm(result, get(operand), std::nullopt);
  result.isLinear = result.isInvariant();
  return result;
}

Variation LoopVariation::get(const LinearForm &form) {
  Variation sum = makeUniform(true, true);
  for (auto [symbol, coefficient] : form.getTerms())
    addTerm(sum, get(*symbol), coefficient);
  return sum;
}

bool LoopVariation::canHoist(const LinearForm &form) {
  return llvm::all_of(form.getTerms(), [&](const LinearForm::Term &term) {
    const Symbol &symbol = *term.first;
    if (symbol.value)
      return get(symbol.value).canHoist();
    return !symbol.operands.empty() &&
           llvm::all_of(symbol.operands, [&](const LinearForm &operand) {
             return canHoist(operand);
           });
  });
}

/// Whether two values are computed alike, and so are equal within one trip.
bool LoopVariation::areEqual(Value a, Value b) {
  if (a == b)
    return true;
  if (!isInside(a) || !isInside(b) || !get(a).isLinear || !get(b).isLinear)
    return false;
  if (Value origin = getOrigin(a))
    return areEqual(origin, b);
  if (Value origin = getOrigin(b))
    return areEqual(a, origin);
  auto x = dyn_cast<OpResult>(a), y = dyn_cast<OpResult>(b);
  return x && y && x.getResultNumber() == y.getResultNumber() &&
         OperationEquivalence::isEquivalentTo(
             x.getOwner(), y.getOwner(),
             [&](Value left, Value right) {
               return success(areEqual(left, right));
             },
             nullptr, OperationEquivalence::IgnoreLocations);
}

Value LoopVariation::getRepresentative(Value value) {
  if (!isInside(value))
    return value;
  for (Value known : representatives)
    if (areEqual(known, value))
      return known;
  return representatives.emplace_back(value);
}
