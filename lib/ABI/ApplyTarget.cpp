//===- ApplyTarget.cpp - Give procedures the module's processor -----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#define GEN_PASS_DEF_APPLYTARGET
#include "flang/Optimizer/Dialect/Support/FIRContext.h"
#include "spruce/ABI/Passes.h"
#include "spruce/ABI/Target.h"

using namespace mlir;

namespace {
struct ApplyTarget : spruce::impl::ApplyTargetBase<ApplyTarget> {
  void runOnOperation() override {
    ModuleOp module = getOperation();
    if (llvm::Error error =
            spruce::abi::checkTarget(fir::getTargetTriple(module))) {
      emitError(module.getLoc(), llvm::toString(std::move(error)));
      return signalPassFailure();
    }

    Builder builder(module);
    NamedAttrList attributes;
    if (StringRef cpu = fir::getTargetCPU(module); !cpu.empty())
      attributes.append("target_cpu", builder.getStringAttr(cpu));
    if (StringRef cpu = fir::getTuneCPU(module); !cpu.empty())
      attributes.append("tune_cpu", builder.getStringAttr(cpu));
    if (Attribute features = fir::getTargetFeatures(module))
      attributes.append("target_features", features);

    for (auto function : module.getOps<func::FuncOp>())
      for (NamedAttribute attribute : attributes)
        if (!function->hasAttr(attribute.getName()))
          function->setAttr(attribute.getName(), attribute.getValue());
  }
};
} // namespace
