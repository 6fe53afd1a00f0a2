//===- FinishGPUCode.cpp - Fit GPU code to LLVM's device runtime ----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "../Symbols.h"
#include "GPU.h"
#include "flang/Optimizer/Dialect/Support/FIRContext.h"
#include "mlir/IR/Matchers.h"
#include "mlir/Transforms/RegionUtils.h"
#include "spruce/OpenMP/Passes.h"
#include "llvm/Frontend/OpenMP/OMPDeviceConstants.h"

namespace spruce {
#define GEN_PASS_DEF_FINISHGPUCODE
#include "spruce/OpenMP/Passes.h.inc"
} // namespace spruce

using namespace mlir;
using namespace spruce::openmp;
using gpu::Mode;
using LLVM::LLVMFuncOp;

/// Both vendors' number for the memory that a team shares.
static constexpr unsigned teamAddressSpace = 3;
/// A kernel may have 48 KiB of it, and the runtimes need some.
static constexpr uint64_t maxTeamBytes = 32 * 1024;

LLVM::CallOp gpu::callRoutine(OpBuilder &builder, SymbolTable &symbols,
                              Location loc, StringRef name,
                              ValueRange arguments, Type result) {
  auto callee = symbols.lookup<LLVMFuncOp>(name);
  if (!callee) {
    OpBuilder detached(builder.getContext());
    callee = LLVMFuncOp::create(
        detached, loc, name,
        LLVM::LLVMFunctionType::get(
            result ? result : builder.getType<LLVM::LLVMVoidType>(),
            llvm::to_vector(arguments.getTypes())));
    symbols.insert(callee);
  }
  return LLVM::CallOp::create(builder, loc, callee, arguments);
}

/// Whether the address of `slot` may get to another thread.
static bool escapes(Value slot) {
  return llvm::any_of(slot.getUses(), [](OpOperand &use) {
    Operation *user = use.getOwner();
    if (isa<LLVM::GEPOp, LLVM::AddrSpaceCastOp>(user))
      return escapes(user->getResult(0));
    if (auto store = dyn_cast<LLVM::StoreOp>(user))
      return store.getValue() == use.get();
    return !isa<LLVM::LoadOp, LLVM::MemcpyOp, LLVM::MemmoveOp, LLVM::MemsetOp,
                LLVM::LifetimeStartOp, LLVM::LifetimeEndOp>(user);
  });
}

namespace {
class Finisher {
public:
  explicit Finisher(ModuleOp module)
      : module(module), symbols(module), builder(module.getContext()),
        layout(module), loc(module.getLoc()),
        pointer(builder.getType<LLVM::LLVMPointerType>()),
        i32(builder.getI32Type()),
        isAMD(fir::getTargetTriple(module).isAMDGCN()) {}

  void run() {
    // This mark would bring in LLVM's OpenMP optimizer, which changes the mode
    // of a kernel and then lets every thread run its atomic operations.
    module->removeAttr("omp.version");
    for (omp::BarrierOp barrier : collect<omp::BarrierOp>(module)) {
      builder.setInsertionPoint(barrier);
      call("__spruce_gpu_barrier", getInteger(i32, false));
      barrier.erase();
    }
    DenseSet<Operation *> forking;
    for (omp::ParallelOp parallel : collect<omp::ParallelOp>(module)) {
      // Elsewhere the variables to share may be on any caller's stack.
      auto function = parallel->getParentOfType<LLVMFuncOp>();
      bool isActive = !parallel->getParentOfType<omp::ParallelOp>() &&
                      (function.getName().starts_with(regionPrefix) ||
                       function.getName().starts_with(unpackerPrefix));
      if (isActive)
        forking.insert(function);
      outline(parallel, isActive);
    }
    for (auto function : llvm::to_vector(module.getOps<LLVMFuncOp>()))
      if (auto mode = function->getAttrOfType<IntegerAttr>(gpu::modeAttribute))
        finishKernel(function, static_cast<Mode>(mode.getInt()), forking);
    for (auto function : module.getOps<LLVMFuncOp>())
      finishFunction(function);
    // LLVM takes these on a stack slot alone, not on AMD's generic address.
    module.walk([](Operation *op) {
      if (isa<LLVM::LifetimeStartOp, LLVM::LifetimeEndOp>(op) &&
          !op->getOperand(0).getDefiningOp<LLVM::AllocaOp>())
        op->erase();
    });
    for (auto global : module.getOps<LLVM::GlobalOp>())
      dropComponentTable(global);
  }

private:
  Value getInteger(Type type, std::int64_t value) {
    return LLVM::ConstantOp::create(builder, loc, type, value);
  }

