//===- ReductionNames.cpp - Which reduction a clause names ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The front end keeps one symbol for all the reductions of an identifier, and
// loses that at a USE, in an inner scope, and beside a procedure of that name.
// So each DECLARE REDUCTION gets a name of its own, under which module files
// carry it, and a clause is given the one for the type of each list item.
//
//===----------------------------------------------------------------------===//

#include "../Symbols/Symbols.h"
#include "../Walk/Nodes.h"
#include "Reductions.h"
#include "flang/Parser/openmp-utils.h"
#include "flang/Parser/tools.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/xxhash.h"

using namespace Fortran;
using namespace Fortran::parser;
using namespace spruce::seam;
using semantics::Scope;
using semantics::UserReductionDetails;

/// A number follows, and then the identifier in hexadecimal.
constexpr llvm::StringLiteral declaredPrefix = "__reduction_";
constexpr llvm::StringLiteral reducingIntrinsics[] = {"max", "min", "iand",
                                                      "ior", "ieor"};

static std::map<const Symbol *, ReductionStatements> declaredReductions;

const ReductionStatements *
spruce::seam::findDeclaredReduction(const Symbol &identifier) {
  auto found = declaredReductions.find(&identifier);
  return found == declaredReductions.end() ? nullptr : &found->second;
}

Symbol *spruce::seam::findSpecialVariable(const OmpStylizedInstance &statement,
                                          llvm::StringRef name) {
  for (const OmpStylizedDeclaration &declaration : std::get<0>(statement.t))
    if (const Name &variable = std::get<Name>(declaration.var.t);
        toText(variable.source) == name)
      return variable.symbol;
  return nullptr;
}

static std::optional<evaluate::DynamicType> getTypeOf(const Symbol *symbol) {
  return symbol ? evaluate::DynamicType::From(*symbol) : std::nullopt;
}

static const Name *getPlainName(const OmpReductionIdentifier &identifier) {
  const auto *procedure = std::get_if<ProcedureDesignator>(&identifier.u);
  return procedure ? std::get_if<Name>(&procedure->u) : nullptr;
}

/// The identifier as the program has it, spelled as the name of a generic.
static std::string spell(const OmpReductionIdentifier &identifier) {
  if (const Name *name = getPlainName(identifier)) {
    llvm::StringRef text = toText(name->source);
    return text.starts_with(declaredPrefix)
               ? llvm::fromHex(text.rsplit('_').second)
               : text.str();
  }
  const auto *defined = std::get_if<DefinedOperator>(&identifier.u);
  if (!defined)
    return "";
  if (const auto *name = std::get_if<DefinedOpName>(&defined->u))
    return name->v.ToString();
  using Operator = DefinedOperator::IntrinsicOperator;
  switch (auto operation = std::get<Operator>(defined->u)) {
  case Operator::Add:
    return "operator(+)";
  case Operator::Subtract:
    return "operator(-)";
  case Operator::Multiply:
    return "operator(*)";
  case Operator::AND:
  case Operator::OR:
  case Operator::EQV:
  case Operator::NEQV:
    return "operator(." +
           ToLowerCaseLetters(DefinedOperator::EnumToString(operation)) + ".)";
  default:
    return "";
  }
}

static OmpReductionIdentifier makeIdentifier(Name name) {
  return OmpReductionIdentifier(ProcedureDesignator(Name(name)));
}

/// Whether the module has an entity called `name`, as far as its text shows.
static bool declaresName(Module &module, CharBlock name) {
  bool isFound = false;
  Walker walker;
  walker.skip<AccessStmt, OpenMPDeclareReductionConstruct, ComponentDefStmt,
              TypeBoundProcedurePart>();
  int procedures = 0;
  walker.countNesting<InterfaceBody>(procedures);
  auto noteProcedure = [&](auto &statement) {
    isFound |= std::get<Name>(statement.t).source == name;
  };
  walker.before<FunctionStmt>(noteProcedure);
  walker.before<SubroutineStmt>(noteProcedure);
  walker.before<Name>(
      [&](Name &other) { isFound |= !procedures && other.source == name; });
  walker.walk(std::get<SpecificationPart>(module.t));
  if (auto &part = std::get<std::optional<ModuleSubprogramPart>>(module.t))
    for (ModuleSubprogram &procedure : std::get<1>(part->t)) {
      if (auto *function = Unwrap<FunctionSubprogram>(procedure))
        noteProcedure(std::get<0>(function->t).statement);
      if (auto *subroutine = Unwrap<SubroutineSubprogram>(procedure))
        noteProcedure(std::get<0>(subroutine->t).statement);
    }
  return isFound;
}

