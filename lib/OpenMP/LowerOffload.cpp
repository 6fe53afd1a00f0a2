//===- LowerOffload.cpp - Lower the device constructs ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The device runs no construct of its own, and nor does a host with no offload
// target. There a target region is a call, and a data construct only waits.
// On the host, an initial thread makes the call if the region could tell.
//
//===----------------------------------------------------------------------===//

#include "Kernels.h"
#include "Mappers.h"
#include "Maps.h"
#include "Symbols.h"
#include "flang/Optimizer/Support/InternalNames.h"
#include "spruce/OpenMP/Passes.h"
#include "llvm/ADT/TypeSwitch.h"

namespace spruce {
#define GEN_PASS_DEF_LOWEROFFLOAD
#include "spruce/OpenMP/Passes.h.inc"
} // namespace spruce

using namespace mlir;
using namespace spruce::openmp;
using namespace spruce::runtime;

static omp::MapInfoOp getMap(Value operand) {
  return operand.getDefiningOp<omp::MapInfoOp>();
}

static Argument passCopy(Value address) {
  Argument argument;
  argument.value = address;
  argument.isCopied = true;
  argument.isOptional = mayBeAbsent(address);
  return argument;
}

/// Passes what locates a variable's data: its address, or its descriptor.
static Argument passLocation(Value variable, Value witness) {
  Argument argument;
  argument.value = variable;
  argument.isCopied = isDescriptorAddress(variable.getType());
  argument.isOptional =
      (argument.isCopied || isa<fir::BaseBoxType>(variable.getType())) &&
      mayBeAbsent(variable);
  argument.witness = witness;
  return argument;
}

/// Makes a region a plain call on the caller's own variables.
static void dropOffloadClauses(omp::TargetOp target) {
  target.getThreadLimitMutable().clear();
  target.getDependVarsMutable().clear();
  target.removeDependKindsAttr();
  target.setNowait(false);
  for (Value operand : target.getMapVars())
    getMap(operand).setMapCaptureType(omp::VariableCaptureKind::ByRef);
}

namespace {
/// Lowers one construct.
class ConstructLowering {
public:
  ConstructLowering(ModuleBuilder &builder, Mappers &mappers,
                    const spruce::ModuleFacts &facts, Operation *op,
                    bool offloads)
      : builder(builder), mappers(mappers), facts(facts), op(op),
        loc(op->getLoc()), offloads(offloads) {
    builder.setInsertionPoint(op);
  }

  bool hasFailed() const { return emitter && emitter->hasFailed(); }

  template <typename Op>
  void lowerStandalone(Op directive, Construct kind) {
    if (!directive.getNowait())
      waitForDependences(directive);
    startList(directive, kind);
    emitMaps(directive.getMapVars());
    runAsTaskIf(directive.getNowait(), directive, [&] {
      if (offloads)
        builder.callWithAnyEffect(loc, "__spruce_data_move", maps);
    });
  }

  void lowerData(omp::TargetDataOp data) {
    startList(data, Construct::Data);
    emitMaps(data.getMapVars());
    SmallVector<std::pair<Value, BlockArgument>> uses;
    cast<omp::BlockArgOpenMPOpInterface>(op).getBlockArgsPairs(uses);
    SmallVector<Value> values(uses.size());
    for (auto [operand, parameter] : uses)
      values[parameter.getArgNumber()] = getMappedVariable(getMap(operand));

    if (offloads) {
      SmallVector<Argument> arguments(uses.size());
      for (auto [operand, parameter] : uses)
        arguments[parameter.getArgNumber()] = findOnDevice(
            getMap(operand),
            llvm::is_contained(data.getUseDevicePtrVars(), operand));
      ArgumentBlock block(builder);
      for (Argument &argument : arguments)
        block.add(argument);
      Value words = sendArguments(block, arguments);
      builder.callWithAnyEffect(loc, "__spruce_data_begin", maps);
      for (auto [value, argument] : llvm::zip(values, arguments))
        value = block.read(loc, words, argument);
    }
    for (auto [value, type] :
         llvm::zip(values, data.getRegion().getArgumentTypes()))
      value = builder.createConvertWithVolatileCast(loc, type, value);
    if (!data.getRegion().empty())
      inlineRegion(builder, loc, data.getRegion(), values);
    if (offloads)
      builder.callWithAnyEffect(loc, "__spruce_data_end", maps);
  }

