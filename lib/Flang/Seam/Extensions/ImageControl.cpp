//===- ImageControl.cpp - Image control statements as calls ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// runtime/intrinsics/Images.cpp has the routines.
//
//===----------------------------------------------------------------------===//

#include "../Intrinsics/Builder.h"
#include "Extensions.h"

using namespace Fortran;
using namespace Fortran::parser;
using namespace spruce;
using namespace spruce::seam;

template <typename Node>
static MaybeExpr copyTyped(const Node &node) {
  const SomeExpr *meaning = getTyped(node);
  return meaning ? MaybeExpr(*meaning) : std::nullopt;
}

namespace {
/// The specifiers that end a statement.
struct Specifiers {
  template <typename Specifier>
  explicit Specifiers(const std::list<Specifier> &list) {
    for (const Specifier &specifier : list)
      std::visit([&](const auto &value) { add(value); }, specifier.u);
  }
  void add(const StatVariable &variable) { stat = copyTyped(variable.v); }
  void add(const MsgVariable &variable) { message = copyTyped(variable.v); }
  void add(const StatOrErrmsg &either) {
    std::visit([&](const auto &value) { add(value); }, either.u);
  }
  template <typename Value>
  void add(const Scalar<Value> &value) {
    other = copyTyped(value);
  }
  template <typename Option>
  void add(const Option &) {}

  MaybeExpr stat, message, other;
};

class ImageControl {
public:
  ImageControl(SemanticsContext &context, CharBlock source)
      : context(context), source(source) {}

  std::optional<ActionStmt> replace(ActionStmt &statement);
  /// The calls that are to follow.
  Block noteCobounds(ActionStmt &statement);
  void replace(ExecutableConstruct &construct);

private:
  ActionStmt call(llvm::StringRef name, llvm::ArrayRef<MaybeExpr> arguments);
  ActionStmt succeed(const std::list<StatOrErrmsg> &list) {
    return call("succeed", {Specifiers(list).stat});
  }
  /// An IF construct, since that is a block that needs no scope.
  ExecutableConstruct enclose(Block body, std::optional<Label> label,
                              std::optional<Label> endLabel = {},
                              std::optional<Name> name = {},
                              std::optional<ScalarLogicalExpr> condition = {});

  SemanticsContext &context;
  CharBlock source;
};
} // namespace

ActionStmt ImageControl::call(llvm::StringRef name,
                              llvm::ArrayRef<MaybeExpr> arguments) {
  // Lowering finds the variables that a procedure uses in the tree.
  std::list<ActualArgSpec> written;
  for (const MaybeExpr &argument : arguments)
    if (argument)
      written.emplace_back(std::optional<Keyword>(),
                           ActualArg(makeTyped(source, *argument)));
  CallStmt statement(
      ProcedureDesignator(nameIntrinsic(context, source, libraryPrefix)),
      std::nullopt, std::move(written));
  statement.source = source;
  evaluate::SpecificCall typed =
      makeLibraryCall(name, arguments, context.foldingContext());
  statement.typedCall.Reset(
      new ProcedureRef(
          evaluate::ProcedureDesignator(std::move(typed.specificIntrinsic)),
          std::move(typed.arguments)),
      ProcedureRef::Deleter);
  return ActionStmt(common::Indirection<CallStmt>(std::move(statement)));
}

template <typename Node, typename Union>
static Node *getNode(Union &parent) {
  auto *found = std::get_if<common::Indirection<Node>>(&parent.u);
  return found ? &found->value() : nullptr;
}

std::optional<ActionStmt> ImageControl::replace(ActionStmt &statement) {
  auto withOptions = [&](llvm::StringRef name, const auto &node) {
    Specifiers options(std::get<1>(node.t));
    MaybeExpr variable = copyTyped(std::get<0>(node.t));
    if (name == "unlock")
      return call(name, {variable, options.stat, options.message});
    return call(name, {variable, options.other, options.stat, options.message});
  };
  if (auto *sync = getNode<SyncAllStmt>(statement))
    return succeed(sync->v);
  if (auto *sync = getNode<SyncMemoryStmt>(statement))
    return succeed(sync->v);
  if (auto *sync = getNode<SyncTeamStmt>(statement))
    return succeed(std::get<1>(sync->t));
  if (auto *sync = getNode<SyncImagesStmt>(statement)) {
    auto *images = std::get_if<IntExpr>(&std::get<0>(sync->t).u);
    Specifiers options(std::get<1>(sync->t));
    return images ? call("sync_images",
                         {copyTyped(*images), options.stat, options.message})
                  : succeed(std::get<1>(sync->t));
  }
  if (auto *post = getNode<EventPostStmt>(statement))
    return call("event_post", {copyTyped(std::get<0>(post->t)),
                               Specifiers(std::get<1>(post->t)).stat});
  if (auto *wait = getNode<EventWaitStmt>(statement))
    return withOptions("event_wait", *wait);
  if (auto *lock = getNode<LockStmt>(statement))
    return withOptions("lock", *lock);
  if (auto *unlock = getNode<UnlockStmt>(statement))
    return withOptions("unlock", *unlock);
  if (auto *form = getNode<FormTeamStmt>(statement)) {
    const auto &[number, team, list] = form->t;
    Specifiers options(list);
    return call("form_team", {copyTyped(number), copyTyped(team), options.stat,
                              options.message});
  }
  if (std::holds_alternative<FailImageStmt>(statement.u))
    return call("fail_image", {});
  return std::nullopt;
}

