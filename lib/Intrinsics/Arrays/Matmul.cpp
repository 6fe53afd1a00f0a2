//===- Matmul.cpp - MATMUL ------------------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Small products unroll, those with a vector become loops, and the rest call a
// register-blocked kernel. A TRANSPOSE of an operand is folded in.
//
//===----------------------------------------------------------------------===//

#include "spruce/Intrinsics/Reductions.h"
#include "spruce/Support/Layout.h"
#include "spruce/Support/Parallelism.h"
#include "spruce/Tuning/Parallel.h"

using namespace mlir;
using namespace spruce;

namespace {
/// An operand as a matrix. A vector is one row on the left, one column on the
/// right.
struct Factor {
  Factor(CodeBuilder &builder, Value operand, bool isLeft);

  Entity array;
  /// The array's first subscript is the column.
  bool isTransposed = false;
  Value rows, columns;
};

class MatmulExpander {
public:
  MatmulExpander(CodeBuilder &builder, IntrinsicOp op, bool usesBlas)
      : builder(builder), usesBlas(usesBlas), resultType(op.getType()),
        type(hlfir::getFortranElementType(resultType)),
        left(builder, op.get("matrix_a"), /*isLeft=*/true),
        right(builder, op.get("matrix_b"), /*isLeft=*/false) {}

  Value run();

private:
  Value get(const Factor &factor, Value row, Value column, bool repeats);
  Value makeDotProducts(ValueRange extents, bool inLanes);
  void addColumns(Entity result, ValueRange fixed, Span rows,
                  function_ref<Value(Value, Value)> matrix,
                  function_ref<Value(Value)> weight);
  Value countTerms();
  void multiplyInLoops(Entity result);
  Value callRoutine(StringRef prefix, Entity result, Span columns, Type status);
  StringRef getRoutineSuffix() const;
  Value multiplyByRoutine(ValueRange extents);

  CodeBuilder &builder;
  bool usesBlas;
  Type resultType, type;
  Factor left, right;
  Value terms;
};
} // namespace

Factor::Factor(CodeBuilder &builder, Value operand, bool isLeft)
    : array(operand) {
  if (auto inner = operand.getDefiningOp<IntrinsicOp>();
      inner && inner.getFunction() == "transpose" &&
      !fir::isa_volatile_type(inner.get("matrix").getType())) {
    array = Entity(inner.get("matrix"));
    isTransposed = true;
  }
  Values extents = builder.extentsOf(array);
  if (array.getRank() == 1) {
    extents.push_back(builder.index(1));
    isTransposed = isLeft;
  }
  rows = extents[isTransposed];
  columns = extents[!isTransposed];
}

Value MatmulExpander::get(const Factor &factor, Value row, Value column,
                          bool repeats) {
  Values at = factor.isTransposed ? Values{column, row} : Values{row, column};
  at.truncate(factor.array.getRank());
  return builder.convertWithSemantics(
      builder.loc, type, builder.viewOf(factor.array, at, repeats));
}

Value MatmulExpander::makeDotProducts(ValueRange extents, bool inLanes) {
  bool hasRows = left.array.getRank() == 2,
       hasColumns = right.array.getRank() == 2;
  return builder.makeElemental(
      resultType, extents, nullptr, [&](ValueRange at) {
        Elements products{{terms}, [&](ValueRange k) {
                            Value a = get(left, at.front(), k[0], hasColumns);
                            return emitProduct(
                                builder, a,
                                get(right, k[0], at.back(), hasRows));
                          }};
        return makeDotProduct(builder, type, products, !inLanes);
      });
}

