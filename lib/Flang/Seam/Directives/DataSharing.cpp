//===- DataSharing.cpp - Clauses that depend on declarations --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Once a program unit's names are resolved, and before its constructs get their
// own symbols, what the front end lacks is put as clauses that it has.
//
//===----------------------------------------------------------------------===//

#include "../Wrap.h"
#include "DeclareVariant.h"
#include "NestedTasks.h"
#include "flang/Lower/OpenMP/Clauses.h"
#include "flang/Parser/openmp-utils.h"
#include "mlir/IR/BuiltinOps.h"
#include "llvm/ADT/MapVector.h"

using namespace Fortran;
using namespace spruce;
using namespace spruce::seam;
using parser::OmpClause;
using VariableCategory = parser::OmpVariableCategory::Value;
using ListedObjects = std::list<parser::OmpObject>;

static ListedObjects &getObjects(const OmpClause &clause) {
  return const_cast<ListedObjects &>(parser::omp::GetOmpObjectList(clause)->v);
}

/// The variable or the COMMON block that a list item is, or is a part of.
static const Symbol *getBaseSymbol(const parser::OmpObject &object) {
  const parser::Name *name = std::get_if<parser::Name>(&object.u);
  if (const auto *designator = std::get_if<parser::Designator>(&object.u))
    name = &parser::GetFirstName(*designator);
  return name && name->symbol ? &name->symbol->GetUltimate() : nullptr;
}

static VariableCategory getVariableCategory(const Symbol &variable) {
  if (semantics::IsPointer(variable))
    return VariableCategory::Pointer;
  if (semantics::IsAllocatable(variable))
    return VariableCategory::Allocatable;
  const semantics::DeclTypeSpec *type = variable.GetType();
  return variable.Rank() == 0 && type && type->AsIntrinsic() &&
                 type->category() != semantics::DeclTypeSpec::Character
             ? VariableCategory::Scalar
             : VariableCategory::Aggregate;
}

static bool isDefaultNone(const OmpClause &clause) {
  using Attribute = parser::OmpDefaultClause::DataSharingAttribute;
  const auto *given = std::get_if<OmpClause::Default>(&clause.u);
  const auto *attribute = given ? std::get_if<Attribute>(&given->v.u) : nullptr;
  return attribute && *attribute == Attribute::None;
}

namespace {
class ConstructClauses {
public:
  ConstructClauses(SemanticsContext &context,
                   parser::OmpDirectiveSpecification &directive,
                   parser::Block &body)
      : context(context), directive(directive), body(body),
        leaves(llvm::omp::getLeafConstructsOrSelf(directive.DirId())) {
    auto &list = std::get<std::optional<parser::OmpClauseList>>(directive.t);
    if (!list)
      list.emplace(std::list<OmpClause>());
    clauses = &list->v;
  }

  /// `declared` are the DECLARE TARGET variables of the file.
  void repair(const llvm::DenseSet<const Symbol *> &declared) {
    checkTaskModifier();
    if (leaves.front() == llvm::omp::OMPD_target) {
      checkMappedPrivates();
      splitDevicePointers();
      applyDefaultMaps(declared);
    }
    if (llvm::is_contained(leaves, llvm::omp::OMPD_parallel)
            ? llvm::any_of(*clauses, isDefaultNone)
            : llvm::is_contained(leaves, llvm::omp::OMPD_teams))
      privatizeIndices();
  }

private:
  using Names = llvm::MapVector<const Symbol *, parser::Name>;

  bool isListed(const Symbol &variable,
                llvm::ArrayRef<llvm::omp::Clause> kinds) const;
  /// Whether `name` is a variable from outside with no attribute by a clause.
  bool isUnlisted(const parser::Name &name) const;
  template <typename Kind>
  void addClause(ListedObjects objects, parser::CharBlock source);
  template <typename Kind>
  void addClause(const Names &names, parser::CharBlock source);

