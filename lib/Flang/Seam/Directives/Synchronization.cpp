//===- Synchronization.cpp - Doacross and conditional LASTPRIVATE ---------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Lowering refuses both. They get here the marks from which the passes of
// lib/OpenMP/Clauses make code. The parser gets help with them and with ATOMIC.
//
//===----------------------------------------------------------------------===//

#include "Synchronization.h"
#include "../Walk/Nodes.h"
#include "../Wrap.h"
#include "flang/Lower/PFTBuilder.h"
#include "flang/Lower/StatementContext.h"
#include "flang/Optimizer/Support/FatalError.h"
#include "flang/Parser/openmp-utils.h"
#include "flang/Parser/parsing.h"
#include "flang/Semantics/openmp-utils.h"
#include "spruce/Support/CodeBuilder.h"
#include "spruce/Synchronization/Marks.h"
#include "llvm/Support/Regex.h"

using namespace Fortran;
using namespace spruce;
using namespace spruce::seam;
using parser::OmpDoacross;

/// Blanks what the parser lacks and does not need: WEAK, which only permits a
/// comparison to fail, and all that follows SOURCE in a DOACROSS clause.
/// Returns whether there is a DOACROSS or a CAPTURE clause.
static bool blankOptionalWords(llvm::StringRef text) {
  static const llvm::Regex weak(
      "^!\\$omp *atomic(([^()]|\\([^()]*\\))*[^ ,(])?([ ,]*weak)"),
      source("^!\\$omp *ordered.*doacross *\\( *source *(: "
             "*(omp_cur_iteration)?)");
  bool isFound = false;
  for (size_t at = 0; (at = text.find("!$omp", at)) != text.npos; ++at) {
    llvm::StringRef line = text.slice(at, text.find('\n', at));
    auto blank = [&](const llvm::Regex &pattern, size_t group) {
      if (llvm::SmallVector<llvm::StringRef> parts; pattern.match(line, &parts))
        std::fill_n(const_cast<char *>(parts[group].data()),
                    parts[group].size(), ' ');
    };
    if (line.contains("compare"))
      blank(weak, 3);
    if (line.contains("doacross"))
      blank(source, 1);
    isFound |= line.contains("doacross") || line.contains("capture");
  }
  return isFound;
}

/// With no END ATOMIC, the parser gives a construct only its first statement.
static void completeCaptures(parser::Block &block) {
  for (auto part = block.begin(); part != block.end(); ++part) {
    auto *any = parser::Unwrap<parser::OpenMPConstruct>(*part);
    auto *atomic =
        any ? std::get_if<parser::OpenMPAtomicConstruct>(&any->u) : nullptr;
    if (!atomic || !atomic->IsCapture() || atomic->EndDir() ||
        std::next(part) == block.end())
      continue;
    auto &body = std::get<parser::Block>(atomic->t);
    if (body.size() != 1 || parser::omp::IsStrictlyStructuredBlock(body))
      continue;
    const auto *choice = parser::Unwrap<parser::IfConstruct>(body.front());
    if (!choice ||
        !std::get<std::optional<parser::IfConstruct::ElseBlock>>(choice->t))
      body.splice(body.end(), block, std::next(part));
  }
}

namespace {
/// The DOACROSS clauses that name no index.
struct ImpliedIterations {
  bool waitsForPrevious = false, isSource = false;
};
} // namespace

/// By the start of their directive.
static llvm::DenseMap<const char *, ImpliedIterations> impliedIterations;

static bool isPreviousIteration(const OmpDoacross::Sink &sink) {
  const auto &[name, offset] = sink.v.v.front().t;
  if (sink.v.v.size() != 1 || name.source != "omp_cur_iteration" || !offset)
    return false;
  const auto &[sign, amount] = offset->t;
  using Operator = parser::DefinedOperator::IntrinsicOperator;
  const auto *intrinsic = std::get_if<Operator>(&sign.u);
  return intrinsic && *intrinsic == Operator::Subtract &&
         toText(parser::UnwrapRef<parser::Expr>(amount).source).trim() == "1";
}

