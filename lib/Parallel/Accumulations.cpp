//===- Accumulations.cpp - Scalars into which a loop reduces --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Accumulations.h"
#include "spruce/Analysis/Values.h"
#include "spruce/Intrinsics/Reducer.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace spruce;
using namespace spruce::parallel;
using Kind = Accumulation::Kind;
using Predicate = arith::CmpIPredicate;

/// Whether `comparison` asks that its first operand be the greater, or the
/// less.
static std::optional<bool> asksGreater(Operation *comparison) {
  auto integers = dyn_cast_or_null<arith::CmpIOp>(comparison);
  if (!integers || !llvm::is_contained({Predicate::sgt, Predicate::sge,
                                        Predicate::slt, Predicate::sle},
                                       integers.getPredicate()))
    return std::nullopt;
  return integers.getPredicate() == Predicate::sgt ||
         integers.getPredicate() == Predicate::sge;
}

/// If MAX or MIN of integers is all that uses `value`, the selection that gives
/// its result.
static std::pair<Operation *, std::optional<Kind>> matchExtremum(Value value) {
  for (Operation *user : value.getUsers()) {
    auto select = dyn_cast<arith::SelectOp>(user);
    Operation *test = select ? select.getCondition().getDefiningOp() : nullptr;
    std::optional<bool> isMaximum = asksGreater(test);
    if (isMaximum && value.hasNUses(2) && test->hasOneUse() &&
        llvm::equal(test->getOperands(), select->getOperands().drop_front()))
      return {select, *isMaximum ? Kind::Maximum : Kind::Minimum};
  }
  return {};
}

/// The operation by which `use` joins its value to another.
static std::optional<Kind> getKind(OpOperand &use) {
  using Result = std::optional<Kind>;
  return llvm::TypeSwitch<Operation *, Result>(use.getOwner())
      .Case<arith::AddIOp, arith::AddFOp, fir::AddcOp>(
          [](auto) { return Kind::Sum; })
      .Case<arith::SubIOp, arith::SubFOp, fir::SubcOp>([&](auto) {
        return use.getOperandNumber() == 0 ? Result(Kind::Sum) : std::nullopt;
      })
      .Case<arith::MulIOp, arith::MulFOp, fir::MulcOp>(
          [](auto) { return Kind::Product; })
      .Case([](arith::AndIOp) { return Kind::And; })
      .Case([](arith::OrIOp) { return Kind::Or; })
      .Case([](arith::XOrIOp) { return Kind::Differ; })
      .Case([](arith::CmpIOp test) -> Result {
        if (!test.getLhs().getType().isInteger(1))
          return std::nullopt;
        return test.getPredicate() == Predicate::eq ? Kind::Agree
                                                    : Kind::Differ;
      })
      // Raising has given a running MAX or MIN of reals one result in any
      // order.
      .Case([](fir::CallOp call) -> Result {
        StringRef name = call.getCallee()
                             ? call.getCallee()->getLeafReference().strref()
                             : "";
        if (name.starts_with("llvm.maximumnum."))
          return Kind::Maximum;
        return name.starts_with("llvm.minimumnum.") ? Result(Kind::Minimum)
                                                    : std::nullopt;
      })
      .Default(std::nullopt);
}

/// What uses `value`, past the conversions in which lowering wraps an operation
/// on logical values.
static Value skipTruth(Value value, Type logical) {
  while (isa<fir::LogicalType>(logical) && value.hasOneUse()) {
    auto conversion = dyn_cast<fir::ConvertOp>(*value.user_begin());
    if (!conversion || (!conversion.getType().isInteger(1) &&
                        !isa<fir::LogicalType>(conversion.getType())))
      break;
    value = conversion;
  }
  return value;
}

/// The operation by which `store` assigns what `load` gives and other values,
/// if nothing else uses that.
static std::optional<Kind> matchUpdate(fir::LoadOp load, Operation *store) {
  if (!getAssignedScalar(store) || store->getBlock() != load->getBlock())
    return std::nullopt;
  std::optional<Kind> kind;
  for (Value value = load;;) {
    value = skipTruth(value, load.getType());
    auto [next, step] = matchExtremum(value);
    if (!next && value.hasOneUse()) {
      next = *value.user_begin();
      if (next == store)
        return kind;
      step = getKind(*value.use_begin());
    }
    if (!step || (kind && step != kind))
      return std::nullopt;
    kind = step;
    value = next->getResult(0);
  }
}

static bool writesBetween(Operation *first, Operation *end) {
  for (Operation *op = first; op != end; op = op->getNextNode())
    if (!isa<fir::LoadOp>(op) && !isMemoryEffectFree(op))
      return true;
  return false;
}