/// `result(:, fixed) = matrix * weight`, with each sum in the order of its
/// terms.
void MatmulExpander::addColumns(Entity result, ValueRange fixed, Span rows,
                                function_ref<Value(Value, Value)> matrix,
                                function_ref<Value(Value)> weight) {
  Value one = builder.index(1), top = builder.add(rows.before, 1),
        bottom = builder.add(rows.before, rows.count);
  auto slot = [&](Value i) {
    Values at = {i};
    llvm::append_range(at, fixed);
    return builder.elementOf(result, at);
  };
  auto addSome = [&](Value first, int64_t count) {
    Values columns, weights;
    for (int64_t k = 0; k < count; ++k) {
      columns.push_back(builder.add(first, k));
      weights.push_back(weight(columns.back()));
    }
    builder.forEach(top, bottom, 1, [&](Value i) {
      Value sum = builder.valueOf(slot(i));
      for (auto [column, factor] : llvm::zip(columns, weights))
        sum = emitSum(builder, sum,
                      emitProduct(builder, matrix(i, column), factor));
      builder.assign(sum, slot(i));
    });
  };
  Value zero = builder.zero(type);
  builder.forEach(top, bottom, 1,
                  [&](Value i) { builder.assign(zero, slot(i)); });
  Value grouped = builder.both(terms, builder.index(-tuning::columnsAtOnce));
  builder.forEach(one, grouped, tuning::columnsAtOnce,
                  [&](Value k) { addSome(k, tuning::columnsAtOnce); });
  builder.forEach(builder.add(grouped, 1), terms, 1,
                  [&](Value k) { addSome(k, 1); });
}

Value MatmulExpander::countTerms() {
  return scaleWork(builder, builder.multiply(left.rows, right.columns), terms);
}

void MatmulExpander::multiplyInLoops(Entity result) {
  Value one = builder.index(1);
  Value work =
      scaleWork(builder, countTerms(), builder.index(2 * tuning::accessWork));
  if (left.array.getRank() == 1)
    return shareSpans(
        builder, right.columns, work, tuning::laneCount, [&](Span rows) {
          addColumns(
              result, {}, rows,
              [&](Value j, Value k) { return get(right, k, j, false); },
              [&](Value k) { return get(left, one, k, false); });
        });
  bool hasColumns = right.array.getRank() == 2;
  auto setColumn = [&](ValueRange j, Span rows) {
    addColumns(
        result, j, rows,
        [&](Value i, Value k) { return get(left, i, k, hasColumns); },
        [&](Value k) { return get(right, k, hasColumns ? j[0] : one, false); });
  };
  if (!hasColumns)
    return shareSpans(builder, left.rows, work, tuning::laneCount,
                      [&](Span rows) { setColumn({}, rows); });
  shareSpans(builder, right.columns, work, 1, [&](Span columns) {
    builder.forEach(
        builder.add(columns.before, 1),
        builder.add(columns.before, columns.count), 1,
        [&](Value j) { setColumn(j, {builder.index(0), left.rows}); });
  });
}

/// Calls a routine of runtime/Embedded for some `columns` of `result`.
Value MatmulExpander::callRoutine(StringRef prefix, Entity result, Span columns,
                                  Type status) {
  Values arguments = {left.rows, columns.count, terms};
  auto addColumn = [&](Value array, Value stride) {
    Value bytes = builder.convert(
        builder.getRefType(builder.getVarLenSeqTy(builder.getI8Type())),
        builder.addressOf(array));
    arguments.push_back(builder.make<fir::CoordinateOp>(
        builder.getRefType(builder.getI8Type()), bytes,
        builder.multiply(columns.before, stride)));
  };
  for (const Factor *factor : {&left, &right}) {
    Values strides = Layout(builder, factor->array).strides;
    Value across = strides[!factor->isTransposed];
    addColumn(factor->array, factor == &left ? builder.index(0) : across);
    arguments.append({strides[factor->isTransposed], across});
  }
  addColumn(result, Layout(builder, result).strides[1]);
  Value answer = builder.callRoutine((prefix + getRoutineSuffix()).str(),
                                     arguments, status);
  std::prev(builder.getInsertionPoint())
      ->setAttr(marks::writesLast, builder.getUnitAttr());
  return answer;
}

/// The letter by which BLAS, and runtime/Embedded, know the element type.
StringRef MatmulExpander::getRoutineSuffix() const {
  if (left.array.getFortranElementType() != type ||
      right.array.getFortranElementType() != type ||
      !canUseEmbeddedRoutines(builder.getBlock()->getParentOp()))
    return "";
  auto complex = dyn_cast<ComplexType>(type);
  if (complex && !usesBlas)
    return "";
  Type real = complex ? complex.getElementType() : type;
  return real.isF32()   ? (complex ? "c" : "s")
         : real.isF64() ? (complex ? "z" : "d")
                        : "";
}

