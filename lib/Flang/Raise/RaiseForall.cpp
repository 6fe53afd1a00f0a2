//===- RaiseForall.cpp - FORALL as sweeps ---------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Each assignment becomes a sweep over the index space, and over the elements
// of its left side if that is a section. A mask that reads memory is stored
// first, in an array that becomes a scalar if the sweeps then share a loop.
//
//===----------------------------------------------------------------------===//

#define GEN_PASS_DEF_RAISEFORALL
#include "spruce/Analysis/LoopVariation.h"
#include "spruce/Flang/Passes.h"
#include "spruce/Flang/Repairs/Leaves.h"
#include "spruce/Support/Elementals.h"

using namespace mlir;
using namespace spruce;

namespace {
class ForallExpander {
public:
  ForallExpander(hlfir::ForallOp root, const ModuleFacts &facts)
      : root(root), analysis(facts), variation(root, analysis), builder(root) {}

  /// Why the construct must be left to Flang, if it must.
  StringRef findObstacle();
  void run();

private:
  struct Header {
    hlfir::ForallOp forall;
    Value first = {}, step = {}, count = {};
  };

  /// Whether `value` can be computed before the construct, even if that turns
  /// out to have no iterations.
  bool canHoist(Value value) { return variation.get(value).canHoist(); }
  bool hasInvariantShape(Value variable);
  void hoistInvariants(Region &leaf);
  Value hoistBound(Region &leaf);
  Value evaluate(Region &leaf, ValueRange indices, bool asValue);
  void expandAssignment(hlfir::RegionAssignOp assign,
                        std::optional<Entity> mask);

  hlfir::ForallOp root;
  MemoryAnalysis analysis;
  LoopVariation variation;
  CodeBuilder builder;
  /// The first varies fastest.
  SmallVector<Header> headers;
  hlfir::ForallMaskOp maskOp;
  SmallVector<hlfir::RegionAssignOp> assignments;
};
} // namespace

bool ForallExpander::hasInvariantShape(Value variable) {
  if (canHoist(variable))
    return true;
  auto designate = variable.getDefiningOp<hlfir::DesignateOp>();
  return designate &&
         (!designate.getShape() || canHoist(designate.getShape())) &&
         llvm::all_of(designate.getTypeparams(),
                      [&](Value length) { return canHoist(length); });
}

/// Whether a leaf can be evaluated anew for each element of a section.
static bool isElementwise(Region &leaf) {
  return llvm::all_of(leaf.front().without_terminator(), [](Operation &op) {
    if (auto elemental = dyn_cast<hlfir::ElementalOp>(op))
      return fir::isa_trivial(
                 hlfir::getFortranElementType(elemental.getType())) &&
             llvm::all_of(op.getUsers(), [](Operation *user) {
               return ignoresElements(user) ||
                      isa<hlfir::ApplyOp, hlfir::YieldOp>(user);
             });
    return isa<fir::LoadOp, hlfir::DeclareOp>(op) ||
           (op.getNumRegions() == 0 && isMemoryEffectFree(&op));
  });
}

static Region &getCleanup(Region &leaf) {
  return cast<hlfir::YieldOp>(leaf.front().back()).getCleanup();
}

