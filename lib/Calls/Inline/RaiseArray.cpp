//===- RaiseArray.cpp - From an array's definitions to its value ----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The statements that define the array move, in their order, into an elemental
// expression. There each does only what it did for one element: a loop runs
// the one trip that reaches it, and a scalar stands for the array. That is
// right if no statement reads any element but the one that it defines.
//
//===----------------------------------------------------------------------===//

#include "RaiseArray.h"
#include "../Forwarding.h"
#include "spruce/Analysis/LoopVariation.h"
#include "spruce/Analysis/Values.h"
#include "spruce/Analysis/Walks.h"
#include "spruce/Support/Elementals.h"
#include "spruce/Support/Recipes.h"
#include "spruce/Support/TripPreview.h"

using namespace mlir;
using namespace spruce;

void spruce::foldInquiries(hlfir::DeclareOp array) {
  for (Operation *user : llvm::to_vector(array->getUsers())) {
    auto dims = dyn_cast<fir::BoxDimsOp>(user);
    auto d = dims ? fir::getIntIfConstant(dims.getDim()) : std::nullopt;
    if (!d || !dims.getByteStride().use_empty())
      continue;
    CodeBuilder builder(dims);
    Values extents = builder.extentsOf(array.getBase());
    dims.getExtent().replaceAllUsesWith(extents[*d]);
    dims.getLowerBound().replaceAllUsesWith(
        getOrigins(builder, array.getShape(), extents.size())[*d]);
    dims.erase();
  }
}

namespace {
/// Whether an element lies in a box. A negated comparison would be folded into
/// one at which no loop is cut.
struct Range {
  explicit Range(CodeBuilder &builder)
      : isBefore(builder.boolean(false)), isUpToEnd(builder.boolean(true)) {}

  /// Leaves `builder` in a block that runs only for the elements in the box.
  void enter(CodeBuilder &builder) const {
    auto outer = builder.make<fir::IfOp>(isBefore, /*withElseRegion=*/true);
    builder.setInsertionPointToStart(&outer.getElseRegion().front());
    auto inner = builder.make<fir::IfOp>(isUpToEnd, /*withElseRegion=*/false);
    builder.setInsertionPointToStart(&inner.getThenRegion().front());
  }

  Value isBefore, isUpToEnd;
};

class ArrayRaiser {
public:
  /// Takes the statements before `end`, which is in the block of `declare`.
  ArrayRaiser(hlfir::DeclareOp declare, Operation *end,
              const ModuleFacts &facts)
      : declare(declare), array(declare.getBase()), end(end), facts(facts) {}

  std::optional<RaisedArray> run();

private:
  bool findWrites();
  bool addWrites(Value part, hlfir::DesignateOp place);
  SmallVector<hlfir::DesignateOp> getPlacesIn(Operation *op);
  bool writeByElements();
  void foldSections();
  bool gatherDefinitions();
  bool isAtMost(Value low, Value high);
  void narrow(CodeBuilder &builder, Range &range, unsigned dimension, Value low,
              Value high);
  bool restrict(Block &block, unsigned freeCount);
  bool restrictNest(NestOp nest, unsigned freeCount);
  void restrictWrite(Operation *write);
  bool isCheapToRepeat(Operation *op);
  bool inlineOperands();
  bool replaceElements(Value scalar);

  hlfir::DeclareOp declare;
  Entity array;
  Operation *end;
  const ModuleFacts &facts;
  /// For each write, the element or section that it lies in; null for all.
  llvm::MapVector<Operation *, hlfir::DesignateOp> writes;
  hlfir::ElementalOp elemental;
  /// Those of the element that `elemental` computes.
  Values subscripts;
  /// The expressions that must not be computed whole for each element.
  SmallVector<hlfir::ElementalOp> operands;
  bool isPiecewise = false;
};
} // namespace

bool ArrayRaiser::addWrites(Value part, hlfir::DesignateOp place) {
  return llvm::all_of(part.getUses(), [&](OpOperand &use) {
    Operation *user = use.getOwner();
    if (auto inner = dyn_cast<hlfir::DesignateOp>(user))
      return addWrites(inner, place ? place : inner);
    auto sweep = dyn_cast<SweepOp>(user->getParentOp());
    if (isa<hlfir::AssignOp, fir::StoreOp, fir::CopyOp>(user)
            ? use.getOperandNumber() == 1
            : sweep && user == &sweep.getAddress().front().back()) {
      if (end->getBlock()->findAncestorOpInBlock(*user)->isBeforeInBlock(end))
        writes[user] = place;
      return true;
    }
    return isa<fir::LoadOp, hlfir::AssignOp, fir::CopyOp, YieldOp, IntrinsicOp>(
        user);
  });
}

