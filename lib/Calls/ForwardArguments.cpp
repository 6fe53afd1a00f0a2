//===- ForwardArguments.cpp - Spare inlined calls their copies ------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#define GEN_PASS_DEF_FORWARDARGUMENTS
#include "Arguments.h"
#include "Forwarding.h"
#include "spruce/Analysis/Values.h"
#include "spruce/Analysis/Walks.h"
#include "spruce/Calls/Passes.h"
#include "spruce/Flang/Conventions/Names.h"
#include "spruce/Support/Environment.h"
#include "spruce/Support/Remarks.h"

using namespace mlir;
using namespace spruce;

/// Adds the users of `address`, each after its operands, if they only load it.
static bool addLoads(Value address, SmallVectorImpl<Operation *> &users) {
  return llvm::all_of(address.getUsers(), [&](Operation *user) {
    users.push_back(user);
    if (!isa<hlfir::DeclareOp>(user))
      return isa<fir::LoadOp, hlfir::EndAssociateOp>(user);
    return llvm::all_of(user->getResults(),
                        [&](Value name) { return addLoads(name, users); });
  });
}

static void forwardScalar(hlfir::AssociateOp stored) {
  Value value = stored.getSource();
  SmallVector<Operation *> users;
  // Arithmetic on constants would be folded, and raise no flags.
  if (value.getType() != fir::unwrapRefType(stored.getBase().getType()) ||
      !fir::isa_trivial(value.getType()) || isInStrictProcedure(stored) ||
      !addLoads(stored.getBase(), users) ||
      !addLoads(stored.getFirBase(), users))
    return;
  for (Operation *user : llvm::reverse(users)) {
    if (isa<fir::LoadOp>(user))
      user->replaceAllUsesWith(ValueRange(value));
    user->erase();
  }
  stored.erase();
}

/// The copy for a VALUE dummy becomes an expression that can fuse.
static Value getFusibleSource(hlfir::AssociateOp stored) {
  auto copy = stored.getSource().getDefiningOp<hlfir::AsExprOp>();
  if (!copy || copy.isMove())
    return stored.getSource();
  CodeBuilder builder(copy);
  Value elements = builder.makeElemental(
      copy.getType(), builder.extentsOf(copy), builder.lengthOf(copy.getVar()),
      [&](ValueRange at) -> Value {
        return builder.valueOf(copy.getVar(), at);
      });
  copy.replaceAllUsesWith(elements);
  copy.erase();
  return elements;
}

static void forwardExpression(hlfir::AssociateOp stored,
                              const ModuleFacts &facts) {
  ElementReads reads(facts);
  Type type = Entity(stored.getBase()).getFortranElementType();
  if (!facts.isPlainAssignment(stored.getBase().getType(),
                               stored.getSource().getType()) ||
      fir::hasDynamicSize(type) || !reads.add(stored.getBase()) ||
      !reads.add(stored.getFirBase()))
    return;
  Value expression = getFusibleSource(stored);
  reads.forward(expression);
  bool isDestroyed =
      llvm::any_of(expression.getUsers(), llvm::IsaPred<hlfir::DestroyOp>);
  while (!stored->use_empty()) {
    Operation *end = *stored->user_begin();
    if (isDestroyed)
      postponeDestruction(expression, end);
    else
      CodeBuilder(end).make<hlfir::DestroyOp>(expression);
    end->erase();
  }
  stored.erase();
}

/// Adds the users of `copy`, each after its operands, if they only ask for its
/// shape, or declare dummies that `actual` itself can stand for.
static bool addDummies(Value copy, Entity actual, MemoryAnalysis &analysis,
                       SmallVectorImpl<Operation *> &users) {
  return llvm::all_of(copy.getUsers(), [&](Operation *user) {
    users.push_back(user);
    if (isa<fir::BoxAddrOp, fir::ConvertOp>(user))
      return addDummies(user->getResult(0), actual, analysis, users);
    auto declare = dyn_cast<hlfir::DeclareOp>(user);
    if (!declare)
      return false;
    Entity dummy(declare.getBase());
    if (declare->use_empty())
      return true;
    if (dummy.getRank() != actual.getRank() ||
        dummy.getFortranElementType() != actual.getFortranElementType() ||
        !ignoresLayout(dummy) ||
        !llvm::all_of(declare.getOriginalBase().getUsers(),
                      llvm::IsaPred<fir::BoxDimsOp>))
      return false;
    SmallVector<Value> extents = getShapeExtents(declare.getShape());
    for (auto [d, extent] : llvm::enumerate(extents))
      if (d + 1 < extents.size()
              ? analysis.getForm(extent) != analysis.getExtent(actual, d)
              : bool(extent.getDefiningOp<fir::AssumedSizeExtentOp>()))
        return false;
    return true;
  });
}

