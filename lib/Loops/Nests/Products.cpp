//===- Products.cpp - Send matrix products to the kernel ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

// The kernel adds the terms of each element in order, as the loops do, so any
// nesting of the three loops gives the same sums. Whatever else those loops
// hold, such as the statement that clears the result, runs ahead of the call.

#include "Rewrites.h"
#include "spruce/Support/Layout.h"
#include "spruce/Support/TripPreview.h"

using namespace mlir;
using namespace spruce;

namespace {
/// The statement `sum = sum + left * right`, or with a minus. One factor may be
/// an element times a scale.
struct Update {
  static std::optional<Update> match(NestOp nest);

  fir::StoreOp store;
  fir::LoadOp sum;
  arith::MulFOp product;
  bool subtracts = false;
  /// The loads of the factors' elements, which are found later.
  fir::LoadOp left = {}, right = {}, scaled = {};
  Value scale = {};
};

/// One of the product's three loops.
struct Axis {
  Value index, first, last, step;
};

class ProductRecognizer {
public:
  /// Each of the `nests` lies in the one before. They have three indices in
  /// all, after the first `fixed`.
  ProductRecognizer(ArrayRef<NestOp> nests, unsigned fixed, Update update,
                    const ModuleFacts &facts);

  bool match();
  void emit(int64_t fewestTrips);

private:
  fir::LoadOp findElement(Value factor);
  Access describe(Operation *op);
  bool isMatrix(const Access &access);
  bool findResult();
  bool assignAxes();
  bool canRunRestFirst();
  Value emitAddress(Operation *op, ValueRange indices);
  Layout emitLayout(Operation *op, unsigned first, unsigned second);

  NestOp root, innermost;
  Update update;
  MemoryAnalysis analysis;
  IterationSpace space;
  CodeBuilder builder;
  SmallVector<Axis, 3> axes;
  Values firsts, counts;
  /// What stores each element of the result: the update, or else a statement
  /// that follows the sum's loop.
  fir::StoreOp result;
  unsigned row = 0, column = 0, term = 0;
  /// The nest whose indices include the one of the terms.
  NestOp summing;
  SmallVector<NestOp, 3> owners;
};
} // namespace

/// The kernel fuses its multiplications and additions.
static bool mayContract(Operation *op) {
  return bitEnumContainsAny(
      cast<arith::ArithFastMathInterface>(op).getFastMathFlagsAttr().getValue(),
      arith::FastMathFlags::contract);
}

std::optional<Update> Update::match(NestOp nest) {
  SmallVector<fir::StoreOp> stores = collect<fir::StoreOp>(nest);
  if (stores.size() != 1 || holds(nest, [](Operation *op) {
        return op->getNumRegions() != 0 ||
               !(isa<fir::LoadOp, fir::StoreOp>(op) || isMemoryEffectFree(op));
      }))
    return std::nullopt;
  Operation *addition = stores[0].getValue().getDefiningOp();
  if (!isa_and_nonnull<arith::AddFOp, arith::SubFOp>(addition) ||
      !isa<Float32Type, Float64Type>(stores[0].getValue().getType()))
    return std::nullopt;
  bool subtracts = isa<arith::SubFOp>(addition);
  Value sum = addition->getOperand(0), term = addition->getOperand(1);
  if (!subtracts && term.getDefiningOp<fir::LoadOp>())
    std::swap(sum, term);
  auto product = stripParentheses(term).getDefiningOp<arith::MulFOp>();
  if (!product || !mayContract(product) || !mayContract(addition))
    return std::nullopt;
  Update update{stores[0], sum.getDefiningOp<fir::LoadOp>(), product,
                subtracts};
  if (!update.sum || update.sum->getParentOp() != nest)
    return std::nullopt;
  return update;
}

