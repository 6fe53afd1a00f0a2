//===- ReductionClauses.cpp - Lowering of the reduction clauses -----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// These stand in for ClauseProcessor's routines, which take a section for its
// whole array, and know few declared reductions and no TASK modifier. The
// statements of a DECLARE REDUCTION become two procedures in each file that has
// a clause for them.
//
//===----------------------------------------------------------------------===//

#include "../Walk/Nodes.h"
#include "../Wrap.h"
#include "Reductions.h"
#include "flang/Lower/Allocatable.h"
#include "flang/Lower/ConvertCall.h"
#include "flang/Lower/ConvertExprToHLFIR.h"
#include "flang/Lower/ConvertVariable.h"
#include "flang/Lower/StatementContext.h"
#include "flang/Lower/Support/ReductionProcessor.h"
#include "mlir/Transforms/RegionUtils.h"
#include "spruce/Analysis/OwnedParts.h"
#include "spruce/Reductions/Clauses.h"

using namespace Fortran;
using namespace spruce;
using namespace spruce::seam;
using lower::AbstractConverter;
using lower::omp::ReductionProcessor;
namespace clause = lower::omp::clause;

/// Lowering has no way to go on after an error.
[[noreturn]] static void refuseClause(mlir::Location loc,
                                      const llvm::Twine &text) {
  mlir::emitError(loc, text);
  std::exit(1);
}

/// The members of ClauseProcessor, which has no installed header.
struct ClauseSource {
  AbstractConverter &converter;
  SemanticsContext &context;
  lower::omp::List<lower::omp::Clause> clauses;
};

namespace {
/// Builds the procedure for a combiner or an initializer.
class SpecialProcedure {
public:
  /// Its arguments are scalars of the type of `mold`.
  SpecialProcedure(AbstractConverter &converter, mlir::Location loc,
                   const llvm::Twine &name, const Symbol &mold)
      : converter(converter), builder(converter.getFirOpBuilder()),
        symbols(converter.getSymbolMap()), guard(builder), loc(loc) {
    mlir::Type type = converter.genType(mold);
    auto string = mlir::dyn_cast<fir::CharacterType>(type);
    mlir::Type argument =
        string && string.hasDynamicLen()
            ? fir::BoxCharType::get(type.getContext(), string.getFKind())
            : builder.getRefType(type);
    function = builder.createFunction(
        loc, name.str(), builder.getFunctionType({argument, argument}, {}));
    fir::factory::setInternalLinkage(function);
    builder.setInsertionPointToStart(function.addEntryBlock());
    builder.setInsertionPoint(mlir::func::ReturnOp::create(builder, loc));
    symbols.pushScope();
  }

  hlfir::Entity bind(unsigned position, const Symbol &variable) {
    fir::ExtendedValue value =
        hlfir::translateToExtendedValue(
            loc, builder, hlfir::Entity(function.getArgument(position)))
            .first;
    fir::FortranVariableOpInterface declaration =
        hlfir::genDeclare(loc, builder, value, variable.name().ToString(), {});
    symbols.addVariableDefinition(variable, declaration, /*force=*/true);
    return declaration;
  }

  /// Makes `variable` zero, false or blank.
  void clear(hlfir::Entity variable) {
    if (variable.isCharacter())
      hlfir::AssignOp::create(builder, loc, makeEmptyString(variable),
                              variable);
    else
      fir::StoreOp::create(
          builder, loc,
          fir::ZeroOp::create(builder, loc, variable.getFortranElementType()),
          variable);
  }

  /// A bare expression is the new value of `result`.
  void run(SemanticsContext &context, const parser::OmpStylizedInstance &form,
           hlfir::Entity result) {
    // Nothing has analyzed the statements of a module file.
    evaluate::ExpressionAnalyzer analyzer(context);
    const auto &statement = std::get<1>(form.t).u;
    if (const auto *call = std::get_if<parser::CallStmt>(&statement)) {
      if (!call->typedCall)
        analyzer.Analyze(*call);
      runCall(require(call->typedCall.get()));
    } else if (const auto *source =
                   std::get_if<parser::AssignmentStmt>(&statement)) {
      runAssignment(require(analyzer.Analyze(*source)));
    } else {
      MaybeExpr value = analyzer.Analyze(std::get<2>(statement).value());
      assign(evaluate(require(value ? &*value : nullptr)), result,
             /*reallocates=*/false);
    }
    cleanups.finalizeAndReset();
  }

