//===- Calls.cpp - Warnings about procedures and calls --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "../Intrinsics/Intrinsics.h"
#include "Warnings.h"
#include "spruce/Driver/Options/Warnings.h"

using namespace Fortran;
using namespace Fortran::parser;
using namespace spruce;
using namespace spruce::seam;
using semantics::Attr;

static void checkInterface(SemanticsContext &context, const Call &call) {
  const Symbol *callee = getCallee(call);
  if (!callee || !semantics::IsProcedure(*callee) ||
      callee->attrs().test(Attr::INTRINSIC) ||
      callee->has<semantics::GenericDetails>())
    return;
  CharBlock at = std::get<Name>(std::get<ProcedureDesignator>(call.t).u).source;
  // A definition elsewhere in the file gives no explicit interface.
  bool isGlobal = callee->owner().IsGlobal();
  if (isGlobal
          ? callee->scope() && callee->scope()->Contains(context.FindScope(at))
          : callee->HasExplicitInterface())
    return;
  bool isDeclared =
      !isGlobal && (semantics::IsProcedurePointer(*callee) ||
                    (callee->attrs().test(Attr::EXTERNAL) &&
                     !callee->implicitAttrs().test(Attr::EXTERNAL)));
  if (getWarnings().isOn("implicit-interface"))
    warn(context, "implicit-interface", at,
         quote(*callee) + " is called with an implicit interface");
  else if (!isDeclared)
    warn(context, "implicit-procedure", at,
         quote(*callee) + " is called without being declared");
  if (!isDeclared && !semantics::IsDummy(*callee) &&
      isLeftOutByStandard(toText(callee->name())))
    warn(context, "intrinsics-std", at,
         "The intrinsic " + quote(*callee) +
             " is not in this standard, so an external procedure is called");
}

static void checkAliasing(SemanticsContext &context, CharBlock at,
                          const ProcedureRef *call) {
  if (!call || call->proc().GetSpecificIntrinsic())
    return;
  for (const auto &result : call->arguments()) {
    if (!result || result->dummyIntent() != common::Intent::Out ||
        !result->UnwrapExpr())
      continue;
    for (const auto &other : call->arguments())
      if (other && &other != &result && other->UnwrapExpr() &&
          (other->dummyIntent() == common::Intent::In ||
           other->dummyIntent() == common::Intent::Out) &&
          *other->UnwrapExpr() == *result->UnwrapExpr())
        warn(context, "aliasing", at,
             "'" + result->AsFortran() +
                 "' is passed as INTENT(OUT), and also as another argument");
  }
}

static void checkShadow(SemanticsContext &context, const Name &name) {
  if (name.symbol && isAnyIntrinsic(context, name.ToString()) &&
      !isLeftOutByStandard(toText(name.source)))
    warn(context, "intrinsic-shadow", name.source,
         "'" + toText(name.source) + "' is also the name of an intrinsic");
}

void seam::addCallWarnings(SemanticsContext &context, Walker &walker) {
  walker.before<Call>([&](Call &call) { checkInterface(context, call); });
  walker.before<CallStmt>([&](CallStmt &call) {
    checkAliasing(context, call.source, call.typedCall.get());
  });
  walker.before<Expr>([&](Expr &call) {
    if (std::holds_alternative<common::Indirection<FunctionReference>>(
            call.u) &&
        getTyped(call))
      checkAliasing(context, call.source,
                    evaluate::UnwrapProcedureRef(*getTyped(call)));
  });
  // An internal procedure hides an intrinsic from its host alone.
  auto depth = std::make_shared<int>(0);
  walker.before<InternalSubprogramPart>(
      [depth](InternalSubprogramPart &) { ++*depth; });
  walker.after<InternalSubprogramPart>(
      [depth](InternalSubprogramPart &) { --*depth; });
  auto checkName = [&context, depth](auto &procedure) {
    if (*depth == 0)
      checkShadow(context,
                  std::get<Name>(std::get<0>(procedure.t).statement.t));
  };
  walker.before<FunctionSubprogram>(checkName);
  walker.before<SubroutineSubprogram>(checkName);
  walker.before<UseStmt>([&](UseStmt &use) {
    if (!std::holds_alternative<std::list<Only>>(use.u))
      warn(context, "use-without-only", use.moduleName.source,
           "This USE statement has no ONLY");
  });
}