/// Semantic analysis takes omp_cur_iteration for a variable, and wants a number
/// in the loop's ORDERED clause. So such clauses leave the tree.
static void
takeImpliedIterations(parser::OpenMPSimpleStandaloneConstruct &construct) {
  auto &clauses = std::get<std::optional<parser::OmpClauseList>>(construct.v.t);
  if (construct.v.DirId() != llvm::omp::OMPD_ordered || !clauses)
    return;
  ImpliedIterations &implied = impliedIterations[construct.v.source.begin()];
  clauses->v.remove_if([&](const parser::OmpClause &clause) {
    const auto *doacross = std::get_if<parser::OmpClause::Doacross>(&clause.u);
    if (!doacross)
      return false;
    const auto *sink = std::get_if<OmpDoacross::Sink>(&doacross->v.v.u);
    if (sink && !isPreviousIteration(*sink))
      return false;
    (sink ? implied.waitsForPrevious : implied.isSource) = true;
    return true;
  });
}

using ParseProgram = void(parser::Parsing &, llvm::raw_ostream &);
SPRUCE_WRAP(ParseProgram, flangsParse, parseAndComplete,
            "_ZN7Fortran6parser7Parsing5ParseERN4llvm11raw_ostreamE");

void parseAndComplete(parser::Parsing &parsing, llvm::raw_ostream &log) {
  bool needsWalk = blankOptionalWords(toText(parsing.cooked().AsCharBlock()));
  flangsParse(parsing, log);
  if (!needsWalk || !parsing.parseTree())
    return;
  Walker walker;
  walker.after<parser::OpenMPSimpleStandaloneConstruct>(takeImpliedIterations);
  walker.before<parser::Block>(completeCaptures);
  walker.walk(*parsing.parseTree());
}

using DoBounds = parser::LoopControl::Bounds;

/// The first `count` loops of the loop construct around `evaluation`, or fewer
/// if it is not in them all.
static llvm::SmallVector<const DoBounds *>
getOrderedLoops(lower::pft::Evaluation &evaluation, size_t count) {
  llvm::SmallVector<const DoBounds *> loops;
  for (auto *outer = evaluation.parentConstruct;
       outer && !outer->isA<parser::OpenMPConstruct>();
       outer = outer->parentConstruct)
    if (const auto *loop = outer->getIf<parser::DoConstruct>())
      loops.insert(loops.begin(),
                   loop->IsDoNormal()
                       ? &std::get<DoBounds>(loop->GetLoopControl()->u)
                       : nullptr);
  loops.truncate(std::min(loops.size(), count));
  llvm::erase(loops, nullptr);
  return loops;
}

namespace {
class DoacrossLowering {
public:
  DoacrossLowering(lower::AbstractConverter &converter, mlir::Location loc,
                   llvm::ArrayRef<const DoBounds *> loops, size_t collapsed)
      : converter(converter), builder(converter.getFirOpBuilder()), loc(loc),
        loops(loops) {
    for (const DoBounds *loop : loops.drop_front(collapsed))
      innerBounds.append(
          {evaluate(*getTyped(loop->lower)), evaluate(*getTyped(loop->upper)),
           loop->step
               ? evaluate(*getTyped(*loop->step))
               : builder.createIntegerConstant(loc, builder.getI64Type(), 1)});
  }

  /// Names the current iteration, moved by the offsets of `sink`, if any.
  mlir::omp::OrderedOp emit(mlir::omp::ClauseDepend kind,
                            const OmpDoacross::Sink *sink = nullptr) {
    Values operands;
    for (const DoBounds *loop : loops)
      operands.push_back(
          evaluate(*evaluate::AsGenericExpr(*loop->name.thing.symbol)));
    if (sink)
      for (auto [index, iteration] : llvm::zip(operands, sink->v.v))
        if (const auto &offset = std::get<1>(iteration.t))
          index = move(index, *offset);
    operands.append(innerBounds);
    return mlir::omp::OrderedOp::create(
        builder, loc, builder.getAttr<mlir::omp::ClauseDependAttr>(kind),
        builder.getI64IntegerAttr(loops.size()), operands);
  }

private:
  mlir::Value evaluate(const SomeExpr &value) {
    return builder.createConvert(
        loc, builder.getI64Type(),
        fir::getBase(converter.genExprValue(value, statement, &loc)));
  }

