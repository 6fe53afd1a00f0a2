//===- Statements.cpp - Loops and buffers from plans ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Statements.h"
#include "Exchanges.h"
#include "Loops.h"
#include "Window.h"
#include "mlir/IR/IRMapping.h"
#include "spruce/Support/Guards.h"
#include "spruce/Support/Layout.h"
#include "spruce/Support/Parallelism.h"
#include "spruce/Tuning/Parallel.h"

using namespace mlir;
using namespace spruce;

namespace {
/// Where a held element is, and whether it has been assigned.
struct Scalar {
  Value value, isAssigned;
};
/// By the addresses that stand for it.
using Scalars = DenseMap<Value, Scalar>;

/// Emits one statement, or its part of a group's loop body.
class StatementEmitter {
public:
  StatementEmitter(CodeBuilder &builder, const GroupPlan::Member &member,
                   Sharing sharing)
      : builder(builder), statement(member.statement), plan(member.plan),
        sweep(statement.sweep), extents(sweep.getExtents()), sharing(sharing) {}

  void emitAlone();
  /// Assigns one element. Elements of the arrays in `scalars` live there.
  void emitElement(ValueRange indices, const Scalars &scalars = Scalars());

private:
  Value evaluate(Region &region, ValueRange indices);
  Entity save(const StatementPlan::Saved &saved);
  void whereMasked(ValueRange indices, function_ref<void()> body);
  Operation *assignValue(ValueRange indices, function_ref<Value()> variable);
  Entity makeBuffer(ValueRange bufferExtents, StringRef kind);
  void emitLoops(ValueRange over, bool isParallel, Iteration body);

  Value getWork();
  void emitStorage();
  void emitInPlace(const Schedule &schedule);
  void emitRuns(ValueRange over, const Schedule &schedule, Value bytes);
  void emitMove();
  void emitEitherDirection();
  void emitExchanges();
  void emitWindow();
  void emitTemporary();

  CodeBuilder &builder;
  const Statement &statement;
  const StatementPlan &plan;
  SweepOp sweep;
  Values extents;
  Sharing sharing;
  IRMapping mapping;
  /// One for each of the plan's saved operands, once that is filled.
  SmallVector<Entity, 0> slices;
};
} // namespace

static void addOperands(const Statement &statement,
                        llvm::SetVector<Value> &variables) {
  variables.insert(statement.store.operand.variable);
  for (const StatementAccess &use : statement.uses)
    if (use.operand.isElementwise)
      variables.insert(use.operand.variable);
}

/// An assignment whose dependences the plan has allowed for.
static Operation *emitStatement(CodeBuilder &builder, Value value,
                                Value variable) {
  Operation *store = builder.assign(value, variable);
  if (isa<fir::StoreOp, hlfir::AssignOp>(store))
    store->setAttr(marks::statement, builder.getUnitAttr());
  return store;
}

/// Those of `values` whose bits are set in `dimensions`.
static Values keepOnly(ValueRange values, unsigned dimensions) {
  Values kept;
  for (auto [d, value] : llvm::enumerate(values))
    if (dimensions & (1U << d))
      kept.push_back(value);
  return kept;
}

Value StatementEmitter::evaluate(Region &region, ValueRange indices) {
  builder.evaluate(region, indices, mapping);
  for (auto [saved, slice] : llvm::zip(plan.saved, slices)) {
    if (Value(saved.address).getParentRegion() != &region)
      continue;
    Value original = mapping.lookup(saved.address);
    CodeBuilder there(original.getDefiningOp());
    Value copy = there.convert(
        original.getType(),
        there.elementOf(slice, keepOnly(indices, saved.dimensions)));
    original.replaceAllUsesWith(copy);
    mapping.map(saved.address, copy);
  }
  return mapping.lookupOrDefault(getYielded(region));
}

/// Copies here what a region of `sweep` computes `value` from.
static Value repeat(CodeBuilder &builder, Value value, SweepOp sweep,
                    IRMapping &copies) {
  if (!copies.contains(value) && isDefinedIn(value, sweep)) {
    for (Value operand : value.getDefiningOp()->getOperands())
      repeat(builder, operand, sweep, copies);
    builder.clone(*value.getDefiningOp(), copies);
  }
  return copies.lookupOrDefault(value);
}

