//===- ModuleFacts.cpp - What a whole file tells --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "spruce/Analysis/ModuleFacts.h"
#include "flang/Optimizer/HLFIR/HLFIROps.h"
#include "spruce/Analysis/OwnedParts.h"
#include "spruce/Analysis/Values.h"
#include "spruce/Flang/Conventions/Names.h"

using namespace mlir;
using namespace spruce;

static StringAttr getSymbolName(Operation &op) {
  return op.getAttrOfType<StringAttr>(SymbolTable::getSymbolAttrName());
}

ModuleFacts::ModuleFacts(Operation *module) : module(cast<ModuleOp>(module)) {
  for (Operation &op : module->getRegion(0).front())
    if (StringAttr name = getSymbolName(op))
      symbols[name] = &op;
  noteVariables();
  summarizeProcedures();
}

bool ModuleFacts::isInvalidated(
    const AnalysisManager::PreservedAnalyses &) const {
  size_t remaining = 0;
  for (Operation &op : module->getRegion(0).front()) {
    auto procedure = dyn_cast<func::FuncOp>(op);
    if (procedure && summaries.contains(&op) != (!procedure.isDeclaration() ||
                                                 op.hasAttr(marks::summary)))
      return true;
    if (StringAttr name = getSymbolName(op))
      remaining += symbols.try_emplace(name, &op).first->second == &op;
  }
  return isOutdated || remaining != symbols.size();
}

Operation *ModuleFacts::lookUp(StringAttr name) const {
  if (Operation *known = symbols.lookup(name))
    return known;
  Operation *added = SymbolTable::lookupSymbolIn(module, name);
  return added ? symbols[name] = added : nullptr;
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

void ModuleFacts::noteVariables() {
  // A COMMON block does not say which of its members are targets.
  for (auto global : module.getOps<fir::GlobalOp>())
    if (global.getTarget() || !flang::isMangled(global.getSymName()))
      targets.insert(global.getSymNameAttr());
  module.walk([&](hlfir::DeclareOp declare) {
    // Lowering drops TARGET from the definition of an initialized variable.
    if (cast<fir::FortranVariableOpInterface>(*declare).isTarget())
      if (StringAttr global = getGlobalName(declare.getMemref()))
        targets.insert(global);
    if (declare.getStorage())
      equivalenced.insert(declare.getUniqName());
    if (hlfir::DeclareOp primary = getSharedResult(declare))
      equivalenced.insert_range(
          ArrayRef{declare.getUniqNameAttr(), primary.getUniqNameAttr()});
  });
}

func::FuncOp ModuleFacts::getCallee(fir::CallOp call) const {
  SymbolRefAttr name = call.getCalleeAttr();
  return name ? dyn_cast_or_null<func::FuncOp>(lookUp(name.getLeafReference()))
              : nullptr;
}

bool ModuleFacts::callsRuntime(fir::CallOp call) const {
  func::FuncOp callee = getCallee(call);
  return callee &&
         (callee->hasAttr(fir::FIROpsDialect::getFirRuntimeAttrName()) ||
          callee.getName().starts_with("llvm."));
}

fir::GlobalOp ModuleFacts::getGlobal(StringAttr name) const {
  return dyn_cast_or_null<fir::GlobalOp>(symbols.lookup(name));
}

fir::GlobalOp ModuleFacts::getTypeTable(fir::RecordType type) const {
  return getGlobal(
      StringAttr::get(type.getContext(), flang::getTypeTableName(type)));
}

bool ModuleFacts::isSimple(Type type, bool asAssigned) const {
  auto record = dyn_cast<fir::RecordType>(type);
  if (!record)
    return fir::isa_trivial(type) || isa<fir::CharacterType>(type);
  // A recursive type finds this entry, and so is taken not to be.
  auto [known, isNew] = simple[asAssigned].try_emplace(type, false);
  if (!isNew)
    return known->second;

  auto isSimplePart = [&](const OwnedPart &part) {
    return !fir::isPolymorphicType(part.type) &&
           isSimple(part.elementType, asAssigned);
  };
  fir::GlobalOp table = getTypeTable(record);
  bool lacksProcedures =
      fir::isa_builtin_cptr_type(type) ||
      (hasTypeFlag(table, flang::TypeFlag::NoFinalization) &&
       (!asAssigned ||
        hasTypeFlag(table, flang::TypeFlag::NoDefinedAssignment)));
  bool answer = record.getNumLenParams() == 0 && lacksProcedures &&
                llvm::all_of(getOwnedParts(type), isSimplePart);
  return simple[asAssigned][type] = answer;
}

bool ModuleFacts::hasNoUserCode(Type type) const {
  return isSimple(type, /*asAssigned=*/true);
}

bool ModuleFacts::needsNoFinalization(Type type) const {
  return isSimple(type, /*asAssigned=*/false);
}

bool ModuleFacts::needsInitialization(Type type) const {
  auto record = dyn_cast<fir::RecordType>(type);
  return record &&
         !hasTypeFlag(getTypeTable(record), flang::TypeFlag::NoInitialization);
}

bool ModuleFacts::isPlain(Type type) const {
  return hasNoUserCode(type) && !ownsStorage(type);
}

bool ModuleFacts::isPlainAssignment(Type variable, Type value) const {
  for (Type type : {variable, value}) {
    auto array = dyn_cast<fir::SequenceType>(
        hlfir::getFortranElementOrSequenceType(type));
    if (hlfir::isPolymorphicType(type) || fir::isa_volatile_type(type) ||
        fir::isa_volatile_type(fir::unwrapRefType(type)) ||
        (array && array.hasUnknownShape()))
      return false;
  }
  Type to = hlfir::getFortranElementType(variable);
  Type from = hlfir::getFortranElementType(value);
  if (auto string = dyn_cast<fir::CharacterType>(to))
    return fir::isa_char(from) &&
           cast<fir::CharacterType>(from).getFKind() == string.getFKind();
  return isPlain(to) &&
         (to == from || (fir::isa_trivial(to) && fir::isa_trivial(from)));
}
