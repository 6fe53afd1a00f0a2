//===- Parallelism.cpp - Code that may run in parallel --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "spruce/Support/Parallelism.h"
#include "spruce/Analysis/Walks.h"
#include "spruce/Support/Environment.h"
#include "spruce/Support/Recipes.h"
#include "spruce/Tuning/Parallel.h"

using namespace mlir;
using namespace spruce;

void ParallelRequest::attachTo(ModuleOp module) const {
  module->setAttr(marks::parallelism,
                  DenseI64ArrayAttr::get(module.getContext(),
                                         {static_cast<int64_t>(place), threads,
                                          forcedWork, keepsSumsInOrder}));
}

ParallelRequest ParallelRequest::at(Operation *op) {
  for (; !isa<ModuleOp>(op); op = op->getParentOp())
    if (isConstruct(op) || isa<fir::GlobalOp>(op))
      return {};
  auto fields = op->getAttrOfType<DenseI64ArrayAttr>(marks::parallelism);
  if (!fields)
    return {};
  return {static_cast<Workplace>(fields[0]), fields[1], fields[2],
          fields[3] != 0};
}

int64_t ParallelRequest::getLeastWork() const {
  return unlessForced(place == Workplace::Device ? tuning::leastKernelWork
                                                 : tuning::leastThreadedWork,
                      forcedWork);
}

ParallelRequest spruce::getStatementRequest(Operation *op) {
  ParallelRequest request = ParallelRequest::at(op);
  if (!request || isInStrictProcedure(op))
    return {};
  for (; op; op = op->getParentOp())
    if (isa_and_nonnull<SweepOp, ReduceOp, hlfir::ElementalOp>(
            op->getParentOp()))
      return {};
  return request;
}

void spruce::tellParallel(Location loc, const Twine &text) {
  emitRemark(loc) << text << " [-Rpass=spruce-parallel]";
}

void spruce::tellSerial(Location loc, const Twine &reason) {
  emitRemark(loc) << "runs on one thread: " << reason
                  << " [-Rpass-missed=spruce-parallel]";
}

int64_t spruce::getOwnWork(Operation *op) {
  if (isa<arith::DivFOp, math::SqrtOp, fir::DivcOp>(op))
    return tuning::divisionWork;
  // MAX and MIN of reals are instructions.
  if (auto call = dyn_cast<fir::CallOp>(op);
      call && call.getCallee() &&
      call.getCallee()->getLeafReference().strref().contains("imumnum.f"))
    return 1;
  if (isa<fir::CallOp, fir::DispatchOp, math::ExpOp, math::LogOp, math::Log10Op,
          math::SinOp, math::CosOp, math::TanOp, math::TanhOp, math::AtanOp,
          math::Atan2Op, math::PowFOp, math::ErfOp>(op))
    return tuning::callWork;
  // A scalar variable stays in a register.
  if (isa<fir::LoadOp, fir::StoreOp, hlfir::AssignOp>(op)) {
    Value address = op->getOperands().back();
    auto element = address.getDefiningOp<hlfir::DesignateOp>();
    Type type = fir::unwrapRefType(address.getType());
    if (!element || isa<fir::BaseBoxType>(type))
      return 0;
    return fir::isa_trivial(type) ? tuning::accessWork : tuning::divisionWork;
  }
  return isa<arith::AddFOp, arith::SubFOp, arith::MulFOp, arith::CmpFOp,
             fir::AddcOp, fir::SubcOp, fir::MulcOp, YieldOp>(op);
}

/// How often the regions of `op` run each time that it does.
static int64_t estimateTrips(Operation *op) {
  auto getTrips = [](Value first, Value last, int64_t step) {
    auto from = first ? fir::getIntIfConstant(first) : 1;
    auto to = fir::getIntIfConstant(last);
    return from && to && step != 0 && llvm::isInt<32>(*from) &&
                   llvm::isInt<32>(*to)
               ? std::max<int64_t>((*to - *from) / step + 1, 0)
               : tuning::assumedTrips;
  };
  int64_t trips = 1;
  auto multiply = [&](int64_t more) {
    trips = std::min<int64_t>(trips * more, INT32_MAX);
  };
  if (auto nest = dyn_cast<NestOp>(op))
    for (auto [first, last, step] :
         llvm::zip(nest.getFirsts(), nest.getLasts(), nest.getSteps()))
      multiply(getTrips(first, last, fir::getIntIfConstant(step).value_or(0)));
  else if (auto reduce = dyn_cast<ReduceOp>(op))
    for (Value extent : reduce.getExtents())
      multiply(getTrips(nullptr, extent, 1));
  else if (isa<LoopLikeOpInterface, SweepOp, hlfir::ElementalOp>(op))
    multiply(tuning::assumedTrips);
  return trips;
}

/// Whether `region` has a loop that is made of branches, as DO WHILE is.
static bool branchesBack(Region &region) {
  DenseSet<Block *> passed;
  return llvm::any_of(region, [&](Block &block) {
    passed.insert(&block);
    return llvm::any_of(block.getSuccessors(),
                        [&](Block *next) { return passed.contains(next); });
  });
}

