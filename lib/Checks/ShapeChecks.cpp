//===- ShapeChecks.cpp - Check that operands conform ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Checker.h"
#include "spruce/Emit/RuntimeIntrinsic.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace spruce;
using hlfir::Entity;

static bool isArray(Value entity) {
  return entity && Entity(entity).isArray() && !Entity(entity).isAssumedRank();
}

static std::string describe(Value entity, StringRef role) {
  std::string name = getVariableName(entity);
  return name.empty() ? role.str() : role.str() + " '" + name + "'";
}

/// Goes to the operands of an intrinsic function where it can: a use of the
/// result would keep that from being computed in place.
static Values getExtents(Checker &builder, Value array) {
  Operation *op = array.getDefiningOp();
  auto ofOperand = [&](unsigned number) {
    return getExtents(builder, op->getOperand(number));
  };
  if (isa_and_nonnull<hlfir::NoReassocOp, hlfir::CShiftOp, hlfir::EOShiftOp>(
          op))
    return ofOperand(0);
  if (isa_and_nonnull<hlfir::TransposeOp>(op))
    return Values(llvm::reverse(ofOperand(0)));
  if (isa_and_nonnull<hlfir::MatmulOp>(op)) {
    Values extents = ofOperand(0);
    extents.pop_back();
    llvm::append_range(extents, llvm::drop_begin(ofOperand(1)));
    return extents;
  }
  return builder.extentsOf(
      hlfir::derefPointersAndAllocatables(builder.loc, builder, Entity(array)));
}

static void requireExtents(Checker &builder, ValueRange extents,
                           const Twine &what, ValueRange expected,
                           const Twine &other) {
  for (auto [d, pair] : llvm::enumerate(llvm::zip(extents, expected)))
    builder.requireEqual(std::get<0>(pair), std::get<1>(pair),
                         "shapes differ in dimension " + Twine(d + 1) + ": " +
                             what + " has extent {0}, and " + other +
                             " has extent {1}");
}

/// An element of an operand of an array operation, or of WHERE.
static void checkOperand(Checker &builder, Value array, ValueRange indices) {
  Values expected(llvm::map_range(indices, getSweptExtent));
  if (expected.empty() || llvm::is_contained(expected, Value()))
    return;
  Values used = expected;
  used.push_back(array);
  builder.outsideLoop(indices, used, [&] {
    requireExtents(builder, getExtents(builder, array),
                   describe(array, "an operand"), expected,
                   "the array that it goes with");
  });
}

static void checkAssignment(Checker &builder, hlfir::AssignOp assign) {
  Value lhs = assign.getLhs(), rhs = assign.getRhs();
  if (assign.isAllocatableAssignment() || assign.isTemporaryLHS() ||
      !isArray(lhs) || !isArray(rhs))
    return;
  Values left = getExtents(builder, lhs);
  requireExtents(builder, left, describe(lhs, "the left side"),
                 getExtents(builder, rhs), describe(rhs, "the right side"));
}

namespace {
/// Checks the arguments of one reference to an intrinsic function.
struct IntrinsicChecker {
  Checker &builder;
  std::string function;

  /// `argument` may be absent, or a scalar.
  void conform(StringRef keyword, Value argument, Value array,
               Value withoutDimension = {}) {
    if (!isArray(argument) || !isArray(array))
      return;
    builder.when(builder.isPresent(argument), [&] {
      Values expected = getExtents(builder, array);
      if (withoutDimension) {
        Value dim = builder.toIndex(withoutDimension);
        for (size_t d = 0; d + 1 < expected.size(); ++d)
          expected[d] = builder.select(builder.less(builder.index(d + 1), dim),
                                       expected[d], expected[d + 1]);
        expected.pop_back();
      }
      requireExtents(builder, getExtents(builder, argument),
                     describe(argument, keyword) + " of " + function, expected,
                     describe(array, "its array"));
    });
  }

