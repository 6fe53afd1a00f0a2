//===- RaiseWhere.cpp - WHERE and vector subscripts as sweeps -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// One array of branch numbers stands for all the masks of a construct. Branches
// are numbered in source order, so a branch and those nested in it take up an
// interval. If the sweeps then share a loop, that array becomes a scalar.
//
//===----------------------------------------------------------------------===//

#define GEN_PASS_DEF_RAISEWHERE
#include "spruce/Flang/Passes.h"
#include "spruce/Flang/Repairs/Leaves.h"
#include "spruce/Support/Elementals.h"

using namespace mlir;
using namespace spruce;

/// Only the elements that the mask selects may be computed, so the elemental
/// operations at the top of a leaf must all be inlined.
static bool canMask(Region &leaf, const ModuleFacts &facts) {
  return llvm::all_of(leaf.getOps<hlfir::ElementalOp>(), [&](auto elemental) {
    return facts.isPlainAssignment(elemental.getType(), elemental.getType()) &&
           llvm::all_of(elemental->getUsers(), [&](Operation *user) {
             auto apply = dyn_cast<hlfir::ApplyOp>(user);
             if (!apply)
               return ignoresElements(user) || isa<hlfir::YieldOp>(user);
             return apply->getParentRegion() != &leaf && canInlineAt(apply) &&
                    !apply->getParentOfType<hlfir::ExactlyOnceOp>();
           });
  });
}

/// Lowering gives a WHERE or ELSEWHERE the place of the statement before it,
/// but gives its mask the right one.
static Location getStatementLoc(Operation *op) {
  return op->getRegion(0).front().back().getLoc();
}

static bool canExpand(hlfir::WhereOp where, const ModuleFacts &facts) {
  WalkResult walk =
      where.walk([&](hlfir::OrderedAssignmentTreeOpInterface node) {
        auto assign = dyn_cast<hlfir::RegionAssignOp>(*node);
        SmallVector<Region *> leaves;
        node.getLeafRegions(leaves);
        bool isSimple =
            (!assign || isPlain(assign, facts)) &&
            llvm::all_of(leaves, [&](Region *leaf) {
              // The outermost mask is computed for every element.
              return leaf == &where.getMaskRegion() || canMask(*leaf, facts);
            });
        return isSimple ? WalkResult::advance() : WalkResult::interrupt();
      });
  return !walk.wasInterrupted();
}

namespace {
class WhereExpander {
public:
  explicit WhereExpander(Operation *root)
      : root(root), following(std::next(root->getIterator())), builder(root) {}

  void run();

private:
  /// The numbers of a branch and of those nested in it.
  struct Interval {
    int64_t first, last;
  };

  void hoist(Region &leaf);
  void deferCleanup(Region &cleanup);
  void finishStatement();
  Entity hoistValue(Region &leaf);
  void expandAssignment(hlfir::RegionAssignOp assign,
                        std::optional<Interval> within);
  void expandMask(Region &mask, std::optional<Interval> within, int64_t ifTrue,
                  int64_t ifFalse);
  void expandWhere(hlfir::WhereOp where, std::optional<Interval> within);
  void expandBranch(Block &body, int64_t number);
  SweepOp makeSweep(std::optional<Interval> within, Value length,
                    CodeBuilder::ElementFunction value,
                    CodeBuilder::ElementFunction address);
  Value branchNumber(int64_t number) {
    return builder.integer(numberType, number);
  }

  Operation *root;
  /// The clean-ups of the current statement wait between `root` and this.
  Block::iterator following;
  CodeBuilder builder;
  Values extents;
  Type numberType;
  std::optional<Entity> branches;
  int64_t lastNumber = 0;
  /// The elemental operations of the sweep that is being built.
  SmallVector<hlfir::ElementalOp> elementals;
};
} // namespace

