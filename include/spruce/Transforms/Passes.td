//===- Passes.td - The array passes ---------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

include "mlir/Pass/PassBase.td"

class ArrayPass<string name> : Pass<name, "mlir::ModuleOp"> {
  let dependentDialects = ["spruce::SpruceDialect", "mlir::LLVM::LLVMDialect",
                           "mlir::math::MathDialect"];
}

def RepairAssignments : ArrayPass<"spruce-repair-assignments"> {
  let summary = "Avoid the faults in Flang's lowering of assignment";
  let description = [{
    Keeps the lower bounds of an array component or an optional dummy that an
    allocatable takes, and copies plain records with memmove.
    It runs at every level.
  }];
}

def ExpandWhere : ArrayPass<"spruce-expand-where"> {
  let summary = "Turn WHERE, and assignment through vector subscripts, into sweeps";
  let description = [{
    Each mask and each assignment becomes one spruce.sweep. Constructs with
    defined assignment, or with types that are not plain data, are left to
    Flang.
  }];
}

def ExpandForall : ArrayPass<"spruce-expand-forall"> {
  let summary = "Turn FORALL into sweeps";
  let description = [{
    Handles rectangular index spaces that hold intrinsic assignments of plain
    data. Others are left to Flang.
  }];
}

def ReuseLoads : ArrayPass<"spruce-reuse-loads"> {
  let summary = "Load each integer and descriptor once between changes";
  let description = [{
    Equal bounds then have equal linear forms, and uses of one pointer have one
    root.
  }];
}

def FuseElementals : ArrayPass<"spruce-fuse-elementals"> {
  let summary = "Compute the elements of an expression where they are used";
  let description = [{
    Inlines an hlfir.elemental into its users, unless that would repeat costly
    work, reorder impure calls or move a read past a write. Those that stay are
    given a reason.
  }];
}

def ScalarizeAssignments : ArrayPass<"spruce-scalarize-assignments"> {
  let summary = "Turn array assignments into sweeps";
  let description = [{
    Reallocates an allocatable left side inline, and has a function write its
    result straight into a left side that it cannot see.
  }];
}

def StoreExpressions : ArrayPass<"spruce-store-expressions"> {
  let summary = "Give a temporary to each expression that was not fused";
  let description = [{
    The temporary is filled by a sweep, which gets the same loops as an
    assignment.
  }];
}

def LowerSweeps : ArrayPass<"spruce-lower-sweeps"> {
  let summary = "Plan each sweep, and emit its loops, guards and buffers";
  let description = [{
    Neighbouring sweeps over the same shape share their loops where the
    dependences allow.
  }];
  let options = [
    Option<"plan", "plan", "std::string", "\"cheapest\"",
           "For tests: force temporary, window or guard, or plant flipped">
  ];
}

def FoldSections : ArrayPass<"spruce-fold-sections"> {
  let summary = "Address an element of a section through the whole array";
  let description = [{
    The section then needs no descriptor, and LLVM sees its strides.
  }];
}

def ReportTemporaries : ArrayPass<"spruce-report-temporaries"> {
  let summary = "Warn of each array temporary, with its reason";
  let description = [{
    Runs just before bufferization, so it also sees those that Flang will make.
  }];
  let options = [
    Option<"asErrors", "as-errors", "bool", "false", "Report errors instead">
  ];
}

def VersionStrides : ArrayPass<"spruce-version-strides"> {
  let summary = "Give loops over descriptors a version for unit strides";
  let description = [{
    Runs on FIR, for array statements and DO loops alike. In the fast version
    each element's address is a column's plus a constant stride.
  }];
}

def ExpandConstructors : ArrayPass<"spruce-expand-constructors"> {
  let summary = "Turn array constructors of numbers into elemental expressions";
  let description = [{
    Takes those of up to 16 scalars, and those of up to 8 scalars and arrays.
  }];
}

def ExpandMatmul : ArrayPass<"spruce-expand-matmul"> {
  let summary = "Pick code for MATMUL by the shapes of its operands";
  let description = [{
    Small products unroll, those with a vector become loops, and the rest call a
    register-blocked kernel. A TRANSPOSE of an operand is folded in.
  }];
  let options = [
    Option<"reassociate", "reassociate", "bool", "false",
           "Sum real numbers in vector lanes">,
    Option<"externalBlas", "external-blas", "bool", "false",
           "Send large products to xGEMM">
  ];
}

def ExpandViews : ArrayPass<"spruce-expand-views"> {
  let summary = "Turn intrinsics that only move elements into elemental expressions";
  let description = [{
    These are TRANSPOSE, CSHIFT, EOSHIFT, RESHAPE, SPREAD and TRANSFER.
  }];
}

def ExpandPacking : ArrayPass<"spruce-expand-packing"> {
  let summary = "Turn PACK and UNPACK into loops";
  let description = [{
    The loops can write straight into the left side of an assignment.
  }];
}

def ExpandReductions : ArrayPass<"spruce-expand-reductions"> {
  let summary = "Turn reductions into loops";
  let description = [{
    The loops take elements from their operands one at a time, so elemental
    operands fuse into them.
  }];
  let options = [
    Option<"lanes", "lanes", "bool", "true",
           "Use vector lanes where they change no result">,
    Option<"reassociate", "reassociate", "bool", "false",
           "Sum real numbers in vector lanes">
  ];
}

