//===- Passes.td - Run-time checks ----------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

include "spruce/Dialect/SprucePass.td"

def InsertChecks : SprucePass<"spruce-insert-checks"> {
  let summary = "Add the checks that -fcheck asks for";
  let description = [{
    Runs once the program is raised. The operands of an array operation are
    checked before it, by their extents and the ends of their sections, and
    not element by element.
  }];
  let options = [
    Option<"bounds", "bounds", "bool", "false",
           "Check subscripts, substrings and shapes">,
    Option<"pointers", "pointers", "bool", "false",
           "Check that variables are allocated or associated">,
    Option<"temporaries", "temporaries", "bool", "false",
           "Note each argument that is copied">
  ];
}

def CheckArithmetic : SprucePass<"spruce-check-arithmetic"> {
  let summary = "Add the checks of -ftrapv and -fsanitize=undefined";
  let description = [{
    Runs once the program is raised, when loops no longer count their own trips.
    Arithmetic on indices is the compiler's, and so is any that is marked
    `spruce.wraps`.
  }];
  let options = [
    Option<"overflow", "overflow", "bool", "true", "Check sums, differences and products">,
    Option<"division", "division", "bool", "true", "Check divisors">,
    Option<"recovers", "recovers", "bool", "false", "Go on after an overflow">
  ];
}

def SkipMasked : SprucePass<"spruce-skip-masked"> {
  let summary = "In strict procedures, compute only what MERGE or a MASK selects";
  let options = [
    Option<"reductions", "reductions", "bool", "true",
           "Also for reductions, which skip such elements anyway once they are loops">
  ];
}

def VersionChecks : SprucePass<"spruce-version-checks"> {
  let summary = "Give a loop a version without the checks that are sure to pass";
  let description = [{
    A subscript that is linear in the loop's index is tested at both ends,
    before the loop. If that fails the original loop runs, so the message is the
    same at every level.
  }];
}

def LowerChecks : SprucePass<"spruce-lower-checks"> {
  let summary = "Turn each spruce.check into a branch and a call";
}

def CheckAllocations : SprucePass<"spruce-check-allocations"> {
  let summary = "Stop where memory runs out, with the place and the size";
  let description = [{
    Runs last, at every level, so that it sees every variable and temporary that
    is left on the heap.
  }];
}

def InitializeLocals : SprucePass<"spruce-initialize-locals"> {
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

def PrepareProgram : SprucePass<"spruce-prepare-program"> {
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
