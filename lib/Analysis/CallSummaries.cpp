//===- CallSummaries.cpp - What calls read and write ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A summary ignores control flow, and takes any use of a global but a plain
// load for a write, unless the procedure is a pure function.
//
//===----------------------------------------------------------------------===//

#include "flang/Optimizer/HLFIR/HLFIROps.h"
#include "mlir/Analysis/CallGraph.h"
#include "mlir/Dialect/OpenMP/OpenMPDialect.h"
#include "spruce/Analysis/ModuleFacts.h"
#include "llvm/ADT/SCCIterator.h"

using namespace mlir;
using namespace spruce;

/// Keeps the summaries' total size linear in the size of the file.
static constexpr size_t maxNamedGlobals = 64;

bool CallSummary::Reach::include(const Reach &other) {
  if (everything)
    return false;
  bool grew = globals.set_union(other.globals) || (other.pointees && !pointees);
  pointees |= other.pointees;
  everything = other.everything || globals.size() > maxNamedGlobals;
  return grew || everything;
}

namespace {
enum class Use { None, Read, Write };
} // namespace

/// The most that is done with an address. Lowering declares every variable of
/// a module in each of its procedures, used or not.
static Use getStrongestUse(Value address) {
  Use strongest = Use::None;
  for (Operation *user : address.getUsers()) {
    Use use = Use::Write;
    if (isa<hlfir::DeclareOp, hlfir::DesignateOp, fir::ConvertOp,
            fir::CoordinateOp>(user)) {
      use = Use::None;
      for (Value result : user->getResults())
        use = std::max(use, getStrongestUse(result));
    } else if (isa<fir::LoadOp>(user) &&
               fir::isa_trivial(user->getResult(0).getType())) {
      use = Use::Read;
    }
    strongest = std::max(strongest, use);
  }
  return strongest;
}

/// Whether the runtime may reach a finalizer, a defined assignment or defined
/// input and output from this argument.
static bool mayLeadToUserCode(Value argument) {
  while (auto convert = argument.getDefiningOp<fir::ConvertOp>())
    argument = convert.getValue();
  Type type = argument.getType();
  return fir::isPolymorphicType(type) ||
         isa<fir::RecordType, TupleType>(fir::getFortranElementType(type));
}

static bool followsPointer(Operation *op) {
  auto isPointer = [](Type type) { return fir::isPointerType(type); };
  if (isa<fir::LoadOp>(op))
    return llvm::any_of(op->getResultTypes(), isPointer);
  // A dummy argument may be another name for the pointer itself.
  if (auto store = dyn_cast<fir::StoreOp>(op))
    return isPointer(store.getValue().getType());
  // The runtime follows the pointers that it is given by reference.
  return isa<fir::ConvertOp>(op) &&
         (llvm::any_of(op->getOperandTypes(), isPointer) ||
          (fir::isa_integer(op->getOperand(0).getType()) &&
           fir::isa_ref_type(op->getResult(0).getType())));
}

/// If `declare` is the result of an ENTRY and an internal procedure uses it,
/// the result in whose storage it lies.
static hlfir::DeclareOp getSharedResult(hlfir::DeclareOp declare) {
  using Flags = fir::FortranVariableFlagsEnum;
  if (!bitEnumContainsAny(declare.getFortranAttrs().value_or(Flags::None),
                          Flags::internal_assoc))
    return nullptr;
  Value storage = declare.getMemref();
  while (isa_and_nonnull<fir::ConvertOp, fir::BoxAddrOp, fir::UnboxCharOp>(
      storage.getDefiningOp()))
    storage = storage.getDefiningOp()->getOperand(0);
  return storage.getDefiningOp<hlfir::DeclareOp>();
}

static bool isPureFunction(func::FuncOp procedure) {
  return procedure.getNumResults() != 0 &&
         fir::hasProcedureAttr<fir::FortranProcedureFlagsEnum::pure>(
             procedure.getOperation());
}

void ModuleFacts::summarizeProcedures(ModuleOp module) {
  llvm::DenseMap<Operation *, llvm::SetVector<func::FuncOp>> callers;
  llvm::SetVector<func::FuncOp> changed;
  for (auto procedure : module.getOps<func::FuncOp>()) {
    if (procedure.isDeclaration())
      continue;
    CallSummary own;
    auto reachAnything = [&] {
      own.touched.everything = own.written.everything = true;
    };
    auto visitCall = [&](fir::CallOp call) {
      func::FuncOp callee = getCallee(call);
      if (callee && !callee.isDeclaration())
        callers[callee].insert(procedure);
      else if (!callsRuntime(call) ||
               llvm::any_of(call.getArgs(), mayLeadToUserCode))
        reachAnything();
    };
    procedure.walk([&](Operation *op) {
      if (auto address = dyn_cast<fir::AddrOfOp>(op)) {
        StringAttr name = address.getSymbol().getLeafReference();
        fir::GlobalOp global = getGlobal(name);
        Use use = global && !global.getConstant() ? getStrongestUse(address)
                                                  : Use::None;
        if (use >= Use::Read)
          own.touched.globals.insert(name);
        if (use == Use::Write)
          own.written.globals.insert(name);
      } else if (auto call = dyn_cast<fir::CallOp>(op)) {
        visitCall(call);
      } else if (auto assign = dyn_cast<hlfir::AssignOp>(op)) {
        Type type = assign.getLhs().getType();
        if (fir::isPolymorphicType(type) ||
            !hasNoUserCode(hlfir::getFortranElementType(type)))
          reachAnything();
      } else if (auto destroy = dyn_cast<hlfir::DestroyOp>(op)) {
        if (destroy.getFinalize())
          reachAnything();
      } else if (isa<fir::DispatchOp, func::CallOp>(op) ||
                 (procedure.getNumResults() == 0 &&
                  isa<omp::OpenMPDialect>(op->getDialect()))) {
        reachAnything();
      } else if (auto declare = dyn_cast<hlfir::DeclareOp>(op)) {
        if (declare.getStorage())
          equivalenced.insert(declare.getUniqName());
        if (hlfir::DeclareOp primary = getSharedResult(declare))
          equivalenced.insert_range(
              ArrayRef{declare.getUniqNameAttr(), primary.getUniqNameAttr()});
      } else if (followsPointer(op)) {
        own.touched.pointees = own.written.pointees = true;
      }
    });
    CallSummary &summary = summaries[procedure];
    summary.touched.include(own.touched);
    if (!isPureFunction(procedure))
      summary.written.include(own.written);
    changed.insert(procedure);
  }

  while (!changed.empty()) {
    func::FuncOp callee = changed.pop_back_val();
    CallSummary inner = summaries[callee];
    for (func::FuncOp caller : callers[callee]) {
      CallSummary &outer = summaries[caller];
      bool grew = outer.touched.include(inner.touched);
      grew |= !isPureFunction(caller) && outer.written.include(inner.written);
      if (grew)
        changed.insert(caller);
    }
  }
}

const CallSummary *ModuleFacts::getSummary(fir::CallOp call) const {
  auto found = summaries.find(getCallee(call));
  return found == summaries.end() ? nullptr : &found->second;
}

DenseSet<Operation *> spruce::findRecursiveProcedures(ModuleOp module) {
  const CallGraph calls(module);
  DenseSet<Operation *> recursive;
  for (auto group = llvm::scc_begin(&calls); !group.isAtEnd(); ++group)
    if (group.hasCycle())
      for (const CallGraphNode *node : *group)
        if (!node->isExternal())
          recursive.insert(node->getCallableRegion()->getParentOp());
  return recursive;
}
