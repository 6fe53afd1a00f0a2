//===- Simplify.cpp - Keep a body's scalars in values ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Simplify.h"
#include "mlir/Transforms/GreedyPatternRewriteDriver.h"
#include "spruce/Analysis/Values.h"
#include "spruce/Analysis/Walks.h"
#include "spruce/Arrays/ReuseLoads.h"
#include "spruce/Support/CodeBuilder.h"
#include "spruce/Support/Environment.h"

using namespace mlir;
using namespace spruce;

static Value stripDeclarations(Value address) {
  while (auto declare = address.getDefiningOp<hlfir::DeclareOp>())
    address = declare.getMemref();
  return address;
}

namespace {
class ScalarForwarder {
public:
  explicit ScalarForwarder(func::FuncOp body);
  void run();

private:
  /// By their storage, the values that variables hold.
  using Known = llvm::SmallDenseMap<Value, Value, 8>;
  void visit(Block &block, Known known);
  void shortenLife(fir::AllocaOp variable, ArrayRef<Operation *> accesses);

  func::FuncOp body;
  /// For the storage of each local scalar that has no other name, its accesses.
  llvm::MapVector<Value, SmallVector<Operation *>> scalars;
};
} // namespace

ScalarForwarder::ScalarForwarder(func::FuncOp body) : body(body) {
  bool isStrict = isInStrictProcedure(body);
  for (auto storage : collect<fir::AllocaOp>(body)) {
    Type type = storage.getInType();
    // Arithmetic on constants would be folded, and raise no flags.
    if (fir::isa_trivial(type) && isPromotable(storage) &&
        !(isStrict && isa<FloatType, ComplexType>(type)))
      scalars[storage];
  }
}

void ScalarForwarder::visit(Block &block, Known known) {
  for (Operation &op : llvm::make_early_inc_range(block)) {
    if (isa<fir::LoadOp, fir::StoreOp, hlfir::AssignOp>(op)) {
      Value storage = stripDeclarations(op.getOperands().back());
      if (!scalars.contains(storage))
        continue;
      if (!isa<fir::LoadOp>(op)) {
        CodeBuilder builder(&op);
        known[storage] = builder.convert(fir::unwrapRefType(storage.getType()),
                                         builder.valueOf(op.getOperand(0)));
      } else if (auto [entry, isNew] =
                     known.try_emplace(storage, op.getResult(0));
                 !isNew) {
        op.replaceAllUsesWith(ValueRange(entry->second));
        op.erase();
        continue;
      }
      scalars[storage].push_back(&op);
    } else if (op.getNumRegions() != 0) {
      Known before = known;
      for (Operation *store : collect<fir::StoreOp, hlfir::AssignOp>(&op))
        known.erase(stripDeclarations(store->getOperand(1)));
      for (Region &region : op.getRegions())
        for (Block &inner : region)
          visit(inner, isa<fir::IfOp>(op) ? before : known);
    }
  }
}

/// Analyses take what a loop declares to be private to each of its trips.
void ScalarForwarder::shortenLife(fir::AllocaOp variable,
                                  ArrayRef<Operation *> accesses) {
  if (llvm::none_of(accesses, llvm::IsaPred<fir::LoadOp>)) {
    for (Operation *store : accesses)
      store->erase();
    return;
  }
  Operation *first = accesses.front();
  if (isa<fir::LoadOp>(first) || !llvm::all_of(accesses, [&](Operation *other) {
        return first->getBlock()->findAncestorOpInBlock(*other);
      }))
    return;
  SmallVector<Operation *> names = {variable};
  for (size_t next = 0; next < names.size(); ++next) {
    names[next]->moveBefore(first);
    llvm::copy_if(names[next]->getUsers(), std::back_inserter(names),
                  llvm::IsaPred<hlfir::DeclareOp>);
  }
}

void ScalarForwarder::run() {
  visit(body.front(), Known());
  for (auto &[storage, accesses] : scalars)
    shortenLife(storage.getDefiningOp<fir::AllocaOp>(), accesses);
}

LogicalResult spruce::foldBranch(fir::IfOp branch, RewriterBase &rewriter) {
  APInt condition;
  if (!matchPattern(branch.getCondition(), m_ConstantInt(&condition)))
    return failure();
  Region &taken = branch->getRegion(condition.isZero());
  Values results;
  if (!taken.empty()) {
    Operation *end = taken.front().getTerminator();
    results = end->getOperands();
    rewriter.eraseOp(end);
    rewriter.inlineBlockBefore(&taken.front(), branch);
  }
  rewriter.replaceOp(branch, results);
  return success();
}

static LogicalResult eraseIfInactive(CheckOp check, PatternRewriter &rewriter) {
  if (!matchPattern(check.getActive(), m_Zero()))
    return failure();
  rewriter.eraseOp(check);
  return success();
}

template <typename Op>
static LogicalResult eraseIfUnused(Op op, PatternRewriter &rewriter) {
  if (!op->use_empty())
    return failure();
  rewriter.eraseOp(op);
  return success();
}

void spruce::simplifyBody(func::FuncOp body, const ModuleFacts &facts) {
  RewritePatternSet list(body.getContext());
  list.add(+[](fir::IfOp branch, PatternRewriter &rewriter) {
    return foldBranch(branch, rewriter);
  });
  list.add(eraseIfInactive);
  list.add(eraseIfUnused<hlfir::DeclareOp>);
  list.add(eraseIfUnused<fir::AllocaOp>);
  fir::ConvertOp::getCanonicalizationPatterns(list, body.getContext());
  FrozenRewritePatternSet patterns(std::move(list));
  auto fold = [&] {
    (void)applyPatternsGreedily(
        body, patterns,
        GreedyRewriteConfig().setRegionSimplificationLevel(
            GreedySimplifyRegionLevel::Disabled));
  };
  fold();
  ScalarForwarder(body).run();
  reuseLoads(body, facts);
  fold();
}
