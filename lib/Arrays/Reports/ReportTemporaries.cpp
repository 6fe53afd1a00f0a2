//===- ReportTemporaries.cpp - Warn of each array temporary ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#define GEN_PASS_DEF_REPORTTEMPORARIES
#include "spruce/Analysis/MemoryAnalysis.h"
#include "spruce/Arrays/Passes.h"
#include "spruce/Flang/Conventions/Names.h"
#include "spruce/Flang/Conventions/RuntimeCall.h"
#include "spruce/Support/CodeBuilder.h"

using namespace mlir;
using namespace spruce;

static bool isArray(Value value) {
  return isa<fir::SequenceType>(
      hlfir::getFortranElementOrSequenceType(value.getType()));
}

static StringRef explainAssignment(hlfir::AssignOp assign,
                                   const ModuleFacts &facts) {
  if (!isArray(assign.getRhs()) || Entity(assign.getRhs()).isValue() ||
      assign.isTemporaryLHS())
    return {};
  MemoryAnalysis analysis(facts);
  if (!mayOverlap(analysis.getAccess(assign.getLhs()),
                  analysis.getAccess(assign.getRhs())))
    return {};
  return "the runtime does this assignment, and makes one if the sides overlap";
}

static StringRef explainAllocation(Operation *op) {
  auto name = op->getAttrOfType<StringAttr>("bindc_name");
  if (!name || !isArray(op->getResult(0)) ||
      fir::isBoxAddress(op->getResult(0).getType()))
    return {};
  switch (flang::classifyTemporary(name)) {
  case flang::Temporary::None:
    return {};
  case flang::Temporary::Constructor:
    return "it holds the values of an array constructor";
  case flang::Temporary::SavedOperand:
    return "a mask or right side must be evaluated before the assignment";
  case flang::Temporary::ResultStorage:
    return "it holds a function's result";
  default:
    return "it holds a copy of an operand";
  }
}

/// Why `op` makes an array temporary; nothing if it makes none.
static StringRef explain(Operation *op, const ModuleFacts &facts) {
  if (auto reason = op->getAttrOfType<StringAttr>(marks::reason))
    return reason;
  if (auto assign = dyn_cast<hlfir::AssignOp>(op))
    return explainAssignment(assign, facts);
  if (isa<fir::AllocMemOp, fir::AllocaOp>(op))
    return explainAllocation(op);
  if (isa<hlfir::CopyInOp, fir::PackArrayOp>(op))
    return "an argument is copied if it is not contiguous";
  flang::RuntimeCall routine(op);
  if (routine.is(flang::Role::StartValues) ||
      routine.is(flang::Role::StartDescriptors))
    return "a mask or one side must be evaluated before the assignment";
  // A constructor of known size has been allocated, and reported, already.
  if (routine.is(flang::Role::StartConstructor))
    for (Operation *before = op->getPrevNode();
         before && !isa<fir::CallOp>(before); before = before->getPrevNode())
      if (auto store = dyn_cast<fir::StoreOp>(before))
        if (auto box = store.getValue().getDefiningOp<fir::EmboxOp>())
          return box.getMemref().getDefiningOp<fir::ZeroOp>()
                     ? "it holds the values of an array constructor"
                     : "";
  if (op->getNumResults() == 0 || !isArray(op->getResult(0)))
    return {};
  if (auto declare = dyn_cast<hlfir::DeclareOp>(op))
    return flang::classifyTemporary(declare.getUniqName()) ==
                   flang::Temporary::IntrinsicResult
               ? "the runtime computes this intrinsic function"
               : "";
  if (!isa<hlfir::ExprType>(op->getResult(0).getType()) ||
      isa<hlfir::NoReassocOp>(op))
    return {};
  if (auto copy = dyn_cast<hlfir::AsExprOp>(op))
    return copy.isMove() ? "" : "it holds a copy of a variable's value";
  if (isa<hlfir::EvaluateInMemoryOp>(op))
    return "it holds a function's result, which an expression uses";
  if (isa<hlfir::ElementalOp>(op))
    return "expressions are fused only from -O1 up";
  return "the runtime computes this intrinsic function";
}

namespace {
struct ReportTemporaries
    : spruce::impl::ReportTemporariesBase<ReportTemporaries> {
  using Base::Base;

  void runOnOperation() override {
    // The versions of one statement repeat its temporaries.
    DenseSet<std::pair<Location, StringRef>> reported;
    getOperation().walk([&](Operation *op) {
      StringRef reason = explain(op, getAnalysis<ModuleFacts>());
      if (reason.empty() || isImported(op->getLoc()) ||
          !reported.insert({op->getLoc(), reason}).second)
        return;
      (asErrors ? emitError(op->getLoc()) : emitWarning(op->getLoc()))
          << "array temporary: " << reason << " [-Warray-temporaries]";
    });
    if (asErrors && !reported.empty())
      signalPassFailure();
    markAllAnalysesPreserved();
  }
};
} // namespace
