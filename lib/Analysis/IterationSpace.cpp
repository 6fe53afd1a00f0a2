//===- IterationSpace.cpp - A loop's accesses, by its indices -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "spruce/Analysis/IterationSpace.h"
#include "spruce/Analysis/OwnedParts.h"
#include "spruce/Analysis/Values.h"
#include "spruce/Analysis/Walks.h"
#include "spruce/Dialect/Marks.h"
#include "spruce/Tuning/Tuning.h"

using namespace mlir;
using namespace spruce;

IterationSpace::IterationSpace(Operation *loop, MemoryAnalysis &analysis,
                               unsigned fixed, ArrayRef<NestOp> inner)
    : loop(loop), analysis(analysis), variation(loop, analysis), inner(inner) {
  for (Value index : variation.getIndices().take_front(fixed))
    variation.assumeInvariant(index);
  addDimensions(loop, variation.getIndices(), fixed);
  for (NestOp nest : inner)
    addDimensions(nest, nest.getIndices(), 0);
}

void IterationSpace::addDimensions(Operation *owner, ValueRange all,
                                   unsigned fixed) {
  // Both operations list the first values, then the last, then the steps.
  SymbolPool &symbols = analysis.getSymbols();
  for (unsigned place = fixed; place < all.size(); ++place) {
    auto getBound = [&](unsigned which) {
      return describe(
          analysis.getForm(owner->getOperand(which * all.size() + place)));
    };
    LinearForm first = getBound(0), span = getBound(1) - first;
    int64_t step = getBound(2).getIfConstant().value_or(0);
    LinearForm number = symbols.getIndex(extents.size());
    if (step != 0 && first.isSmall() && span.isSmall()) {
      indices[all[place]] = first + (number - 1) * step;
      extents.push_back(std::abs(step) == 1 ? span * step + 1
                                            : symbols.getUnique({}));
    } else {
      // The index takes some of the values in a run of integers, in some order.
      unknownSteps |= 1U << extents.size();
      indices[all[place]] = symbols.getUnique({}) + number;
      extents.push_back(symbols.getUnique({}));
    }
    LinearForm index = indices[all[place]];
    steppings.push_back({index, getBound(2)});
  }
}

/// The two arguments, if `value` is a MIN of integers.
static ValueRange getMinimumOperands(Value value) {
  if (auto minimum = value.getDefiningOp<arith::MinSIOp>())
    return minimum->getOperands();
  auto select = value.getDefiningOp<arith::SelectOp>();
  auto test =
      select ? select.getCondition().getDefiningOp<arith::CmpIOp>() : nullptr;
  if (test && test.getPredicate() == arith::CmpIPredicate::slt &&
      llvm::equal(test->getOperands(), select->getOperands().drop_front()))
    return test->getOperands();
  return {};
}

/// Describes `form`, and each form that has an argument in place of a MIN.
void IterationSpace::addUpperBounds(const LinearForm &form, unsigned depth,
                                    SmallVectorImpl<LinearForm> &bounds) {
  bounds.push_back(describe(form));
  for (auto [symbol, coefficient] : form.getTerms()) {
    Value value = symbol->value;
    if (depth == 0 || coefficient != 1 || !form.isSmall() ||
        symbol->kind != Symbol::Kind::Value || !value ||
        !variation.isInside(value))
      continue;
    SmallVector<Value, 2> sources(getMinimumOperands(value));
    if (Value origin = variation.getOrigin(value))
      sources = {origin};
    for (Value source : sources)
      if (LinearForm part = analysis.getForm(source); part.isSmall())
        addUpperBounds(form - LinearForm(symbol) + part, depth - 1, bounds);
    if (!sources.empty())
      return;
  }
}

