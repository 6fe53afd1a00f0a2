//===- CheckGPUCode.cpp - Find or refuse what GPU code calls --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "GPU.h"
#include "flang/Optimizer/Dialect/Support/FIRContext.h"
#include "spruce/OpenMP/Passes.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/ADT/TypeSwitch.h"

namespace spruce {
#define GEN_PASS_DEF_CHECKGPUCODE
#include "spruce/OpenMP/Passes.h.inc"
} // namespace spruce

using namespace mlir;
using namespace spruce::openmp;

/// The functions of C's library that both vendors' libraries have.
static bool isVendorFunction(StringRef name) {
  static const llvm::StringSet<> names = {
      "acos", "acosh", "asin",   "asinh", "atan", "atan2", "atanh",
      "cbrt", "cos",   "cosh",   "erf",   "erfc", "exp",   "exp10",
      "exp2", "expm1", "fmod",   "hypot", "j0",   "j1",    "lgamma",
      "log",  "log10", "log1p",  "log2",  "pow",  "sin",   "sinh",
      "tan",  "tanh",  "tgamma", "y0",    "y1"};
  return names.contains(name);
}

/// What LLVM's device runtime has, in both 19 and 22, or runtime/gpu.
static bool isOnDevice(StringRef name) {
  static const llvm::StringSet<> names = {"_FortranACharacterCompareScalar1",
                                          "_FortranAModReal4",
                                          "_FortranAModReal8",
                                          "_FortranAModuloReal4",
                                          "_FortranAModuloReal8",
                                          "cabs",
                                          "cabsf",
                                          "omp_destroy_lock",
                                          "omp_get_active_level",
                                          "omp_get_ancestor_thread_num",
                                          "omp_get_cancellation",
                                          "omp_get_default_device",
                                          "omp_get_device_num",
                                          "omp_get_dynamic",
                                          "omp_get_initial_device",
                                          "omp_get_level",
                                          "omp_get_max_active_levels",
                                          "omp_get_max_task_priority",
                                          "omp_get_max_threads",
                                          "omp_get_nested",
                                          "omp_get_num_devices",
                                          "omp_get_num_procs",
                                          "omp_get_num_teams",
                                          "omp_get_num_threads",
                                          "omp_get_proc_bind",
                                          "omp_get_schedule",
                                          "omp_get_team_num",
                                          "omp_get_team_size",
                                          "omp_get_thread_limit",
                                          "omp_get_thread_num",
                                          "omp_get_wtick",
                                          "omp_get_wtime",
                                          "omp_in_final",
                                          "omp_in_parallel",
                                          "omp_init_lock",
                                          "omp_is_initial_device",
                                          "omp_set_dynamic",
                                          "omp_set_lock",
                                          "omp_set_max_active_levels",
                                          "omp_set_nested",
                                          "omp_set_num_threads",
                                          "omp_set_schedule",
                                          "omp_unset_lock"};
  return names.contains(name) || name.starts_with("llvm.");
}

static bool endsProgram(StringRef name) {
  return llvm::is_contained({"_FortranAStopStatement",
                             "_FortranAStopStatementText",
                             "_FortranAReportFatalUserError", "_FortranAAbort"},
                            name);
}

namespace {
class CheckGPUCode : public spruce::impl::CheckGPUCodeBase<CheckGPUCode> {
public:
  void runOnOperation() override {
    SymbolTable table(getOperation());
    symbols = &table;
    isAMD = fir::getTargetTriple(getOperation()).isAMDGCN();
    refusedLines.clear();
    for (auto function :
         llvm::to_vector(getOperation().getOps<LLVM::LLVMFuncOp>()))
      for (Operation *op : collect<Operation *>(function))
        check(op);
  }

private:
  void refuse(Operation *op, const Twine &what) {
    // One statement makes many calls.
    if (refusedLines.insert(getLine(op->getLoc())).second)
      emitError(op->getLoc(), "a GPU cannot run " + what);
    signalPassFailure();
  }

  /// Replaces `op` with a call to the vendor's function for its real type.
  void callVendor(Operation *op, StringRef name, ValueRange operands) {
    Type type = op->getResult(0).getType();
    if (!type.isF32() && !type.isF64())
      return refuse(op, "this function on a REAL of this kind");
    std::string symbol =
        isAMD ? ("__ocml_" + name + (type.isF32() ? "_f32" : "_f64")).str()
              : ("__nv_" + name + (type.isF32() ? "f" : "")).str();
    OpBuilder builder(op);
    op->replaceAllUsesWith(gpu::callRoutine(builder, *symbols, op->getLoc(),
                                            symbol, operands, type));
    op->erase();
  }

  void checkCall(LLVM::CallOp call) {
    auto callee =
        symbols->lookup<LLVM::LLVMFuncOp>(call.getCallee().value_or(""));
    if (!callee || !callee.isExternal())
      return;
    StringRef name = callee.getName();
    bool isLibrary =
        callee->hasAttr(fir::FIROpsDialect::getFirRuntimeAttrName()) ||
        callee->hasAttr("llvm.readnone") || name.starts_with("_FortranA");
    StringRef stem = name;
    if (call.getNumResults() == 1 && call.getResult().getType().isF32())
      stem.consume_back("f");
    if (endsProgram(name)) {
      OpBuilder builder(call);
      LLVM::Trap::create(builder, call.getLoc());
      call.erase();
    } else if (isVendorFunction(stem) && call.getNumResults() == 1) {
      callVendor(call, stem, call.getArgOperands());
    } else if (name.starts_with("_FortranAio")) {
      refuse(call, "input or output");
    } else if ((isLibrary || name.starts_with("omp_")) && !isOnDevice(name) &&
               !name.starts_with("__ocml_") &&
               !name.starts_with("__spruce_gpu_")) {
      refuse(call, "this statement: it needs '" + name +
                       "', which only the host's libraries have");
    }
  }

  void check(Operation *op) {
    if (llvm::any_of(op->getResultTypes(),
                     llvm::IsaPred<Float80Type, Float128Type>))
      return refuse(op, "arithmetic on a REAL of kind 10 or 16");
    StringRef name = op->getName().getStringRef();
    if (name.consume_front("llvm.intr.") && isVendorFunction(name))
      return callVendor(op, name, op->getOperands());
    llvm::TypeSwitch<Operation *>(op)
        .Case([&](LLVM::CallOp call) { checkCall(call); })
        .Case([&](LLVM::FRemOp) { callVendor(op, "fmod", op->getOperands()); })
        .Case([&](LLVM::PowIOp power) {
          // LLVM multiplies out a constant power.
          if (!power.getPower().getDefiningOp<LLVM::ConstantOp>())
            callVendor(op, isAMD ? "pown" : "powi", op->getOperands());
        })
        .Case([&](omp::SingleOp) { refuse(op, "COPYPRIVATE"); })
        .Case([&](omp::ThreadprivateOp) {
          refuse(op, "code that uses a THREADPRIVATE variable");
        })
        .Case([&](omp::TaskloopOp) { refuse(op, "TASKLOOP"); })
        .Case<omp::TaskOp, omp::TaskgroupOp>(
            [&](auto) { refuse(op, "a task reduction"); })
        .Case<omp::CancelOp, omp::CancellationPointOp>(
            [&](auto) { refuse(op, "CANCEL"); })
        .Case([&](omp::CriticalOp) {
          refuse(op, "CRITICAL, unless it is NVIDIA's");
        });
  }

  SymbolTable *symbols = nullptr;
  bool isAMD = false;
  DenseSet<unsigned> refusedLines;
};
} // namespace