Block ImageControl::noteCobounds(ActionStmt &statement) {
  Block calls;
  auto *allocate = getNode<AllocateStmt>(statement);
  if (!allocate)
    return calls;
  for (Allocation &allocation : std::get<1>(allocate->t)) {
    auto &[object, shape, coshape] = allocation.t;
    if (!coshape)
      continue;
    llvm::SmallVector<SomeExpr> bounds;
    auto addLower = [&](const std::optional<BoundExpr> &bound) {
      bounds.push_back(bound ? *getTyped(*bound) : Builder::integer(1));
    };
    for (const AllocateCoshapeSpec &range : std::get<0>(coshape->t)) {
      addLower(std::get<0>(range.t));
      bounds.push_back(*getTyped(std::get<1>(range.t)));
    }
    addLower(std::get<1>(coshape->t));
    calls.push_back(makeStatement(
        source,
        call("set_cobounds", {copyTyped(object), Builder::vector(bounds),
                              Specifiers(std::get<2>(allocate->t)).stat})));
    coshape.reset();
  }
  return calls;
}

ExecutableConstruct
ImageControl::enclose(Block body, std::optional<Label> label,
                      std::optional<Label> endLabel, std::optional<Name> name,
                      std::optional<ScalarLogicalExpr> condition) {
  if (!condition)
    condition.emplace(LogicalExpr(
        makeTyped(source, evaluate::AsGenericExpr(
                              evaluate::Expr<evaluate::LogicalResult>(true)))));
  Statement<IfThenStmt> start(
      label, IfThenStmt(std::optional(name), std::move(*condition)));
  Statement<EndIfStmt> end(endLabel, EndIfStmt(std::optional(name)));
  start.source = end.source = source;
  return ExecutableConstruct(common::Indirection<IfConstruct>::Make(
      std::move(start), std::move(body), std::list<IfConstruct::ElseIfBlock>(),
      std::optional<IfConstruct::ElseBlock>(), std::move(end)));
}

void ImageControl::replace(ExecutableConstruct &construct) {
  Block body;
  if (auto *statement = std::get_if<Statement<ActionStmt>>(&construct.u)) {
    source = statement->source;
    auto *guarded = getNode<IfStmt>(statement->statement);
    ActionStmt &action =
        guarded ? std::get<1>(guarded->t).statement : statement->statement;
    if (std::optional<ActionStmt> replacement = replace(action))
      action = std::move(*replacement);
    body = noteCobounds(action);
    if (body.empty())
      return;
    body.push_front(makeStatement(source, std::move(action)));
    construct =
        enclose(std::move(body), statement->label, {}, {},
                guarded ? std::optional(std::move(std::get<0>(guarded->t)))
                        : std::nullopt);
  } else if (auto *critical = getNode<CriticalConstruct>(construct)) {
    auto &[start, block, end] = critical->t;
    source = start.source;
    block.push_front(
        makeStatement(source, succeed(std::get<1>(start.statement.t))));
    construct = enclose(std::move(block), start.label, end.label,
                        std::get<0>(start.statement.t));
  } else if (auto *change = getNode<ChangeTeamConstruct>(construct)) {
    auto &[start, block, end] = change->t;
    auto &[name, team, associations, options] = start.statement.t;
    source = start.source;
    if (!associations.empty())
      return refuse(context.messages(), source,
                    "A coarray association in CHANGE TEAM is not implemented");
    body.push_back(makeStatement(
        source,
        call("change_team", {copyTyped(team.v), Specifiers(options).stat})));
    body.emplace_back(enclose(std::move(block), {}, end.label, name));
    body.push_back(makeStatement(
        end.source,
        call("end_team", {Specifiers(std::get<0>(end.statement.t)).stat})));
    construct = enclose(std::move(body), start.label);
  }
}

void seam::addImageControl(SemanticsContext &context, Walker &walker) {
  walker.after<ExecutableConstruct>([&](ExecutableConstruct &construct) {
    ImageControl(context, walker.statement).replace(construct);
  });
}