  void checkTaskModifier();
  void checkMappedPrivates();
  void splitDevicePointers();
  using Categories = llvm::SmallVector<VariableCategory>;
  /// Removes the DEFAULTMAP clauses with `behavior`, and gives the last one's
  /// place.
  Categories
  takeDefaultMaps(parser::OmpDefaultmapClause::ImplicitBehavior behavior,
                  parser::CharBlock &source);
  /// The variables of `categories` that the body maps implicitly.
  Names findImplicit(const Categories &categories,
                     const llvm::DenseSet<const Symbol *> &declared);
  void applyDefaultMaps(const llvm::DenseSet<const Symbol *> &declared);
  void privatizeIndices();

  SemanticsContext &context;
  parser::OmpDirectiveSpecification &directive;
  parser::Block &body;
  llvm::ArrayRef<llvm::omp::Directive> leaves;
  std::list<OmpClause> *clauses;
};
} // namespace

bool ConstructClauses::isListed(const Symbol &variable,
                                llvm::ArrayRef<llvm::omp::Clause> kinds) const {
  const Symbol *block = semantics::FindCommonBlockContaining(variable);
  for (const OmpClause &clause : *clauses)
    if (llvm::is_contained(kinds, clause.Id()))
      for (const parser::OmpObject &object : getObjects(clause)) {
        const auto *blockName = std::get_if<parser::Name>(&object.u);
        if (blockName ? block && block->name() == blockName->source
                      : getBaseSymbol(object) == &variable)
          return true;
      }
  return false;
}

bool ConstructClauses::isUnlisted(const parser::Name &name) const {
  using namespace llvm::omp;
  if (!name.symbol)
    return false;
  const Symbol &variable = name.symbol->GetUltimate();
  const Symbol *outside =
      context.FindScope(directive.source).FindSymbol(name.source);
  return outside && &outside->GetUltimate() == &variable &&
         semantics::IsVariableName(variable) &&
         !variable.test(Symbol::Flag::OmpThreadprivate) &&
         !isListed(variable,
                   {OMPC_private, OMPC_firstprivate, OMPC_lastprivate,
                    OMPC_linear, OMPC_reduction, OMPC_in_reduction, OMPC_map,
                    OMPC_is_device_ptr, OMPC_has_device_addr});
}

template <typename Kind>
void ConstructClauses::addClause(ListedObjects objects,
                                 parser::CharBlock source) {
  if (!objects.empty())
    clauses->emplace_back(Kind(parser::OmpObjectList(std::move(objects))))
        .source = source;
}

template <typename Kind>
void ConstructClauses::addClause(const Names &names, parser::CharBlock source) {
  ListedObjects objects;
  for (const auto &[symbol, name] : names) {
    parser::Designator designator{parser::DataRef(parser::Name(name))};
    designator.source = name.source;
    objects.emplace_back(std::move(designator));
  }
  addClause<Kind>(std::move(objects), source);
}

/// The front end's own check misses most combined constructs.
void ConstructClauses::checkTaskModifier() {
  using namespace llvm::omp;
  auto hasLeaf = [&](llvm::ArrayRef<llvm::omp::Directive> kinds) {
    return llvm::any_of(
        kinds, [&](auto kind) { return llvm::is_contained(leaves, kind); });
  };
  if (hasLeaf({OMPD_parallel, OMPD_do, OMPD_sections, OMPD_scope}) &&
      !hasLeaf({OMPD_simd, OMPD_loop, OMPD_taskloop}))
    return;
  for (const OmpClause &clause : *clauses)
    if (const auto *reduction = std::get_if<OmpClause::Reduction>(&clause.u);
        reduction && std::get<0>(reduction->v.t))
      for (const auto &each : *std::get<0>(reduction->v.t))
        if (const auto *given =
                std::get_if<parser::OmpReductionModifier>(&each.u);
            given && given->v == parser::OmpReductionModifier::Value::Task)
          refuse(context.messages(), clause.source,
                 "REDUCTION(TASK) needs a PARALLEL or worksharing construct, "
                 "with no SIMD, LOOP or TASKLOOP");
}

