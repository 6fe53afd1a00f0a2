//===- Uninitialized.cpp - Variables that are read without a value --------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Each procedure is followed in source order. A false alarm would stop a build
// that has -Werror, so every doubt counts as a definition: a part defines the
// whole, a loop runs at least once, and a labelled statement may be reached
// with everything defined that the procedure ever defines.
//
//===----------------------------------------------------------------------===//

#include "Warnings.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace Fortran;
using namespace Fortran::parser;
using namespace spruce;
using namespace spruce::seam;
using semantics::Attr;

namespace {
using Variables = llvm::DenseSet<const Symbol *>;

/// Finds the names that nodes read and define.
class Uses {
public:
  explicit Uses(SemanticsContext &context);

  template <typename Node>
  void find(Node &node) {
    reads.clear();
    definitions.clear();
    elements.clear();
    walker.walk(node);
  }

  std::vector<const Name *> reads, definitions;
  std::vector<const ArrayElement *> elements;

private:
  void addArguments(Call &call, const evaluate::ProcedureRef *typed);

  SemanticsContext &context;
  Walker walker;
  int inExpression = 0;
  enum Role { Defined, Ignored };
  /// The names within expressions that are not read.
  llvm::DenseMap<const Name *, Role> roles;
};

struct State {
  /// The variables without a value. Each has the depth of the IF that may have
  /// given it one, or `never`.
  std::map<const Symbol *, int> undefined;
  Integers known;
  bool isReachable = true;
};
constexpr int never = -1;

class Flow {
public:
  Flow(SemanticsContext &context, const semantics::Scope &scope, Block &body,
       Variables escaping);

private:
  bool isFollowed(const Symbol &variable) const;
  void declare(const semantics::Scope &scope);
  void read(const Name &name);
  void define(const Symbol &variable);
  template <typename Node>
  void apply(Node &node, bool definesFirst = false);
  void follow(ActionStmt &statement);
  void follow(DoConstruct &loop);
  void follow(IfConstruct &construct);
  /// `isOpen` tells whether there is a way past all the branches.
  void branch(llvm::ArrayRef<std::function<void()>> branches, bool isOpen);
  template <typename Node>
  Variables findDefined(Node &node);

  SemanticsContext &context;
  Uses uses;
  Walker walker;
  Variables escaping, everDefined, reported;
  /// What an earlier trip of a loop may have defined, and that loop's depth.
  std::map<const Symbol *, int> carried;
  State state;
  /// How many conditions guard the statement.
  int depth = 0;
};
} // namespace

static const Name *getVariable(const Expr &expression) {
  const auto *designator =
      std::get_if<common::Indirection<Designator>>(&expression.u);
  return designator ? &GetFirstName(designator->value()) : nullptr;
}

void Uses::addArguments(Call &call, const evaluate::ProcedureRef *typed) {
  const Symbol *callee = getCallee(call);
  bool isIntrinsic = callee && callee->attrs().test(Attr::INTRINSIC);
  bool isSubroutine = typed && !typed->proc().GetType();
  std::string name = callee ? callee->name().ToString() : "";
  bool mayIgnore =
      isIntrinsic &&
      (context.intrinsics().GetIntrinsicClass(name) ==
           evaluate::IntrinsicClass::inquiryFunction ||
       llvm::is_contained({"loc", "merge", "null", "out_of_range", "transfer"},
                          name));
  for (ActualArgSpec &argument : std::get<std::list<ActualArgSpec>>(call.t)) {
    Expr *actual = getExpression(argument);
    const Name *variable = actual ? getVariable(*actual) : nullptr;
    if (!variable || (isIntrinsic && !isSubroutine && !mayIgnore &&
                      name != "loc" && typed && typed->proc().IsPure()))
      continue;
    // A procedure may want only the shape or the type of what is INTENT(IN).
    bool isInput = mayIgnore && name != "loc";
    if (typed)
      for (const auto &other : typed->arguments())
        isInput |= other && other->sourceLocation() &&
                   other->sourceLocation()->begin() == actual->source.begin() &&
                   other->dummyIntent() == common::Intent::In;
    if (typed || !isIntrinsic || mayIgnore)
      roles[variable] = isInput ? Ignored : Defined;
  }
}

