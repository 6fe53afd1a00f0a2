//===- Atomics.cpp - The statements of an ATOMIC construct ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Every form reads one variable, perhaps gives it a function of that value, and
// perhaps stores other functions of it. So one lowering serves them all. Flang
// gets only the constructs that are not recognized here, which are mostly
// wrong.
//
//===----------------------------------------------------------------------===//

#include "../Walk/Nodes.h"
#include "../Wrap.h"
#include "flang/Lower/AbstractConverter.h"
#include "flang/Lower/StatementContext.h"
#include "flang/Parser/openmp-utils.h"
#include "flang/Semantics/openmp-utils.h"
#include "mlir/IR/IRMapping.h"
#include "spruce/Support/CodeBuilder.h"

using namespace Fortran;
using namespace spruce;
using namespace spruce::seam;
using evaluate::Assignment;
using evaluate::operation::Operator;
using MemoryOrder = mlir::omp::ClauseMemoryOrderKind;

namespace {
/// What the statements of a construct do to the variable `atom`.
struct AtomicForm {
  MaybeExpr atom;
  /// The atom gets the value `update` if `condition` holds, or is null.
  const SomeExpr *condition = nullptr, *update = nullptr;
  /// The variable that keeps the condition's value.
  const SomeExpr *outcome = nullptr;
  const Assignment *capture = nullptr;
  enum { Before, After, OnFailure } captures = Before;
};

/// An IF whose branches are single assignments, or else an assignment alone.
struct AtomicStatement {
  const SomeExpr *condition = nullptr;
  const Assignment *then = nullptr, *otherwise = nullptr;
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
  if (form.condition)
    return construct.IsCompare() && isComparisonOf(atom, *form.condition) &&
           !refersTo(*form.update, atom);
  return !refersTo(*form.update, atom) || isUpdateOf(atom, *form.update);
}

/// Takes `change` for the statement that changes the atom, and `other`, if it
/// is not null, for an assignment that comes before or after it.
static std::optional<AtomicForm> composeAtomic(const AtomicStatement &change,
                                               const AtomicStatement *other,
                                               bool isOtherFirst) {
  AtomicForm form = {change.then->lhs, change.condition, &change.then->rhs,
                     nullptr,          change.otherwise, AtomicForm::OnFailure};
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

static std::optional<AtomicForm>
recognizeAtomic(const parser::OpenMPAtomicConstruct &construct) {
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
    const auto &[condition, then, otherwise] = statements[0];
    bool isWrite = !condition && !refersTo(then->rhs, then->lhs);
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

namespace {
/// How an operation orders the accesses around it.
struct AtomicOrdering {
  void include(common::OmpMemoryOrderType order) {
    using Order = common::OmpMemoryOrderType;
    isSequential |= order == Order::Seq_Cst;
    acquires |= order == Order::Acquire || order == Order::Acq_Rel;
    releases |= order == Order::Release || order == Order::Acq_Rel;
  }
  MemoryOrder get() const {
    return isSequential ? MemoryOrder::Seq_cst
           : acquires   ? releases ? MemoryOrder::Acq_rel : MemoryOrder::Acquire
           : releases   ? MemoryOrder::Release
                        : MemoryOrder::Relaxed;
  }

  bool isSequential = false, acquires = false, releases = false;
};
} // namespace

/// That of the nearest REQUIRES with ATOMIC_DEFAULT_MEM_ORDER.
static common::OmpMemoryOrderType
getDefaultOrder(const semantics::Scope &scope) {
  if (scope.IsGlobal())
    return common::OmpMemoryOrderType::Relaxed;
  const semantics::WithOmpDeclarative *unit = nullptr;
  if (const Symbol *symbol = scope.symbol()) {
    unit = symbol->detailsIf<semantics::SubprogramDetails>();
    if (!unit)
      unit = symbol->detailsIf<semantics::ModuleDetails>();
    if (!unit)
      unit = symbol->detailsIf<semantics::MainProgramDetails>();
  }
  return unit && unit->ompAtomicDefaultMemOrder()
             ? *unit->ompAtomicDefaultMemOrder()
             : getDefaultOrder(scope.parent());
}

/// FAIL can only strengthen the order. HINT and WEAK demand nothing.
static AtomicOrdering
getOrdering(const parser::OpenMPAtomicConstruct &construct,
            const semantics::Scope &scope) {
  using Order = common::OmpMemoryOrderType;
  AtomicOrdering ordering;
  Order order = getDefaultOrder(scope);
  for (const parser::OmpClause &clause : construct.BeginDir().Clauses().v) {
    if (const auto *fail = std::get_if<parser::OmpClause::Fail>(&clause.u))
      ordering.include(fail->v.v);
    for (auto [id, given] :
         {std::pair(llvm::omp::OMPC_seq_cst, Order::Seq_Cst),
          std::pair(llvm::omp::OMPC_acq_rel, Order::Acq_Rel),
          std::pair(llvm::omp::OMPC_acquire, Order::Acquire),
          std::pair(llvm::omp::OMPC_release, Order::Release),
          std::pair(llvm::omp::OMPC_relaxed, Order::Relaxed)})
      if (clause.Id() == id)
        order = given;
  }
  ordering.include(order);
  return ordering;
}

namespace {
/// Evaluates expressions once, but for the operations that depend on the atom.
/// Those are copied for each value of it.
class AtomicLowering {
public:
  AtomicLowering(lower::AbstractConverter &converter, const AtomicForm &form,
                 mlir::Location loc)
      : converter(converter), form(form), loc(loc),
        address(getAddress(*form.atom)),
        type(fir::unwrapRefType(address.getType())),
        unknown(fir::UndefOp::create(converter.getFirOpBuilder(), loc, type)),
        builder(unknown) {}

  void run(AtomicOrdering ordering) {
    condition = evaluate(form.condition);
    update = evaluate(form.update);
    mlir::Value captured =
        evaluate(form.capture ? &form.capture->rhs : nullptr);
    mlir::Value receiver =
        form.capture ? getAddress(form.capture->lhs) : nullptr;
    mlir::Value outcome = form.outcome ? getAddress(*form.outcome) : nullptr;
    builder.restoreInsertionPoint(
        converter.getFirOpBuilder().saveInsertionPoint());

    mlir::Value old = access(ordering);
    if (outcome)
      assign(substitute(condition, old), outcome);
    if (receiver) {
      auto capture = [&] {
        bool isAfter = form.captures == AtomicForm::After;
        assign(substitute(captured, isAfter ? getNext(old) : old), receiver);
      };
      if (form.captures == AtomicForm::OnFailure)
        builder.when(builder.negate(test(old)), capture);
      else
        capture();
    }
    for (mlir::Operation *op : llvm::reverse(dependents))
      op->erase();
    unknown.erase();
  }

private:
  mlir::Value getAddress(const SomeExpr &variable) {
    return fir::getBase(converter.genExprAddr(variable, statement, &loc));
  }

  mlir::Value evaluate(const SomeExpr *value) {
    if (!value)
      return nullptr;
    lower::ExprToValueMap overrides;
    overrides.try_emplace(&*form.atom, unknown);
    converter.overrideExprValues(&overrides);
    mlir::Value result =
        fir::getBase(converter.genExprValue(*value, statement, &loc));
    converter.resetExprOverrides();
    for (mlir::Operation *op = unknown->getNextNode(); op;
         op = op->getNextNode())
      if (llvm::any_of(op->getOperands(), [&](mlir::Value operand) {
            return dependsOnAtom(operand);
          }))
        dependents.insert(op);
    return result;
  }

  bool dependsOnAtom(mlir::Value value) {
    return value == unknown || dependents.contains(value.getDefiningOp());
  }

  /// What `result` would be if the atom were `atom`.
  mlir::Value substitute(mlir::Value result, mlir::Value atom) {
    if (result == unknown)
      return atom;
    if (!dependsOnAtom(result))
      return result;
    mlir::Operation *op = result.getDefiningOp();
    mlir::IRMapping operands;
    for (mlir::Value operand : op->getOperands())
      if (!operands.contains(operand))
        operands.map(operand, substitute(operand, atom));
    builder.clone(*op, operands);
    return operands.lookup(result);
  }

  mlir::Value test(mlir::Value old) {
    return builder.convert(builder.getI1Type(), substitute(condition, old));
  }

  mlir::Value getNext(mlir::Value old) {
    mlir::Value next = builder.convert(type, substitute(update, old));
    return condition ? builder.select(test(old), next, old) : next;
  }

  void assign(mlir::Value value, mlir::Value variable) {
    builder.createStoreWithConvert(loc, value, variable);
  }

  /// Emits the atomic operation. Returns the old value, if that is captured.
  mlir::Value access(AtomicOrdering ordering) {
    namespace omp = mlir::omp;
    bool captures = form.capture || form.outcome;
    bool onlyWrites =
        update && !condition && !captures && !dependsOnAtom(update);
    ordering.acquires &= !onlyWrites;
    ordering.releases &= update != nullptr;
    auto order =
        builder.getAttr<omp::ClauseMemoryOrderKindAttr>(ordering.get());
    if (onlyWrites) {
      builder.make<omp::AtomicWriteOp>(address, getNext(nullptr), nullptr,
                                       order);
      return nullptr;
    }
    // The dialect lets an update acquire only as a part of a capture.
    if (!captures && !ordering.acquires) {
      makeUpdate(order);
      return nullptr;
    }
    mlir::Value old = builder.createTemporary(loc, type);
    if (update) {
      CodeBuilder::Detour detour(builder);
      builder.createBlock(
          &builder.make<omp::AtomicCaptureOp>(nullptr, order).getRegion());
      builder.make<omp::AtomicReadOp>(address, old, mlir::TypeAttr::get(type),
                                      nullptr, nullptr);
      makeUpdate(nullptr);
      builder.make<omp::TerminatorOp>();
    } else {
      builder.make<omp::AtomicReadOp>(address, old, mlir::TypeAttr::get(type),
                                      nullptr, order);
    }
    return builder.load(old);
  }

  void makeUpdate(mlir::omp::ClauseMemoryOrderKindAttr order) {
    auto op = builder.make<mlir::omp::AtomicUpdateOp>(address, nullptr, nullptr,
                                                      order);
    CodeBuilder::Detour detour(builder);
    mlir::Block *body = builder.createBlock(&op.getRegion(), {}, type, loc);
    builder.make<mlir::omp::YieldOp>(getNext(body->getArgument(0)));
  }

  lower::AbstractConverter &converter;
  const AtomicForm &form;
  mlir::Location loc;
  lower::StatementContext statement;
  mlir::Value address;
  mlir::Type type;
  /// Stands for the atom's value in `dependents`.
  fir::UndefOp unknown;
  llvm::SetVector<mlir::Operation *> dependents;
  CodeBuilder builder;
  mlir::Value condition, update;
};
} // namespace

using LowerAtomic = void(lower::AbstractConverter &, lower::SymMap &,
                         SemanticsContext &, lower::pft::Evaluation &,
                         const parser::OpenMPAtomicConstruct &);
SPRUCE_WRAP(LowerAtomic, flangsLowerAtomic, lowerAnyAtomic,
            "_ZN7Fortran5lower3omp11lowerAtomicERNS0_17AbstractConverterERNS0_"
            "6SymMapERNS_9semantics16SemanticsContextERNS0_"
            "3pft10EvaluationERKNS_6parser21OpenMPAtomicConstructE");

void lowerAnyAtomic(lower::AbstractConverter &converter, lower::SymMap &symbols,
                    SemanticsContext &context,
                    lower::pft::Evaluation &evaluation,
                    const parser::OpenMPAtomicConstruct &construct) {
  std::optional<AtomicForm> form = recognizeAtomic(construct);
  if (!form)
    return flangsLowerAtomic(converter, symbols, context, evaluation,
                             construct);
  parser::CharBlock source = construct.BeginDir().source;
  AtomicLowering(converter, *form, converter.genLocation(source))
      .run(getOrdering(construct, context.FindScope(source)));
}