/// The front end's own check also counts the maps of other constructs.
void ConstructClauses::checkMappedPrivates() {
  for (const OmpClause &clause : *clauses)
    if (leaves.size() == 1 && clause.Id() == llvm::omp::OMPC_map)
      for (const parser::OmpObject &object : getObjects(clause))
        if (const Symbol *variable = getBaseSymbol(object);
            variable && isListed(*variable, {llvm::omp::OMPC_private,
                                             llvm::omp::OMPC_firstprivate}))
          refuse(context.messages(), clause.source,
                 "'" + toText(variable->name()) +
                     "' is both mapped and made private by this construct");
}

/// In IS_DEVICE_PTR, what is no C_PTR is as in HAS_DEVICE_ADDR.
void ConstructClauses::splitDevicePointers() {
  ListedObjects others;
  parser::CharBlock source;
  clauses->remove_if([&](const OmpClause &clause) {
    if (clause.Id() != llvm::omp::OMPC_is_device_ptr)
      return false;
    source = clause.source;
    ListedObjects &objects = getObjects(clause);
    for (auto next = objects.begin(); next != objects.end();) {
      auto object = next++;
      if (const Symbol *variable = getBaseSymbol(*object);
          variable && !semantics::IsBuiltinCPtr(*variable))
        others.splice(others.end(), objects, object);
    }
    return objects.empty();
  });
  addClause<OmpClause::HasDeviceAddr>(std::move(others), source);
}

static VariableCategory
getVariableCategory(const OmpClause::Defaultmap &clause) {
  const auto &modifiers = std::get<1>(clause.v.t);
  return modifiers && !modifiers->empty() ? std::get<0>(modifiers->front().u).v
                                          : VariableCategory::All;
}

ConstructClauses::Categories ConstructClauses::takeDefaultMaps(
    parser::OmpDefaultmapClause::ImplicitBehavior behavior,
    parser::CharBlock &source) {
  Categories categories;
  clauses->remove_if([&](const OmpClause &clause) {
    const auto *defaultmap = std::get_if<OmpClause::Defaultmap>(&clause.u);
    if (!defaultmap || std::get<0>(defaultmap->v.t) != behavior)
      return false;
    categories.push_back(getVariableCategory(*defaultmap));
    source = clause.source;
    return true;
  });
  return categories;
}

ConstructClauses::Names
ConstructClauses::findImplicit(const Categories &categories,
                               const llvm::DenseSet<const Symbol *> &declared) {
  Names names;
  if (categories.empty())
    return names;
  llvm::DenseSet<const Symbol *> privates;
  Walker walker;
  walker.after<parser::Name>([&](parser::Name &name) {
    if (isUnlisted(name) &&
        (categories.front() == VariableCategory::All ||
         llvm::is_contained(categories,
                            getVariableCategory(name.symbol->GetUltimate()))))
      names.insert({&name.symbol->GetUltimate(), name});
  });
  auto noteIndex = [&](const parser::Name &index) {
    if (index.symbol)
      privates.insert(&index.symbol->GetUltimate());
  };
  walker.before<parser::LoopControl::Bounds>(
      [&](auto &bounds) { noteIndex(bounds.name.thing); });
  walker.before<parser::IoImpliedDoControl>(
      [&](auto &bounds) { noteIndex(bounds.name.thing.thing); });
  walker.walk(body);
  names.remove_if([&](auto &entry) {
    return declared.contains(entry.first) || privates.contains(entry.first);
  });
  return names;
}

