//===- ExpandViews.cpp - Intrinsics that only move elements ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A view is an elemental expression that maps its indices to its operand's.
// Each function here returns one, or null to leave the work to the runtime.
//
//===----------------------------------------------------------------------===//

#include "flang/Optimizer/Builder/FIRBuilder.h"
#include "spruce/Analysis/Statement.h"
#include "spruce/Emit/RuntimeIntrinsic.h"
#include "spruce/Transforms/Passes.h"
#include "llvm/ADT/TypeSwitch.h"

namespace spruce {
#define GEN_PASS_DEF_EXPANDVIEWS
#include "spruce/Transforms/Passes.h.inc"
} // namespace spruce

using namespace mlir;
using namespace spruce;

using hlfir::Entity;

namespace {
class ViewBuilder {
public:
  ViewBuilder(Operation *op, Type type) : builder(op), type(type) {}

  Value transpose(Value array);
  Value circularShift(Entity array, Entity shift, Value dim);
  Value endOffShift(Entity array, Entity shift, Value boundary, Value dim);
  Value reshape(Entity array, Entity shape, Value order);
  Value spread(Entity source, Value dim, Value copies);
  Value transfer(Entity source);

private:
  /// Which dimensions an operation acts along: one, if DIM is a constant.
  struct Direction {
    unsigned dimension;
    Value applies;
  };
  SmallVector<Direction> getDirections(Entity array, Value dim);
  Value makeView(Value operand, ValueRange extents,
                 CodeBuilder::ElementFunction element) {
    return builder.makeElemental(type, extents, builder.lengthOf(operand),
                                 element);
  }

  CodeBuilder builder;
  Type type;
};
} // namespace

static Values without(ValueRange indices, unsigned dimension) {
  Values rest = indices;
  rest.erase(rest.begin() + dimension);
  return rest;
}

SmallVector<ViewBuilder::Direction> ViewBuilder::getDirections(Entity array,
                                                               Value dim) {
  if (!dim || array.getRank() == 1)
    return {{0, builder.boolean(true)}};
  dim = builder.toIndex(dim);
  std::optional<int64_t> constant = fir::getIntIfConstant(dim);
  SmallVector<Direction> directions;
  for (int d = 0; d < array.getRank(); ++d)
    if (constant.value_or(d + 1) == d + 1)
      directions.push_back(
          {unsigned(d), builder.equal(dim, builder.index(d + 1))});
  return directions;
}

Value ViewBuilder::transpose(Value array) {
  Values extents = builder.extentsOf(array);
  return makeView(array, {extents[1], extents[0]}, [&](ValueRange at) -> Value {
    return builder.viewOf(array, {at[1], at[0]});
  });
}

Value ViewBuilder::circularShift(Entity array, Entity shift, Value dim) {
  SmallVector<Direction> directions = getDirections(array, dim);
  if (directions.empty() || (shift.isArray() && directions.size() > 1))
    return nullptr;
  Values extents = builder.extentsOf(array);
  // The shift as a number of places to the left, below the extent.
  auto normalize = [&](Direction along, ValueRange at) {
    Value extent = builder.max(extents[along.dimension], builder.index(1));
    Value amount = builder.toIndex(builder.viewOf(shift, at, /*repeats=*/true));
    amount = builder.select(along.applies, amount, builder.index(0));
    Value rest =
        builder.createOrFold<arith::RemSIOp>(builder.loc, amount, extent);
    Value isNegative = builder.less(rest, builder.index(0));
    return builder.select(isNegative, builder.add(rest, extent), rest);
  };
  Values amounts;
  if (shift.isScalar())
    for (Direction along : directions)
      amounts.push_back(normalize(along, {}));

  return makeView(array, extents, [&](ValueRange at) -> Value {
    Values from = at;
    for (auto [i, along] : llvm::enumerate(directions)) {
      unsigned d = along.dimension;
      Value amount =
          shift.isScalar() ? amounts[i] : normalize(along, without(at, d));
      Value isBeforeWrap =
          builder.atMostSplitting(at[d], builder.subtract(extents[d], amount));
      Value wrapped = builder.subtract(amount, extents[d]);
      from[d] =
          builder.add(at[d], builder.select(isBeforeWrap, amount, wrapped));
    }
    return builder.viewOf(array, from);
  });
}

