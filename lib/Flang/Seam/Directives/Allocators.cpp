//===- Allocators.cpp - Lower the uses of allocators, and SCOPE -----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Allocators.h"
#include "../Walk/Nodes.h"
#include "../Wrap.h"
#include "flang/Lower/PFTBuilder.h"
#include "flang/Lower/StatementContext.h"
#include "flang/Optimizer/Builder/FIRBuilder.h"
#include "flang/Parser/openmp-utils.h"
#include "flang/Semantics/openmp-utils.h"
#include "mlir/Dialect/OpenMP/OpenMPDialect.h"
#include "spruce/OpenMP/Requests.h"

// This file starts its unit, and that header cannot follow a using-directive.
#include "flang/Lower/OpenMP/Clauses.h"

using namespace Fortran;
using namespace spruce;
using namespace spruce::seam;
using parser::OmpClause;

namespace {
/// A directive or a clause that gives variables an allocator.
struct AllocatorUse {
  openmp::Placement placement;
  llvm::SmallVector<const Symbol *> variables;
};
} // namespace

template <typename Node>
static mlir::Value lowerInteger(lower::AbstractConverter &converter,
                                const Node &node) {
  lower::StatementContext statement;
  return fir::getBase(converter.genExprValue(
      *getTyped(parser::UnwrapRef<parser::Expr>(node)), statement));
}

static AllocatorUse
readAllocate(lower::AbstractConverter &converter,
             const parser::OmpDirectiveSpecification &text) {
  AllocatorUse use;
  for (const OmpClause &clause : text.Clauses().v) {
    if (const auto *allocator = std::get_if<OmpClause::Allocator>(&clause.u))
      use.placement.allocator = lowerInteger(converter, allocator->v);
    if (const auto *align = std::get_if<OmpClause::Align>(&clause.u))
      use.placement.alignment = lowerInteger(converter, align->v.v);
  }
  for (const parser::OmpArgument &argument : text.Arguments().v)
    if (const Symbol *symbol = semantics::omp::GetArgumentSymbol(argument))
      use.variables.push_back(&symbol->GetUltimate());
  return use;
}

static AllocatorUse readAllocate(lower::AbstractConverter &converter,
                                 const parser::OmpAllocateClause &clause) {
  AllocatorUse use;
  if (const auto &modifiers = std::get<0>(clause.t))
    for (const auto &modifier : *modifiers)
      (std::holds_alternative<parser::OmpAlignModifier>(modifier.u)
           ? use.placement.alignment
           : use.placement.allocator) =
          std::visit([&](auto &one) { return lowerInteger(converter, one.v); },
                     modifier.u);
  for (const parser::OmpObject &object : std::get<1>(clause.t).v)
    if (const Symbol *symbol = semantics::omp::GetObjectSymbol(object))
      use.variables.push_back(&symbol->GetUltimate());
  return use;
}

/// Removes the clauses of one kind, and shows each to `visit` first.
template <typename Kind, typename Visit>
static void takeClauses(const parser::OmpDirectiveSpecification &directive,
                        Visit visit) {
  const_cast<parser::OmpClauseList &>(directive.Clauses())
      .v.remove_if([&](const OmpClause &clause) {
        const auto *found = std::get_if<Kind>(&clause.u);
        if (found)
          visit(*found);
        return found != nullptr;
      });
}

/// Lowers the ALLOCATE statement, which may be under more directives.
static void lowerStatementOf(lower::AbstractConverter &converter,
                             lower::pft::Evaluation &evaluation,
                             llvm::ArrayRef<AllocatorUse> uses) {
  for (lower::pft::Evaluation &inner : evaluation.getNestedEvaluations()) {
    if (inner.isA<parser::OpenMPConstruct>()) {
      lowerStatementOf(converter, inner, uses);
      continue;
    }
    converter.genEval(inner);
    const auto *statement = inner.getIf<parser::AllocateStmt>();
    if (!statement)
      continue;
    for (const parser::Allocation &allocation : std::get<1>(statement->t)) {
      const auto &object = std::get<parser::AllocateObject>(allocation.t);
      const Symbol *symbol = &parser::GetLastName(object).symbol->GetUltimate();
      const AllocatorUse *use = llvm::find_if(uses, [&](const auto &one) {
        return llvm::is_contained(one.variables, symbol);
      });
      if (use == uses.end())
        use = llvm::find_if(
            uses, [](const auto &one) { return one.variables.empty(); });
      if (use == uses.end())
        continue;
      mlir::Location loc = converter.getCurrentLocation();
      openmp::requestPlacement(
          converter.getFirOpBuilder(), loc,
          converter.genExprMutableBox(loc, *getTyped(object)).getAddr(),
          use->placement);
    }
  }
}

