//===- AssignRecords.cpp - Deep copies without the runtime ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The right side is cloned before the left side loses its parts, so the two may
// overlap in any way.
//
//===----------------------------------------------------------------------===//

#define GEN_PASS_DEF_ASSIGNRECORDS
#include "Parts.h"
#include "spruce/Analysis/ModuleFacts.h"
#include "spruce/Analysis/OwnedParts.h"
#include "spruce/Records/Passes.h"
#include "spruce/Support/Reallocation.h"

using namespace mlir;
using namespace spruce;

static bool isDeepCopy(hlfir::AssignOp assign, const ModuleFacts &facts) {
  Type type = Entity(assign.getLhs()).getFortranElementType();
  // A temporary gets a mere copy, without any defined assignment.
  return (facts.hasNoUserCode(type)
              ? ownsStorage(type)
              : assign.isTemporaryLHS() && facts.needsNoFinalization(type)) &&
         !(assign.isTemporaryLHS() && assign.isAllocatableAssignment()) &&
         llvm::all_of(assign->getOperands(), [&](Value operand) {
           Entity side(operand);
           return side.isVariable() && side.getFortranElementType() == type &&
                  !side.isPolymorphic() && !side.isAssumedRank() &&
                  !fir::isa_volatile_type(side.getType());
         });
}

static void forEachElement(CodeBuilder &builder, Entity variable,
                           function_ref<void(Value, ValueRange)> body) {
  builder.forEachElement(builder.extentsOf(variable), [&](ValueRange at) {
    body(builder.addressOf(builder.elementOf(variable, at)), at);
  });
}

static void expand(hlfir::AssignOp assign) {
  CodeBuilder builder(assign);
  auto dereference = [&](Value side) {
    return hlfir::derefPointersAndAllocatables(builder.loc, builder,
                                               Entity(side));
  };
  Entity value = dereference(assign.getRhs());
  Type type = value.getFortranElementType();
  Value one = builder.index(1);

  if (!ownsStorage(type)) {
    Entity variable = dereference(assign.getLhs());
    forEachElement(builder, variable, [&](Value element, ValueRange at) {
      builder.assign(builder.elementOf(value, at), element);
    });
    return assign.erase();
  }
  Entity clone =
      builder.makeTemporary(type, builder.extentsOf(value), nullptr, "");
  forEachElement(builder, clone, [&](Value element, ValueRange at) {
    builder.assign(builder.elementOf(value, at), element);
    emitDuplicateParts(builder, type, element, one);
  });

  bool isBroadcast = value.getRank() != Entity(assign.getLhs()).getRank();
  auto store = [&](Entity variable) {
    forEachElement(builder, variable, [&](Value element, ValueRange at) {
      if (!assign.isTemporaryLHS() && !assign.isAllocatableAssignment())
        emitFreeParts(builder, type, element, one);
      builder.assign(builder.elementOf(clone, at), element);
      if (isBroadcast)
        emitDuplicateParts(builder, type, element, one);
    });
  };
  if (assign.isAllocatableAssignment()) {
    Described(builder, assign.getLhs()).freeParts();
    emitReallocation(builder, assign, value, /*freesLate=*/false, store);
  } else {
    store(dereference(assign.getLhs()));
  }
  if (isBroadcast)
    emitFreeParts(builder, type, builder.addressOf(clone), one);
  builder.release(clone);
  assign.erase();
}

namespace {
struct AssignRecords : spruce::impl::AssignRecordsBase<AssignRecords> {
  void runOnOperation() override {
    if (!canUseRecordRoutines(getOperation()))
      return;
    for (auto assign : collect<hlfir::AssignOp>(getOperation()))
      if (isDeepCopy(assign, getAnalysis<ModuleFacts>()))
        expand(assign);
  }
};
} // namespace