Value ViewBuilder::endOffShift(Entity array, Entity shift, Value boundary,
                               Value dim) {
  Type element = array.getFortranElementType();
  SmallVector<Direction> directions = getDirections(array, dim);
  bool hasArrayBoundary = boundary && Entity(boundary).isArray();
  if (!fir::isa_trivial(element) || directions.empty() ||
      ((shift.isArray() || hasArrayBoundary) && directions.size() > 1))
    return nullptr;

  auto getFill = [&](ValueRange at) {
    auto zero = [&] {
      return Values{
          fir::factory::createZeroValue(builder, builder.loc, element)};
    };
    if (!boundary)
      return zero();
    return builder.choose(
        builder.isPresent(boundary), element,
        [&] {
          return Values{builder.convert(
              element, builder.viewOf(boundary, at, /*repeats=*/true))};
        },
        zero);
  };
  Values fill = hasArrayBoundary ? Values() : getFill({});
  Value amounts = shift.isScalar() ? builder.toIndex(shift) : shift;
  Values extents = builder.extentsOf(array);

  return makeView(array, extents, [&](ValueRange at) {
    Values from = at, across = without(at, directions.front().dimension);
    Value isInside = builder.boolean(true);
    for (auto [d, applies] : directions) {
      Value amount =
          builder.toIndex(builder.viewOf(amounts, across, /*repeats=*/true));
      amount = builder.select(applies, amount, builder.index(0));
      // A shift of any size is valid, and must not overflow.
      amount = builder.min(amount, extents[d]);
      amount =
          builder.max(amount, builder.subtract(builder.index(0), extents[d]));
      from[d] = builder.add(at[d], amount);
      Value isBefore = builder.atMostSplitting(from[d], builder.index(0));
      isInside = builder.both(isInside, builder.negate(isBefore));
      isInside =
          builder.both(isInside, builder.atMostSplitting(from[d], extents[d]));
    }
    return builder.choose(
        isInside, element,
        [&] {
          return Values{builder.convert(element, builder.viewOf(array, from))};
        },
        [&] { return hasArrayBoundary ? getFill(across) : fill; })[0];
  });
}

/// The elements of a named constant, or of a constructor of constants.
static SmallVector<int64_t> getConstantList(Value list) {
  auto declare = list.getDefiningOp<hlfir::DeclareOp>();
  auto address =
      declare ? declare.getMemref().getDefiningOp<fir::AddrOfOp>() : nullptr;
  auto global = address ? SymbolTable::lookupNearestSymbolFrom<fir::GlobalOp>(
                              address, address.getSymbol())
                        : nullptr;
  auto values =
      global && global.getConstant()
          ? dyn_cast_or_null<DenseIntElementsAttr>(global.getInitValAttr())
          : nullptr;
  SmallVector<int64_t> constants;
  if (values)
    for (const APInt &value : values)
      constants.push_back(value.getSExtValue());
  return constants;
}

Value ViewBuilder::reshape(Entity array, Entity shape, Value order) {
  auto resultType = cast<hlfir::ExprType>(type);
  auto dimensions =
      llvm::to_vector(llvm::seq<int64_t>(1, resultType.getRank() + 1));
  SmallVector<int64_t> fastestFirst =
      order ? getConstantList(order) : dimensions;
  if (fastestFirst.size() != dimensions.size() ||
      !std::is_permutation(dimensions.begin(), dimensions.end(),
                           fastestFirst.begin()))
    return nullptr;
  auto permute = [&](ValueRange values) {
    return llvm::map_to_vector<4>(fastestFirst,
                                  [&](int64_t d) { return values[d - 1]; });
  };
  Values extents;
  for (auto [d, known] : llvm::enumerate(resultType.getShape()))
    extents.push_back(
        known != hlfir::ExprType::getUnknownExtent()
            ? builder.index(known)
            : builder.toIndex(builder.viewOf(shape, builder.index(d + 1))));

  // Contiguous storage can simply be given the new shape.
  if (array.isVariable() && array.getRank() > 1 && isContiguous(array)) {
    Entity regrouped = builder.declareArray(
        builder.addressOf(array), array.getFortranElementType(),
        permute(extents), builder.lengthOf(array));
    return makeView(array, extents, [&](ValueRange at) -> Value {
      return builder.viewOf(regrouped, permute(at));
    });
  }
  Values sourceExtents = builder.extentsOf(array);
  return makeView(array, extents, [&](ValueRange at) -> Value {
    Value offset = builder.linearize(permute(at), permute(extents));
    return builder.viewOf(array, builder.delinearize(offset, sourceExtents));
  });
}

Value ViewBuilder::spread(Entity source, Value dim, Value copies) {
  int64_t added =
      source.isScalar() ? 0 : fir::getIntIfConstant(dim).value_or(0) - 1;
  if (added < 0 || added > source.getRank())
    return nullptr;
  Values extents = source.isArray() ? builder.extentsOf(source) : Values();
  extents.insert(extents.begin() + added,
                 builder.max(builder.toIndex(copies), builder.index(0)));
  if (source.isScalar())
    source = builder.valueOf(source);
  return makeView(source, extents, [&](ValueRange at) -> Value {
    return builder.viewOf(source, without(at, added), /*repeats=*/true);
  });
}