/// Declares `dummy` anew, on as much of `actual` as it takes.
static void redeclare(hlfir::DeclareOp dummy, Entity actual) {
  CodeBuilder builder(dummy);
  Entity old(dummy.getBase());
  Values extents = builder.extentsOf(
      getShapeExtents(dummy.getShape()).empty() ? actual : old);
  hlfir::DesignateOp::Subscripts triplets;
  for (auto [d, extent] : llvm::enumerate(extents)) {
    Value first =
        builder.toIndex(hlfir::genLBound(builder.loc, builder, actual, d));
    Value last = builder.add(first, builder.add(extent, -1));
    triplets.push_back(std::tuple(first, last, builder.index(1)));
  }
  Value section = builder.make<hlfir::DesignateOp>(
      fir::BoxType::get(old.getElementOrSequenceType()), actual, "", Value(),
      triplets, ValueRange(), std::nullopt, builder.shapeOf(extents));
  Values origins = getOrigins(builder, dummy.getShape(), extents.size());
  if (!llvm::all_of(origins,
                    [](Value origin) { return matchPattern(origin, m_One()); }))
    section =
        builder
            .make<hlfir::DeclareOp>(section, flang::getTemporaryName(),
                                    builder.genShift(builder.loc, origins))
            .getBase();
  dummy->replaceAllUsesWith(ValueRange{section, section});
}

static void dropCopies(hlfir::CopyInOp copy, const ModuleFacts &facts) {
  Entity actual(copy.getVar());
  hlfir::CopyOutOp copyOut = getCopyOut(copy);
  if (!copyOut || copy.getVarIsPresent() || actual.isCharacter() ||
      !actual.isArray() ||
      !facts.isPlainAssignment(actual.getType(), actual.getType()))
    return;
  for (OpOperand &use :
       llvm::make_early_inc_range(copy.getCopiedIn().getUses()))
    if (auto dims = dyn_cast<fir::BoxDimsOp>(use.getOwner());
        dims && dims.getByteStride().use_empty() &&
        dims.getLowerBound().use_empty())
      use.set(actual);
  SmallVector<Operation *> users;
  if (MemoryAnalysis analysis(facts);
      !addDummies(copy.getCopiedIn(), actual, analysis, users))
    return;
  for (Operation *user : llvm::reverse(users)) {
    if (!user->use_empty())
      redeclare(cast<hlfir::DeclareOp>(user), actual);
    user->erase();
  }
  tellDecision(copy.getLoc(), "inlined code uses its argument without a copy");
  copyOut.erase();
  copy.erase();
}

namespace {
struct ForwardArguments : spruce::impl::ForwardArgumentsBase<ForwardArguments> {
  void runOnOperation() override {
    const auto &facts = getAnalysis<ModuleFacts>();
    // What an inlined call passed on comes later, and is dealt with first.
    auto arguments =
        collect<hlfir::AssociateOp, hlfir::CopyInOp>(getOperation());
    for (Operation *op : llvm::reverse(arguments)) {
      if (!op->removeAttr(marks::inlined))
        continue;
      if (auto copy = dyn_cast<hlfir::CopyInOp>(op))
        dropCopies(copy, facts);
      else if (Entity(op->getOperand(0)).isArray())
        forwardExpression(cast<hlfir::AssociateOp>(op), facts);
      else
        forwardScalar(cast<hlfir::AssociateOp>(op));
    }
  }
};
} // namespace