/// Puts clean-ups after the construct, last first.
void WhereExpander::deferCleanup(Region &cleanup) {
  if (!cleanup.empty())
    root->getBlock()->getOperations().splice(
        std::next(root->getIterator()), cleanup.front().getOperations(),
        cleanup.front().begin(), std::prev(cleanup.front().end()));
}

/// Frees what the statement's operands hold. Scalars hold next to nothing, and
/// wait for the end of the construct, where they do not block fusion.
void WhereExpander::finishStatement() {
  auto cleanups = llvm::make_range(std::next(root->getIterator()), following);
  if (llvm::all_of(cleanups, [](Operation &op) {
        auto end = dyn_cast<hlfir::EndAssociateOp>(op);
        return end &&
               fir::isa_trivial(fir::unwrapRefType(end.getVar().getType()));
      })) {
    following = std::next(root->getIterator());
    return;
  }
  for (Operation &op : llvm::make_early_inc_range(cleanups))
    op.moveBefore(root);
}

void WhereExpander::hoist(Region &leaf) {
  for (Operation &op :
       llvm::make_early_inc_range(leaf.front().without_terminator())) {
    if (auto once = dyn_cast<hlfir::ExactlyOnceOp>(op)) {
      size_t masked = elementals.size();
      once.replaceAllUsesWith(hoistValue(once.getBody()));
      elementals.truncate(masked);
      continue;
    }
    if (auto elemental = dyn_cast<hlfir::ElementalOp>(op))
      elementals.push_back(elemental);
    op.moveBefore(root);
  }
}

Entity WhereExpander::hoistValue(Region &leaf) {
  hoist(leaf);
  auto yield = cast<hlfir::YieldOp>(leaf.front().back());
  Entity result(yield.getEntity());
  deferCleanup(yield.getCleanup());
  yield.erase();
  return result;
}

SweepOp WhereExpander::makeSweep(std::optional<Interval> within, Value length,
                                 CodeBuilder::ElementFunction value,
                                 CodeBuilder::ElementFunction address) {
  auto isSelected = [&](ValueRange at) {
    Value number = builder.valueOf(*branches, at);
    if (within->first == within->last)
      return builder.equal(number, branchNumber(within->first));
    Value isPastFirst = builder.atMost(branchNumber(within->first), number);
    return builder.both(isPastFirst,
                        builder.atMost(number, branchNumber(within->last)));
  };
  SweepOp sweep = builder.makeSweep(
      extents, length, value, address,
      within ? CodeBuilder::ElementFunction(isSelected) : nullptr);
  if (within) {
    for (hlfir::ElementalOp elemental : elementals) {
      if (elemental.isOrdered())
        sweep.setOrdered(true);
      inlineElemental(elemental);
    }
  }
  elementals.clear();
  finishStatement();
  return sweep;
}

void WhereExpander::expandAssignment(hlfir::RegionAssignOp assign,
                                     std::optional<Interval> within) {
  builder.loc = assign.getLoc();
  Entity rhs = hoistValue(assign.getRhsRegion());
  if (rhs.isScalar() && !within)
    rhs = builder.valueOf(rhs);
  auto value = [&](ValueRange at) -> Value { return builder.valueOf(rhs, at); };

  Region &lhs = assign.getLhsRegion();
  auto scattered = dyn_cast<hlfir::ElementalAddrOp>(lhs.front().back());
  if (!scattered) {
    Entity variable = hoistValue(lhs);
    makeSweep(within, builder.lengthOf(variable), value,
              [&](ValueRange at) -> Value {
                return builder.elementOf(variable, at);
              });
    return;
  }

  hoist(lhs);
  deferCleanup(scattered.getCleanup());
  if (!within)
    extents =
        hlfir::getIndexExtents(builder.loc, builder, scattered.getShape());
  Value length = scattered.getTypeparams().empty()
                     ? nullptr
                     : builder.toIndex(scattered.getTypeparams().front());
  makeSweep(within, length, value, [&](ValueRange at) {
    IRMapping mapping;
    mapping.map(scattered.getIndices(), at);
    for (Operation &op : scattered.getBody().front().without_terminator())
      builder.clone(op, mapping);
    Value element = mapping.lookupOrDefault(scattered.getElementEntity());
    scattered.erase();
    return element;
  });
}

