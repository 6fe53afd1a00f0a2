//===- Table.cpp - The table of intrinsics, with additions ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The linker sends each question to Flang's IntrinsicProcTable here.
//
//===----------------------------------------------------------------------===//

#include "../Source/Source.h"
#include "../Symbols/Symbols.h"
#include "../Tree/Oversized.h"
#include "../Wrap.h"
#include "Intrinsics.h"
#include "spruce/Driver/Options/Dialect.h"

using namespace Fortran;
using namespace spruce;
using namespace spruce::seam;
using common::TypeCategory;
using llvm::StringRef;
using Table = evaluate::IntrinsicProcTable;

#define SPRUCE_QUESTION(Answer, question, symbol)                              \
  using question##Type = Answer(const Table &, const std::string &);           \
  SPRUCE_WRAP(question##Type, flangs##question, adapted##question,             \
              "_ZNK7Fortran8evaluate18IntrinsicProcTable" symbol               \
              "ERKNSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEEE")
using Specific = std::optional<evaluate::SpecificIntrinsicFunctionInterface>;
SPRUCE_QUESTION(bool, IsIntrinsic, "11IsIntrinsic");
SPRUCE_QUESTION(bool, IsFunction, "19IsIntrinsicFunction");
SPRUCE_QUESTION(bool, IsSubroutine, "21IsIntrinsicSubroutine");
SPRUCE_QUESTION(bool, IsDual, "15IsDualIntrinsic");
SPRUCE_QUESTION(evaluate::IntrinsicClass, Class, "17GetIntrinsicClass");
SPRUCE_QUESTION(std::string, GenericName, "23GetGenericIntrinsicName");
SPRUCE_QUESTION(Specific, Specific, "27IsSpecificIntrinsicFunction");

using Probe = Match(const Table &, const evaluate::CallCharacteristics &,
                    ActualArguments &, FoldingContext &);
SPRUCE_WRAP(Probe, flangsProbe, adaptedProbe,
            "_ZNK7Fortran8evaluate18IntrinsicProcTable5ProbeERKNS0_"
            "19CallCharacteristicsERSt6vectorISt8optionalINS0_"
            "14ActualArgumentEESaIS8_EERNS0_14FoldingContextE");

llvm::StringSet<> seam::definedProcedures;

static bool isConditional(StringRef name) {
  return name.starts_with(conditionalArgument);
}

/// The name that Flang's table has for `name`.
static std::string translate(const std::string &name) {
  StringRef synonym = getSynonym(name);
  return synonym.empty() || definedProcedures.contains(name) ? name
                                                             : synonym.str();
}

static bool isAdded(StringRef name, bool isSubroutine) {
  return !definedProcedures.contains(name) &&
         (isLibraryProcedure(name, isSubroutine) ||
          (!isSubroutine && (isFormula(name) || isConditional(name))));
}

/// A module may have been compiled under another standard.
static bool isHidden(StringRef name) {
  return !isReadingModule && isLeftOutByStandard(name);
}

bool seam::isAnyIntrinsic(SemanticsContext &context, const std::string &name) {
  return flangsIsIntrinsic(context.intrinsics(), name) ||
         !getSynonym(name).empty() || isFormula(name) ||
         isLibraryProcedure(name, false) || isLibraryProcedure(name, true);
}

bool adaptedIsFunction(const Table &table, const std::string &name) {
  return !isHidden(name) &&
         (isAdded(name, false) || flangsIsFunction(table, translate(name)));
}

bool adaptedIsSubroutine(const Table &table, const std::string &name) {
  return !isHidden(name) &&
         (isAdded(name, true) || flangsIsSubroutine(table, translate(name)));
}

bool adaptedIsIntrinsic(const Table &table, const std::string &name) {
  return adaptedIsFunction(table, name) || adaptedIsSubroutine(table, name);
}

bool adaptedIsDual(const Table &table, const std::string &name) {
  return (isAdded(name, false) && isAdded(name, true)) ||
         flangsIsDual(table, name);
}

evaluate::IntrinsicClass adaptedClass(const Table &table,
                                      const std::string &name) {
  using evaluate::IntrinsicClass;
  if (isAdded(name, true))
    return name == "split" ? IntrinsicClass::pureSubroutine
                           : IntrinsicClass::impureSubroutine;
  if (isAdded(name, false))
    return isFormula(name)       ? IntrinsicClass::elementalFunction
           : isConditional(name) ? IntrinsicClass::transformationalFunction
                                 : IntrinsicClass::impureFunction;
  return flangsClass(table, translate(name));
}

