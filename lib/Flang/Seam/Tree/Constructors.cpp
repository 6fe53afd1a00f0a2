//===- Constructors.cpp - Scalars for array components --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The front end refuses `t(f())` if the component is an array and `f` is
// impure, for fear of calling it once for each element. SPREAD calls it once.
//
//===----------------------------------------------------------------------===//

#include "Repairs.h"
#include "flang/Semantics/tools.h"

using namespace Fortran;
using namespace Fortran::parser;
using namespace spruce;
using semantics::SemanticsContext;
using semantics::Symbol;

static ActualArgSpec makeArgument(Expr &&value) {
  return {std::optional<Keyword>(), ActualArg(std::move(value))};
}

static Expr makeInteger(SemanticsContext &context, int64_t value) {
  return Expr{LiteralConstant{
      IntLiteralConstant{context.SaveTempName(std::to_string(value)),
                         std::optional<KindParam>()}}};
}

/// Makes `value` into `spread(value, dimension, extent)`. The intrinsic belongs
/// to no scope, so no name of the program's can hide it.
static void spread(SemanticsContext &context, Expr &value, int64_t dimension,
                   int64_t extent) {
  CharBlock source = value.source;
  Name name{context.SaveTempName("spread")};
  name.symbol = &context.globalScope().MakeSymbol(
      name.source, semantics::Attrs{semantics::Attr::INTRINSIC},
      semantics::ProcEntityDetails());
  name.symbol->set(Symbol::Flag::Function);
  std::list<ActualArgSpec> arguments;
  arguments.push_back(makeArgument(std::move(value)));
  for (int64_t number : {dimension, extent}) {
    Expr integer = makeInteger(context, number);
    integer.source = source;
    arguments.push_back(makeArgument(std::move(integer)));
  }
  FunctionReference reference{
      Call{ProcedureDesignator{Name(name)}, std::move(arguments)}};
  reference.source = source;
  value = Expr{common::Indirection<FunctionReference>(std::move(reference))};
  value.source = source;
}

static void spreadIfImpure(SemanticsContext &context, Expr &value,
                           const Symbol &component) {
  if (component.Rank() == 0 || semantics::IsAllocatableOrPointer(component) ||
      value.typedExpr || std::holds_alternative<ArrayConstructor>(value.u) ||
      std::holds_alternative<LiteralConstant>(value.u))
    return;
  evaluate::FoldingContext &folding = context.foldingContext();
  auto extents = evaluate::GetConstantExtents(folding, component);
  semantics::MaybeExpr meaning = seam::analyzeEarly(context, value);
  if (extents && meaning && meaning->Rank() == 0 &&
      evaluate::FindImpureCall(folding, *meaning))
    for (size_t d = 0; d < extents->size(); ++d)
      spread(context, value, d + 1, (*extents)[d]);
}

void seam::spreadImpureScalars(SemanticsContext &context, Call &call) {
  const Symbol *type = getCallee(call);
  // A constructor that is overloaded, or has type parameters, is left alone.
  if (!type || !type->has<semantics::DerivedTypeDetails>() || !type->scope() ||
      type->scope()->IsParameterizedDerivedType())
    return;
  semantics::DerivedTypeSpec specification(type->name(), *type);
  specification.set_scope(*type->scope());
  std::vector<const Symbol *> components;
  for (const Symbol &component :
       semantics::OrderedComponentIterator(specification))
    if (!component.test(Symbol::Flag::ParentComp))
      components.push_back(&component);

  size_t position = 0;
  for (ActualArgSpec &argument : std::get<std::list<ActualArgSpec>>(call.t)) {
    const auto &keyword = std::get<std::optional<Keyword>>(argument.t);
    const Symbol *component =
        keyword ? type->scope()->FindComponent(keyword->v.source)
        : position < components.size() ? components[position++]
                                       : nullptr;
    if (Expr *value = getExpression(argument); value && component)
      spreadIfImpure(context, *value, *component);
  }
}
