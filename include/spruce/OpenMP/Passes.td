//===- Passes.td - The OpenMP passes --------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

include "mlir/Pass/PassBase.td"

class OpenMPPass<string name> : Pass<name, "mlir::ModuleOp"> {
  let dependentDialects = ["mlir::LLVM::LLVMDialect",
                           "mlir::omp::OpenMPDialect",
                           "mlir::scf::SCFDialect"];
}

def deviceOption
    : Option<"device", "device", "bool", "false", "Compile the device's side">;

def CaptureOutsiders : OpenMPPass<"spruce-capture-outsiders"> {
  let summary = "Bring into each target region the values that it uses";
  let description = [{
    A value from outside is recomputed inside if it is free of effects. Of the
    others, scalars go by value and the rest by an implicit map. For a call to
    an internal procedure, the host's variables that it uses are mapped.
  }];
}

def RepairClauses : OpenMPPass<"spruce-repair-clauses"> {
  let summary = "Put right the clauses that lowering gets wrong";
  let description = [{
    Loop bounds and THREAD_LIMIT read the variables that OpenMP says. ORDER
    goes. A section with a stride is an error, because lowering
    drops its subscripts.
  }];
}

def ConcurrentToOpenMP : OpenMPPass<"spruce-concurrent-to-openmp"> {
  let summary = "Run DO CONCURRENT loops on threads or on the device";
  let description = [{
    Each outermost loop becomes PARALLEL DO, or TARGET TEAMS DISTRIBUTE PARALLEL
    DO. A scalar without a locality that the loop may assign gets a copy for
    each thread. A loop whose threads might race on other scratch variables stays
    serial, with a warning.
  }];
  let options = [Option<"offload", "offload", "bool", "false",
                        "Make target regions">];
}

def ExpandLinear : OpenMPPass<"spruce-expand-linear"> {
  let summary = "Compute each LINEAR variable from the number of the iteration";
}

def KeepLoopIndices : OpenMPPass<"spruce-keep-loop-indices"> {
  let summary = "Give the indices of a LOOP construct their final values";
  let options = [ListOption<"privateIndices", "private-indices", "std::string",
                            "Those that are PRIVATE, as file:line:name">];
}

def FindDeviceCode : OpenMPPass<"spruce-find-device-code"> {
  let summary = "Check what device code reaches, and map the variables it uses";
  let description = [{
    Reaching a host-only procedure is an error, given with the call chain. A
    static variable that has no copy on the device is mapped by each target
    region that reaches it, and device code finds it through a pointer.
  }];
  let options = [deviceOption];
}

def CheckDynamicTypes : OpenMPPass<"spruce-check-dynamic-types"> {
  let summary = "Refuse device code that asks for the type of a mapped object";
  let description = [{
    Follows each polymorphic object that a target region maps, into the
    procedures of the same file.
  }];
}

def GuardDynamicTypes : OpenMPPass<"spruce-guard-dynamic-types"> {
  let summary = "Keep device code from using the host's type tables";
  let description = [{
    An object of a known type gets the device's table as it becomes polymorphic.
    A test at run time catches the others, where
    `spruce-check-dynamic-types` cannot follow them.
  }];
}

def NarrowMaps : OpenMPPass<"spruce-narrow-maps"> {
  let summary = "Mark what each region needs of its implicitly mapped variables";
  let description = [{
    What a region only reads is not copied back, and an array that it overwrites
    is not copied in. An allocatable component that it does not use stays behind.
  }];
}

def HoistMaps : OpenMPPass<"spruce-hoist-maps"> {
  let summary = "Map a variable once around a loop or a run of regions";
  let description = [{
    Takes the maps that `spruce-narrow-maps` has marked, wherever the host code
    in between cannot tell.
  }];
  let options = [Option<"explain", "explain", "bool", "false",
                        "Remark on each statement that blocks a hoist">];
  let dependentDialects = ["mlir::cf::ControlFlowDialect"];
}

