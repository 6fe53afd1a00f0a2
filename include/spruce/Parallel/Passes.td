//===- Passes.td - Parallelism with no directives -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

include "spruce/Dialect/SprucePass.td"

def RequestParallelism : SprucePass<"spruce-request-parallelism"> {
  let summary = "Note on the module what -fparallel asks for";
  let options = [
    Option<"device", "device", "bool", "false", "Make kernels">,
    Option<"threads", "threads", "int64_t", "0",
           "How many; zero leaves that to OpenMP's settings">,
    Option<"forcedWork", "forced-work", "int64_t", "-1",
           "For tests: the least work that is shared">,
    Option<"ordered", "ordered", "bool", "false",
           "Keep sums of reals in order">
  ];
}

def ShareNests : SprucePass<"spruce-share-nests"> {
  let summary = "Give each outermost independent nest a parallel version";
  let description = [{
    A test of the work picks the version. For threads, it stays in its procedure
    as a region that runs one thread's part, where later passes restructure it
    as they do any nest. For a device it becomes a kernel, which the host's
    module carries to the device's job.
  }];
}

def ImportKernels : SprucePass<"spruce-import-kernels"> {
  let summary = "Take in the kernels that the host's job has made";
  let description = [{
    Runs on the device's module. Each kernel's iterations are dealt out as suits
    a CPU or a GPU.
  }];
  let options = [Option<"hostFile", "host-file", "std::string", "",
                        "The host's LLVM bitcode">];
}

def KeepOnDevice : SprucePass<"spruce-keep-on-device"> {
  let summary = "Tell the runtime which data the host is about to use";
  let description = [{
    A kernel leaves its data on the device. Each procedure that may launch one
    announces its own accesses, ahead of its loops, and hands everything back
    before code that does not.
  }];
}

def OutlineRegions : SprucePass<"spruce-outline-regions"> {
  let summary = "Make a procedure of each region that threads share";
  let description = [{
    Runs on FIR, once accesses have the tags of the procedure that they are from.
  }];
}