bool ArrayRaiser::findWrites() {
  writes.clear();
  return declare.getOriginalBase().use_empty() && addWrites(array, nullptr) &&
         !writes.empty();
}

SmallVector<hlfir::DesignateOp> ArrayRaiser::getPlacesIn(Operation *op) {
  SmallVector<hlfir::DesignateOp> places;
  for (auto [write, place] : writes)
    if (op->isAncestor(write))
      places.push_back(place);
  return places;
}

/// Turns the array statements into nests, so that each write is of one element.
bool ArrayRaiser::writeByElements() {
  for (auto [write, place] : writes) {
    if (auto sweep = dyn_cast<SweepOp>(write->getParentOp())) {
      if (sweep.getOrdered())
        return false;
      CodeBuilder builder(sweep);
      builder.forEachElement(sweep.getExtents(), [&](ValueRange at) {
        IRMapping mapping;
        auto get = [&](Region &of) {
          return builder.evaluate(of, at, mapping);
        };
        Value mask = sweep.isMasked() ? builder.toBoolean(get(sweep.getMask()))
                                      : builder.boolean(true);
        builder.when(mask, [&] {
          Value value = get(sweep.getValue());
          builder.assign(value, get(sweep.getAddress()));
        });
      });
      sweep.erase();
    } else if (!place || Entity(place.getResult()).isArray()) {
      Value value = write->getOperand(0), variable = write->getOperand(1);
      if (!isa<hlfir::AssignOp>(write) || Entity(value).isMutableBox() ||
          !facts.isPlainAssignment(variable.getType(), value.getType()))
        return false;
      CodeBuilder builder(write);
      builder.forEachElement(builder.extentsOf(variable), [&](ValueRange at) {
        Value element = builder.viewOf(value, at);
        builder.assign(element, builder.elementOf(variable, at));
      });
      write->erase();
    }
  }
  return true;
}

/// Names each element of a section as one of the array.
void ArrayRaiser::foldSections() {
  for (Operation *user : llvm::to_vector(array.getUsers())) {
    auto section = dyn_cast<hlfir::DesignateOp>(user);
    if (!section || !isOnlySubscripted(section) ||
        Entity(section.getResult()).isScalar())
      continue;
    for (Operation *inner : llvm::to_vector(section->getUsers())) {
      auto element = dyn_cast<hlfir::DesignateOp>(inner);
      if (!element || !isOnlySubscripted(element) ||
          Entity(element.getResult()).isArray())
        continue;
      CodeBuilder builder(element);
      element->replaceAllUsesWith(builder.make<hlfir::DesignateOp>(
          element.getType(), array,
          getSubscriptsInBase(builder, section, element.getIndices()),
          element.getTypeparams()));
      element.erase();
    }
    if (section->use_empty())
      section.erase();
  }
}

/// Moves all that depends on the array, up to its last write, into `elemental`.
bool ArrayRaiser::gatherDefinitions() {
  Block *block = declare->getBlock();
  Operation *last = declare;
  for (Operation *write : llvm::make_first_range(writes))
    if (write = block->findAncestorOpInBlock(*write);
        last->isBeforeInBlock(write))
      last = write;
  llvm::SmallSetVector<Operation *, 16> dependent;
  dependent.insert(declare);
  for (size_t next = 0; next < dependent.size(); ++next)
    for (Operation *user : dependent[next]->getUsers())
      if (user = block->findAncestorOpInBlock(*user);
          next != 0 || !last->isBeforeInBlock(user))
        dependent.insert(user);

  CodeBuilder builder(last->getNextNode());
  builder.loc = last->getLoc();
  Values extents = builder.extentsOf(array);
  Values origins = getOrigins(builder, declare.getShape(), extents.size());
  auto type = cast<fir::SequenceType>(array.getElementOrSequenceType());
  elemental = builder.makeElemental(
      hlfir::ExprType::get(builder.getContext(), type.getShape(),
                           type.getEleTy(), /*polymorphic=*/false),
      extents, getFixedLength(builder, type.getEleTy()), [&](ValueRange at) {
        for (auto [index, origin] : llvm::zip(at, origins))
          subscripts.push_back(builder.add(index, builder.add(origin, -1)));
        return at[0];
      });

  SmallVector<Operation *> moved;
  for (Operation &op : llvm::make_early_inc_range(*block)) {
    bool isEarlier = &op == last || op.isBeforeInBlock(last);
    if (&op != declare && dependent.contains(&op)) {
      if (!isEarlier && !isa<hlfir::DestroyOp>(op))
        return false;
      moved.push_back(&op);
    } else if (isa<hlfir::DestroyOp>(op) && isEarlier && !moved.empty()) {
      op.moveAfter(elemental);
    }
  }
  Operation *next = elemental.getBody()->getTerminator();
  MemoryAnalysis analysis(facts);
  for (Operation *op : llvm::reverse(moved)) {
    if (op->isBeforeInBlock(elemental) && !analysis.canSink(op, elemental))
      return false;
    op->moveBefore(next);
    next = op;
  }
  // A check of a subscript would no longer see the trips that go astray.
  return !holds(elemental, [&](Operation *op) {
    auto call = dyn_cast<fir::CallOp>(op);
    return call ? !facts.isPureCall(call) : isa<CheckOp>(op);
  });
}