Uses::Uses(SemanticsContext &context) : context(context) {
  walker.skip<OmpClause, Keyword, SpecificationPart>();
  walker.before<Expr>([&](Expr &expression) {
    const SomeExpr *meaning = getTyped(expression);
    const Name *variable = getVariable(expression);
    // These are inquiries such as `x%kind`.
    if (meaning && evaluate::IsActuallyConstant(*meaning))
      return false;
    if (variable && meaning && !evaluate::IsVariable(*meaning))
      roles[variable] = Ignored;
    if (auto *call =
            std::get_if<common::Indirection<FunctionReference>>(&expression.u))
      addArguments(call->value().v,
                   meaning ? evaluate::UnwrapProcedureRef(*meaning) : nullptr);
    ++inExpression;
    return true;
  });
  walker.after<Expr>([&](Expr &) { --inExpression; });
  walker.before<CallStmt>(
      [&](CallStmt &call) { addArguments(call.call, call.typedCall.get()); });
  auto withRole = [&](Expr &expression, Role role) {
    if (const Name *variable = getVariable(expression))
      roles[variable] = role;
  };
  walker.before<AllocOpt::Mold>(
      [=](AllocOpt::Mold &mold) { withRole(mold.v.value(), Ignored); });
  walker.before<ActualArg::PercentRef>(
      [=](ActualArg::PercentRef &actual) { withRole(actual.v, Defined); });
  walker.before<Selector>([=](Selector &selector) {
    if (Expr *value = std::get_if<Expr>(&selector.u))
      withRole(*value, Defined);
  });
  walker.before<Variable>(
      [&](Variable &variable) { roles[&GetFirstName(variable)] = Defined; });
  walker.skip<InquireStmt::Iolength>();
  walker.before<InquireStmt>([&](InquireStmt &inquiry) {
    if (auto *length = std::get_if<InquireStmt::Iolength>(&inquiry.u))
      walker.walk(std::get<0>(length->t).thing.thing);
  });
  walker.before<ArrayElement>(
      [&](ArrayElement &element) { elements.push_back(&element); });
  walker.before<Name>([&](Name &name) {
    if (!name.symbol)
      return;
    auto role = roles.find(&name);
    if (role == roles.end())
      (inExpression ? reads : definitions).push_back(&name);
    else if (role->second == Defined)
      definitions.push_back(&name);
  });
}

template <typename Node>
Variables Flow::findDefined(Node &node) {
  Variables found;
  uses.find(node);
  for (const Name *name : uses.definitions)
    found.insert(&name->symbol->GetUltimate());
  return found;
}

/// Whether only this procedure's statements can define it.
bool Flow::isFollowed(const Symbol &variable) const {
  const auto *object = variable.detailsIf<semantics::ObjectEntityDetails>();
  if (!object || !object->type() || !object->type()->AsIntrinsic() ||
      object->init() || escaping.contains(&variable) ||
      variable.attrs().HasAny({Attr::TARGET, Attr::POINTER, Attr::VOLATILE,
                               Attr::ASYNCHRONOUS, Attr::SAVE}) ||
      (variable.flags() &
       Symbol::Flags{Symbol::Flag::InDataStmt, Symbol::Flag::InNamelist,
                     Symbol::Flag::CrayPointee, Symbol::Flag::CrayPointer,
                     Symbol::Flag::OmpThreadprivate})
          .any() ||
      object->commonBlock() || semantics::FindEquivalenceSet(variable))
    return false;
  if (object->isDummy())
    return variable.attrs().test(Attr::INTENT_OUT);
  return variable.owner().kind() == semantics::Scope::Kind::MainProgram ||
         !semantics::IsSaved(variable);
}

void Flow::declare(const semantics::Scope &scope) {
  for (const auto &[name, symbol] : scope)
    if (isFollowed(*symbol) &&
        (symbol->size() != 0 || semantics::IsDummy(*symbol) ||
         semantics::IsAutomatic(*symbol)))
      state.undefined[&*symbol] = never;
}

void Flow::read(const Name &name) {
  const Symbol &variable = name.symbol->GetUltimate();
  auto found = state.undefined.find(&variable);
  if (!state.isReachable || found == state.undefined.end())
    return;
  // A condition may well tell whether there is a value: `if (i > 1) use last`.
  auto loop = carried.find(&variable);
  if ((found->second != never && depth > found->second) ||
      (loop != carried.end() && depth > loop->second))
    return;
  if (!reported.insert(&variable).second)
    return;
  if (found->second == never)
    warn(context, "uninitialized", name.source,
         quote(variable) + " is used before it has a value");
  else
    warn(context, "maybe-uninitialized", name.source,
         quote(variable) + " may be used before it has a value");
}

void Flow::define(const Symbol &variable) {
  state.undefined.erase(&variable);
  state.known.erase(&variable);
}