StringRef ForallExpander::findObstacle() {
  Block *body = nullptr;
  auto getOnlyChild = [&]() -> Operation * {
    auto children =
        llvm::make_filter_range(body->without_terminator(), [](Operation &op) {
          return !isa<hlfir::ForallIndexOp>(op);
        });
    return llvm::hasSingleElement(children) ? &*children.begin() : nullptr;
  };
  for (auto forall = root; forall;
       forall = dyn_cast_or_null<hlfir::ForallOp>(getOnlyChild())) {
    headers.insert(headers.begin(), {forall});
    body = &forall.getBody().front();
  }
  if ((maskOp = dyn_cast_or_null<hlfir::ForallMaskOp>(getOnlyChild())))
    body = &maskOp.getBody().front();
  for (Operation &op : body->without_terminator()) {
    if (isa<hlfir::ForallIndexOp>(op))
      continue;
    auto assign = dyn_cast<hlfir::RegionAssignOp>(op);
    if (!assign || !isPlain(assign, analysis.getFacts()) ||
        !isa<hlfir::YieldOp>(assign.getLhsRegion().front().back()))
      return "it holds more than intrinsic assignments of plain data";
    assignments.push_back(assign);
  }

  for (Header &header : headers)
    for (Region &bound : header.forall->getRegions().drop_back())
      if (!bound.empty() &&
          (!canHoist(getLeafResult(bound)) || !getCleanup(bound).empty()))
        return "its bounds are not known before it starts";
  for (hlfir::RegionAssignOp assign : assignments) {
    Region &lhs = assign.getLhsRegion(), &rhs = assign.getRhsRegion();
    Entity variable = getLeafResult(lhs);
    if (!hasInvariantShape(variable) || !getCleanup(lhs).empty() ||
        (variable.isArray() && (!isElementwise(lhs) || !isElementwise(rhs))))
      return "a left side changes shape, or is not assigned element by element";
    if (!fir::isa_trivial(variable.getFortranElementType()) &&
        !getCleanup(rhs).empty())
      return "a right side needs storage of its own";
  }
  return {};
}

void ForallExpander::hoistInvariants(Region &leaf) {
  for (Operation &op :
       llvm::make_early_inc_range(leaf.front().without_terminator()))
    if (op.getNumResults() != 0 && canHoist(op.getResult(0)))
      op.moveBefore(root);
}

Value ForallExpander::hoistBound(Region &leaf) {
  if (leaf.empty())
    return builder.index(1);
  hoistInvariants(leaf);
  return builder.toIndex(getLeafResult(leaf));
}

/// `value` as an index. Arithmetic on an index variable is redone at that
/// width, or LLVM would have to prove that the narrow kind does not wrap.
static Value widen(CodeBuilder &builder, Value value) {
  Operation *op = value.getDefiningOp();
  if (isa_and_nonnull<arith::TruncIOp>(op) &&
      cast<arith::TruncIOp>(op).hasNoSignedWrap())
    return builder.toIndex(op->getOperand(0));
  if (!isa_and_nonnull<arith::AddIOp, arith::SubIOp, arith::MulIOp>(op) ||
      !cast<arith::ArithIntegerOverflowFlagsInterface>(op).hasNoSignedWrap())
    return builder.toIndex(value);
  Value a = widen(builder, op->getOperand(0)),
        b = widen(builder, op->getOperand(1));
  return isa<arith::AddIOp>(op)   ? builder.add(a, b)
         : isa<arith::SubIOp>(op) ? builder.subtract(a, b)
                                  : builder.multiply(a, b);
}

