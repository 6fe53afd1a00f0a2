//===- Passes.td - Passes for directives that lowering lacks --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

include "mlir/Pass/PassBase.td"

class DirectivePass<string name> : Pass<name, "mlir::ModuleOp"> {
  let dependentDialects = ["mlir::omp::OpenMPDialect", "mlir::scf::SCFDialect"];
}

def InlineScopes : DirectivePass<"spruce-inline-scopes"> {
  let summary = "Run each SCOPE construct on the threads that reach it";
  let description = [{
    The seam has it lowered as a marked PARALLEL, which has the same clauses.
  }];
}

def FoldDeviceTests : DirectivePass<"spruce-fold-device-tests"> {
  let summary = "Choose the variants for this job's device";
  let description = [{
    Metadirectives and DECLARE VARIANT leave branches on the traits of a device.
    They are settled once host and device have agreed on their kernels.
  }];
}

def ApplyAllocators : DirectivePass<"spruce-apply-allocators"> {
  let summary = "Move variables into the memory of their OpenMP allocators";
  let description = [{
    A private or local variable moves there for its lifetime. An allocatable or
    a pointer's target stays on the heap, and gets the allocator's alignment.
  }];
}

def BindLoops : DirectivePass<"spruce-bind-loops"> {
  let summary = "Bind each LOOP construct to the region that OpenMP says";
  let description = [{
    Flang's conversion goes by the parent operation alone. It would share a loop
    that has BIND(THREAD), and repeat on every thread one that is under an IF.
  }];
}