template <typename Node>
void Flow::apply(Node &node, bool definesFirst) {
  uses.find(node);
  auto defineAll = [&] {
    for (const Name *name : uses.definitions)
      define(name->symbol->GetUltimate());
  };
  if (definesFirst)
    defineAll();
  for (const Name *name : uses.reads)
    read(*name);
  if (state.isReachable && depth == 0)
    for (const ArrayElement *element : uses.elements)
      checkSubscripts(context, "array-bounds", *element, state.known);
  defineAll();
}

void Flow::branch(llvm::ArrayRef<std::function<void()>> branches, bool isOpen) {
  State before = state;
  std::vector<State> ends;
  if (isOpen)
    ends.push_back(before);
  bool mayLeave = false;
  for (const auto &body : branches) {
    llvm::SaveAndRestore guarded(depth, depth + 1);
    state = before;
    body();
    mayLeave |= !state.isReachable;
    if (state.isReachable)
      ends.push_back(std::move(state));
  }
  state = State();
  state.isReachable = before.isReachable && !ends.empty();
  for (const auto &[variable, since] : before.undefined) {
    size_t unchanged = 0, missing = 0;
    for (const State &end : ends)
      if (auto found = end.undefined.find(variable);
          found != end.undefined.end()) {
        ++missing;
        unchanged += found->second == since;
      }
    // A branch that leaves may be just the one for a missing value. A second
    // condition may be the opposite of the first, and one in a loop may hold on
    // its first trip.
    if (unchanged == ends.size() && (since == never || !mayLeave))
      state.undefined[variable] = since;
    else if (missing && since == never && !mayLeave && !carried.count(variable))
      state.undefined[variable] = depth;
  }
  for (const auto &entry : before.known)
    if (llvm::all_of(ends, [&](const State &end) {
          return llvm::is_contained(end.known, entry);
        }))
      state.known.insert(entry);
  // What follows is then as if it were guarded.
  if (mayLeave)
    for (auto &[variable, loopDepth] : carried)
      if (state.undefined.count(variable))
        loopDepth = -1;
}

void Flow::follow(ActionStmt &statement) {
  auto has = [&](auto *tag) {
    using Node = std::remove_pointer_t<decltype(tag)>;
    auto *found = std::get_if<common::Indirection<Node>>(&statement.u);
    return found ? &found->value() : nullptr;
  };
  if (auto *guarded = has((IfStmt *)nullptr)) {
    apply(std::get<0>(guarded->t).thing.thing.value());
    return branch({[&] { follow(std::get<1>(guarded->t).statement); }},
                  /*isOpen=*/true);
  }
  auto *assignment = has((AssignmentStmt *)nullptr);
  std::optional<int64_t> value =
      assignment
          ? evaluateInteger(context, std::get<Expr>(assignment->t), state.known)
          : std::nullopt;
  apply(statement, /*definesFirst=*/!assignment && !has((CallStmt *)nullptr));

  const SomeExpr *left =
      assignment ? getTyped(std::get<Variable>(assignment->t)) : nullptr;
  if (const Symbol *whole =
          left && value ? evaluate::UnwrapWholeSymbolDataRef(*left) : nullptr;
      whole && whole->Rank() == 0 && isFollowed(*whole))
    state.known[whole] = *value;
  if (auto *allocate = has((AllocateStmt *)nullptr);
      allocate &&
      llvm::none_of(std::get<2>(allocate->t), [](const AllocOpt &option) {
        return std::holds_alternative<AllocOpt::Source>(option.u);
      }))
    for (const Allocation &allocation : std::get<1>(allocate->t))
      if (const Name *name = std::get_if<Name>(&std::get<0>(allocation.t).u);
          name && name->symbol && isFollowed(*name->symbol))
        state.undefined[name->symbol] = never;
  if (has((ReturnStmt *)nullptr) || has((StopStmt *)nullptr) ||
      has((GotoStmt *)nullptr) || has((CycleStmt *)nullptr) ||
      has((ExitStmt *)nullptr) || has((ArithmeticIfStmt *)nullptr))
    state.isReachable = false;
}

void Flow::follow(DoConstruct &loop) {
  auto &[start, body, end] = loop.t;
  bool wasReachable = state.isReachable;
  if (auto &control = std::get<std::optional<LoopControl>>(start.statement.t))
    apply(*control);
  Variables defined = findDefined(body);
  llvm::SaveAndRestore outer(carried);
  for (const Symbol *variable : defined) {
    state.known.erase(variable);
    carried.try_emplace(variable, depth);
  }
  // An inner loop may have no trips on the first trip of an outer one.
  for (auto &[variable, loopDepth] : carried)
    if (!defined.contains(variable))
      loopDepth = -1;
  State before = state;
  walker.walk(body);
  state = std::move(before);
  state.isReachable = wasReachable;
  for (const Symbol *variable : defined)
    define(*variable);
}

