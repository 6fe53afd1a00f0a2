//===- Kernels.cpp - The version of a nest for a device -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Kernels.h"
#include "../Loops/Nests/Nests.h"
#include "../OpenMP/Offload/Maps.h"
#include "../OpenMP/Regions/Arguments.h"
#include "../OpenMP/Regions/Constructs.h"
#include "../OpenMP/Regions/Symbols.h"
#include "Footprints.h"
#include "Regions.h"
#include "mlir/Bytecode/BytecodeWriter.h"
#include "mlir/Transforms/RegionUtils.h"
#include "spruce/Tuning/Parallel.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/xxhash.h"

using namespace mlir;
using namespace spruce;
using namespace spruce::parallel;

KernelMaker::KernelMaker(ModuleOp host, const ModuleFacts &facts)
    : host(host), facts(facts), kernels(ModuleOp::create(host.getLoc())) {}

/// Copies to `kernels` what `code` names, under names that no source has.
void KernelMaker::takeSymbols(Operation *code) {
  code->walk([&](Operation *op) {
    StringRef field = isa<fir::CallOp>(op)     ? "callee"
                      : isa<fir::AddrOfOp>(op) ? "symbol"
                                               : "";
    auto reference = op->getAttrOfType<SymbolRefAttr>(field);
    if (!reference)
      return;
    Operation *symbol = SymbolTable::lookupSymbolIn(host, reference);
    if (!names.contains(symbol)) {
      auto prepared = copies.find(symbol);
      Operation *copy = prepared == copies.end() ? symbol->clone()
                                                 : prepared->second.release();
      kernels->push_back(copy);
      auto procedure = dyn_cast<func::FuncOp>(copy);
      if (!procedure || !procedure.isDeclaration())
        SymbolTable::setSymbolName(copy, "__spruce_taken_" +
                                             std::to_string(names.size()));
      names[symbol] = SymbolTable::getSymbolName(copy);
      if (!procedure)
        cast<fir::GlobalOp>(copy).setLinkName("internal");
      takeSymbols(copy);
    }
    op->setAttr(field, SymbolRefAttr::get(names[symbol]));
  });
}

/// The lower bounds of a component are in its designator, and not in the
/// descriptor that this makes. A kernel gets only the descriptor.
static void restateLowerBounds(Block &code) {
  llvm::SetVector<Value> outsiders;
  getUsedValuesDefinedAbove(*code.getParent(), outsiders);
  CodeBuilder builder(&code.front());
  for (Value outsider : outsiders) {
    auto part = outsider.getDefiningOp<hlfir::DesignateOp>();
    auto shape = part && part.getShape()
                     ? part.getShape().getDefiningOp<fir::ShapeShiftOp>()
                     : nullptr;
    if (!shape || !isa<fir::BaseBoxType>(outsider.getType()))
      continue;
    Value shift = builder.make<fir::ShiftOp>(
        fir::ShiftType::get(builder.getContext(), shape.getOrigins().size()),
        shape.getOrigins());
    auto bounded = builder.make<fir::ReboxOp>(outsider.getType(), outsider,
                                              shift, /*slice=*/Value());
    outsider.replaceUsesWithIf(bounded, [&](OpOperand &use) {
      return use.getOwner() != bounded &&
             code.findAncestorOpInBlock(*use.getOwner());
    });
  }
}

namespace {
/// What a kernel is given, and the data that this locates.
struct Operand {
  openmp::Argument argument;
  Value used = {};
  bool isWritten = false;
};
} // namespace

