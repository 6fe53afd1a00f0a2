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
  void addColumns(Entity result, ValueRange fixed, Value length,
                  function_ref<Value(Value, Value)> matrix,
                  function_ref<Value(Value)> weight);
  void multiplyInLoops(Entity result);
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
void MatmulExpander::addColumns(Entity result, ValueRange fixed, Value length,
                                function_ref<Value(Value, Value)> matrix,
                                function_ref<Value(Value)> weight) {
  Value one = builder.index(1);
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
    builder.forEach(one, length, 1, [&](Value i) {
      Value sum = builder.valueOf(slot(i));
      for (auto [column, factor] : llvm::zip(columns, weights))
        sum = emitSum(builder, sum,
                      emitProduct(builder, matrix(i, column), factor));
      builder.assign(sum, slot(i));
    });
  };
  Value zero = builder.zero(type);
  builder.forEach(one, length, 1,
                  [&](Value i) { builder.assign(zero, slot(i)); });
  Value grouped = builder.both(terms, builder.index(-tuning::columnsAtOnce));
  builder.forEach(one, grouped, tuning::columnsAtOnce,
                  [&](Value k) { addSome(k, tuning::columnsAtOnce); });
  builder.forEach(builder.add(grouped, 1), terms, 1,
                  [&](Value k) { addSome(k, 1); });
}

void MatmulExpander::multiplyInLoops(Entity result) {
  Value one = builder.index(1);
  if (left.array.getRank() == 1)
    return addColumns(
        result, {}, right.columns,
        [&](Value j, Value k) { return get(right, k, j, false); },
        [&](Value k) { return get(left, one, k, false); });
  bool hasColumns = right.array.getRank() == 2;
  builder.forEachElement(
      ValueRange(right.columns).take_front(hasColumns), [&](ValueRange j) {
        addColumns(
            result, j, left.rows,
            [&](Value i, Value k) { return get(left, i, k, hasColumns); },
            [&](Value k) {
              return get(right, k, hasColumns ? j[0] : one, false);
            });
      });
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
        Values arguments = {left.rows, right.columns, terms};
        for (const Factor *factor : {&left, &right}) {
          Values strides = Layout(builder, factor->array).strides;
          arguments.append({builder.addressOf(factor->array),
                            strides[factor->isTransposed],
                            strides[!factor->isTransposed]});
        }
        arguments.push_back(builder.addressOf(result));

        auto call = [&](StringRef prefix, Type type) {
          Value status = builder.callRoutine(
              (prefix + getRoutineSuffix()).str(), arguments, type);
          std::prev(builder.getInsertionPoint())
              ->setAttr(marks::writesLast, builder.getUnitAttr());
          return status;
        };
        Value isLeft = builder.boolean(true);
        if (usesBlas)
          isLeft = builder.equal(call("__spruce_blas_", builder.getI64Type()),
                                 builder.word(0));
        builder.when(isLeft, [&] {
          isa<ComplexType>(type) ? multiplyInLoops(result)
                                 : void(call("__spruce_matmul_", {}));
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
  if ((extents.size() == 1 || getRoutineSuffix().empty()) &&
      left.isTransposed && !right.isTransposed) {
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
