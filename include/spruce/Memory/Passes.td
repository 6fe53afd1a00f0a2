//===- Passes.td - The passes on storage ----------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

include "mlir/Pass/PassBase.td"

class MemoryPass<string name> : Pass<name, "mlir::ModuleOp"> {
  let dependentDialects = ["mlir::LLVM::LLVMDialect"];
}

def TagStorage : MemoryPass<"spruce-tag-storage"> {
  let summary = "Tag each load and store with the storage that it touches";
  let description = [{
    Accesses with different tags do not overlap during one call of their
    procedure. The tags travel to LLVM IR, where they become alias scopes. Runs
    last on HLFIR, and turns assignments of scalars into stores.
  }];
}

def MarkRecursion : MemoryPass<"spruce-mark-recursion"> {
  let summary = "Mark the procedures that must keep their frames small";
  let description = [{
    These are the ones that may call themselves: by name, through a binding, a
    procedure pointer or a final procedure, or, if they say RECURSIVE, through
    another file.
  }];
}