/// Whether `again`, in `branch`, is what `value` was ahead of it.
static bool isRepeat(Value value, Value again, fir::IfOp branch) {
  Operation *first = value.getDefiningOp(), *second = again.getDefiningOp();
  if (value == again || !first || !second)
    return value == again;
  if (!isMemoryEffectFree(first) &&
      (!isa<fir::LoadOp>(first) || first->getBlock() != branch->getBlock() ||
       second->getParentOp() != branch || writesBetween(first, branch)))
    return false;
  return first->getNumResults() == 1 &&
         OperationEquivalence::isEquivalentTo(
             first, second,
             [&](Value a, Value b) { return success(isRepeat(a, b, branch)); },
             nullptr, OperationEquivalence::IgnoreLocations);
}

/// The same for `if (x > most) most = x`.
static std::optional<Kind> matchTest(fir::LoadOp load, Operation *store) {
  auto branch = dyn_cast<fir::IfOp>(store->getParentOp());
  Operation *test = branch ? branch.getCondition().getDefiningOp() : nullptr;
  if (!test || !load->hasOneUse() || *load->user_begin() != test ||
      !test->hasOneUse() || load->getBlock() != branch->getBlock() ||
      !getAssignedScalar(store) || !branch.getElseRegion().empty() ||
      !store->getNextNode()->hasTrait<OpTrait::IsTerminator>() ||
      writesBetween(&store->getBlock()->front(), store))
    return std::nullopt;
  std::optional<bool> isGreater = asksGreater(test);
  if (auto reals = dyn_cast<arith::CmpFOp>(test);
      reals &&
      llvm::is_contained({arith::CmpFPredicate::OGT, arith::CmpFPredicate::OLT},
                         reals.getPredicate()))
    isGreater = reals.getPredicate() == arith::CmpFPredicate::OGT;
  bool isOnLeft = test->getOperand(0) == load;
  if (!isGreater ||
      !isRepeat(test->getOperand(isOnLeft), store->getOperand(0), branch))
    return std::nullopt;
  return *isGreater != isOnLeft ? Kind::FirstGreatest : Kind::FirstLeast;
}

std::optional<Accumulation> Accumulation::match(ArrayRef<Access> accesses) {
  // The accesses are in the order of the code, so each update is a pair.
  std::optional<Kind> kind;
  if (accesses.size() % 2 != 0)
    return std::nullopt;
  for (size_t i = 0; i < accesses.size(); i += 2) {
    auto load = dyn_cast<fir::LoadOp>(accesses[i].op);
    std::optional<Kind> each =
        load ? matchUpdate(load, accesses[i + 1].op) : std::nullopt;
    if (load && !each)
      each = matchTest(load, accesses[i + 1].op);
    if (!each || (kind && kind != each) || load.getType().isUnsignedInteger())
      return std::nullopt;
    kind = each;
  }
  return Accumulation{accesses.front().address, *kind};
}

bool Accumulation::rounds() const {
  return (kind == Kind::Sum || kind == Kind::Product) &&
         !fir::unwrapRefType(variable.getType()).isInteger();
}

Value Accumulation::start(CodeBuilder &builder, Value initial) const {
  Type type = initial.getType();
  switch (kind) {
  case Kind::Sum:
  case Kind::Differ:
    return builder.zero(type);
  case Kind::Product:
  case Kind::Agree:
    return fir::factory::createOneValue(builder, builder.loc, type);
  default:
    // These lose nothing by taking a value twice.
    return initial;
  }
}

Value Accumulation::combine(CodeBuilder &builder, Value a, Value b) const {
  Type type = a.getType();
  if (isa<fir::LogicalType>(type)) {
    a = builder.toBoolean(a);
    b = builder.toBoolean(b);
  }
  bool isReal = isa<FloatType>(type);
  auto isLess = [&](Value x, Value y) -> Value {
    return isReal ? builder.make<arith::CmpFOp>(arith::CmpFPredicate::OLT, x, y)
                  : builder.less(x, y);
  };
  switch (kind) {
  case Kind::Sum:
    return emitSum(builder, a, b);
  case Kind::Product:
    return emitProduct(builder, a, b);
  case Kind::Maximum:
    return isReal ? builder.make<arith::MaxNumFOp>(a, b) : builder.max(a, b);
  case Kind::Minimum:
    return isReal ? builder.make<arith::MinNumFOp>(a, b) : builder.min(a, b);
  case Kind::FirstGreatest:
    return builder.select(isLess(a, b), b, a);
  case Kind::FirstLeast:
    return builder.select(isLess(b, a), b, a);
  case Kind::And:
    return builder.convert(type, builder.both(a, b));
  case Kind::Or:
    return builder.convert(type, builder.either(a, b));
  case Kind::Differ:
    return builder.convert(type, builder.make<arith::XOrIOp>(a, b));
  case Kind::Agree:
    return builder.convert(type, builder.equal(a, b));
  }
  llvm_unreachable("unknown kind of accumulation");
}