  mlir::Value move(mlir::Value index,
                   const parser::OmpIterationOffset &offset) {
    using Operator = parser::DefinedOperator::IntrinsicOperator;
    const auto &[sign, amount] = offset.t;
    mlir::Value distance = evaluate(*getTyped(amount));
    if (std::get<Operator>(sign.u) == Operator::Subtract)
      return mlir::arith::SubIOp::create(builder, loc, index, distance);
    return mlir::arith::AddIOp::create(builder, loc, index, distance);
  }

  lower::AbstractConverter &converter;
  fir::FirOpBuilder &builder;
  mlir::Location loc;
  llvm::ArrayRef<const DoBounds *> loops;
  lower::StatementContext statement;
  Values innerBounds;
};
} // namespace

/// Returns false if `construct` is no ORDERED without a block.
static bool lowerDoacross(lower::AbstractConverter &converter,
                          lower::pft::Evaluation &evaluation,
                          const parser::OpenMPConstruct &construct) {
  namespace omp = mlir::omp;
  const auto *standalone =
      std::get_if<parser::OpenMPStandaloneConstruct>(&construct.u);
  const auto *simple =
      standalone
          ? std::get_if<parser::OpenMPSimpleStandaloneConstruct>(&standalone->u)
          : nullptr;
  if (!simple || simple->v.DirId() != llvm::omp::OMPD_ordered)
    return false;
  mlir::Location loc = converter.genLocation(simple->v.source);
  mlir::Operation *nest = converter.getFirOpBuilder().getBlock()->getParentOp();
  while (nest && !isConstruct(nest))
    nest = nest->getParentOp();
  auto loop = llvm::isa_and_present<omp::LoopNestOp>(nest)
                  ? llvm::dyn_cast<omp::WsloopOp>(nest->getParentOp())
                  : nullptr;
  size_t collapsed = loop ? nest->getRegion(0).getNumArguments() : 0;
  size_t count =
      loop ? std::max<size_t>(loop.getOrdered().value_or(0), collapsed) : 0;
  auto loops = getOrderedLoops(evaluation, count);
  if (!loop || !loop.getOrdered() || loops.size() != count)
    fir::emitFatalError(
        loc,
        "an ORDERED directive with a dependence must be directly in "
        "all the loops of a DO with the ORDERED clause",
        /*genCrashDiag=*/false);
  loop.setOrdered(count);

  DoacrossLowering lowering(converter, loc, loops, collapsed);
  ImpliedIterations implied =
      impliedIterations.lookup(simple->v.source.begin());
  for (const parser::OmpClause &clause : simple->v.Clauses().v) {
    const OmpDoacross *dependence = nullptr;
    if (const auto *depend = std::get_if<parser::OmpClause::Depend>(&clause.u))
      dependence = std::get_if<OmpDoacross>(&depend->v.u);
    else if (const auto *doacross =
                 std::get_if<parser::OmpClause::Doacross>(&clause.u))
      dependence = &doacross->v.v;
    if (!dependence)
      continue;
    if (const auto *sink = std::get_if<OmpDoacross::Sink>(&dependence->u))
      lowering.emit(omp::ClauseDepend::dependsink, sink);
    else
      implied.isSource = true;
  }
  if (implied.waitsForPrevious)
    lowering.emit(omp::ClauseDepend::dependsink)
        ->setAttr(openmp::previousIterationAttribute,
                  mlir::UnitAttr::get(loc.getContext()));
  if (implied.isSource)
    lowering.emit(omp::ClauseDepend::dependsource);
  return true;
}

