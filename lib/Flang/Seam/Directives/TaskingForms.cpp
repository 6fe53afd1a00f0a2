//===- TaskingForms.cpp - TASKLOOP SIMD, and IN_REDUCTION on TARGET -------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Lowering has neither. Each is respelled just before it is lowered, so that
// the front end has checked it as it was written.
//
//===----------------------------------------------------------------------===//

#include "../Walk/Nodes.h"
#include "Reductions.h"
#include "flang/Lower/StatementContext.h"
#include "flang/Parser/openmp-utils.h"
#include "flang/Parser/tools.h"
#include "spruce/Reductions/Clauses.h"

using namespace Fortran;
using namespace Fortran::parser;
using namespace spruce::seam;
using llvm::omp::Directive;

static std::list<OmpClause> &
editClauses(const OmpDirectiveSpecification &directive) {
  auto &list = const_cast<std::optional<OmpClauseList> &>(
      std::get<std::optional<OmpClauseList>>(directive.t));
  if (!list)
    list.emplace(std::list<OmpClause>());
  return list->v;
}

template <typename... Kinds>
static void dropClauses(const OmpDirectiveSpecification &directive) {
  editClauses(directive).remove_if([](const OmpClause &clause) {
    return (std::holds_alternative<Kinds>(clause.u) || ...);
  });
}

static Symbol *getListedSymbol(const OmpObject &object) {
  const auto *designator = std::get_if<Designator>(&object.u);
  return designator ? GetLastName(*designator).symbol
                    : Unwrap<Name>(object)->symbol;
}

static bool isNamedBy(const OmpObject &object, const Symbol &symbol) {
  return &getListedSymbol(object)->GetUltimate() == &symbol.GetUltimate();
}

/// The region maps the copy of the thread that meets it. So it is not deferred:
/// that thread's other tasks change the same copy.
template <typename Construct>
static void mapTaskCopies(lower::AbstractConverter &converter,
                          SemanticsContext &context, const Construct &target) {
  std::list<OmpClause> &clauses = editClauses(target.BeginDir());
  for (OmpClause &clause : clauses) {
    auto *reduction = std::get_if<OmpClause::InReduction>(&clause.u);
    if (!reduction)
      continue;
    OmpObjectList items = std::move(std::get<OmpObjectList>(reduction->v.t));
    for (const OmpObject &item : items.v) {
      bindTaskCopy(converter, context, item);
      for (OmpClause &other : clauses)
        if (auto *map = std::get_if<OmpClause::Map>(&other.u))
          std::get<OmpObjectList>(map->v.t).v.remove_if(
              [&](const OmpObject &mapped) {
                return isNamedBy(mapped, *getListedSymbol(item));
              });
    }
    std::list<OmpMapClause::Modifier> modifiers;
    modifiers.emplace_back(
        OmpMapTypeModifier(OmpMapTypeModifier::Value::Always));
    modifiers.emplace_back(OmpMapType(OmpMapType::Value::Tofrom));
    clause.u = OmpClause::Map(OmpMapClause(std::optional(std::move(modifiers)),
                                           std::move(items), true));
  }
  dropClauses<OmpClause::Nowait>(target.BeginDir());
  if (target.EndDir())
    dropClauses<OmpClause::Nowait>(*target.EndDir());
}

template <typename Construct>
static bool isReducingTarget(const Construct *construct) {
  return construct &&
         llvm::omp::getLeafConstructsOrSelf(construct->BeginDir().DirId())[0] ==
             Directive::OMPD_target &&
         llvm::any_of(
             construct->BeginDir().Clauses().v, [](const OmpClause &clause) {
               return clause.Id() == llvm::omp::Clause::OMPC_in_reduction;
             });
}

namespace {
/// Makes a TASKLOOP SIMD a TASKLOOP. What is left of SIMD is that the indices
/// and the LINEAR variables are LASTPRIVATE, and that the latter take steps.
class SimdRemover {
public:
  SimdRemover(lower::AbstractConverter &converter,
              const OpenMPLoopConstruct &loop)
      : converter(converter), loop(loop),
        clauses(editClauses(loop.BeginDir())) {}