/// Whether that follows from the element's being in the array.
bool ArrayRaiser::isAtMost(Value low, Value high) {
  MemoryAnalysis analysis(facts);
  SmallVector<LinearForm> nonNegative = {0};
  for (auto [index, size] : llvm::zip(elemental.getIndices(),
                                      getShapeExtents(elemental.getShape()))) {
    LinearForm at = analysis.getForm(index), extent = analysis.getForm(size);
    nonNegative.append({at - 1, extent - at, assumePositive(extent) - at,
                        extent - 1, assumePositive(extent) - 1});
  }
  LinearForm gap = analysis.getForm(high) - analysis.getForm(low), least = gap;
  for (auto [symbol, factor] : gap.getTerms())
    if (LinearForm term(symbol); factor > 0)
      least = least + (assumePositive(term) - term) * factor;
  return llvm::any_of(nonNegative, [&](const LinearForm &known) {
    return (gap - known).getIfConstant().value_or(-1) >= 0 ||
           (least - known).getIfConstant().value_or(-1) >= 0;
  });
}

void ArrayRaiser::narrow(CodeBuilder &builder, Range &range, unsigned dimension,
                         Value low, Value high) {
  Value subscript = subscripts[dimension];
  bool cutsStart = !isAtMost(low, subscript),
       cutsEnd = !isAtMost(subscript, high);
  if (cutsStart)
    range.isBefore =
        builder.either(builder.atMostSplitting(subscript, builder.add(low, -1)),
                       range.isBefore);
  if (cutsEnd)
    range.isUpToEnd =
        builder.both(builder.atMostSplitting(subscript, high), range.isUpToEnd);
  isPiecewise |= cutsStart || cutsEnd;
}

/// Leaves the one trip of `nest` that writes the element, if there is one. Each
/// index must run along a dimension of its own, alike in all writes.
bool ArrayRaiser::restrictNest(NestOp nest, unsigned freeCount) {
  if (!nest.getInits().empty())
    return false;
  SmallVector<hlfir::DesignateOp> places = getPlacesIn(nest);
  CodeBuilder builder(nest);
  Range range(builder);
  Values indices;
  MemoryAnalysis analysis(facts);
  LoopVariation variation(nest, analysis);
  TripPreview atZero(builder, variation);
  for (Value index : nest.getIndices())
    atZero.setIndex(index, builder.integer(index.getType(), 0));
  Values written = places.front().getIndices();
  for (unsigned k = 0; k < nest.getRank(); ++k) {
    auto *along = llvm::find_if(written, [&](Value subscript) {
      Variation moves = variation.get(subscript);
      return moves.isAvailable && std::abs(moves.slopes[k].value_or(0)) == 1 &&
             size_t(llvm::count(moves.slopes, 0)) + 1 == nest.getRank();
    });
    int64_t step = fir::getIntIfConstant(nest.getSteps()[k]).value_or(0);
    if (along == written.end() || std::abs(step) != 1)
      return false;
    unsigned d = along - written.begin();
    for (hlfir::DesignateOp place : places) {
      OpOperand &subscript = place.getIndicesMutable()[d];
      if (!nest->isAncestor(place) ||
          analysis.getForm(subscript.get()) != analysis.getForm(*along))
        return false;
      subscript.set(subscripts[d]);
    }
    int64_t slope = *variation.get(*along).slopes[k];
    Value offset = builder.toIndex(atZero.get(*along));
    auto getSubscript = [&](Value index) {
      return slope == 1 ? builder.add(offset, index)
                        : builder.subtract(offset, index);
    };
    Value low = getSubscript(nest.getFirsts()[k]);
    Value high = getSubscript(nest.getLasts()[k]);
    if (slope != step)
      std::swap(low, high);
    narrow(builder, range, d, low, high);
    indices.push_back(slope == 1 ? builder.subtract(subscripts[d], offset)
                                 : builder.subtract(offset, subscripts[d]));
  }
  range.enter(builder);
  Block &body = *builder.getBlock();
  for (auto [index, own] : llvm::zip(indices, nest.getIndices()))
    index = builder.convert(own.getType(), index);
  inlineRegion(builder, nest.getRegion(), indices);
  nest.erase();
  return restrict(body, freeCount - indices.size());
}