def SplitLoops : ArrayPass<"spruce-split-loops"> {
  let summary = "Cut a loop where a shift wraps around or an operand ends";
  let description = [{
    No modulo or branch is then left in the inner loop.
  }];
}

def PlaceTemporaries : ArrayPass<"spruce-place-temporaries"> {
  let summary = "Move temporaries from the heap to the stack or the pool";
  let description = [{
    Runs after spruce-tag-storage, which needs to see each allocation.
  }];
}

def InlineFunctions : ArrayPass<"spruce-inline-functions"> {
  let summary = "Inline small array-valued and operator functions";
  let description = [{
    Takes functions of this file that are one array assignment, or whose result
    has allocatable components, so that their expressions fuse with the
    caller's.
  }];
}

def ForwardResults : ArrayPass<"spruce-forward-results"> {
  let summary = "Fuse or move function results that have allocatable components";
  let description = [{
    The components of an inlined result become expressions. Any other result is
    moved into the left side of its assignment.
  }];
}

def PassSections : ArrayPass<"spruce-pass-sections"> {
  let summary = "Pass a block of an array to an explicit-shape dummy without a copy";
  let description = [{
    The callee, if it is in this file, gets a twin that takes a descriptor. The
    call goes there if the columns are contiguous and the shapes agree. A strided
    vector always goes there, if the callee uses its elements in one loop.
  }];
}

def InlineArgumentCopies : ArrayPass<"spruce-inline-argument-copies"> {
  let summary = "Turn copy-in and copy-out into sweeps";
  let description = [{
    They run only if the argument is not contiguous, and only in the direction
    that its INTENT needs.
  }];
}

def ExpandStrings : ArrayPass<"spruce-expand-strings"> {
  let summary = "Make the common operations on strings inline";
  let description = [{
    These are comparison, TRIM, LEN_TRIM, INDEX, SCAN, VERIFY, ADJUSTL and
    REPEAT. TRIM of a variable is a view of it, where the variable cannot change
    meanwhile.
  }];
}

def AssignConcatenations : ArrayPass<"spruce-assign-concatenations"> {
  let summary = "Concatenate strings straight into the left side";
  let description = [{
    Only the first operand may overlap the left side.
  }];
}

def ShortcutRuntime : ArrayPass<"spruce-shortcut-runtime"> {
  let summary = "Give ALLOCATE, DEALLOCATE and MOVE_ALLOC direct code";
  let description = [{
    Also default initialization, destruction, and ASSOCIATED of scalars. The
    dynamic type must be known. Errors and finalization are left to
    spruce-replace-record-calls.
  }];
}

def AssignRecords : ArrayPass<"spruce-assign-records"> {
  let summary = "Copy records that have allocatable components directly";
  let description = [{
    Runs after bufferization. Types with polymorphic or recursive components,
    finalizers or defined assignment are left to spruce-replace-record-calls.
  }];
}

def HoistDescriptors : ArrayPass<"spruce-hoist-descriptors"> {
  let summary = "Load the descriptors of array pointers before a DO loop";
  let description = [{
    The loop can then get a version for unit strides.
  }];
}

def OrderConcurrent : ArrayPass<"spruce-order-concurrent"> {
  let summary = "Nest the indices of DO CONCURRENT in memory order";
  let description = [{
    The index that moves the first subscripts runs innermost.
  }];
}

def RunningExtrema : ArrayPass<"spruce-running-extrema"> {
  let summary = "Let a loop accumulate MAX and MIN in any order";
  let description = [{
    In `e = max(e, x)` inside a loop, a number beats a NaN, and either of two
    zeros may stand. It runs at every level, so that all treat NaNs alike.
  }];
}

def InlineRounding : ArrayPass<"spruce-inline-rounding"> {
  let summary = "Make NINT, FLOOR and CEILING inline";
  let description = [{
    They then vectorize, and call no library on any processor.
  }];
}

def ReleaseStack : Pass<"spruce-release-stack"> {
  let summary = "Give back the stack that one trip of a loop takes";
  let description = [{
    A temporary whose size is known only at run time moves the stack pointer.
    This pass restores the pointer on every back edge of a loop that holds one.
    It runs on the control-flow graph, so loops with EXIT or GOTO count too.
  }];
  let dependentDialects = ["mlir::LLVM::LLVMDialect",
                           "mlir::cf::ControlFlowDialect"];
}

def PlaceVariables : ArrayPass<"spruce-place-variables"> {
  let summary = "Keep large variables and function results off the stack";
  let description = [{
    One whose size is known only at run time stays on the stack if it turns out
    small, and otherwise gets a block of the pool. Runs at every level, on the
    control-flow graph, after function results have become arguments.
  }];
  let options = [
    Option<"maxBytes", "max-bytes", "uint64_t", "65536",
           "The size of the largest variable on the stack">,
    Option<"automatic", "automatic", "bool", "true",
           "Also test sizes at run time">
  ];
}

def ProtectParentheses : ArrayPass<"spruce-protect-parentheses"> {
  let summary = "Keep LLVM from reassociating across parentheses under fast math";
}

def ReportReallocations : ArrayPass<"spruce-report-reallocations"> {
  let summary = "Warn of each assignment that may reallocate its left side";
  let options = [
    Option<"all", "all", "bool", "false",
           "Also for scalars and for derived types">,
    Option<"asErrors", "as-errors", "bool", "false", "Report errors instead">
  ];
}