  void lowerTarget(omp::TargetOp target, const Launch &launch, StringRef name,
                   bool exportsKernel) {
    // A private copy that the host makes must be freed before it goes on.
    bool isDeferred =
        target.getNowait() && llvm::all_of(target.getPrivateVars(), isSmall);
    if (!isDeferred)
      waitForDependences(target);
    startList(target, Construct::Target);
    if (offloads)
      builder.call(loc, "__spruce_launch_size",
                   {maps, launch.teams, launch.threads, launch.iterations});
    SmallVector<Argument> arguments = gatherArguments(target, exportsKernel);
    func::FuncOp region =
        outlineRegion(builder, target, launch, name, arguments, facts);
    ArgumentBlock block(builder);
    for (Argument &argument : arguments)
      block.add(argument);

    if (exportsKernel)
      createKernel(builder, kernelPrefix + name,
                   createUnpacker(builder, unpackerPrefix + name, region, block,
                                  arguments),
                   block, arguments);
    if (offloads) {
      func::FuncOp kernel =
          launch.needsInitialThread
              ? createHostKernel(builder, kernelPrefix + name,
                                 createUnpacker(builder, unpackerPrefix + name,
                                                region, block, arguments))
              : createUnpacker(builder, kernelPrefix + name, region, block,
                               arguments);
      sendArguments(block, arguments);
      if (target->hasAttr(printsAttribute))
        flushOutput();
      runAsTaskIf(isDeferred, target, [&] {
        builder.callWithAnyEffect(loc, "__spruce_target",
                                  {maps, builder.addressOf(loc, kernel)});
      });
    } else {
      callOnHost(target, region, arguments, isDeferred, [&](ValueRange values) {
        if (launch.needsInitialThread)
          callOnInitialThread(region, name, arguments, values);
        else
          fir::CallOp::create(builder, loc, region, values);
      });
    }
    destroyPrivateCopies(builder, loc, privateCopies);
  }

private:
  template <typename Op>
  void startList(Op directive, Construct kind) {
    if (!offloads)
      return;
    Value device = directive.getDevice()
                       ? builder.createConvert(loc, builder.getI64Type(),
                                               directive.getDevice())
                       : builder.getInt(loc, defaultDevice);
    if (Value condition = directive.getIfExpr())
      device = arith::SelectOp::create(builder, loc, condition, device,
                                       builder.getInt(loc, hostDevice));
    auto place = loc->findInstanceOf<FileLineColLoc>();
    StringRef procedure = op->getParentOfType<func::FuncOp>().getName();
    Value where = describePosition(
        builder, loc, place ? place.getFilename().strref() : "",
        fir::NameUniquer::deconstruct(procedure).second.name);
    maps = builder.call(
        loc, "__spruce_maps_create",
        {builder.getInt(loc, static_cast<std::int64_t>(kind)), device, where},
        builder.getAddressType());
    emitter.emplace(builder, mappers, maps, kind);
  }

  void emitMaps(ValueRange operands) {
    if (offloads)
      for (Value operand : operands)
        emitter->emit(getMap(operand));
  }

  template <typename Op>
  void startTask(Op directive, Value condition) {
    omp::TaskOperands clauses;
    clauses.ifExpr = condition;
    clauses.dependVars = directive.getDependVars();
    if (std::optional<ArrayAttr> kinds = directive.getDependKinds())
      clauses.dependKinds.assign(kinds->begin(), kinds->end());
    enterConstruct(builder, omp::TaskOp::create(builder, loc, clauses));
  }

  template <typename Op>
  void waitForDependences(Op directive) {
    OpBuilder::InsertionGuard guard(builder);
    if (!directive.getDependVars().empty())
      startTask(directive, builder.createBool(loc, false));
  }

  template <typename Op>
  void runAsTaskIf(bool isDeferred, Op directive, function_ref<void()> emit) {
    OpBuilder::InsertionGuard guard(builder);
    if (isDeferred)
      startTask(directive, Value());
    emit();
  }

