//===- Aliases.cpp - A second opinion on Flang's alias analysis -----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Of the passes that Spruce borrows, only the lowering of WHERE and FORALL asks
// Flang's alias analysis. That misses a TARGET that has an initializer.
//
//===----------------------------------------------------------------------===//

#include "spruce/Flang/Repairs/Aliases.h"
#include "Wrap.h"
#include "flang/Optimizer/Analysis/AliasAnalysis.h"

using Query = mlir::AliasResult(fir::AliasAnalysis *, mlir::Value, mlir::Value);
SPRUCE_WRAP(Query, flangsAlias, checkedAlias,
            "_ZN3fir13AliasAnalysis5aliasEN4mlir5ValueES2_");

mlir::AliasResult checkedAlias(fir::AliasAnalysis *analysis, mlir::Value a,
                               mlir::Value b) {
  mlir::AliasResult result = flangsAlias(analysis, a, b);
  return result.isNo() && spruce::mayOverlapInOrderedAssignment(a, b)
             ? mlir::AliasResult(mlir::AliasResult::MayAlias)
             : result;
}
