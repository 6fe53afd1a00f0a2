//===- Passes.td - Where storage lies, and what it may alias --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

include "spruce/Dialect/SprucePass.td"

def TagStorage : SprucePass<"spruce-tag-storage"> {
  let summary = "Tag each load and store with the storage that it touches";
  let description = [{
    Accesses with different tags do not overlap during one call of their
    procedure. The tags travel to LLVM IR, where they become alias scopes. Runs
    last on HLFIR.
  }];
}

def MarkRecursion : SprucePass<"spruce-mark-recursion"> {
  let summary = "Mark the procedures that must keep their frames small";
  let description = [{
    These are the ones that may call themselves: by name, through a binding, a
    procedure pointer or a final procedure, or, if they say RECURSIVE, through
    another file.
  }];
}

def PlaceTemporaries : SprucePass<"spruce-place-temporaries"> {
  let summary = "Move temporaries from the heap to the stack or the pool";
  let description = [{
    Runs after spruce-tag-storage, which needs to see each allocation.
  }];
}

def PlaceVariables : SprucePass<"spruce-place-variables"> {
  let summary = "Keep large variables and function results off the stack";
  let description = [{
    One whose size is known only at run time stays on the stack if it turns out
    small, and otherwise gets a block of the pool. Runs at every level, on the
    control-flow graph, after function results have become arguments.
  }];
  let options = [
    Option<"maxBytes", "max-bytes", "uint64_t", "65536",
           "The size of the largest variable on the stack">,
    Option<"automatic", "automatic", "bool", "true",
           "Also test sizes at run time">
  ];
}

def ReleaseStack : Pass<"spruce-release-stack"> {
  let summary = "Give back the stack that one trip of a loop takes";
  let description = [{
    A temporary whose size is known only at run time moves the stack pointer.
    This pass restores the pointer on every back edge of a loop that holds one.
    It runs on the control-flow graph, so loops with EXIT or GOTO count too.
  }];
  let dependentDialects = ["mlir::LLVM::LLVMDialect",
                           "mlir::cf::ControlFlowDialect"];
}