Entity StatementEmitter::save(const StatementPlan::Saved &saved) {
  Values over = keepOnly(extents, saved.dimensions);
  Entity element(saved.address);
  auto locate = [&](ValueRange at) {
    IRMapping copies;
    auto next = at.begin();
    for (BlockArgument index : sweep.getValue().getArguments())
      copies.map(index, saved.dimensions & (1U << index.getArgNumber())
                            ? *next++
                            : builder.index(1));
    return repeat(builder, element, sweep, copies);
  };
  Value length;
  if (element.isCharacter())
    length = builder.lengthOf(locate(Values(over.size(), builder.index(1))));
  Entity slice =
      builder.makeTemporary(element.getFortranElementType(), over, length,
                            "it holds a slice that the assignment overwrites");
  // With no iterations, the slice's subscripts need not be in bounds.
  builder.when(builder.less(builder.index(0), builder.product(extents)), [&] {
    builder.forEachElement(over, [&](ValueRange at) {
      Value source = locate(at);
      builder.assign(source, builder.elementOf(slice, at));
    });
  });
  return slice;
}

void StatementEmitter::whereMasked(ValueRange indices,
                                   function_ref<void()> body) {
  if (!sweep.isMasked())
    return body();
  builder.when(builder.toBoolean(evaluate(sweep.getMask(), indices)), body);
}

Operation *StatementEmitter::assignValue(ValueRange indices,
                                         function_ref<Value()> variable) {
  Value value = evaluate(sweep.getValue(), indices);
  Operation *store = emitStatement(builder, value, variable());
  // An expression that a region yields is its consumer's to free.
  if (isa<hlfir::ExprType>(value.getType()) &&
      getYielded(sweep.getValue()).getParentRegion() == &sweep.getValue())
    builder.make<hlfir::DestroyOp>(value);
  return store;
}

void StatementEmitter::emitElement(ValueRange indices, const Scalars &scalars) {
  whereMasked(indices, [&] {
    Operation *store = assignValue(
        indices, [&] { return evaluate(sweep.getAddress(), indices); });
    // Every iteration stores to a held element's one scalar.
    if (scalars.contains(statement.store.address))
      store->removeAttr(marks::statement);
    if (Value isAssigned = scalars.lookup(statement.store.address).isAssigned)
      builder.assign(builder.boolean(true), isAssigned);
  });
  for (const StatementAccess &access : llvm::concat<const StatementAccess>(
           statement.uses, ArrayRef(statement.store)))
    if (Value scalar = scalars.lookup(access.address).value)
      if (Value element = mapping.lookupOrNull(access.address)) {
        element.replaceAllUsesWith(scalar);
        element.getDefiningOp()->erase();
        mapping.erase(access.address);
      }
}

void StatementEmitter::emitLoops(ValueRange over, bool isParallel,
                                 Iteration body) {
  emitNest(builder, over, getNaturalSchedule(over.size(), isParallel),
           sharing == Sharing::Workshare, body);
}

Value StatementEmitter::getWork() {
  return scaleWork(builder, builder.product(extents),
                   builder.index(estimateTripWork(sweep) + tuning::accessWork));
}

/// Copies each run along the first dimension with one call.
void StatementEmitter::emitRuns(ValueRange over, const Schedule &schedule,
                                Value bytes) {
  Values starts = over;
  starts[0] = builder.index(1);
  emitNest(builder, starts, {schedule.loops}, false, [&](ValueRange indices) {
    Value to = builder.elementOf(statement.store.operand.variable, indices);
    Value from = builder.elementOf(statement.copiedVariable, indices);
    // Both sides may be the very same array, which LLVM's memcpy allows.
    builder.moveBytes(to, from, bytes, /*mayOverlap=*/!schedule.isParallel);
  });
}

