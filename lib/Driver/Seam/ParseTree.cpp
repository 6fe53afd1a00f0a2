//===- ParseTree.cpp - Repairs between name resolution and the checks -----===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The linker sends the front end's call of RewriteParseTree here. The repairs
// share one walk, since each walk of a parse tree is slow to build.
//
//===----------------------------------------------------------------------===//

#include "flang/Parser/parse-tree-visitor.h"
#include "flang/Parser/tools.h"
#include "flang/Semantics/semantics.h"
#include "flang/Semantics/symbol.h"
#include "flang/Support/Flags.h"
#include "spruce/Driver/Offload.h"
#include "spruce/OpenMP/LoopIndices.h"

namespace Fortran::evaluate {
Expr<SomeType>
Parenthesize(Expr<SomeType> &&); // NOLINT(readability-identifier-naming)
} // namespace Fortran::evaluate

using namespace Fortran;
using namespace Fortran::parser;
using semantics::SemanticsContext;
using semantics::Symbol;

static const Symbol *getCallee(const Call &call) {
  const Name *name =
      std::get_if<Name>(&std::get<ProcedureDesignator>(call.t).u);
  return name && name->symbol ? &name->symbol->GetUltimate() : nullptr;
}

/// A generic name that extends an intrinsic may stand for that too.
static bool mayCall(const Call &call, llvm::ArrayRef<llvm::StringRef> names) {
  const Symbol *callee = getCallee(call);
  return callee &&
         (callee->attrs().test(semantics::Attr::INTRINSIC) ||
          callee->has<semantics::GenericDetails>()) &&
         llvm::is_contained(names, callee->name().ToString());
}

/// The front end folds `real(x)` to `x` if that is REAL already. What should be
/// a value then is a variable, with that variable's lower bounds.
template <typename ExprOrVariable>
static bool isConversion(const ExprOrVariable &operand) {
  const auto *function =
      std::get_if<common::Indirection<FunctionReference>>(&operand.u);
  return function && mayCall(function->value().v,
                             {"cmplx", "dble", "dcmplx", "dfloat", "dreal",
                              "float", "idint", "ifix", "int", "int2", "int8",
                              "logical", "real", "sngl", "uint"});
}

static void keepAsValue(Expr &expression) {
  if (!isConversion(expression))
    return;
  CharBlock source = expression.source;
  Expr enclosed{Expr::Parentheses{std::move(expression)}};
  enclosed.source = source;
  expression = std::move(enclosed);
}

static void keepArgumentsAsValues(Call &call) {
  // Parentheses would only hinder in subscripts, and in other intrinsics.
  if (const Symbol *callee = getCallee(call);
      callee && (callee->has<semantics::ObjectEntityDetails>() ||
                 (callee->attrs().test(semantics::Attr::INTRINSIC) &&
                  !mayCall(call, {"lbound", "ubound"}))))
    return;
  for (ActualArgSpec &argument : std::get<std::list<ActualArgSpec>>(call.t))
    if (auto *expression = std::get_if<common::Indirection<Expr>>(
            &std::get<ActualArg>(argument.t).u))
      keepAsValue(expression->value());
}

/// Name resolution has analyzed a selector, and left the result in the symbol.
static void keepSelectorAsValue(const Association &association) {
  Symbol *name = std::get<Name>(association.t).symbol;
  auto *details =
      name ? name->detailsIf<semantics::AssocEntityDetails>() : nullptr;
  if (!details || !details->expr() ||
      !std::visit([](const auto &selector) { return isConversion(selector); },
                  std::get<Selector>(association.t).u))
    return;
  auto &selector = const_cast<semantics::SomeExpr &>(*details->expr());
  selector = evaluate::Parenthesize(std::move(selector));
}

