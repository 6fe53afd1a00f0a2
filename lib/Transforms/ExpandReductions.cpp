//===- ExpandReductions.cpp - Reductions as loops -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "flang/Optimizer/Builder/Complex.h"
#include "spruce/Emit/Reductions.h"
#include "spruce/Emit/RuntimeIntrinsic.h"
#include "spruce/Transforms/Passes.h"
#include "llvm/ADT/TypeSwitch.h"

namespace spruce {
#define GEN_PASS_DEF_EXPANDREDUCTIONS
#include "spruce/Transforms/Passes.h.inc"
} // namespace spruce

using namespace mlir;
using namespace spruce;
using hlfir::Entity;
using Kind = Reducer::Kind;

namespace {
/// A reference to a reduction intrinsic.
struct Reduction {
  Kind kind;
  Type resultType;
  Value array, dim = {}, mask = {};
  bool givesPosition = false;
  Value back = {}, wanted = {};
};

class ReductionExpander {
public:
  ReductionExpander(Operation *op, LanePolicy lanes)
      : builder(op), lanes(lanes) {}

  /// The result, or null to leave it to the runtime.
  Value expand(const Reduction &reduction);
  Value expand(hlfir::DotProductOp dot);

private:
  Value reduceAll(Type type);
  Value reduceLine(unsigned dimension, ValueRange across, Type type);
  Value reduceAlong(Type type, Value dim);

  CodeBuilder builder;
  LanePolicy lanes;
  Reducer reducer;
  Elements elements;
};
} // namespace

static bool isSupported(Value array) {
  Type type = hlfir::getFortranElementType(array.getType());
  return fir::isa_trivial(type) && !type.isUnsignedInteger() && !type.isF16() &&
         !type.isBF16() && !Entity(array).isAssumedRank() &&
         !fir::isa_volatile_type(array.getType());
}

Value ReductionExpander::reduceAll(Type type) {
  Value result = emitReduction(builder, reducer, elements, lanes);
  if (!isa<hlfir::ExprType>(type))
    return builder.convert(type, result);
  Value isFound = builder.less(builder.index(0), result);
  Values subscripts =
      builder.delinearize(builder.add(result, -1), elements.extents);
  for (Value &subscript : subscripts)
    subscript = builder.select(isFound, subscript, builder.index(0));
  return builder.makeList(type, subscripts);
}

Value ReductionExpander::reduceLine(unsigned dimension, ValueRange across,
                                    Type type) {
  // Lanes would not pay for gathering a line from several columns.
  LanePolicy policy = dimension == 0 ? lanes : LanePolicy();
  return builder.convert(hlfir::getFortranElementType(type),
                         emitReduction(builder, reducer,
                                       elements.getLine(dimension, across),
                                       policy));
}

Value ReductionExpander::reduceAlong(Type type, Value dim) {
  // Across a few columns, one line at a time is as good as memory order.
  constexpr int64_t fewColumns = 8;
  constexpr size_t maxRankForAnyDim = 4;
  ArrayRef<Value> extents = elements.extents;
  dim = builder.toIndex(dim);
  std::optional<int64_t> known = fir::getIntIfConstant(dim);
  if (known ? *known < 1 || size_t(*known) > extents.size()
            : extents.size() > maxRankForAnyDim)
    return nullptr;
  Values kept;
  for (size_t d = 0; d + 1 < extents.size(); ++d)
    kept.push_back(builder.select(builder.less(builder.index(d + 1), dim),
                                  extents[d], extents[d + 1]));

  if (known &&
      (*known == 1 ||
       fir::getIntIfConstant(extents[*known - 1]).value_or(INT64_MAX) <=
           fewColumns))
    return builder.makeElemental(type, kept, nullptr, [&](ValueRange across) {
      return reduceLine(*known - 1, across, type);
    });
  return builder.makeInMemory(
      type, kept, "it holds the result of a reduction along DIM",
      [&](Entity result) {
        builder.when(builder.equal(dim, builder.index(1)), [&] {
          builder.foldNest(kept, {}, [&](ValueRange across, ValueRange) {
            Value value = reduceLine(0, across, type);
            builder.assign(value, builder.elementOf(result, across));
            return Values();
          });
        });
        for (size_t d = 1; d < extents.size(); ++d)
          builder.when(builder.equal(dim, builder.index(d + 1)), [&] {
            emitReductionAlong(builder, reducer, elements, d, result);
          });
      });
}

