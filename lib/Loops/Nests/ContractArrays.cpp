//===- ContractArrays.cpp - Drop the stores that nothing reads ------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

// Fusion and forwarding leave a work array with stores alone. LLVM would keep
// those, since the array's storage may come from the pool.

#include "Rewrites.h"

using namespace mlir;
using namespace spruce;

/// Lists the stores of numbers through `address`. Fails if anything may read
/// one, or the address gets out of sight.
static bool findStores(Value address, SmallVectorImpl<Operation *> &stores) {
  return llvm::all_of(address.getUses(), [&](OpOperand &use) {
    Operation *user = use.getOwner();
    bool isDescriptor = fir::isBoxAddress(address.getType());
    if (auto store = dyn_cast<fir::StoreOp>(user)) {
      if (getAssignedScalar(store) == address)
        stores.push_back(store);
      return store.getValue() != address &&
             (isDescriptor || getAssignedScalar(store));
    }
    if (isa<fir::FreeMemOp, fir::BoxDimsOp, arith::CmpIOp>(user))
      return true;
    bool isView = isa<hlfir::DeclareOp, hlfir::DesignateOp, fir::BoxAddrOp,
                      fir::ConvertOp>(user) ||
                  (isDescriptor && isa<fir::LoadOp>(user) &&
                   !fir::isPointerType(address.getType()));
    return isView && llvm::all_of(user->getResults(), [&](Value view) {
             return findStores(view, stores);
           });
  });
}

void spruce::contractArrays(Operation *root, const ModuleFacts &facts) {
  llvm::SetVector<Operation *> dead;
  MemoryAnalysis analysis(facts);
  for (auto declare : collect<hlfir::DeclareOp>(root)) {
    Value storage = declare.getMemref();
    if (!isa_and_nonnull<fir::AllocaOp, fir::AllocMemOp>(
            storage.getDefiningOp()) ||
        !Entity(declare.getBase()).isArray() ||
        fir::isPointerType(storage.getType()))
      continue;
    Root local = analysis.getAccess(declare.getBase()).root;
    SmallVector<Operation *> stores;
    if (!local.isUserVariable() || local.isTarget || local.isVolatile ||
        !findStores(storage, stores) ||
        llvm::none_of(stores, [](Operation *store) {
          return store->getParentOfType<NestOp>();
        }))
      continue;
    dead.insert_range(stores);
    tellDecision(stores.front()->getLoc(),
                 analysis.getAccess(declare.getBase()).describe() +
                     " is kept in registers alone");
  }
  llvm::SetVector<Operation *> nests;
  for (Operation *store : dead) {
    if (auto nest = store->getParentOfType<NestOp>())
      nests.insert(nest);
    store->erase();
  }
  llvm::for_each(nests, eraseUnused);
}
