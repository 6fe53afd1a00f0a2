//===- NestedTasks.cpp - What a task copies for its constructs ------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A task takes a copy of each private variable that it uses. The front end does
// not count a use in the clause of an inner construct, and lowering leaves the
// copy out if an inner task takes one too. The task then reads the variable
// late.
//
//===----------------------------------------------------------------------===//

#include "NestedTasks.h"
#include "../Walk/Nodes.h"
#include "flang/Parser/openmp-utils.h"
#include "flang/Parser/tools.h"
#include "llvm/ADT/SetVector.h"

using namespace Fortran;
using namespace spruce::seam;

static bool makesOnlyTasks(const parser::OmpDirectiveSpecification &directive) {
  using namespace llvm::omp;
  auto leaves = getLeafConstructsOrSelf(directive.DirId());
  return directive.DirId() == OMPD_task ||
         (llvm::is_contained(leaves, OMPD_taskloop) &&
          !llvm::is_contained(leaves, OMPD_parallel));
}

/// A statement that names the variables in the expressions of the directive of
/// `construct`, if there are any.
static std::optional<parser::ExecutionPartConstruct>
makeMention(parser::ExecutionPartConstruct &construct) {
  std::list<parser::PointerObject> names;
  int inClause = 0, inExpression = 0;
  Walker walker;
  walker.skip<parser::Block>();
  walker.countNesting<parser::OmpClause>(inClause);
  walker.countNesting<parser::Expr>(inExpression);
  walker.before<parser::Name>([&](parser::Name &name) {
    if (inClause && inExpression && name.symbol &&
        semantics::IsVariableName(*name.symbol) &&
        !name.symbol->owner().IsDerivedType())
      names.emplace_back(parser::Name(name));
  });
  walker.walk(construct);
  if (names.empty())
    return std::nullopt;
  parser::CharBlock source = std::get<parser::Name>(names.front().u).source;
  parser::Statement<parser::ActionStmt> statement(
      std::nullopt, parser::ActionStmt(common::Indirection(
                        parser::NullifyStmt(std::move(names)))));
  statement.source = source;
  return parser::ExecutionPartConstruct(
      parser::ExecutableConstruct(std::move(statement)));
}

/// Lowering obeys a clause, wherever the variable is used.
static void listImplicitCopies(SemanticsContext &context,
                               parser::OmpDirectiveSpecification &directive) {
  using Flag = Symbol::Flag;
  std::list<parser::OmpObject> objects;
  for (auto &[name, symbol] : context.FindScope(directive.source))
    if (symbol->test(Flag::OmpFirstPrivate) &&
        symbol->test(Flag::OmpImplicit)) {
      symbol->set(Flag::OmpImplicit, false);
      symbol->set(Flag::OmpExplicit);
      parser::Designator variable{
          parser::DataRef(parser::Name{name, &*symbol})};
      variable.source = name;
      objects.emplace_back(std::move(variable));
    }
  if (objects.empty())
    return;
  auto &clauses = std::get<std::optional<parser::OmpClauseList>>(directive.t);
  if (!clauses)
    clauses.emplace(std::list<parser::OmpClause>());
  clauses->v
      .emplace_back(parser::OmpClause::Firstprivate(
          parser::OmpObjectList(std::move(objects))))
      .source = directive.source;
}

void spruce::seam::resolveWithNestedTasks(SemanticsContext &context,
                                          parser::Program &program,
                                          llvm::function_ref<void()> resolve) {
  llvm::SmallVector<parser::OmpDirectiveSpecification *> around;
  llvm::SetVector<parser::OmpDirectiveSpecification *> outerTasks;
  llvm::SmallVector<std::pair<parser::Block *, parser::Block::iterator>>
      mentions;
  Walker walker;
  walker.skip<parser::ActionStmt>();
  auto enter = [&](auto &construct) {
    if (makesOnlyTasks(std::get<0>(construct.t)))
      around.push_back(&std::get<0>(construct.t));
  };
  auto leave = [&](auto &construct) {
    if (makesOnlyTasks(std::get<0>(construct.t)))
      around.pop_back();
  };
  walker.before<parser::OmpBlockConstruct>(enter);
  walker.before<parser::OpenMPLoopConstruct>(enter);
  walker.after<parser::OmpBlockConstruct>(leave);
  walker.after<parser::OpenMPLoopConstruct>(leave);
  walker.before<parser::Block>([&](parser::Block &block) {
    for (auto at = block.begin(); at != block.end() && !around.empty(); ++at)
      if (parser::Unwrap<parser::OpenMPConstruct>(*at)) {
        outerTasks.insert_range(around);
        if (auto mention = makeMention(*at))
          mentions.emplace_back(&block, block.insert(at, std::move(*mention)));
      }
  });
  walker.walk(program);

  resolve();
  for (auto [block, mention] : mentions)
    block->erase(mention);
  for (parser::OmpDirectiveSpecification *task : outerTasks)
    listImplicitCopies(context, *task);
}