  mlir::func::FuncOp finish() {
    symbols.popScope();
    mlir::visitUsedValuesDefinedAbove(
        function.getBody(), function.getBody(), [&](mlir::OpOperand *use) {
          if (use->get() != converter.hostAssocTupleValue())
            refuseClause(loc,
                         "the DECLARE REDUCTION of this clause may name no "
                         "variable but its own four");
          builder.setInsertionPoint(use->getOwner());
          auto none = fir::ZeroOp::create(builder, loc, use->get().getType());
          none->setAttr(openmp::noHostAttribute, builder.getUnitAttr());
          use->set(none);
        });
    return function;
  }

private:
  template <typename Node>
  const Node &require(const Node *meaning) {
    if (!meaning)
      refuseClause(loc, "the DECLARE REDUCTION of this clause is not valid");
    return *meaning;
  }

  mlir::Value makeEmptyString(hlfir::Entity mold) {
    auto type = mlir::cast<fir::CharacterType>(mold.getFortranElementType());
    return builder.createTemporary(
        loc, fir::CharacterType::get(type.getContext(), type.getFKind(), 0));
  }

  hlfir::Entity evaluate(const SomeExpr &expression) {
    return lower::convertExprToHLFIR(loc, converter, expression, symbols,
                                     cleanups);
  }

  void assign(hlfir::Entity value, hlfir::Entity variable, bool reallocates) {
    value = hlfir::loadTrivialScalar(
        loc, builder, hlfir::derefPointersAndAllocatables(loc, builder, value));
    bool keepsLength =
        reallocates && fir::isa_char(variable.getFortranElementType()) &&
        !fir::characterWithDynamicLen(variable.getFortranElementType());
    if (!reallocates)
      variable = hlfir::derefPointersAndAllocatables(loc, builder, variable);
    hlfir::AssignOp::create(builder, loc, value, variable, reallocates,
                            keepsLength);
  }

  void runCall(const evaluate::ProcedureRef &call) {
    lower::convertCallToHLFIR(loc, converter, call, std::nullopt, symbols,
                              cleanups);
  }

  void runAssignment(const evaluate::Assignment &assignment) {
    if (const auto *call = std::get_if<evaluate::ProcedureRef>(&assignment.u))
      return runCall(*call);
    hlfir::Entity value = evaluate(assignment.rhs);
    assign(value, evaluate(assignment.lhs),
           lower::isWholeAllocatable(assignment.lhs));
  }

  AbstractConverter &converter;
  fir::FirOpBuilder &builder;
  lower::SymMap &symbols;
  mlir::OpBuilder::InsertionGuard guard;
  mlir::Location loc;
  mlir::func::FuncOp function;
  lower::StatementContext cleanups;
};

/// The lists that the clauses of one kind fill.
struct ReductionLists {
  llvm::SmallVectorImpl<mlir::Value> &variables;
  llvm::SmallVectorImpl<bool> &byReference;
  llvm::SmallVectorImpl<mlir::Attribute> &recipes;
  llvm::SmallVectorImpl<const Symbol *> &symbols;
};
} // namespace

static openmp::DeclaredReduction
lowerDeclaredReduction(ClauseSource &source, mlir::Location loc,
                       const ReductionStatements &statements) {
  static std::map<const void *, openmp::DeclaredReduction> lowered;
  auto [entry, isNew] = lowered.try_emplace(statements.combiner);
  openmp::DeclaredReduction &reduction = entry->second;
  if (!isNew)
    return reduction;
  std::string name = "__spruce_reduction" + std::to_string(lowered.size());
  const Symbol &out = *findSpecialVariable(*statements.combiner, "omp_out");
  {
    SpecialProcedure combiner(source.converter, loc, name, out);
    hlfir::Entity result = combiner.bind(0, out);
    combiner.bind(1, *findSpecialVariable(*statements.combiner, "omp_in"));
    combiner.run(source.context, *statements.combiner, result);
    reduction.combiner = combiner.finish();
    reduction.needsDestroying = ownsStorage(result.getFortranElementType()) ||
                                semantics::IsFinalizable(out);
  }
  const parser::OmpStylizedInstance *given = statements.initializer;
  const Symbol &own = given ? *findSpecialVariable(*given, "omp_priv") : out;
  SpecialProcedure initializer(source.converter, loc, name + "_start", out);
  hlfir::Entity copy = initializer.bind(0, own);
  if (!given)
    initializer.clear(copy);
  if (lower::hasDefaultInitialization(own))
    lower::defaultInitializeAtRuntime(source.converter, own,
                                      source.converter.getSymbolMap());
  if (given) {
    initializer.bind(1, *findSpecialVariable(*given, "omp_orig"));
    initializer.run(source.context, *given, copy);
  }
  reduction.initializer = initializer.finish();
  return reduction;
}

