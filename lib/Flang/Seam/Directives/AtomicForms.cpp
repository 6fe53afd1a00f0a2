//===- AtomicForms.cpp - Recognize the statements of ATOMIC ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "AtomicForms.h"
#include "../Wrap.h"
#include "flang/Parser/openmp-utils.h"
#include "flang/Semantics/openmp-utils.h"

using namespace Fortran;
using namespace spruce;
using namespace spruce::seam;
using evaluate::Assignment;
using evaluate::operation::Operator;

namespace {
/// An IF whose branches are single assignments, or else an assignment alone.
struct AtomicStatement {
  const SomeExpr *condition = nullptr;
  const Assignment *then = nullptr, *otherwise = nullptr;
  /// Whether it is written as `x = x*c`. Folding hides that if `c` is 0 or -1.
  bool isProduct = false;
};
} // namespace

static bool isScalarNumberOrLogical(const SomeExpr &value) {
  std::optional<evaluate::DynamicType> type = value.GetType();
  return type && value.Rank() == 0 &&
         type->category() != common::TypeCategory::Character &&
         type->category() != common::TypeCategory::Derived;
}

static bool refersTo(const SomeExpr &value, const SomeExpr &variable) {
  return semantics::omp::HasStorageOverlap(variable, value) ||
         evaluate::IsVarSubexpressionOf(variable, value);
}

static const Assignment *getScalarAssignment(const parser::ActionStmt *action) {
  const auto *statement =
      action
          ? std::get_if<common::Indirection<parser::AssignmentStmt>>(&action->u)
          : nullptr;
  const auto *typed =
      statement ? statement->value().typedAssignment.get() : nullptr;
  return typed && typed->v &&
                 std::holds_alternative<Assignment::Intrinsic>(typed->v->u) &&
                 isScalarNumberOrLogical(typed->v->lhs) &&
                 isScalarNumberOrLogical(typed->v->rhs)
             ? &*typed->v
             : nullptr;
}

static const Assignment *getSoleAssignment(const parser::Block &block) {
  return block.size() == 1
             ? getScalarAssignment(semantics::omp::GetActionStmt(block).stmt)
             : nullptr;
}

static bool isWrittenAsProduct(const parser::AssignmentStmt &statement,
                               const SomeExpr &variable) {
  const auto *product = std::get_if<parser::Expr::Multiply>(
      &std::get<parser::Expr>(statement.t).u);
  if (!product)
    return false;
  const SomeExpr *left = getTyped(std::get<0>(product->t).value()),
                 *right = getTyped(std::get<1>(product->t).value());
  return left && right &&
         (*left == variable ? !refersTo(*right, variable)
                            : *right == variable && !refersTo(*left, variable));
}

/// `then` is null for any other kind of statement.
static AtomicStatement
readAtomicStatement(const parser::ExecutionPartConstruct &part) {
  AtomicStatement result;
  if (const auto *statement = parser::Unwrap<parser::IfStmt>(part)) {
    result.condition = getTyped(std::get<0>(statement->t));
    result.then = getScalarAssignment(&std::get<1>(statement->t).statement);
  } else if (const auto *construct =
                 parser::Unwrap<parser::IfConstruct>(part)) {
    const auto &[start, then, elseIfs, otherwise, end] = construct->t;
    result.condition =
        getTyped(std::get<parser::ScalarLogicalExpr>(start.statement.t));
    result.then = getSoleAssignment(then);
    if (otherwise)
      result.otherwise =
          getSoleAssignment(std::get<parser::Block>(otherwise->t));
    if (!elseIfs.empty() || (otherwise && !result.otherwise))
      return {};
  } else {
    result.then =
        getScalarAssignment(semantics::omp::GetActionStmt(&part).stmt);
    result.isProduct =
        result.then &&
        isWrittenAsProduct(*parser::Unwrap<parser::AssignmentStmt>(part),
                           result.then->lhs);
    return result;
  }
  return result.condition ? result : AtomicStatement();
}

/// The operators of one family may follow each other in an update.
static Operator getFamily(Operator operation) {
  return operation == Operator::Sub   ? Operator::Add
         : operation == Operator::Div ? Operator::Mul
                                      : operation;
}

/// Whether `value` has `atom` just once, under operators of one family, which
/// is among those `allowed`.
static bool isChainOn(const SomeExpr &atom, const SomeExpr &value,
                      llvm::ArrayRef<Operator> allowed) {
  MaybeExpr inner = evaluate::GetConvertInput(value);
  if (!inner)
    return false;
  if (*inner == atom)
    return true;
  auto [operation, operands] =
      evaluate::GetTopLevelOperationIgnoreResizing(*inner);
  if (operation == Operator::Identity)
    return operands.size() == 1 && operands[0] == atom;
  Operator family = getFamily(operation);
  int uses = 0;
  for (auto [position, operand] : llvm::enumerate(operands)) {
    // The test for an optional argument of MAX or MIN would be a branch.
    if (position > 1 && evaluate::MayBePassedAsAbsentOptional(operand))
      return false;
    if (refersTo(operand, atom) &&
        (++uses > 1 || !isChainOn(atom, operand, family)))
      return false;
  }
  return uses == 1 && llvm::is_contained(allowed, family);
}

