//===- CheckGPUCode.cpp - Find or refuse what GPU code calls --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#define GEN_PASS_DEF_CHECKGPUCODE
#include "GPU.h"
#include "spruce/Flang/Conventions/RuntimeTable.h"
#include "spruce/OpenMP/Passes.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace spruce;
using namespace spruce::openmp;

/// The functions of C's library that both vendors' libraries have.
static constexpr StringLiteral vendorFunctions =
    "acos acosh asin asinh atan atan2 atanh cbrt cos cosh erf erfc exp "
    "exp10 exp2 expm1 fmod hypot j0 j1 lgamma log log10 log1p log2 pow sin "
    "sinh tan tanh tgamma y0 y1";

/// The `omp_` routines that LLVM's device runtime has, in both 19 and 22.
static constexpr StringLiteral deviceRoutines =
    "destroy_lock get_active_level get_ancestor_thread_num get_cancellation "
    "get_default_device get_device_num get_dynamic get_initial_device "
    "get_level get_max_active_levels get_max_task_priority get_max_threads "
    "get_nested get_num_devices get_num_procs get_num_teams get_num_threads "
    "get_proc_bind get_schedule get_team_num get_team_size get_thread_limit "
    "get_thread_num get_wtick get_wtime in_final in_parallel init_lock "
    "is_initial_device set_dynamic set_lock set_max_active_levels "
    "set_nested set_num_threads set_schedule unset_lock";

static bool isListed(StringRef name, StringRef list) {
  return llvm::is_contained(llvm::split(list, ' '), name);
}

bool gpu::hasMathFunction(StringRef name) {
  return isListed(name, vendorFunctions) || isListed(name, "cabs cabsf") ||
         (name.consume_back("f") && isListed(name, vendorFunctions));
}

/// Whether only the host's libraries define `callee`.
static bool needsHost(LLVM::LLVMFuncOp callee) {
  StringRef name = callee.getName();
  if (name.starts_with("llvm.") || name.starts_with("__ocml_") ||
      name.starts_with("__spruce_gpu_") || isListed(name, "cabs cabsf"))
    return false;
  if (const flang::RuntimeEntry *entry = flang::findRuntimeEntry(name))
    return !entry->has(flang::OnGPU);
  if (name.consume_front("omp_"))
    return !isListed(name, deviceRoutines);
  return callee->hasAttr(fir::FIROpsDialect::getFirRuntimeAttrName()) ||
         callee->hasAttr("llvm.readnone");
}

namespace {
class CheckGPUCode : public spruce::impl::CheckGPUCodeBase<CheckGPUCode> {
public:
  void runOnOperation() override {
    auto builder = CodeBuilder::forModule(getOperation());
    isAMD = fir::getTargetTriple(getOperation()).isAMDGCN();
    refusedLines.clear();
    for (auto function :
         llvm::to_vector(getOperation().getOps<LLVM::LLVMFuncOp>()))
      for (Operation *op : collect<Operation *>(function))
        check(builder, op);
  }

private:
  void refuse(Operation *op, const Twine &what) {
    // Give one error for each line, since a statement makes many calls.
    if (refusedLines.insert(getPlace(op->getLoc()).line).second)
      emitError(op->getLoc(), "a GPU cannot run " + what);
    signalPassFailure();
  }

  /// Replaces `op` with a call to the vendor's function for its real type.
  void callVendor(CodeBuilder &builder, Operation *op, StringRef name,
                  ValueRange operands) {
    Type type = op->getResult(0).getType();
    if (!type.isF32() && !type.isF64())
      return refuse(op, "this function on a REAL of this kind");
    std::string symbol =
        isAMD ? ("__ocml_" + name + (type.isF32() ? "_f32" : "_f64")).str()
              : ("__nv_" + name + (type.isF32() ? "f" : "")).str();
    builder.moveTo(op);
    op->getResult(0).replaceAllUsesWith(
        builder.callOpaque(symbol, operands, type));
    op->erase();
  }

  void checkCall(CodeBuilder &builder, LLVM::CallOp call) {
    auto callee = builder.symbols->lookup<LLVM::LLVMFuncOp>(
        call.getCallee().value_or(""));
    if (!callee || !callee.isExternal())
      return;
    StringRef name = callee.getName();
    const flang::RuntimeEntry *entry = flang::findRuntimeEntry(name);
    StringRef stem = name;
    if (call.getNumResults() == 1 && call.getResult().getType().isF32())
      stem.consume_back("f");
    if (entry && (entry->role == flang::Role::Stop ||
                  entry->role == flang::Role::Abort)) {
      CodeBuilder(call).make<LLVM::Trap>();
      call.erase();
    } else if (isListed(stem, vendorFunctions) && call.getNumResults() == 1) {
      callVendor(builder, call, stem, call.getArgOperands());
    } else if (entry && entry->has(flang::DoesIO)) {
      refuse(call, "input or output");
    } else if (needsHost(callee)) {
      refuse(call, "this statement: it needs '" + name +
                       "', which only the host's libraries have");
    }
  }

  void check(CodeBuilder &builder, Operation *op) {
    if (llvm::any_of(op->getResultTypes(),
                     llvm::IsaPred<Float80Type, Float128Type>))
      return refuse(op, "arithmetic on a REAL of kind 10 or 16");
    StringRef name = op->getName().getStringRef();
    if (name.consume_front("llvm.intr.") && isListed(name, vendorFunctions))
      return callVendor(builder, op, name, op->getOperands());
    llvm::TypeSwitch<Operation *>(op)
        .Case([&](LLVM::CallOp call) { checkCall(builder, call); })
        .Case([&](LLVM::FRemOp) {
          callVendor(builder, op, "fmod", op->getOperands());
        })
        .Case([&](LLVM::PowIOp power) {
          // LLVM multiplies out a constant power.
          if (!power.getPower().getDefiningOp<LLVM::ConstantOp>())
            callVendor(builder, op, isAMD ? "pown" : "powi", op->getOperands());
        })
        .Case([&](omp::SingleOp) { refuse(op, "COPYPRIVATE"); })
        .Case([&](omp::ThreadprivateOp) {
          refuse(op, "code that uses a THREADPRIVATE variable");
        })
        .Case<omp::TaskOp, omp::TaskgroupOp>(
            [&](auto) { refuse(op, "a task reduction"); })
        .Case<omp::CancelOp, omp::CancellationPointOp>(
            [&](auto) { refuse(op, "CANCEL"); })
        .Case([&](omp::CriticalOp) {
          refuse(op, "CRITICAL, unless it is NVIDIA's");
        });
  }

  bool isAMD = false;
  DenseSet<unsigned> refusedLines;
};
} // namespace
