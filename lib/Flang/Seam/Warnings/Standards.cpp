//===- Standards.cpp - What -std= refuses ---------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "../Source/Source.h"
#include "Warnings.h"
#include "spruce/Driver/Options/Dialect.h"

using namespace Fortran;
using namespace Fortran::parser;
using namespace spruce;
using namespace spruce::seam;

/// In place of the year that brought a feature.
static constexpr int extension = 9999, deleted = 9998;

static void require(SemanticsContext &context, int year, CharBlock at,
                    llvm::StringRef feature) {
  int standard = getDialect().standard;
  if (year <= standard)
    return;
  std::string origin = year == extension ? "an extension"
                       : year == deleted
                           ? "a deleted feature"
                           : "from Fortran " + std::to_string(year);
  refuse(context.messages(), at,
         feature + " is " + origin + ", which -std=f" +
             llvm::Twine(standard == 1995 ? 95 : standard) + " does not allow");
}

namespace {
struct Gates {
  template <typename... Nodes>
  void add(int year, llvm::StringRef feature) {
    (addIf<Nodes>(year, feature, [](Nodes &) { return true; }), ...);
  }
  template <typename Node, typename Test>
  void addIf(int year, llvm::StringRef feature, Test test) {
    if (year > getDialect().standard)
      walker.after<Node>([=, &context = context, &walker = walker](Node &node) {
        if (test(node))
          require(context, year, walker.statement, feature);
      });
  }
  void add2003();
  void add2008();
  void addLater();
  void addNonstandard();

  SemanticsContext &context;
  Walker &walker;
};
} // namespace

void Gates::add2003() {
  add<DeclarationTypeSpec::Class, DeclarationTypeSpec::ClassStar>(2003,
                                                                  "CLASS");
  add<TypeAttrSpec::Extends>(2003, "EXTENDS");
  add<TypeBoundProcBinding>(2003, "A type-bound procedure");
  add<TypeParamDefStmt>(2003, "A type parameter");
  add<Abstract>(2003, "ABSTRACT");
  add<AssociateStmt>(2003, "ASSOCIATE");
  add<SelectTypeStmt>(2003, "SELECT TYPE");
  add<EnumDefStmt>(2003, "ENUM");
  add<ImportStmt>(2003, "IMPORT");
  add<ProcedureDeclarationStmt, ProcComponentDefStmt>(
      2003, "A PROCEDURE declaration");
  add<LanguageBindingSpec, TypeAttrSpec::BindC>(2003, "BIND(C)");
  add<parser::Value, ValueStmt>(2003, "VALUE");
  add<Volatile, VolatileStmt>(2003, "VOLATILE");
  add<Asynchronous, AsynchronousStmt>(2003, "ASYNCHRONOUS");
  add<Protected, ProtectedStmt>(2003, "PROTECTED");
  add<FlushStmt, WaitStmt>(2003, "A FLUSH or WAIT statement");
  add<AllocOpt::Source>(2003, "SOURCE=");
  add<MsgVariable>(2003, "IOMSG= or ERRMSG=");
  add<IoControlSpec::Pos>(2003, "POS=");
  add<TypeParamValue::Deferred>(2003, "A deferred length");
  add<BoundsSpec, BoundsRemapping>(2003, "A pointer assignment with bounds");
  add<TypeSpec>(2003, "A type in ALLOCATE or in an array constructor");
  addIf<UseStmt>(2003, "The nature of a module",
                 [](UseStmt &use) { return use.nature.has_value(); });
  addIf<Expr>(2003, "An array constructor in brackets", [](Expr &value) {
    return std::holds_alternative<ArrayConstructor>(value.u) &&
           toText(value.source).starts_with("[");
  });
  addIf<EntityDecl>(2003, "A name of more than 31 characters",
                    [](EntityDecl &entity) {
                      return std::get<Name>(entity.t).source.size() > 31;
                    });
}

