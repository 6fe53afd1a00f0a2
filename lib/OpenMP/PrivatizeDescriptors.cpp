//===- PrivatizeDescriptors.cpp - Give regions own descriptors ------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Descriptors.h"
#include "spruce/OpenMP/Passes.h"

namespace spruce {
#define GEN_PASS_DEF_PRIVATIZEDESCRIPTORS
#include "spruce/OpenMP/Passes.h.inc"
} // namespace spruce

using namespace mlir;
using namespace spruce::openmp;

namespace {
struct PrivatizeDescriptors
    : spruce::impl::PrivatizeDescriptorsBase<PrivatizeDescriptors> {
  void runOnOperation() override {
    // Each comes after those from which it is built.
    llvm::SetVector<Operation *> originals;
    forEachOutlinedRegion(
        getOperation(), [&](Region &region, ArrayRef<OpOperand *> uses) {
          OpBuilder builder(region);
          IRMapping rebuilt;
          for (OpOperand *use : uses)
            use->set(rebuild(builder, use->get(), rebuilt, originals));
        });
    for (Operation *original : llvm::reverse(originals))
      if (original->use_empty())
        original->erase();
  }

  static Value rebuild(OpBuilder &builder, Value value, IRMapping &rebuilt,
                       llvm::SetVector<Operation *> &originals) {
    if (!rebuilt.contains(value) && isBuiltDescriptor(value)) {
      Operation *original = value.getDefiningOp();
      for (Value operand : original->getOperands())
        rebuild(builder, operand, rebuilt, originals);
      builder.clone(*original, rebuilt);
      originals.insert(original);
    }
    return rebuilt.lookupOrDefault(value);
  }
};
} // namespace
