//===- FinishGPUCode.cpp - Fit GPU code to LLVM's device runtime ----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#define GEN_PASS_DEF_FINISHGPUCODE
#include "GPU.h"
#include "mlir/Transforms/RegionUtils.h"
#include "spruce/OpenMP/Passes.h"
#include "spruce/Runtime/GPU.h"

using namespace mlir;
using namespace spruce;
using namespace spruce::openmp;
using gpu::Mode;
using LLVM::LLVMFuncOp;

/// Both vendors' number for the memory that a team shares.
static constexpr unsigned teamAddressSpace = 3;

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
      : module(module), builder(CodeBuilder::forModule(module)), layout(module),
        pointer(builder.getType<LLVM::LLVMPointerType>()),
        i32(builder.getI32Type()),
        isAMD(fir::getTargetTriple(module).isAMDGCN()) {}

  void run() {
    // `omp.version` would bring in LLVM's OpenMP optimizer, which changes the
    // mode of a kernel and then lets every thread run its atomic operations.
    module->removeAttr("omp.version");
    for (omp::BarrierOp barrier : collect<omp::BarrierOp>(module)) {
      builder.setInsertionPoint(barrier);
      builder.callOpaque("__spruce_gpu_barrier", getInteger(i32, false));
      barrier.erase();
    }
    DenseSet<Operation *> forking;
    for (omp::ParallelOp parallel : collect<omp::ParallelOp>(module)) {
      auto function = parallel->getParentOfType<LLVMFuncOp>();
      bool isActive = gpu::mayFork(parallel, function.getName());
      if (isActive)
        forking.insert(function);
      outline(parallel, isActive);
    }
    for (auto function : llvm::to_vector(module.getOps<LLVMFuncOp>()))
      if (auto mode = function->getAttrOfType<IntegerAttr>(gpu::modeAttribute))
        finishKernel(function, static_cast<Mode>(mode.getInt()), forking);
    for (auto call : collect<LLVM::CallOp>(module))
      if (call.getCallee() == "malloc")
        checkAllocation(call);
    for (auto function : module.getOps<LLVMFuncOp>())
      finishFunction(function);
    // LLVM takes lifetime marks on a stack slot, not on AMD's generic address.
    module.walk([](Operation *op) {
      if (isa<LLVM::LifetimeStartOp, LLVM::LifetimeEndOp>(op) &&
          !op->getOperand(0).getDefiningOp<LLVM::AllocaOp>())
        op->erase();
    });
    for (auto global : module.getOps<LLVM::GlobalOp>())
      dropComponentTable(global);
    if (builder.symbols->lookup("__spruce_gpu_lock_address"))
      defineLocks();
  }