  /// The device has a Fortran runtime, and so an output buffer, of its own.
  void flushOutput() {
    constexpr int standardOutput = 6;
    Type i32 = builder.getI32Type(),
         bytes = builder.getRefType(builder.getI8Type());
    Value statement =
        builder.call(loc, "_FortranAioBeginFlush",
                     {builder.createIntegerConstant(loc, i32, standardOutput),
                      builder.createNullConstant(loc, bytes),
                      builder.createIntegerConstant(loc, i32, 0)},
                     bytes);
    builder.call(loc, "_FortranAioEndIoStatement", statement, i32);
  }

  Value sendArguments(ArgumentBlock &block, ArrayRef<Argument> arguments) {
    Value words =
        builder.call(loc, "__spruce_maps_arguments",
                     {maps, builder.getInt(loc, block.getWordCount())},
                     builder.getAddressType());
    for (const Argument &argument : arguments) {
      block.write(loc, words, argument);
      block.translate(loc, maps, words, argument);
    }
    return words;
  }

  /// For USE_DEVICE_PTR and USE_DEVICE_ADDR.
  Argument findOnDevice(omp::MapInfoOp map, bool isPointerClause) {
    Value variable = getMappedVariable(map);
    if (!isPointerClause ||
        !fir::isa_builtin_cptr_type(fir::unwrapRefType(variable.getType())))
      return passLocation(variable, emitter->lookUp(map));
    Argument argument = passCopy(variable);
    argument.witness = builder.createConvert(
        loc, builder.getAddressType(),
        fir::factory::genCPtrOrCFunptrValue(builder, loc, variable));
    return argument;
  }

  /// The region's arguments, in order. Host and device must lay them out alike.
  SmallVector<Argument> gatherArguments(omp::TargetOp target, bool isDevice) {
    auto clauses = cast<omp::BlockArgOpenMPOpInterface>(op);
    SmallVector<Argument> arguments(target.getRegion().getNumArguments());
    auto gather = [&](ValueRange operands, ArrayRef<BlockArgument> parameters,
                      function_ref<Argument(Value, BlockArgument)> pass) {
      for (auto [operand, parameter] : llvm::zip(operands, parameters))
        arguments[parameter.getArgNumber()] = pass(operand, parameter);
    };
    hasDevice = offloads || isDevice;
    gather(target.getHostEvalVars(), clauses.getHostEvalBlockArgs(),
           [](Value value, BlockArgument) { return passLocation(value, {}); });
    gather(target.getHasDeviceAddrVars(), clauses.getHasDeviceAddrBlockArgs(),
           [](Value operand, BlockArgument) {
             Value variable = getMappedVariable(getMap(operand));
             // A C_PTR is on the host, and holds a device address.
             return fir::isa_builtin_cptr_type(
                        fir::unwrapRefType(variable.getType()))
                        ? passCopy(variable)
                        : passLocation(variable, {});
           });
    gather(target.getMapVars(), clauses.getMapBlockArgs(),
           [&](Value operand, BlockArgument parameter) {
             return passMapped(getMap(operand), parameter);
           });
    gather(target.getPrivateVars(), clauses.getPrivateBlockArgs(),
           [&](Value variable, BlockArgument parameter) {
             unsigned position =
                 parameter.getArgNumber() - clauses.getPrivateBlockArgsStart();
             auto name =
                 cast<SymbolRefAttr>((*target.getPrivateSyms())[position]);
             return passPrivate(variable,
                                builder.symbols.lookup<omp::PrivateClauseOp>(
                                    name.getRootReference()));
           });
    return arguments;
  }

  Argument passMapped(omp::MapInfoOp map, BlockArgument parameter) {
    Value variable = getMappedVariable(map);
    if (travelsByValue(map))
      return passScalar(variable);
    Value witness = offloads ? emitter->emit(map) : Value();

    // The region and the procedures that it calls must see one variable.
    fir::GlobalOp global = getGlobal(variable, builder.symbols);
    if (global && isDeclaredForDevice(global) &&
        global.resultType() == parameter.getType()) {
      OpBuilder::InsertionGuard guard(builder);
      builder.setInsertionPointToStart(parameter.getOwner());
      parameter.replaceAllUsesWith(builder.addressOf(loc, global));
    }
    return passLocation(variable, witness);
  }

