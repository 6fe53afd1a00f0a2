//===- Variants.cpp - Choose among procedures and by device ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#define GEN_PASS_DEF_FOLDDEVICETESTS
#include "../Regions/Constructs.h"
#include "spruce/Directives/Passes.h"
#include "spruce/Flang/Conventions/Names.h"
#include "spruce/OpenMP/Requests.h"
#include "llvm/ADT/TypeSwitch.h"
#include "llvm/MC/MCSubtargetInfo.h"
#include "llvm/MC/TargetRegistry.h"

using namespace mlir;
using namespace spruce;
using namespace spruce::openmp;

/// The constructs around `op` that a selector can name, from the outermost.
static SmallVector<llvm::omp::Directive> getConstructTraits(Operation *op) {
  SmallVector<llvm::omp::Directive> around;
  while ((op = op->getParentOp())) {
    auto id =
        llvm::TypeSwitch<Operation *, llvm::omp::Directive>(op)
            .Case([](omp::TargetOp) { return llvm::omp::OMPD_target; })
            .Case([](omp::TeamsOp) { return llvm::omp::OMPD_teams; })
            .Case([](omp::ParallelOp) { return llvm::omp::OMPD_parallel; })
            .Case([](omp::WsloopOp) { return llvm::omp::OMPD_do; })
            .Case([](omp::SimdOp) { return llvm::omp::OMPD_simd; })
            .Default(llvm::omp::OMPD_unknown);
    if (id != llvm::omp::OMPD_unknown && !op->hasAttr(scopeAttribute))
      around.insert(around.begin(), id);
  }
  return around;
}

namespace {
struct Candidate {
  int64_t score;
  std::string name, traits;
};
} // namespace

/// Makes a copy of `call` for the first of `candidates` that suits the device.
/// `save` stores its result, if that is not a value.
static Values callBest(CodeBuilder &builder, fir::CallOp call, Operation *save,
                       ArrayRef<Candidate> candidates) {
  const Candidate &first = candidates.front();
  auto callFirst = [&]() -> Values {
    IRMapping mapping;
    auto copy = cast<fir::CallOp>(builder.clone(*call, mapping));
    func::FuncOp callee = builder.getNamedFunction(first.name);
    if (!callee)
      callee = builder.createFunction(builder.loc, first.name,
                                      call.getFunctionType());
    if (callee.getFunctionType() != call.getFunctionType())
      emitError(call.getLoc())
          << "the variant '" << flang::getSourceName(first.name)
          << "' does not take the arguments of its base procedure";
    else
      copy.setCalleeAttr(SymbolRefAttr::get(callee));
    if (!save)
      return copy.getResults();
    builder.clone(*save, mapping);
    return {};
  };
  if (first.traits.empty())
    return callFirst();
  Value test = builder.call(getDeviceTestName(first.traits), {},
                            builder.getType<fir::LogicalType>(4));
  return builder.choose(
      builder.toBoolean(test),
      save ? TypeRange() : TypeRange(call.getResultTypes()), callFirst,
      [&] { return callBest(builder, call, save, candidates.drop_front()); });
}

void openmp::selectVariants(ModuleOp module,
                            ArrayRef<ProcedureVariant> variants) {
  auto builder = CodeBuilder::forModule(module);
  for (fir::CallOp call : collect<fir::CallOp>(module)) {
    if (!call.getCallee())
      continue;
    StringRef base = call.getCallee()->getRootReference();
    SmallVector<Candidate> candidates;
    for (const ProcedureVariant &variant : variants) {
      if (variant.base != base)
        continue;
      Selector selector = variant.selector;
      if (auto score = selector.match(getConstructTraits(call)))
        insertByScore(candidates, {*score, variant.variant, selector.device});
    }
    if (candidates.empty())
      continue;
    candidates.push_back({0, base.str(), ""});
    auto users = call->getUsers();
    auto saves = llvm::find_if(users, llvm::IsaPred<fir::SaveResultOp>);
    Operation *save = saves == users.end() ? nullptr : *saves;
    builder.moveTo(save ? save : call);
    Values results = callBest(builder, call, save, candidates);
    if (save)
      save->erase();
    else
      call.replaceAllUsesWith(results);
    call.erase();
  }
}

/// The processor of `module`, and all the features that it has.
static std::vector<std::string> getInstructionSets(ModuleOp module) {
  llvm::Triple triple = fir::getTargetTriple(module);
  std::vector<std::string> sets = {fir::getTargetCPU(module).str()};
  std::string error;
  const llvm::Target *target =
      llvm::TargetRegistry::lookupTarget(triple, error);
  if (!target)
    return sets;
  LLVM::TargetFeaturesAttr listed = fir::getTargetFeatures(module);
  std::unique_ptr<llvm::MCSubtargetInfo> processor(
      target->createMCSubtargetInfo(triple, sets.front(),
                                    listed ? listed.getFeaturesString() : ""));
  for (const auto &feature : processor->getEnabledProcessorFeatures())
    sets.emplace_back(feature.Key);
  return sets;
}

namespace {
struct FoldDeviceTests : spruce::impl::FoldDeviceTestsBase<FoldDeviceTests> {
  void runOnOperation() override {
    ModuleOp module = getOperation();
    auto builder = CodeBuilder::forModule(module);
    Device device = getDevices().own;
    SmallVector<std::pair<Value, bool>> settled;
    for (fir::CallOp call : collect<fir::CallOp>(module)) {
      std::optional<std::string> traits =
          call.getCallee()
              ? getTestedTraits(call.getCallee()->getRootReference())
              : std::nullopt;
      if (!traits)
        continue;
      if (device.instructionSets.empty())
        device.instructionSets = getInstructionSets(module);
      builder.moveTo(call);
      bool fits = hasTraits(device, *traits);
      // In the entry block, it outlives the branches that are settled first.
      builder.setInsertionPointToStart(
          &call->getParentOfType<func::FuncOp>().front());
      Value answer = builder.boolean(fits);
      for (Operation *user : call->getUsers())
        if (isa<fir::ConvertOp>(user) &&
            user->getResult(0).getType().isInteger(1))
          user->replaceAllUsesWith(ValueRange(answer));
      settled.emplace_back(answer, fits);
      builder.moveTo(call);
      call.getResult(0).replaceAllUsesWith(
          builder.convert(call.getType(0), answer));
      call.erase();
    }
    for (auto [answer, fits] : settled)
      settleBranches(answer.getParentBlock()->getParentOp(), answer, fits);
  }
};
} // namespace
