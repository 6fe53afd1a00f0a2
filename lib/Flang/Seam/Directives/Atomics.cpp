//===- Atomics.cpp - Lower the forms of an ATOMIC construct ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "../Wrap.h"
#include "AtomicForms.h"
#include "flang/Lower/AbstractConverter.h"
#include "flang/Lower/StatementContext.h"
#include "mlir/IR/IRMapping.h"
#include "spruce/Support/CodeBuilder.h"

using namespace Fortran;
using namespace spruce;
using namespace spruce::seam;
using MemoryOrder = mlir::omp::ClauseMemoryOrderKind;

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
