//===- EmitNests.cpp - From spruce.nest to loops --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#define GEN_PASS_DEF_EMITNESTS
#include "flang/Optimizer/Builder/Complex.h"
#include "spruce/Loops/Passes.h"
#include "spruce/Support/Recipes.h"

using namespace mlir;
using namespace spruce;

namespace {
class NestEmitter {
public:
  explicit NestEmitter(NestOp nest)
      : nest(nest), builder(nest), firsts(nest.getFirsts()),
        lasts(nest.getLasts()) {}

  void run();

private:
  void enterTiles(ArrayRef<int64_t> sizes);
  Values emitLoops(unsigned depth, ValueRange state);

  NestOp nest;
  CodeBuilder builder;
  Values firsts, lasts, indices;
  fir::DoLoopOp outermost, innermost;
};
} // namespace

/// Loads and stores complex numbers by parts, and returns the stores that then
/// stand for `statements`. LLVM would split them too, and drop their groups.
static SmallVector<fir::StoreOp>
splitComplex(fir::DoLoopOp loop, ArrayRef<fir::StoreOp> statements) {
  auto isComplex = [](Value address) {
    return isa<ComplexType>(fir::unwrapRefType(address.getType())) &&
           address.getDefiningOp<hlfir::DesignateOp>() &&
           !fir::isa_volatile_type(address.getType());
  };
  auto getPart = [](CodeBuilder &builder, Value address, bool isImaginary) {
    auto type = cast<ComplexType>(fir::unwrapRefType(address.getType()));
    return builder.make<hlfir::DesignateOp>(
        builder.getRefType(type.getElementType()), address, /*component=*/"",
        /*component_shape=*/Value(), hlfir::DesignateOp::Subscripts(),
        /*substring=*/ValueRange(), isImaginary);
  };
  for (auto load : collect<fir::LoadOp>(loop)) {
    if (!isComplex(load.getMemref()) || load.getAccessGroups())
      continue;
    CodeBuilder builder(load);
    Value real = builder.load(getPart(builder, load.getMemref(), false));
    Value imaginary = builder.load(getPart(builder, load.getMemref(), true));
    load.replaceAllUsesWith(
        fir::factory::Complex(builder, builder.loc)
            .createComplex(load.getType(), real, imaginary));
    load.erase();
  }
  SmallVector<fir::StoreOp> stores;
  for (fir::StoreOp store : statements) {
    if (!isComplex(store.getMemref()) || store.getAccessGroups()) {
      stores.push_back(store);
      continue;
    }
    CodeBuilder builder(store);
    for (bool isImaginary : {false, true}) {
      Value part = fir::factory::Complex(builder, builder.loc)
                       .extractComplexPart(store.getValue(), isImaginary);
      stores.push_back(builder.make<fir::StoreOp>(
          part, getPart(builder, store.getMemref(), isImaginary)));
    }
    store.erase();
  }
  return stores;
}

/// Spares LLVM's vectorizer its own overlap tests. A store that is left out
/// here, such as one to scratch space, voids the promise.
static void promiseIndependence(fir::DoLoopOp loop,
                                ArrayRef<fir::StoreOp> statements) {
  MLIRContext *context = loop.getContext();
  auto group = LLVM::AccessGroupAttr::get(context);
  auto join = [&](auto access) {
    SmallVector<Attribute> groups = {group};
    if (ArrayAttr others = access.getAccessGroupsAttr())
      llvm::append_range(groups, others);
    access.setAccessGroupsAttr(ArrayAttr::get(context, groups));
  };
  llvm::for_each(statements, join);
  for (auto load : collect<fir::LoadOp>(loop))
    if (fir::isa_trivial(load.getType()))
      join(load);

  LLVM::LoopAnnotationAttr hints = loop.getLoopAnnotationAttr();
  if (!hints)
    hints = LLVM::LoopAnnotationAttr::get(context, {}, {}, {}, {}, {}, {}, {},
                                          {}, {}, {}, {}, {}, {}, {}, {});
  auto parallel = llvm::to_vector(hints.getParallelAccesses());
  parallel.push_back(group);
  loop.setLoopAnnotationAttr(LLVM::LoopAnnotationAttr::get(
      context, hints.getDisableNonforced(), hints.getVectorize(),
      hints.getInterleave(), hints.getUnroll(), hints.getUnrollAndJam(),
      hints.getLicm(), hints.getDistribute(), hints.getPipeline(),
      hints.getPeeled(), hints.getUnswitch(), hints.getMustProgress(),
      hints.getIsVectorized(), hints.getStartLoc(), hints.getEndLoc(),
      parallel));
}

