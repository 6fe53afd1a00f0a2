//===- Kernels.cpp - The functions that a target region becomes -----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Kernels.h"
#include "GPU/GPU.h"
#include "Symbols.h"

using namespace mlir;
using namespace spruce;
using openmp::ModuleBuilder;
using VariableFlags = fir::FortranVariableFlagsEnum;

static bool hasAny(hlfir::DeclareOp declare, VariableFlags flags) {
  return fir::bitEnumContainsAny(
      declare.getFortranAttrs().value_or(VariableFlags::None), flags);
}

/// Whether `variable` is EQUIVALENCEd or an associate name, and so may overlap
/// another without being a TARGET.
static bool isSecondName(Value variable, MemoryAnalysis &memory) {
  auto declare = variable.getDefiningOp<hlfir::DeclareOp>();
  return declare &&
         (isa<fir::PointerType>(variable.getType()) ||
          memory.getAccess(variable).root.name != declare.getUniqName());
}

/// Whether a procedure could reach `variable` without being passed it.
static bool isVisibleToCallees(Value variable, MemoryAnalysis &memory) {
  Root root = memory.getAccess(variable).root;
  return !variable.getDefiningOp<hlfir::DeclareOp>() || root.isCaptured ||
         root.kind > Root::Kind::Dummy;
}

static bool callsProcedures(Region &region) {
  return region
      .walk([](Operation *op) {
        auto call = dyn_cast<fir::CallOp>(op);
        StringRef callee = call && call.getCallee()
                               ? call.getCallee()->getRootReference().strref()
                               : "_Q";
        bool isFortran =
            isa<fir::DispatchOp>(op) ||
            (call &&
             (callee.starts_with("_Q") ||
              (call.getProcedureAttrs() && !callee.starts_with("omp_"))));
        return isFortran ? WalkResult::interrupt() : WalkResult::advance();
      })
      .wasInterrupted();
}

/// Makes the variables dummy arguments, which tells the optimizers that they do
/// not overlap. Those of which that is not known become TARGETs.
static void declareDummies(ModuleBuilder &builder, func::FuncOp function,
                           ArrayRef<openmp::Argument> arguments,
                           const ModuleFacts &facts) {
  MemoryAnalysis memory(facts);
  bool overlaps =
      llvm::any_of(arguments, [&](const openmp::Argument &argument) {
        return isSecondName(argument.value, memory);
      });
  bool calls = callsProcedures(function.getBody());
  builder.setInsertionPointToStart(&function.front());
  Value scope = fir::DummyScopeOp::create(builder, function.getLoc());
  for (auto [parameter, argument] :
       llvm::zip(function.getArguments(), arguments)) {
    bool isTarget =
        (!argument.isCopied || argument.declared ||
         openmp::isDescriptorAddress(parameter.getType())) &&
        (overlaps || (calls && isVisibleToCallees(argument.value, memory)));
    auto declare = parameter.hasOneUse()
                       ? dyn_cast<hlfir::DeclareOp>(*parameter.user_begin())
                       : nullptr;
    if (declare && declare.getMemref() == parameter) {
      declare.getDummyScopeMutable().assign(scope);
      if (isTarget && !hasAny(declare, VariableFlags::pointer))
        declare.setFortranAttrs(
            declare.getFortranAttrs().value_or(VariableFlags::None) |
            VariableFlags::target);
      isTarget =
          hasAny(declare, VariableFlags::target | VariableFlags::pointer |
                              VariableFlags::fortran_volatile);
      if (hasAny(declare, VariableFlags::optional))
        function.setArgAttr(parameter.getArgNumber(),
                            fir::getOptionalAttrName(), builder.getUnitAttr());
    } else {
      isTarget = fir::conformsWithPassByRef(parameter.getType());
    }
    if (argument.isCopied && openmp::isForGPU(builder.module))
      function.setArgAttr(parameter.getArgNumber(),
                          openmp::gpu::copiedAttribute, builder.getUnitAttr());
    if (isTarget)
      function.setArgAttr(parameter.getArgNumber(), fir::getTargetAttrName(),
                          builder.getUnitAttr());
  }
}

/// libomp keeps a thread limit for each task, so the region becomes one.
static void limitThreads(ModuleBuilder &builder, Location loc, Region &region,
                         Value limit) {
  if (auto leagues = region.getOps<omp::TeamsOp>(); !leagues.empty()) {
    if (omp::TeamsOp teams = *leagues.begin(); !teams.getThreadLimit())
      teams.getThreadLimitMutable().assign(limit);
    return;
  }
  Block *entry = &region.front();
  Block *code = entry->splitBlock(entry->begin());
  builder.setInsertionPointToStart(entry);
  omp::TaskOperands clauses;
  clauses.ifExpr = builder.createBool(loc, false);
  auto task = omp::TaskOp::create(builder, loc, clauses);
  omp::TerminatorOp::create(builder, loc);
  task.getRegion().getBlocks().splice(task.getRegion().end(),
                                      region.getBlocks(), code->getIterator(),
                                      region.end());
  builder.setInsertionPointToStart(code);
  Type i32 = builder.getI32Type();
  Value where = builder.getNull(loc);
  Value thread = builder.call(loc, "__kmpc_global_thread_num", where, i32);
  builder.call(loc, "__kmpc_set_thread_limit",
               {where, thread, builder.createConvert(loc, i32, limit)});
}

