//===- AssignComponents.cpp - Call components' assignments directly -------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Intrinsic assignment of a record uses the type-bound assignments of its
// components (Fortran 2018, 10.2.1.3). As plain calls, those can be inlined.
//
//===----------------------------------------------------------------------===//

#define GEN_PASS_DEF_ASSIGNCOMPONENTS
#include "Parts.h"
#include "spruce/Analysis/MemoryAnalysis.h"
#include "spruce/Analysis/OwnedParts.h"
#include "spruce/Analysis/Values.h"
#include "spruce/Flang/Conventions/Names.h"
#include "spruce/Records/Passes.h"
#include "spruce/Support/Components.h"

using namespace mlir;
using namespace spruce;

namespace {
class ComponentAssigner {
public:
  ComponentAssigner(hlfir::AssignOp assign, const ModuleFacts &facts)
      : assign(assign), facts(facts), builder(assign) {}

  void run();

private:
  SymbolRefAttr findAssignment(Type component);
  bool canAssign(fir::RecordType type, size_t &count);
  void call(SymbolRefAttr procedure, Value variable, Value value);
  void assignComponents(Value variable, Value value);

  hlfir::AssignOp assign;
  const ModuleFacts &facts;
  CodeBuilder builder;
};
} // namespace

SymbolRefAttr ComponentAssigner::findAssignment(Type component) {
  auto type = dyn_cast<fir::RecordType>(fir::unwrapSequenceType(component));
  fir::GlobalOp table = type ? facts.getGlobal(builder.getStringAttr(
                                   flang::getSpecialProceduresName(type)))
                             : nullptr;
  return table ? flang::findAssignment(table, /*isArray=*/type != component)
               : nullptr;
}

/// `count` gains the number of components.
bool ComponentAssigner::canAssign(fir::RecordType type, size_t &count) {
  return llvm::all_of(type.getTypeList(), [&](const auto &field) {
    auto part =
        dyn_cast<fir::RecordType>(fir::unwrapSequenceType(field.second));
    if (++count > tuning::maxInlinedSize)
      return false;
    if (!part || facts.isPlain(part))
      return true;
    SymbolRefAttr name = findAssignment(field.second);
    if (!name)
      return facts.getGlobal(
                 builder.getStringAttr(flang::getTypeTableName(part))) &&
             canAssign(part, count);
    // What a type inherits, it may have overridden.
    func::FuncOp procedure = builder.getNamedFunction(name);
    return procedure && procedure.getNumArguments() == 2 &&
           llvm::all_of(procedure.getArgumentTypes(), [&](Type dummy) {
             return dummy == fir::ReferenceType::get(part) ||
                    dummy == fir::ClassType::get(part);
           });
  });
}

void ComponentAssigner::call(SymbolRefAttr name, Value variable, Value value) {
  func::FuncOp procedure = builder.getNamedFunction(name);
  Values arguments = {variable, value};
  for (auto [argument, type] :
       llvm::zip(arguments, procedure.getArgumentTypes()))
    if (argument.getType() != type)
      argument =
          builder.convert(type, builder.createBox(builder.loc, argument));
  builder.make<fir::CallOp>(procedure, arguments)
      .setProcedureAttrsAttr(
          procedure->getAttrOfType<fir::FortranProcedureFlagsEnumAttr>(
              fir::getFortranProcedureFlagsAttrName()));
}

void ComponentAssigner::assignComponents(Value variable, Value value) {
  for (const auto &[name, type] : getRecord(variable.getType()).getTypeList()) {
    auto part = dyn_cast<fir::RecordType>(fir::unwrapSequenceType(type));
    Value to = getComponent(builder, variable, name);
    Value from = getComponent(builder, value, name);
    if (!part || facts.isPlain(part)) {
      copyComponent(builder, from, to);
      continue;
    }
    SymbolRefAttr procedure = findAssignment(type);
    builder.forEachElement(builder.extentsOf(to), [&](ValueRange at) {
      Value left = builder.elementOf(to, at),
            right = builder.elementOf(from, at);
      procedure ? call(procedure, left, right) : assignComponents(left, right);
    });
  }
}

void ComponentAssigner::run() {
  Entity variable(assign.getLhs()), value(assign.getRhs());
  fir::RecordType type = getRecord(variable.getType());
  size_t count = 0;
  if (!canAssign(type, count))
    return;
  variable =
      hlfir::derefPointersAndAllocatables(builder.loc, builder, variable);
  value = hlfir::derefPointersAndAllocatables(builder.loc, builder, value);
  // The value is complete before any of the variable is defined.
  MemoryAnalysis analysis(facts);
  bool isCopied = value.isScalar() || mayOverlap(analysis.getAccess(variable),
                                                 analysis.getAccess(value));
  Entity source = value;
  if (isCopied) {
    Values extents = builder.extentsOf(value);
    source = builder.makeTemporary(
        type, extents, nullptr,
        value.isArray() ? "the sides of an assignment may overlap" : "");
    builder.forEachElement(extents, [&](ValueRange at) {
      Value element = builder.elementOf(value, at);
      builder.assign(element, builder.elementOf(source, at));
    });
  }
  builder.forEachElement(builder.extentsOf(variable), [&](ValueRange at) {
    Value left = builder.elementOf(variable, at);
    assignComponents(left, builder.elementOf(source, at));
  });
  if (isCopied)
    builder.release(source);
  assign.erase();
}

static bool hasOnlyAssignments(hlfir::AssignOp assign,
                               const ModuleFacts &facts) {
  fir::RecordType type = getRecord(assign.getLhs().getType());
  return type && !facts.hasNoUserCode(type) &&
         facts.needsNoFinalization(type) && !ownsStorage(type) &&
         !assign.isTemporaryLHS() && !assign.isAllocatableAssignment() &&
         !assign->getParentOfType<omp::WorkshareOp>() &&
         llvm::all_of(assign->getOperands(), [&](Value operand) {
           Entity side(operand);
           return side.isVariable() && side.getFortranElementType() == type &&
                  !side.isPolymorphic() && !side.isAssumedRank() &&
                  !fir::isa_volatile_type(side.getType());
         });
}

namespace {
struct AssignComponents : spruce::impl::AssignComponentsBase<AssignComponents> {
  void runOnOperation() override {
    if (!canUseRecordRoutines(getOperation()))
      return;
    const auto &facts = getAnalysis<ModuleFacts>();
    for (auto assign : collect<hlfir::AssignOp>(getOperation()))
      if (hasOnlyAssignments(assign, facts))
        ComponentAssigner(assign, facts).run();
  }
};
} // namespace
