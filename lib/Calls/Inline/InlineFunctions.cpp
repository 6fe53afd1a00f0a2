//===- InlineFunctions.cpp - Inline small procedures before fusion --------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Inlined code no longer knows that its dummy arguments are apart, and LLVM
// inlines small procedures too. So a call is inlined here only for a gain that
// LLVM cannot have.
//
//===----------------------------------------------------------------------===//

#define GEN_PASS_DEF_INLINEFUNCTIONS
#include "../Arguments.h"
#include "CallSite.h"
#include "ShortArrays.h"
#include "spruce/Analysis/MemoryAnalysis.h"
#include "spruce/Analysis/OwnedParts.h"
#include "spruce/Analysis/Values.h"
#include "spruce/Arrays/ReuseLoads.h"
#include "spruce/Calls/Passes.h"
#include "spruce/Flang/Conventions/Names.h"
#include "spruce/Support/Environment.h"
#include "spruce/Support/Remarks.h"

using namespace mlir;
using namespace spruce;

/// A call's growth is shared alike by the callee, by the calls in it that gain
/// anywhere, and by those that gain only in this caller.
static constexpr size_t maxNestedGrowth = tuning::maxCallGrowth / 3;

namespace {
/// What inlining a call could spare.
struct Prospects {
  /// A temporary for an array result, or for the components of a result.
  bool arrayResult = false, ownedResult = false;
  /// A temporary for an argument that is an expression, or another's result.
  bool arrayOperand = false, ownedOperand = false;
  /// What hides a loop's accesses, or copies an argument on each of its trips.
  bool callInLoop = false;

  bool spareTemporary() const { return arrayResult || arrayOperand; }
  bool any() const {
    return spareTemporary() || ownedResult || ownedOperand || callInLoop;
  }
};

class Inliner {
public:
  Inliner(const ModuleFacts &facts, bool keepsFrames)
      : facts(facts), bodies(facts, keepsFrames, [this](func::FuncOp body) {
          llvm::SaveAndRestore inBody(isInBody, true);
          llvm::SaveAndRestore ownFit(allFit, true);
          run(body, maxNestedGrowth);
          return allFit;
        }) {}

  void run(func::FuncOp caller, size_t growth);

private:
  bool isInHotLoop(fir::CallOp call, bool copiesArgument);
  Prospects findProspects(fir::CallOp call);
  void tryInline(fir::CallOp call, size_t &budget);

  const ModuleFacts &facts;
  Bodies bodies;
  /// The caller is a copy of a procedure, which has had its own remarks.
  bool isInBody = false;
  /// No call in that copy has stayed for its size.
  bool allFit = true;
  DenseMap<Operation *, bool> innermost;
};
} // namespace

bool Inliner::isInHotLoop(fir::CallOp call, bool copiesArgument) {
  Operation *loop = call->getParentOp();
  while (isa<fir::IfOp, hlfir::EvaluateInMemoryOp>(loop))
    loop = loop->getParentOp();
  if (!isa<LoopLikeOpInterface, omp::LoopNestOp>(loop))
    return isa<hlfir::ElementalOp, SweepOp>(loop);
  auto [known, isNew] = innermost.try_emplace(loop);
  if (isNew)
    known->second = !holds<LoopLikeOpInterface>(loop);
  return known->second || copiesArgument;
}