static bool isUpdateOf(const SomeExpr &atom, const SomeExpr &value) {
  return isChainOn(atom, value,
                   {Operator::Add, Operator::Mul, Operator::And, Operator::Or,
                    Operator::Eqv, Operator::Neqv, Operator::Max,
                    Operator::Min});
}

static bool isComparisonOf(const SomeExpr &atom, const SomeExpr &value) {
  return isChainOn(atom, value,
                   {Operator::Eq, Operator::Eqv, Operator::Lt, Operator::Le,
                    Operator::Gt, Operator::Ge});
}

/// Whether `form` has the parts that its clauses ask for, with no variable in
/// two roles.
static bool isSound(const AtomicForm &form,
                    const parser::OpenMPAtomicConstruct &construct) {
  const SomeExpr &atom = *form.atom;
  llvm::SmallVector<const SomeExpr *> results;
  if (form.capture) {
    if (!evaluate::IsSameOrConvertOf(form.capture->rhs, atom))
      return false;
    results.push_back(&form.capture->lhs);
  }
  if (form.outcome)
    results.push_back(form.outcome);
  for (const SomeExpr *result : results)
    for (const SomeExpr *other : {&atom, form.condition, form.update})
      if (refersTo(*result, atom) || (other && refersTo(*other, *result)))
        return false;
  if (!form.update)
    return !construct.IsCapture() && !construct.IsCompare();
  if (results.empty() == construct.IsCapture())
    return false;
  return !form.condition ||
         (construct.IsCompare() && isComparisonOf(atom, *form.condition));
}

/// Takes `change` for the statement that changes the atom, and `other`, if it
/// is not null, for an assignment that comes before or after it.
static std::optional<AtomicForm> composeAtomic(const AtomicStatement &change,
                                               const AtomicStatement *other,
                                               bool isOtherFirst) {
  const Assignment &assignment = *change.then;
  if (refersTo(assignment.rhs, assignment.lhs) &&
      (change.condition ||
       !(change.isProduct || isUpdateOf(assignment.lhs, assignment.rhs))))
    return std::nullopt;
  AtomicForm form = {assignment.lhs, change.condition, &assignment.rhs,
                     nullptr,        change.otherwise, AtomicForm::OnFailure};
  if (!other)
    return form;
  if (other->condition)
    return std::nullopt;
  if (isOtherFirst && form.condition && *form.condition == other->then->lhs) {
    form.outcome = &other->then->lhs;
    form.condition = &other->then->rhs;
    return form;
  }
  if (form.capture)
    return std::nullopt;
  form.capture = other->then;
  form.captures = isOtherFirst ? AtomicForm::Before : AtomicForm::After;
  return form;
}

using GetAtomicKind = llvm::omp::Clause(const parser::OpenMPAtomicConstruct &);
SPRUCE_WRAP(GetAtomicKind, flangsAtomicKind, getKindToCheck,
            "_ZNK7Fortran6parser21OpenMPAtomicConstruct7GetKindEv");

std::optional<AtomicForm>
seam::recognizeAtomic(const parser::OpenMPAtomicConstruct &construct) {
  llvm::SmallVector<AtomicStatement, 2> statements;
  for (const auto &part :
       parser::omp::GetInnermostExecPart(std::get<parser::Block>(construct.t)))
    if (!statements.emplace_back(readAtomicStatement(part)).then)
      return std::nullopt;

  llvm::omp::Clause kind = flangsAtomicKind(construct);
  llvm::SmallVector<std::optional<AtomicForm>, 2> readings;
  if (statements.size() == 2 && kind == llvm::omp::OMPC_update) {
    readings = {composeAtomic(statements[1], &statements[0], true),
                composeAtomic(statements[0], &statements[1], false)};
  } else if (statements.size() == 1) {
    const auto &[condition, then, otherwise, isProduct] = statements[0];
    bool isWrite = !condition && !isProduct && !refersTo(then->rhs, then->lhs);
    if (kind == llvm::omp::OMPC_read) {
      MaybeExpr atom = evaluate::GetConvertInput(then->rhs);
      if (!condition && atom && evaluate::IsVariable(*atom))
        readings = {AtomicForm{atom, nullptr, nullptr, nullptr, then}};
    } else if (isWrite == (kind == llvm::omp::OMPC_write)) {
      readings = {composeAtomic(statements[0], nullptr, false)};
    }
  }
  for (const std::optional<AtomicForm> &form : readings)
    if (form && isSound(*form, construct))
      return form;
  return std::nullopt;
}

/// Semantic analysis checks only the clauses of a construct of unknown kind.
llvm::omp::Clause
getKindToCheck(const parser::OpenMPAtomicConstruct &construct) {
  return recognizeAtomic(construct) ? llvm::omp::OMPC_unknown
                                    : flangsAtomicKind(construct);
}