/// An empty generic gives PUBLIC, ONLY and renames something to name.
static void addPlaceholder(Module &module, CharBlock name) {
  if (llvm::is_contained(reducingIntrinsics, toText(name)) ||
      declaresName(module, name))
    return;
  GenericSpec generic(Name{name});
  generic.source = name;
  Statement<InterfaceStmt> begin(
      std::nullopt, InterfaceStmt(std::optional(std::move(generic))));
  Statement<EndInterfaceStmt> end(
      std::nullopt, EndInterfaceStmt(std::optional<GenericSpec>()));
  begin.source = end.source = name;
  std::get<std::list<DeclarationConstruct>>(
      std::get<SpecificationPart>(module.t).t)
      .emplace_back(SpecificationConstruct(common::Indirection(
          InterfaceBlock(std::move(begin), std::list<InterfaceSpecification>(),
                         std::move(end)))));
}

static void renameDeclarations(SemanticsContext &context, Program &program) {
  Walker walker;
  walker.skip<Expr>();
  // Two modules that one scope uses must not have a name in common.
  uint32_t number = 0;
  int depth = 0;
  std::vector<CharBlock> exported;
  auto seed = [&](auto &statement) {
    number = llvm::xxh3_64bits(toText(statement.source));
  };
  walker.before<Statement<ModuleStmt>>(seed);
  walker.before<Statement<SubmoduleStmt>>(seed);
  walker.countNesting<ModuleSubprogramPart, InterfaceBody>(depth);
  walker.before<Module>([&](Module &) { exported.clear(); });
  walker.after<Module>([&](Module &module) {
    for (CharBlock name : exported)
      addPlaceholder(module, name);
  });
  walker.before<OmpReductionSpecifier>([&](OmpReductionSpecifier &specifier) {
    auto &identifier = std::get<OmpReductionIdentifier>(specifier.t);
    std::string spelling = spell(identifier);
    if (spelling.empty())
      return;
    if (const Name *name = getPlainName(identifier); name && !depth)
      exported.push_back(name->source);
    identifier = makeIdentifier(
        {context.SaveTempName((declaredPrefix + llvm::Twine(++number) + "_" +
                               llvm::toHex(spelling, /*LowerCase=*/true))
                                  .str())});
  });
  walker.walk(program);
}

namespace {
/// Finds the reduction that an identifier means for one type.
class ReductionSearch {
public:
  explicit ReductionSearch(evaluate::DynamicType type) : type(type) {}

  std::optional<ReductionStatements> run(const Scope &start,
                                         const std::string &identifier) {
    for (const Scope *scope = &start; !scope->IsTopLevel();
         scope = &scope->parent()) {
      if (searchScope(*scope, identifier, /*isUsed=*/false))
        return found;
      auto generic = scope->find(CharBlock(identifier));
      if (generic != scope->end() && searchOrigins(*generic->second))
        return found;
      if (searchScope(*scope, identifier, /*isUsed=*/true))
        return found;
    }
    // An operator that is bound to a type goes wherever the type does.
    if (const auto *derived = evaluate::GetDerivedTypeSpec(type);
        derived && !IsLegalIdentifierStart(identifier.back()) &&
        !IsDecimalDigit(identifier.back()))
      searchScope(derived->typeSymbol().owner(), identifier, /*isUsed=*/false);
    return found;
  }

private:
  /// A reduction comes along with the generic of its name, under any new name.
  bool searchOrigins(const Symbol &symbol) {
    auto searchModule = [&](const Symbol &origin) {
      std::string name = origin.name().ToString();
      return searchScope(origin.owner(), name, /*isUsed=*/false) ||
             searchOrigins(origin) ||
             searchScope(origin.owner(), name, /*isUsed=*/true);
    };
    if (const auto *use = symbol.detailsIf<semantics::UseDetails>())
      return searchModule(use->symbol());
    const auto *generic = symbol.detailsIf<semantics::GenericDetails>();
    return generic && llvm::any_of(generic->uses(), [&](const Symbol &use) {
             return searchOrigins(use);
           });
  }