Prospects Inliner::findProspects(fir::CallOp call) {
  auto canFuseParts = [&](Type type) {
    return isa<fir::RecordType>(type) && ownsStorage(type) &&
           facts.needsNoFinalization(type);
  };
  Prospects found;
  for (Type type : call.getResultTypes()) {
    found.arrayResult = isa<fir::SequenceType>(type) ||
                        (fir::isAllocatableType(type) && fir::getBoxRank(type));
    found.ownedResult = canFuseParts(type);
  }
  bool copiesArgument = false;
  for (Value argument : call.getArgs()) {
    Operation *copy = findArgumentCopy(argument);
    copiesArgument |= isa_and_nonnull<hlfir::CopyInOp>(copy);
    if (auto stored = dyn_cast_or_null<hlfir::AssociateOp>(copy)) {
      Entity value(stored.getSource());
      found.arrayOperand |=
          value.isArray() && facts.isPlain(value.getFortranElementType());
      found.ownedOperand |= canFuseParts(value.getElementOrSequenceType());
    }
    if (auto variable =
            findViewedVariable(argument).getDefiningOp<hlfir::DeclareOp>())
      found.ownedOperand |=
          flang::classifyTemporary(variable.getUniqName()) ==
              flang::Temporary::Result &&
          canFuseParts(fir::unwrapRefType(variable.getMemref().getType()));
  }
  // Each copy of a strict operation would have to be kept from the others.
  found.callInLoop =
      !isInStrictProcedure(call) && isInHotLoop(call, copiesArgument);
  return found;
}

static bool isGain(const Prospects &prospects, const Body &body,
                   const CallSite &site) {
  if ((prospects.ownedResult || prospects.ownedOperand) && !body.hasDoLoops)
    return true;
  if (body.isOpaque)
    return false;
  if (prospects.arrayOperand || (prospects.callInLoop && !body.hasLoops))
    return true;
  // The function itself can write its pieces straight into a left side.
  if (body.result == Body::Result::Expression)
    return !body.isPiecewise || !site.isOnlyAssigned();
  return prospects.arrayResult && isShortArray(body.getReturned().getType());
}

void Inliner::tryInline(fir::CallOp call, size_t &budget) {
  func::FuncOp callee = facts.getCallee(call);
  if (!callee || callee.isDeclaration())
    return;
  Prospects prospects = findProspects(call);
  if (!prospects.any())
    return;
  Location loc = call.getLoc();
  StringRef kind = call.getNumResults() ? "function" : "subroutine";
  StringRef obstacle = bodies.findObstacle(call);
  const Body *body = bodies.get(call);
  std::optional<CallSite> site =
      body ? CallSite::match(call, *body, facts) : std::nullopt;
  if (site && isGain(prospects, *body, *site)) {
    if (body->size <= budget) {
      budget -= body->size;
      if (!isInBody)
        bodies.keep(call->getParentOfType<func::FuncOp>());
      SmallVector<fir::CallOp> calls = site->substitute();
      if (!isInBody)
        tellDecision(loc, kind + " inlined before fusion");
      size_t share = std::min(budget, maxNestedGrowth);
      budget -= share;
      for (fir::CallOp inner : calls)
        tryInline(inner, share);
      budget += share;
      return;
    }
    allFit = false;
    obstacle = "its caller has grown too much";
  } else if (!body && obstacle.empty()) {
    allFit = false;
    obstacle = "it is too long, with what it calls";
  } else if (site && !site->isOnlyAssigned()) {
    obstacle = body->isOpaque ? "what it calls may write to any variable"
                              : "its result is not defined element by element";
  }
  if (!isInBody && prospects.spareTemporary() && !obstacle.empty())
    tellMissed(loc, kind + " is not inlined before fusion: " + obstacle);
}

void Inliner::run(func::FuncOp caller, size_t growth) {
  llvm::SaveAndRestore ownLoops(innermost, DenseMap<Operation *, bool>());
  size_t remaining = growth;
  for (auto call : collect<fir::CallOp>(caller)) {
    size_t budget = std::min(remaining, tuning::maxCallGrowth);
    remaining -= budget;
    tryInline(call, budget);
    remaining += budget;
  }
  // A dummy's extents can then be compared with those of its argument.
  if (remaining != growth)
    reuseLoads(caller, facts);
}

namespace {
struct InlineFunctions : spruce::impl::InlineFunctionsBase<InlineFunctions> {
  using Base::Base;

  void runOnOperation() override {
    Inliner inliner(getAnalysis<ModuleFacts>(), keepsFrames);
    for (auto caller : llvm::to_vector(getOperation().getOps<func::FuncOp>()))
      inliner.run(caller, tuning::maxInlinedGrowth);
  }
};
} // namespace