static mlir::omp::DeclareReductionOp
getRecipe(ClauseSource &source, mlir::Location loc,
          const clause::ReductionOperator &identifier, mlir::Type item) {
  AbstractConverter &converter = source.converter;
  const auto *name = std::get_if<clause::ProcedureDesignator>(&identifier.u);
  if (const ReductionStatements *statements =
          name ? findDeclaredReduction(*name->v.sym()) : nullptr)
    return openmp::getDeclaredRecipe(
        converter.getFirOpBuilder(),
        lowerDeclaredReduction(source, loc, *statements), item);

  using Operator = clause::DefinedOperator;
  auto operation = name ? ReductionProcessor::getReductionType(*name)
                        : ReductionProcessor::getReductionType(
                              std::get<Operator::IntrinsicOperator>(
                                  std::get<Operator>(identifier.u).u));
  auto getForType = [&](mlir::Type type) {
    bool isByReference = !fir::isa_trivial(fir::unwrapRefType(type));
    const fir::KindMapping &kinds = converter.getKindMap();
    std::string symbol =
        name ? ReductionProcessor::getReductionName(
                   toText(ReductionProcessor::getRealName(*name)), kinds, type,
                   isByReference)
             : ReductionProcessor::getReductionName(operation, kinds, type,
                                                    isByReference);
    return ReductionProcessor::createDeclareReduction<
        mlir::omp::DeclareReductionOp>(converter, symbol, operation, type, loc,
                                       isByReference);
  };
  mlir::omp::DeclareReductionOp recipe = getForType(item);
  if (fir::isBoxAddress(item))
    recipe->setAttr(openmp::elementRecipeAttribute,
                    mlir::SymbolRefAttr::get(getForType(fir::ReferenceType::get(
                        hlfir::getFortranElementType(item)))));
  return recipe;
}

/// Whether `object` is an element, or a section with unit strides that may be
/// less than its array.
static bool isPartOfArray(const lower::omp::Object &object) {
  std::optional<evaluate::DataRef> data =
      evaluate::ExtractDataRef(object.ref());
  const auto *array =
      data ? std::get_if<evaluate::ArrayRef>(&data->u) : nullptr;
  if (!array)
    return false;
  bool isPart = false;
  for (const evaluate::Subscript &subscript : array->subscript()) {
    const auto *triplet = std::get_if<evaluate::Triplet>(&subscript.u);
    if (triplet ? evaluate::ToInt64(triplet->stride()) != 1
                : subscript.Rank() != 0)
      return false;
    isPart |= !triplet || triplet->GetLower() || triplet->GetUpper();
  }
  return isPart;
}

static mlir::Value lowerListItem(AbstractConverter &converter,
                                 mlir::Location loc,
                                 const lower::omp::Object &object,
                                 bool takesWhole) {
  fir::FirOpBuilder &builder = converter.getFirOpBuilder();
  const Symbol &symbol = *object.sym();
  if (symbol.owner().IsDerivedType() || semantics::IsPolymorphic(symbol))
    refuseClause(loc, "'" + toText(symbol.name()) +
                          "' in this reduction clause is a component or is "
                          "polymorphic, which is not supported");
  if (takesWhole || !isPartOfArray(object)) {
    mlir::Value variable = converter.getSymbolAddress(symbol);
    if (auto declaration = variable.getDefiningOp<hlfir::DeclareOp>())
      variable = declaration.getBase();
    return openmp::makeListItem(builder, loc, variable);
  }
  lower::StatementContext cleanups;
  hlfir::Entity section = lower::convertExprToHLFIR(
      loc, converter, *object.ref(), converter.getSymbolMap(), cleanups);
  return openmp::makeSectionItem(builder,
                                 section.getDefiningOp<hlfir::DesignateOp>());
}

void seam::bindTaskCopy(AbstractConverter &converter, SemanticsContext &context,
                        const parser::OmpObject &given) {
  fir::FirOpBuilder &builder = converter.getFirOpBuilder();
  mlir::Location loc = converter.getCurrentLocation();
  lower::omp::Object object = lower::omp::makeObject(given, context);
  hlfir::Entity copy(openmp::findTaskCopy(
      builder, loc,
      lowerListItem(converter, loc, object, /*takesWhole=*/false)));
  if (!fir::isAllocatableType(copy.getType()) &&
      !fir::isPointerType(copy.getType()))
    copy = hlfir::derefPointersAndAllocatables(loc, builder, copy);
  converter.bindSymbol(
      *object.sym(), hlfir::translateToExtendedValue(loc, builder, copy).first);
}