Value MatmulExpander::multiplyByRoutine(ValueRange extents) {
  SmallVector<hlfir::AssociateOp> stored;
  for (Factor *factor : {&left, &right}) {
    if (factor->array.isVariable())
      continue;
    stored.push_back(
        hlfir::genAssociateExpr(builder.loc, builder, factor->array,
                                factor->array.getElementOrSequenceType(), ""));
    factor->array = Entity(stored.back().getBase());
  }
  Value product = builder.makeInMemory(
      resultType, extents, "it holds the result of MATMUL", [&](Entity result) {
        Value isLeft = builder.boolean(true);
        if (usesBlas)
          isLeft = builder.equal(callRoutine("__spruce_blas_", result,
                                             {builder.index(0), right.columns},
                                             builder.getI64Type()),
                                 builder.word(0));
        builder.when(isLeft, [&] {
          if (isa<ComplexType>(type))
            return multiplyInLoops(result);
          shareSpans(builder, right.columns, countTerms(),
                     tuning::columnsAtOnce, [&](Span columns) {
                       callRoutine("__spruce_matmul_", result, columns, {});
                     });
        });
      });
  // The product may yet be moved down to the statement's end.
  for (hlfir::AssociateOp operand : stored) {
    for (Operation *user : operand.getSource().getUsers())
      if (isa<hlfir::DestroyOp>(user) &&
          user->getBlock() == operand->getBlock())
        builder.setInsertionPoint(user);
    builder.make<hlfir::EndAssociateOp>(operand);
    builder.setInsertionPointAfterValue(product);
  }
  return product;
}

Value MatmulExpander::run() {
  terms = fir::getIntIfConstant(left.columns) ? left.columns : right.rows;
  Values extents;
  if (left.array.getRank() == 2)
    extents.push_back(left.rows);
  if (right.array.getRank() == 2)
    extents.push_back(right.columns);

  auto tell = [&](StringRef how) {
    tellDecision(builder.loc, "MATMUL is " + how);
  };
  auto bound = [](Value extent) {
    return std::min(fir::getIntIfConstant(extent).value_or(INT64_MAX),
                    tuning::maxUnrolledProduct + 1);
  };
  if (bound(left.rows) * bound(right.columns) * bound(terms) <=
          tuning::maxUnrolledProduct ||
      bound(terms) <= tuning::columnsAtOnce || isa<fir::LogicalType>(type)) {
    tell("a short sum for each element");
    return makeDotProducts(extents, /*inLanes=*/false);
  }
  // On a device, each element has a thread.
  if ((isForDevice(builder) && !usesBlas) ||
      ((extents.size() == 1 || getRoutineSuffix().empty()) &&
       left.isTransposed && !right.isTransposed)) {
    tell("a dot product for each element");
    return makeDotProducts(extents, /*inLanes=*/true);
  }
  if (extents.size() == 2 && !getRoutineSuffix().empty()) {
    tell(usesBlas ? "a call to BLAS, if it is large"
                  : "a register-blocked kernel");
    return multiplyByRoutine(extents);
  }
  tell("a sum of columns");
  return builder.makeInMemory(resultType, extents,
                              "it holds the result of MATMUL",
                              [&](Entity result) { multiplyInLoops(result); });
}

static Values getProductShape(CodeBuilder &builder, IntrinsicOp op) {
  Values extents = getExtents(builder, op.get("matrix_a"));
  extents.pop_back();
  extents.append(withoutIndex(getExtents(builder, op.get("matrix_b")), 0));
  return extents;
}

static Value expandMatmul(CodeBuilder &builder, IntrinsicOp op,
                          const Expansion &expansion) {
  if (hlfir::getFortranElementType(op.getType()).isUnsignedInteger())
    return decline(op, "for its type");
  return MatmulExpander(builder, op, expansion.usesBlas).run();
}

void intrinsics::addMatmul(Registry &registry) {
  registry.push_back({"matmul",
                      {"matrix_a", "matrix_b"},
                      expandMatmul,
                      getProductShape,
                      checkFactors});
  registry.back().expandsFirst = true;
}