LinearForm IterationSpace::describeInnerIndex(NestOp owner, unsigned place) {
  constexpr unsigned deepestBound = 4;
  LinearForm index =
      analysis.getSymbols().getUnique({Symbol::Kind::Value, variesFreely});
  if (fir::getIntIfConstant(owner.getSteps()[place]).value_or(0) <= 0 ||
      owner->hasAttr(marks::joined))
    return index;
  InnerRange range{describe(analysis.getForm(owner.getFirsts()[place])), {}};
  LinearForm last = analysis.getForm(owner.getLasts()[place]);
  // A loop from one has trips only if its end is positive.
  addUpperBounds(range.first == 1 ? assumePositive(last) : last, deepestBound,
                 range.lasts);
  innerRanges[index.getIfSymbol()] = std::move(range);
  return index;
}

/// If each trip of `dimension` keeps a described subscript to a strip of its
/// own, as a loop over tiles does, the start of that strip.
std::optional<LinearForm> IterationSpace::findStrip(const Subscript &subscript,
                                                    unsigned dimension) const {
  if (!subscript.position)
    return std::nullopt;
  for (auto [symbol, coefficient] : subscript.position->getTerms()) {
    auto found = innerRanges.find(symbol);
    if (found == innerRanges.end() || coefficient != 1)
      continue;
    const InnerRange &range = found->second;
    LinearForm start = *subscript.position - LinearForm(symbol) + range.first;
    if (start.getVariation() != 1U << dimension)
      return std::nullopt;
    const Stepping &own = steppings[dimension];
    std::optional<LinearForm> width = (start - own.index).getVariation()
                                          ? getStride(start, dimension)
                                          : own.step;
    if (width && llvm::any_of(range.lasts, [&](const LinearForm &last) {
          return (range.first + *width - last).getIfConstant().value_or(0) > 0;
        }))
      return start;
  }
  return std::nullopt;
}

bool IterationSpace::keepToStrips(const Access &first, const Access &second,
                                  unsigned dimension) const {
  if (!first.root.view || first.root.view != second.root.view)
    return false;
  for (auto [a, b] : llvm::zip(first.path, second.path)) {
    if (a.kind != b.kind || a.selector != b.selector ||
        a.subscripts.size() != b.subscripts.size())
      return false;
    for (auto [one, other] : llvm::zip(a.subscripts, b.subscripts))
      if (std::optional<LinearForm> start = findStrip(one, dimension);
          a.kind == PathStep::Kind::Element && start &&
          start == findStrip(other, dimension))
        return true;
  }
  return false;
}

LinearForm IterationSpace::describe(const Symbol &symbol) {
  SymbolPool &symbols = analysis.getSymbols();
  if (symbol.kind == Symbol::Kind::Product) {
    LinearForm left = describe(symbol.operands[0]);
    return symbols.multiply(left, describe(symbol.operands[1]));
  }
  if (symbol.kind == Symbol::Kind::Clamp)
    return symbols.clampAtZero(describe(symbol.operands[0]));

  Value value = symbol.value;
  if (symbol.kind == Symbol::Kind::Value) {
    // The variable of a DO CONCURRENT must be able to hold its index.
    auto narrowed = value.getDefiningOp<fir::ConvertOp>();
    if (narrowed && narrowed.getValue().getType().isIndex() &&
        indices.contains(narrowed.getValue()))
      value = narrowed.getValue();
    if (auto index = indices.find(value); index != indices.end())
      return index->second;
    if (Value origin =
            variation.isInside(value) ? variation.getOrigin(value) : Value())
      return describe(analysis.getForm(origin));
    if (auto index = dyn_cast<BlockArgument>(value))
      if (auto owner = dyn_cast<NestOp>(index.getOwner()->getParentOp());
          owner && loop->isProperAncestor(owner) &&
          index.getArgNumber() < owner.getRank())
        return describeInnerIndex(owner, index.getArgNumber());
  }
  if (!value || !variation.get(value).isInvariant())
    return symbols.getUnique({Symbol::Kind::Value, variesFreely});
  value = variation.getRepresentative(value);
  return symbols.intern(SymbolPool::Key() << this << value.getAsOpaquePointer(),
                        {symbol.kind, 0, symbol.dimension, value});
}