void StatementEmitter::emitInPlace(const Schedule &schedule) {
  auto emitElements = [&](ValueRange over) {
    Schedule own = sharing == Sharing::None
                       ? schedule
                       : Schedule{schedule.loops, schedule.isParallel};
    own.joinsColumns = !llvm::equal(over, extents);
    emitNest(builder, over, own, sharing == Sharing::Workshare,
             [&](ValueRange indices) { emitElement(indices); });
  };
  if (sharing != Sharing::None || !statement.isElementwise ||
      schedule.loops.back().dimension != 0)
    return emitElements(extents);

  Values over = extents;
  if (schedule.isParallel) {
    llvm::SetVector<Value> variables;
    addOperands(statement, variables);
    over = collapseExtents(builder, extents, variables.getArrayRef());
  }
  if (!statement.copiedVariable || isRow(statement.copiedVariable) ||
      isRow(statement.store.operand.variable) ||
      fir::getIntIfConstant(over[0]).value_or(INT64_MAX) <=
          tuning::longestUnrolled)
    return emitElements(over);

  Value destination = statement.store.operand.variable;
  Value size = Layout(builder, destination).elementSize;
  Value bytes = builder.multiply(over[0], size);
  Value byRuns =
      builder.atMost(builder.index(tuning::shortestMovedBytes), bytes);
  for (Value variable : {destination, statement.copiedVariable})
    if (!isContiguous(variable))
      byRuns = builder.both(
          byRuns, builder.equal(Layout(builder, variable).strides[0], size));
  auto inOrder = [&] {
    builder.whenUsually(
        byRuns, [&] { emitRuns(over, schedule, bytes); },
        [&] { emitElements(over); });
  };
  ParallelRequest request = getStatementRequest(sweep);
  if (!request || !schedule.isParallel)
    return inOrder();
  // Even a small copy is best made where its data is.
  whenLarge(
      builder,
      request.place == Workplace::Device
          ? builder.boolean(true)
          : builder.atMost(builder.index(request.getLeastWork()), getWork()),
      [&] { emitElements(over); }, inOrder);
}

void StatementEmitter::emitMove() {
  if (getStatementRequest(sweep).place == Workplace::Threads)
    tellSerial(builder.loc, "its two sides may overlap");
  Value destination = statement.store.operand.variable;
  Value size = Layout(builder, destination).elementSize;
  Value bytes = builder.multiply(builder.product(extents), size);
  Value to = builder.addressOf(destination);
  builder.moveBytes(to, builder.addressOf(statement.copiedVariable), bytes);
}

void StatementEmitter::emitEitherDirection() {
  auto emitInDirection = [&](bool backward) {
    Schedule schedule{plan.schedule.loops};
    for (Loop &loop : schedule.loops)
      loop.backward = backward && loop.dimension == plan.dimension;
    schedule.isInnermostParallel =
        schedule.loops.back().dimension != plan.dimension;
    emitInPlace(schedule);
  };
  Value distance = emitForm(builder, plan.distance);
  builder.when(
      builder.less(distance, builder.index(0)), [&] { emitInDirection(true); },
      [&] { emitInDirection(false); });
}

void StatementEmitter::emitExchanges() {
  Type type = Entity(statement.store.address).getFortranElementType();
  SmallVector<Entity> held;
  size_t count =
      plan.storage == Storage::Mirrored ? 2 : tuning::maxHeldTogether;
  while (held.size() < count)
    held.push_back(builder.makeTemporary(type, {}, sweep.getLength(), ""));
  forEachExchange(builder, statement, plan, [&](ArrayRef<Values> set) {
    Values isSelected;
    for (auto [at, scalar] : llvm::zip(set, held)) {
      isSelected.push_back(
          sweep.isMasked() ? builder.toBoolean(evaluate(sweep.getMask(), at))
                           : builder.boolean(true));
      builder.when(isSelected.back(), [&, at = at, scalar = scalar] {
        // Every iteration stores to these same scalars.
        assignValue(at, [&] { return scalar; })->removeAttr(marks::statement);
      });
    }
    for (size_t i = 0; i < set.size(); ++i)
      builder.when(isSelected[i], [&] {
        emitStatement(builder, held[i], evaluate(sweep.getAddress(), set[i]));
      });
  });
  for (Entity scalar : held)
    builder.release(scalar);
}

Entity StatementEmitter::makeBuffer(ValueRange bufferExtents, StringRef kind) {
  StringRef condition =
      plan.guard.empty() && plan.conditions.empty() && plan.exchanges.empty()
          ? ""
          : ", unless a run-time test rules that out";
  return builder.makeTemporary(
      Entity(statement.store.address).getFortranElementType(), bufferExtents,
      sweep.getLength(), kind + plan.reason + condition);
}

