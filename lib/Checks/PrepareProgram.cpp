//===- PrepareProgram.cpp - Backtraces, traps and the summary at STOP -----===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#define GEN_PASS_DEF_PREPAREPROGRAM
#include "flang/Optimizer/Builder/Runtime/Exceptions.h"
#include "flang/Runtime/magic-numbers.h"
#include "spruce/Checks/Passes.h"
#include "spruce/Flang/Conventions/Names.h"
#include "spruce/Flang/Conventions/RuntimeCall.h"
#include "spruce/Support/CodeBuilder.h"

using namespace mlir;
using namespace spruce;

/// The same set in the bits of the target's C library.
static Value mapExceptions(CodeBuilder &builder, unsigned exceptions) {
  return fir::runtime::genMapExcept(
      builder, builder.loc, builder.integer(builder.getI32Type(), exceptions));
}

static void callEmbedded(CodeBuilder &builder, StringRef routine) {
  if (canUseEmbeddedRoutines(builder.getModule()))
    builder.callRoutine(routine, {});
}

namespace {
struct PrepareProgram : spruce::impl::PrepareProgramBase<PrepareProgram> {
  using Base::Base;

  void prepareStart(CodeBuilder &builder) {
    if (backtrace)
      callEmbedded(builder, "__spruce_start_backtraces");
    if (trapped)
      fir::runtime::genFeenableexcept(builder, builder.loc,
                                      mapExceptions(builder, trapped));
    if ((trapped & _FORTRAN_RUNTIME_IEEE_DENORM) &&
        fir::getTargetTriple(getOperation()).getArch() == llvm::Triple::x86_64)
      callEmbedded(builder, "__spruce_trap_x86_denormals");
  }

  void runOnOperation() override {
    for (auto call : collect<fir::CallOp>(getOperation())) {
      if (!call.getCallee())
        continue;
      if (flang::isMainProgram(call.getCalleeAttr().getLeafReference())) {
        CodeBuilder builder(call);
        prepareStart(builder);
      } else if (unreported && flang::RuntimeCall(call).is(flang::Role::Stop)) {
        // The runtime reports whichever flags are set.
        CodeBuilder builder(call);
        fir::runtime::genFeclearexcept(builder, builder.loc,
                                       mapExceptions(builder, unreported));
      }
    }
  }
};
} // namespace