/// The leaf's element at `indices`, of which the last are the index variables'.
Value ForallExpander::evaluate(Region &leaf, ValueRange indices, bool asValue) {
  Block *block = builder.getBlock();
  IRMapping mapping;
  SmallVector<hlfir::ForallIndexOp> variables;
  for (auto [header, index] :
       llvm::zip(headers, indices.take_back(headers.size()))) {
    Value offset = builder.multiply(builder.add(index, -1), header.step);
    Value value = builder.toWord(builder.add(header.first, offset));
    Type type = header.forall.getForallIndexValue().getType();
    if (type.getIntOrFloatBitWidth() < 64)
      value = builder.make<arith::TruncIOp>(
          type, value,
          arith::IntegerOverflowFlagsAttr::get(
              builder.getContext(), arith::IntegerOverflowFlags::nsw));
    mapping.map(header.forall.getForallIndexValue(),
                builder.convert(type, value));
    for (auto variable : header.forall.getBody().getOps<hlfir::ForallIndexOp>())
      variables.push_back(
          cast<hlfir::ForallIndexOp>(builder.clone(*variable, mapping)));
  }
  for (Operation &op : leaf.front().without_terminator())
    builder.clone(op, mapping);
  Value result =
      builder.elementOf(mapping.lookupOrDefault(Value(getLeafResult(leaf))),
                        indices.drop_back(headers.size()));
  if (asValue)
    result = builder.valueOf(result);
  if (Region &cleanup = getCleanup(leaf); !cleanup.empty())
    for (Operation &op : cleanup.front().without_terminator())
      builder.clone(op, mapping);

  // Inline a section's expressions, or each element would compute all of them.
  if (indices.size() > headers.size())
    for (auto elemental :
         llvm::to_vector(block->getOps<hlfir::ElementalOp>())) {
      // A use keeps track of the result, which inlining may replace.
      auto keepResult = builder.make<YieldOp>(result);
      inlineElemental(elemental);
      result = keepResult.getOperand(0);
      keepResult.erase();
    }

  OpBuilder::InsertionGuard guard(builder);
  for (hlfir::ForallIndexOp variable : variables) {
    for (Operation *user : llvm::to_vector(variable->getUsers())) {
      if (!isa<fir::LoadOp>(user))
        continue;
      result = result == user->getResult(0) ? variable.getIndex() : result;
      user->replaceAllUsesWith(ValueRange(variable.getIndex()));
      user->erase();
    }
    if (!variable.use_empty()) {
      builder.setInsertionPoint(variable);
      Value slot = builder.make<fir::AllocaOp>(variable.getIndex().getType());
      builder.store(variable.getIndex(), slot);
      variable.replaceAllUsesWith(slot);
    }
    variable.erase();
  }
  block->walk([&](hlfir::DesignateOp element) {
    builder.setInsertionPoint(element);
    for (OpOperand &subscript : element.getIndicesMutable())
      if (auto widened = subscript.get().getDefiningOp<fir::ConvertOp>())
        if (widened.getValue().getType().isSignlessInteger(32))
          subscript.set(widen(builder, widened.getValue()));
  });
  return result;
}

/// Whether a mask, once its invariants are hoisted, only compares the indices.
static bool dependsOnIndicesAlone(Region &leaf) {
  return getCleanup(leaf).empty() &&
         llvm::all_of(leaf.front().without_terminator(), [](Operation &op) {
           if (auto load = dyn_cast<fir::LoadOp>(op))
             return bool(
                 load.getMemref().getDefiningOp<hlfir::ForallIndexOp>());
           return op.getNumRegions() == 0 && isMemoryEffectFree(&op) &&
                  llvm::none_of(op.getResultTypes(), llvm::IsaPred<FloatType>);
         });
}

/// Rewrites a comparison so that a loop can be cut where it changes. The loops
/// of `i > j` then run over the triangle alone.
static void markForSplitting(arith::CmpIOp test) {
  using Predicate = CodeBuilder::Predicate;
  Predicate predicate = test.getPredicate();
  if (!test.getLhs().getType().isSignlessInteger(32) ||
      predicate > Predicate::sge)
    return;
  CodeBuilder builder(test);
  Value left = widen(builder, test.getLhs()),
        right = widen(builder, test.getRhs());
  auto precedes = [&](Value a, Value b, bool isStrict) {
    return builder.atMostSplitting(builder.subtract(a, b),
                                   builder.index(isStrict ? -1 : 0));
  };
  bool isStrict = llvm::is_contained(
      {Predicate::ne, Predicate::slt, Predicate::sgt}, predicate);
  if (predicate == Predicate::sgt || predicate == Predicate::sge)
    std::swap(left, right);
  Value result = precedes(left, right, isStrict);
  if (predicate == Predicate::eq)
    result = builder.both(result, precedes(right, left, isStrict));
  else if (predicate == Predicate::ne)
    result = builder.either(result, precedes(right, left, isStrict));
  test.replaceAllUsesWith(result);
  test.erase();
}