  void checkDim(Value dim, Value array) {
    if (dim && isArray(array) && fir::isa_trivial(dim.getType()))
      builder.requireWithin(dim, builder.index(1),
                            builder.index(Entity(array).getRank()),
                            "DIM of " + function + " is {0}, outside {1}:{2}");
  }

  void checkProduct(Value a, Value b) {
    Value terms = getExtents(builder, a).back();
    builder.requireEqual(terms, getExtents(builder, b).front(),
                         "shapes differ in " + function + ": " +
                             describe(a, "the first argument") +
                             " has extent {0}, and " +
                             describe(b, "the second") + " has extent {1}");
  }

  void checkReshape(hlfir::ReshapeOp reshape) {
    Value shape = reshape.getShape();
    auto type = cast<hlfir::ExprType>(reshape.getType());
    if (reshape.getPad())
      return;
    Values extents;
    for (int d = 1; d <= int(type.getRank()); ++d)
      extents.push_back(
          builder.toIndex(builder.valueOf(shape, builder.index(d))));
    Value needed = builder.product(extents);
    builder.requireWithin(
        builder.product(getExtents(builder, reshape.getArray())), needed,
        builder.index(INT64_MAX),
        describe(reshape.getArray(), "SOURCE") +
            " of RESHAPE has {0} elements, and the result needs {1}");
  }
};
} // namespace

static void checkRuntimeCall(Checker &builder, fir::CallOp call) {
  StringRef name = getRuntimeName(call);
  auto argument = [&](unsigned number) {
    return recoverOperand(call.getArgs()[number]);
  };
  IntrinsicChecker checker{builder, name.upper()};
  if (name == "Pack")
    checker.conform("MASK", argument(2), argument(1));
  else if (name == "Unpack")
    checker.conform("FIELD", argument(3), argument(2));
  else if (name == "Findloc")
    checker.conform("MASK", argument(6), argument(1));
}

void spruce::checkShapes(Operation *op, MemoryAnalysis &analysis) {
  if (!isa<hlfir::hlfirDialect>(op->getDialect()) && !isa<fir::CallOp>(op))
    return;
  Checker builder(op, analysis);
  IntrinsicChecker intrinsic{builder, op->getName().stripDialect().upper()};
  llvm::TypeSwitch<Operation *>(op)
      .Case([&](hlfir::DesignateOp element) {
        if (!element.getComponent())
          checkOperand(builder, element.getMemref(), element.getIndices());
      })
      .Case([&](hlfir::ApplyOp element) {
        checkOperand(builder, element.getExpr(), element.getIndices());
      })
      .Case([&](hlfir::AssignOp assign) { checkAssignment(builder, assign); })
      .Case<hlfir::SumOp, hlfir::ProductOp, hlfir::MaxvalOp, hlfir::MinvalOp,
            hlfir::MaxlocOp, hlfir::MinlocOp>([&](auto reduction) {
        intrinsic.checkDim(reduction.getDim(), reduction.getArray());
        intrinsic.conform("MASK", reduction.getMask(), reduction.getArray());
      })
      .Case<hlfir::AllOp, hlfir::AnyOp, hlfir::CountOp>([&](auto reduction) {
        intrinsic.checkDim(reduction.getDim(), reduction.getMask());
      })
      .Case<hlfir::DotProductOp, hlfir::MatmulOp>([&](auto product) {
        intrinsic.checkProduct(product.getLhs(), product.getRhs());
      })
      .Case<hlfir::CShiftOp, hlfir::EOShiftOp>([&](auto shift) {
        intrinsic.checkDim(shift.getDim(), shift.getArray());
        Value dim = shift.getDim() ? Value(shift.getDim()) : builder.index(1);
        intrinsic.conform("SHIFT", shift.getShift(), shift.getArray(), dim);
        if (auto endOff = dyn_cast<hlfir::EOShiftOp>(op))
          intrinsic.conform("BOUNDARY", endOff.getBoundary(), shift.getArray(),
                            dim);
      })
      .Case([&](hlfir::ReshapeOp reshape) { intrinsic.checkReshape(reshape); })
      .Case([&](fir::CallOp call) { checkRuntimeCall(builder, call); });
}