  Value call(StringRef name, ValueRange arguments, Type result = {}) {
    return gpu::callRoutine(builder, symbols, loc, name, arguments, result)
        .getResult();
  }

  Value toGeneric(Value address) {
    if (address.getType() == pointer)
      return address;
    return LLVM::AddrSpaceCastOp::create(builder, loc, pointer, address);
  }

  /// Leaves the builder in the new function, which takes after `model`.
  LLVMFuncOp startFunction(const Twine &name, ArrayRef<Type> parameters,
                           LLVMFuncOp model) {
    builder.clearInsertionPoint();
    auto function = LLVMFuncOp::create(
        builder, loc, name.str(),
        LLVM::LLVMFunctionType::get(builder.getType<LLVM::LLVMVoidType>(),
                                    parameters),
        LLVM::Linkage::Internal);
    function.setTargetCpuAttr(model.getTargetCpuAttr());
    function.setTargetFeaturesAttr(model.getTargetFeaturesAttr());
    symbols.insert(function);
    builder.setInsertionPointToStart(function.addEntryBlock(builder));
    return function;
  }

  void outline(omp::ParallelOp parallel, bool isActive) {
    loc = parallel.getLoc();
    auto parent = parallel->getParentOfType<LLVMFuncOp>();
    auto outer = parallel->getParentOfType<omp::ParallelOp>();
    Region &region = parallel.getRegion();
    llvm::SetVector<Value> used;
    getUsedValuesDefinedAbove(region, used);
    SmallVector<Value> constants, captured;
    for (Value value : used)
      (isa_and_present<LLVM::ConstantOp, LLVM::AddressOfOp, LLVM::ZeroOp,
                       LLVM::UndefOp>(value.getDefiningOp())
           ? constants
           : captured)
          .push_back(value);
    auto record = LLVM::LLVMStructType::getLiteral(
        builder.getContext(), llvm::to_vector(ValueRange(captured).getTypes()));
    auto getField = [&](Value data, size_t index) {
      return LLVM::GEPOp::create(
          builder, loc, pointer, record, data,
          ArrayRef<LLVM::GEPArg>{0, static_cast<int>(index)});
    };

    LLVMFuncOp body = startFunction(parent.getName() + "_parallel",
                                    {pointer, pointer, pointer}, parent);
    for (Value value : constants)
      replaceAllUsesInRegionWith(
          value, builder.clone(*value.getDefiningOp())->getResult(0), region);
    for (auto [index, value] : llvm::enumerate(captured))
      replaceAllUsesInRegionWith(
          value,
          LLVM::LoadOp::create(builder, loc, value.getType(),
                               getField(body.getArgument(2), index)),
          region);
    body.front().getOperations().splice(body.front().end(),
                                        region.front().getOperations());
    region.front().erase();
    body.getBlocks().splice(body.end(), region.getBlocks());
    for (auto exit : llvm::to_vector(body.getOps<omp::TerminatorOp>())) {
      builder.setInsertionPoint(exit);
      LLVM::ReturnOp::create(builder, loc, ValueRange());
      exit.erase();
    }

    LLVMFuncOp wrapper =
        startFunction(body.getName() + "_worker", {i32, i32}, parent);
    Value null = LLVM::ZeroOp::create(builder, loc, pointer);
    LLVM::CallOp::create(
        builder, loc, body,
        ValueRange{null, null, call("__spruce_gpu_shared_data", {}, pointer)});
    LLVM::ReturnOp::create(builder, loc, ValueRange());

    builder.setInsertionPointToStart(outer ? &outer.getRegion().front()
                                           : &parent.front());
    auto space = cast_if_present<IntegerAttr>(layout.getAllocaMemorySpace());
    Value data = toGeneric(
        LLVM::AllocaOp::create(builder, loc,
                               builder.getType<LLVM::LLVMPointerType>(
                                   space ? space.getValue().getZExtValue() : 0),
                               record, getInteger(i32, 1)));
    builder.setInsertionPoint(parallel);
    for (auto [index, value] : llvm::enumerate(captured))
      LLVM::StoreOp::create(builder, loc, value, getField(data, index));
    Value condition = getInteger(i32, isActive),
          threads = parallel.getNumThreads();
    if (isActive && parallel.getIfExpr())
      condition = LLVM::ZExtOp::create(builder, loc, i32, parallel.getIfExpr());
    if (!threads)
      threads = getInteger(i32, -1);
    else if (threads.getType().getIntOrFloatBitWidth() > 32)
      threads = LLVM::TruncOp::create(builder, loc, i32, threads);
    else if (threads.getType() != i32)
      threads = LLVM::SExtOp::create(builder, loc, i32, threads);
    call("__spruce_gpu_parallel",
         {LLVM::AddressOfOp::create(builder, loc, body),
          isActive
              ? LLVM::AddressOfOp::create(builder, loc, wrapper).getResult()
              : LLVM::ZeroOp::create(builder, loc, pointer).getResult(),
          data, condition, threads});
    parallel.erase();
  }