ProductRecognizer::ProductRecognizer(ArrayRef<NestOp> nests, unsigned fixed,
                                     Update update, const ModuleFacts &facts)
    : root(nests.front()), innermost(nests.back()), update(update),
      analysis(facts), space(root, analysis, fixed, nests.drop_front()),
      builder(root) {
  for (NestOp nest : nests)
    for (auto [place, index] : llvm::enumerate(nest.getIndices())) {
      axes.push_back({index, nest.getFirsts()[place], nest.getLasts()[place],
                      nest.getSteps()[place]});
      owners.push_back(nest);
    }
  axes.erase(axes.begin(), axes.begin() + fixed);
  owners.erase(owners.begin(), owners.begin() + fixed);
}

/// The load of the element that `factor` is, perhaps scaled, and perhaps by way
/// of a scalar.
fir::LoadOp ProductRecognizer::findElement(Value factor) {
  LoopVariation &variation = space.getVariation();
  factor = stripParentheses(factor);
  if (Value origin =
          variation.isInside(factor) ? variation.getOrigin(factor) : Value())
    return findElement(origin);
  auto product = factor.getDefiningOp<arith::MulFOp>();
  if (!product || update.scale)
    return factor.getDefiningOp<fir::LoadOp>();
  // The loops are known to have trips wherever the scale is computed.
  bool isFirst = variation.get(product.getLhs()).isInvariant();
  update.scale = product.getOperand(!isFirst);
  if (!variation.get(update.scale).isInvariant())
    return nullptr;
  return update.scaled = findElement(product.getOperand(isFirst));
}

Access ProductRecognizer::describe(Operation *op) {
  return space.describe(analysis.getAccesses(op).front());
}

/// Whether `access` moves with two of the loops, by a fixed stride for each.
bool ProductRecognizer::isMatrix(const Access &access) {
  bool moves = false;
  for (const PathStep &step : access.path) {
    if (moves && step.kind == PathStep::Kind::Allocation)
      return false;
    for (const Subscript &subscript : step.subscripts) {
      if (!subscript.position || !llvm::all_of(llvm::seq(3U), [&](unsigned d) {
            return space.getStride(*subscript.position, d).has_value();
          }))
        return false;
      moves |= subscript.position->getVariation() != 0;
    }
  }
  return access.root.view && !access.root.isVolatile &&
         llvm::popcount(access.getVariation()) == 2;
}

/// A scalar sum must go to its element, and nowhere else, once its loop ends.
bool ProductRecognizer::findResult() {
  Access sum = describe(update.store);
  result = update.store;
  if (!sum.hasSamePlaceAs(describe(update.sum)))
    return false;
  if (sum.getVariation())
    return true;
  SmallVector<Access, 0> privates;
  space.getSharedAccesses(&privates);
  SmallVector<Operation *> later;
  for (const Access &access : privates)
    if (Operation *user =
            innermost->getBlock()->findAncestorOpInBlock(*access.op);
        access.address == sum.address &&
        (!user || innermost->isBeforeInBlock(user)))
      later.push_back(access.op);
  if (innermost.getRank() != 1 || later.size() != 1 ||
      !isa<fir::LoadOp>(later[0]) || !later[0]->hasOneUse())
    return false;
  result = dyn_cast<fir::StoreOp>(*later[0]->user_begin());
  return result && result->getBlock() == innermost->getBlock();
}

bool ProductRecognizer::assignAxes() {
  Access c = describe(result), a = describe(update.left),
         b = describe(update.right);
  if (!isMatrix(c) || !isMatrix(a) || !isMatrix(b) ||
      (a.getVariation() ^ b.getVariation()) != c.getVariation())
    return false;
  // The result's fastest subscript that moves picks its rows.
  unsigned fastest = 0;
  for (const PathStep &step : llvm::reverse(c.path))
    for (const Subscript &subscript : step.subscripts)
      for (unsigned d : llvm::seq(3U))
        if (!fastest && space.getStride(*subscript.position, d) == 1)
          fastest = 1U << d;
  if (!fastest)
    return false;
  if (!(a.getVariation() & fastest))
    std::swap(update.left, update.right);
  row = llvm::countr_zero(fastest);
  column = llvm::countr_zero(c.getVariation() ^ fastest);
  term = 3 - row - column;
  summing = owners[term];
  return result == update.store || summing == innermost;
}

