//===- Passes.td - The passes by which threads agree on an order ----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

include "spruce/Dialect/SprucePass.td"

def ConditionalLastprivate : SprucePass<"spruce-conditional-lastprivate"> {
  let summary = "Keep the value of the last iteration or section that assigns";
  let description = [{
    Each thread notes its latest assignment to the variable. After the
    construct, the thread with the latest of all stores that value.
  }];
  let options = [Option<"simdOnly", "simd-only", "bool", "false",
                        "There are no threads">];
}

def FindLastIteration : SprucePass<"spruce-find-last-iteration"> {
  let summary = "Tell the iteration that stores LASTPRIVATE by the loop's own bounds";
}

def LowerDoacross : SprucePass<"spruce-lower-doacross"> {
  let summary = "Make the iterations of an ORDERED(n) loop wait for each other";
  let description = [{
    Each iteration that threads share out has a counter of the inner iterations
    that have passed their SOURCE. A SINK waits for such a counter.
  }];
}

def UnwrapCaptures : SprucePass<"spruce-unwrap-captures"> {
  let summary = "Make a read of an ATOMIC CAPTURE that has lost its update";
  let description = [{
    Canonicalization erases an update that changes nothing, such as `x = x + 0`,
    also where the construct does not verify without it.
  }];
}

def LowerAtomics : SprucePass<"spruce-lower-atomics"> {
  let summary = "Turn ATOMIC constructs into LLVM's atomic instructions";
  let description = [{
    An update that hardware has is one instruction, and any other is a loop that
    compares and exchanges bits. On a GPU, a COMPLEX or a variable of 16 bytes
    takes a lock.
  }];
}