Value ReductionExpander::expand(const Reduction &reduction) {
  Entity array(reduction.array);
  Type type = array.getFortranElementType();
  if (!isSupported(array))
    return nullptr;
  reducer = {reduction.kind, type, reduction.givesPosition,
             builder.boolean(false)};
  // An absent MASK is true, and an absent BACK false.
  auto getOptional = [&](Value operand, ValueRange at, bool ifAbsent) {
    return builder.choose(
        builder.isPresent(operand), builder.getI1Type(),
        [&] { return Values{builder.toBoolean(builder.viewOf(operand, at))}; },
        [&] { return Values{builder.boolean(ifAbsent)}; })[0];
  };
  if (reduction.back)
    reducer.back = getOptional(reduction.back, {}, false);
  if (reduction.wanted) {
    // FINDLOC compares numbers of different types as `==` does.
    Type wanted = hlfir::getFortranElementType(reduction.wanted.getType());
    if (wanted != type && !isa<fir::LogicalType>(type))
      return nullptr;
    reducer.wanted = builder.convert(type, builder.valueOf(reduction.wanted));
  }

  // Fast math must not mix an element's own terms into the running total.
  bool encloses =
      array.isValue() && bitEnumContainsAll(builder.getFastMathFlags(),
                                            arith::FastMathFlags::reassoc);
  elements = {builder.extentsOf(array), [&](ValueRange at) -> Value {
                Value value = builder.convert(type, builder.viewOf(array, at));
                if (encloses)
                  value = builder.make<fir::NoReassocOp>(value);
                return value;
              }};
  if (Value mask = reduction.mask; mask && Entity(mask).isArray())
    elements.mask = [&, mask](ValueRange at) {
      return getOptional(mask, at, true);
    };
  else if (mask)
    elements.mask = [holds = getOptional(mask, {}, true)](ValueRange) {
      return holds;
    };
  return reduction.dim && array.getRank() > 1
             ? reduceAlong(reduction.resultType, reduction.dim)
             : reduceAll(reduction.resultType);
}

Value ReductionExpander::expand(hlfir::DotProductOp dot) {
  if (!isSupported(dot.getLhs()) || !isSupported(dot.getRhs()))
    return nullptr;
  Type type = dot.getType();
  bool isLogical = isa<fir::LogicalType>(type);
  reducer = {isLogical ? Kind::Any : Kind::Sum, type};
  Values extents = builder.extentsOf(dot.getRhs());
  if (!fir::getIntIfConstant(extents[0]))
    extents = builder.extentsOf(dot.getLhs());
  elements = {
      extents, [&](ValueRange at) {
        Value a = builder.convertWithSemantics(
            builder.loc, type, builder.viewOf(dot.getLhs(), at));
        Value b = builder.convertWithSemantics(
            builder.loc, type, builder.viewOf(dot.getRhs(), at));
        if (isLogical) {
          a = builder.toBoolean(a);
          return builder.both(a, builder.toBoolean(b));
        }
        if (isa<ComplexType>(type)) {
          fir::factory::Complex parts(builder, builder.loc);
          Value imaginary = parts.extractComplexPart(a, /*isImagPart=*/true);
          a = parts.insertComplexPart(a, builder.make<arith::NegFOp>(imaginary),
                                      /*isImagPart=*/true);
        }
        return emitProduct(builder, a, b);
      }};
  return reduceAll(type);
}

