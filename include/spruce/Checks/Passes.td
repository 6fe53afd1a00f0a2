//===- Passes.td - The passes for run-time safety -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

include "mlir/Pass/PassBase.td"

class CheckPass<string name> : Pass<name, "mlir::ModuleOp"> {
  let dependentDialects = ["spruce::SpruceDialect", "mlir::LLVM::LLVMDialect"];
}

def InsertChecks : CheckPass<"spruce-insert-checks"> {
  let summary = "Add the checks that -fcheck asks for";
  let description = [{
    Runs on HLFIR once WHERE and FORALL are sweeps. The operands of an array
    operation are checked before it, by their extents and the ends of their
    sections, and not element by element.
  }];
  let options = [
    Option<"bounds", "bounds", "bool", "false",
           "Check subscripts, substrings and shapes">,
    Option<"pointers", "pointers", "bool", "false",
           "Check that variables are allocated or associated">,
    Option<"loops", "loops", "bool", "false", "Check DO loops">,
    Option<"temporaries", "temporaries", "bool", "false",
           "Note each argument that is copied">
  ];
}

def CheckStatements : CheckPass<"spruce-check-statements"> {
  let summary = "Stop at ALLOCATE or DEALLOCATE of a variable in the wrong state";
  let description = [{
    Runs first, at every level, while the statements are as lowering wrote them.
  }];
}

def KeepEnvironment : CheckPass<"spruce-keep-environment"> {
  let summary = "Mark the procedures whose floating-point flags and modes matter";
  let description = [{
    Those are the procedures that read a flag or set a mode, those that can
    access the IEEE flags or modes and be called from another file, and all that
    they call. It must run before any canonicalization, which would erase the
    evidence of a USE statement.
  }];
  let options = [
    Option<"everywhere", "everywhere", "bool", "false", "Mark every procedure">
  ];
}

def SkipMasked : CheckPass<"spruce-skip-masked"> {
  let summary = "In strict procedures, compute only what MERGE or a MASK selects";
  let options = [
    Option<"reductions", "reductions", "bool", "true",
           "Also for reductions, which skip such elements anyway once they are loops">
  ];
}

def VersionChecks : CheckPass<"spruce-version-checks"> {
  let summary = "Give a loop a version without the checks that are sure to pass";
  let description = [{
    A subscript that is linear in the loop's index is tested at both ends,
    before the loop. If that fails the original loop runs, so the message is the
    same at every level.
  }];
}

def LowerChecks : CheckPass<"spruce-lower-checks"> {
  let summary = "Turn each spruce.check into a branch and a call";
}

def CheckAllocations : CheckPass<"spruce-check-allocations"> {
  let summary = "Stop where memory runs out, with the place and the size";
  let description = [{
    Runs last, at every level, so that it sees every variable and temporary that
    is left on the heap.
  }];
}

def InitializeLocals : CheckPass<"spruce-initialize-locals"> {
  let summary = "Give local variables the values of the -finit- options";
  let options = [
    Option<"derived", "derived", "bool", "false",
           "Set components too, to zero where no value is given">,
    Option<"integer", "integer", "std::string", "", "A number">,
    Option<"real", "real", "std::string", "", "zero, inf, -inf, nan or snan">,
    Option<"logical", "logical", "std::string", "", "true or false">,
    Option<"character", "character", "std::string", "", "An ASCII code">
  ];
}

def PrepareProgram : CheckPass<"spruce-prepare-program"> {
  let summary = "Set up backtraces, traps and the summary of exceptions";
  let description = [{
    Sets of exceptions are given in the bits of Flang's runtime.
  }];
  let options = [
    Option<"backtrace", "backtrace", "bool", "true", "Catch fatal signals">,
    Option<"trapped", "trapped", "unsigned", "0", "The exceptions that halt">,
    Option<"unreported", "unreported", "unsigned", "0",
           "The exceptions that STOP does not report">
  ];
}