/// Lowering calls this to refuse the CONDITIONAL modifier.
using RefuseModifier = void(const void *clause, mlir::Location);
SPRUCE_WRAP(RefuseModifier, flangsRefuseModifier, acceptModifier,
            "_ZN7Fortran5lower3omp31lastprivateModifierNotSupportedERKN4tomp6cl"
            "ause12LastprivateTINS_8evaluate11DynamicTypeENS1_"
            "12IdTyTemplateINS5_4ExprINS5_8SomeTypeEEEEESA_EEN4mlir8LocationE");

void acceptModifier(const void *, mlir::Location) {}

/// The unique names of the variables with that modifier.
static llvm::SmallVector<mlir::Attribute>
getConditionalNames(lower::AbstractConverter &converter,
                    const parser::OmpDirectiveSpecification &directive) {
  llvm::SmallVector<mlir::Attribute> names;
  auto add = [&](const Symbol &variable) {
    names.push_back(converter.getFirOpBuilder().getStringAttr(
        converter.mangleName(variable.GetUltimate())));
  };
  for (const parser::OmpClause &clause : directive.Clauses().v) {
    const auto *last = std::get_if<parser::OmpClause::Lastprivate>(&clause.u);
    if (!last || !std::get<0>(last->v.t))
      continue;
    for (const parser::OmpObject &object : std::get<1>(last->v.t).v) {
      const Symbol &symbol = *semantics::omp::GetObjectSymbol(object);
      if (const auto *block = symbol.detailsIf<semantics::CommonBlockDetails>())
        for (const semantics::MutableSymbolRef &member : block->objects())
          add(*member);
      else
        add(symbol);
    }
  }
  return names;
}

/// The directive of a construct that may have a LASTPRIVATE clause, or null.
static const parser::OmpDirectiveSpecification *
getLoopOrSections(const parser::OpenMPConstruct &construct) {
  if (const auto *loop = std::get_if<parser::OpenMPLoopConstruct>(&construct.u))
    return &loop->BeginDir();
  const auto *sections =
      std::get_if<parser::OpenMPSectionsConstruct>(&construct.u);
  return sections ? &sections->BeginDir() : nullptr;
}

/// Lowering has put the construct just before `end`, as if it had no modifier.
static void markConditional(mlir::OpBuilder::InsertPoint end,
                            mlir::ArrayAttr names) {
  mlir::Operation *made = nullptr;
  for (mlir::Operation &op :
       llvm::make_range(end.getBlock()->begin(), end.getPoint()))
    if (isConstruct(&op) && op.getNumRegions() != 0)
      made = &op;
  made->walk<mlir::WalkOrder::PreOrder>([&](mlir::Operation *op) {
    if (!llvm::isa<mlir::omp::LoopNestOp, mlir::omp::SectionsOp>(op))
      return mlir::WalkResult::advance();
    op->setAttr(openmp::conditionalAttribute, names);
    return mlir::WalkResult::interrupt();
  });
}

void seam::lowerSynchronization(lower::AbstractConverter &converter,
                                lower::pft::Evaluation &evaluation,
                                const parser::OpenMPConstruct &construct,
                                llvm::function_ref<void()> lower) {
  if (lowerDoacross(converter, evaluation, construct))
    return;
  const auto *directive = getLoopOrSections(construct);
  if (!directive)
    return lower();
  auto names = getConditionalNames(converter, *directive);
  if (names.empty())
    return lower();
  for (llvm::omp::Directive leaf :
       llvm::omp::getLeafConstructsOrSelf(directive->DirId()))
    if (leaf == llvm::omp::OMPD_distribute ||
        leaf == llvm::omp::OMPD_taskloop || leaf == llvm::omp::OMPD_loop)
      fir::emitFatalError(converter.genLocation(directive->source),
                          "LASTPRIVATE(CONDITIONAL:) is supported only on DO, "
                          "SIMD and SECTIONS",
                          /*genCrashDiag=*/false);
  fir::FirOpBuilder &builder = converter.getFirOpBuilder();
  auto end = builder.saveInsertionPoint();
  lower();
  markConditional(end, builder.getArrayAttr(names));
}