void WhereExpander::expandMask(Region &mask, std::optional<Interval> within,
                               int64_t ifTrue, int64_t ifFalse) {
  builder.loc = getStatementLoc(mask.getParentOp());
  Entity condition = hoistValue(mask);
  if (!within) {
    extents = builder.extentsOf(condition);
    branches =
        builder.makeTemporary(numberType, extents, nullptr, storedMaskReason);
  }
  makeSweep(
      within, nullptr,
      [&](ValueRange at) {
        Value holds = builder.toBoolean(builder.elementOf(condition, at));
        return builder.select(holds, branchNumber(ifTrue),
                              branchNumber(ifFalse));
      },
      [&](ValueRange at) -> Value { return builder.elementOf(*branches, at); })
      .setFresh(!within);
}

/// How many numbers the constructs nested in a branch take.
static int64_t countNested(Block &body) {
  int64_t count = 0;
  for (auto where : body.getOps<hlfir::WhereOp>())
    where.walk([&](Operation *op) {
      count += 2 * isa<hlfir::WhereOp, hlfir::ElseWhereOp>(op);
    });
  return count;
}

void WhereExpander::expandBranch(Block &body, int64_t number) {
  lastNumber = number;
  for (Operation &op : body) {
    if (auto assign = dyn_cast<hlfir::RegionAssignOp>(op))
      expandAssignment(assign, Interval{number, lastNumber});
    else if (auto nested = dyn_cast<hlfir::WhereOp>(op))
      expandWhere(nested, Interval{number, lastNumber});
  }
}

void WhereExpander::expandWhere(hlfir::WhereOp where,
                                std::optional<Interval> within) {
  for (Operation *clause = where; clause;) {
    Region &mask = clause->getRegion(0);
    Block &body = clause->getRegion(1).front();
    if (mask.empty())
      return expandBranch(body, within->first);
    int64_t taken = lastNumber + 1, pending = taken + countNested(body) + 1;
    expandMask(mask, within, taken, pending);
    expandBranch(body, taken);
    lastNumber = pending;
    within = {pending, pending};
    clause = body.empty() ? nullptr : dyn_cast<hlfir::ElseWhereOp>(body.back());
  }
}

void WhereExpander::run() {
  if (auto assign = dyn_cast<hlfir::RegionAssignOp>(root)) {
    expandAssignment(assign, std::nullopt);
  } else {
    size_t clauses = collect<hlfir::WhereOp, hlfir::ElseWhereOp>(root).size();
    numberType = builder.getIntegerType(2 * clauses < INT8_MAX ? 8 : 32);
    expandWhere(cast<hlfir::WhereOp>(root), std::nullopt);
    builder.release(*branches);
  }
  root->erase();
}

namespace {
struct RaiseWhere : spruce::impl::RaiseWhereBase<RaiseWhere> {
  void runOnOperation() override {
    const auto &facts = getAnalysis<ModuleFacts>();
    auto roots = collect<hlfir::WhereOp, hlfir::RegionAssignOp>(getOperation());
    llvm::erase_if(roots, [](Operation *op) {
      return isa<hlfir::OrderedAssignmentTreeOpInterface>(op->getParentOp());
    });
    for (Operation *root : roots) {
      auto assign = dyn_cast<hlfir::RegionAssignOp>(root);
      if (assign ? isPlain(assign, facts) &&
                       isa<hlfir::ElementalAddrOp>(
                           assign.getLhsRegion().front().back())
                 : canExpand(cast<hlfir::WhereOp>(root), facts))
        WhereExpander(root).run();
      else
        tellMissed(getStatementLoc(root),
                   "left to the general lowering: it is not an "
                   "intrinsic assignment of plain data");
    }
  }
};
} // namespace