func::FuncOp openmp::outlineRegion(ModuleBuilder &builder, omp::TargetOp target,
                                   const Launch &launch, StringRef name,
                                   SmallVectorImpl<Argument> &arguments,
                                   const ModuleFacts &facts) {
  OpBuilder::InsertionGuard guard(builder);
  Location loc = target.getLoc();
  Region &region = target.getRegion();
  for (unsigned i = arguments.size(); i-- > 0;)
    if (region.getArgument(i).use_empty()) {
      region.eraseArgument(i);
      arguments.erase(arguments.begin() + i);
    }
  // The arguments are settled, so from here on the devices may differ.
  if (isForGPU(builder.module) && launch.takesThreadCount)
    getSoleParallel(region).getNumThreadsMutable().clear();
  if (Value limit = target.getThreadLimit()) {
    arguments.emplace_back().value = limit;
    limit = region.addArgument(limit.getType(), loc);
    if (!isForGPU(builder.module))
      limitThreads(builder, loc, region, limit);
  }

  func::FuncOp function = builder.addFunction(
      loc, regionPrefix + name, llvm::to_vector(region.getArgumentTypes()));
  function.getBody().takeBody(region);
  for (auto exit : llvm::to_vector(function.getOps<omp::TerminatorOp>())) {
    builder.setInsertionPoint(exit);
    func::ReturnOp::create(builder, exit.getLoc());
    exit.erase();
  }
  declareDummies(builder, function, arguments, facts);
  return function;
}

func::FuncOp openmp::createUnpacker(ModuleBuilder &builder, const Twine &name,
                                    func::FuncOp region, ArgumentBlock &block,
                                    ArrayRef<Argument> arguments) {
  OpBuilder::InsertionGuard guard(builder);
  Location loc = region.getLoc();
  func::FuncOp function =
      builder.addFunction(loc, name, builder.getAddressType());
  builder.setInsertionPointToStart(function.addEntryBlock());
  SmallVector<Value> values;
  for (auto [argument, type] : llvm::zip(arguments, region.getArgumentTypes()))
    values.push_back(builder.createConvertWithVolatileCast(
        loc, type, block.read(loc, function.getArgument(0), argument)));
  fir::CallOp::create(builder, loc, region, values);
  func::ReturnOp::create(builder, loc);
  return function;
}

void openmp::createKernel(ModuleBuilder &builder, const Twine &name,
                          func::FuncOp unpacker, ArgumentBlock &block,
                          ArrayRef<Argument> arguments) {
  OpBuilder::InsertionGuard guard(builder);
  Location loc = unpacker.getLoc();
  // libomptarget puts its launch environment before the arguments.
  enum { Environment, Device, FirstWord };
  Type i64 = builder.getI64Type();
  SmallVector<Type> types(FirstWord + block.getWordCount(), i64);
  types[Environment] = builder.getAddressType();
  // A GPU takes a parameter that is a pointer to be in global memory.
  for (const Argument &argument : arguments)
    if (Type type = argument.value.getType();
        argument.isCopied ? isDescriptorAddress(type)
                          : fir::conformsWithPassByRef(type))
      types[FirstWord + argument.firstWord] = builder.getAddressType();
  func::FuncOp kernel = builder.createFunction(
      loc, builder.module, name.str(), builder.getFunctionType(types, {}),
      &builder.symbols);
  kernel.setPublic();
  builder.setInsertionPointToStart(kernel.addEntryBlock());
  Value words = fir::AllocaOp::create(builder, loc, block.getStorageType());
  for (auto [word, value] :
       llvm::enumerate(kernel.getArguments().drop_front(FirstWord)))
    fir::StoreOp::create(builder, loc, value,
                         block.getAddress(loc, words, word, value.getType()));
  if (isForGPU(builder.module))
    fir::CallOp::create(builder, loc, unpacker, builder.toAddress(loc, words));
  else
    builder.call(loc, "__spruce_run_kernel",
                 {builder.addressOf(loc, unpacker),
                  builder.toAddress(loc, words), kernel.getArgument(Device)});
  func::ReturnOp::create(builder, loc);
}

void openmp::runOnInitialThread(ModuleBuilder &builder, Location loc,
                                func::FuncOp unpacker, Value words) {
  builder.callWithAnyEffect(
      loc, "__spruce_run_on_host",
      {builder.addressOf(loc, unpacker), builder.toAddress(loc, words)});
}

func::FuncOp openmp::createHostKernel(ModuleBuilder &builder, const Twine &name,
                                      func::FuncOp unpacker) {
  OpBuilder::InsertionGuard guard(builder);
  Location loc = unpacker.getLoc();
  func::FuncOp kernel =
      builder.addFunction(loc, name, builder.getAddressType());
  builder.setInsertionPointToStart(kernel.addEntryBlock());
  runOnInitialThread(builder, loc, unpacker, kernel.getArgument(0));
  func::ReturnOp::create(builder, loc);
  return kernel;
}