LinearForm IterationSpace::describe(const LinearForm &form) {
  SymbolPool &symbols = analysis.getSymbols();
  LinearForm unknown = symbols.getUnique({Symbol::Kind::Value, variesFreely});
  LinearForm sum = form.getConstantTerm();
  for (auto [symbol, coefficient] : form.getTerms()) {
    // A value that depends on itself, through memory, finds this entry.
    if (forms.try_emplace(symbol, unknown).second) {
      LinearForm described = describe(*symbol);
      forms[symbol] = described;
    }
    if (!forms[symbol].isSmall() || !sum.isSmall() ||
        !LinearForm(coefficient).isSmall())
      return unknown;
    sum = sum + forms[symbol] * coefficient;
  }
  return sum.isSmall() ? sum : unknown;
}

Access IterationSpace::describe(Access access) {
  // Paths from a view that changes, as a pointer may, cannot be compared.
  Value &view = access.root.view;
  if (view)
    view = variation.get(view).isInvariant() ? variation.getRepresentative(view)
                                             : Value();
  for (PathStep &step : access.path)
    for (Subscript &subscript : step.subscripts)
      for (std::optional<LinearForm> *form :
           {&subscript.position, &subscript.least, &subscript.greatest})
        if (*form)
          *form = describe(**form);
  return access;
}

std::optional<LinearForm> IterationSpace::getStride(const LinearForm &position,
                                                    unsigned dimension) const {
  if (position.getVariation() & (variesFreely | unknownSteps))
    return std::nullopt;
  LinearForm stride = 0;
  for (auto [symbol, coefficient] : position.getTerms()) {
    if (!(symbol->varies & (1U << dimension)))
      continue;
    if (symbol->kind == Symbol::Kind::Index) {
      stride = stride + coefficient;
      continue;
    }
    if (symbol->kind != Symbol::Kind::Product)
      return std::nullopt;
    bool isLeftFixed = !symbol->operands[0].getVariation();
    const LinearForm &factor = symbol->operands[!isLeftFixed];
    std::optional<LinearForm> moving =
        getStride(symbol->operands[isLeftFixed], dimension);
    if (!moving || factor.getVariation())
      return std::nullopt;
    stride =
        stride + analysis.getSymbols().multiply(factor, *moving) * coefficient;
  }
  return stride.isSmall() ? std::optional(stride) : std::nullopt;
}

Access IterationSpace::advance(Access access, unsigned dimension) {
  for (PathStep &step : access.path)
    for (Subscript &subscript : step.subscripts) {
      std::optional<LinearForm> stride =
          subscript.position ? getStride(*subscript.position, dimension)
                             : std::nullopt;
      subscript = stride ? Subscript{*subscript.position + *stride, {}, {}}
                         : Subscript();
    }
  return access;
}

bool IterationSpace::isUniform(Operation *op) {
  auto nest = dyn_cast<NestOp>(op);
  if (!nest && !isa<fir::IfOp>(op))
    return false;
  return llvm::all_of(
      op->getOperands().drop_back(nest ? nest.getInits().size() : 0),
      [&](Value operand) { return variation.get(operand).isInvariant(); });
}