void StatementEmitter::emitWindow() {
  using Slot = function_ref<Value()>;
  auto compute = [&](ValueRange at, Slot slot) {
    whereMasked(at, [&] { assignValue(at, slot); });
  };
  auto store = [&](ValueRange at, Slot slot) {
    whereMasked(at, [&] {
      Value value = slot();
      emitStatement(builder, value, evaluate(sweep.getAddress(), at));
    });
  };
  auto allocate = [&](ValueRange bufferExtents) {
    return makeBuffer(bufferExtents, "a rolling window, since ");
  };
  Window window{builder,  extents, plan.slice, sweep.getOrdered(),
                allocate, compute, store};
  ParallelRequest request = getStatementRequest(sweep);
  if (request.place == Workplace::Threads && plan.isBanded &&
      !sweep.getOrdered())
    window.emitInPieces(request, getWork());
  else
    window.emit();
}

void StatementEmitter::emitTemporary() {
  Entity values = makeBuffer(extents, "");
  // For each element its address, or zero if it is masked off.
  std::optional<Entity> targets;
  if (plan.storesAddresses)
    targets =
        builder.makeTemporary(builder.getIndexType(), extents, nullptr, "");

  emitLoops(extents, !sweep.getOrdered(), [&](ValueRange at) {
    auto keepTarget = [&](Value address) {
      emitStatement(builder, address, builder.elementOf(*targets, at));
    };
    if (targets && sweep.isMasked())
      keepTarget(builder.index(0));
    whereMasked(at, [&] {
      assignValue(at, [&] { return builder.elementOf(values, at); });
      if (targets)
        keepTarget(builder.convert(
            builder.getIndexType(),
            builder.addressOf(evaluate(sweep.getAddress(), at))));
    });
  });
  emitLoops(extents, true, [&](ValueRange at) {
    auto copyTo = [&](Value variable) {
      emitStatement(builder, builder.elementOf(values, at), variable);
    };
    if (!targets)
      return whereMasked(at, [&] { copyTo(evaluate(sweep.getAddress(), at)); });
    Value target = builder.valueOf(*targets, at);
    builder.when(builder.negate(builder.equal(target, builder.index(0))), [&] {
      copyTo(builder.declareArray(target, values.getFortranElementType(), {},
                                  sweep.getLength()));
    });
  });
  if (targets)
    builder.release(*targets);
  builder.release(values);
}

void StatementEmitter::emitStorage() {
  switch (plan.storage) {
  case Storage::InPlace:
    return emitInPlace(plan.schedule);
  case Storage::EitherDirection:
    return emitEitherDirection();
  case Storage::Move:
    return emitMove();
  case Storage::Mirrored:
  case Storage::Together:
    return builder.whenUsually(
        emitGuard(builder, plan.exchanges), [&] { emitExchanges(); },
        [&] { emitTemporary(); });
  case Storage::Window:
    return emitWindow();
  case Storage::Temporary:
    return emitTemporary();
  }
}

void StatementEmitter::emitAlone() {
  builder.loc = sweep.getLoc();
  SmallVector<Entity> copies;
  for (Value scalar : plan.preloads) {
    Entity copy = builder.makeTemporary(Entity(scalar).getFortranElementType(),
                                        {}, builder.lengthOf(scalar), "");
    // With no iterations, the scalar's subscripts need not be in bounds.
    builder.when(builder.less(builder.index(0), builder.product(extents)),
                 [&] { builder.assign(scalar, copy); });
    mapping.map(scalar, builder.convert(scalar.getType(), copy));
    copies.push_back(copy);
  }

  for (const StatementPlan::Saved &saved : plan.saved)
    slices.push_back(save(saved));

  auto ifApart = [&] { emitInPlace(plan.schedule); };
  auto otherwise = [&] { emitStorage(); };
  auto asPlanned = [&] {
    if (plan.guard.empty())
      emitStorage();
    else if (!plan.usesBuffer())
      builder.when(emitGuard(builder, plan.guard), ifApart, otherwise);
    else
      emitGuarded(builder, plan.guard, builder.boolean(true), ifApart,
                  otherwise);
  };
  emitGuarded(builder, {}, emitGuard(builder, plan.conditions), asPlanned,
              [&] { emitTemporary(); });
  copies.append(slices);
  for (Entity copy : copies)
    builder.release(copy);
}