  /// Lowering makes a scalar FIRSTPRIVATE unless it knows it to be DECLARE
  /// TARGET, which it cannot for a module in another file.
  Argument passScalar(Value address) {
    Argument argument = passCopy(address);
    fir::GlobalOp global = getGlobal(address, builder.symbols);
    if (!hasDevice || !global || !isVariable(global) ||
        (global.isInitialized() && !isDeclaredForDevice(global)))
      return argument;
    argument.declared = builder.getNull(loc);
    if (offloads)
      argument.declared = emitter->emitIf(
          loc,
          builder.genIsNotNullAddr(
              loc, builder.addressOfOptional(loc, getDeclaredName(global))),
          address);
    return argument;
  }

  /// The host makes any larger private copy, and maps it.
  Argument passPrivate(Value variable, omp::PrivateClauseOp recipe) {
    bool isFirst =
        recipe.getDataSharingType() == omp::DataSharingClauseType::FirstPrivate;
    if (isSmall(variable)) {
      fir::GlobalOp global = getGlobal(variable, builder.symbols);
      return isFirst && global && !global.isInitialized() ? passScalar(variable)
                                                          : passCopy(variable);
    }
    Value copy = makePrivateCopy(builder, loc, recipe, variable);
    privateCopies.emplace_back(recipe, copy);
    Value witness;
    if (offloads) {
      Type type = copy.getType();
      bool hasValue =
          isFirst || fir::isa_derived(fir::getFortranElementType(type));
      std::int64_t flags = fir::isPointerType(type) ? LookUp
                           : hasValue               ? To
                                                    : 0;
      witness = emitter->emitWhole(loc, copy, builder.getInt(loc, flags),
                                   mappers.getStructural(type));
    }
    return passLocation(copy, witness);
  }

  /// `values` are what `region` takes for `originals`.
  void callOnInitialThread(func::FuncOp region, StringRef name,
                           ArrayRef<Argument> originals, ValueRange values) {
    ArgumentBlock block(builder);
    SmallVector<Argument> arguments(values.size());
    for (auto [argument, original, value] :
         llvm::zip(arguments, originals, values)) {
      argument.value = value;
      argument.isOptional = original.isOptional && !original.isCopied;
      block.add(argument);
    }
    Value words = builder.createTemporary(loc, block.getStorageType());
    for (const Argument &argument : arguments)
      block.write(loc, words, argument);
    runOnInitialThread(builder, loc,
                       createUnpacker(builder, unpackerPrefix + name, region,
                                      block, arguments),
                       words);
  }

  /// Runs `call` on the values that `region` takes.
  void callOnHost(omp::TargetOp target, func::FuncOp region,
                  ArrayRef<Argument> arguments, bool isDeferred,
                  function_ref<void(ValueRange)> call) {
    auto isOwnCopy = [](const Argument &argument) {
      return argument.isCopied &&
             !isDescriptorAddress(argument.value.getType());
    };
    // Values are read now, and stored where a task cannot outlive them.
    SmallVector<Value> values, presence;
    for (const Argument &argument : arguments) {
      Value value = argument.value, present;
      if (isOwnCopy(argument)) {
        if (argument.isOptional) {
          present = builder.genIsNotNullAddr(loc, value);
          Value unset = builder.createConvertWithVolatileCast(
              loc, value.getType(),
              builder.createTemporary(loc,
                                      fir::unwrapRefType(value.getType())));
          value = arith::SelectOp::create(builder, loc, present, value, unset);
        }
        value = fir::LoadOp::create(builder, loc, value);
      }
      values.push_back(value);
      presence.push_back(present);
    }
    runAsTaskIf(isDeferred, target, [&] {
      for (auto [argument, value, present, type] :
           llvm::zip(arguments, values, presence, region.getArgumentTypes())) {
        if (isOwnCopy(argument)) {
          Value copy = builder.createTemporary(loc, value.getType());
          fir::StoreOp::create(builder, loc, value, copy);
          value = present ? arith::SelectOp::create(
                                builder, loc, present, copy,
                                builder.createNullConstant(loc, copy.getType()))
                          : copy;
        }
        value = builder.createConvertWithVolatileCast(loc, type, value);
      }
      call(values);
    });
  }