/// Makes a SCOPE a PARALLEL, and returns whether threads wait at its end.
static bool disguiseScope(const parser::OmpBlockConstruct &scope) {
  bool waits = true;
  auto disguise = [&](const parser::OmpDirectiveSpecification &directive) {
    const_cast<parser::OmpDirectiveName &>(directive.DirName()).v =
        llvm::omp::OMPD_parallel;
    takeClauses<OmpClause::Nowait>(directive, [&](auto &) { waits = false; });
  };
  disguise(scope.BeginDir());
  if (const auto &end = scope.EndDir())
    disguise(*end);
  return waits;
}

static const parser::OmpDirectiveSpecification *
getBeginDirective(const parser::OpenMPConstruct &construct) {
  if (const auto *block = std::get_if<parser::OmpBlockConstruct>(&construct.u))
    return &block->BeginDir();
  if (const auto *loop = std::get_if<parser::OpenMPLoopConstruct>(&construct.u))
    return &loop->BeginDir();
  if (const auto *sections =
          std::get_if<parser::OpenMPSectionsConstruct>(&construct.u))
    return &sections->BeginDir();
  const auto *allocators =
      std::get_if<parser::OpenMPAllocatorsConstruct>(&construct.u);
  return allocators ? &allocators->BeginDir() : nullptr;
}

void seam::lowerWithAllocators(lower::AbstractConverter &converter,
                               lower::pft::Evaluation &evaluation,
                               const parser::OpenMPConstruct &construct,
                               llvm::function_ref<void()> lowerRest) {
  llvm::SmallVector<AllocatorUse, 1> uses;
  if (const auto *allocate =
          std::get_if<parser::OmpAllocateDirective>(&construct.u)) {
    for (const auto *one : parser::omp::SplitOmpAllocate(*allocate).dirs)
      uses.push_back(readAllocate(converter, one->BeginDir()));
    return lowerStatementOf(converter, evaluation, uses);
  }
  const auto *directive = getBeginDirective(construct);
  if (!directive)
    return lowerRest();
  takeClauses<OmpClause::Allocate>(*directive, [&](const auto &clause) {
    uses.push_back(readAllocate(converter, clause.v));
  });
  if (directive->DirId() == llvm::omp::OMPD_allocators)
    return lowerStatementOf(converter, evaluation, uses);
  bool isScope = directive->DirId() == llvm::omp::OMPD_scope;
  bool waits = isScope &&
               disguiseScope(std::get<parser::OmpBlockConstruct>(construct.u));
  if (!isScope && uses.empty())
    return lowerRest();

  fir::FirOpBuilder &builder = converter.getFirOpBuilder();
  mlir::Block::iterator end = builder.getInsertionPoint();
  mlir::Operation *start = fir::UndefOp::create(
      builder, converter.getCurrentLocation(), builder.getIndexType());
  lowerRest();
  for (mlir::Operation &op : llvm::make_range(start->getIterator(), end)) {
    if (isScope && llvm::isa<mlir::omp::ParallelOp>(op))
      op.setAttr(openmp::scopeAttribute, builder.getBoolAttr(waits));
    for (const AllocatorUse &use : uses)
      for (const Symbol *variable : use.variables)
        openmp::placePrivateCopies(&op, converter.mangleName(*variable),
                                   use.placement);
  }
  start->erase();
}

using LowerDeclarative = void(lower::AbstractConverter &, lower::SymMap &,
                              SemanticsContext &, lower::pft::Evaluation &,
                              const parser::OpenMPDeclarativeConstruct &);
SPRUCE_WRAP(LowerDeclarative, flangsLowerDeclarative, lowerDeclarative,
            "_ZN7Fortran5lower29genOpenMPDeclarativeConstructERNS0_"
            "17AbstractConverterERNS0_6SymMapERNS_9semantics16SemanticsContextE"
            "RNS0_3pft10EvaluationERKNS_6parser26OpenMPDeclarativeConstructE");

void lowerDeclarative(lower::AbstractConverter &converter,
                      lower::SymMap &symbols, SemanticsContext &context,
                      lower::pft::Evaluation &evaluation,
                      const parser::OpenMPDeclarativeConstruct &construct) {
  // Calls get their variants once the whole file is lowered, and a reduction
  // is lowered where a clause names it.
  if (std::holds_alternative<parser::OmpDeclareVariantDirective>(construct.u) ||
      std::holds_alternative<parser::OpenMPDeclareReductionConstruct>(
          construct.u))
    return;
  const auto *allocate =
      std::get_if<parser::OmpAllocateDirective>(&construct.u);
  if (!allocate)
    return flangsLowerDeclarative(converter, symbols, context, evaluation,
                                  construct);
  AllocatorUse use = readAllocate(converter, allocate->BeginDir());
  mlir::Location loc = converter.genLocation(allocate->BeginDir().source);
  fir::FirOpBuilder &builder = converter.getFirOpBuilder();
  for (const Symbol *variable : use.variables) {
    if (auto global = builder.getNamedGlobal(converter.mangleName(*variable)))
      openmp::placeGlobal(global, loc, use.placement);
    else if (mlir::Value address = converter.getSymbolAddress(*variable))
      openmp::requestPlacement(builder, loc, address, use.placement);
  }
}
