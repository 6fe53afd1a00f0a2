//===- VerifyPhase.cpp - What each phase may leave behind -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#define GEN_PASS_DEF_VERIFYPHASE
#include "mlir/IR/Verifier.h"
#include "spruce/Flang/Raise/Raisable.h"
#include "spruce/Phases/Passes.h"

using namespace mlir;
using namespace spruce;

namespace {
struct Phase {
  StringLiteral name;
  /// Whether `op` is of a kind that must be gone once the phase has run.
  bool (*removes)(Operation *op, bool isOptimized);
  /// A later phase may bring such operations back.
  bool isTemporary = false;
};
} // namespace

/// In the order of the pipeline, which docs/architecture.md describes.
static constexpr Phase phases[] = {
    {"repair", [](Operation *, bool) { return false; }},
    {"raise",
     [](Operation *op, bool isOptimized) {
       return isa<hlfir::OrderedAssignmentTreeOpInterface>(op) ||
              (isOptimized && isa<fir::DoConcurrentOp>(op)) ||
              isRaisableIntrinsic(op);
     },
     /*isTemporary=*/true},
    {"arrays",
     [](Operation *op, bool) {
       return isa<IntrinsicOp, ReduceOp, SweepOp,
                  hlfir::OrderedAssignmentTreeOpInterface>(op);
     }},
    {"buffers",
     [](Operation *op, bool) {
       return llvm::any_of(op->getResultTypes(),
                           llvm::IsaPred<hlfir::ExprType>);
     }},
    {"loops", [](Operation *op, bool) { return isa<NestOp>(op); }},
    {"fir",
     [](Operation *op, bool) {
       return isa<hlfir::hlfirDialect>(op->getDialect()) ||
              isa<omp::WorkshareOp, omp::WorkdistributeOp>(op);
     }},
    {"branches",
     [](Operation *op, bool) {
       return isa<SpruceDialect, scf::SCFDialect>(op->getDialect()) ||
              isa<fir::DoLoopOp, fir::IterWhileOp, fir::IfOp,
                  fir::DoConcurrentOp>(op);
     }},
    {"llvm", [](Operation *op, bool) {
       return !isa<LLVM::LLVMDialect, omp::OpenMPDialect>(op->getDialect()) &&
              !isa<ModuleOp>(op);
     }}};

namespace {
struct VerifyPhase : spruce::impl::VerifyPhaseBase<VerifyPhase> {
  using Base::Base;

  void runOnOperation() override {
    const Phase *last = llvm::find_if(
        phases, [&](const Phase &each) { return each.name == phase; });
    if (last == std::end(phases)) {
      getOperation().emitError("unknown phase '" + phase + "'");
      return signalPassFailure();
    }
    if (failed(verify(getOperation())))
      return signalPassFailure();
    getOperation().walk([&](Operation *op) {
      // The recipes of DO CONCURRENT lie unused until code generation.
      if (op->getParentOfType<fir::LocalitySpecifierOp>() ||
          op->getParentOfType<fir::DeclareReductionOp>())
        return;
      if (std::any_of(phases, last + 1, [&](const Phase &each) {
            return (&each == last || !each.isTemporary) &&
                   each.removes(op, optimized);
          })) {
        emitError(op->getLoc()) << "internal error: the phase '" << last->name
                                << "' has left '" << op->getName() << "'";
        signalPassFailure();
      }
    });
    markAllAnalysesPreserved();
  }
};
} // namespace
