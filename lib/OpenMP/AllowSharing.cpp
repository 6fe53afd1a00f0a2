//===- AllowSharing.cpp - Dummies that other threads may change -----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// LLVM takes NOALIAS to mean that no call changes the data, not even a barrier.
//
//===----------------------------------------------------------------------===//

#include "Support.h"
#include "spruce/OpenMP/Passes.h"

namespace spruce {
#define GEN_PASS_DEF_ALLOWSHARING
#include "spruce/OpenMP/Passes.h.inc"
} // namespace spruce

using namespace mlir;

static bool synchronizes(Operation *op) {
  // A GPU's barriers and locks are such calls by now.
  if (isa<LLVM::CallOp>(op))
    return true;
  return isa_and_present<omp::OpenMPDialect>(op->getDialect()) &&
         !isa<omp::SimdOp, omp::LoopNestOp, omp::YieldOp, omp::ThreadprivateOp>(
             op);
}

static bool isPure(fir::CallOp call) {
  using Flags = fir::FortranProcedureFlagsEnum;
  return fir::bitEnumContainsAny(call.getProcedureAttrs().value_or(Flags::none),
                                 Flags::pure);
}

namespace {
struct AllowSharing : spruce::impl::AllowSharingBase<AllowSharing> {
  void runOnOperation() override {
    SymbolTable symbols(getOperation());
    llvm::SetVector<func::FuncOp> waiting;
    DenseMap<Operation *, SmallVector<func::FuncOp>> callers;
    for (auto function : getOperation().getOps<func::FuncOp>()) {
      if (function.isExternal() &&
          !function->hasAttr(fir::FIROpsDialect::getFirRuntimeAttrName()))
        waiting.insert(function);
      function.walk([&](Operation *op) {
        auto call = dyn_cast<fir::CallOp>(op);
        if (synchronizes(op) || (call && !call.getCallee() && !isPure(call)))
          waiting.insert(function);
        else if (call && !isPure(call))
          callers[symbols.lookup(call.getCallee()->getRootReference())]
              .push_back(function);
      });
    }
    for (unsigned i = 0; i < waiting.size(); ++i) {
      func::FuncOp function = waiting[i];
      waiting.insert_range(callers[function]);
      for (unsigned n = 0;
           !function.isExternal() && n < function.getNumArguments(); ++n)
        function.removeArgAttr(n, LLVM::LLVMDialect::getNoAliasAttrName());
    }
  }
};
} // namespace
