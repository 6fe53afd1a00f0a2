//===- PointerResults.cpp - The bounds of an assigned pointer result ------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#define GEN_PASS_DEF_REPAIRPOINTERRESULTS
#include "spruce/Flang/Conventions/Names.h"
#include "spruce/Flang/Passes.h"
#include "spruce/Support/CodeBuilder.h"

using namespace mlir;
using namespace spruce;

static bool isPointerResult(Value array) {
  if (auto load = array.getDefiningOp<fir::LoadOp>())
    array = load.getMemref();
  auto declare = array.getDefiningOp<hlfir::DeclareOp>();
  return declare &&
         flang::classifyTemporary(declare.getUniqName()) ==
             flang::Temporary::Result &&
         fir::isPointerType(array.getType());
}

namespace {
struct RepairPointerResults
    : spruce::impl::RepairPointerResultsBase<RepairPointerResults> {
  void runOnOperation() override {
    for (auto assign : collect<hlfir::AssignOp>(getOperation())) {
      Entity source(assign.getRhs());
      if (!assign.isAllocatableAssignment() || !source.isArray() ||
          !isPointerResult(source))
        continue;
      CodeBuilder builder(assign);
      source =
          hlfir::derefPointersAndAllocatables(builder.loc, builder, source);
      // A new descriptor has lower bounds of one, unless it is given others.
      assign.getRhsMutable().assign(builder.make<fir::ReboxOp>(
          cast<fir::BaseBoxType>(source.getType())
              .getBoxTypeWithNewAttr(fir::BaseBoxType::Attribute::None),
          source, /*shape=*/Value(), /*slice=*/Value()));
    }
  }
};
} // namespace