  ModuleBuilder &builder;
  Mappers &mappers;
  const spruce::ModuleFacts &facts;
  Operation *op;
  Location loc;
  /// Whether to emit runtime calls.
  bool offloads;
  /// Whether the region will have a kernel, from this job or another.
  bool hasDevice = false;
  Value maps;
  std::optional<MapEmitter> emitter;
  PrivateCopies privateCopies;
};

struct LowerOffload : spruce::impl::LowerOffloadBase<LowerOffload> {
  using Base::Base;

  void runOnOperation() override {
    ModuleOp module = getOperation();
    SymbolTable symbols(module);
    ModuleBuilder builder(module, symbols);
    planLaunches(builder);
    Mappers mappers(builder);
    for (auto function : llvm::to_vector(module.getOps<func::FuncOp>()))
      lowerConstructs(builder, mappers, function);
    if (mappers.hasFailed())
      signalPassFailure();

    for (Operation &symbol : llvm::make_early_inc_range(*module.getBody())) {
      if (isa<omp::DeclareMapperOp>(symbol))
        symbol.erase();
      // LLVM would register these itself. The device's filter still needs them.
      else if (!device)
        symbol.removeAttr(declareTargetAttribute);
    }
  }

  /// The analyses need all the regions in their places.
  void planLaunches(ModuleBuilder &builder) {
    launches.clear();
    SmallVector<omp::TargetOp> targets = collect<omp::TargetOp>(builder.module);
    if (simdOnly)
      llvm::for_each(targets, dropOffloadClauses);
    if (targets.empty() || simdOnly)
      return;
    Effects effects(builder.module, getAnalysis<spruce::ModuleFacts>());
    for (omp::TargetOp target : targets) {
      bool hasDevice = (device || hasOffloadTargets(builder.module)) &&
                       !target->getParentOfType<omp::TargetOp>();
      Launch &launch = launches[target] =
          planLaunch(builder, effects, target, hasDevice);
      launch.needsInitialThread &= !device;
    }
  }

  void lowerConstructs(ModuleBuilder &builder, Mappers &mappers,
                       func::FuncOp function) {
    SmallVector<Operation *> constructs;
    function.walk([&](Operation *op) {
      if (isa<omp::TargetOp, omp::TargetDataOp, omp::TargetEnterDataOp,
              omp::TargetExitDataOp, omp::TargetUpdateOp>(op))
        constructs.push_back(op);
    });
    if (constructs.empty())
      return;
    mappers.setScope(function);

    // Procedures have unique names, and no pass has yet removed a dead region.
    unsigned regionCount = 0;
    for (Operation *op : constructs) {
      bool isNested = op->getParentOfType<omp::TargetOp>() != nullptr;
      ConstructLowering lowering(
          builder, mappers, getAnalysis<spruce::ModuleFacts>(), op,
          !device && !isNested && hasOffloadTargets(getOperation()));
      llvm::TypeSwitch<Operation *>(op)
          .Case([&](omp::TargetOp target) {
            lowering.lowerTarget(
                target, launches[target],
                (function.getName() + "_" + Twine(++regionCount)).str(),
                device && !isNested);
          })
          .Case([&](omp::TargetDataOp data) { lowering.lowerData(data); })
          .Case([&](omp::TargetEnterDataOp enter) {
            lowering.lowerStandalone(enter, Construct::Enter);
          })
          .Case([&](omp::TargetExitDataOp exit) {
            lowering.lowerStandalone(exit, Construct::Exit);
          })
          .Case([&](omp::TargetUpdateOp update) {
            lowering.lowerStandalone(update, Construct::Update);
          });
      if (lowering.hasFailed())
        signalPassFailure();
      eraseWithOperands(op);
    }

    // Lowering leaves some maps that no construct uses.
    for (omp::MapInfoOp map : llvm::to_vector(llvm::make_filter_range(
             collect<omp::MapInfoOp>(function),
             [](omp::MapInfoOp candidate) { return candidate->use_empty(); })))
      eraseWithOperands(map);
    for (omp::MapBoundsOp bounds : collect<omp::MapBoundsOp>(function))
      if (bounds->use_empty())
        bounds.erase();
  }

  DenseMap<Operation *, Launch> launches;
};
} // namespace
