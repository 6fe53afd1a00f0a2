//===- Extents.cpp - Extents whose ends move together ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Extents.h"
#include "mlir/IR/Dominance.h"
#include "spruce/Support/Guards.h"

using namespace mlir;
using namespace spruce;

/// Equal symbols share one value, which may lie elsewhere.
static bool isComputableAt(const LinearForm &form, Operation *op,
                           DominanceInfo &dominance) {
  return llvm::all_of(form.getTerms(), [&](const LinearForm::Term &term) {
    const Symbol &symbol = *term.first;
    return !symbol.varies &&
           (!symbol.value || dominance.properlyDominates(symbol.value, op)) &&
           llvm::all_of(symbol.operands, [&](const LinearForm &operand) {
             return isComputableAt(operand, op, dominance);
           });
  });
}

void spruce::simplifyExtents(func::FuncOp procedure, const ModuleFacts &facts) {
  MemoryAnalysis analysis(facts);
  DominanceInfo dominance(procedure);
  DenseMap<Operation *, std::unique_ptr<LoopVariation>> variations;
  // Whether `form` stays the same in the nest around `op`, where `value` seems
  // not to.
  auto cancelsIndex = [&](const LinearForm &form, Value value, Operation *op) {
    auto nest = op->getParentOfType<NestOp>();
    if (!nest)
      return false;
    std::unique_ptr<LoopVariation> &variation = variations[nest];
    if (!variation)
      variation = std::make_unique<LoopVariation>(nest, analysis);
    return !variation->get(value).isInvariant() &&
           variation->get(form).isInvariant() &&
           isComputableAt(form, op, dominance);
  };

  // The analyses must not see what is changed.
  llvm::MapVector<Value, LinearForm> extents;
  SmallVector<std::pair<NestOp, LinearForm>> spans;
  procedure.walk([&](Operation *op) {
    if (auto nest = dyn_cast<NestOp>(op); nest && nest.getRank() == 1) {
      Value last = nest.getLasts()[0];
      LinearForm span =
          analysis.getForm(last) - analysis.getForm(nest.getFirsts()[0]);
      if (cancelsIndex(span, last, op))
        spans.emplace_back(nest, span);
    }
    if (!isa<fir::ShapeOp>(op))
      return;
    for (Value extent : op->getOperands()) {
      Operation *definition = extent.getDefiningOp();
      if (!definition || matchPattern(extent, m_Constant()))
        continue;
      LinearForm form = analysis.getForm(extent);
      if (form.getIfConstant().value_or(-1) >= 0 ||
          cancelsIndex(form, extent, definition))
        extents.insert({extent, form});
    }
  });

  for (auto &[nest, span] : spans) {
    CodeBuilder builder(nest);
    nest.getLastsMutable()[0].set(
        builder.add(nest.getFirsts()[0], emitForm(builder, span)));
  }
  for (auto &[extent, form] : extents) {
    CodeBuilder builder(extent.getDefiningOp());
    extent.replaceAllUsesWith(
        builder.convert(extent.getType(), emitForm(builder, form)));
  }
}
