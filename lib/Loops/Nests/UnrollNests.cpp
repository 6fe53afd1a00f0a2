//===- UnrollNests.cpp - Unroll tiny inner loops --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

// The loop around such a one then counts as innermost.

#include "Rewrites.h"

using namespace mlir;
using namespace spruce;

void spruce::unrollIfTiny(NestOp nest) {
  auto first = fir::getIntIfConstant(nest.getFirsts()[0]);
  auto last = fir::getIntIfConstant(nest.getLasts()[0]);
  if (nest.getRank() != 1 || !first || !last || *last < *first ||
      uint64_t(*last) - *first >= tuning::maxOwnUnrolledTrips ||
      fir::getIntIfConstant(nest.getSteps()[0]) != 1 || nest.getAnnotation() ||
      nest->hasAttr(marks::joined) || !isa<NestOp>(nest->getParentOp()) ||
      !isInnermost(nest) ||
      countOperations(nest) * (*last - *first + 1) > tuning::maxOwnUnrolledSize)
    return;
  // The marks speak of this nest, and not of the one around it.
  forgetVectors(nest);
  CodeBuilder builder(nest);
  Values state = nest.getInits();
  for (int64_t trip = 0; trip <= *last - *first; ++trip) {
    IRMapping copies;
    Value index = nest.getIndices()[0];
    copies.map(index, builder.integer(index.getType(), *first + trip));
    copies.map(nest.getState(), state);
    for (Operation &op : nest.getBody()->without_terminator())
      builder.clone(op, copies);
    state = llvm::map_to_vector<4>(
        nest.getBody()->back().getOperands(),
        [&](Value next) { return copies.lookupOrDefault(next); });
  }
  nest.replaceAllUsesWith(state);
  nest.erase();
}