  /// The address of team memory, or else of the heap, that is to stand for
  /// `slot`. `budget` is what is left of the first.
  Value allocateShared(LLVM::AllocaOp slot, uint64_t &budget) {
    auto function = slot->getParentOfType<LLVMFuncOp>();
    uint64_t size = layout.getTypeSize(slot.getElemType());
    APInt count;
    bool isFixed = matchPattern(slot.getArraySize(), m_ConstantInt(&count));
    if (uint64_t bytes =
            isFixed ? llvm::alignTo(size * count.getZExtValue(), 16) : 0;
        isFixed && bytes <= budget) {
      budget -= bytes;
      OpBuilder detached(builder.getContext());
      auto global = LLVM::GlobalOp::create(
          detached, loc,
          LLVM::LLVMArrayType::get(builder.getI8Type(),
                                   std::max<uint64_t>(bytes, 1)),
          /*isConstant=*/false, LLVM::Linkage::Internal,
          (function.getName() + "_shared").str(), Attribute(), /*alignment=*/16,
          teamAddressSpace);
      symbols.insert(global);
      return toGeneric(LLVM::AddressOfOp::create(builder, loc, global));
    }

    // One block at a time, so that a slot in a loop does not leak.
    Type i64 = builder.getI64Type();
    Value elements = slot.getArraySize();
    if (elements.getType() != i64)
      elements = LLVM::SExtOp::create(builder, loc, i64, elements);
    Value bytes =
        LLVM::MulOp::create(builder, loc, elements, getInteger(i64, size));
    Value holder;
    {
      OpBuilder::InsertionGuard guard(builder);
      builder.setInsertionPointToStart(&function.front());
      holder = LLVM::AllocaOp::create(builder, loc, slot.getType(), pointer,
                                      getInteger(i32, 1));
      LLVM::StoreOp::create(
          builder, loc, LLVM::ZeroOp::create(builder, loc, pointer), holder);
      for (auto exit : function.getOps<LLVM::ReturnOp>()) {
        builder.setInsertionPoint(exit);
        call("free",
             LLVM::LoadOp::create(builder, loc, pointer, holder).getResult());
      }
    }
    call("free",
         LLVM::LoadOp::create(builder, loc, pointer, holder).getResult());
    Value block = call("malloc", bytes, pointer);
    LLVM::StoreOp::create(builder, loc, block, holder);
    return block;
  }

  /// Moves off the stack what the other threads of a team may be shown.
  void shareVariables(LLVMFuncOp function, uint64_t &budget) {
    for (LLVM::AllocaOp slot : collect<LLVM::AllocaOp>(function)) {
      if (!escapes(slot))
        continue;
      builder.setInsertionPoint(slot);
      Value shared = allocateShared(slot, budget);
      for (Operation *user : llvm::to_vector(slot->getUsers()))
        if (isa<LLVM::AddrSpaceCastOp>(user)) {
          user->getResult(0).replaceAllUsesWith(shared);
          user->erase();
        }
      slot.replaceAllUsesWith(shared);
      slot.erase();
      for (Operation *user : llvm::to_vector(shared.getUsers()))
        if (isa<LLVM::LifetimeStartOp, LLVM::LifetimeEndOp>(user))
          user->erase();
    }
  }

  /// The `KernelEnvironmentTy` that libomptarget and the device runtime read.
  LLVM::GlobalOp addEnvironment(StringRef kernel, Mode mode) {
    Type i8 = builder.getI8Type();
    auto configuration = LLVM::LLVMStructType::getLiteral(
        builder.getContext(), {i8, i8, i8, i32, i32, i32, i32, i32, i32});
    auto type = LLVM::LLVMStructType::getLiteral(
        builder.getContext(), {configuration, pointer, pointer});
    builder.clearInsertionPoint();
    auto global = LLVM::GlobalOp::create(
        builder, loc, type, /*isConstant=*/true, LLVM::Linkage::WeakODR,
        (kernel + "_kernel_environment").str(), Attribute(), /*alignment=*/8,
        /*addrSpace=*/isAMD ? 1 : 0);
    global.setVisibility_(LLVM::Visibility::Protected);
    symbols.insert(global);
    builder.createBlock(&global.getInitializerRegion());
    bool isGeneric = mode == Mode::Generic;
    // With zero in the other fields, there are no bounds on threads or teams.
    std::int64_t fields[] = {/*UseGenericStateMachine*/ isGeneric,
                             /*MayUseNestedParallelism*/ mode != Mode::Plain,
                             isGeneric ? llvm::omp::OMP_TGT_EXEC_MODE_GENERIC
                                       : llvm::omp::OMP_TGT_EXEC_MODE_SPMD};
    Value value = LLVM::ZeroOp::create(builder, loc, type);
    for (auto [position, field] : llvm::enumerate(fields))
      value = LLVM::InsertValueOp::create(
          builder, loc, value, getInteger(i8, field),
          ArrayRef<std::int64_t>{0, static_cast<std::int64_t>(position)});
    LLVM::ReturnOp::create(builder, loc, value);
    return global;
  }

