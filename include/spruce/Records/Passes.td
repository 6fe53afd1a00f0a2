//===- Passes.td - The passes for records that own storage ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

include "mlir/Pass/PassBase.td"

class RecordPass<string name> : Pass<name, "mlir::ModuleOp">;

def DestroyClones : RecordPass<"spruce-destroy-clones"> {
  let summary = "Destroy the private records of SINGLE, SECTIONS and TEAMS";
  let description = [{
    Lowering makes these copies in line, where other constructs have a recipe.
    A polymorphic allocatable also gets its dynamic type here. This must run
    before any pass that copies or outlines code.
  }];
}

def RepairOrderedAssignments : RecordPass<"spruce-repair-ordered-assignments"> {
  let summary = "Prepare WHERE and FORALL for Flang's general lowering";
  let description = [{
    Makes that lowering save a right side of strings or records that may overlap
    a left side, and reallocate a whole allocatable that FORALL assigns to. It
    runs at every level.
  }];
}

def DestroyCopies : RecordPass<"spruce-destroy-copies"> {
  let summary = "Free the copy of a variable that nothing else frees";
  let description = [{
    Lowering leaves the copy that parentheses make of a record. This runs just
    before bufferization, at every level.
  }];
}

def ReplaceRecordCalls : RecordPass<"spruce-replace-record-calls"> {
  let summary = "Copy and destroy records with Spruce's routines, not Flang's";
  let description = [{
    Runs on FIR, at every level. The routines follow the table of the dynamic
    type, so they serve for polymorphic and recursive types, finalization and
    defined assignment. An ALLOCATE, DEALLOCATE or MOVE_ALLOC that is in error
    still goes to Flang's runtime, which reports it.
  }];
}