template <typename Clause>
static bool lowerReductions(ClauseSource &source, mlir::Location loc,
                            ReductionLists lists) {
  llvm::SmallVector<
      std::pair<const clause::ReductionOperator *, const lower::omp::Object *>>
      items;
  llvm::DenseMap<const Symbol *, int> counts;
  for (const lower::omp::Clause &each : source.clauses)
    if (const auto *given = std::get_if<Clause>(&each.u))
      for (const auto &object : std::get<lower::omp::ObjectList>(given->t)) {
        items.emplace_back(
            &std::get<clause::ReductionOperatorList>(given->t).front(),
            &object);
        ++counts[object.sym()];
      }

  // A name can stand for only one copy, so several parts share a whole one.
  llvm::DenseMap<const Symbol *, mlir::Operation *> recipes;
  for (auto [identifier, object] : items) {
    const Symbol *symbol = object->sym();
    mlir::Value item =
        lowerListItem(source.converter, loc, *object, counts[symbol] > 1);
    auto recipe = getRecipe(source, loc, *identifier, item.getType());
    if (auto [known, isNew] = recipes.try_emplace(symbol, recipe); !isNew) {
      if (known->second != recipe)
        refuseClause(loc, "parts of '" + toText(symbol->name()) +
                              "' are in reduction clauses with different "
                              "operators, which is not supported");
      continue;
    }
    lists.variables.push_back(item);
    lists.byReference.push_back(fir::isa_ref_type(recipe.getType()));
    lists.recipes.push_back(mlir::SymbolRefAttr::get(recipe));
    lists.symbols.push_back(symbol);
  }
  return !items.empty();
}

/// A construct has one modifier for all its items. TASK does no harm to those
/// that lack it.
static mlir::omp::ReductionModifierAttr getModifier(ClauseSource &source,
                                                    mlir::Location loc) {
  using Modifier = clause::Reduction::ReductionModifier;
  std::set<Modifier> modifiers;
  for (const lower::omp::Clause &each : source.clauses)
    if (const auto *given = std::get_if<clause::Reduction>(&each.u))
      modifiers.insert(std::get<0>(given->t).value_or(Modifier::Default));
  bool scans = modifiers.count(Modifier::Inscan);
  if (scans && modifiers.size() > 1)
    refuseClause(loc, "if one REDUCTION clause has INSCAN, all must have it");
  if (!scans && !modifiers.count(Modifier::Task))
    return nullptr;
  return mlir::omp::ReductionModifierAttr::get(
      loc.getContext(), scans ? mlir::omp::ReductionModifier::inscan
                              : mlir::omp::ReductionModifier::task);
}

using ItemSymbols = llvm::SmallVectorImpl<const Symbol *>;
template <typename Result>
using LowerClauses = bool(ClauseSource &, mlir::Location, Result &,
                          ItemSymbols &);
SPRUCE_WRAP(LowerClauses<mlir::omp::ReductionClauseOps>, flangsReduction,
            lowerReduction,
            "_ZNK7Fortran5lower3omp15ClauseProcessor16processReductionEN4mlir8L"
            "ocationERNS3_3omp18ReductionClauseOpsERN4llvm15SmallVectorImplIPKN"
            "S_9semantics6SymbolEEE");
SPRUCE_WRAP(LowerClauses<mlir::omp::InReductionClauseOps>, flangsInReduction,
            lowerInReduction,
            "_ZNK7Fortran5lower3omp15ClauseProcessor18processInReductionEN4mlir"
            "8LocationERNS3_3omp20InReductionClauseOpsERN4llvm15SmallVectorImpl"
            "IPKNS_9semantics6SymbolEEE");
SPRUCE_WRAP(LowerClauses<mlir::omp::TaskReductionClauseOps>,
            flangsTaskReduction, lowerTaskReduction,
            "_ZNK7Fortran5lower3omp15ClauseProcessor20processTaskReductionEN4ml"
            "ir8LocationERNS3_3omp22TaskReductionClauseOpsERN4llvm15SmallVector"
            "ImplIPKNS_9semantics6SymbolEEE");

bool lowerReduction(ClauseSource &source, mlir::Location loc,
                    mlir::omp::ReductionClauseOps &result,
                    ItemSymbols &symbols) {
  result.reductionMod = getModifier(source, loc);
  return lowerReductions<clause::Reduction>(source, loc,
                                            {result.reductionVars,
                                             result.reductionByref,
                                             result.reductionSyms, symbols});
}

bool lowerInReduction(ClauseSource &source, mlir::Location loc,
                      mlir::omp::InReductionClauseOps &result,
                      ItemSymbols &symbols) {
  return lowerReductions<clause::InReduction>(
      source, loc,
      {result.inReductionVars, result.inReductionByref, result.inReductionSyms,
       symbols});
}

bool lowerTaskReduction(ClauseSource &source, mlir::Location loc,
                        mlir::omp::TaskReductionClauseOps &result,
                        ItemSymbols &symbols) {
  return lowerReductions<clause::TaskReduction>(
      source, loc,
      {result.taskReductionVars, result.taskReductionByref,
       result.taskReductionSyms, symbols});
}
