//===- Passes.td - The passes for reductions, scans and task loops --------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

include "spruce/Dialect/SprucePass.td"

def ExpandTaskloops : SprucePass<"spruce-expand-taskloops"> {
  let summary = "Turn TASKLOOP into a loop that makes tasks";
  let description = [{
    Its REDUCTION becomes a TASK_REDUCTION of the group and an IN_REDUCTION of
    each task. LLVM's own translation takes only a constant, positive step.
  }];
}

def ExpandScans : SprucePass<"spruce-expand-scans"> {
  let summary = "Give each iteration of a loop with SCAN its running result";
  let description = [{
    Each thread runs the input phase for its block of iterations, and keeps
    what they contribute. The threads then pass the result on in order, and run
    the scan phase. One thread runs a loop whose phases cannot be parted.
  }];
  let options = [Option<"simdOnly", "simd-only", "bool", "false",
                        "There are no threads">];
}

def ExpandReductions : SprucePass<"spruce-expand-reductions"> {
  let summary = "Write out the reductions that LLVM cannot translate";
  let description = [{
    These are declared reductions, task reductions, and those of arrays on
    SIMD. For a task reduction, libomp keeps a copy for each thread.
  }];
  let options = [Option<"simdOnly", "simd-only", "bool", "false",
                        "There are no threads">];
}