std::string adaptedGenericName(const Table &table, const std::string &name) {
  return flangsGenericName(table, translate(name));
}

/// These are the names that may be passed as actual arguments.
Specific adaptedSpecific(const Table &table, const std::string &name) {
  std::string own = translate(name);
  Specific found = flangsSpecific(table, own);
  bool isDouble = own != name && name[0] == 'd';
  if (found && !isDouble)
    return found;
  if (!llvm::is_contained({"acosd", "acosh", "asind", "asinh", "atand", "atanh",
                           "cosd", "sind", "tand"},
                          own))
    return std::nullopt;
  found = flangsSpecific(table, isDouble ? "dsin" : "sin");
  found->genericName = own;
  return found;
}

bool seam::mayBeAbsent(const ActualArguments &arguments, size_t position) {
  const SomeExpr *actual = position < arguments.size() && arguments[position]
                               ? arguments[position]->UnwrapExpr()
                               : nullptr;
  return actual && evaluate::MayBePassedAsAbsentOptional(*actual);
}

/// For -fno-range-check, as Literals.cpp explains.
static void wrapOversizedArguments(StringRef name,
                                   evaluate::ActualArguments &arguments,
                                   evaluate::FoldingContext &context) {
  if (llvm::is_contained({"cmplx", "dble", "dcmplx", "dfloat", "float", "int",
                          "int8", "real", "uint"},
                         name))
    return;
  int kind = context.defaults().GetDefaultKind(TypeCategory::Integer);
  llvm::SmallVector<SomeExpr *> oversized;
  bool areAllConstant = true;
  for (std::optional<evaluate::ActualArgument> &argument : arguments) {
    SomeExpr *actual = argument ? argument->UnwrapExpr() : nullptr;
    auto type = actual ? actual->GetType() : std::nullopt;
    if (!type || type->category() != TypeCategory::Integer)
      continue;
    areAllConstant &= evaluate::IsActuallyConstant(*actual);
    if (auto source = argument->sourceLocation();
        source &&
        spruce::seam::isOversized({source->begin(), source->size()}, kind))
      oversized.push_back(actual);
    else if (type->kind() > kind)
      return;
  }
  if (areAllConstant &&
      llvm::is_contained({"abs", "dim", "max", "min", "mod", "modulo"}, name))
    return;
  for (SomeExpr *actual : oversized)
    *actual = evaluate::Fold(
        context, *evaluate::ConvertToType(
                     evaluate::DynamicType(TypeCategory::Integer, kind),
                     std::move(*actual)));
}

Match seam::probeFlang(const std::string &name, bool isSubroutine,
                       ActualArguments &arguments, FoldingContext &context) {
  return flangsProbe(context.intrinsics(), {name, isSubroutine}, arguments,
                     context);
}

Match adaptedProbe(const Table &table,
                   const evaluate::CallCharacteristics &call,
                   ActualArguments &arguments, FoldingContext &context) {
  if (isConditional(call.name))
    return probeConditional(call.name, arguments, context);
  if (isAdded(call.name, call.isSubroutineCall))
    return isFormula(call.name) ? probeFormula(call.name, arguments, context)
                                : probeLibrary(call.name, call.isSubroutineCall,
                                               arguments, context);
  if (!getDialect().rangeCheck && flangsIsIntrinsic(table, call.name))
    wrapOversizedArguments(call.name, arguments, context);
  if (Match other = prepareCall(translate(call.name), arguments, context))
    return other;
  Match found = flangsProbe(
      table, {translate(call.name), call.isSubroutineCall}, arguments, context);
  if (!found)
    return found;
  for (auto replace : {replaceByFormula, repairCall, replaceImageInquiry})
    if (Match other = replace(*found, context))
      return other;
  // Folding would take VECTOR and ROUND for present. It knows no names in
  // capitals, which are still right in a module file.
  std::string &name = found->specificIntrinsic.name;
  if ((name == "pack" || name == "out_of_range") &&
      mayBeAbsent(found->arguments, 2))
    name = StringRef(name).upper();
  return found;
}
