//===- CheckAllocations.cpp - Stop where memory runs out ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#define GEN_PASS_DEF_CHECKALLOCATIONS
#include "Reporter.h"
#include "flang/Optimizer/Builder/Runtime/Inquiry.h"
#include "spruce/Checks/Passes.h"
#include "spruce/Flang/Conventions/Names.h"
#include "spruce/Flang/Conventions/RuntimeCall.h"
#include "spruce/Support/Sizes.h"

using namespace mlir;
using namespace spruce;

static std::string describe(Operation *allocation) {
  auto attribute = allocation->getAttrOfType<StringAttr>("uniq_name");
  StringRef name = attribute ? attribute.strref() : "";
  std::optional<StringRef> allocated = flang::getAllocatedVariable(name);
  if (!flang::isMangled(name))
    return allocated ? "a variable" : "a temporary";
  return "'" + flang::getSourceName(allocated.value_or(name)) + "'";
}

static void checkResult(Operation *allocation, Reporter &reporter) {
  CodeBuilder &builder = reporter.builder;
  Value bytes = isa<fir::CallOp>(allocation)
                    ? allocation->getOperand(0)
                    : emitByteCount(builder, allocation);
  builder.setInsertionPointAfter(allocation);
  if (bytes)
    reporter.call("__spruce_check_address", builder.loc, describe(allocation),
                  {allocation->getResult(0), bytes});
}

static void checkAllocate(flang::RuntimeCall routine, Reporter &reporter) {
  fir::CallOp call = routine.call;
  CodeBuilder &builder = reporter.builder;
  Value descriptor = routine["object"];
  Operation *variable = stripConversions(descriptor).getDefiningOp();
  std::string name = isa_and_nonnull<fir::DeclareOp>(variable)
                         ? describe(variable)
                         : "a variable";
  bool stops = fir::getIntIfConstant(routine["stat"]) == 0;
  reporter.call("__spruce_check_size", builder.loc, name,
                {descriptor, builder.index(!stops)});
  if (!stops)
    return;
  // Without STAT= the runtime would stop too, but not give the size.
  routine.find("stat")->set(builder.boolean(true));
  builder.setInsertionPointAfter(call);
  reporter.call("__spruce_check_status", builder.loc, name,
                {descriptor, call.getResult(0)});
}

/// The runtime multiplies a length by the size of a character. No memory holds
/// a string of this limit, and the product does not overflow.
static void limitLength(OpOperand &length) {
  CodeBuilder builder(length.getOwner());
  length.set(builder.min(
      length.get(), builder.integer(length.get().getType(), int64_t(1) << 60)));
}

static void checkCall(fir::CallOp call, Reporter &reporter) {
  CodeBuilder &builder = reporter.builder;
  flang::RuntimeCall routine(call);
  StringRef callee =
      call.getCallee() ? call.getCalleeAttr().getLeafReference().strref() : "";
  if (routine.is(flang::Role::Allocate) ||
      routine.is(flang::Role::AllocateSource)) {
    checkAllocate(routine, reporter);
  } else if (routine.is(flang::Role::SetLength)) {
    limitLength(*routine.find("length"));
  } else if (routine.computes("spread")) {
    reporter.call("__spruce_check_copies", builder.loc, "a temporary",
                  {routine["source"], routine["ncopies"]});
  } else if (routine.is(flang::Role::CopyIn)) {
    // The runtime does not test whether its own allocation succeeded.
    Value box = routine["source"];
    Value elements =
        builder.toIndex(fir::runtime::genSize(builder, builder.loc, box));
    Value each = builder.make<fir::BoxEleSizeOp>(builder.getIndexType(), box);
    reporter.call("__spruce_check_room", builder.loc, "a temporary",
                  builder.multiply(elements, each));
  } else if (callee == "__spruce_acquire" ||
             callee.starts_with("__spruce_push")) {
    checkResult(call, reporter);
  } else if (callee == "__spruce_duplicate") {
    builder.setInsertionPointAfter(call);
    reporter.call("__spruce_check_copy", builder.loc, "the copy of a component",
                  {call.getArgs().front(), call.getResult(0)});
  }
}

namespace {
struct CheckAllocations : spruce::impl::CheckAllocationsBase<CheckAllocations> {
  void runOnOperation() override {
    if (!canUseEmbeddedRoutines(getOperation()))
      return;
    Reporter reporter(getOperation());
    for (Operation *op :
         collect<fir::AllocMemOp, fir::CallOp>(getOperation())) {
      reporter.builder.moveTo(op);
      if (auto call = dyn_cast<fir::CallOp>(op))
        checkCall(call, reporter);
      else
        checkResult(op, reporter);
    }
  }
};
} // namespace
