//===- ReportReallocations.cpp - Warn of assignments that may reallocate --===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#define GEN_PASS_DEF_REPORTREALLOCATIONS
#include "flang/Optimizer/Builder/HLFIRTools.h"
#include "spruce/Arrays/Passes.h"

using namespace mlir;
using namespace spruce;

namespace {
struct ReportReallocations
    : spruce::impl::ReportReallocationsBase<ReportReallocations> {
  using Base::Base;

  void runOnOperation() override {
    for (auto assign : collect<hlfir::AssignOp>(getOperation())) {
      hlfir::Entity lhs(assign.getLhs()), rhs(assign.getRhs());
      if (!assign.isAllocatableAssignment() || assign.isTemporaryLHS() ||
          lhs.getRank() != rhs.getRank())
        continue;
      bool isPlainArray = lhs.isArray() && !lhs.isPolymorphic() &&
                          !isa<fir::RecordType>(lhs.getFortranElementType());
      if (!isPlainArray && !all)
        continue;
      (asErrors ? emitError(assign.getLoc()) : emitWarning(assign.getLoc()))
          << "this assignment may reallocate its left side [-Wrealloc-lhs"
          << (isPlainArray ? "]" : "-all]");
      if (asErrors)
        signalPassFailure();
    }
    markAllAnalysesPreserved();
  }
};
} // namespace
