//===- DestroyCopies.cpp - Free the copies that lowering forgets ----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#define GEN_PASS_DEF_DESTROYCOPIES
#include "spruce/Analysis/OwnedParts.h"
#include "spruce/Flang/Passes.h"
#include "spruce/Support/CodeBuilder.h"

using namespace mlir;
using namespace spruce;

static bool holdsHeapStorage(hlfir::AsExprOp copy) {
  auto type = cast<hlfir::ExprType>(copy.getType());
  return !copy.isMove() && (type.isArray() || type.isPolymorphic() ||
                            ownsStorage(type.getElementType()));
}

/// The last operation in the block of `copy` that uses it. Null if something
/// else frees it, or passes it on.
static Operation *findLastUse(hlfir::AsExprOp copy) {
  Operation *last = copy;
  for (Operation *user : copy->getUsers()) {
    if (isa<hlfir::DestroyOp, hlfir::NoReassocOp>(user) ||
        user->hasTrait<OpTrait::IsTerminator>())
      return nullptr;
    // The element that an hlfir.apply gives stays in the array.
    Operation *use = copy->getBlock()->findAncestorOpInBlock(*user);
    if (!use || isa<hlfir::ApplyOp>(use))
      return nullptr;
    if (last->isBeforeInBlock(use))
      last = use;
  }
  return last;
}

/// Lowering copies an optional argument only if it is present, but would read
/// the copy's descriptor to free it even if not.
static void skipIfAbsent(hlfir::EndAssociateOp end) {
  Value copy = end.getVar();
  if (!isa<fir::BaseBoxType>(copy.getType()) ||
      !copy.getDefiningOp<fir::IfOp>())
    return;
  CodeBuilder builder(end);
  builder.setInsertionPointAfter(end);
  builder.when(builder.make<fir::IsPresentOp>(builder.getI1Type(), copy),
               [&] { builder.moveHere(end); });
}

namespace {
struct DestroyCopies : spruce::impl::DestroyCopiesBase<DestroyCopies> {
  void runOnOperation() override {
    llvm::for_each(collect<hlfir::EndAssociateOp>(getOperation()),
                   skipIfAbsent);
    for (auto copy : collect<hlfir::AsExprOp>(getOperation())) {
      Operation *last = holdsHeapStorage(copy) ? findLastUse(copy) : nullptr;
      if (!last)
        continue;
      CodeBuilder builder(copy);
      builder.setInsertionPointAfter(last);
      builder.make<hlfir::DestroyOp>(copy);
    }
  }
};
} // namespace
