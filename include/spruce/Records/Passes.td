//===- Passes.td - Allocating, copying and destroying records -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

include "spruce/Dialect/SprucePass.td"

def PrepareConstructors : SprucePass<"spruce-prepare-constructors"> {
  let summary = "Start a structure constructor's value without the runtime";
}

def AssignComponents : SprucePass<"spruce-assign-components"> {
  let summary = "Call the defined assignments of a record's components directly";
  let description = [{
    Runs before inlining. Types with allocatable parts or finalizers are left to
    spruce-replace-record-calls.
  }];
}

def AssignRecords : SprucePass<"spruce-assign-records"> {
  let summary = "Copy records that have allocatable components directly";
  let description = [{
    Runs after bufferization. Types with polymorphic or recursive components,
    finalizers or defined assignment are left to spruce-replace-record-calls.
  }];
}

def ShortcutRuntime : SprucePass<"spruce-shortcut-runtime"> {
  let summary = "Give ALLOCATE, DEALLOCATE and MOVE_ALLOC direct code";
  let description = [{
    Also default initialization, destruction, and ASSOCIATED of scalars. The
    dynamic type must be known. Errors and finalization are left to
    spruce-replace-record-calls.
  }];
}

def ReplaceRecordCalls : SprucePass<"spruce-replace-record-calls"> {
  let summary = "Copy and destroy records with Spruce's routines, not Flang's";
  let description = [{
    Runs on FIR, at every level. The routines follow the table of the dynamic
    type, so they serve for polymorphic and recursive types, finalization and
    defined assignment. An ALLOCATE, DEALLOCATE or MOVE_ALLOC that is in error
    still goes to Flang's runtime, which reports it.
  }];
}
