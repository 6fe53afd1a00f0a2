//===- SpruceOps.cpp - Spruce's operations --------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "spruce/Dialect/SpruceOps.h"

#include "spruce/Dialect/SpruceDialect.cpp.inc"
#define GET_OP_CLASSES
#include "spruce/Dialect/SpruceOps.cpp.inc"

void spruce::SpruceDialect::initialize() {
  addOperations<CheckOp, SweepOp, YieldOp>();
}
