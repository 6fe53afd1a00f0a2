//===- CaptureOutsiders.cpp - Close each target region --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Support.h"
#include "spruce/OpenMP/Captures.h"
#include "spruce/OpenMP/Passes.h"

namespace spruce {
#define GEN_PASS_DEF_CAPTUREOUTSIDERS
#include "spruce/OpenMP/Passes.h.inc"
} // namespace spruce

using namespace mlir;
using namespace spruce::openmp;

/// Lowering gives one name to a variable's recipes for PRIVATE and for LOCAL,
/// and may then make either again. A symbol table takes no such names.
static void separateRecipes(ModuleOp module) {
  auto rename = [](StringAttr name) {
    return StringAttr::get(name.getContext(), name.strref() + "_local");
  };
  for (auto recipe : module.getOps<fir::LocalitySpecifierOp>())
    recipe.setSymNameAttr(rename(recipe.getSymNameAttr()));
  for (auto loop : collect<fir::DoConcurrentLoopOp>(module))
    if (ArrayAttr names = loop.getLocalSymsAttr())
      loop.setLocalSymsAttr(ArrayAttr::get(
          module.getContext(),
          llvm::map_to_vector(names, [&](Attribute name) -> Attribute {
            return SymbolRefAttr::get(
                rename(cast<SymbolRefAttr>(name).getRootReference()));
          })));
  DenseSet<StringAttr> seen;
  for (Operation &op : llvm::make_early_inc_range(*module.getBody()))
    if (isa<fir::LocalitySpecifierOp, omp::PrivateClauseOp>(op) &&
        !seen.insert(SymbolTable::getSymbolName(&op)).second)
      op.erase();
}

namespace {
struct CaptureOutsiders : spruce::impl::CaptureOutsidersBase<CaptureOutsiders> {
  void runOnOperation() override {
    separateRecipes(getOperation());
    SymbolTable symbols(getOperation());
    ModuleBuilder builder(getOperation(), symbols);
    for (omp::TargetOp target : collect<omp::TargetOp>(getOperation()))
      if (failed(captureOutsiders(builder, target)))
        signalPassFailure();
  }
};
} // namespace
