//===- Frames.cpp - Where inlined code was written ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Procedures get their debug information long after inlining, and perhaps under
// other names. So inlined code names its procedure by that one's location.
//
//===----------------------------------------------------------------------===//

#define GEN_PASS_DEF_DESCRIBEFRAMES
#include "Frames.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "spruce/Calls/Passes.h"

using namespace mlir;
using namespace spruce;

Location spruce::getInlinedLocation(Location call, Location procedure,
                                    Location place) {
  auto start = procedure->findInstanceOf<FileLineColLoc>();
  // A body from another file has no lines.
  if (!start || start.getLine() == 0)
    return call;
  return FusedLoc::get(call.getContext(), ArrayRef(call),
                       CallSiteLoc::get(place, start));
}

static Location getOutermostCall(Location loc) {
  while (auto inlined = dyn_cast<FusedLocWith<CallSiteLoc>>(loc))
    loc = inlined.getLocations().front();
  return loc;
}

namespace {
struct DescribeFrames : spruce::impl::DescribeFramesBase<DescribeFrames> {
  void runOnOperation() override {
    for (auto procedure : getOperation().getOps<LLVM::LLVMFuncOp>())
      if (auto described = dyn_cast<FusedLocWith<LLVM::DISubprogramAttr>>(
              procedure.getLoc());
          described && !procedure.isExternal())
        scopes.try_emplace(described.findInstanceOf<FileLineColLoc>(),
                           described.getMetadata());
    for (auto procedure : getOperation().getOps<LLVM::LLVMFuncOp>())
      procedure.getBody().walk([&](Operation *op) {
        // A variable is the caller's, whatever code made its storage.
        bool isVariable = isa<LLVM::DbgDeclareOp, LLVM::DbgValueOp>(op);
        op->setLoc(isVariable ? getOutermostCall(op->getLoc())
                              : resolve(op->getLoc()));
      });
  }

  Location resolve(Location loc) {
    auto inlined = dyn_cast<FusedLocWith<CallSiteLoc>>(loc);
    if (!inlined)
      return loc;
    Location call = resolve(inlined.getLocations().front());
    Attribute scope =
        scopes.lookup(LocationAttr(inlined.getMetadata().getCaller()));
    if (!scope)
      return call;
    Location place = resolve(inlined.getMetadata().getCallee());
    return CallSiteLoc::get(
        FusedLoc::get(&getContext(), ArrayRef(place), scope), call);
  }

  /// By where each procedure starts.
  DenseMap<Attribute, Attribute> scopes;
};
} // namespace