static void notePrivateIndices(SemanticsContext &context,
                               const OmpBeginLoopDirective &directive) {
  auto leaves = llvm::omp::getLeafConstructsOrSelf(directive.DirId());
  if (leaves.back() != llvm::omp::OMPD_loop)
    return;
  // Combined with TARGET, an index is the region's own, and nothing follows.
  bool areAllPrivate = leaves.front() == llvm::omp::OMPD_target;
  auto range =
      context.allCookedSources().GetSourcePositionRange(directive.source);
  if (!range)
    return;
  for (const auto &[name, symbol] : context.FindScope(directive.source))
    if (symbol->test(Symbol::Flag::OmpPrivate) &&
        (areAllPrivate || symbol->test(Symbol::Flag::OmpExplicit)))
      spruce::getOpenMPJob().privateIndices.push_back(
          spruce::openmp::identifyIndex(
              *range->first.path, range->first.line,
              symbol->GetUltimate().name().ToString()));
}

namespace {
struct Repairer {
  explicit Repairer(SemanticsContext &context) : context(context) {}

  using Operator = DefinedOperator::IntrinsicOperator;

  static Operator *getMinus(OmpReductionIdentifier &identifier) {
    auto *defined = std::get_if<DefinedOperator>(&identifier.u);
    auto *intrinsic = defined ? std::get_if<Operator>(&defined->u) : nullptr;
    return intrinsic && *intrinsic == Operator::Subtract ? intrinsic : nullptr;
  }

  // NOLINTBEGIN(readability-identifier-naming)
  template <typename Node>
  bool Pre(Node &) {
    return true;
  }
  template <typename Node>
  void Post(Node &) {}

  void Post(Call &call) { keepArgumentsAsValues(call); }
  void Post(Association &association) { keepSelectorAsValue(association); }
  void Post(AllocOpt::Mold &mold) { keepAsValue(mold.v.value()); }
  void Post(AllocOpt::Source &source) { keepAsValue(source.v.value()); }
  void Post(AssignmentStmt &assignment) {
    // Only a whole allocatable array takes the bounds of the right side.
    auto &[variable, value] = assignment.t;
    const Symbol *left = GetLastName(variable).symbol;
    if (left &&
        left->GetUltimate().attrs().test(semantics::Attr::ALLOCATABLE) &&
        (Unwrap<Name>(variable) || Unwrap<StructureComponent>(variable)) &&
        left->Rank() > 0)
      keepAsValue(value);
  }

  void Post(OmpBeginLoopDirective &directive) {
    notePrivateIndices(context, directive);
  }
  void Post(OmpReductionIdentifier &identifier) {
    if (Operator *minus = getMinus(identifier))
      minusReductions.push_back(minus);
  }
  void Post(OmpReductionSpecifier &declaration) {
    if (getMinus(std::get<OmpReductionIdentifier>(declaration.t)))
      declaresMinus = true;
  }
  // NOLINTEND(readability-identifier-naming)

  SemanticsContext &context;
  std::vector<Operator *> minusReductions;
  bool declaresMinus = false;
};
} // namespace

using Rewrite = bool(SemanticsContext &, Program &);
Rewrite flangsRewrite asm("__real_" SPRUCE_REWRITE);
Rewrite adaptedRewrite asm("__wrap_" SPRUCE_REWRITE);

bool adaptedRewrite(SemanticsContext &context, Program &program) {
  // This makes lowering accept PRIVATE and FIRSTPRIVATE on TARGET. Set any
  // earlier, it makes strings and some mapped scalars FIRSTPRIVATE.
  if (spruce::getOpenMPJob().isEnabled)
    enableDelayedPrivatizationStaging = true;
  Repairer repairer(context);
  Walk(program, repairer);
  // OpenMP 5.2 deprecates the reduction with `-`, and the front end then
  // refuses it. It has always meant the same as `+`, unless a program declares
  // its own.
  if (!repairer.declaresMinus)
    for (Repairer::Operator *minus : repairer.minusReductions)
      *minus = Repairer::Operator::Add;
  return flangsRewrite(context, program);
}
