//===- Passes.td - Inlining, and the passing of arguments -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

include "spruce/Dialect/SprucePass.td"

def InlineFunctions : SprucePass<"spruce-inline-functions"> {
  let summary = "Inline small procedures, where that helps fusion";
  let description = [{
    Takes a call that has an array result, a result with allocatable components
    or an expression for an argument, or that hides a loop's accesses. An array
    result that is defined element by element becomes an elemental expression.
  }];
  let options = [
    Option<"keepsFrames", "keeps-frames", "bool", "false",
           "Keep in each location where the code was written, for a debugger">
  ];
}

def DescribeFrames : SprucePass<"spruce-describe-frames"> {
  let summary = "Give inlined code the frames that debuggers and backtraces show";
  let description = [{
    Runs once procedures have their debug information.
  }];
}

def ForwardArguments : SprucePass<"spruce-forward-arguments"> {
  let summary = "Have inlined code use its actual arguments, and not copies";
  let description = [{
    An expression is read where the dummy was, and a discontiguous array is used
    in place.
  }];
}

def ForwardResults : SprucePass<"spruce-forward-results"> {
  let summary = "Fuse or move results that have allocatable components";
  let description = [{
    The components of an inlined result or of a structure constructor become
    expressions. Any other result is moved into the left side of its assignment.
  }];
}

def PassSections : SprucePass<"spruce-pass-sections"> {
  let summary = "Pass a block of an array to an explicit-shape dummy without a copy";
  let description = [{
    The callee, if it is in this file, gets a twin that takes a descriptor. The
    call goes there if the columns are contiguous and the shapes agree. A strided
    vector always goes there, if the callee uses its elements in one loop.
  }];
}

def SpecializeCalls : SprucePass<"spruce-specialize-calls"> {
  let summary = "Give a procedure a twin for the constants that a call passes";
  let description = [{
    That is done where a constant makes a loop short, or fixes its step or the
    length of an array's columns.
  }];
}

def InlineArgumentCopies : SprucePass<"spruce-inline-argument-copies"> {
  let summary = "Turn copy-in and copy-out into sweeps";
  let description = [{
    They run only if the argument is not contiguous, and only in the direction
    that its INTENT needs.
  }];
}
