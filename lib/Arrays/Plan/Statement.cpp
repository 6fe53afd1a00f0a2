//===- Statement.cpp - What a sweep reads and writes ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "spruce/Arrays/Plan/Statement.h"
#include "flang/Optimizer/Builder/HLFIRTools.h"
#include "flang/Optimizer/HLFIR/HLFIROps.h"
#include "spruce/Analysis/OwnedParts.h"
#include "spruce/Analysis/Values.h"

using namespace mlir;
using namespace spruce;

static bool isInSweep(Value value) {
  return bool(value.getParentRegion()->getParentOfType<SweepOp>());
}

bool spruce::isKnownBeforehand(const LinearForm &form) {
  return llvm::all_of(form.getTerms(), [](const LinearForm::Term &term) {
    const Symbol *symbol = term.first;
    return !symbol->varies && (!symbol->value || !isInSweep(symbol->value)) &&
           llvm::all_of(symbol->operands, isKnownBeforehand);
  });
}

static bool selectsElementwise(hlfir::DesignateOp element, unsigned rank,
                               MemoryAnalysis &analysis) {
  if (element.getComponent() || element.getComplexPart() ||
      !element.getSubstring().empty() || element.getIndices().size() != rank ||
      Entity(element.getResult()).isArray())
    return false;
  for (auto [d, index] : llvm::enumerate(element.getIndices()))
    if (analysis.getForm(index) -
            analysis.getLowerBound(element.getMemref(), d) !=
        analysis.getSymbols().getIndex(d) - 1)
      return false;
  return true;
}

static Operand findOperand(const Access &access, unsigned rank,
                           MemoryAnalysis &analysis) {
  Value variable = access.address;
  if (!variable || !hlfir::isFortranVariableType(variable.getType()) ||
      access.root.isOptional)
    return {};
  // A procedure that is given one element may use those after it too.
  if (auto call = dyn_cast<fir::CallOp>(access.op))
    if (!fir::hasProcedureAttr<fir::FortranProcedureFlagsEnum::elemental>(
            call.getProcedureAttrsAttr()))
      return {};

  hlfir::DesignateOp outermost;
  while (isInSweep(variable)) {
    outermost = variable.getDefiningOp<hlfir::DesignateOp>();
    if (!outermost)
      return {};
    variable = outermost.getMemref();
  }
  // Allocatable components lie outside their array.
  Type element = hlfir::getFortranElementType(access.address.getType());
  if (Entity(variable).isMutableBox() || isAssumedSize(variable) ||
      ownsStorage(element))
    return {};
  return {variable, outermost && outermost == access.address.getDefiningOp() &&
                        selectsElementwise(outermost, rank, analysis)};
}

/// Whether `index`, and what is computed from it, only selects `elements`.
static bool onlySelects(Value index, const llvm::DenseSet<Value> &elements) {
  return llvm::all_of(index.getUsers(), [&](Operation *user) {
    if (isa<arith::AddIOp, arith::SubIOp, fir::ConvertOp>(user))
      return onlySelects(user->getResult(0), elements);
    return isa<hlfir::DesignateOp>(user) &&
           elements.contains(user->getResult(0));
  });
}

static Value findCopiedVariable(const Statement &statement) {
  SweepOp sweep = statement.sweep;
  if (sweep.isMasked() || !statement.isElementwise ||
      statement.uses.size() != 1 || !statement.uses[0].operand.isElementwise)
    return nullptr;
  Value source = getYielded(sweep.getValue());
  if (auto load = source.getDefiningOp<fir::LoadOp>())
    source = load.getMemref();
  Type type = statement.store.address.getType();
  bool isCopy =
      source == statement.uses[0].address && fir::isa_ref_type(type) &&
      fir::unwrapRefType(source.getType()) == fir::unwrapRefType(type);
  return isCopy ? statement.uses[0].operand.variable : nullptr;
}

Statement::Statement(SweepOp sweep, MemoryAnalysis &analysis)
    : sweep(sweep), isOneToOne(!(sweep.getForall() && sweep.isMasked())) {
  for (Value extent : sweep.getExtents())
    extents.push_back(analysis.getForm(extent));

  llvm::DenseSet<Value> elements;
  Operation *storeOp = sweep.getAddress().front().getTerminator();
  for (Region &region : sweep->getRegions())
    for (const Access &access : analysis.getAccesses(region)) {
      StatementAccess use{access, findOperand(access, extents.size(), analysis),
                          &region == &sweep.getMask(),
                          &region == &sweep.getAddress()};
      if (use.operand.isElementwise)
        elements.insert(use.address);
      (access.op == storeOp ? store : uses.emplace_back()) = use;
    }

  isElementwise = store.operand.isElementwise;
  for (Region &region : sweep->getRegions())
    for (Value index : region.getArguments())
      isElementwise = isElementwise && onlySelects(index, elements);
  copiedVariable = findCopiedVariable(*this);
}

std::optional<int64_t> Statement::getSize() const {
  int64_t size = 1;
  for (const LinearForm &extent : extents) {
    std::optional<int64_t> constant = extent.getIfConstant();
    if (!constant || llvm::MulOverflow(size, *constant, size))
      return std::nullopt;
  }
  return size;
}

Dependence spruce::getDependence(const StatementAccess &first,
                                 const StatementAccess &second,
                                 ArrayRef<LinearForm> extents,
                                 bool isOneToOne) {
  Dependence dependence =
      getDependence(static_cast<const Access &>(first),
                    static_cast<const Access &>(second), extents, isOneToOne);
  llvm::erase_if(dependence.tests, [](const RuntimeTest &test) {
    return !isKnownBeforehand(test.gap);
  });
  for (Distance &distance : dependence.distances)
    if (distance.symbolic && !isKnownBeforehand(*distance.symbolic))
      distance.symbolic.reset();

  Value a = first.operand.variable, b = second.operand.variable;
  if (dependence.kind != Dependence::Kind::Carried || !a || !b ||
      first.root.view == second.root.view)
    return dependence;
  dependence.tests.push_back({RuntimeTest::Kind::Disjoint, 0, a, b});
  if (first.operand.isElementwise && second.operand.isElementwise &&
      first.address.getType() == second.address.getType() &&
      fir::isa_ref_type(first.address.getType()))
    dependence.tests.push_back({RuntimeTest::Kind::Identical, 0, a, b});
  return dependence;
}
