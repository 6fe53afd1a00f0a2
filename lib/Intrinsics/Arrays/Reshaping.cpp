//===- Reshaping.cpp - TRANSPOSE, RESHAPE and SPREAD ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "spruce/Intrinsics/Intrinsic.h"

using namespace mlir;
using namespace spruce;

static Values getTransposedShape(CodeBuilder &builder, IntrinsicOp op) {
  return Values(llvm::reverse(getExtents(builder, op.get("matrix"))));
}

static Value expandTranspose(CodeBuilder &builder, IntrinsicOp op,
                             const Expansion &expansion) {
  Value matrix = op.get("matrix");
  if (!isViewable(matrix, expansion))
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

static Values getReshapedShape(CodeBuilder &builder, IntrinsicOp op) {
  Values extents;
  for (auto [d, known] :
       llvm::enumerate(cast<hlfir::ExprType>(op.getType()).getShape()))
    extents.push_back(known != hlfir::ExprType::getUnknownExtent()
                          ? builder.index(known)
                          : builder.toIndex(builder.viewOf(
                                op.get("shape"), builder.index(d + 1))));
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
  if (op.get("pad") || !isViewable(source, expansion) ||
      !std::is_permutation(dimensions.begin(), dimensions.end(),
                           fastestFirst.begin(), fastestFirst.end()))
    return nullptr;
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
  Values sourceExtents = builder.extentsOf(source);
  return makeView(builder, op, extents, [&](ValueRange at) -> Value {
    Value offset = builder.linearize(permute(at), permute(extents));
    return builder.viewOf(source, builder.delinearize(offset, sourceExtents));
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
  if (added < 0 || added > source.getRank() || !isViewable(source, expansion))
    return nullptr;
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
