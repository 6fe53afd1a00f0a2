//===- CallGraph.cpp - Who calls whom -------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "spruce/Analysis/CallGraph.h"
#include "flang/Optimizer/HLFIR/HLFIROps.h"
#include "mlir/Dialect/OpenMP/OpenMPDialect.h"
#include "spruce/Analysis/Values.h"
#include "spruce/Dialect/SpruceOps.h"
#include "spruce/Flang/Conventions/Names.h"
#include "spruce/Flang/Conventions/RuntimeCall.h"

using namespace mlir;
using namespace spruce;

bool spruce::isUsed(Value value) {
  llvm::SetVector<Operation *> users(llvm::from_range, value.getUsers());
  for (unsigned i = 0; i < users.size(); ++i) {
    Operation *user = users[i];
    if (isa<fir::ResultOp>(user) && isa<fir::IfOp>(user->getParentOp()))
      user = user->getParentOp();
    if (!isa<hlfir::DeclareOp>(user) && !wouldOpBeTriviallyDead(user))
      return true;
    users.insert_range(user->getUsers());
  }
  return false;
}

CallGraph::CallGraph(ModuleOp module, SymbolTable &symbols) : symbols(symbols) {
  for (auto type : module.getOps<fir::TypeInfoOp>())
    for (auto binding : type.getDispatchTable().getOps<fir::DTEntryOp>())
      if (!binding.getDeferred())
        bindingsByName[binding.getMethod()].push_back(binding);
}

void CallGraph::addBindings(fir::DispatchOp dispatch, References &found) {
  fir::RecordType declared = getRecord(dispatch.getObject().getType());
  for (fir::DTEntryOp binding : bindingsByName[dispatch.getMethod()]) {
    auto type = cast<fir::TypeInfoOp>(binding->getParentOp());
    while (type && type.getRecordType() != declared) {
      fir::RecordType parent = type.getIfParentType();
      type =
          parent ? symbols.lookup<fir::TypeInfoOp>(parent.getName()) : nullptr;
    }
    if (type)
      found.push_back(
          {symbols.lookup(binding.getProc().getRootReference()), dispatch});
  }
}

/// The Fortran runtime calls final procedures and defined assignments through a
/// table that lowering makes for each type.
void CallGraph::addSpecialProcedures(Type type, Operation *user,
                                     DenseSet<Type> &visited,
                                     References &found) {
  fir::RecordType record = getRecord(type);
  if (!record || !visited.insert(record).second)
    return;
  if (Operation *global =
          symbols.lookup(flang::getSpecialProceduresName(record)))
    global->walk([&](fir::AddrOfOp address) {
      found.push_back(
          {symbols.lookup(address.getSymbol().getRootReference()), user});
    });
  for (auto &[name, component] : record.getTypeList())
    if (!fir::isPointerType(component))
      addSpecialProcedures(component, user, visited, found);
}

static bool mayFinalize(Operation *op) {
  auto call = dyn_cast<fir::CallOp>(op);
  if (!call || !call.getCallee())
    return isa<hlfir::AssignOp>(op);
  StringRef name = call.getCallee()->getRootReference();
  if (name == "__spruce_assign" || name == "__spruce_destroy" ||
      name == "__spruce_deallocate" || name == "__spruce_move_allocation")
    return true;
  return flang::RuntimeCall(op).has(flang::Finalizes);
}

/// Going through the attributes of every operation would be slow.
static bool mayNameSymbols(Operation *op) {
  return isa<fir::DoConcurrentLoopOp, fir::DTEntryOp>(op) ||
         (!isa_and_nonnull<fir::FIROpsDialect, hlfir::hlfirDialect,
                           arith::ArithDialect, SpruceDialect>(
              op->getDialect()) &&
          !isa<omp::MapInfoOp>(op));
}

const CallGraph::References &CallGraph::getReferences(Operation *code) {
  auto [entry, isNew] = references.try_emplace(code);
  References &found = entry->second;
  // A type's tables name all its bindings, called or not.
  if (auto global = dyn_cast<fir::GlobalOp>(code);
      !isNew || (global && flang::isTypeTable(global.getSymName())))
    return found;

  DenseSet<Type> finalized;
  auto visit = [&](Operation *op) {
    auto add = [&](SymbolRefAttr name) {
      found.push_back({symbols.lookup(name.getRootReference()), op});
    };
    if (auto address = dyn_cast<fir::AddrOfOp>(op)) {
      // Lowering declares every variable in scope, used or not.
      if (isUsed(address))
        add(address.getSymbol());
    } else if (auto call = dyn_cast<fir::CallOp>(op)) {
      if (call.getCallee())
        add(*call.getCallee());
    } else if (auto dispatch = dyn_cast<fir::DispatchOp>(op)) {
      addBindings(dispatch, found);
    } else if (mayNameSymbols(op)) {
      op->getAttrDictionary().walk(add);
    }
    if (mayFinalize(op))
      for (Value operand : op->getOperands())
        addSpecialProcedures(stripConversions(operand).getType(), op, finalized,
                             found);
  };
  for (Region &region : code->getRegions())
    region.walk(visit);
  llvm::erase_if(found, [](Reference reference) { return !reference.symbol; });
  return found;
}

CallGraph::Reached CallGraph::reach(ArrayRef<Operation *> roots,
                                    function_ref<bool(Operation *)> isLeaf) {
  Reached reached;
  for (Operation *root : roots)
    reached.insert({root, {}});
  for (size_t i = 0; i < reached.size(); ++i) {
    Operation *code = reached.begin()[i].first;
    if (!isLeaf(code))
      for (Reference reference : getReferences(code))
        reached.insert({reference.symbol, {code, reference.user}});
  }
  return reached;
}