  /// Among the scope's own declarations, or else those that USE brings in.
  bool searchScope(const Scope &scope, const std::string &identifier,
                   bool isUsed) {
    for (const auto &[name, symbol] : scope)
      if (const auto *details =
              symbol->GetUltimate().detailsIf<UserReductionDetails>();
          details && symbol->has<semantics::UseDetails>() == isUsed)
        for (const OpenMPDeclarativeConstruct *directive :
             details->GetDeclList())
          if (searchDirective(
                  std::get<OpenMPDeclareReductionConstruct>(directive->u).v,
                  identifier))
            return true;
    return false;
  }

  bool searchDirective(const OmpDirectiveSpecification &directive,
                       const std::string &identifier) {
    const auto *specifier =
        omp::GetFirstArgument<OmpReductionSpecifier>(directive);
    if (!specifier ||
        spell(std::get<OmpReductionIdentifier>(specifier->t)) != identifier)
      return false;
    const OmpStylizedExpression *combiner = omp::GetCombinerExpr(*specifier),
                                *initializer = nullptr;
    for (const OmpClause &clause : directive.Clauses().v) {
      combiner = combiner ? combiner : omp::GetCombinerExpr(clause);
      initializer = initializer ? initializer : omp::GetInitializerExpr(clause);
    }
    if (const OmpStylizedInstance *statement = findForType(combiner))
      found = {statement, findForType(initializer)};
    return found.has_value();
  }

  const OmpStylizedInstance *findForType(const OmpStylizedExpression *forms) {
    if (!forms)
      return nullptr;
    for (const OmpStylizedInstance &statement : forms->v) {
      const Name &variable =
          std::get<Name>(std::get<0>(statement.t).front().var.t);
      auto declared = getTypeOf(variable.symbol);
      if (declared && !declared->IsPolymorphic() &&
          declared->IsTkCompatibleWith(type) &&
          (!declared->knownLength() ||
           declared->knownLength() == type.knownLength()))
        return &statement;
    }
    return nullptr;
  }

  evaluate::DynamicType type;
  std::optional<ReductionStatements> found;
};
} // namespace

/// The name by which the checks and lowering know `statements`.
static Name nameForItem(SemanticsContext &context, const Symbol &item,
                        ReductionStatements statements) {
  CharBlock name = context.SaveTempName(
      (declaredPrefix + llvm::Twine(declaredReductions.size())).str());
  UserReductionDetails details;
  details.AddType(*item.GetType());
  // The checks look for it from where the item is declared.
  Scope &home = context.FindScope(item.GetUltimate().name());
  Symbol &symbol = *home.try_emplace(name, std::move(details)).first->second;
  symbol.set(Symbol::Flag::CompilerCreated);
  symbol.attrs().set(semantics::Attr::PRIVATE, home.IsModule());
  declaredReductions[&symbol] = statements;
  return {name, &symbol};
}

/// Gives an intrinsic's name its symbol, as the front end does only in
/// REDUCTION. Returns whether the identifier is one of OpenMP's own.
static bool resolvePredefined(SemanticsContext &context, const Scope &scope,
                              const OmpReductionIdentifier &identifier) {
  const Name *name = getPlainName(identifier);
  if (!name)
    return !llvm::StringRef(spell(identifier)).starts_with(".");
  const Symbol *visible = scope.FindSymbol(name->source);
  const auto *intrinsic = llvm::find(
      reducingIntrinsics,
      toText(visible ? visible->GetUltimate().name() : name->source));
  if (intrinsic == std::end(reducingIntrinsics))
    return false;
  name->symbol = nameIntrinsic(context, name->source, *intrinsic).symbol;
  return true;
}