/// Whether all that the loops hold beside the update may run before it.
bool ProductRecognizer::canRunRestFirst() {
  Access c = describe(result), a = describe(update.left),
         b = describe(update.right);
  SmallVector<Access, 0> privates;
  SmallVector<Access, 0> accesses = space.getSharedAccesses(&privates);
  // A scalar that only passes a factor on must not be a factor itself.
  for (const Access &access : privates)
    if (mayOverlap(access, a) || mayOverlap(access, b))
      return false;
  return llvm::all_of(accesses, [&](const Access &other) {
    if (other.op == update.store || other.op == update.sum ||
        other.op == update.left || other.op == update.right)
      return true;
    // Run time keeps the result's elements apart from the factors'.
    bool mayChangeFactor = !other.hasSamePlaceAs(c) &&
                           (mayOverlap(other, a) || mayOverlap(other, b));
    if (!isa<fir::LoadOp, fir::StoreOp>(other.op) ||
        (other.isWrite && (!getAssignedScalar(other.op) || mayChangeFactor)))
      return false;
    if (other.op == result || !mayOverlap(other, c))
      return true;
    // It may only prepare the element that is about to be summed.
    Operation *ancestor = other.op, *sum = summing;
    while (!ancestor->getParentOp()->isAncestor(sum))
      ancestor = ancestor->getParentOp();
    sum = ancestor->getBlock()->findAncestorOpInBlock(*sum);
    Dependence dependence = space.getDependence(other, c);
    return !summing->isAncestor(other.op) && sum &&
           ancestor->isBeforeInBlock(sum) &&
           (dependence.kind != Dependence::Kind::Carried ||
            llvm::all_of(llvm::seq(3U), [&](unsigned d) {
              return !owners[d]->isAncestor(other.op) ||
                     dependence.distances[d].isZero();
            }));
  });
}

bool ProductRecognizer::match() {
  LoopVariation &variation = space.getVariation();
  for (const Axis &axis : axes)
    for (Value bound : {axis.first, axis.last, axis.step})
      if (!variation.get(bound).canHoist())
        return false;
  update.left = findElement(update.product.getLhs());
  update.right = findElement(update.product.getRhs());
  return update.left && update.right && findResult() && assignAxes() &&
         canRunRestFirst();
}

/// The address that the load or store `op` has at these `indices`.
Value ProductRecognizer::emitAddress(Operation *op, ValueRange indices) {
  TripPreview ahead(builder, space.getVariation());
  for (auto [axis, index] : llvm::zip(axes, indices))
    ahead.setIndex(axis.index, builder.convert(axis.index.getType(), index));
  return ahead.get(op->getOperands().back());
}

/// The matrix that `op` goes through along two axes, each of two trips or more.
Layout ProductRecognizer::emitLayout(Operation *op, unsigned first,
                                     unsigned second) {
  Type index = builder.getIndexType();
  Layout layout;
  layout.address = builder.convert(index, emitAddress(op, firsts));
  layout.elementSize =
      builder.index(update.sum.getType().getIntOrFloatBitWidth() / 8);
  for (unsigned d : {first, second}) {
    Values next = firsts;
    next[d] = builder.add(
        next[d], TripPreview(builder, space.getVariation()).get(axes[d].step));
    layout.extents.push_back(counts[d]);
    layout.strides.push_back(builder.subtract(
        builder.convert(index, emitAddress(op, next)), layout.address));
  }
  return layout;
}

