//===- Passes.td - The repairs of Flang's output --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

include "mlir/Pass/PassBase.td"

class RepairPass<string name> : Pass<name, "mlir::ModuleOp">;

def RepairPointerResults : RepairPass<"spruce-repair-pointer-results"> {
  let summary = "Give lower bounds of one to what is assigned a pointer result";
  let description = [{
    A function reference is no whole array, so LBOUND of it is one. Flang gives
    an allocatable left side the bounds of the pointer.
  }];
}

def PrepareOrderedAssignments
    : RepairPass<"spruce-prepare-ordered-assignments"> {
  let summary = "Keep Flang from dropping the clean-up of vector subscripts";
  let description = [{
    Runs just before Flang's lowering of WHERE, FORALL and assignments with
    vector subscripts. `spruce-finish-ordered-assignments` must follow that.
  }];
}

def FinishOrderedAssignments : RepairPass<"spruce-finish-ordered-assignments"> {
  let summary = "Mend what Flang's lowering of WHERE and FORALL has made";
  let description = [{
    Frees vector subscripts after their loops, copies a saved function result
    that would be freed before its use, and retypes stored strings whose length
    has become a constant.
  }];
}