/// Moves each item of `*position` that has a declared reduction to a clause of
/// its own. `Wrapper` is the kind of the clause.
template <typename Wrapper>
static void resolveItems(SemanticsContext &context,
                         std::list<OmpClause> &clauses,
                         std::list<OmpClause>::iterator position) {
  auto *wrapper = std::get_if<Wrapper>(&position->u);
  if (!wrapper || !std::get<0>(wrapper->v.t))
    return;
  using Clause = decltype(wrapper->v);
  using Modifier = typename Clause::Modifier;
  std::list<Modifier> &modifiers = *std::get<0>(wrapper->v.t);
  const auto *identifier =
      std::get_if<OmpReductionIdentifier>(&modifiers.back().u);
  if (!identifier || spell(*identifier).empty())
    return;
  std::string spelling = spell(*identifier);
  const Scope &scope = context.FindScope(position->source);
  bool isPredefined = resolvePredefined(context, scope, *identifier);

  std::list<OmpObject> &items = std::get<OmpObjectList>(wrapper->v.t).v;
  for (auto next = items.begin(); next != items.end();) {
    auto item = next++;
    const auto *designator = std::get_if<Designator>(&item->u);
    const Symbol *symbol =
        designator ? GetLastName(*designator).symbol : nullptr;
    auto type = getTypeOf(symbol);
    if (!type)
      continue;
    auto statements = ReductionSearch(*type).run(scope, spelling);
    if (!statements) {
      if (!isPredefined)
        refuse(context.messages(), designator->source,
               "No reduction '" + spelling + "' is declared for the type of '" +
                   toText(symbol->name()) + "'");
      continue;
    }
    std::list<Modifier> own;
    if constexpr (std::is_same_v<Clause, OmpReductionClause>)
      if (auto *kind = std::get_if<OmpReductionModifier>(&modifiers.front().u))
        own.emplace_back(
            OmpReductionModifier(OmpReductionModifier::Value(kind->v)));
    own.emplace_back(
        makeIdentifier(nameForItem(context, *symbol, *statements)));
    for (Modifier &modifier : own)
      modifier.source = modifiers.back().source;
    std::list<OmpObject> moved;
    moved.splice(moved.end(), items, item);
    clauses
        .emplace(position, Wrapper(Clause(std::optional(std::move(own)),
                                          OmpObjectList(std::move(moved)))))
        ->source = position->source;
  }
  if (items.empty())
    position->u = OmpClause::Unknown();
}

static void resolveClauses(SemanticsContext &context, Program &program) {
  Walker walker;
  walker.skip<Expr>();
  walker.before<OmpClauseList>([&](OmpClauseList &list) {
    for (auto clause = list.v.begin(); clause != list.v.end(); ++clause) {
      resolveItems<OmpClause::Reduction>(context, list.v, clause);
      resolveItems<OmpClause::InReduction>(context, list.v, clause);
      resolveItems<OmpClause::TaskReduction>(context, list.v, clause);
    }
    list.v.remove_if([](const OmpClause &clause) {
      return std::holds_alternative<OmpClause::Unknown>(clause.u);
    });
  });
  // The special variables act as dummy arguments, and so may have LEN=*.
  walker.before<OmpStylizedInstance>([](OmpStylizedInstance &statement) {
    for (OmpStylizedDeclaration &declaration : std::get<0>(statement.t))
      if (Symbol *variable = std::get<Name>(declaration.var.t).symbol)
        if (auto *object =
                variable->detailsIf<semantics::ObjectEntityDetails>();
            object && semantics::IsAssumedLengthCharacter(*variable))
          object->set_isDummy(true);
  });
  walker.walk(program);
}

void spruce::seam::resolveWithReductions(SemanticsContext &context,
                                         Program &program,
                                         llvm::function_ref<void()> resolve) {
  // A module file has its declarations renamed, and has no clauses.
  if (isReadingModule || !(context.IsEnabled(common::LanguageFeature::OpenMP) ||
                           context.langOptions().OpenMPSimd))
    return resolve();
  renameDeclarations(context, program);
  resolve();
  resolveClauses(context, program);
}
