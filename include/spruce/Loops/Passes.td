//===- Passes.td - Scheduling nests, and finishing their loops ------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

include "spruce/Dialect/SprucePass.td"

def ScheduleNests : SprucePass<"spruce-schedule-nests"> {
  let summary = "Restructure each nest, and mark it for the vectorizer";
  let description = [{
    The dependence graph says what is legal, and the cost model what is best. In
    turn, tiny inner loops are unrolled; matrix products go to the kernel; loops
    move inside others, change places, or are tiled; outer trips are jammed;
    neighbouring nests are fused; elements stay in registers; and costly values
    are taken out of serial loops. A nest that a sweep's plan has scheduled keeps
    its order. Assignments of scalars become stores.
  }];
  let options = [
    Option<"plan", "plan", "std::string", "\"cheapest\"",
           "For tests: force reordered, jammed or fused, or plant flipped">,
    Option<"grows", "grows", "bool", "true",
           "Also jam, distribute and recognize products, which add code">
  ];
}

def EmitNests : SprucePass<"spruce-emit-nests"> {
  let summary = "Turn each spruce.nest into loops";
  let description = [{
    What the schedule proved becomes an access group, so that LLVM's vectorizer
    makes no tests of its own.
  }];
}

def HoistDescriptors : SprucePass<"spruce-hoist-descriptors"> {
  let summary = "Load descriptors, and what is loaded under a condition, before a loop";
  let description = [{
    The loop can then get a version for unit strides, and vectorize.
  }];
}

def FoldSections : SprucePass<"spruce-fold-sections"> {
  let summary = "Address an element of a section through the whole array";
  let description = [{
    The section then needs no descriptor, and LLVM sees its strides.
  }];
}

def SplitLoops : SprucePass<"spruce-split-loops"> {
  let summary = "Cut a loop where a shift wraps around or an operand ends";
  let description = [{
    No modulo or branch is then left in the inner loop.
  }];
}

def VersionStrides : SprucePass<"spruce-version-strides"> {
  let summary = "Give loops over descriptors a version for unit strides";
  let description = [{
    Runs on FIR, for array statements and DO loops alike. In the fast version
    each element's address is a column's plus a constant stride.
  }];
}

def ProtectParentheses : SprucePass<"spruce-protect-parentheses"> {
  let summary = "Keep LLVM from reassociating across parentheses under fast math";
}