/// Zero for a type that has padding, or that is not a number.
static unsigned getBits(Type type) {
  if (auto complex = dyn_cast<ComplexType>(type))
    return 2 * getBits(complex.getElementType());
  return type.isIntOrFloat() && !type.isF80() ? type.getIntOrFloatBitWidth()
                                              : 0;
}

Value ViewBuilder::transfer(Entity source) {
  Type from = source.getFortranElementType(),
       to = hlfir::getFortranElementType(type);
  if (source.isScalar() || !isa<hlfir::ExprType>(type) || !getBits(from) ||
      !getBits(to) || getBits(from) % getBits(to) != 0)
    return nullptr;
  Values extents = builder.extentsOf(source);
  int64_t parts = getBits(from) / getBits(to);
  Value size = builder.multiply(builder.product(extents), builder.index(parts));
  if (source.isVariable() && isContiguous(source)) {
    Entity retyped =
        builder.declareArray(builder.addressOf(source), to, size, nullptr);
    return makeView(source, size, [&](ValueRange at) -> Value {
      return builder.viewOf(retyped, at);
    });
  }
  return makeView(source, size, [&](ValueRange at) -> Value {
    Value offset = builder.add(at[0], -1);
    Value whole = builder.divide(offset, builder.index(parts));
    Value part =
        builder.subtract(offset, builder.multiply(whole, builder.index(parts)));
    Value slot = builder.make<fir::AllocaOp>(from);
    builder.assign(
        builder.viewOf(source, builder.delinearize(whole, extents), parts > 1),
        slot);
    return builder.valueOf(
        builder.declareArray(slot, to, builder.index(parts), nullptr),
        builder.add(part, 1));
  });
}

static bool isViewable(Value operand, const ModuleFacts &facts) {
  return operand &&
         facts.isPlainAssignment(operand.getType(), operand.getType());
}

static void expandOperation(Operation *op, const ModuleFacts &facts) {
  Entity array(op->getOperand(0));
  if (!isViewable(array, facts))
    return;
  ViewBuilder views(op, op->getResult(0).getType());
  Value view =
      llvm::TypeSwitch<Operation *, Value>(op)
          .Case([&](hlfir::TransposeOp) { return views.transpose(array); })
          .Case([&](hlfir::CShiftOp shift) {
            return views.circularShift(array, Entity(shift.getShift()),
                                       shift.getDim());
          })
          .Case([&](hlfir::EOShiftOp shift) {
            return views.endOffShift(array, Entity(shift.getShift()),
                                     shift.getBoundary(), shift.getDim());
          })
          .Case([&](hlfir::ReshapeOp reshape) {
            return reshape.getPad()
                       ? nullptr
                       : views.reshape(array, Entity(reshape.getShape()),
                                       reshape.getOrder());
          });
  if (!view)
    return;
  tellDecision(op->getLoc(), op->getName().stripDialect().upper() +
                                 " is a view of its operand");
  op->replaceAllUsesWith(ValueRange(view));
  op->erase();
}

static void expandCall(fir::CallOp call, const ModuleFacts &facts) {
  StringRef name = getRuntimeName(call);
  if (name != "Spread" && name != "Transfer")
    return;
  std::optional<AllocatedResult> result = AllocatedResult::match(call);
  Value source = recoverOperand(call.getArgs()[1]);
  if (!result || !isViewable(source, facts))
    return;
  ViewBuilder views(call, result->getType());
  Value view =
      name == "Spread"
          ? views.spread(Entity(source), call.getArgs()[2], call.getArgs()[3])
          : views.transfer(Entity(source));
  if (!view)
    return;
  tellDecision(call.getLoc(), name.upper() + " is a view of its operand");
  result->replace(view);
}

namespace {
struct ExpandViews : spruce::impl::ExpandViewsBase<ExpandViews> {
  void runOnOperation() override {
    const auto &facts = getAnalysis<ModuleFacts>();
    for (Operation *op :
         collect<hlfir::TransposeOp, hlfir::CShiftOp, hlfir::EOShiftOp,
                 hlfir::ReshapeOp, fir::CallOp>(getOperation())) {
      if (auto call = dyn_cast<fir::CallOp>(op))
        expandCall(call, facts);
      else
        expandOperation(op, facts);
    }
  }
};
} // namespace