static Reduction describe(Operation *op) {
  Type type = op->getResult(0).getType();
  auto ofMask = [&](Kind kind) {
    return [=](auto op) {
      return Reduction{kind, type, op.getMask(), op.getDim()};
    };
  };
  auto ofValues = [&](Kind kind) {
    return [=](auto op) {
      return Reduction{kind, type, op.getArray(), op.getDim(), op.getMask()};
    };
  };
  auto ofPositions = [&](Kind kind) {
    return [=](auto op) {
      return Reduction{kind,         type, op.getArray(), op.getDim(),
                       op.getMask(), true, op.getBack()};
    };
  };
  return llvm::TypeSwitch<Operation *, Reduction>(op)
      .Case<hlfir::AllOp>(ofMask(Kind::All))
      .Case<hlfir::AnyOp>(ofMask(Kind::Any))
      .Case<hlfir::CountOp>(ofMask(Kind::Count))
      .Case<hlfir::SumOp>(ofValues(Kind::Sum))
      .Case<hlfir::ProductOp>(ofValues(Kind::Product))
      .Case<hlfir::MaxvalOp>(ofValues(Kind::Maximum))
      .Case<hlfir::MinvalOp>(ofValues(Kind::Minimum))
      .Case<hlfir::MaxlocOp>(ofPositions(Kind::Maximum))
      .Case<hlfir::MinlocOp>(ofPositions(Kind::Minimum));
}

static void report(Location loc, StringRef name, bool isInline) {
  tellDecision(
      loc, name.upper() +
               (isInline ? " is a loop, fused with its operands"
                         : " is left to the runtime, for its type or its DIM"));
}

static void expandOperation(Operation *op, LanePolicy lanes) {
  ReductionExpander expander(op, lanes);
  auto dot = dyn_cast<hlfir::DotProductOp>(op);
  Value result = dot ? expander.expand(dot) : expander.expand(describe(op));
  report(op->getLoc(), op->getName().stripDialect(), bool(result));
  if (!result)
    return;
  op->replaceAllUsesWith(ValueRange(result));
  op->erase();
}

/// The arguments are those in flang/Runtime/reduction.h.
static void expandCall(fir::CallOp call, LanePolicy lanes) {
  StringRef name = getRuntimeName(call);
  auto operand = [&](unsigned i) { return recoverOperand(call.getArgs()[i]); };
  ValueRange arguments = call.getArgs();
  if (name.starts_with("Norm2_")) {
    Value result =
        ReductionExpander(call, lanes)
            .expand({Kind::Norm2, call.getResult(0).getType(), operand(0)});
    report(call.getLoc(), "norm2", bool(result));
    if (result) {
      call.replaceAllUsesWith(ValueRange(result));
      eraseWithPreparation(call);
    }
    return;
  }

  bool isNorm = name == "Norm2Dim";
  if (!isNorm && name != "Findloc" && name != "FindlocDim")
    return;
  std::optional<AllocatedResult> allocated = AllocatedResult::match(call);
  if (!allocated)
    return;
  Reduction reduction{Kind::Norm2, allocated->getType(), operand(1),
                      arguments[2]};
  if (!isNorm)
    reduction = {Kind::Find,
                 allocated->getType(),
                 operand(1),
                 name == "FindlocDim" ? arguments[4] : nullptr,
                 operand(arguments.size() - 2),
                 true,
                 arguments.back(),
                 operand(2)};
  Value result = ReductionExpander(call, lanes).expand(reduction);
  report(call.getLoc(), isNorm ? "norm2" : "findloc", bool(result));
  if (result)
    allocated->replace(result);
}

namespace {
struct ExpandReductions : spruce::impl::ExpandReductionsBase<ExpandReductions> {
  using ExpandReductionsBase::ExpandReductionsBase;

  void runOnOperation() override {
    LanePolicy policy{lanes, lanes && reassociate};
    for (Operation *op :
         collect<hlfir::AllOp, hlfir::AnyOp, hlfir::CountOp, hlfir::SumOp,
                 hlfir::ProductOp, hlfir::MaxvalOp, hlfir::MinvalOp,
                 hlfir::MaxlocOp, hlfir::MinlocOp, hlfir::DotProductOp,
                 fir::CallOp>(getOperation())) {
      if (auto call = dyn_cast<fir::CallOp>(op))
        expandCall(call, policy);
      else
        expandOperation(op, policy);
    }
  }
};
} // namespace