void KernelMaker::launch(CodeBuilder &builder, NestOp nest,
                         const Sharing &sharing, Value isPossible,
                         Value isLarge) {
  auto procedure = nest->getParentOfType<func::FuncOp>();
  builder.moveTo(nest);
  // Objects that are linked together must not have a kernel's name in common.
  std::string file = openmp::getPlace(nest.getLoc()).file.str();
  std::string name =
      (openmp::kernelPrefix + flang::getSourceName(procedure.getName()) + "_" +
       llvm::utohexstr(llvm::xxh3_64bits(file + procedure.getName().str())) +
       "_" + Twine(++count))
          .str();
  llvm::erase_if(name, [](char letter) {
    return !llvm::isAlnum(letter) && letter != '_';
  });

  auto tryKernel = [&]() -> Value {
    Value iterations = countIterations(builder, nest, sharing.indices);
    auto holder = builder.make<fir::IfOp>(builder.boolean(true),
                                          /*withElseRegion=*/false);
    Block &code = holder.getThenRegion().front();
    builder.setInsertionPointToStart(&code);
    NestOp dealt;
    PrivateNest(builder, nest, sharing).emit([&](NestOp copy) {
      return dealt = copy, Value();
    });
    dealt->setAttr(dealtAttribute,
                   builder.getDenseI32ArrayAttr(SmallVector<int32_t>(
                       sharing.indices.begin(), sharing.indices.end())));
    eraseUnused(holder);
    MemoryAnalysis analysis(facts);
    SmallVector<Access, 0> writes = analysis.getAccesses(holder);
    llvm::erase_if(writes,
                   [](const Access &access) { return !access.isWrite; });

    restateLowerBounds(code);
    func::FuncOp twin = builder.enterFunction(name, builder.getAddressType());
    func::FuncOp body =
        builder.enterFunction(name + "_body", builder.getAddressType());
    llvm::SetVector<Value> outsiders =
        moveInto(body, code, /*remakesViews=*/false);
    builder.setInsertionPoint(holder);
    openmp::ArgumentBlock block(builder);
    SmallVector<Operand> operands;
    for (Value value : outsiders) {
      Operand operand = {{value, /*isCopied=*/false, mayBeAbsentBox(value)}};
      if (parallel::travelsByValue(value)) {
        operand.argument.isCopied = operand.argument.isOptional = true;
      } else if (locatesData(value.getType())) {
        operand.used = findBounded(value);
        operand.isWritten = llvm::any_of(writes, [&](const Access &write) {
          return isMadeThrough(write, value, analysis);
        });
      }
      operand.argument = block.add(operand.argument);
      operands.push_back(operand);
    }

    Type address = builder.getAddressType();
    auto mark = [&] {
      std::prev(builder.getInsertionPoint())
          ->setAttr(launchAttribute, builder.getUnitAttr());
    };
    Value where = openmp::describePosition(
        builder, file, flang::getSourceName(procedure.getName()));
    Value words = builder.callOpaque(
        "__spruce_start_launch", {where, builder.word(block.getWordCount())},
        LLVM::LLVMPointerType::get(builder.getContext()));
    mark();
    Operation *start = words.getDefiningOp();
    words = builder.convert(address, words);
    SmallVector<bool> isAddress(block.getWordCount(), false);
    for (const Operand &operand : operands) {
      block.write(words, operand.argument);
      if (!operand.used)
        continue;
      isAddress[operand.argument.firstWord] = true;
      Value used = describeData(builder, operand.used),
            home = findHome(operand.used);
      builder.callRoutine(
          "__spruce_add_operand",
          {builder.word(operand.argument.firstWord), used,
           home == operand.used ? used : describeData(builder, home),
           builder.word(operand.isWritten)});
      mark();
    }
    // The block of arguments is the runtime's own.
    for (Operation *op = start; op != holder; op = op->getNextNode())
      for (auto store : collect<fir::StoreOp>(op))
        store->setAttr(launchAttribute, builder.getUnitAttr());
    Value hasRun = builder.callOpaque(
        "__spruce_launch",
        {builder.addressOf(twin), builder.toWord(iterations),
         builder.make<arith::ExtUIOp>(builder.getI64Type(), isLarge)},
        builder.getI64Type());
    mark();
    hasRun = builder.negate(builder.equal(hasRun, builder.word(0)));

    {
      CodeBuilder::Detour detour(builder);
      builder.setInsertionPointToStart(&body.front());
      for (const openmp::Argument &argument : block.getArguments())
        replaceAllUsesInRegionWith(argument.value,
                                   block.read(body.getArgument(0), argument),
                                   body.getBody());
      // The address of the twin stands for the kernel, so it must be its own.
      builder.setInsertionPointToStart(&twin.front());
      builder.make<LLVM::Trap>();
    }
    builder.setInsertionPointAfter(holder);
    holder.erase();
    builder.symbols->remove(body);
    body->remove();
    body.setName(name);
    body->setAttr(wordsAttribute, builder.getDenseBoolArrayAttr(isAddress));
    kernels->push_back(body);
    takeSymbols(body);
    return hasRun;
  };

  Value holdsData = builder.callOpaque("__spruce_device_holds_data", {},
                                       builder.getI64Type());
  std::prev(builder.getInsertionPoint())
      ->setAttr(launchAttribute, builder.getUnitAttr());
  Value mayPay = builder.either(
      isLarge, builder.negate(builder.equal(holdsData, builder.word(0))));
  Value hasRun =
      builder.chooseOne(builder.both(isPossible, mayPay), builder.getI1Type(),
                        tryKernel, [&] { return builder.boolean(false); });
  builder.when(builder.negate(hasRun), [&] { builder.moveHere(nest); });
  keepSerialForms(nest);
}

void KernelMaker::launch(CodeBuilder &builder, const Candidate &candidate) {
  NestOp nest = candidate.nest;
  ParallelRequest request = ParallelRequest::at(nest);
  builder.moveTo(nest);
  Value isLarge = builder.atMost(builder.index(request.getLeastWork()),
                                 candidate.work.total);
  if (candidate.sharing.accumulations.empty())
    return launch(builder, nest, candidate.sharing, candidate.isPossible,
                  isLarge);

  Value iterations = countIterations(builder, nest, candidate.sharing.indices);
  Value isMany = builder.atMost(
      builder.index(request.unlessForced(tuning::leastDeviceElements)),
      iterations);
  SmallVector<NestOp, 2> steps;
  whenLarge(
      builder,
      builder.both(builder.either(isMany, isLarge), candidate.isPossible),
      [&] {
        Value pieces = builder.min(builder.max(iterations, builder.index(1)),
                                   builder.index(tuning::mostDeviceBlocks));
        steps = accumulateInPieces(builder, nest, candidate.sharing, pieces,
                                   /*isForDevice=*/true);
      },
      [&] { keepSerialForms(builder.clone(*nest)); });
  nest.erase();
  Sharing ofPieces;
  ofPieces.indices = {0};
  for (NestOp step : steps) {
    builder.moveTo(step);
    launch(builder, step, ofPieces, builder.boolean(true), isLarge);
  }
}

void KernelMaker::handOver(CodeBuilder &builder) {
  if (count == 0)
    return;
  std::string bytes;
  llvm::raw_string_ostream stream(bytes);
  (void)writeBytecodeToFile(*kernels, stream);
  // LLVM keeps a weak global, and emits nothing of this section.
  builder
      .makeSymbol<LLVM::GlobalOp>(
          LLVM::LLVMArrayType::get(builder.getI8Type(), bytes.size()),
          /*isConstant=*/true, LLVM::Linkage::Weak, kernelsSymbol,
          builder.getStringAttr(bytes))
      .setSection("llvm.metadata");
}