  void run(SemanticsContext &context, llvm::function_ref<void()> lower) {
    auto &name = const_cast<OmpDirectiveName &>(loop.BeginDir().DirName());
    name.v = llvm::omp::getCompoundConstruct(
        llvm::omp::getLeafConstructs(name.v).drop_back());
    int64_t depth = 1;
    for (OmpClause &clause : clauses) {
      if (auto *linear = std::get_if<OmpClause::Linear>(&clause.u))
        takeLinear(linear->v);
      if (auto *collapse = std::get_if<OmpClause::Collapse>(&clause.u))
        depth = getConstant(context, getTyped(collapse->v)).value_or(1);
    }
    // The rest of SIMD's clauses are hints, and LLVM vectorizes what it can.
    dropClauses<OmpClause::Aligned, OmpClause::Linear, OmpClause::Nontemporal,
                OmpClause::Order, OmpClause::Safelen, OmpClause::Simdlen>(
        loop.BeginDir());
    clauses.remove_if(isConditionOfSimd);
    takeIndices(depth);
    if (!lastValues.empty())
      clauses
          .emplace_back(OmpClause::Lastprivate(OmpLastprivateClause(
              std::optional<std::list<OmpLastprivateClause::Modifier>>(),
              OmpObjectList(std::move(lastValues)))))
          .source = name.source;

    fir::FirOpBuilder &builder = converter.getFirOpBuilder();
    mlir::Operation *mark = mlir::arith::ConstantIndexOp::create(
        builder, converter.getCurrentLocation(), 0);
    lower();
    mlir::omp::TaskloopOp lowered;
    for (mlir::Operation *op = mark; op && !lowered; op = op->getNextNode())
      op->walk([&](mlir::omp::TaskloopOp each) { lowered = each; });
    for (auto [variable, step] : steps)
      spruce::openmp::makeLinear(lowered, converter.mangleName(*variable),
                                 step);
  }

private:
  static bool isConditionOfSimd(const OmpClause &clause) {
    const auto *condition = std::get_if<OmpClause::If>(&clause.u);
    if (!condition || !std::get<0>(condition->v.t))
      return false;
    return std::get<0>(std::get<0>(condition->v.t)->front().u).v ==
           Directive::OMPD_simd;
  }

  void keepLastValue(const Name &variable) {
    variable.symbol->set(Symbol::Flag::OmpLinear, false);
    variable.symbol->set(Symbol::Flag::OmpLastPrivate);
    lastValues.emplace_back(Name(variable));
  }

  mlir::Value evaluateStep(const OmpLinearClause &clause) {
    lower::StatementContext cleanups;
    if (const auto &modifiers = std::get<1>(clause.t))
      for (const OmpLinearClause::Modifier &modifier : *modifiers)
        if (const Expr *step = Unwrap<Expr>(modifier.u))
          return fir::getBase(
              converter.genExprValue(*getTyped(*step), cleanups));
    return mlir::arith::ConstantIndexOp::create(
        converter.getFirOpBuilder(), converter.getCurrentLocation(), 1);
  }

  void takeLinear(const OmpLinearClause &clause) {
    mlir::Value step = evaluateStep(clause);
    for (const OmpObject &object : std::get<OmpObjectList>(clause.t).v) {
      const Name &variable = *Unwrap<Name>(object);
      keepLastValue(variable);
      steps.insert({&variable.symbol->GetUltimate(), step});
    }
  }

  bool isPrivatized(const Symbol &index) {
    return llvm::any_of(clauses, [&](const OmpClause &clause) {
      return (clause.Id() == llvm::omp::Clause::OMPC_private ||
              clause.Id() == llvm::omp::Clause::OMPC_lastprivate) &&
             llvm::any_of(omp::GetOmpObjectList(clause)->v,
                          [&](const OmpObject &object) {
                            return isNamedBy(object, index);
                          });
    });
  }

  void takeIndices(int64_t depth) {
    for (const DoConstruct *level = loop.GetNestedLoop();
         level && level->IsDoNormal() && depth-- > 0;) {
      const Name &index = *Unwrap<Name>(
          std::get<LoopControl::Bounds>(level->GetLoopControl()->u).name);
      if (!steps.erase(&index.symbol->GetUltimate()) &&
          !isPrivatized(*index.symbol))
        keepLastValue(index);
      const Block &body = std::get<Block>(level->t);
      level = body.empty() ? nullptr : Unwrap<DoConstruct>(body.front());
    }
  }

  lower::AbstractConverter &converter;
  const OpenMPLoopConstruct &loop;
  std::list<OmpClause> &clauses;
  std::list<OmpObject> lastValues;
  llvm::MapVector<const Symbol *, mlir::Value> steps;
};
} // namespace

void spruce::seam::lowerTaskingForms(lower::AbstractConverter &converter,
                                     SemanticsContext &context,
                                     const OpenMPConstruct &construct,
                                     llvm::function_ref<void()> lower) {
  const auto *loop = std::get_if<OpenMPLoopConstruct>(&construct.u);
  const auto *block = std::get_if<OmpBlockConstruct>(&construct.u);
  if (loop && llvm::omp::getLeafConstructsOrSelf(loop->BeginDir().DirId())
                      .take_back(2) == llvm::ArrayRef({Directive::OMPD_taskloop,
                                                       Directive::OMPD_simd}))
    return SimdRemover(converter, *loop).run(context, lower);
  if (!isReducingTarget(loop) && !isReducingTarget(block))
    return lower();
  lower::SymMapScope copies(converter.getSymbolMap());
  if (loop)
    mapTaskCopies(converter, context, *loop);
  else
    mapTaskCopies(converter, context, *block);
  lower();
}
