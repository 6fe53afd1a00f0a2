//===- Reductions.cpp - The operators of REDUCTION ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Reductions.h"
#include "flang/Optimizer/Builder/Complex.h"
#include "spruce/Support/Sizes.h"

using namespace mlir;
using namespace spruce;
using namespace spruce::openacc;

const Reduction *openacc::findReduction(const Reductions &list,
                                        Variable variable) {
  const Reduction *found = llvm::find_if(
      list, [&](const Reduction &each) { return each.variable == variable; });
  return found == list.end() ? nullptr : found;
}

static Type getElementType(Reduction reduction) {
  return hlfir::getFortranElementType(reduction.variable.getBase().getType());
}

static Value getIdentity(CodeBuilder &builder, Operator op, Type type) {
  if (isa<fir::LogicalType>(type))
    return builder.convert(
        type, builder.boolean(op == Operator::And || op == Operator::Agree));
  if (op == Operator::Multiply)
    return fir::factory::createOneValue(builder, builder.loc, type);
  if (op == Operator::And)
    return builder.createAllOnesInteger(builder.loc, type);
  if (op != Operator::Max && op != Operator::Min)
    return builder.zero(type);
  if (auto real = dyn_cast<FloatType>(type))
    return builder.createRealConstant(
        builder.loc, type,
        APFloat::getLargest(real.getFloatSemantics(), op == Operator::Max));
  unsigned bits = type.getIntOrFloatBitWidth();
  return builder.make<arith::ConstantOp>(builder.getIntegerAttr(
      type, op == Operator::Max ? APInt::getSignedMinValue(bits)
                                : APInt::getSignedMaxValue(bits)));
}

template <typename IntegerOp, typename RealOp, typename ComplexOp = RealOp>
static Value calculate(CodeBuilder &builder, Value a, Value b) {
  if (a.getType().isInteger())
    return builder.make<IntegerOp>(a, b);
  if (isa<FloatType>(a.getType()))
    return builder.make<RealOp>(a, b);
  return builder.make<ComplexOp>(a, b);
}

static Value combine(CodeBuilder &builder, Operator op, Value a, Value b) {
  if (isa<fir::LogicalType>(a.getType())) {
    Value first = builder.toBoolean(a), second = builder.toBoolean(b);
    return builder.convert(a.getType(), combine(builder, op, first, second));
  }
  switch (op) {
  case Operator::Add:
    return calculate<arith::AddIOp, arith::AddFOp, fir::AddcOp>(builder, a, b);
  case Operator::Multiply:
    return calculate<arith::MulIOp, arith::MulFOp, fir::MulcOp>(builder, a, b);
  case Operator::Max:
    return calculate<arith::MaxSIOp, arith::MaxNumFOp>(builder, a, b);
  case Operator::Min:
    return calculate<arith::MinSIOp, arith::MinNumFOp>(builder, a, b);
  case Operator::And:
    return builder.both(a, b);
  case Operator::Or:
    return builder.either(a, b);
  case Operator::Differ:
    return builder.make<arith::XOrIOp>(a, b);
  case Operator::Agree:
    return builder.equal(a, b);
  }
  llvm_unreachable("unknown operator");
}

/// Gives `region` a block that yields a function of `count` values of `type`.
static void fillRegion(CodeBuilder &builder, Region &region, Type type,
                       unsigned count, function_ref<Value(ValueRange)> result) {
  CodeBuilder::Detour detour(builder);
  Block *block =
      builder.createBlock(&region, {}, SmallVector<Type>(count, type),
                          SmallVector<Location>(count, builder.loc));
  builder.make<omp::YieldOp>(result(block->getArguments()));
}

SymbolRefAttr openacc::getRecipe(CodeBuilder &builder, Reduction reduction) {
  Type type = getElementType(reduction);
  std::string name = fir::getTypeAsString(
      type, builder.getKindMap(),
      "openacc_" + std::to_string(static_cast<int>(reduction.op)));
  if (!builder.symbols->lookup(name)) {
    auto recipe =
        builder.makeSymbol<omp::DeclareReductionOp>(name, type, TypeAttr());
    fillRegion(
        builder, recipe.getInitializerRegion(), type, 1,
        [&](ValueRange) { return getIdentity(builder, reduction.op, type); });
    fillRegion(builder, recipe.getReductionRegion(), type, 2,
               [&](ValueRange pair) {
                 return combine(builder, reduction.op, pair[0], pair[1]);
               });
  }
  return SymbolRefAttr::get(builder.getContext(), name);
}

Copy openacc::startReduction(CodeBuilder &builder, Reduction reduction,
                             Operation *scope) {
  Copy copy =
      privatize(builder, reduction.variable, scope, /*keepsValue=*/false);
  Value identity =
      getIdentity(builder, reduction.op, getElementType(reduction));
  builder.make<hlfir::AssignOp>(identity, getData(builder, copy.variable));
  return copy;
}

void openacc::finishReduction(CodeBuilder &builder, Reduction reduction,
                              Variable copy, bool isShared) {
  CodeBuilder::Detour detour(builder);
  Entity total = getData(builder, reduction.variable);
  Entity own = getData(builder, copy);
  // A scalar gets a loop too: a combined construct may hold no other directly.
  Values extents =
      own.isArray() ? builder.extentsOf(own) : Values{builder.index(1)};
  hlfir::LoopNest nest = hlfir::genLoopNest(builder.loc, builder, extents);
  builder.setInsertionPointToStart(nest.body);
  Value part = builder.valueOf(own, nest.oneBasedIndices);
  Value element = builder.elementOf(total, nest.oneBasedIndices);
  Type type = part.getType();
  auto update = [&](ValueRange old) {
    return combine(builder, reduction.op, old[0], part);
  };
  constexpr int64_t widestAtomic = 8;
  if (isShared && !fir::isa_complex(type) &&
      getSize(builder, type) <= widestAtomic) {
    auto atomic = builder.make<omp::AtomicUpdateOp>(
        element, /*atomic_control=*/nullptr, /*hint=*/nullptr,
        /*memory_order=*/nullptr);
    return fillRegion(builder, atomic.getRegion(), type, 1, update);
  }
  if (isShared)
    openmp::enterConstruct(builder,
                           builder.make<omp::CriticalOp>(FlatSymbolRefAttr()));
  builder.store(update(builder.load(element)), element);
}