/// The front end cannot lower FIRSTPRIVATE, and its check of NONE stops at a
/// name that has no type.
void ConstructClauses::applyDefaultMaps(
    const llvm::DenseSet<const Symbol *> &declared) {
  using Behavior = parser::OmpDefaultmapClause::ImplicitBehavior;
  Categories given;
  for (const OmpClause &clause : *clauses)
    if (const auto *defaultmap =
            std::get_if<OmpClause::Defaultmap>(&clause.u)) {
      given.push_back(getVariableCategory(*defaultmap));
      if (llvm::count(given, given.back()) > 1 ||
          (given.size() > 1 &&
           llvm::is_contained(given, VariableCategory::All)))
        refuse(context.messages(), clause.source,
               "Two DEFAULTMAP clauses apply to one category of variable");
    }

  parser::CharBlock source;
  Names unlisted =
      findImplicit(takeDefaultMaps(Behavior::None, source), declared);
  if (!unlisted.empty()) {
    Walker walker;
    walker.before<OmpClause::Private>([&](OmpClause::Private &clause) {
      for (const parser::OmpObject &object : clause.v.v)
        unlisted.erase(getBaseSymbol(object));
    });
    walker.walk(body);
  }
  // A module file does not say what is DECLARE TARGET.
  for (const auto &[variable, name] : unlisted)
    if (!variable->owner().IsModuleFile() &&
        !isListed(*variable, llvm::omp::OMPC_shared))
      refuse(context.messages(), name.source,
             "DEFAULTMAP(NONE) requires a clause that lists '" +
                 toText(name.source) + "'");

  Names names =
      findImplicit(takeDefaultMaps(Behavior::Firstprivate, source), declared);
  // Other scalars are FIRSTPRIVATE anyway.
  names.remove_if([](auto &entry) {
    return getVariableCategory(*entry.first) == VariableCategory::Scalar &&
           !entry.first->attrs().test(semantics::Attr::TARGET);
  });
  // The threads share the region's copy without being told.
  clauses->remove_if([&](const OmpClause &clause) {
    if (clause.Id() != llvm::omp::OMPC_shared)
      return false;
    getObjects(clause).remove_if([&](const parser::OmpObject &object) {
      return names.contains(getBaseSymbol(object));
    });
    return getObjects(clause).empty();
  });
  addClause<OmpClause::Firstprivate>(names, source);
}

/// How many of the loops that follow `directive` are its own.
static int64_t
countAssociatedLoops(SemanticsContext &context,
                     const parser::OmpDirectiveSpecification &directive) {
  if (llvm::omp::getDirectiveAssociation(directive.DirId()) !=
      llvm::omp::Association::LoopNest)
    return 0;
  for (const OmpClause &clause : directive.Clauses().v)
    if (const auto *collapse = std::get_if<OmpClause::Collapse>(&clause.u))
      if (MaybeExpr count =
              analyzeEarly(context, const_cast<parser::Expr &>(
                                        collapse->v.thing.thing.thing.value())))
        return getConstant(context, &*count).value_or(1);
  return 1;
}

/// The index of a sequential loop is private in TEAMS, as it is in PARALLEL.
/// The front end would have the teams share it, and under DEFAULT(NONE) refuses
/// a use that comes before the loop.
void ConstructClauses::privatizeIndices() {
  Names names;
  llvm::DenseSet<const Symbol *> kept;
  int64_t associated = countAssociatedLoops(context, directive);
  Walker walker;
  walker.before<parser::OpenMPConstruct>([&](parser::OpenMPConstruct &inner) {
    auto id = parser::omp::GetOmpDirectiveName(inner).v;
    bool hasThreads = llvm::is_contained(llvm::omp::getLeafConstructsOrSelf(id),
                                         llvm::omp::OMPD_parallel);
    const auto *loop = std::get_if<parser::OpenMPLoopConstruct>(&inner.u);
    associated = loop && !hasThreads
                     ? countAssociatedLoops(context, loop->BeginDir())
                     : 0;
    return !hasThreads;
  });
  walker.before<OmpClause>([&](OmpClause &clause) {
    if (clause.Id() == llvm::omp::OMPC_lastprivate)
      for (const parser::OmpObject &object : getObjects(clause))
        kept.insert(getBaseSymbol(object));
  });
  walker.before<parser::LoopControl::Bounds>([&](auto &bounds) {
    const parser::Name &index = bounds.name.thing;
    if (associated-- <= 0 && isUnlisted(index) &&
        !isListed(index.symbol->GetUltimate(), llvm::omp::OMPC_shared))
      names.insert({&index.symbol->GetUltimate(), index});
  });
  walker.walk(body);
  names.remove_if([&](auto &entry) { return kept.contains(entry.first); });
  addClause<OmpClause::Private>(names, directive.source);
}

