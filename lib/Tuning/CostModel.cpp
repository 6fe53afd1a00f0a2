//===- CostModel.cpp - What code costs on the target ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "spruce/Tuning/CostModel.h"
#include "flang/Optimizer/Dialect/Support/FIRContext.h"
#include "llvm/Analysis/TargetTransformInfo.h"
#include "llvm/IR/Module.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Target/TargetMachine.h"

using namespace spruce;
using TTI = llvm::TargetTransformInfo;

const CostModel::Processor &CostModel::getProcessor() const {
  if (processor)
    return *processor;
  Processor &found = processor.emplace(Processor{});
  llvm::Triple triple = fir::getTargetTriple(module);
  std::string error;
  const llvm::Target *target =
      llvm::TargetRegistry::lookupTarget(triple, error);
  if (!target)
    return found;
  auto features = fir::getTargetFeatures(module);
  std::unique_ptr<llvm::TargetMachine> machine(target->createTargetMachine(
      triple, fir::getTargetCPU(module),
      features ? features.getFeaturesString() : "", {}, std::nullopt));

  // LLVM describes a processor only for a given function.
  llvm::LLVMContext context;
  llvm::Module holder("", context);
  TTI info = machine->getTargetTransformInfo(*llvm::Function::Create(
      llvm::FunctionType::get(llvm::Type::getVoidTy(context), false),
      llvm::Function::ExternalLinkage, "", holder));
  if (uint64_t bits = info.getRegisterBitWidth(TTI::RGK_FixedWidthVector))
    found.vectorBytes = bits / 8;
  if (unsigned count = info.getNumberOfRegisters(
          info.getRegisterClassForType(/*Vector=*/true)))
    found.registers = count;
  if (unsigned bytes = info.getCacheLineSize())
    found.lineBytes = bytes;
  if (std::optional<unsigned> bytes = info.getCacheSize(TTI::CacheLevel::L1D))
    found.cacheBytes = *bytes;
  return found;
}

int64_t CostModel::getTileSize() const {
  int64_t elements = getProcessor().cacheBytes / 4 / sizeof(double);
  return llvm::bit_floor(uint64_t(std::sqrt(elements)));
}

int64_t CostModel::getStripLength() const {
  return getProcessor().cacheBytes / 4 / sizeof(double);
}

int64_t CostModel::getCrossingLength() const {
  return getProcessor().cacheBytes / 4 / getProcessor().lineBytes;
}

double CostModel::getAccessCost(int64_t bytes, std::optional<int64_t> stride,
                                unsigned dimensions) const {
  const Processor &target = getProcessor();
  if (!stride || dimensions != 0)
    return 1 + tuning::lineCost + dimensions * tuning::dimensionCost;
  double step = std::abs(double(*stride));
  double loads = step == 1 ? double(bytes) / target.vectorBytes : 1;
  return std::min(loads, 1.0) +
         std::min(step * bytes / target.lineBytes, 1.0) * tuning::lineCost;
}

std::optional<PlanChoice> spruce::parsePlanChoice(mlir::MLIRContext *context,
                                                  llvm::StringRef name) {
  auto choice = llvm::StringSwitch<std::optional<PlanChoice>>(name)
                    .Case("cheapest", PlanChoice::Cheapest)
                    .Case("temporary", PlanChoice::Temporary)
                    .Case("window", PlanChoice::Window)
                    .Case("guard", PlanChoice::Guard)
                    .Case("reordered", PlanChoice::Reordered)
                    .Case("jammed", PlanChoice::Jammed)
                    .Case("fused", PlanChoice::Fused)
                    .Case("flipped", PlanChoice::Flipped)
                    .Default(std::nullopt);
  if (!choice)
    mlir::emitError(mlir::UnknownLoc::get(context))
        << "unknown array plan '" << name << "'";
  return choice;
}
