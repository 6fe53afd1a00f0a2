//===- ImportKernels.cpp - Kernels in the device's module -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#define GEN_PASS_DEF_IMPORTKERNELS
#include "../OpenMP/GPU/GPU.h"
#include "../OpenMP/Offload/Kernels.h"
#include "../OpenMP/Regions/Symbols.h"
#include "Kernels.h"
#include "Regions.h"
#include "mlir/Bytecode/BytecodeReader.h"
#include "mlir/IR/AsmState.h"
#include "spruce/Parallel/Passes.h"
#include "spruce/Tuning/Parallel.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/Module.h"
#include "llvm/IRReader/IRReader.h"
#include "llvm/Support/SourceMgr.h"

using namespace mlir;
using namespace spruce;
using namespace spruce::parallel;

/// Gives each thread of the device its part of the nest in `body`.
static void dealOut(CodeBuilder &builder, func::FuncOp body) {
  NestOp nest = *body.getOps<NestOp>().begin();
  SmallVector<unsigned> indices(
      cast<DenseI32ArrayAttr>(nest->removeAttr(dealtAttribute)).asArrayRef());
  builder.moveTo(nest);
  if (openmp::isForGPU(builder.getModule())) {
    openmp::gpu::Team team = {builder, openmp::gpu::Mode::Plain};
    auto timesThreads = [&](StringRef routine) {
      Value teams =
          builder.toIndex(builder.call(routine, {}, builder.getI32Type()));
      return builder.multiply(teams, builder.toIndex(team.getSize()));
    };
    Value before = timesThreads("__spruce_gpu_team");
    Value number = builder.add(before, builder.toIndex(team.getThread()));
    return narrowToStrides(builder, nest, indices,
                           {number, timesThreads("__spruce_gpu_teams")});
  }
  // The region takes in the private variables too.
  Block &entry = body.front();
  builder.setInsertionPoint(entry.getTerminator());
  Operation *last = entry.getTerminator()->getPrevNode();
  makeRegion(builder, /*work=*/nullptr, [&](Part part) {
    builder.getBlock()->getOperations().splice(
        builder.getInsertionPoint(), entry.getOperations(), entry.begin(),
        std::next(last->getIterator()));
    builder.setInsertionPoint(nest);
    narrowToRun(builder, nest, indices, part,
                nest->hasAttr(marks::pieces) ? 1 : tuning::sharingGrain);
  });
}

static void exportKernel(CodeBuilder &builder, func::FuncOp body,
                         StringRef name) {
  dealOut(builder, body);
  // These stand for the arguments, of which only the layout matters.
  Block standIns;
  openmp::ArgumentBlock block(builder);
  for (bool isAddress :
       cast<DenseBoolArrayAttr>(body->removeAttr(wordsAttribute)).asArrayRef())
    block.add({standIns.addArgument(
        isAddress ? builder.getRefType(builder.getI8Type())
                  : builder.getI64Type(),
        builder.loc)});
  openmp::createKernel(builder, name, body, block);
  if (openmp::isForGPU(builder.getModule()))
    builder.symbols->lookup(name)->setAttr(
        openmp::gpu::modeAttribute,
        builder.getI64IntegerAttr(static_cast<int>(openmp::gpu::Mode::Plain)));
}

namespace {
struct ImportKernels : spruce::impl::ImportKernelsBase<ImportKernels> {
  using Base::Base;

  LogicalResult read(Block &into) {
    llvm::LLVMContext context;
    llvm::SMDiagnostic error;
    std::unique_ptr<llvm::Module> host =
        llvm::getLazyIRFileModule(hostFile, error, context);
    if (!host)
      return getOperation().emitError("cannot read the host's kernels from '")
             << hostFile.getValue() << "': " << error.getMessage();
    llvm::GlobalVariable *holder = host->getGlobalVariable(kernelsSymbol);
    if (!holder)
      return success();
    StringRef bytes =
        cast<llvm::ConstantDataSequential>(holder->getInitializer())
            ->getRawDataValues();
    return readBytecodeFile(
        {bytes, hostFile}, &into,
        ParserConfig(&getContext(), /*verifyAfterParse=*/false));
  }

  void runOnOperation() override {
    Block parsed;
    if (failed(read(parsed)))
      return signalPassFailure();
    if (parsed.empty())
      return;
    auto builder = CodeBuilder::forModule(getOperation());
    SmallVector<std::pair<func::FuncOp, std::string>> kernels;
    for (Operation &symbol : llvm::make_early_inc_range(
             *cast<ModuleOp>(parsed.front()).getBody())) {
      std::string name = SymbolTable::getSymbolName(&symbol).str();
      // Both modules may declare a routine of the runtime's.
      if (builder.symbols->lookup(name))
        continue;
      if (symbol.hasAttr(wordsAttribute)) {
        SymbolTable::setSymbolName(&symbol, "__spruce_body" + name);
        kernels.emplace_back(cast<func::FuncOp>(symbol), name);
      }
      symbol.remove();
      builder.symbols->insert(&symbol);
    }
    for (auto &[body, name] : kernels)
      exportKernel(builder, body, name);
  }
};
} // namespace