using ResolveDirectives = void(SemanticsContext &, parser::ProgramUnit &);
SPRUCE_WRAP(ResolveDirectives, flangsResolveDirectives, repairAndResolve,
            "_ZN7Fortran9semantics15ResolveOmpPartsERNS0_"
            "16SemanticsContextERKNS_6parser11ProgramUnitE");

void repairAndResolve(SemanticsContext &context, parser::ProgramUnit &unit) {
  if (!context.IsEnabled(common::LanguageFeature::OpenMP) ||
      context.AnyFatalError())
    return flangsResolveDirectives(context, unit);
  static llvm::DenseSet<const Symbol *> declared;
  int inDeclareTarget = 0;
  Walker walker;
  walker.skip<parser::ActionStmt>();
  walker.countNesting<parser::OpenMPDeclareTargetConstruct>(inDeclareTarget);
  walker.after<parser::OmpObject>([&](parser::OmpObject &object) {
    if (inDeclareTarget)
      declared.insert(getBaseSymbol(object));
  });
  auto repair = [&](auto &construct) {
    ConstructClauses(context, std::get<0>(construct.t),
                     std::get<1>(construct.t))
        .repair(declared);
  };
  walker.before<parser::OmpBlockConstruct>(repair);
  walker.before<parser::OpenMPLoopConstruct>(repair);
  addVariantNotes(context, walker);
  // A walk cannot start from a program unit.
  parser::Program alone{std::list<parser::ProgramUnit>()};
  alone.v.push_back(std::move(unit));
  walker.walk(alone);
  resolveWithNestedTasks(context, alone, [&] {
    flangsResolveDirectives(context, alone.v.front());
  });
  unit = std::move(alone.v.front());
}

using LeafClauses = lower::omp::List<lower::omp::Clause>;
using Leaves = lower::omp::List<tomp::DirectiveWithClauses<lower::omp::Clause>>;
using Decompose = Leaves(mlir::ModuleOp, SemanticsContext &, void *evaluation,
                         const parser::CharBlock &, llvm::omp::Directive,
                         const LeafClauses &);
SPRUCE_WRAP(
    Decompose, flangsDecompose, decomposeWithDefaults,
    "_ZN7Fortran5lower3omp19buildConstructQueueEN4mlir8ModuleOpERNS_"
    "9semantics16SemanticsContextERNS0_3pft10EvaluationERKNS_6parser9Ch"
    "arBlockEN4llvm3omp9DirectiveERKNSE_11SmallVectorINS1_6ClauseELj0EEE");

/// The FIRSTPRIVATE that stands for a DEFAULTMAP is for the TARGET leaf alone.
Leaves decomposeWithDefaults(mlir::ModuleOp module, SemanticsContext &context,
                             void *evaluation, const parser::CharBlock &source,
                             llvm::omp::Directive id,
                             const LeafClauses &clauses) {
  if (clauses.empty())
    return flangsDecompose(module, context, evaluation, source, id, clauses);
  LeafClauses defaults, others;
  for (const lower::omp::Clause &clause : clauses)
    (clause.id == llvm::omp::OMPC_firstprivate &&
             toText(clause.source).starts_with("defaultmap")
         ? defaults
         : others)
        .push_back(clause);
  Leaves leaves =
      flangsDecompose(module, context, evaluation, source, id, others);
  if (!defaults.empty())
    leaves.front().clauses.push_back(defaults.front());
  return leaves;
}