void Flow::follow(IfConstruct &construct) {
  auto &[start, first, others, last, end] = construct.t;
  apply(std::get<ScalarLogicalExpr>(start.statement.t).thing.thing.value());
  std::vector<std::function<void()>> branches = {
      [this, &first = first] { walker.walk(first); }};
  for (IfConstruct::ElseIfBlock &other : others)
    branches.emplace_back([&] {
      apply(std::get<0>(std::get<0>(other.t).statement.t).thing.thing.value());
      walker.walk(std::get<Block>(other.t));
    });
  if (last)
    branches.emplace_back(
        [this, &last = last] { walker.walk(std::get<Block>(last->t)); });
  // A chain of conditions most often covers every case.
  bool isChain = !others.empty(), wasReachable = state.isReachable;
  branch(branches, /*isOpen=*/!last && !isChain);
  if (!last && !state.isReachable) {
    state = State();
    state.isReachable = wasReachable;
  }
  if (end.label)
    walker.onLabel(*end.label);
}

Flow::Flow(SemanticsContext &context, const semantics::Scope &scope,
           Block &body, Variables escaping)
    : context(context), uses(context), escaping(std::move(escaping)) {
  everDefined = findDefined(body);
  declare(scope);
  walker.onLabel = [&](Label) {
    for (const Symbol *variable : everDefined)
      define(*variable);
    state.isReachable = true;
  };
  walker.skip<Statement<common::Indirection<FormatStmt>>>();
  auto followBy = [&](auto &node) {
    follow(node);
    return false;
  };
  walker.before<ActionStmt>(followBy);
  walker.before<DoConstruct>(followBy);
  walker.before<IfConstruct>(followBy);
  walker.before<EntryStmt>([&](EntryStmt &) { walker.onLabel(0); });
  // The branches of the other constructs are taken one after another.
  auto resume = [&](auto &) {
    state.isReachable = true;
    state.known.clear();
  };
  walker.before<CaseStmt>(resume);
  walker.before<TypeGuardStmt>(resume);
  walker.before<SelectRankCaseStmt>(resume);
  walker.before<EndSelectStmt>(resume);
  walker.before<EndBlockStmt>(resume);
  walker.before<EndAssociateStmt>(resume);
  walker.countNesting<CaseConstruct, SelectTypeConstruct, SelectRankConstruct>(
      depth);
  walker.skip<SpecificationPart, OmpClause>();
  auto applyWhole = [&](auto &node) {
    apply(node);
    return false;
  };
  walker.before<Selector>(applyWhole);
  walker.before<Expr>(applyWhole);
  walker.before<Variable>(applyWhole);
  walker.before<AssignmentStmt>([&](AssignmentStmt &assignment) {
    apply(std::get<Expr>(assignment.t));
    return applyWhole(std::get<Variable>(assignment.t));
  });
  walker.before<BlockConstruct>([&](BlockConstruct &block) {
    const semantics::Scope &inner =
        context.FindScope(std::get<Statement<EndBlockStmt>>(block.t).source);
    if (inner.kind() == semantics::Scope::Kind::BlockConstruct)
      declare(inner);
  });
  walker.walk(body);
}

void seam::warnOfUninitialized(SemanticsContext &context, Program &program) {
  auto check = [&](auto &unit) {
    // An internal procedure may define what it names.
    Variables escaping;
    Walker names;
    names.before<Name>([&](Name &name) {
      if (name.symbol)
        escaping.insert(&name.symbol->GetUltimate());
    });
    auto &inner = std::get<std::optional<InternalSubprogramPart>>(unit.t);
    if (inner)
      names.walk(*inner);
    const semantics::Scope &scope =
        context.FindScope(std::get<4>(unit.t).source);
    Flow(context, scope, std::get<ExecutionPart>(unit.t).v,
         std::move(escaping));
  };
  Walker walker;
  walker.skip<SpecificationPart, ExecutionPart>();
  walker.before<MainProgram>(check);
  walker.before<FunctionSubprogram>(check);
  walker.before<SubroutineSubprogram>(check);
  walker.before<SeparateModuleSubprogram>(check);
  walker.walk(program);
}