SmallVector<Access, 0>
IterationSpace::getSharedAccesses(SmallVectorImpl<Access> *privates) {
  SmallVector<Access, 0> accesses = analysis.getAccesses(loop);
  llvm::MapVector<Value, SmallVector<Operation *, 2>> definitions;
  for (Access &access : accesses) {
    access = describe(access);
    Value scalar = getAssignedScalar(access.op);
    if (!scalar || !access.isWrite || isDefinedIn(scalar, loop))
      continue;
    Operation *holder = access.op->getParentOp();
    // The scalars in a statement's guard are of no use after it.
    while (holder != loop &&
           (isUniform(holder) || holder->hasAttr(marks::versions)))
      holder = holder->getParentOp();
    if (holder == loop)
      definitions[scalar].push_back(access.op);
  }

  for (auto &entry : definitions) {
    Value scalar = entry.first;
    auto isDefinedFirst = [&](const Access &access) {
      return access.address == scalar &&
             isa<fir::LoadOp, fir::StoreOp, hlfir::AssignOp>(access.op) &&
             llvm::any_of(entry.second, [&](Operation *definition) {
               Operation *user =
                   definition->getBlock()->findAncestorOpInBlock(*access.op);
               return user && !user->isBeforeInBlock(definition);
             });
    };
    Access own = describe(analysis.getAccess(scalar));
    if (!llvm::all_of(accesses, [&](const Access &other) {
          return !mayOverlap(own, other) || isDefinedFirst(other);
        }))
      continue;
    if (privates)
      llvm::copy_if(accesses, std::back_inserter(*privates), isDefinedFirst);
    llvm::erase_if(accesses, isDefinedFirst);
  }
  return accesses;
}

/// The variable that `access` stays within, if its place in memory can be asked
/// for ahead of the loop.
Value IterationSpace::findWhole(const Access &access) {
  Value variable = access.address;
  if (!variable || access.root.isOptional || access.root.isVolatile ||
      !isa<fir::LoadOp, fir::StoreOp, fir::CopyOp, hlfir::AssignOp>(
          access.op) ||
      ownsStorage(hlfir::getFortranElementType(variable.getType())))
    return nullptr;
  while (!variation.get(variable).canHoist()) {
    Operation *part = variable.getDefiningOp();
    if (!isa_and_nonnull<hlfir::DesignateOp, fir::BoxAddrOp>(part))
      return nullptr;
    variable = part->getOperand(0);
  }
  if (!hlfir::isFortranVariableType(variable.getType()) ||
      Entity(variable).isMutableBox() || isAssumedSize(variable) ||
      (fir::isa_ref_type(variable.getType()) &&
       fir::hasDynamicSize(fir::unwrapRefType(variable.getType())) &&
       !variable.getDefiningOp<fir::FortranVariableOpInterface>()))
    return nullptr;
  return variation.getRepresentative(variable);
}

unsigned IterationSpace::countDimensionsAround(Operation *op) const {
  unsigned count = extents.size();
  for (NestOp nest : inner)
    if (!nest->isAncestor(op))
      count -= nest.getRank();
  return count;
}

Dependence IterationSpace::getDependence(const Access &first,
                                         const Access &second) const {
  // An inner nest has trips only if one of the two is in it, and orders them
  // only if both are.
  auto [shared, used] = std::minmax(
      {countDimensionsAround(first.op), countDimensionsAround(second.op)});
  Dependence dependence = spruce::getDependence(
      first, second, ArrayRef(extents).take_front(used), /*isOneToOne=*/false);
  dependence.tests.clear();
  if (dependence.kind == Dependence::Kind::Carried) {
    dependence.distances.truncate(shared);
    dependence.distances.resize(extents.size());
  }
  for (auto [d, distance] : llvm::enumerate(dependence.distances))
    if (d < shared && keepToStrips(first, second, d))
      distance = {0, 0, {}};
    else if ((unknownSteps & (1U << d)) && !distance.isZero())
      distance = {};
  return dependence;
}

/// How many symbols a stride multiplies, and by what constant. In a linearized
/// subscript, those of the slower indices have more.
static std::pair<unsigned, int64_t> getMagnitude(const LinearForm &form) {
  std::pair<unsigned, int64_t> most = {0, form.getConstantTerm()};
  for (auto [symbol, coefficient] : form.getTerms()) {
    unsigned degree = symbol->kind != Symbol::Kind::Product
                          ? 1
                          : getMagnitude(symbol->operands[0]).first +
                                getMagnitude(symbol->operands[1]).first;
    most = std::max(most, {degree, coefficient});
  }
  return most;
}

