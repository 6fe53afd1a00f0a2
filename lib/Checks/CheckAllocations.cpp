//===- CheckAllocations.cpp - Stop where memory runs out ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Reporter.h"
#include "flang/Optimizer/Builder/Runtime/Inquiry.h"
#include "flang/Optimizer/Support/InternalNames.h"
#include "spruce/Checks/Passes.h"
#include "spruce/Emit/RuntimeIntrinsic.h"
#include "spruce/Emit/Sizes.h"

namespace spruce {
#define GEN_PASS_DEF_CHECKALLOCATIONS
#include "spruce/Checks/Passes.h.inc"
} // namespace spruce

using namespace mlir;
using namespace spruce;

static std::string describe(Operation *allocation) {
  auto attribute = allocation->getAttrOfType<StringAttr>("uniq_name");
  StringRef name = attribute ? attribute.strref() : "";
  if (!name.starts_with("_Q"))
    return name.ends_with(".alloc") ? "a variable" : "a temporary";
  name.consume_back(".alloc");
  return "'" + fir::NameUniquer::deconstruct(name).second.name + "'";
}

static void checkResult(Operation *allocation, Reporter &reporter) {
  CodeBuilder builder(allocation);
  Value bytes = isa<fir::CallOp>(allocation)
                    ? allocation->getOperand(0)
                    : emitByteCount(builder, allocation);
  builder.setInsertionPointAfter(allocation);
  if (bytes)
    reporter.call(builder, "__spruce_check_address", builder.loc,
                  describe(allocation), {allocation->getResult(0), bytes});
}

static void checkAllocate(fir::CallOp call, unsigned hasStat,
                          Reporter &reporter) {
  CodeBuilder builder(call);
  Value descriptor = call.getArgs().front();
  Operation *variable = stripConversions(descriptor).getDefiningOp();
  std::string name = isa_and_nonnull<fir::DeclareOp>(variable)
                         ? describe(variable)
                         : "a variable";
  bool stops = fir::getIntIfConstant(call.getArgs()[hasStat]) == 0;
  reporter.call(builder, "__spruce_check_size", builder.loc, name,
                {descriptor, builder.index(!stops)});
  if (!stops)
    return;
  // Without STAT= the runtime would stop too, but not give the size.
  call.getArgsMutable()[hasStat].assign(builder.boolean(true));
  builder.setInsertionPointAfter(call);
  reporter.call(builder, "__spruce_check_status", builder.loc, name,
                {descriptor, call.getResult(0)});
}

/// The runtime multiplies a length by the size of a character. No memory holds
/// a string of this limit, and the product does not overflow.
static void limitLength(fir::CallOp call) {
  CodeBuilder builder(call);
  OpOperand &length = call.getArgsMutable()[1];
  length.set(builder.min(length.get(), builder.createIntegerConstant(
                                           builder.loc, length.get().getType(),
                                           int64_t(1) << 60)));
}

static void checkCall(fir::CallOp call, Reporter &reporter) {
  StringRef name = getRuntimeName(call);
  StringRef callee =
      call.getCallee() ? call.getCalleeAttr().getLeafReference().strref() : "";
  if (name == "PointerAllocate") {
    checkAllocate(call, 1, reporter);
  } else if (name == "AllocatableAllocate" || name == "PointerAllocateSource" ||
             name == "AllocatableAllocateSource") {
    checkAllocate(call, 2, reporter);
  } else if (name == "AllocatableInitCharacterForAllocate" ||
             name == "PointerNullifyCharacter") {
    limitLength(call);
  } else if (name == "Spread") {
    CodeBuilder builder(call);
    reporter.call(builder, "__spruce_check_copies", builder.loc, "a temporary",
                  {call.getArgs()[1], call.getArgs()[3]});
  } else if (name == "CopyInAssign") {
    // The runtime does not look at the address that it gets.
    CodeBuilder builder(call);
    Value box = call.getArgs()[1];
    Value elements =
        builder.toIndex(fir::runtime::genSize(builder, builder.loc, box));
    Value each = builder.make<fir::BoxEleSizeOp>(builder.getIndexType(), box);
    reporter.call(builder, "__spruce_check_room", builder.loc, "a temporary",
                  builder.multiply(elements, each));
  } else if (callee == "__spruce_acquire" ||
             callee.starts_with("__spruce_push")) {
    checkResult(call, reporter);
  } else if (callee == "__spruce_duplicate") {
    CodeBuilder builder(call);
    builder.setInsertionPointAfter(call);
    reporter.call(builder, "__spruce_check_copy", builder.loc,
                  "the copy of a component",
                  {call.getArgs().front(), call.getResult(0)});
  }
}

namespace {
struct CheckAllocations : spruce::impl::CheckAllocationsBase<CheckAllocations> {
  void runOnOperation() override {
    if (!canUseEmbeddedRoutines(getOperation()))
      return;
    Reporter reporter(getOperation());
    for (Operation *op : collect<fir::AllocMemOp, fir::CallOp>(getOperation()))
      if (auto call = dyn_cast<fir::CallOp>(op))
        checkCall(call, reporter);
      else
        checkResult(op, reporter);
  }
};
} // namespace