void ArrayRaiser::restrictWrite(Operation *write) {
  CodeBuilder builder(write);
  hlfir::DesignateOp place = writes[write];
  Range range(builder);
  for (auto [d, subscript] : llvm::enumerate(place.getIndices()))
    if (subscript != subscripts[d]) {
      Value index = builder.toIndex(subscript);
      narrow(builder, range, d, index, index);
    }
  place.getIndicesMutable().assign(subscripts);
  range.enter(builder);
  builder.moveHere(write);
}

/// Whether `op` may run for each element of a section, and not once for all.
bool ArrayRaiser::isCheapToRepeat(Operation *op) {
  if (auto operand = dyn_cast<hlfir::ElementalOp>(op)) {
    operands.push_back(operand);
    return true;
  }
  if (isa<fir::IfOp>(op))
    return llvm::all_of(op->getRegions(), [&](Region &region) {
      return llvm::all_of(region.getOps(), [&](Operation &inner) {
        return isCheapToRepeat(&inner);
      });
    });
  if (isa<hlfir::AssignOp>(op))
    return bool(getAssignedScalar(op));
  return op->getNumRegions() == 0 &&
         (isMemoryEffectFree(op) ||
          isa<fir::LoadOp, fir::StoreOp, fir::AllocaOp, hlfir::DeclareOp,
              hlfir::ApplyOp, hlfir::DestroyOp>(op));
}

/// No enclosing loop has fixed `freeCount` of the subscripts.
bool ArrayRaiser::restrict(Block &block, unsigned freeCount) {
  if (freeCount == 0)
    return true;
  for (Operation *op : llvm::to_vector(llvm::make_pointer_range(block))) {
    if (writes.contains(op)) {
      restrictWrite(op);
    } else if (getPlacesIn(op).empty()) {
      if (!isCheapToRepeat(op))
        return false;
    } else if (auto branch = dyn_cast<fir::IfOp>(op)) {
      // This is how a nest asks whether its outer loops have trips.
      auto test = branch.getCondition().getDefiningOp<arith::CmpIOp>();
      if (test && test.getPredicate() == arith::CmpIPredicate::sle &&
          isAtMost(test.getLhs(), test.getRhs()))
        branch.getConditionMutable().assign(CodeBuilder(op).boolean(true));
      else
        isPiecewise = true;
      for (Region &region : op->getRegions())
        if (!region.empty() && !restrict(region.front(), freeCount))
          return false;
    } else if (!isa<NestOp>(op) || !restrictNest(cast<NestOp>(op), freeCount)) {
      return false;
    }
  }
  return true;
}

bool ArrayRaiser::inlineOperands() {
  for (hlfir::ElementalOp operand : operands) {
    MemoryAnalysis analysis(facts);
    if (operand.isOrdered() ||
        !llvm::all_of(operand->getUsers(), [&](Operation *user) {
          auto apply = dyn_cast<hlfir::ApplyOp>(user);
          if (!apply)
            return ignoresElements(user);
          // No write may come between, at any depth.
          for (auto [write, place] : writes)
            if (Operation *holder =
                    operand->getBlock()->findAncestorOpInBlock(*write);
                holder && holder->isAncestor(apply) &&
                (getPlacesIn(holder).size() > 1 || holds<NestOp>(holder)))
              return false;
          return canInlineAt(apply) && !apply->hasAttr(marks::repeats) &&
                 analysis.canSink(
                     operand,
                     operand->getBlock()->findAncestorOpInBlock(*user));
        }))
      return false;
    inlineElemental(operand);
  }
  return true;
}

