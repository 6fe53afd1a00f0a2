//===- Reshaping.cpp - TRANSPOSE, RESHAPE and SPREAD ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "spruce/Analysis/MemoryAnalysis.h"
#include "spruce/Intrinsics/Intrinsic.h"

using namespace mlir;
using namespace spruce;

static Values getTransposedShape(CodeBuilder &builder, IntrinsicOp op) {
  return Values(llvm::reverse(getExtents(builder, op.get("matrix"))));
}

static Value expandTranspose(CodeBuilder &builder, IntrinsicOp op,
                             const Expansion &expansion) {
  Value matrix = op.get("matrix");
  if (!isViewable(op, expansion))
    return nullptr;
  return makeView(builder, op, getTransposedShape(builder, op),
                  [&](ValueRange at) -> Value {
                    return builder.viewOf(matrix, {at[1], at[0]});
                  });
}

/// The elements of a named constant, or of a constructor of constants.
static SmallVector<int64_t> getConstantList(Value list) {
  StringAttr name = getGlobalName(list);
  auto global = name ? SymbolTable::lookupNearestSymbolFrom<fir::GlobalOp>(
                           list.getDefiningOp(), name)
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

/// Element `number` of SHAPE. That of a short constructor is the value that it
/// was made from, which can be compared with other extents.
static Value getShapeElement(CodeBuilder &builder, Value shape,
                             int64_t number) {
  if (auto list = shape.getDefiningOp<hlfir::ElementalOp>()) {
    Value element = list.getElementEntity();
    while (auto select = element.getDefiningOp<arith::SelectOp>()) {
      auto test = select.getCondition().getDefiningOp<arith::CmpIOp>();
      if (!test || test.getPredicate() != arith::CmpIPredicate::eq ||
          test.getLhs() != list.getIndices().front() ||
          !fir::getIntIfConstant(test.getRhs()))
        break;
      element = fir::getIntIfConstant(test.getRhs()) == number
                    ? select.getTrueValue()
                    : select.getFalseValue();
    }
    if (!isDefinedIn(element, list) && fir::isa_trivial(element.getType()))
      return element;
  }
  return builder.viewOf(shape, builder.index(number));
}

static Values getReshapedShape(CodeBuilder &builder, IntrinsicOp op) {
  Values extents;
  for (auto [d, known] :
       llvm::enumerate(cast<hlfir::ExprType>(op.getType()).getShape()))
    extents.push_back(known != hlfir::ExprType::getUnknownExtent()
                          ? builder.index(known)
                          : builder.toIndex(getShapeElement(
                                builder, op.get("shape"), d + 1)));
  return extents;
}

static void checkReshape(Checker &builder, IntrinsicOp op) {
  if (op.get("pad"))
    return;
  Value needed = builder.product(getReshapedShape(builder, op));
  builder.requireWithin(
      builder.product(getExtents(builder, op.get("source"))), needed,
      builder.index(INT64_MAX),
      describeOperand(op.get("source"), "SOURCE") +
          " of RESHAPE has {0} elements, and the result needs {1}");
}

static Value expandReshape(CodeBuilder &builder, IntrinsicOp op,
                           const Expansion &expansion) {
  Entity source(op.get("source"));
  auto dimensions =
      llvm::to_vector(llvm::seq<int64_t>(1, Entity(op).getRank() + 1));
  SmallVector<int64_t> fastestFirst =
      op.get("order") ? getConstantList(op.get("order")) : dimensions;
  if (!isViewable(op, expansion))
    return nullptr;
  if (op.get("pad"))
    return decline(op, "for its PAD");
  if (!std::is_permutation(dimensions.begin(), dimensions.end(),
                           fastestFirst.begin(), fastestFirst.end()))
    return decline(op, "since ORDER is no constant");
  auto permute = [&](ValueRange values) {
    return llvm::map_to_vector<4>(fastestFirst,
                                  [&](int64_t d) { return values[d - 1]; });
  };
  Values extents = getReshapedShape(builder, op);

  // Contiguous storage can simply be given the new shape.
  if (source.isVariable() && source.getRank() > 1 && isContiguous(source)) {
    Entity regrouped = builder.declareArray(
        builder.addressOf(source), source.getFortranElementType(),
        permute(extents), builder.lengthOf(source));
    return makeView(builder, op, extents, [&](ValueRange at) -> Value {
      return builder.viewOf(regrouped, permute(at));
    });
  }
  // Leading dimensions that keep their extents keep their indices too.
  Values sourceExtents = builder.extentsOf(source), wanted = permute(extents);
  MemoryAnalysis analysis(expansion.facts);
  auto getForm = [&](Value extent) {
    return assumePositive(analysis.getForm(stripConversions(extent)));
  };
  size_t kept = 0;
  while (kept + 1 < std::min(sourceExtents.size(), wanted.size()) &&
         getForm(sourceExtents[kept]) == getForm(wanted[kept]))
    ++kept;
  // At one rank, the other extents often turn out to be kept as well.
  Value keepsAll = builder.boolean(sourceExtents.size() == wanted.size() &&
                                   kept + 1 < wanted.size());
  for (size_t d = kept; d + 1 < std::min(sourceExtents.size(), wanted.size());
       ++d)
    keepsAll =
        builder.both(keepsAll, builder.equal(sourceExtents[d], wanted[d]));
  return makeView(builder, op, extents, [&](ValueRange at) -> Value {
    Values same = permute(at);
    Values from = builder.choose(
        keepsAll, at.getTypes(), [&] { return same; },
        [&] {
          Value offset = builder.linearize(ArrayRef(same).drop_front(kept),
                                           ArrayRef(wanted).drop_front(kept));
          Values regrouped(ArrayRef(same).take_front(kept));
          regrouped.append(builder.delinearize(
              offset, ArrayRef(sourceExtents).drop_front(kept)));
          return regrouped;
        });
    if (auto branch = from.back().getDefiningOp<fir::IfOp>())
      branch->setAttr(marks::versions, builder.getUnitAttr());
    return builder.viewOf(source, from);
  });
}

static Values getSpreadShape(CodeBuilder &builder, IntrinsicOp op) {
  Values source = getExtents(builder, op.get("source")), extents;
  Value dim = builder.toIndex(op.get("dim"));
  Value copies =
      builder.max(builder.toIndex(op.get("ncopies")), builder.index(0));
  for (size_t d = 0; d <= source.size(); ++d) {
    Value extent = copies, here = builder.index(d + 1);
    if (d > 0)
      extent = builder.select(builder.less(dim, here), source[d - 1], extent);
    if (d < source.size())
      extent = builder.select(builder.less(here, dim), source[d], extent);
    extents.push_back(extent);
  }
  return extents;
}

static Value expandSpread(CodeBuilder &builder, IntrinsicOp op,
                          const Expansion &expansion) {
  Entity source(op.get("source"));
  int64_t added = source.isScalar()
                      ? 0
                      : fir::getIntIfConstant(op.get("dim")).value_or(0) - 1;
  if (!isViewable(op, expansion))
    return nullptr;
  if (added < 0 || added > source.getRank())
    return decline(op, "for its DIM");
  if (source.isScalar())
    source = builder.valueOf(source);
  return makeView(builder, op, getSpreadShape(builder, op),
                  [&](ValueRange at) -> Value {
                    return builder.viewOf(source, withoutIndex(at, added),
                                          /*repeats=*/true);
                  });
}

void intrinsics::addReshaping(Registry &registry) {
  registry.push_back(
      {"transpose", {"matrix"}, expandTranspose, getTransposedShape});
  registry.push_back(
      {"reshape", {"source"}, expandReshape, getReshapedShape, checkReshape});
  registry.push_back({"spread", {"source"}, expandSpread, getSpreadShape});
}
