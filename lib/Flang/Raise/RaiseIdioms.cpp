//===- RaiseIdioms.cpp - Intrinsics that lowering spells out --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#define GEN_PASS_DEF_RAISEIDIOMS
#include "Operands.h"
#include "spruce/Analysis/ModuleFacts.h"
#include "spruce/Flang/Passes.h"
#include "spruce/Support/Environment.h"

using namespace mlir;
using namespace spruce;

using Real = arith::CmpFPredicate;

/// The comparison in a MAX or a MIN. A MERGE does not match, since its mask's
/// conversions have not been folded yet.
static std::optional<Real> matchExtremum(Value value) {
  auto select = value.getDefiningOp<arith::SelectOp>();
  auto test =
      select ? select.getCondition().getDefiningOp<arith::CmpFOp>() : nullptr;
  if (!test || test.getLhs() != select.getTrueValue() ||
      test.getRhs() != select.getFalseValue() ||
      (test.getPredicate() != Real::OGT && test.getPredicate() != Real::OLT))
    return std::nullopt;
  return test.getPredicate();
}

/// Lowering compares and selects, which makes `e = max(e, x)` depend on where
/// the NaNs are. The standard leaves that open, and IEEE's maximumNumber gives
/// one result in any order. This rewrites the operations between `variable` and
/// `value`, and returns whether there is such a path.
static bool rewriteExtremum(Value value, Value variable, Real predicate) {
  if (auto load = value.getDefiningOp<fir::LoadOp>())
    return load.getMemref() == variable;
  if (matchExtremum(value) != predicate)
    return false;
  Operation *select = value.getDefiningOp();
  if (!rewriteExtremum(select->getOperand(1), variable, predicate) &&
      !rewriteExtremum(select->getOperand(2), variable, predicate))
    return false;

  CodeBuilder builder(select);
  Type type = value.getType();
  std::string name =
      predicate == Real::OGT ? "llvm.maximumnum.f" : "llvm.minimumnum.f";
  name += std::to_string(type.getIntOrFloatBitWidth());
  auto call =
      builder.make<fir::CallOp>(builder.getRoutine(name, {type, type}, type),
                                select->getOperands().drop_front());
  // Ordering the two zeros would double the cost on x86.
  call.setFastmath(call.getFastmath() | arith::FastMathFlags::nsz);
  select->replaceAllUsesWith(call);
  select->erase();
  return true;
}

/// Lowering writes LEN_TRIM as a loop from the last byte down, which yields
/// whether each is a blank, and its place.
static void raiseLenTrim(fir::IterWhileOp loop) {
  Operation *yield = loop.getBody()->getTerminator();
  if (yield->getNumOperands() != 2 || loop.getFinalValue() ||
      yield->getOperand(1) != loop.getInductionVar() ||
      fir::getIntIfConstant(loop.getStep()) != -1 ||
      fir::getIntIfConstant(loop.getUpperBound()) != 0 ||
      !matchPattern(loop.getIterateIn(), m_One()) ||
      loop.getBody()->getOperations().size() > 6)
    return;
  auto test = yield->getOperand(0).getDefiningOp<arith::CmpIOp>();
  if (!test || test.getPredicate() != arith::CmpIPredicate::eq ||
      !test.getLhs().getType().isInteger(8) ||
      fir::getIntIfConstant(test.getLhs()) != ' ')
    return;
  auto load = test.getRhs().getDefiningOp<fir::LoadOp>();
  auto byte = load ? stripConversions(load.getMemref())
                         .getDefiningOp<fir::CoordinateOp>()
                   : nullptr;
  if (!byte ||
      !llvm::equal(byte.getCoor(), ValueRange(loop.getInductionVar())) ||
      isDefinedIn(stripConversions(byte.getRef()), loop))
    return;

  CodeBuilder builder(loop);
  Value string = recoverString(builder, byte.getRef(),
                               builder.add(loop.getLowerBound(), 1));
  Value length = makeIntrinsic(builder, "len_trim", builder.getIndexType(),
                               {{"string", string}});
  Value isBlank = builder.atMost(length, builder.index(0));
  loop->replaceAllUsesWith(ValueRange{isBlank, builder.add(length, -1)});
  loop.erase();
}

/// `op` gives the integer that `function` rounds `real` to.
static void raiseRounding(Operation *op, StringRef function, Value real) {
  Type type = op->getResult(0).getType();
  if (!(real.getType().isF32() || real.getType().isF64()) ||
      !(type.isSignlessInteger(32) || type.isSignlessInteger(64)))
    return;
  CodeBuilder builder(op);
  op->replaceAllUsesWith(makeIntrinsic(builder, function, type, {{"a", real}}));
  op->erase();
}

/// Lowering calls the C library for HYPOT, and ABS and EXP of a complex number.
static void raiseLibraryCall(fir::CallOp call, StringRef name,
                             const ModuleFacts &facts) {
  name.consume_back("f");
  // The library raises no flag that the result does not deserve.
  if (!llvm::is_contained({"cabs", "cexp", "hypot"}, name) ||
      !facts.callsRuntime(call) || isInStrictProcedure(call))
    return;
  CodeBuilder builder(call);
  Arguments arguments = {{name == "cabs" ? "a" : "x", call.getArgs()[0]}};
  if (!name.consume_front("c"))
    arguments.emplace_back("y", call.getArgs()[1]);
  call.replaceAllUsesWith(
      makeIntrinsic(builder, name, call.getType(0), arguments));
  call.erase();
}

namespace {
struct RaiseIdioms : spruce::impl::RaiseIdiomsBase<RaiseIdioms> {
  using Base::Base;

  void runOnOperation() override {
    for (auto assign : collect<hlfir::AssignOp>(getOperation())) {
      Value value = assign.getRhs();
      std::optional<Real> predicate = matchExtremum(value);
      if (predicate && (value.getType().isF32() || value.getType().isF64()) &&
          assign->getParentOfType<LoopLikeOpInterface>())
        rewriteExtremum(value, assign.getLhs(), *predicate);
    }
    if (!optimize)
      return;
    if (canUseEmbeddedRoutines(getOperation()))
      llvm::for_each(collect<fir::IterWhileOp>(getOperation()), raiseLenTrim);
    for (Operation *op : collect<fir::CallOp, fir::ConvertOp>(getOperation())) {
      if (auto call = dyn_cast<fir::CallOp>(op)) {
        StringRef name = call.getCallee()
                             ? call.getCalleeAttr().getLeafReference().strref()
                             : "";
        if (name.starts_with("llvm.lround.") ||
            name.starts_with("llvm.llround."))
          raiseRounding(op, "nint", op->getOperand(0));
        else
          raiseLibraryCall(call, name, getAnalysis<ModuleFacts>());
      } else if (Operation *rounding = op->getOperand(0).getDefiningOp();
                 isa_and_nonnull<math::FloorOp, math::CeilOp>(rounding)) {
        raiseRounding(op, isa<math::CeilOp>(rounding) ? "ceiling" : "floor",
                      rounding->getOperand(0));
      }
    }
  }
};
} // namespace