private:
  Value getInteger(Type type, int64_t value) {
    return builder.make<LLVM::ConstantOp>(type, value);
  }

  Value load(Type type, Value address) {
    return builder.make<LLVM::LoadOp>(type, address);
  }

  Value getNull() { return builder.make<LLVM::ZeroOp>(pointer); }

  Value toGeneric(Value address) {
    if (address.getType() == pointer)
      return address;
    return builder.make<LLVM::AddrSpaceCastOp>(pointer, address);
  }

  /// Leaves the builder in the new function, which takes after `model`.
  LLVMFuncOp startFunction(const Twine &name, ArrayRef<Type> parameters,
                           LLVMFuncOp model) {
    auto function = builder.makeSymbol<LLVMFuncOp>(
        name.str(),
        LLVM::LLVMFunctionType::get(builder.getType<LLVM::LLVMVoidType>(),
                                    parameters),
        LLVM::Linkage::Internal);
    function.setTargetCpuAttr(model.getTargetCpuAttr());
    function.setTargetFeaturesAttr(model.getTargetFeaturesAttr());
    builder.setInsertionPointToStart(function.addEntryBlock(builder));
    return function;
  }

  void outline(omp::ParallelOp parallel, bool isActive) {
    builder.loc = parallel.getLoc();
    auto parent = parallel->getParentOfType<LLVMFuncOp>();
    auto outer = parallel->getParentOfType<omp::ParallelOp>();
    Region &region = parallel.getRegion();
    llvm::SetVector<Value> used;
    getUsedValuesDefinedAbove(region, used);
    Values constants, captured;
    for (Value value : used) {
      bool isConstant =
          isa_and_present<LLVM::ConstantOp, LLVM::AddressOfOp, LLVM::ZeroOp,
                          LLVM::UndefOp>(value.getDefiningOp());
      (isConstant ? constants : captured).push_back(value);
    }
    auto record = LLVM::LLVMStructType::getLiteral(
        builder.getContext(), llvm::to_vector(ValueRange(captured).getTypes()));
    auto getField = [&](Value data, size_t index) {
      return builder.make<LLVM::GEPOp>(
          pointer, record, data,
          ArrayRef<LLVM::GEPArg>{0, static_cast<int>(index)});
    };

    LLVMFuncOp body = startFunction(parent.getName() + "_parallel",
                                    {pointer, pointer, pointer}, parent);
    for (Value value : constants)
      replaceAllUsesInRegionWith(
          value, builder.clone(*value.getDefiningOp())->getResult(0), region);
    for (auto [index, value] : llvm::enumerate(captured))
      replaceAllUsesInRegionWith(
          value, load(value.getType(), getField(body.getArgument(2), index)),
          region);
    body.front().getOperations().splice(body.front().end(),
                                        region.front().getOperations());
    region.front().erase();
    body.getBlocks().splice(body.end(), region.getBlocks());
    replaceExits<LLVM::ReturnOp>(builder, body.getBody());
    builder.loc = parallel.getLoc();

    LLVMFuncOp wrapper =
        startFunction(body.getName() + "_worker", {i32, i32}, parent);
    Value null = getNull(),
          shared = builder.callOpaque("__spruce_gpu_shared_data", {}, pointer);
    builder.make<LLVM::CallOp>(body, ValueRange{null, null, shared});
    builder.make<LLVM::ReturnOp>(ValueRange());

    builder.setInsertionPointToStart(outer ? &outer.getRegion().front()
                                           : &parent.front());
    auto space = cast_if_present<IntegerAttr>(layout.getAllocaMemorySpace());
    Value data = toGeneric(builder.make<LLVM::AllocaOp>(
        builder.getType<LLVM::LLVMPointerType>(
            space ? space.getValue().getZExtValue() : 0),
        record, getInteger(i32, 1)));
    builder.setInsertionPoint(parallel);
    for (auto [index, value] : llvm::enumerate(captured))
      builder.make<LLVM::StoreOp>(value, getField(data, index));
    Value condition = getInteger(i32, isActive),
          threads = parallel.getNumThreads();
    if (isActive && parallel.getIfExpr())
      condition = builder.make<LLVM::ZExtOp>(i32, parallel.getIfExpr());
    if (!threads)
      threads = getInteger(i32, -1);
    else if (threads.getType().getIntOrFloatBitWidth() > 32)
      threads = builder.make<LLVM::TruncOp>(i32, threads);
    else if (threads.getType() != i32)
      threads = builder.make<LLVM::SExtOp>(i32, threads);
    Value code = builder.make<LLVM::AddressOfOp>(body);
    Value worker =
        isActive ? builder.make<LLVM::AddressOfOp>(wrapper) : getNull();
    builder.callOpaque("__spruce_gpu_parallel",
                       {code, worker, data, condition, threads});
    parallel.erase();
  }

  /// The address of team memory, or else of the heap, that is to stand for
  /// `slot`. `budget` is what is left of team memory.
  Value allocateShared(LLVM::AllocaOp slot, uint64_t &budget) {
    auto function = slot->getParentOfType<LLVMFuncOp>();
    uint64_t size = layout.getTypeSize(slot.getElemType());
    APInt count;
    bool isFixed = matchPattern(slot.getArraySize(), m_ConstantInt(&count));
    if (uint64_t bytes =
            isFixed ? llvm::alignTo(size * count.getZExtValue(), 16) : 0;
        isFixed && bytes <= budget) {
      budget -= bytes;
      auto global = builder.makeSymbol<LLVM::GlobalOp>(
          LLVM::LLVMArrayType::get(builder.getI8Type(),
                                   std::max<uint64_t>(bytes, 1)),
          /*isConstant=*/false, LLVM::Linkage::Internal,
          (function.getName() + "_shared").str(), Attribute(), /*alignment=*/16,
          teamAddressSpace);
      return toGeneric(builder.make<LLVM::AddressOfOp>(global));
    }

    // Free the previous block first, so that a slot in a loop does not leak.
    Type i64 = builder.getI64Type();
    Value elements = slot.getArraySize();
    if (elements.getType() != i64)
      elements = builder.make<LLVM::SExtOp>(i64, elements);
    Value bytes = builder.make<LLVM::MulOp>(elements, getInteger(i64, size));
    builder.setInsertionPointToStart(&function.front());
    Value holder = builder.make<LLVM::AllocaOp>(slot.getType(), pointer,
                                                getInteger(i32, 1));
    builder.make<LLVM::StoreOp>(getNull(), holder);
    for (auto exit : function.getOps<LLVM::ReturnOp>()) {
      builder.setInsertionPoint(exit);
      builder.callOpaque("free", load(pointer, holder));
    }
    builder.setInsertionPoint(slot);
    builder.callOpaque("free", load(pointer, holder));
    Value block = builder.callOpaque("malloc", bytes, pointer);
    builder.make<LLVM::StoreOp>(block, holder);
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
    auto global = builder.makeSymbol<LLVM::GlobalOp>(
        type, /*isConstant=*/true, LLVM::Linkage::WeakODR,
        (kernel + "_kernel_environment").str(), Attribute(), /*alignment=*/8,
        /*addrSpace=*/isAMD ? 1 : 0);
    global.setVisibility_(LLVM::Visibility::Protected);
    builder.createBlock(&global.getInitializerRegion());
    bool isGeneric = mode == Mode::Generic;
    // With zero in the other fields, there are no bounds on threads or teams.
    int64_t fields[] = {/*UseGenericStateMachine*/ isGeneric,
                        /*MayUseNestedParallelism*/ mode != Mode::Plain,
                        isGeneric ? llvm::omp::OMP_TGT_EXEC_MODE_GENERIC
                                  : llvm::omp::OMP_TGT_EXEC_MODE_SPMD};
    Value value = builder.make<LLVM::ZeroOp>(type);
    for (auto [position, field] : llvm::enumerate(fields))
      value = builder.make<LLVM::InsertValueOp>(
          value, getInteger(i8, field),
          ArrayRef<int64_t>{0, static_cast<int64_t>(position)});
    builder.make<LLVM::ReturnOp>(value);
    return global;
  }

  void finishKernel(LLVMFuncOp kernel, Mode mode,
                    const DenseSet<Operation *> &forking) {
    builder.loc = kernel.getLoc();
    StringRef name = kernel.getName().drop_front(kernelPrefix.size());
    SmallVector<LLVMFuncOp> serial = {kernel};
    for (StringRef prefix : {unpackerPrefix, regionPrefix})
      if (auto function =
              builder.symbols->lookup<LLVMFuncOp>((prefix + name).str()))
        serial.push_back(function);
    uint64_t budget = tuning::maxTeamBytes;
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
      builder.callOpaque("__spruce_gpu_end_kernel",
                         getInteger(i32, mode == Mode::SPMD));
    }
    // The runtime keeps the workers of a generic kernel until they are done.
    Block *entry = &kernel.front();
    Operation *start = &entry->front();
    for (Operation &op : *entry)
      if (isa<LLVM::AllocaOp>(op))
        start = op.getNextNode();
    Block *code = entry->splitBlock(start);
    Block *done = builder.createBlock(&kernel.getBody(), kernel.end());
    builder.make<LLVM::ReturnOp>(ValueRange());
    builder.setInsertionPointToEnd(entry);
    Value role = builder.callOpaque(
        "__kmpc_target_init",
        {toGeneric(builder.make<LLVM::AddressOfOp>(environment)),
         kernel.getArgument(0)},
        i32);
    Value runsCode = builder.make<LLVM::ICmpOp>(LLVM::ICmpPredicate::eq, role,
                                                getInteger(i32, -1));
    builder.make<LLVM::CondBrOp>(runsCode, code, done);
  }

  /// Has the program stop, with the source line, if `call` gets no memory.
  void checkAllocation(LLVM::CallOp call) {
    builder.moveTo(call);
    builder.setInsertionPointAfter(call);
    Place place = getPlace(call.getLoc());
    LLVM::GlobalOp &file = fileNames[place.file];
    if (std::string text = place.file.str() + '\0'; !file)
      file = builder.makeSymbol<LLVM::GlobalOp>(
          LLVM::LLVMArrayType::get(builder.getI8Type(), text.size()),
          /*isConstant=*/true, LLVM::Linkage::Internal, "__spruce_file",
          builder.getStringAttr(text), /*alignment=*/1,
          /*addrSpace=*/isAMD ? 1 : 0);
    builder.callOpaque("__spruce_gpu_check_allocation",
                       {call.getResult(), call.getOperand(0),
                        toGeneric(builder.make<LLVM::AddressOfOp>(file)),
                        getInteger(i32, place.line)});
  }

  void finishFunction(LLVMFuncOp function) {
    // Any call may lead to a barrier, and then must not be duplicated.
    if (!function.getName().starts_with("llvm."))
      function.setConvergent(true);
    // The linker takes no weak reference that nothing defines.
    if (function.getLinkage() == LLVM::Linkage::ExternWeak) {
      function.setLinkage(LLVM::Linkage::Weak);
      builder.setInsertionPointToStart(function.addEntryBlock(builder));
      builder.make<LLVM::Trap>();
      builder.make<LLVM::UnreachableOp>();
    }
    // The linker drops a hidden function that no kernel calls.
    if (!function.isExternal() &&
        !function.getName().starts_with(kernelPrefix) &&
        function.getLinkage() != LLVM::Linkage::Internal &&
        function.getLinkage() != LLVM::Linkage::Private)
      function.setVisibility_(LLVM::Visibility::Hidden);
  }

  /// Each file gets its own copy of what runtime/gpu defines, but not of this.
  void defineLocks() {
    auto type = LLVM::LLVMArrayType::get(i32, runtime::addressLocks);
    auto locks = builder.makeSymbol<LLVM::GlobalOp>(
        type, /*isConstant=*/false, LLVM::Linkage::Weak, "__spruce_gpu_locks",
        Attribute(), /*alignment=*/4, /*addrSpace=*/isAMD ? 1 : 0);
    builder.createBlock(&locks.getInitializerRegion());
    builder.make<LLVM::ReturnOp>(builder.make<LLVM::ZeroOp>(type));
  }

  /// Only the Fortran runtime reads a type's components. Those of a recursive
  /// type lead back to it, and PTX cannot express a cycle.
  void dropComponentTable(LLVM::GlobalOp global) {
    if (!flang::isComponentTable(global.getName()) ||
        global.getInitializerRegion().empty())
      return;
    global.getInitializerRegion().getBlocks().clear();
    builder.createBlock(&global.getInitializerRegion());
    builder.make<LLVM::ReturnOp>(
        builder.make<LLVM::ZeroOp>(global.getGlobalType()));
  }

  ModuleOp module;
  CodeBuilder builder;
  DataLayout layout;
  Type pointer, i32;
  bool isAMD;
  llvm::StringMap<LLVM::GlobalOp> fileNames;
};

struct FinishGPUCode : spruce::impl::FinishGPUCodeBase<FinishGPUCode> {
  void runOnOperation() override { Finisher(getOperation()).run(); }
};
} // namespace