void Gates::add2008() {
  add<BlockStmt>(2008, "BLOCK");
  add<SubmoduleStmt, PrefixSpec::Module, MpSubprogramStmt>(
      2008, "A submodule or a separate module procedure");
  add<LoopControl::Concurrent>(2008, "DO CONCURRENT");
  add<Contiguous, ContiguousStmt>(2008, "CONTIGUOUS");
  add<CoarraySpec, ImageSelector>(2008, "A coarray");
  add<CriticalStmt, SyncAllStmt, SyncImagesStmt, SyncMemoryStmt, LockStmt,
      UnlockStmt>(2008, "Image control");
  add<ConnectSpec::Newunit>(2008, "NEWUNIT=");
  add<AllocOpt::Mold>(2008, "MOLD=");
  add<PrefixSpec::Impure>(2008, "IMPURE");
  addIf<StopStmt>(2008, "ERROR STOP", [](StopStmt &stop) {
    return std::get<0>(stop.t) == StopStmt::Kind::ErrorStop;
  });
}

void Gates::addLater() {
  add<AssumedRankSpec, SelectRankStmt>(2018, "An assumed rank");
  add<DeclarationTypeSpec::TypeStar>(2018, "TYPE(*)");
  add<PrefixSpec::Non_Recursive>(2018, "NON_RECURSIVE");
  add<EventPostStmt, EventWaitStmt, FormTeamStmt, ChangeTeamStmt, SyncTeamStmt,
      FailImageStmt>(2018, "A statement on events, teams or failure");
  add<LocalitySpec>(2018, "A locality specification");
  add<GenericStmt>(2018, "A GENERIC statement");
  add<ImplicitStmt::ImplicitNoneNameSpec>(2018, "IMPLICIT NONE with a list");
  addIf<StopStmt>(2018, "QUIET=", [](StopStmt &stop) {
    return std::get<2>(stop.t).has_value();
  });
  add<LocalitySpec::Reduce>(2023, "REDUCE");
  addIf<Name>(2023, "A conditional expression", [](Name &name) {
    return toText(name.source).starts_with(conditionalArgument);
  });
}

void Gates::addNonstandard() {
  add<PauseStmt>(deleted, "PAUSE");
  add<AssignStmt, AssignedGotoStmt>(deleted, "An assigned label");
  add<HollerithLiteralConstant>(deleted, "A Hollerith constant");
  add<KindSelector::StarSize>(extension, "A size after '*'");
  add<IntrinsicTypeSpec::DoubleComplex>(extension, "DOUBLE COMPLEX");
  add<BasedPointerStmt>(extension, "A Cray pointer");
  if (!getDialect().isDEC)
    add<StructureStmt>(extension, "STRUCTURE");
  add<ActualArg::PercentVal, ActualArg::PercentRef, Expr::PercentLoc>(
      extension, "%VAL, %REF or %LOC");
  addIf<Initialization>(extension, "An initial value between slashes",
                        [](Initialization &initial) {
                          return std::holds_alternative<
                              std::list<common::Indirection<DataStmtValue>>>(
                              initial.u);
                        });
  addIf<RealLiteralConstant>(extension, "The exponent letter 'q'",
                             [](RealLiteralConstant &literal) {
                               return toText(literal.real.source).contains('q');
                             });
}

void seam::addStandardGates(SemanticsContext &context, Walker &walker) {
  if (!getDialect().standard)
    return;
  Gates gates{context, walker};
  gates.add2003();
  gates.add2008();
  gates.addLater();
  gates.addNonstandard();
}

void seam::gateSymbols(SemanticsContext &context) {
  if (getDialect().standard != 1995)
    return;
  forEachOwnScope(context, [&](semantics::Scope &scope) {
    for (const auto &[name, symbol] : scope) {
      if (!symbol->has<semantics::ObjectEntityDetails>() ||
          !semantics::IsAllocatable(*symbol))
        continue;
      if (semantics::IsDummy(*symbol) || semantics::IsFunctionResult(*symbol) ||
          scope.IsDerivedType())
        require(context, 2003, symbol->name(),
                "An allocatable dummy argument, result or component");
      else if (symbol->Rank() == 0)
        require(context, 2003, symbol->name(), "An allocatable scalar");
    }
  });
}