/// Makes the loops over tiles, and narrows the bounds to those of one tile.
void NestEmitter::enterTiles(ArrayRef<int64_t> sizes) {
  if (sizes.empty())
    return;
  Value isShort =
      builder.less(builder.subtract(lasts.back(), firsts.back()),
                   builder.index(tuning::mostUncutTiles * sizes.back()));
  for (auto [side, first, last] : llvm::zip(sizes, firsts, lasts)) {
    if (side == 0)
      continue;
    Value size =
        builder.select(isShort, builder.index(tuning::mostUncutTiles * side),
                       builder.index(side));
    auto loop = builder.make<fir::DoLoopOp>(first, last, size);
    outermost = outermost ? outermost : loop;
    builder.setInsertionPointToStart(loop.getBody());
    first = loop.getInductionVar();
    last = builder.min(builder.add(first, builder.add(size, -1)), last);
  }
}

/// A loop carries an index of another type beside its own. LLVM then knows that
/// the index does not wrap, which it would not of a truncated one.
Values NestEmitter::emitLoops(unsigned depth, ValueRange state) {
  if (depth == nest.getRank()) {
    llvm::append_range(indices, state);
    return inlineRegion(builder, nest.getRegion(), indices);
  }
  Type type = nest.getIndices()[depth].getType();
  Value step = nest.getSteps()[depth];
  Values inits = state;
  if (!type.isIndex())
    inits.push_back(builder.convert(type, firsts[depth]));
  auto loop = builder.make<fir::DoLoopOp>(firsts[depth], lasts[depth], step,
                                          nest.getUnordered(),
                                          /*finalCountValue=*/false, inits);
  outermost = outermost ? outermost : loop;
  innermost = loop;

  builder.setInsertionPointToStart(loop.getBody());
  Value index =
      type.isIndex() ? loop.getInductionVar() : loop.getRegionIterArgs().back();
  indices.push_back(index);
  Values next =
      emitLoops(depth + 1, loop.getRegionIterArgs().take_front(state.size()));
  if (!type.isIndex())
    next.push_back(builder.make<arith::AddIOp>(
        index, builder.convert(type, step), arith::IntegerOverflowFlags::nsw));
  if (!inits.empty())
    builder.make<fir::ResultOp>(next);
  builder.setInsertionPointAfter(loop);
  return loop.getResults().take_front(state.size());
}

void NestEmitter::run() {
  // Inner nests have taken their own marks off.
  auto statements = collect<fir::StoreOp>(nest);
  llvm::erase_if(statements, [](fir::StoreOp store) {
    return !store->removeAttr(marks::statement);
  });
  enterTiles(nest.getTiles().value_or(ArrayRef<int64_t>()));
  nest.replaceAllUsesWith(emitLoops(0, nest.getInits()));
  innermost.setLoopAnnotationAttr(nest.getAnnotationAttr());
  if (nest->hasAttr(marks::cold))
    markCold(outermost);
  else if (nest.getVector() && !statements.empty())
    promiseIndependence(innermost, splitComplex(innermost, statements));
  nest.erase();
}

namespace {
struct EmitNests : spruce::impl::EmitNestsBase<EmitNests> {
  void runOnOperation() override {
    for (auto nest : collect<NestOp>(getOperation()))
      NestEmitter(nest).run();
  }
};
} // namespace
