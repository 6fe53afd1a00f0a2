//===- spruce-opt.cpp - Run passes on FIR and HLFIR text ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "flang/Optimizer/Dialect/FIRCG/CGOps.h"
#include "flang/Optimizer/HLFIR/Passes.h"
#include "flang/Optimizer/Support/InitFIR.h"
#include "mlir/Tools/mlir-opt/MlirOptMain.h"
#include "mlir/Transforms/Passes.h"
#include "spruce/ABI/Passes.h"
#include "spruce/Checks/Passes.h"
#include "spruce/Directives/Passes.h"
#include "spruce/OpenMP/Passes.h"
#include "spruce/Parallel/Passes.h"
#include "spruce/Phases/Passes.h"
#include "spruce/Reductions/Passes.h"
#include "spruce/Synchronization/Passes.h"
#include "spruce/Transforms/Passes.h"

int main(int argc, char **argv) {
  spruce::registerABIPasses();
  spruce::registerDirectivesPasses();
  spruce::registerOpenMPPasses();
  spruce::registerSynchronizationPasses();
  spruce::registerChecksPasses();
  spruce::registerParallelPasses();
  spruce::registerPhasesPasses();
  spruce::registerReductionsPasses();
  spruce::registerTransformsPasses();

  // The borrowed passes that a test needs around one of Spruce's.
  mlir::registerCanonicalizerPass();
  mlir::registerCSEPass();
  mlir::registerPass([] { return hlfir::createLowerHLFIRIntrinsics(); });
  mlir::registerPass([] { return hlfir::createBufferizeHLFIR(); });
  mlir::registerPass([] { return hlfir::createConvertHLFIRtoFIR(); });

  mlir::DialectRegistry registry;
  fir::support::registerDialects(registry);
  registry.insert<spruce::SpruceDialect>();
  fir::support::addFIRExtensions(registry);
  return mlir::asMainReturnCode(
      mlir::MlirOptMain(argc, argv, "Spruce's pass runner\n", registry));
}