/// Fails if any other element is used, or if anything else is defined.
bool ArrayRaiser::replaceElements(Value scalar) {
  SmallVector<Operation *> elements;
  MemoryAnalysis before(facts);
  for (Operation *user : array.getUsers()) {
    if (!elemental->isAncestor(user))
      continue;
    auto element = dyn_cast<hlfir::DesignateOp>(user);
    if (!element || !isOnlySubscripted(element) ||
        Entity(element.getResult()).isArray() ||
        !llvm::equal(element.getIndices(), subscripts, [&](Value a, Value b) {
          return before.getForm(a) == before.getForm(b);
        }))
      return false;
    elements.push_back(element);
  }
  for (Operation *element : elements) {
    element->replaceAllUsesWith(ValueRange(scalar));
    element->erase();
  }
  return llvm::none_of(MemoryAnalysis(facts).getAccesses(elemental),
                       [](const Access &access) { return access.isWrite; });
}

std::optional<RaisedArray> ArrayRaiser::run() {
  Type type = array.getFortranElementType();
  foldInquiries(declare);
  if (fir::hasDynamicSize(type) || !facts.isPlain(type) || !findWrites() ||
      !writeByElements())
    return std::nullopt;
  foldSections();
  // A place of its own lets each write be guarded alone.
  if (!findWrites() || !llvm::all_of(writes, [](auto write) {
        hlfir::DesignateOp place = write.second;
        Value part = write.first->getOperand(1);
        while (part != place.getResult() && part.hasOneUse())
          part = part.getDefiningOp()->getOperand(0);
        return part.hasOneUse() && isOnlySubscripted(place) &&
               Entity(place.getResult()).isScalar();
      }))
    return std::nullopt;
  if (!gatherDefinitions() ||
      !restrict(*elemental.getBody(), array.getRank()) || !inlineOperands())
    return std::nullopt;

  CodeBuilder builder(&elemental.getBody()->front());
  Entity scalar = makeLocal(builder, type);
  Operation *yield = elemental.getBody()->getTerminator();
  builder.setInsertionPoint(yield);
  yield->setOperand(0, fir::isa_trivial(type)
                           ? builder.load(scalar)
                           : builder.make<hlfir::AsExprOp>(
                                 scalar, /*mustFree=*/builder.boolean(false)));
  if (!replaceElements(scalar))
    return std::nullopt;
  return RaisedArray{elemental, isPiecewise};
}

/// The loads of single elements outside all loops, as in `z(1) = z(2)`.
static SmallVector<fir::LoadOp> findLoneReads(hlfir::DeclareOp array) {
  return llvm::filter_to_vector(
      array->getBlock()->getOps<fir::LoadOp>(), [&](fir::LoadOp load) {
        auto element = load.getMemref().getDefiningOp<hlfir::DesignateOp>();
        return element && element.getMemref() == array.getBase() &&
               isOnlySubscripted(element) && element->hasOneUse();
      });
}

std::optional<RaisedArray> spruce::raiseArray(hlfir::DeclareOp array,
                                              const ModuleFacts &facts) {
  Operation *end = array->getBlock()->getTerminator();
  SmallVector<fir::LoadOp> reads = findLoneReads(array);
  if (reads.size() * countOperations(end->getParentOp()) >
      tuning::maxCopiedOperations)
    return std::nullopt;
  // Each such element is computed anew, from the statements so far.
  bool isPiecewise = false;
  for (fir::LoadOp read : reads) {
    std::optional<RaisedArray> soFar = ArrayRaiser(array, read, facts).run();
    if (!soFar)
      return std::nullopt;
    isPiecewise |= soFar->isPiecewise;
    CodeBuilder(soFar->value->getNextNode())
        .make<hlfir::AssignOp>(soFar->value, array.getBase());
    CodeBuilder(end).make<hlfir::DestroyOp>(soFar->value);
    CodeBuilder builder(read);
    auto element = read.getMemref().getDefiningOp<hlfir::DesignateOp>();
    Values at =
        getOrigins(builder, array.getShape(), element.getIndices().size());
    for (auto [index, subscript] : llvm::zip(at, element.getIndices()))
      index =
          builder.subtract(builder.toIndex(subscript), builder.add(index, -1));
    read.replaceAllUsesWith(Value(builder.viewOf(soFar->value, at)));
    read.erase();
    element.erase();
  }
  std::optional<RaisedArray> raised = ArrayRaiser(array, end, facts).run();
  if (raised)
    raised->isPiecewise |= isPiecewise;
  return raised;
}
