//===- Names.cpp - What the names that Flang makes up mean ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// In a mangled name, Fortran's names are in lower case and the tags between
// them in upper case: F for a host procedure, P for the procedure itself, B for
// a BLOCK and E for a variable.
//
//===----------------------------------------------------------------------===//

#include "spruce/Flang/Conventions/Names.h"
#include "flang/Optimizer/Dialect/FIROpsSupport.h"
#include "flang/Optimizer/Support/InternalNames.h"

using namespace mlir;
using namespace spruce;
using fir::NameUniquer;

bool flang::isMangled(StringRef name) { return name.starts_with("_Q"); }

bool flang::isGenerated(StringRef name) { return name.starts_with("_QQ"); }

std::string flang::makeGeneratedName(StringRef purpose, fir::RecordType type) {
  return ("_QQ" + purpose + type.getName()).str();
}

std::string flang::getSourceName(StringRef name) {
  return NameUniquer::deconstruct(name).second.name;
}

bool flang::isMainProgram(StringRef name) {
  return name == NameUniquer::doProgramEntry();
}

bool flang::isLocalVariable(StringRef name) {
  auto [kind, parts] = NameUniquer::deconstruct(name);
  // The main program's variables have a procedure without a name.
  return kind == NameUniquer::NameKind::VARIABLE && !parts.procs.empty() &&
         !NameUniquer::isSpecialSymbol(parts.name);
}

bool flang::isInBlock(StringRef name) {
  return isMangled(name) && NameUniquer::deconstruct(name).second.blockId != 0;
}

std::string flang::getScope(func::FuncOp procedure) {
  // A BIND(C) procedure keeps its mangled name in an attribute.
  auto mangled =
      procedure->getAttrOfType<StringAttr>(fir::getInternalFuncNameAttrName());
  std::string name = (mangled ? mangled : procedure.getSymNameAttr()).str();
  if (isMainProgram(name))
    return "_QF";
  std::replace(name.begin(), name.end(), 'P', 'F');
  return name;
}

StringRef flang::getScopeOfVariable(StringRef name) {
  return name.take_front(name.find_first_of("BE"));
}

size_t flang::getScopeDepth(StringRef scope) { return scope.count('F'); }

bool flang::isWithinScope(StringRef inner, StringRef outer) {
  return inner.consume_front(outer) && (inner.empty() || inner.front() == 'F');
}

std::optional<StringRef> flang::getAllocatedVariable(StringRef name) {
  return name.consume_back(".alloc") ? std::optional(name) : std::nullopt;
}

static constexpr std::pair<StringLiteral, flang::Temporary> temporaries[] = {
    {".tmp.arrayctor", flang::Temporary::Constructor},
    {".tmp.forall", flang::Temporary::SavedOperand},
    {".tmp.where", flang::Temporary::SavedOperand},
    {".tmp.assign", flang::Temporary::SavedOperand},
    {".result", flang::Temporary::ResultStorage},
    {".tmp.func_result", flang::Temporary::Result},
    {".tmp.intrinsic_result", flang::Temporary::IntrinsicResult},
    {".tmp", flang::Temporary::Other}};

flang::Temporary flang::classifyTemporary(StringRef name) {
  for (auto [known, kind] : temporaries)
    if (name == known)
      return kind;
  return name.starts_with(getTemporaryName()) ? Temporary::Other
                                              : Temporary::None;
}

StringRef flang::getTemporaryName(Temporary kind) {
  return llvm::find_if(temporaries,
                       [&](auto row) { return row.second == kind; })
      ->first;
}

bool flang::isTypeTable(StringRef name) { return name.contains('.'); }

bool flang::isComponentTable(StringRef name) { return name.contains("XcX"); }

std::string flang::getTypeTableName(fir::RecordType type) {
  return NameUniquer::getTypeDescriptorName(type.getName());
}

std::string flang::getSpecialProceduresName(fir::RecordType type) {
  std::string table = getTypeTableName(type);
  size_t tag = table.find(".dt.");
  return tag == std::string::npos ? "" : table.replace(tag, 4, ".s.");
}

bool flang::isDefaultValue(StringRef name) {
  return name.contains(".DerivedInit");
}

bool flang::isDefaultMapper(StringRef name) {
  return name.ends_with("_omp_default_mapper");
}

bool flang::hasTypeFlag(fir::GlobalOp table, TypeFlag flag) {
  static constexpr StringLiteral fields[] = {
      "noinitializationneeded", "nofinalizationneeded", "nodefinedassignment"};
  if (!table)
    return false;
  for (auto insert : table.getRegion().getOps<fir::InsertValueOp>())
    if (auto field = dyn_cast<StringAttr>(insert.getCoor()[0]);
        field && field == fields[int(flag)])
      return fir::getIntIfConstant(insert.getVal()) == 1;
  return false;
}

SymbolRefAttr flang::findAssignment(fir::GlobalOp table, bool isArray) {
  enum Role { ScalarAssignment = 1, ElementalAssignment };
  // The entries are in the order of their roles, and each starts with its own.
  std::optional<int64_t> role;
  for (Operation &op : table.getRegion().getOps()) {
    if (auto insert = dyn_cast<fir::InsertValueOp>(op))
      if (auto field = dyn_cast<StringAttr>(insert.getCoor()[0]);
          field && field == "which")
        role = fir::getIntIfConstant(insert.getVal());
    if (auto procedure = dyn_cast<fir::AddrOfOp>(op);
        procedure &&
        (role == ElementalAssignment || (role == ScalarAssignment && !isArray)))
      return procedure.getSymbol();
  }
  return nullptr;
}

bool flang::isBuiltinType(fir::RecordType type) {
  return type.getName().starts_with("_QM__fortran_");
}

bool flang::isEnvironmentType(fir::RecordType type) {
  return type.getName().ends_with("T__builtin_ieee_flag_type") ||
         type.getName().ends_with("T__builtin_ieee_round_type") ||
         type.getName() == "_QMieee_featuresTieee_features_type";
}