/// Whether `access` names another element in each iteration, given the clauses
/// that this adds to `guard`: in a subscript such as `i + n*j`, each index's
/// stride must be more than the faster indices reach.
bool IterationSpace::assumeOneToOne(const Access &access, Guard &guard) {
  Guard needed;
  unsigned covered = 0;
  for (const PathStep &step : access.path)
    for (const Subscript &subscript : step.subscripts) {
      SmallVector<std::pair<LinearForm, unsigned>, 3> strides;
      for (unsigned d : llvm::seq(extents.size())) {
        std::optional<LinearForm> stride = getStride(*subscript.position, d);
        if (!stride)
          return false;
        if (*stride != 0)
          strides.emplace_back(*stride, d);
      }
      llvm::sort(strides, [](const auto &a, const auto &b) {
        return std::pair(getMagnitude(a.first), a.second) <
               std::pair(getMagnitude(b.first), b.second);
      });
      LinearForm reach = 0;
      for (const auto &[stride, d] : strides) {
        LinearForm gap = stride - reach;
        std::optional<int64_t> known = gap.getIfConstant();
        if (known ? *known <= 0 : !gap.isSmall() || !variation.canHoist(gap))
          return false;
        if (!known)
          needed.push_back({{RuntimeTest::Kind::Positive, gap}});
        reach = reach + analysis.getSymbols().multiply(stride, extents[d] - 1);
        covered |= 1U << d;
      }
    }
  if (covered + 1 != 1U << extents.size())
    return false;
  for (const auto &clause : needed)
    if (!llvm::is_contained(guard, clause))
      guard.push_back(clause);
  return true;
}

std::optional<DependenceGraph> IterationSpace::getGraph(
    ArrayRef<Access> accesses, Assumptions *assumed,
    function_ref<bool(const Access &, const Access &)> ignores) {
  size_t writes = llvm::count_if(accesses, std::mem_fn(&Access::isWrite));
  if (writes * accesses.size() > tuning::maxAccessPairs)
    return std::nullopt;
  auto leaveToTest = [&](const Access &a, const Access &b) {
    if (!a.root.view || !b.root.view)
      return false;
    if (a.root.view == b.root.view)
      return a.hasSamePlaceAs(b) && assumeOneToOne(a, assumed->strides);
    Value first = findWhole(a), second = findWhole(b);
    if (first && second && !assumed->apart.contains({second, first}))
      assumed->apart.insert({first, second});
    return first && second;
  };
  DependenceGraph graph;
  for (const Access &write : accesses)
    for (const Access &other : accesses) {
      if (!write.isWrite || (other.isWrite && &other < &write) ||
          (ignores && ignores(write, other)))
        continue;
      Dependence dependence = getDependence(write, other);
      if (dependence.kind == Dependence::Kind::Carried &&
          !(assumed && leaveToTest(write, other)))
        graph.addInSourceOrder(std::move(dependence));
    }
  return graph;
}

std::optional<Guard>
IterationSpace::findGuard(ArrayRef<Access> accesses) const {
  DependenceGraph graph;
  for (const Access &write : accesses)
    for (const Access &other : accesses) {
      if (!write.isWrite || (other.isWrite && &other < &write))
        continue;
      Dependence dependence =
          spruce::getDependence(write, other, extents, /*isOneToOne=*/false);
      // LLVM itself tests accesses that keep their distance, or stand still.
      if (graph.add(dependence) && (unknownSteps || !other.getVariation() ||
                                    dependence.distances.back().symbolic))
        return std::nullopt;
    }
  Guard guard;
  graph.moveToGuard(guard);
  return graph.empty() ? std::optional(guard) : std::nullopt;
}