void ProductRecognizer::emit(int64_t fewestTrips) {
  TripPreview ahead(builder, space.getVariation());
  Value isLarge = builder.boolean(true);
  Values finals;
  for (const Axis &axis : axes) {
    Value first = ahead.get(axis.first), last = ahead.get(axis.last),
          step = ahead.get(axis.step);
    firsts.push_back(first);
    counts.push_back(builder.tripCount(first, last, step));
    finals.push_back(builder.add(
        first, builder.multiply(builder.add(counts.back(), -1), step)));
    isLarge = builder.both(
        isLarge, builder.atMost(builder.index(fewestTrips), counts.back()));
  }

  auto multiply = [&](const Layout &a, const Layout &b, const Layout &c) {
    IRMapping copies;
    if (root != innermost) {
      builder.clone(*root, copies);
      copies.lookup(innermost.getOperation())->erase();
    }
    Type type = update.sum.getType();
    Value scale =
        update.scale
            ? TripPreview(builder, space.getVariation()).get(update.scale)
            : builder.real(type, 1);
    if (update.subtracts)
      scale = builder.make<arith::NegFOp>(scale);
    Values arguments = {builder.spill(scale), c.strides[1], counts[row],
                        counts[column], counts[term]};
    for (auto [load, layout] : {std::pair(update.left, &a), {update.right, &b}})
      arguments.append(
          {emitAddress(load, firsts), layout->strides[0], layout->strides[1]});
    arguments.push_back(emitAddress(result, firsts));
    builder.callRoutine((Twine("__spruce_matmul_scaled_") +
                         (update.scaled == update.right ? "b_" : "a_") +
                         (type.isF32() ? "s" : "d"))
                            .str(),
                        arguments);
    std::prev(builder.getInsertionPoint())
        ->setAttr(marks::writesLast, builder.getUnitAttr());
    if (result != update.store)
      builder.store(builder.load(emitAddress(result, finals)),
                    update.store.getMemref());
  };
  auto tryKernel = [&] {
    Layout a = emitLayout(update.left, row, term),
           b = emitLayout(update.right, term, column),
           c = emitLayout(result, row, column);
    Value suits = builder.equal(c.strides[0], c.elementSize);
    Value height = builder.multiply(counts[row], c.elementSize);
    suits = builder.both(suits, builder.atMost(height, c.strides[1]));
    Value excess = builder.remainder(c.strides[1], c.elementSize);
    suits = builder.both(suits, builder.equal(excess, builder.index(0)));
    for (auto [load, layout] : {std::pair(update.left, &a), {update.right, &b}})
      if (mayOverlap(describe(load), describe(result)))
        suits = builder.both(suits, emitDisjoint(builder, *layout, c));
    builder.when(suits, [&] { multiply(a, b, c); });
    return suits;
  };
  Value isDone = builder.chooseOne(isLarge, builder.getI1Type(), tryKernel,
                                   [&] { return builder.boolean(false); });
  builder.when(builder.negate(isDone), [&] { builder.moveHere(root); });
}

void spruce::recognizeProduct(NestOp nest, const Scheduling &scheduling) {
  std::optional<Update> update = Update::match(nest);
  if (!update || !canUseEmbeddedRoutines(nest))
    return;
  SmallVector<NestOp, 3> nests;
  unsigned rank = 0;
  for (Operation *op = nest; rank < 3; op = op->getParentOp()) {
    if (op->hasAttr(marks::hasTrips))
      continue;
    auto each = dyn_cast<NestOp>(op);
    // MATMUL has chosen its own loops.
    if (!each || !hasTrueSubscripts(each) || !each.getInits().empty() ||
        !canRestructure(each))
      return;
    nests.insert(nests.begin(), each);
    rank += each.getRank();
  }
  if (!isDoNest(nests.front()) ||
      !findObstacleToReordering(nests.front(), scheduling.facts).empty() ||
      nest.getAnnotation())
    return;

  bool isForced = scheduling.choice == PlanChoice::Jammed;
  int64_t fewestTrips = isForced ? 2 : tuning::fewestProductTrips;
  NestOp whole = nests.front();
  unsigned surplus = rank - 3;
  for (NestOp each : nests)
    for (unsigned place :
         llvm::seq(each == whole ? surplus : 0, each.getRank()))
      if (getTrips(each, place).value_or(fewestTrips) < fewestTrips)
        return;
  // The outer indices of a batch are split off only once it is known to be one.
  if (!ProductRecognizer(nests, surplus, *update, scheduling.facts).match())
    return;
  nests.front() = splitOff(whole, whole.getRank() - surplus);
  ProductRecognizer recognizer(nests, 0, *update, scheduling.facts);
  if (!recognizer.match())
    return;
  recognizer.emit(fewestTrips);
  tellDecision(nests.front().getLoc(),
               "DO nest is a matrix product, for a register-blocked kernel");
}
