//===- LowerOrderedAssignments.cpp - WHERE and FORALL left to Flang -------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#define GEN_PASS_DEF_LOWERORDEREDASSIGNMENTS
#include "flang/Optimizer/HLFIR/Passes.h"
#include "mlir/Pass/PassManager.h"
#include "spruce/Analysis/MemoryAnalysis.h"
#include "spruce/Flang/Conventions/Names.h"
#include "spruce/Flang/Passes.h"
#include "spruce/Flang/Repairs/Aliases.h"
#include "spruce/Support/CodeBuilder.h"

using namespace mlir;
using namespace spruce;

/// Marks a fir.if that only carries a clean-up. Its condition is defined in the
/// block where the clean-up belongs.
static constexpr StringLiteral carriesCleanup = "spruce.carries_cleanup";

static void moveBody(Block &from, Block &to, Block::iterator before) {
  to.getOperations().splice(before, from.getOperations(), from.begin(),
                            std::prev(from.end()));
}

/// Outside WHERE, Flang drops the clean-up of a left side's vector subscripts,
/// but emits that of each element. So the one travels inside the other.
static void hideCleanup(hlfir::ElementalAddrOp address) {
  if (address.getCleanup().empty() ||
      !isa<hlfir::RegionAssignOp>(address->getParentOp()) ||
      address->getParentOfType<hlfir::WhereOp>())
    return;
  CodeBuilder builder(address);
  Value always = builder.boolean(true);
  Region &ofElement = address.getYieldOp().getCleanup();
  hlfir::YieldOp::ensureTerminator(ofElement, builder, builder.loc);
  builder.setInsertionPoint(ofElement.front().getTerminator());
  auto carrier = builder.make<fir::IfOp>(always, /*withElseRegion=*/false);
  carrier->setAttr(carriesCleanup, builder.getUnitAttr());
  Block &carried = carrier.getThenRegion().front();
  moveBody(address.getCleanup().front(), carried, carried.begin());
  address.getCleanup().getBlocks().clear();
}

static void placeCleanup(fir::IfOp carrier) {
  if (!carrier->hasAttr(carriesCleanup))
    return;
  Operation *loops =
      carrier.getCondition().getParentBlock()->findAncestorOpInBlock(*carrier);
  moveBody(carrier.getThenRegion().front(), *loops->getBlock(),
           std::next(loops->getIterator()));
  carrier.erase();
}

static bool isSavedByFlang(hlfir::AssociateOp stored) {
  StringAttr name = stored.getUniqNameAttr();
  return name &&
         flang::classifyTemporary(name) == flang::Temporary::SavedOperand;
}

/// Flang saves an expression by taking over its storage. That of an allocatable
/// function result is only on loan, and the statement frees it straight away.
static void copyLentResult(hlfir::AssociateOp saved) {
  auto result = saved.getSource().getDefiningOp<hlfir::AsExprOp>();
  if (!result || !result.isMove() ||
      !matchPattern(result.getMustFree(), m_Zero()) || !isSavedByFlang(saved))
    return;
  saved.getSourceMutable().assign(
      CodeBuilder(saved).make<hlfir::AsExprOp>(result.getVar()));
}

/// Where Flang has inlined an elemental expression, a string may have a
/// constant length, and its storage still the type for a varying one.
static void retypeString(hlfir::AssociateOp stored) {
  Entity string(stored.getSource());
  if (!isa<fir::BoxCharType>(stored.getBase().getType()) ||
      fir::characterWithDynamicLen(string.getFortranElementType()))
    return;
  CodeBuilder builder(stored);
  auto retyped = builder.make<hlfir::AssociateOp>(
      string, stored.getShape(), stored.getTypeparams(),
      fir::FortranVariableFlagsAttr(),
      llvm::to_vector(stored->getDiscardableAttrs()));
  for (Operation *user : llvm::to_vector(stored->getUsers()))
    if (isa<hlfir::EndAssociateOp>(user))
      user->setOperands(retyped->getResults().drop_front());
  Value address =
      builder.convert(stored.getFirBase().getType(), retyped.getFirBase());
  Value described = builder.make<fir::EmboxCharOp>(
      stored.getBase().getType(), address, builder.lengthOf(retyped.getBase()));
  stored->replaceAllUsesWith(
      ValueRange{described, address, retyped.getMustFreeStrorageFlag()});
  stored.erase();
}

/// Flang's pass asks its questions through a function that takes no context.
static const ModuleFacts *currentFacts = nullptr;

bool spruce::mayOverlapInOrderedAssignment(Value a, Value b) {
  // The pass erases IR between its questions.
  MemoryAnalysis analysis(*currentFacts);
  auto describe = [&](Value address) {
    // The pass asks about storage, whose attributes are on its declaration.
    for (Operation *user : address.getUsers())
      if (auto declare = dyn_cast<hlfir::DeclareOp>(user);
          declare && declare.getMemref() == address &&
          cast<fir::FortranVariableOpInterface>(user).isTarget()) {
        address = declare.getBase();
        break;
      }
    Access access = analysis.getAccess(address);
    access.isDescriptor = fir::isBoxAddress(address.getType());
    access.forgetSubscripts();
    return access;
  };
  return mayOverlap(describe(a), describe(b));
}

namespace {
struct LowerOrderedAssignments
    : spruce::impl::LowerOrderedAssignmentsBase<LowerOrderedAssignments> {
  void runOnOperation() override {
    ModuleOp module = getOperation();
    if (!holds<hlfir::OrderedAssignmentTreeOpInterface>(module))
      return;
    llvm::for_each(collect<hlfir::ElementalAddrOp>(module), hideCleanup);
    llvm::SaveAndRestore<const ModuleFacts *> facts(
        currentFacts, &getAnalysis<ModuleFacts>());
    OpPassManager flangs(ModuleOp::getOperationName());
    flangs.addPass(hlfir::createLowerHLFIROrderedAssignments());
    if (failed(runPipeline(flangs, module)))
      return signalPassFailure();

    llvm::for_each(collect<fir::IfOp>(module), placeCleanup);
    for (auto stored : collect<hlfir::AssociateOp>(module)) {
      copyLentResult(stored);
      retypeString(stored);
    }
  }
};
} // namespace