int64_t spruce::estimateTripWork(Operation *op) {
  int64_t total = 0;
  for (Region &region : op->getRegions()) {
    int64_t work = 0;
    for (Operation &inner : region.getOps())
      work +=
          getOwnWork(&inner) + estimateTrips(&inner) * estimateTripWork(&inner);
    if (branchesBack(region))
      work *= tuning::assumedTrips;
    total = isa<fir::IfOp>(op) ? std::max(total, work) : total + work;
  }
  return std::min<int64_t>(total, INT32_MAX);
}

Value spruce::scaleWork(CodeBuilder &builder, Value count, Value work) {
  return builder.createOrFold<arith::MulIOp>(builder.loc, count, work);
}

Values spruce::chooseIfLarge(CodeBuilder &builder, Value isLarge,
                             TypeRange types, function_ref<Values()> inParallel,
                             function_ref<Values()> inOrder) {
  if (matchPattern(isLarge, m_Zero()))
    return inOrder();
  auto branch =
      builder.make<fir::IfOp>(types, isLarge, /*withElseRegion=*/true);
  branch->setAttr(marks::ifLarge, builder.getUnitAttr());
  for (bool isFirst : {true, false}) {
    builder.setInsertionPointToStart(&branch->getRegion(!isFirst).front());
    Values results = isFirst ? inParallel() : inOrder();
    if (!types.empty())
      builder.make<fir::ResultOp>(results);
  }
  builder.setInsertionPointAfter(branch);
  return branch.getResults();
}

void spruce::whenLarge(CodeBuilder &builder, Value isLarge,
                       function_ref<void()> inParallel,
                       function_ref<void()> inOrder) {
  chooseIfLarge(
      builder, isLarge, {}, [&] { return inParallel(), Values(); },
      [&] { return inOrder(), Values(); });
}

void spruce::keepSerialForms(Operation *root) {
  for (auto branch : collect<fir::IfOp>(root)) {
    if (branch == root || !branch->hasAttr(marks::ifLarge))
      continue;
    CodeBuilder builder(branch);
    branch.replaceAllUsesWith(
        inlineRegion(builder, branch.getElseRegion(), {}));
    branch.erase();
  }
}

Span spruce::getPiece(CodeBuilder &builder, Value length, Value number,
                      Value pieces, int64_t grain) {
  Value size = builder.index(grain);
  Value grains = builder.divide(builder.add(length, grain - 1), size);
  auto getStart = [&](Value piece) {
    Value before = builder.divide(builder.multiply(piece, grains), pieces);
    return builder.min(builder.multiply(before, size), length);
  };
  Value before = getStart(number);
  return {before, builder.subtract(getStart(builder.add(number, 1)), before)};
}

Value spruce::countPieces(CodeBuilder &builder, const ParallelRequest &request,
                          Value work, Value most) {
  int64_t least =
      std::max<int64_t>(request.getLeastWork() / tuning::piecesInLeastWork, 1);
  Value count = builder.min(builder.divide(work, builder.index(least)), most);
  count = builder.min(
      count, builder.index(request.unlessForced(tuning::mostPieces, 4)));
  count = builder.toWord(builder.max(count, builder.index(1)));
  Value highestBit = builder.make<arith::ShRUIOp>(
      builder.word(INT64_MIN), builder.make<math::CountLeadingZerosOp>(count));
  return builder.toIndex(highestBit);
}

NestOp spruce::forEachPiece(CodeBuilder &builder, Value count,
                            function_ref<void(Value)> body) {
  NestOp nest =
      builder.forEach(builder.index(0), builder.add(count, -1), 1, body);
  nest.setUnordered(true);
  nest.setScheduled(true);
  nest->setAttr(marks::pieces, builder.getUnitAttr());
  return nest;
}

Value spruce::countThreads(CodeBuilder &builder,
                           const ParallelRequest &request) {
  return builder.toIndex(builder.callRoutine(
      "__spruce_threads", builder.word(request.threads), builder.getI64Type()));
}

void spruce::shareSpans(CodeBuilder &builder, Value length, Value work,
                        int64_t grain, function_ref<void(Span)> body) {
  auto atOnce = [&] { body({builder.index(0), length}); };
  Operation *here = builder.getBlock()->getParentOp();
  ParallelRequest request = getStatementRequest(here);
  if (request.place != Workplace::Threads ||
      isa<SweepOp, ReduceOp, hlfir::ElementalOp>(here))
    return atOnce();
  whenLarge(
      builder, builder.atMost(builder.index(request.getLeastWork()), work),
      [&] {
        Value pieces = countThreads(builder, request);
        forEachPiece(builder, pieces, [&](Value number) {
          body(getPiece(builder, length, number, pieces,
                        request.unlessForced(grain)));
        });
      },
      atOnce);
}