static void emitFused(CodeBuilder &builder, const GroupPlan &group) {
  Scalars scalars;
  for (const GroupPlan::Held &held : group.held) {
    Scalar scalar{
        builder.createTemporary(
            builder.loc, fir::unwrapRefType(held.store.address.getType())),
        held.isContracted
            ? nullptr
            : builder.createTemporary(
                  builder.loc, fir::LogicalType::get(builder.getContext(), 1))};
    for (Value address : held.addresses)
      scalars[address] = scalar;
  }

  llvm::SetVector<Value> variables;
  bool canCollapse = group.schedule.isParallel;
  Values extents;
  for (const GroupPlan::Member &member : group.members) {
    canCollapse &= member.statement.isElementwise;
    addOperands(member.statement, variables);
    SweepOp sweep = member.statement.sweep;
    // The extents are all equal, and a constant one tells LLVM most.
    if (extents.empty() || member.statement.getSize())
      extents = sweep.getExtents();
  }
  variables.remove_if([&](Value variable) {
    return llvm::any_of(group.held, [&](const GroupPlan::Held &held) {
      return held.isContracted && held.store.operand.variable == variable;
    });
  });
  Values over = canCollapse
                    ? collapseExtents(builder, extents, variables.getArrayRef())
                    : extents;
  Schedule schedule = group.schedule;
  schedule.joinsColumns = over != extents;

  emitNest(builder, over, schedule, false, [&](ValueRange indices) {
    auto forEachInMemory = [&](function_ref<void(Scalar, Value)> visit) {
      for (const GroupPlan::Held &held : group.held)
        if (!held.isContracted)
          visit(scalars[held.store.address],
                builder.elementOf(held.store.operand.variable, indices));
    };
    forEachInMemory([&](Scalar scalar, Value element) {
      builder.assign(element, scalar.value);
      builder.assign(builder.boolean(false), scalar.isAssigned);
    });
    for (const GroupPlan::Member &member : group.members)
      StatementEmitter(builder, member, Sharing::None)
          .emitElement(indices, scalars);
    // Another thread may own the elements that are masked off.
    forEachInMemory([&](Scalar scalar, Value element) {
      builder.when(builder.toBoolean(scalar.isAssigned),
                   [&] { emitStatement(builder, scalar.value, element); });
    });
  });
}

/// The operations that make and free a contracted array, if it is a temporary.
static SmallVector<Operation *> getLifetime(const Root &root) {
  Operation *allocation = root.allocation.getDefiningOp();
  if (!allocation->hasAttr(marks::reason))
    return {};
  SmallVector<Operation *> ops = {allocation, root.view.getDefiningOp()};
  llvm::copy_if(allocation->getUsers(), std::back_inserter(ops),
                llvm::IsaPred<fir::FreeMemOp>);
  return ops;
}

void spruce::emitGroup(const GroupPlan &group, Sharing sharing) {
  CodeBuilder builder(group.members.back().statement.sweep);
  SmallVector<Operation *> unused;
  if (group.members.size() == 1) {
    StatementEmitter(builder, group.members.front(), sharing).emitAlone();
  } else {
    for (const GroupPlan::Held &held : group.held)
      if (held.isContracted)
        unused.append(getLifetime(held.store.root));
    Value canFuse = builder.boolean(true);
    for (auto [a, b] : group.equalExtents)
      canFuse = builder.both(canFuse, builder.equal(a, b));

    // Only statements that run apart need the contracted temporaries.
    auto moveHere = [&](bool frees) {
      for (Operation *op : unused)
        if (isa<fir::FreeMemOp>(op) == frees)
          builder.moveHere(op);
    };
    emitGuarded(
        builder, group.guard, canFuse, [&] { emitFused(builder, group); },
        [&] {
          moveHere(/*frees=*/false);
          for (const GroupPlan::Member &member : group.members)
            StatementEmitter(builder, member, sharing).emitAlone();
          moveHere(/*frees=*/true);
          unused.clear();
        });
  }
  for (const GroupPlan::Member &member : group.members)
    member.statement.sweep->erase();
  for (Operation *op : llvm::reverse(unused))
    op->erase();
}