void ForallExpander::expandAssignment(hlfir::RegionAssignOp assign,
                                      std::optional<Entity> mask) {
  Region &lhs = assign.getLhsRegion(), &rhs = assign.getRhsRegion();
  hoistInvariants(rhs);
  hoistInvariants(lhs);
  builder.loc = assign.getLoc();
  Entity variable = getLeafResult(lhs);
  Values extents = builder.extentsOf(variable);
  for (const Header &header : headers)
    extents.push_back(header.count);

  auto isSelected = [&](ValueRange at) -> Value {
    at = at.take_back(headers.size());
    return mask ? builder.valueOf(*mask, at)
                : evaluate(maskOp.getMaskRegion(), at, /*asValue=*/true);
  };
  SweepOp sweep = builder.makeSweep(
      extents, builder.lengthOf(variable),
      [&](ValueRange at) { return evaluate(rhs, at, /*asValue=*/true); },
      [&](ValueRange at) { return evaluate(lhs, at, /*asValue=*/false); },
      maskOp ? CodeBuilder::ElementFunction(isSelected) : nullptr);
  sweep.setForall(true);
  if (maskOp && !mask)
    for (auto test : llvm::to_vector(sweep.getMask().getOps<arith::CmpIOp>()))
      markForSplitting(test);
}

void ForallExpander::run() {
  for (Header &header : llvm::reverse(headers)) {
    header.first = hoistBound(header.forall.getLbRegion());
    Value last = hoistBound(header.forall.getUbRegion());
    header.step = hoistBound(header.forall.getStepRegion());
    header.count = builder.tripCount(header.first, last, header.step);
  }

  // Lay the mask out as the first left side is, whose subscripts are evaluated
  // from the fastest to the slowest.
  auto *unplaced = headers.begin();
  if (!assignments.empty())
    assignments.front().getLhsRegion().walk([&](Operation *op) {
      for (Value operand : op->getOperands()) {
        if (auto variable = operand.getDefiningOp<hlfir::ForallIndexOp>())
          operand = variable.getIndex();
        auto *found =
            std::find_if(unplaced, headers.end(), [&](Header &header) {
              return header.forall.getForallIndexValue() == operand;
            });
        if (found != headers.end())
          std::swap(*unplaced++, *found);
      }
    });

  std::optional<Entity> mask;
  if (maskOp)
    hoistInvariants(maskOp.getMaskRegion());
  if (maskOp && !dependsOnIndicesAlone(maskOp.getMaskRegion())) {
    Values counts = llvm::map_to_vector<4>(
        headers, [](const Header &header) { return header.count; });
    mask = builder.makeTemporary(fir::LogicalType::get(builder.getContext(), 1),
                                 counts, nullptr, storedMaskReason);
    SweepOp sweep = builder.makeSweep(
        counts, nullptr,
        [&](ValueRange at) {
          return evaluate(maskOp.getMaskRegion(), at, /*asValue=*/true);
        },
        [&](ValueRange at) -> Value { return builder.elementOf(*mask, at); });
    sweep.setForall(true);
    sweep.setFresh(true);
  }
  for (hlfir::RegionAssignOp assign : assignments)
    expandAssignment(assign, mask);
  if (mask)
    builder.release(*mask);
  root.erase();
}

namespace {
struct RaiseForall : spruce::impl::RaiseForallBase<RaiseForall> {
  void runOnOperation() override {
    SmallVector<hlfir::ForallOp> roots =
        collect<hlfir::ForallOp>(getOperation());
    llvm::erase_if(roots, [](hlfir::ForallOp forall) {
      return bool(forall->getParentOfType<hlfir::ForallOp>());
    });
    for (hlfir::ForallOp root : roots) {
      ForallExpander expander(root, getAnalysis<ModuleFacts>());
      if (StringRef obstacle = expander.findObstacle(); obstacle.empty())
        expander.run();
      else
        tellMissed(root.getLoc(),
                   "FORALL left to the general lowering: " + obstacle);
    }
  }
};
} // namespace
