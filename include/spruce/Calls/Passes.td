//===- Passes.td - Inlining, and the passing of arguments -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

include "spruce/Dialect/SprucePass.td"

def InlineFunctions : SprucePass<"spruce-inline-functions"> {
  let summary = "Inline small array-valued and operator functions";
  let description = [{
    Takes functions of this file that are one array assignment, or whose result
    has allocatable components, so that their expressions fuse with the
    caller's.
  }];
}

def ForwardResults : SprucePass<"spruce-forward-results"> {
  let summary = "Fuse or move function results that have allocatable components";
  let description = [{
    The components of an inlined result become expressions. Any other result is
    moved into the left side of its assignment.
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

def InlineArgumentCopies : SprucePass<"spruce-inline-argument-copies"> {
  let summary = "Turn copy-in and copy-out into sweeps";
  let description = [{
    They run only if the argument is not contiguous, and only in the direction
    that its INTENT needs.
  }];
}
