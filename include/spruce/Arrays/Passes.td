//===- Passes.td - From array expressions to nests ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

include "spruce/Dialect/SprucePass.td"

def ReuseLoads : SprucePass<"spruce-reuse-loads"> {
  let summary = "Load each integer and descriptor once between changes";
  let description = [{
    Equal bounds then have equal linear forms, and uses of one pointer have one
    root.
  }];
}

def FuseElementals : SprucePass<"spruce-fuse-elementals"> {
  let summary = "Compute the elements of an expression where they are used";
  let description = [{
    Inlines an hlfir.elemental into its users, unless that would repeat costly
    work, reorder impure calls or move a read past a write. Those that stay are
    given a reason.
  }];
}

def ScalarizeAssignments : SprucePass<"spruce-scalarize-assignments"> {
  let summary = "Turn array assignments into sweeps";
  let description = [{
    Reallocates an allocatable left side inline, and has a function write its
    result straight into a left side that it cannot see.
  }];
}

def StoreExpressions : SprucePass<"spruce-store-expressions"> {
  let summary = "Give a temporary to each expression that was not fused";
  let description = [{
    The temporary is filled by a sweep, which gets the same loops as an
    assignment.
  }];
}

def LowerSweeps : SprucePass<"spruce-lower-sweeps"> {
  let summary = "Plan each sweep, and emit its nests, guards and buffers";
  let description = [{
    Neighbouring sweeps over the same shape share their loops where the
    dependences allow.
  }];
  let options = [
    Option<"plan", "plan", "std::string", "\"cheapest\"",
           "For tests: force temporary, window or guard, or plant flipped">
  ];
}

def InlineComparisons : SprucePass<"spruce-inline-comparisons"> {
  let summary = "Compare strings without the runtime";
}

def AssignConcatenations : SprucePass<"spruce-assign-concatenations"> {
  let summary = "Concatenate strings straight into the left side";
  let description = [{
    Only the first operand may overlap the left side.
  }];
}

def ReportTemporaries : SprucePass<"spruce-report-temporaries"> {
  let summary = "Warn of each array temporary, with its reason";
  let description = [{
    Runs just before bufferization, so it also sees those that Flang will make.
  }];
  let options = [
    Option<"asErrors", "as-errors", "bool", "false", "Report errors instead">
  ];
}

def ReportReallocations : SprucePass<"spruce-report-reallocations"> {
  let summary = "Warn of each assignment that may reallocate its left side";
  let options = [
    Option<"all", "all", "bool", "false",
           "Also for scalars and for derived types">,
    Option<"asErrors", "as-errors", "bool", "false", "Report errors instead">
  ];
}