  void finishKernel(LLVMFuncOp kernel, Mode mode,
                    const DenseSet<Operation *> &forking) {
    loc = kernel.getLoc();
    StringRef name = kernel.getName().drop_front(kernelPrefix.size());
    SmallVector<LLVMFuncOp> serial = {kernel};
    for (StringRef prefix : {unpackerPrefix, regionPrefix})
      if (auto function = symbols.lookup<LLVMFuncOp>((prefix + name).str()))
        serial.push_back(function);
    uint64_t budget = maxTeamBytes;
    if (mode == Mode::Generic && llvm::any_of(serial, [&](LLVMFuncOp code) {
          return forking.contains(code);
        }))
      for (LLVMFuncOp function : serial)
        shareVariables(function, budget);

    kernel->removeAttr(gpu::modeAttribute);
    kernel.setCConv(isAMD ? LLVM::CConv::AMDGPU_KERNEL
                          : LLVM::CConv::PTX_Kernel);
    kernel.setVisibility_(LLVM::Visibility::Protected);
    LLVM::GlobalOp environment = addEnvironment(kernel.getName(), mode);
    if (mode == Mode::Plain)
      return;

    for (auto exit : kernel.getOps<LLVM::ReturnOp>()) {
      builder.setInsertionPoint(exit);
      call("__kmpc_target_deinit", {});
    }
    // The runtime keeps the workers of a generic kernel until they are done.
    Block *entry = &kernel.front();
    Operation *start = &entry->front();
    for (Operation &op : *entry)
      if (isa<LLVM::AllocaOp>(op))
        start = op.getNextNode();
    Block *code = entry->splitBlock(start);
    Block *done = builder.createBlock(&kernel.getBody(), kernel.end());
    LLVM::ReturnOp::create(builder, loc, ValueRange());
    builder.setInsertionPointToEnd(entry);
    Value role =
        call("__kmpc_target_init",
             {toGeneric(LLVM::AddressOfOp::create(builder, loc, environment)),
              kernel.getArgument(0)},
             i32);
    LLVM::CondBrOp::create(builder, loc,
                           LLVM::ICmpOp::create(builder, loc,
                                                LLVM::ICmpPredicate::eq, role,
                                                getInteger(i32, -1)),
                           code, done);
  }

  void finishFunction(LLVMFuncOp function) {
    // Any call may lead to a barrier, and then must not be duplicated.
    if (!function.getName().starts_with("llvm."))
      function.setConvergent(true);
    // The linker takes no weak reference that nothing defines.
    if (function.getLinkage() == LLVM::Linkage::ExternWeak) {
      function.setLinkage(LLVM::Linkage::Weak);
      builder.setInsertionPointToStart(function.addEntryBlock(builder));
      LLVM::Trap::create(builder, loc);
      LLVM::UnreachableOp::create(builder, loc);
    }
    // It then drops what no kernel calls.
    if (!function.isExternal() &&
        !function.getName().starts_with(kernelPrefix) &&
        function.getLinkage() != LLVM::Linkage::Internal &&
        function.getLinkage() != LLVM::Linkage::Private)
      function.setVisibility_(LLVM::Visibility::Hidden);
  }

  /// Only the Fortran runtime reads a type's components. Those of a recursive
  /// type lead back to it, and PTX cannot express a cycle.
  void dropComponentTable(LLVM::GlobalOp global) {
    if (!global.getName().contains("XcX") ||
        global.getInitializerRegion().empty())
      return;
    global.getInitializerRegion().getBlocks().clear();
    builder.createBlock(&global.getInitializerRegion());
    LLVM::ReturnOp::create(
        builder, loc,
        LLVM::ZeroOp::create(builder, loc, global.getGlobalType()));
  }

  ModuleOp module;
  SymbolTable symbols;
  OpBuilder builder;
  DataLayout layout;
  Location loc;
  Type pointer, i32;
  bool isAMD;
};

struct FinishGPUCode : spruce::impl::FinishGPUCodeBase<FinishGPUCode> {
  void runOnOperation() override { Finisher(getOperation()).run(); }
};
} // namespace
