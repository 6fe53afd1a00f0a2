//===- Regions.cpp - Code that each of several threads runs ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#define GEN_PASS_DEF_OUTLINEREGIONS
#include "Regions.h"
#include "../OpenMP/Regions/Arguments.h"
#include "mlir/Transforms/RegionUtils.h"
#include "spruce/Analysis/Walks.h"
#include "spruce/Parallel/Passes.h"
#include "spruce/Tuning/Trials.h"

using namespace mlir;
using namespace spruce;
using namespace spruce::parallel;

static constexpr StringLiteral entryPlaceholder = "__spruce_part_entry",
                               numberPlaceholder = "__spruce_part_number",
                               countPlaceholder = "__spruce_part_count";

/// On stack storage: it was there when the regions were made.
static constexpr StringLiteral seenByAllMark = "spruce.seen_by_all";

static bool calls(Operation *op, StringRef name) {
  auto call = dyn_cast_or_null<fir::CallOp>(op);
  return call && call.getCallee() &&
         call.getCallee()->getLeafReference() == name;
}

void parallel::makeRegion(CodeBuilder &builder, Value work,
                          function_ref<void(Part)> body) {
  if (!work)
    work = builder.index(tuning::surelyThreadedWork);
  builder.when(builder.callRoutine(entryPlaceholder, builder.toWord(work),
                                   builder.getI1Type()),
               [&] {
                 Value number = builder.callRoutine(numberPlaceholder, {},
                                                    builder.getIndexType());
                 body({number, builder.callRoutine(countPlaceholder, {},
                                                   builder.getIndexType())});
               });
}

bool parallel::isRegion(Operation *op) {
  return isa<fir::IfOp>(op) &&
         calls(op->getOperand(0).getDefiningOp(), entryPlaceholder);
}

void parallel::markSharedStorage(func::FuncOp procedure) {
  if (holds(procedure, isRegion))
    for (auto storage : collect<fir::AllocaOp>(procedure))
      storage->setAttr(seenByAllMark, UnitAttr::get(procedure.getContext()));
}

void parallel::waitForThreads(CodeBuilder &builder, Part part) {
  builder.callOpaque("__spruce_wait_for_threads", builder.toWord(part.count));
}

bool parallel::mayBeAbsentBox(Value value) {
  return isa<fir::BaseBoxType>(value.getType()) &&
         !isa_and_nonnull<fir::LoadOp, fir::EmboxOp, fir::ReboxOp>(
             value.getDefiningOp());
}

/// LLVM learns more from such an operation than from its result, and some of
/// the results have no form in memory.
static bool isWorthRemaking(Operation *op, bool remakesViews) {
  if (!op)
    return false;
  if (op->hasTrait<OpTrait::ConstantLike>() ||
      isa<fir::ShapeOp, fir::ShapeShiftOp, fir::ShiftOp, fir::SliceOp,
          fir::FieldIndexOp, fir::UndefOp, fir::ZeroOp, fir::AbsentOp,
          fir::DummyScopeOp>(op))
    return true;
  if (isa<fir::ConvertOp>(op) && fir::isa_trivial(op->getResult(0).getType()))
    return op->getOperand(0).getType().isIntOrIndex();
  return remakesViews && isa<fir::AddrOfOp, fir::ConvertOp, fir::EmboxOp,
                             fir::ReboxOp, fir::EmboxCharOp>(op);
}

llvm::SetVector<Value> parallel::moveInto(func::FuncOp function, Block &block,
                                          bool remakesViews) {
  Block &entry = function.front();
  entry.getOperations().splice(std::prev(entry.end()), block.getOperations(),
                               block.begin(), std::prev(block.end()));
  llvm::SetVector<Value> outsiders;
  function.walk([&](Operation *op) {
    for (Value operand : op->getOperands())
      if (!isDefinedIn(operand, function))
        outsiders.insert(operand);
  });
  OpBuilder builder = OpBuilder::atBlockBegin(&entry);
  IRMapping remade;
  llvm::SetVector<Value> left;
  std::function<void(Value)> bring = [&](Value value) {
    Operation *op = value.getDefiningOp();
    if (remade.contains(value))
      return;
    // A debugger knows the variable in its own procedure.
    if (auto declare = dyn_cast_or_null<fir::DeclareOp>(op)) {
      bring(declare.getMemref());
      remade.map(value, remade.lookupOrDefault(declare.getMemref()));
    } else if (isWorthRemaking(op, remakesViews)) {
      llvm::for_each(op->getOperands(), bring);
      builder.clone(*op, remade);
    } else {
      left.insert(value);
    }
  };
  for (Value outsider : outsiders) {
    bring(outsider);
    replaceAllUsesInRegionWith(outsider, remade.lookupOrDefault(outsider),
                               function.getBody());
  }
  return left;
}

static void outline(CodeBuilder &builder, fir::IfOp region) {
  auto procedure = region->getParentOfType<func::FuncOp>();
  builder.loc = region.getLoc();
  Type word = builder.getI64Type();
  func::FuncOp body =
      builder.enterFunction("__spruce_shared_" + procedure.getName(),
                            {builder.getAddressType(), word, word});
  for (auto call : collect<fir::CallOp>(region))
    for (auto [number, name] :
         {std::pair(1, numberPlaceholder), {2, countPlaceholder}})
      if (calls(call, name)) {
        call.replaceAllUsesWith(
            ValueRange(CodeBuilder(call).toIndex(body.getArgument(number))));
        call.erase();
        break;
      }
  llvm::SetVector<Value> outsiders =
      moveInto(body, region.getThenRegion().front(), /*remakesViews=*/true);
  // Passes put their scratch space at the start of the procedure, wherever it
  // is used. Each thread needs its own.
  builder.setInsertionPointToStart(&body.front());
  outsiders.remove_if([&](Value outsider) {
    auto scratch = outsider.getDefiningOp<fir::AllocaOp>();
    if (!scratch || scratch->hasAttr(seenByAllMark))
      return false;
    assert(scratch->getNumOperands() == 0 && "only fixed sizes are hoisted");
    replaceAllUsesInRegionWith(outsider, builder.clone(*scratch)->getResult(0),
                               body.getBody());
    return true;
  });

  builder.setInsertionPoint(region);
  openmp::ArgumentBlock block(builder);
  for (Value outsider : outsiders)
    block.add({outsider, /*isCopied=*/false, mayBeAbsentBox(outsider)});
  Value words = builder.createTemporary(builder.loc, block.getStorageType());
  for (const openmp::Argument &argument : block.getArguments())
    block.write(words, argument);
  Operation *entry = region.getCondition().getDefiningOp();
  builder.callOpaque("__spruce_share",
                     {builder.addressOf(body), builder.toAddress(words),
                      builder.word(ParallelRequest::at(procedure).threads),
                      entry->getOperand(0)});
  builder.setInsertionPointToStart(&body.front());
  for (const openmp::Argument &argument : block.getArguments())
    replaceAllUsesInRegionWith(argument.value,
                               block.read(body.getArgument(0), argument),
                               body.getBody());
  region.erase();
  if (entry->use_empty())
    entry->erase();
}

namespace {
struct OutlineRegions : spruce::impl::OutlineRegionsBase<OutlineRegions> {
  void runOnOperation() override {
    auto builder = CodeBuilder::forModule(getOperation());
    for (auto branch : collect<fir::IfOp>(getOperation()))
      if (isRegion(branch))
        outline(builder, branch);
    for (auto storage : collect<fir::AllocaOp>(getOperation()))
      storage->removeAttr(seenByAllMark);
  }
};
} // namespace