def ReportMaps : OpenMPPass<"spruce-report-maps"> {
  let summary = "Remark on what each target region moves, which way and why";
}

def LowerOffload : OpenMPPass<"spruce-lower-offload"> {
  let summary = "Turn device constructs into procedures and runtime calls";
  let description = [{
    Each target region becomes a procedure. The host builds a map list and
    launches the region; the device exports a kernel for it. On the host, an
    initial thread calls the procedure. Default mappers are built from the
    record types, in place of those that lowering made.
  }];
  let options = [deviceOption,
                 Option<"simdOnly", "simd-only", "bool", "false",
                        "Run each region as if its directive were not there">];
}

def FilterDevice : OpenMPPass<"spruce-filter-device"> {
  let summary = "Keep only what kernels and DECLARE TARGET reach";
  let description = [{
    Runs on the device's module, after `spruce-lower-offload`. A binding is
    reached by a dispatch on its name, and a final procedure by finalization.
  }];
}

def SplitDistribute : OpenMPPass<"spruce-split-distribute"> {
  let summary = "Give each team of a CPU its part of a DISTRIBUTE loop";
  let description = [{
    The loop's bounds are computed from the team's number, and `omp.distribute`
    goes. LLVM's own translation of it runs every iteration in every team under
    most schedules.
  }];
  let options = [deviceOption];
}

def ReduceTeams : OpenMPPass<"spruce-reduce-teams"> {
  let summary = "Give each team of a CPU its own copy of what TEAMS reduces";
  let description = [{
    The teams take turns to combine their copies into the original. LLVM's own
    translation makes one copy for the whole league, on which the teams race.
  }];
}

def LowerForGPU : OpenMPPass<"spruce-lower-for-gpu"> {
  let summary = "Lower teams, worksharing loops and reductions for a GPU";
  let description = [{
    Neighbouring threads get neighbouring iterations. Each kernel is given one of
    three modes: a plain loop with no runtime, SPMD, or generic.
  }];
}

def CheckGPUCode : OpenMPPass<"spruce-check-gpu-code"> {
  let summary = "Refuse, with its source line, what a GPU cannot do";
  let description = [{
    A GPU has no Fortran runtime, and only a part of OpenMP's. Mathematical
    functions are sent to the vendor's library. Runs in the LLVM dialect.
  }];
}

def ShareWork : OpenMPPass<"spruce-share-work"> {
  let summary = "Lower WORKSHARE and WORKDISTRIBUTE";
  let description = [{
    The loops that the array optimizer found free of dependences are shared
    among threads. One thread runs the rest, and publishes the values that the
    loops need.
  }];
}

def PrivatizeDescriptors : OpenMPPass<"spruce-privatize-descriptors"> {
  let summary = "Rebuild descriptors inside the regions that use them";
  let description = [{
    A descriptor becomes a stack slot. One from outside a parallel, task, teams
    or target region would be shared by threads, or outlived by a task. No CSE
    may run between this pass and the conversion to LLVM.
  }];
}

def VerifyDescriptors : OpenMPPass<"spruce-verify-descriptors"> {
  let summary = "Fail if a region still uses a descriptor made outside it";
}

def FinishGPUCode : OpenMPPass<"spruce-finish-gpu-code"> {
  let summary = "Outline parallel regions, and give kernels their entry code";
  let description = [{
    Runs in the LLVM dialect. In a generic kernel, the variables that threads
    share move off the stack, which only its own thread can reach.
  }];
}

def AllowSharing : OpenMPPass<"spruce-allow-sharing"> {
  let summary = "Drop NOALIAS from procedures that may wait for other threads";
  let description = [{
    Across a barrier, another thread may change what a dummy argument refers to.
  }];
}

def RegisterOffload : OpenMPPass<"spruce-register-offload"> {
  let summary = "List the kernels and device variables for libomptarget";
  let description = [{
    Runs on the host's module, in the LLVM dialect.
  }];
}
