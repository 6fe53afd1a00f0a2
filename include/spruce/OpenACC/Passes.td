//===- Passes.td - The OpenACC pass ---------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

include "mlir/Pass/PassBase.td"

def LowerOpenACC : Pass<"spruce-lower-openacc", "mlir::ModuleOp"> {
  let summary = "Turn OpenACC's constructs into OpenMP's";
  let description = [{
    A compute construct becomes a data region around a run of target regions.
    It has one gang, whose threads share each outermost loop that is marked or
    proved independent. Data clauses become maps that follow no component, and
    ASYNC and WAIT go, since every construct waits for its own work.
  }];
  let options = [
    Option<"device", "device", "bool", "false", "Compile the device's side">,
    Option<"reportsParallel", "report-parallel", "bool", "false",
           "Say which loops run in parallel">,
    Option<"reportsMissed", "report-missed", "bool", "false",
           "Say why a loop runs in order">,
    ListOption<"declared", "declared", "std::string",
               "The variables that some DECLARE directive names">
  ];
  let dependentDialects = ["mlir::LLVM::LLVMDialect",
                           "mlir::omp::OpenMPDialect",
                           "mlir::scf::SCFDialect"];
}
