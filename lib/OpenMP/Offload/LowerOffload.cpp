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

#define GEN_PASS_DEF_LOWEROFFLOAD
#include "../Regions/Symbols.h"
#include "Kernels.h"
#include "Maps.h"
#include "spruce/Flang/Conventions/RuntimeTable.h"
#include "spruce/OpenMP/Passes.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace spruce;
using namespace spruce::openmp;
using runtime::Construct;

static Argument passCopy(Value address) {
  return {address, /*isCopied=*/true, mayBeAbsent(address)};
}

/// Passes what locates a variable's data: its address, or its descriptor.
static Argument passLocation(Value variable, Value witness = {}) {
  bool isCopied = fir::isBoxAddress(variable.getType());
  bool hasDescriptor = isCopied || isa<fir::BaseBoxType>(variable.getType());
  return {variable, isCopied, hasDescriptor && mayBeAbsent(variable), witness};
}

static bool isCPointer(Value variable) {
  return fir::isa_builtin_cptr_type(fir::unwrapRefType(variable.getType()));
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
  ConstructLowering(CodeBuilder &builder, Mappers &mappers,
                    const ModuleFacts &facts, Operation *op, bool offloads)
      : builder(builder), mappers(mappers), facts(facts), op(op),
        offloads(offloads) {
    builder.moveTo(op);
  }

  template <typename Op>
  void lowerStandalone(Op directive, Construct kind) {
    if (!directive.getNowait())
      waitForDependences(directive);
    startList(directive, kind);
    runAsTaskIf(directive.getNowait(), directive, [&] {
      if (offloads)
        builder.callOpaque("__spruce_data_move", maps);
    });
  }

  void lowerData(omp::TargetDataOp data) {
    startList(data, Construct::Data);
    SmallVector<std::pair<Value, BlockArgument>> uses;
    getClauses(op).getBlockArgsPairs(uses);
    Values values(uses.size());
    SmallVector<Argument> arguments(uses.size());
    for (auto [operand, parameter] : uses) {
      values[parameter.getArgNumber()] = getMappedVariable(getMap(operand));
      if (offloads)
        arguments[parameter.getArgNumber()] = findOnDevice(
            getMap(operand),
            llvm::is_contained(data.getUseDevicePtrVars(), operand));
    }
    if (offloads) {
      ArgumentBlock block(builder, arguments);
      Value words = sendArguments(block);
      builder.callOpaque("__spruce_data_begin", maps);
      for (auto [value, argument] : llvm::zip(values, block.getArguments()))
        value = block.read(words, argument);
    }
    for (auto [value, type] :
         llvm::zip(values, data.getRegion().getArgumentTypes()))
      value = builder.recast(type, value);
    if (!data.getRegion().empty())
      inlineRegion(builder, data.getRegion(), values);
    if (offloads)
      builder.callOpaque("__spruce_data_end", maps);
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
      builder.call("__spruce_launch_size",
                   {maps, launch.teams, launch.threads, launch.iterations});
    SmallVector<Argument> arguments = gatherArguments(target, exportsKernel);
    func::FuncOp region =
        outlineRegion(builder, target, launch, name, arguments, facts);
    ArgumentBlock block(builder, arguments);
    auto unpack = [&](StringRef prefix) {
      return createUnpacker(builder, prefix + name, region, block);
    };

    if (exportsKernel)
      createKernel(builder, kernelPrefix + name, unpack(unpackerPrefix), block);
    if (offloads) {
      func::FuncOp kernel = launch.needsInitialThread
                                ? createHostKernel(builder, kernelPrefix + name,
                                                   unpack(unpackerPrefix))
                                : unpack(kernelPrefix);
      sendArguments(block);
      if (target->hasAttr(printsAttribute))
        flushOutput();
      runAsTaskIf(isDeferred, target, [&] {
        builder.callOpaque("__spruce_target",
                           {maps, builder.addressOf(kernel)});
      });
    } else {
      callOnHost(target, region, arguments, isDeferred, [&](ValueRange values) {
        if (launch.needsInitialThread)
          callOnInitialThread(region, name, arguments, values);
        else
          builder.make<fir::CallOp>(region, values);
      });
    }
    destroyPrivateCopies(builder, privateCopies);
  }

private:
  /// Starts a list of maps, and fills it unless the construct is a region.
  template <typename Op>
  void startList(Op directive, Construct kind) {
    if (!offloads)
      return;
    Value device = directive.getDevice() ? builder.toWord(directive.getDevice())
                                         : builder.word(runtime::defaultDevice);
    if (Value condition = directive.getIfExpr())
      device =
          builder.select(condition, device, builder.word(runtime::hostDevice));
    StringRef procedure = op->getParentOfType<func::FuncOp>().getName();
    Value where = describePosition(builder, getPlace(builder.loc).file,
                                   flang::getSourceName(procedure));
    maps =
        builder.call("__spruce_maps_create",
                     {builder.word(static_cast<int64_t>(kind)), device, where},
                     builder.getAddressType());
    emitter.emplace(builder, mappers, maps,
                    /*needsParents=*/kind == Construct::Target);
    if (kind != Construct::Target)
      for (Value operand : directive.getMapVars())
        emitter->emit(getMap(operand));
  }

  template <typename Op>
  void startTask(Op directive, Value condition) {
    omp::TaskOperands clauses;
    clauses.ifExpr = condition;
    clauses.dependVars = directive.getDependVars();
    if (std::optional<ArrayAttr> kinds = directive.getDependKinds())
      clauses.dependKinds.assign(kinds->begin(), kinds->end());
    enterConstruct(builder, builder.make<omp::TaskOp>(clauses));
  }

  template <typename Op>
  void waitForDependences(Op directive) {
    CodeBuilder::Detour detour(builder);
    if (!directive.getDependVars().empty())
      startTask(directive, builder.boolean(false));
  }

  template <typename Op>
  void runAsTaskIf(bool isDeferred, Op directive, function_ref<void()> emit) {
    CodeBuilder::Detour detour(builder);
    if (isDeferred)
      startTask(directive, Value());
    emit();
  }

  /// The device has a Fortran runtime, and so an output buffer, of its own.
  void flushOutput() {
    constexpr int standardOutput = 6;
    Type i32 = builder.getI32Type(),
         bytes = builder.getRefType(builder.getI8Type());
    Value statement = builder.call(
        flang::getRuntimeSymbol(flang::Role::StartFlush),
        {builder.integer(i32, standardOutput), builder.make<fir::ZeroOp>(bytes),
         builder.integer(i32, 0)},
        bytes);
    builder.call(flang::getRuntimeSymbol(flang::Role::EndIO), statement, i32);
  }

  Value sendArguments(ArgumentBlock &block) {
    Value words = builder.call("__spruce_maps_arguments",
                               {maps, builder.word(block.getWordCount())},
                               builder.getAddressType());
    for (const Argument &argument : block.getArguments()) {
      block.write(words, argument);
      block.translate(maps, words, argument);
    }
    return words;
  }

  /// The argument for an item of USE_DEVICE_PTR or USE_DEVICE_ADDR.
  Argument findOnDevice(omp::MapInfoOp map, bool isPointerClause) {
    Value variable = getMappedVariable(map);
    if (!isPointerClause || !isCPointer(variable))
      return passLocation(variable, emitter->lookUp(map));
    Argument argument = passCopy(variable);
    argument.witness = builder.convert(
        builder.getAddressType(),
        fir::factory::genCPtrOrCFunptrValue(builder, builder.loc, variable));
    return argument;
  }

  /// The region's arguments, in order. Host and device must lay them out alike.
  SmallVector<Argument> gatherArguments(omp::TargetOp target, bool isDevice) {
    auto clauses = getClauses(op);
    SmallVector<Argument> arguments(target.getRegion().getNumArguments());
    hasDevice = offloads || isDevice;
    for (auto [value, parameter] :
         llvm::zip(target.getHostEvalVars(), clauses.getHostEvalBlockArgs()))
      arguments[parameter.getArgNumber()] = passLocation(value);
    for (auto [operand, parameter] :
         llvm::zip(target.getHasDeviceAddrVars(),
                   clauses.getHasDeviceAddrBlockArgs())) {
      Value variable = getMappedVariable(getMap(operand));
      // A C_PTR is on the host, and holds a device address.
      arguments[parameter.getArgNumber()] =
          isCPointer(variable) ? passCopy(variable) : passLocation(variable);
    }
    for (auto [map, parameter] :
         llvm::zip(target.getMapVars(), clauses.getMapBlockArgs()))
      arguments[parameter.getArgNumber()] = passMapped(getMap(map), parameter);
    for (auto [i, variable] : llvm::enumerate(target.getPrivateVars())) {
      auto name = cast<SymbolRefAttr>((*target.getPrivateSyms())[i]);
      arguments[clauses.getPrivateBlockArgsStart() + i] =
          passPrivate(variable, builder.symbols->lookup<omp::PrivateClauseOp>(
                                    name.getRootReference()));
    }
    return arguments;
  }

  Argument passMapped(omp::MapInfoOp map, BlockArgument parameter) {
    Value variable = getMappedVariable(map);
    if (travelsByValue(map))
      return passScalar(variable);
    Value witness = offloads ? emitter->emit(map) : Value();

    // The region and the procedures that it calls must see one variable.
    fir::GlobalOp global = getGlobal(builder, variable);
    if (global && isDeclaredForDevice(global) &&
        global.resultType() == parameter.getType()) {
      CodeBuilder::Detour detour(builder);
      builder.setInsertionPointToStart(parameter.getOwner());
      parameter.replaceAllUsesWith(builder.addressOf(global));
    }
    return passLocation(variable, witness);
  }

  /// Lowering makes a scalar FIRSTPRIVATE unless it knows it to be DECLARE
  /// TARGET, which it cannot for a module in another file.
  Argument passScalar(Value address) {
    Argument argument = passCopy(address);
    fir::GlobalOp global = getGlobal(builder, address);
    if (!hasDevice || !global || !isVariable(global) ||
        (global.isInitialized() && !isDeclaredForDevice(global)))
      return argument;
    argument.declared =
        offloads ? emitter->emitIf(testDeclared(builder, global), address)
                 : builder.nullAddress();
    return argument;
  }

  /// The host makes any larger private copy, and maps it.
  Argument passPrivate(Value variable, omp::PrivateClauseOp recipe) {
    bool isFirst =
        recipe.getDataSharingType() == omp::DataSharingClauseType::FirstPrivate;
    if (isSmall(variable)) {
      fir::GlobalOp global = getGlobal(builder, variable);
      return isFirst && global && !global.isInitialized() ? passScalar(variable)
                                                          : passCopy(variable);
    }
    Value copy = makePrivateCopy(builder, recipe, variable);
    privateCopies.emplace_back(recipe, copy);
    Value witness;
    if (offloads) {
      Type type = copy.getType();
      bool hasValue =
          isFirst || fir::isa_derived(fir::getFortranElementType(type));
      int64_t flags = hasValue ? runtime::To : 0;
      if (fir::isPointerType(type))
        flags = runtime::LookUp;
      witness = emitter->emitWhole(copy, builder.word(flags),
                                   mappers.getStructural(type));
    }
    return passLocation(copy, witness);
  }

  /// `values` are what `region` takes for `originals`.
  void callOnInitialThread(func::FuncOp region, StringRef name,
                           ArrayRef<Argument> originals, ValueRange values) {
    ArgumentBlock block(builder);
    for (auto [original, value] : llvm::zip(originals, values))
      block.add({value, /*isCopied=*/false,
                 original.isOptional && !original.isCopied});
    Value words = builder.createTemporary(builder.loc, block.getStorageType());
    for (const Argument &argument : block.getArguments())
      block.write(words, argument);
    runOnInitialThread(
        builder, createUnpacker(builder, unpackerPrefix + name, region, block),
        words);
  }

  /// Runs `call` on the values that `region` takes.
  void callOnHost(omp::TargetOp target, func::FuncOp region,
                  ArrayRef<Argument> arguments, bool isDeferred,
                  function_ref<void(ValueRange)> call) {
    auto isOwnCopy = [](const Argument &argument) {
      return argument.isCopied && !fir::isBoxAddress(argument.value.getType());
    };
    // Values are read now, and stored where a task cannot outlive them.
    SmallVector<Value> values, presence;
    for (const Argument &argument : arguments) {
      Value value = argument.value, present;
      if (isOwnCopy(argument)) {
        if (argument.isOptional) {
          present = builder.isNotNull(value);
          Value unset = builder.recast(
              value.getType(),
              builder.createTemporary(builder.loc,
                                      fir::unwrapRefType(value.getType())));
          value = builder.select(present, value, unset);
        }
        value = builder.load(value);
      }
      values.push_back(value);
      presence.push_back(present);
    }
    runAsTaskIf(isDeferred, target, [&] {
      for (auto [argument, value, present, type] :
           llvm::zip(arguments, values, presence, region.getArgumentTypes())) {
        if (isOwnCopy(argument)) {
          value = builder.spill(value);
          if (present)
            value = builder.select(present, value,
                                   builder.make<fir::ZeroOp>(value.getType()));
        }
        value = builder.recast(type, value);
      }
      call(values);
    });
  }

  CodeBuilder &builder;
  Mappers &mappers;
  const ModuleFacts &facts;
  Operation *op;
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
    auto builder = CodeBuilder::forModule(module);
    planLaunches(builder);
    Mappers mappers(builder);
    for (auto function : llvm::to_vector(module.getOps<func::FuncOp>()))
      lowerConstructs(builder, mappers, function);
    if (mappers.hasFailed)
      signalPassFailure();

    for (Operation &symbol : llvm::make_early_inc_range(*module.getBody())) {
      if (isa<omp::DeclareMapperOp>(symbol))
        symbol.erase();
      // LLVM would register what has this mark. FilterDevice still needs it.
      else if (!device)
        symbol.removeAttr(declareTargetAttribute);
    }
  }

  /// The analyses need all the regions in their places.
  void planLaunches(CodeBuilder &builder) {
    launches.clear();
    auto targets = collect<omp::TargetOp>(getOperation());
    if (simdOnly)
      llvm::for_each(targets, dropOffloadClauses);
    if (targets.empty() || simdOnly)
      return;
    Effects effects(getOperation(), getAnalysis<ModuleFacts>());
    for (omp::TargetOp target : targets) {
      bool hasDevice = (device || hasOffloadTargets(getOperation())) &&
                       !target->getParentOfType<omp::TargetOp>();
      Launch &launch = launches[target] =
          planLaunch(builder, effects, target, hasDevice);
      launch.needsInitialThread &= !device;
    }
  }

  void lowerConstructs(CodeBuilder &builder, Mappers &mappers,
                       func::FuncOp function) {
    auto constructs =
        collect<omp::TargetOp, omp::TargetDataOp, omp::TargetEnterDataOp,
                omp::TargetExitDataOp, omp::TargetUpdateOp>(function);
    if (constructs.empty())
      return;
    mappers.setScope(function);

    // Host and device number regions alike: no pass has yet removed a dead one.
    unsigned regionCount = 0;
    for (Operation *op : constructs) {
      bool isNested = op->getParentOfType<omp::TargetOp>() != nullptr;
      ConstructLowering lowering(
          builder, mappers, getAnalysis<ModuleFacts>(), op,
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
      eraseWithOperands(op);
    }

    // Lowering leaves some maps that no construct uses.
    auto unused = collect<omp::MapInfoOp>(function);
    llvm::erase_if(unused, [](Operation *map) { return !map->use_empty(); });
    llvm::for_each(unused, eraseWithOperands);
    for (omp::MapBoundsOp bounds : collect<omp::MapBoundsOp>(function))
      if (bounds->use_empty())
        bounds.erase();
  }

  DenseMap<Operation *, Launch> launches;
};
} // namespace
